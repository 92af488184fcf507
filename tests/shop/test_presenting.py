"""What visitors hear and see, and what is counted of them. The real behaviours play, and nothing is rendered."""

import time
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from stories import SITE, Story, person

from pepper_app.robot.arms import Arms
from pepper_app.robot.camera import Frame
from pepper_app.robot.performer import Performer
from pepper_app.shop.controls import ControlPanel, Controls
from pepper_app.shop.dispatcher import Dispatcher
from pepper_app.shop.event_log import EventLog
from pepper_app.shop.events import BehaviourProgressed, VisitEnded
from pepper_app.shop.player import Player
from pepper_app.shop.snapshot import Snapshot
from pepper_app.shop.visit_counter import VisitCounter
from pepper_tools.sim.services import DirectLink, naoqi
from pepper_tools.sim.voice import TimedVoice
from pepper_tools.sim.world import SteppedClock, World

OPENING = datetime(2027, 3, 1, 9)
WATCHING, MIDWAY, WRONG = person("robot"), person("vase", high=7), person("vase", high=9.5)


class ShopStory(Story):
    def __init__(self, site=SITE):
        super().__init__(5, site=site)
        self.world, events = World(site, np.random.default_rng(0), clock := SteppedClock()), EventLog()
        link, self.panel = DirectLink(naoqi(self.world)), ControlPanel(Controls(site))
        self.performer, self.events, self.visits, self.played = Performer(link), events, [], []
        self.voice = link.services["ALTextToSpeech"] = TimedVoice(self.world, self.performer)
        self.player = Player(self.panel, self.performer, Arms(link, clock), events)
        counter = VisitCounter(events, lambda: OPENING + timedelta(seconds=clock.t))
        self.dispatcher = Dispatcher(self.panel, self.player, counter, clock)
        self.dispatcher.subscribe_to(events)
        events.subscribe(VisitEnded, lambda event: self.visits.append(event.visit))
        events.subscribe(BehaviourProgressed, lambda event: self.played.append(f"{event.behaviour} {event.status}"))

    def decide(self, observation):
        self.world.clock.t, controls = observation.t, self.panel.take_for_frame()
        decision = self.attention.step(replace(observation, request=controls.glance, answer=controls.answer))
        frame = Frame(observation.t, observation.joints, None, True)
        self.events.publish(Snapshot(frame, controls, [], observation, decision, 0, 0, 0))
        self.dispatcher.run_jobs()
        self.voice.keep_up()
        return decision

    def tap(self, product, tile=None):
        self.dispatcher.tap(tile, product)
        return self

    @property
    def spoken(self):
        return list(self.world.spoken)


@pytest.fixture
def open_story():
    stories = []
    yield lambda site=SITE: stories.append(ShopStory(site)) or stories[-1]
    for story in stories:
        story.performer.close()


@pytest.fixture
def greeted(open_story):
    story = open_story().play(7, WATCHING)
    story.world.spoken.clear()
    return story


def test_the_pitch_waits_for_the_greeting_but_its_card_does_not(open_story):
    story = open_story().play(1, WATCHING).play(2, person("mug"))
    assert (story.played, story.player.screen.product) == (["greeting started"], "mug")
    assert story.play(5, person("mug")).played[:3] == ["greeting started", "greeting finished", "pitch started"]


def test_a_tap_does_not_wait_for_the_greeting(open_story):
    story = open_story().play(1, WATCHING).tap("mug", "show-me").play(1, WATCHING)
    assert story.played == ["greeting started", "greeting cancelled", "show-me started"]


def test_a_question_shows_both_and_a_tap_answers_it(greeted):
    screen = greeted.play(4, MIDWAY).player.screen
    assert (greeted.spoken, screen.asking, screen.product, screen.runner_up) == (
        ["apple, or vase?"],
        True,
        "apple",
        "vase",
    )
    screen = greeted.tap("vase").play(10, MIDWAY).player.screen
    assert (greeted.spoken[1:], screen.asking, screen.product) == (["vase."], False, "vase")
    (look,) = greeted.play(45).visits[0].looks
    assert (look.object, look.asked, look.corrected) == ("vase", True, True)


def test_a_slow_thread_does_not_change_what_is_said(open_story, monkeypatch):
    say = TimedVoice.say
    monkeypatch.setattr(TimedVoice, "say", lambda *words: (time.sleep(0.1), say(*words), time.sleep(0.1)))
    assert open_story().play(7, WATCHING).play(14, MIDWAY).spoken[1:] == ["apple, or vase?", "I think you mean apple."]


def test_with_no_answer_pepper_says_that_it_guesses(greeted):
    assert greeted.play(14, MIDWAY).spoken == ["apple, or vase?", "I think you mean apple."]
    assert greeted.player.screen.runner_up == "vase"


def test_a_site_with_no_question_presents_the_likelier_object_once(open_story):
    story = open_story(replace(SITE, behaviours=tuple(one for one in SITE.behaviours if one.name == "pitch")))
    assert story.play(2, WATCHING).play(14, MIDWAY).spoken == ["apple."]


@pytest.mark.parametrize("by", ["tap", "look"])
def test_a_corrected_look_counts_once_for_the_right_product(greeted, by):
    greeted.play(2, WRONG).play(4.5, WATCHING)
    greeted.tap("vase").play(4, WATCHING) if by == "tap" else greeted.play(4, person("vase", high=4))
    assert [text.split()[-1] for text in greeted.spoken] == ["apple.", "vase."]
    assert [(look.object, look.corrected) for look in greeted.play(45).visits[0].looks] == [("vase", True)]


def test_browsing_the_tablet_corrects_nothing(greeted):
    greeted.play(3, WRONG).tap(None).play(1, WATCHING).tap("vase").play(3, WATCHING)
    assert greeted.said == ["sure apple"]


def test_each_look_has_its_own_time_and_no_more_seconds_than_were_seen(greeted):
    greeted.play(3, person("mug")).play(7, WATCHING).play(10, person("jar"))
    (visit,) = greeted.play(45).visits
    assert [(look.at - OPENING).total_seconds() for look in visit.looks] == pytest.approx([7, 17], abs=0.5)
    assert [look.seen_for for look in visit.looks] == pytest.approx([0.4, 10 - 3.2], abs=0.5)
    assert (visit.seconds, visit.eye_contact) == (pytest.approx(27, abs=0.5), True)


def test_nine_shoppers_are_nine_visits_and_a_poster_is_none(open_story):
    story = open_story()
    story.posters = (person("robot", 99, x=1.9, y=-0.6),)
    for track in range(9):
        story.play(5, person("robot", track)).play(3, person("mug", track)).play(3, person("robot", track + 20))
        story.play(2, person("ceiling", track + 20), walking=(0, 0.9, 0)).play(5)
    assert [(visit.eye_contact, len(visit.looks)) for visit in story.play(45).visits] == [(True, 1)] * 9


def test_someone_who_lingers_is_invited_once_and_then_greeted(open_story):
    story = open_story().play(30, person("ceiling"))
    assert story.played == ["invitation started", "invitation finished"]
    assert story.play(5, WATCHING).played[2] == "greeting started"


def test_a_tour_ends_when_its_audience_has_left(greeted):
    greeted.tap(None, "tour").play(5, WATCHING).play(20)
    assert greeted.played[-1] == "tour cancelled"
    assert len(greeted.spoken) < 5


def test_a_tour_goes_on_while_someone_is_there(greeted):
    assert greeted.tap(None, "tour").play(40, WATCHING).spoken[-1] == "That is everything."

"""What is counted of visitors, and what they keep while others act."""

import pytest
from shop_day import TABLE
from stories import person

from pepper_app.interaction.inputs import LanguageChosen

WATCHING = person("robot")


@pytest.fixture
def greeted(day):
    day.play(8, WATCHING).spoken.clear()
    return day


def test_the_pitch_waits_for_an_uninterrupted_greeting_but_its_card_and_a_tap_do_not(open_day, tmp_path):
    greeting = "{when: {state: mutual_gaze}, once_per_visit: true, uninterrupted: true, steps: [{say: Hi}, {wait: 4}]}"
    (tmp_path / "hi.yaml").write_text(greeting)
    looker, tapper = (open_day("behaviours: [hi.yaml, pitch, show-me]").play(2, WATCHING) for _ in range(2))
    assert (looker.play(2, person("mug")).played, looker.screen.product) == (["hi.yaml started"], "mug")
    assert looker.play(4, person("mug")).played[1:3] == ["hi.yaml finished", "pitch started"]
    assert tapper.tap("mug", "show-me").played[1:] == ["hi.yaml cancelled", "show-me started"]


def test_the_shipped_greeting_gives_way_after_its_sentence(day):
    day.play(2.4, WATCHING).play(6, person("mug"))
    assert day.spoken == ["Hello!", "Look at anything here, and I will tell you about it.", "mug."]


def test_each_look_has_its_own_time_and_no_more_seconds_than_were_seen(greeted):
    (visit,) = greeted.play(3, person("mug")).play(7, WATCHING).play(10, person("jar")).play(45).visits
    assert [look.at for look in visit.looks] == pytest.approx([8, 18], abs=0.5)
    assert [look.seen_for for look in visit.looks] == pytest.approx([0.8, 10 - 3.2], abs=0.5)
    assert (visit.seconds, visit.eye_contact) == (pytest.approx(28, abs=0.5), True)


def test_nine_shoppers_are_nine_visits_and_a_poster_is_none(day):
    day.posters = (person("robot", 99, x=1.9, y=-0.6),)
    for track in range(9):
        day.play(5, person("robot", track)).play(3, person("mug", track)).play(3, person("robot", track + 20))
        day.play(2, person("ceiling", track + 20), walking=(0, 0.9, 0)).play(6)
    day.play(45).close()
    assert [(visit.eye_contact, len(visit.looks)) for visit in day.visits] == [(True, 1)] * 9


@pytest.mark.parametrize("moves_again", [False, True])
@pytest.mark.parametrize("seconds", [12, 60])
def test_a_shopper_who_stands_quite_still_is_one_visit_with_one_look(greeted, moves_again, seconds):
    greeted.posters = (person("mug"),)
    greeted.play(seconds).posters = ()
    greeted.play(4 * moves_again, WATCHING).play(45)
    assert [[look.object for look in visit.looks] for visit in greeted.visits] == [["mug"]]


def test_saves_and_pauses_make_no_new_visit_and_a_save_cuts_nothing_off(greeted):
    greeted.tap(None, "tour")
    for number in range(8):
        greeted.shop.editor.change_settings({"name": f"Shop {number}"})
        greeted.play(1.2, WATCHING)
    greeted.shop.editor.remove("jar")
    assert not [words for words in greeted.play(3, WATCHING).spoken if words.endswith("...")]
    assert greeted.played[-1] == "tour started"
    for paused in (True, False) * 3:
        greeted.shop.pause(paused)
        greeted.play(3, WATCHING)
    assert (len(greeted.play(45).visits), greeted.played.count("greeting started")) == (1, 1)


def test_a_look_goes_on_unanswered_twice_through_an_edit_of_the_display(greeted):
    greeted.play(6, person("mug")).shop.editor.remove("apple")
    assert greeted.play(6, person("mug")).play(3, person("jar")).choices == ["sure mug", "sure jar"]


def test_a_tapped_card_stays_while_a_companion_looks_at_something(day):
    reader, companion = person("tablet", x=0.95), person("robot", 2, y=0.45)
    day.play(8, reader, companion).tap("jar").play(1, reader, companion).play(12, reader, person("mug", 2, y=0.45))
    assert (day.choices, day.screen.product) == (["sure mug"], "jar")
    assert day.play(8, person("bottle", x=0.95), companion).screen.product == "bottle"


def test_a_tapped_card_outlasts_a_reader_whose_face_is_down_and_they_get_no_goodbye(greeted):
    assert (greeted.tap("jar").play(30).screen.product, greeted.spoken) == ("jar", [])
    assert greeted.play(20).screen.product is None


def test_someone_who_lingers_is_invited_once_and_then_greeted(day):
    assert day.play(30, person("ceiling")).played == ["invitation started", "invitation finished"]
    assert day.play(5, WATCHING).played[2] == "greeting started"


def test_a_tour_ends_when_its_audience_has_left(greeted):
    greeted.tap(None, "tour").play(5, WATCHING).play(25)
    assert greeted.played[-1] == "tour cancelled"
    assert len(greeted.spoken) < 5


def test_a_tour_goes_on_while_someone_is_there(greeted):
    assert greeted.tap(None, "tour").play(45, WATCHING).spoken[-1] == "That is everything."


def test_a_language_chosen_on_the_tablet_lasts_for_that_visit(open_day, tmp_path):
    (tmp_path / "list.csv").write_text("name,name_fr,price\nMug,Tasse,€12\n")
    day = open_day("catalogue: list.csv", site=TABLE).play(8, WATCHING)
    day.shop.tell(LanguageChosen("French"))
    day.play(4, WATCHING).play(2, person("mug")).play(3, WATCHING).say("combien").quiet()
    assert day.spoken[-1].startswith("Tasse coûte") and day.world.voice.said[-1].language == "French"
    assert day.play(20).play(5, person("robot", 2)).spoken[-2:] == ["Au revoir !", "Hello!"]


def test_it_is_paused_until_every_reason_has_gone(day):
    hot, paused = ("ALMemory", "insertData", "Device/SubDeviceList/HeadPitch/Temperature/Sensor/Status"), []
    for change in (
        lambda: day.shop.pause(True),
        lambda: day.call(*hot, 1),
        lambda: day.shop.pause(False),
        lambda: day.call(*hot, 0),
    ):
        change()
        paused.append(day.play(1.2).shop.view.pauses)
    assert paused == [["staff"], ["neck", "staff"], ["neck"], []]

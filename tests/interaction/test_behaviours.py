import pytest
from shop_day import TABLE
from staging import forearm_miss_degrees
from stories import person

from pepper_app.errors import UserError
from pepper_app.robot.voice import plain_speech
from pepper_app.site.behaviour import Trigger
from pepper_app.site.parser import load_site
from pepper_app.site.wording import Text
from pepper_app.states import State
from pepper_tools.sim.arms import STANDING


@pytest.fixture
def day_with(open_day, tmp_path):
    def write(**behaviours):
        for name, text in behaviours.items():
            (tmp_path / f"{name}.yaml").write_text(text)
        return open_day(f"behaviours: [{', '.join(f'{name}.yaml' for name in behaviours)}]")

    return write


def test_a_visitor_is_greeted_once_and_hears_of_what_they_look_at(open_day, tmp_path):
    (tmp_path / "list.csv").write_text('name,price,description\nBottle,$4.50,"Holds {price} ^call(ALMotion.rest())"')
    day = open_day("catalogue: list.csv")
    assert day.follows_gaze_within(8)
    day.run(1)
    assert day.shop.view.screen.product == "bottle"
    assert [day.call("ALMemory", "getData", f"PepperApp/{key}") for key in ("State", "Target")] == [
        "target_reached",
        "bottle",
    ]
    day.look("robot").run(8)
    assert day.world.spoken[0] == "Hello!"
    assert list(day.world.spoken)[-2:] == ["Bottle, 4.50 dollars.", "Holds {price} call(ALMotion.rest())"]
    day.leave().run(3)
    assert day.shop.view.screen.product is None


def test_a_column_is_not_spoken_because_it_has_the_name_of_a_field(open_day, tmp_path):
    (tmp_path / "list.csv").write_text("name,price,description,Summary\nBottle,€4,Green glass.,Margin 60% push this")
    day = open_day("catalogue: list.csv")
    assert day.follows_gaze_within(8)
    assert day.look("robot").play(9, *day.people).spoken[-2:] == ["Bottle, €4.", "Green glass."]


def test_speech_carries_no_commands():
    assert plain_speech("tea \\vol=100\\ $alarm=1 ^run(x)") == "tea vol=100 alarm=1 run(x)"


@pytest.mark.parametrize(("language", "spoken"), [("french", "Bonjour"), ("Czech", "Hello")])
def test_it_speaks_the_sites_language_where_the_behaviour_has_it(open_day, language, spoken):
    day = open_day(f"language: {language}").look("robot")
    assert day.run(5, lambda: day.world.spoken)
    assert day.world.spoken[0].startswith(spoken)


def test_show_me_turns_the_head_and_points_and_the_arm_comes_down_even_if_blocked(day):
    assert day.shop.tap("show-me", "mug"), "a tap waits for no frame"
    assert day.run(4, lambda: forearm_miss_degrees(day.world, day.site.positions[0]) < 2)
    assert day.world.joints().head_yaw == pytest.approx(0.47, abs=0.07)
    day.world.arms_blocked = True
    assert day.run(5, lambda: day.happened(status="finished"))
    day.world.arms_blocked = False
    day.run(3)
    assert day.world.arms.angles == STANDING
    assert not day.happened(behaviour="pitch"), "its own glance is no visitor's look"
    assert day.steps[-1].decision.state == "idle"


def test_the_tour_presents_everything(day):
    day.look("robot").run(7)
    day.world.spoken.clear()
    day.shop.tap("tour", None)
    assert day.run(50, lambda: day.happened(behaviour="tour", status="finished"))
    names = [thing.name for thing in day.site.objects]
    assert [event["object"] for event in day.happened(state="target_reached")] == names
    assert list(day.world.spoken) == [f"{name}." for name in names] + ["That is everything."]


@pytest.mark.parametrize(("looks_at", "spoken"), [("mug", "mug."), ("robot", "I meant mug.")])
def test_pepper_notices_whether_the_visitor_followed(day, looks_at, spoken):
    day.look("robot").run(7)
    day.shop.tap("suggestion", None)
    day.run(2)
    assert day.look(looks_at).run(14, lambda: day.happened(behaviour="suggestion", status="finished"))
    assert [event["followed"] for event in day.happened(event="led")] == [looks_at == "mug"]
    assert day.world.spoken[-1] == spoken


def test_priorities_cancel_and_cooldowns_hold(day_with):
    day = day_with(
        low="{when: {tap: Low}, priority: 1, steps: [{wait: 3}, {say: low}]}",
        high="{when: {tap: High}, priority: 2, cooldown: 5, steps: [{wait: 1}, {say: high}]}",
    )

    def tap(name, then_wait):
        started = day.shop.tap(f"{name}.yaml", None)
        day.run(then_wait)
        return started

    assert [tap("low", 1), tap("high", 0.4), tap("low", 2), tap("high", 4), tap("high", 2)] == [
        True,
        True,
        False,
        False,
        True,
    ]
    assert list(day.world.spoken) == ["high", "high"]


def test_the_other_triggers_and_steps(day_with):
    steps = "[{leds: red}, {show: Sale}, {run: absent}, {run: animations/Stand/Gestures/Hey_1}, "
    steps += "{raise: Shop/Waved}, {wait: 1}]"
    day = day_with(bored="{when: {idle: 4}, steps: [{say: anyone}]}", wave=f"{{when: {{event: Door}}, steps: {steps}}}")
    day.run(1)
    for _ in range(2):
        day.call("ALMemory", "raiseEvent", "Door", 1)
        day.run(1)
        assert (day.world.eye_colour, day.shop.view.screen.message) == (0xFF0000, "Sale")
        day.run(2)
    assert len(day.world.behaviours_run) == len(day.happened(status="skipped a step")) == 2
    assert day.call("ALMemory", "getData", "Shop/Waved") == ""
    assert (day.world.eye_colour, list(day.world.spoken)) == (0xFFFFFF, [])
    day.run(4)
    assert list(day.world.spoken) == ["anyone"]


def test_a_behaviour_cannot_hold_the_head_down_for_long(day_with):
    day = day_with(stare="{when: {tap: Stare}, steps: [{look: mug}, {wait: 60}]}")
    day.shop.tap("stare.yaml", None)
    day.run(10)
    assert day.world.joints().head_pitch < 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{when: {state: mutual_gase}, steps: []}", "Did you mean 'mutual_gaze'"),
        ("{when: {tap: A, idle: 3}, steps: []}", "exactly one"),
        ("{when: {tap: A}, steps: [{sya: hi}]}", "Did you mean 'say'"),
        ("{when: {tap: A}, steps: [{look: teapot}]}", "look cannot be 'teapot'"),
        ("{when: {tap: A}, steps: [{say: '{name.__class__}'}]}", "no product field"),
        ("{when: {idle: 5}, steps: [{show: product}]}", "brings no product"),
        ("{when: {tap: A}, steps: [{stop: voice}]}", "unknown key 'stop'"),
        ("{when: {tap: A}, variants: {only: []}}", "2 to 8 variants"),
        ("{when: {tap: A}}", "either 'steps' or 'variants'"),
        ("{when: {tap: A}, steps: &s [{each: *s}]}", "200 steps"),
        ("{when: {tap: A}, steps: [{wait: !!python/object/apply:os.getpid []}]}", "single value"),
    ],
)
def test_a_wrong_behaviour_is_named(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    (tmp_path / "site.yaml").write_text(TABLE + "behaviours: [mine.yaml]")
    with pytest.raises(UserError, match=f"mine.yaml, line 1: .*{message}"):
        load_site(tmp_path / "site.yaml")


@pytest.mark.parametrize("state", State)
def test_a_behaviour_may_wait_for_any_state(tmp_path, state):
    (tmp_path / "mine.yaml").write_text(f"{{when: {{state: {state}}}, steps: []}}")
    (tmp_path / "site.yaml").write_text(TABLE + "behaviours: [mine.yaml]")
    assert load_site(tmp_path / "site.yaml").behaviours[0].trigger == Trigger("state", state)


@pytest.mark.parametrize(
    ("template", "fields", "sentences"),
    [
        ("{name}, {price}. {description}", {"name": "mug"}, ["mug."]),
        ("{name} is on offer, at {price}.", {"name": "Tea"}, ["Tea is on offer."]),
        ("If so, it costs {price}. Bye!", {"name": "Tea"}, ["Bye!"]),
        ("{name} costs {price}.", {"name": "Tea"}, []),
        ("{name}. {description} {price}", {"name": "Tea", "price": "€1,50"}, ["Tea.", "€1,50"]),
        (
            "{description}",
            {"description": "Holds approx. 1.5 l. Is {name} blue?"},
            ["Holds approx. 1.5 l.", "Is {name} blue?"],
        ),
        (
            "{name}、{price}です。{description}",
            {"name": "抹茶", "description": "京都産。無糖。"},
            ["抹茶。", "京都産。", "無糖。"],
        ),
    ],
)
def test_an_empty_field_leaves_no_gap_in_a_sentence(template, fields, sentences):
    assert [text for text, _ in Text(template, "English").filled(lambda name: fields.get(name, ""))] == sentences


def test_a_steps_word_may_be_in_any_case(day_with):
    day = day_with(card="{when: {object: any}, steps: [{show: PRODUCT}]}")
    assert day.follows_gaze_within(8)
    assert (day.screen.product, day.screen.message) == ("bottle", None)


def test_each_visit_draws_one_variant_and_the_journal_knows_whether_it_was_heard_out(day_with):
    day = day_with(pitch="{when: {object: any}, variants: {Short: [{say: Hi}], long: [{say: Well}, {wait: 30}]}}")
    for track in range(8):
        day.play(3, person("robot", track)).play(5, person("mug", track)).play(5, person("jar", track)).play(14)
    drawn = [{(pitch.variant, pitch.heard_out) for pitch in visit.pitches} for visit in day.visits]
    assert [len(visit.pitches) for visit in day.visits] == [2] * 8
    assert set(map(frozenset, drawn)) == {frozenset({("short", True)}), frozenset({("long", False)})}

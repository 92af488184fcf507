"""Asking, hearing the answer, and remembering what was said."""

import pytest
from shop_day import TABLE
from stories import person

WATCHING = person("robot")
# The apple is 14 degrees above the vase.
MIDWAY, DOUBTFUL, WRONG = (person("vase", high=degrees) for degrees in (7, 8.5, 10.5))
LIST = """name,price,description,stock
Mug,€12,Stoneware. Glazed by hand.,3
Apple,€1,Crisp. Grown nearby.,5
Vase,€24,One of a kind. Thrown on a wheel.,1
Jar,€4,Apricot jam. From this summer.,0
"""


@pytest.fixture
def greeted(open_day, tmp_path):
    def greet(more="", **options):
        (tmp_path / "list.csv").write_text(LIST)
        day = open_day("catalogue: list.csv\n" + more, **{"fps": 10} | options).play(8, WATCHING)
        assert day.spoken[0] == "Hello!"
        day.spoken.clear()
        return day

    return greet


@pytest.fixture
def day(greeted):
    return greeted()


def answer(day, way, words):
    day.play(2.5, WATCHING)
    return day.say(words) if way == "voice" else day.gesture("nod" if words == "yes" else "shake")


def test_name_and_price_come_first_and_soon(day):
    landed = day.clock.t
    assert day.play(2, person("mug")).play(6, WATCHING).spoken == ["Mug, €12.", "Stoneware."]
    assert day.happened(event="said", text="Mug, €12.")[0]["t"] - landed < 1.3
    assert (day.choices, day.happened(event="choice")[0]["runner_up"]) == (["sure mug"], day.screen.others[0])


def test_a_poor_reading_is_watched_for_longer_and_asked_about(greeted):
    clear, middling, poor = (greeted().play(2, person("apple", sigma=sigma)) for sigma in (4, 8, 11))
    assert clear.choices + middling.choices + poor.choices == ["sure apple", "guess apple", "question apple"]
    turned = [day.happened(state="following_gaze")[0]["t"] for day in (clear, poor)]
    assert turned[1] >= turned[0] + 0.4


def test_a_guess_is_hedged_once_and_the_way_to_correct_it_is_told_once(day):
    day.play(2, DOUBTFUL).play(9, WATCHING)
    assert day.spoken == ["Apple, I think, at €1.", "Crisp.", "If I am wrong, just say no."]
    assert (
        day.play(2, person("mug", sigma=9, high=-5)).play(9, WATCHING).spoken.count("If I am wrong, just say no.") == 1
    )


def test_an_unanswered_question_becomes_a_guess_with_no_second_hedge_or_glance(day):
    day.play(2, MIDWAY)
    assert (day.screen.asking, day.screen.product, day.screen.others[0]) == (True, "apple", "vase")
    day.play(14, WATCHING)
    assert day.spoken == ["Apple, is that the one?", "Say yes or no, or nod.", "If so, it costs €1.", "Crisp."]
    assert (day.choices, day.glances) == (["question apple", "guess apple"], ["apple"])


@pytest.mark.parametrize("way", ["voice", "gesture"])
def test_no_brings_the_next_question_and_yes_settles_it(day, way):
    answer(answer(day.play(2, MIDWAY), way, "no"), way, "yes").quiet()
    assert day.choices == ["question apple", "question vase", "confirmed vase"]
    assert (day.glances, day.spoken[-2:]) == (["apple", "vase"], ["Vase, €24.", "One of a kind."])
    assert len({one["look_began"] for one in day.happened(event="choice")}) == 1
    (look,) = day.play(15).visits[0].looks
    assert (look.object, look.asked, look.corrected, look.certainty) == ("vase", True, True, "confirmed")


@pytest.mark.parametrize("way", ["name", "tap"])
def test_a_name_or_a_tap_corrects_even_a_sure_choice_and_turns_the_head(day, way):
    day.play(5, WRONG)
    (day.say("vase") if way == "name" else day.tap("vase")).play(12, WRONG)
    assert (day.choices, day.glances) == (["sure apple", "confirmed vase"], ["apple", "vase"])
    assert "Vase, €24." in day.spoken
    assert [(look.object, look.corrected) for look in day.play(15).visits[0].looks] == [("vase", True)]


def test_a_correction_teaches_the_error_for_other_objects(greeted):
    def next_choice(day):
        return day.play(6, WRONG).play(2, person("jar", high=10)).choices[-1].split()[1]

    told, untold = (greeted().play(2, WRONG) for _ in range(2))
    assert (next_choice(untold), next_choice(told.tap("vase"))) == ("bottle", "jar")


def test_neither_rules_out_both_and_after_three_refusals_pepper_presents_nothing(day):
    answer(day.play(2, MIDWAY), "voice", "neither")
    for _ in range(2):
        answer(day, "voice", "no")
    assert day.choices[0] == "question apple" and day.choices[-1].startswith("withdrawn")
    assert not [choice for choice in day.choices[1:] if choice.split()[1] in ("apple", "vase")]
    assert day.play(4, WATCHING).spoken[-1] == "What is it called?"
    assert not [words for words in day.spoken if "€" in words]
    assert day.say("mug").choices[-1] == "confirmed mug"


def test_a_look_for_which_every_offer_was_refused_is_not_counted(day):
    day.play(2, MIDWAY)
    for _ in range(3):
        answer(day, "voice", "no")
    assert day.play(20).visits[0].looks == []


@pytest.mark.parametrize("high", [0, 3, 5, 6])
@pytest.mark.parametrize("between", ["robot", "tablet"])
def test_looking_again_and_again_never_takes_back_a_right_answer(day, high, between):
    for more in (0, 2, 0, 2.5):
        day.play(2, person("vase", high=high + more)).play(7, person(between))
    assert {choice.split()[1] for choice in day.choices} == {"vase"}
    assert len(set(day.spoken)) == len(day.spoken)


def test_a_second_look_gets_what_has_not_been_said_and_a_third_only_a_glance(day):
    for _ in range(3):
        day.play(2, person("mug")).play(5, WATCHING)
    assert (day.spoken, day.glances) == (["Mug, €12.", "Stoneware.", "Mug again.", "Glazed by hand."], ["mug"] * 3)


@pytest.mark.parametrize("seconds", [1.6, 2, 2.2, 2.4, 2.6, 3])
def test_a_look_that_comes_again_as_pepper_turns_back_is_not_ignored(day, seconds):
    day.play(2, person("mug")).play(seconds, WATCHING).play(6, person("mug"))
    assert day.spoken[-1] == "Glazed by hand."


def test_going_back_and_forth_gets_one_comparison_and_no_sentence_is_cut_or_repeated(day):
    for name in ("mug", "vase") * 4:
        day.play(4.5, person(name))
    day.play(6, WATCHING)
    assert {"Mug, €12.", "Vase, €24.", "Mug costs less."} <= set(day.spoken)
    assert len(set(day.spoken)) == len(day.spoken)
    assert not [words for words in day.spoken if words.endswith("...")]


def test_how_much_and_tell_me_more(day):
    day.play(2, person("mug")).play(2, WATCHING).say("how much").say("tell me more").say("tell me more").quiet()
    assert day.spoken[2:] == ["Mug costs €12.", "Glazed by hand.", "That is all I know about it."]
    assert (
        day.play(2, person("bottle")).play(3, WATCHING).say("how much").quiet().spoken[-2]
        == "I have no price for that."
    )


def test_stop_cuts_the_sentence_and_nothing_more_is_said_of_that_look(day):
    day.tap("vase", "show-me").play(1, WATCHING).tap(None, "tour")
    day.run(20, lambda: day.world.voice.saying and day.world.voice.saying.text == "Stoneware.")
    day.world.voice.saying.ends += 3
    assert day.say("stop", at_once=True).play(10, WATCHING).spoken[-1] == "Stoneware...."
    assert day.played[-1] == "tour cancelled"


def test_pepper_takes_neither_its_own_voice_nor_other_talk_for_an_answer(day):
    day.play(2, MIDWAY).play(2, WATCHING).say("shall we go and have lunch").play(14, WATCHING)
    assert day.world.last_word and not day.happened(event="heard")
    assert day.choices == ["question apple", "guess apple"]


def test_a_nod_confirms_only_a_question_and_a_look_down_is_no_nod(greeted):
    presented, asked = greeted().play(2, DOUBTFUL), greeted().play(2, MIDWAY)
    assert answer(presented, "gesture", "yes").choices == ["guess apple"]
    assert asked.play(2.5, WATCHING).gesture("nod", cycles=0.5).choices == ["question apple"]


def test_without_listening_the_recogniser_is_never_touched_and_pepper_asks_for_a_nod(greeted):
    day = greeted(site=TABLE.replace("listen: true", ""))
    day.play(2, MIDWAY).play(5, WATCHING).say("yes")
    assert day.spoken[1] == "Nod, or shake your head."
    assert (day.world.last_word, day.call("ALSpeechRecognition", "getSubscribersInfo")) == (None, [])


def test_with_a_busy_recogniser_pepper_carries_on_and_staff_are_told(day):
    day.world.recogniser_is_busy = True
    day.call("ALSpeechRecognition", "unsubscribe", "pepper_app")
    assert "cannot listen" in day.play(3, WATCHING).problems["ears"]
    assert day.play(2, MIDWAY).play(6, WATCHING).spoken[1] == "Nod, or shake your head."


def test_the_recogniser_is_given_back_as_it_was_found(day):
    day.close()
    assert (
        day.call("ALSpeechRecognition", "getSubscribersInfo"),
        day.call("ALSpeechRecognition", "getAudioExpression"),
    ) == ([], True)


def test_what_is_out_of_stock_is_not_pitched(day):
    assert day.play(9, person("jar")).spoken == ["Jar is sold out, I am afraid."]
    assert "Jar" not in "".join(day.tap(None, "tour").play(45, WATCHING).spoken[1:])


def test_leaving_gets_one_goodbye_after_the_sentence_is_over(day):
    day.play(1.2, person("mug")).play(10)
    assert day.spoken[-1] == "Goodbye!" and not [words for words in day.spoken if words.endswith("...")]


def test_a_site_with_no_question_presents_the_likelier_object_once(greeted):
    day = greeted("behaviours: [greeting, pitch]").play(14, MIDWAY)
    assert (day.spoken, day.choices) == (["Apple, €1.", "Crisp."], ["guess apple"])


def test_a_tap_answers_only_the_topic_that_its_card_was_for(day):
    other = person("robot", 2, y=0.45)
    topic = day.play(2, WRONG, other).screen.topic
    day.play(9, WATCHING, other).play(3, WATCHING, person("mug", 2, y=0.45)).tap("vase", topic=topic).play(
        3, WATCHING, other
    )
    looks = [[(look.object, look.certainty) for look in visit.looks] for visit in day.play(45).visits]
    assert sorted(looks) == [[("mug", "sure")], [("vase", "confirmed")]]


def test_a_tap_or_a_word_with_nothing_to_answer_changes_no_choice(day):
    day.say("yes").play(3, WRONG).tap(None).play(1, WATCHING).tap("vase").play(3, WATCHING).say("no")
    assert day.choices == ["sure apple"]


def test_products_too_close_to_tell_apart_are_offered_as_their_group(open_day):
    jams = [
        f"{{name: {name}, position: [0.6, {0.04 * at - 0.06:.2f}, 0.8]}}"
        for at, name in enumerate(("fig", "plum", "lime", "pear"))
    ]
    day = open_day(
        site="listen: true\nvisitor: [1.3, 0]\ngroups: {the jams: [fig, plum, lime, pear]}\n"
        f"objects: [{', '.join(jams)}]\n"
    )
    day.play(8, WATCHING).play(2, person("apple")).play(4, WATCHING)
    assert day.spoken[-2:] == ["Something from the jams?", "Tell me its name."]
    assert day.screen.asking and {day.screen.product, *day.screen.others} == {"fig", "plum", "lime", "pear"}
    assert day.say("yes").say("pear").choices[-1] == "confirmed pear"

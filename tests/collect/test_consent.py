"""`collect` keeps its promise of consent, and stores only looks that happened. In a real browser."""

import json
import threading
from dataclasses import replace
from functools import partial

import collecting
import in_process
import numpy as np
import pytest
from collecting import Room, standing_at
from playwright.sync_api import expect

from pepper_app.errors import UserError
from pepper_app.geometry import length
from pepper_app.site.model import Site
from pepper_tools.collect import presence, session
from pepper_tools.collect.enrolment import CONSENT
from pepper_tools.collect.erasure import erase
from pepper_tools.collect.lab import Lab
from pepper_tools.collect.protocols import screen_trials, table_trials
from pepper_tools.collect.store import Participant, Store
from pepper_tools.dataset import load_dataset

cli, browser = in_process.cli, collecting.browser

SPOT = (1.16, 0)
PATIENT = {"timeout": 30_000}


@pytest.fixture(autouse=True)
def one_frame(monkeypatch):
    monkeypatch.setattr(session, "FRAMES", 1)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "set"


@pytest.fixture
def at_a_table(folder, finder, table):
    def room(objects=table.objects[:2], **more):
        site = replace(table, objects=objects)
        return Room(folder, finder, site, partial(table_trials, site, 1), site.visitor, **more)

    return room


@pytest.fixture
def at_a_screen(folder, finder):
    return lambda spot=SPOT: Room(folder, finder, Site(), partial(screen_trials, Lab(spots=(spot,)), 1), spot)


def says(page, text):
    expect(page.get_by_role("status")).to_contain_text(text, **PATIENT)


def asks_for_consent(page, warning):
    expect(page.get_by_role("alert")).to_contain_text(warning, **PATIENT)
    expect(page.get_by_label("I agree")).to_be_visible()


def carry_on(page, code="p01", height="150"):
    page.get_by_label("I agree").check()
    page.get_by_label("Code", exact=True).fill(code)
    page.get_by_label("carrying on").check()
    page.get_by_label("Height").fill(height)
    page.get_by_role("button", name="Begin").click()


def answer_the_arrow(page):
    says(page, "Press the arrow key that you saw")
    with page.expect_response("**/api/keep"):
        page.keyboard.press("ArrowLeft" if page.locator("#mark").text_content() == "←" else "ArrowRight")


def enrol(room, name="p01", height=1.5):
    room.session.begin(Participant(name, height, CONSENT))


def record(room, looks):
    for _ in range(looks):
        room.session.photograph_look()
        room.session.store_look(None)


def pictures(folder):
    return sorted(folder.rglob("*.jpg"))


def move(room, place):
    room.world.scene.visitors = [standing_at(place)] if place else []


@pytest.mark.parametrize("when", ["before the space bar", "before the look is stored"])
def test_nothing_is_stored_for_someone_who_is_erased_meanwhile(at_a_table, browser, folder, when):
    page = at_a_table().open(browser, "p01")
    page.route("**/api/watch", lambda route: None)  # the page must not be the one to notice
    if when == "before the space bar":
        erase(Store(folder), "p01")
    else:
        page.route("**/api/keep", lambda route: (erase(Store(folder), "p01"), route.continue_()))
    page.keyboard.press(" ")
    asks_for_consent(page, "have been erased")
    assert (list(folder.glob("p01*")), Store(folder).rows()) == ([], [])


def test_an_erasure_waits_for_the_look_that_is_being_written(at_a_table, folder, monkeypatch):
    enrol(room := at_a_table())
    erasing, declare = threading.Thread(target=erase, args=[Store(folder), "p01"]), Store._declare
    monkeypatch.setattr(Store, "_declare", lambda *given: (erasing.start(), erasing.join(0.2), declare(*given)))
    record(room, 1)
    erasing.join()
    assert (list(folder.glob("p01*")), Store(folder).rows()) == ([], [])


def test_erasing_someone_else_meanwhile_spoils_no_labels(at_a_table, at_a_screen, folder):
    enrol(room := at_a_table())
    record(room, 3)
    enrol(room := at_a_screen(), "p02")
    erase(Store(folder), "p01")
    record(room, 2)
    assert [(sample.subject, sample.spot) for sample in load_dataset(folder)] == [("p02", "1")] * 2


@pytest.mark.parametrize("way", ["button", "escape", "full screen", "reload"])
def test_stopping_stores_no_more_and_shows_the_form(at_a_screen, browser, folder, way):
    page = (room := at_a_screen()).open(browser, "p01")
    expect(page.locator("footer")).to_contain_text("Recording p01")
    page.keyboard.press(" ")
    says(page, "Press the arrow key that you saw")
    {
        "button": page.get_by_role("button", name="Stop").click,
        "escape": partial(page.keyboard.press, "Escape"),
        "full screen": partial(page.evaluate, "void document.exitFullscreen()"),
        "reload": page.reload,
    }[way]()
    asks_for_consent(page, "has stopped")
    expect(page.get_by_label("I agree")).not_to_be_checked()
    assert room.app.test_client().post("/api/keep", json={"key": "left"}).status_code == 400
    assert not pictures(folder)


def test_the_next_person_sees_the_form_when_someone_walks_away(at_a_table, browser, folder):
    page = (room := at_a_table()).open(browser, "p01")
    with page.expect_response("**/api/watch"):
        pass
    move(room, None)
    room.clock.t += presence.OUT_OF_VIEW + 1
    room.world.scene.visitors = [standing_at(room.site.visitor, seed=1)]
    page.keyboard.press(" ")
    asks_for_consent(page, "could not see you")
    assert not pictures(folder)


@pytest.mark.parametrize(
    ("place", "seconds", "notice"),
    [
        ((1.3, 0), 170, ""),
        ((1.3, 0), 190, "No look was recorded"),
        ((2.3, 0.6), 12, "could not see"),
        (None, 12, "see"),
    ],
    ids=["waiting", "idle", "only the researcher is left", "an empty room"],
)
def test_how_long_a_sitting_waits(at_a_table, place, seconds, notice):
    enrol(room := at_a_table())
    room.session.watch()
    move(room, place)
    while room.clock() < seconds and room.session.sitting:
        room.session.watch()
        room.clock.t += presence.OUT_OF_VIEW - 1
        room.session.end_if_over()
    assert (room.session.sitting is None, notice in room.session.notice) == (bool(notice), True)


def test_the_stored_text_is_the_one_that_was_seen(at_a_table, browser, folder):
    page = (room := at_a_table()).open(browser, "p01")
    page.keyboard.press("Escape")
    asks_for_consent(page, "has stopped")
    room.app.wsgi_app = at_a_table(consent="Another <b>text</b>.").app.wsgi_app  # a restart on the same port
    carry_on(page)
    asks_for_consent(page, "text above has changed")
    expect(page.locator("#consent")).to_have_text("Another <b>text</b>.")
    expect(page.get_by_label("I agree")).not_to_be_checked()
    assert Store(folder).participant("p01").agreed_to == CONSENT
    carry_on(page)
    says(page, "Stand on")
    agreed = {path.name: json.loads(path.read_text())["agreed_to"] for path in folder.glob("p01/*.json")}
    assert agreed == {"consent-1.json": CONSENT, "consent.json": "Another <b>text</b>."}


def test_a_look_with_nobody_on_the_spot_is_asked_again_and_any_look_can_be_redone(at_a_screen, browser, folder):
    page = (room := at_a_screen()).open(browser, "p01")
    for place, advice in ((None, "sees nobody"), ((1.16, 0.42), "Step to your left"), ((2.16, 0), "Step closer")):
        move(room, place)
        page.keyboard.press(" ")
        says(page, advice)
    assert not pictures(folder)
    move(room, SPOT)
    first, second, *_ = room.session.sitting.waiting
    page.keyboard.press("s")
    answer_the_arrow(page)
    assert set(Store(folder).done("p01")) == {second.name}, f"{first.name} was skipped"
    with page.expect_response("**/api/redo"):
        page.keyboard.press("Backspace")
    assert (pictures(folder), Store(folder).rows()) == ([], [])
    answer_the_arrow(page)
    assert set(Store(folder).done("p01")) == {second.name}


def test_skipped_looks_are_told_of_and_asked_again(at_a_table, browser, folder, caplog):
    page = (room := at_a_table()).open(browser, "p01")
    record(room, 1)
    move(room, None)
    for _ in range(2):
        page.keyboard.press(" ")
        for _ in range(2):
            says(page, "S to skip")
            with page.expect_response("**/api/skip"):
                page.keyboard.press("s")
        says(page, "Only 1 of 3 looks were recorded")
        if len(caplog.messages) == 2:
            page.keyboard.press(" ")
            says(page, "1 of 3 done")
    page.keyboard.press("f")
    asks_for_consent(page, "To carry on")
    assert [message.split()[2] for message in caplog.messages[:4]] == ["skipped"] * 4
    assert "p01 has 1 of 3 looks recorded" in caplog.messages[4]


@pytest.mark.parametrize("spot", [0, 4, 8])
def test_each_of_the_studys_spots_is_told_from_its_neighbours(at_a_screen, spot):
    enrol(room := at_a_screen(place := Lab().spots[spot]))
    record(room, 1)
    for other in (other for other in Lab().spots if 0 < length(np.subtract(other, place)) < 1.01):
        move(room, other)
        with pytest.raises(UserError, match="not stored"):
            record(room, 1)
        move(room, place)
        room.session.watch()


def test_a_mistyped_code_is_refused_and_a_corrected_height_mends_the_labels(at_a_screen, browser, folder):
    enrol(room := at_a_screen(), height=1.35)
    record(room, 1)
    page = room.open(browser, "p02")
    page.keyboard.press("Escape")
    asks_for_consent(page, "has stopped")
    carry_on(page, "p10")
    asks_for_consent(page, "Nobody has begun as p10")
    carry_on(page, "p01")
    asks_for_consent(page, "another height")
    assert (Store(folder).participant("p10"), Store(folder).participant("p01").eye_height) == (None, 1.35)
    enrol(room, height=1.35)
    room.session.photograph_look()
    camera = room.session.sitting.look.shots[0].robot_from_camera
    page.get_by_label("correcting").check()
    page.get_by_role("button", name="Begin").click()
    says(page, "1 of 15 done")
    assert Store(folder).participant("p01").eye_height == 1.5
    assert camera(load_dataset(folder)[0].face) == pytest.approx([*SPOT, 1.5], abs=0.01)


def test_a_changed_site_doubles_no_object_and_skips_none(at_a_table, browser, folder, table):
    enrol(room := at_a_table(table.objects[:2]))
    record(room, 3)
    before = {path: path.read_bytes() for path in pictures(folder)}
    page = at_a_table(table.objects[3:0:-1]).open(browser, "p02")
    page.keyboard.press("Escape")
    asks_for_consent(page, "has stopped")
    carry_on(page)
    says(page, "2 of 4 done")
    page.keyboard.press(" ")
    says(page, "Thank you")
    assert sorted(sample.object or "" for sample in load_dataset(folder)) == sorted(
        ["", *(thing.name for thing in table.objects[:4])]
    )
    assert (len(pictures(folder)), {path: path.read_bytes() for path in before}) == (5, before)


def test_a_spot_that_has_moved_is_not_carried_on(at_a_screen):
    enrol(room := at_a_screen())
    record(room, 1)
    enrol(at_a_screen())
    with pytest.raises(UserError, match="Spot 1 has moved"):
        enrol(at_a_screen((1.16, 0.42)))


def test_a_missed_arrow_gets_a_prompt_and_the_dot_again(at_a_screen, browser, folder):
    page = (room := at_a_screen()).open(browser, "p01")
    trial = room.session.sitting.trial
    page.keyboard.press(" ")
    says(page, "If you missed it")
    with page.expect_response("**/api/record"):
        page.keyboard.press(" ")
    assert not pictures(folder)
    answer_the_arrow(page)
    assert [(row["trial"], row["attentive"]) for row in Store(folder).rows()] == [(trial.name, "1")]


def test_erasing_lists_the_results_that_still_name_the_participant(at_a_table, folder, cli, tmp_path):
    enrol(room := at_a_table())
    record(room, 3)
    cli("evaluate", folder, "--out", "results")
    enrol(room, "p02")
    assert str(tmp_path) not in cli("collect", folder, "--erase", "p02").stdout
    printed = cli("collect", folder, "--erase", "p01", status=1).stdout
    naming = [path for path in tmp_path.rglob("*.*") if path.is_file() and b'"p01"' in path.read_bytes()]
    assert naming
    assert all(f"  {path}\n" in printed for path in [*naming, tmp_path / "results" / "evaluation.html"])

"""The demo's page, in a real browser."""

import re
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)>"
SITE = f"""
table: {{height: 0.75}}
visitor: [1.3, 0]
objects:
  - {{name: mug, position: [0.6, 0.4, 0.8]}}
  - {{name: jar, position: [0.6, 0, 0.8]}}
  - {{name: "{HOSTILE}", position: [0.6, -0.4, 0.8]}}
"""


@pytest.fixture
def url(start, tmp_path):
    (tmp_path / "site.yaml").write_text(SITE)
    return re.search(r"http://127\.0\.0\.1:\d+/", start("demo", "--site", "site.yaml").stderr.readline())[0]


def test_clicking_an_object_makes_the_person_look_and_pepper_follow(url, browser):
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.url.startswith((url, "data:")) or problems.append(request.url))
    page.goto(url)
    for name in (HOSTILE, "mug"):
        page.get_by_role("button", name=name).locator(".thing").click()
        expect(page.locator("#caption")).to_have_text(f"Looking at: {name}", timeout=120_000)
    expect(page.locator("#vision")).to_contain_text("ms a frame")
    expect(page.locator("#states [aria-current=true]")).to_have_count(1)
    expect(page.locator("#beliefs span")).to_have_text(["mug", "jar", HOSTILE, "robot", "tablet", "elsewhere"])
    assert page.evaluate("view.getContext('2d').getImageData(320, 240, 1, 1).data[3]") == 255, "the view is drawn"
    assert page.locator("img").count() == 0
    assert problems == []


def test_another_site_can_neither_watch_nor_steer(url):
    for request in (
        Request(url + "api/view.jpg", headers={"Host": "evil.example"}),
        Request(url + "api/look/0", b"", method="POST"),
    ):
        with pytest.raises(HTTPError, match=r"400|405"):
            urlopen(request)


def test_the_page_shows_each_answer_with_the_scene(start, browser):
    demo = start("demo", "--scene")
    page = browser.new_page()
    page.goto(next(match[0] for line in demo.stderr if (match := re.search(r"http://127\.0\.0\.1:\d+/", line))))
    for answer in ("eye contact", "out of the frame"):
        expect(page.locator("#looking")).to_have_text(answer, timeout=120_000)

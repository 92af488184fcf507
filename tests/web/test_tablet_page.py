"""The tablet, as a visitor uses it."""

from conftest import eventually
from playwright.sync_api import expect
from shop_pages import NAMES, cut_off, press
from staging import Stage

from pepper_app.commands import Screen
from pepper_app.languages import ENGLISH

IS_WHOLLY_SHOWN = """(part) => {
  const range = document.createRange();
  range.selectNodeContents(part);
  const [words, room] = [range.getBoundingClientRect(), part.closest(".scroller").getBoundingClientRect()];
  return words.bottom <= room.bottom && part.scrollWidth <= part.clientWidth && part.scrollHeight <= part.clientHeight;
}"""


def scroll_to_the_end(page):
    more = page.get_by_role("button", name="La suite")
    expect(more).to_be_enabled()
    while more.is_enabled():
        more.click()
        page.wait_for_timeout(400)


def test_every_product_and_every_word_can_be_found_in_french_and_follows_the_files(open_shop):
    shop = open_shop(20)
    shop.shop.editor.change_settings({"card": ["allergènes"]})
    page = shop.tablet()
    expect(page.locator(".product b")).to_have_text(NAMES)
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    assert not [text for text in ENGLISH.tablet_texts.values() if text in page.locator("body").text_content()]
    heights = "all => all.map(image => image.naturalHeight)"
    eventually(lambda: page.locator(".product img").evaluate_all(heights) == [800] + [90] * 19)
    scroll_to_the_end(page)
    assert all(name.evaluate(IS_WHOLLY_SHOWN) for name in page.locator(".product b").all())

    page.get_by_role("button", name=NAMES[-1]).click()
    expect(page.locator("#title")).to_have_text(NAMES[-1])
    assert not page.locator("#text").evaluate(IS_WHOLLY_SHOWN)
    scroll_to_the_end(page)
    assert page.locator("#text").evaluate(IS_WHOLLY_SHOWN)
    expect(page.locator("#details > *")).to_have_text(["Allergènes", "Sésame"])
    expect(page.locator("#details dd")).to_be_in_viewport(ratio=1)

    catalogue = shop.folder / "tisanes.csv"
    catalogue.write_bytes(catalogue.read_bytes().replace(b"22,50", b"19,90"))
    expect(page.locator("#price")).to_have_text("19,90 €")


def test_a_double_tap_does_one_thing_and_a_tapped_card_outlasts_the_partner(open_shop):
    shop = open_shop()
    page = shop.tablet()
    page.get_by_role("button", name=NAMES[0]).dblclick(delay=100)
    expect(page.locator("#title")).to_be_visible()
    page.wait_for_timeout(700)
    page.get_by_role("button", name="Retour").dblclick(delay=100)
    expect(page.locator("#products")).to_be_visible()
    page.wait_for_timeout(700)
    assert (shop.shop.counts["taps"], shop.shop.view.screen.product) == (1, None)

    shop.world.scene.visitors = Stage(shop.day.site.visitor).people
    eventually(lambda: shop.shop.view.decision.partner is not None)
    page.get_by_role("button", name=NAMES[1]).click()
    expect(page.locator("#title")).to_have_text(NAMES[1])
    shop.world.scene.visitors = []
    eventually(lambda: shop.shop.view.decision.partner is None)
    page.wait_for_timeout(600)
    expect(page.locator("#title")).to_be_visible()


def test_a_question_shows_its_choices_and_a_card_offers_the_others(open_shop, tmp_path):
    shop = open_shop(8)
    page, taps, tablet = shop.tablet(), [], shop.shop._core._player.tablet
    page.on("request", lambda request: request.method == "POST" and taps.append(request.post_data_json))
    for count in (6, 2):
        tablet.show(shop.day.clock.t, Screen(NAMES[0], others=tuple(NAMES[1:count]), asking=True, topic=7), None)
        expect(page.get_by_role("heading", name="Lequel vous intéresse")).to_be_visible()
        expect(page.locator("#choices b")).to_have_text(NAMES[:count])
        expect(page.locator("#how")).to_be_in_viewport(ratio=1)
        page.screenshot(path=tmp_path / f"question-{count}.png")
    page.locator("#choices").get_by_role("button", name=NAMES[1]).click()
    expect(page.locator("#title")).to_have_text(NAMES[1])
    expect(page.locator("#others *")).to_have_count(0)

    tablet.show(shop.day.clock.t, Screen(NAMES[6], others=tuple(NAMES[:5]), topic=8), None)
    expect(page.locator(".other").last).to_be_in_viewport(ratio=1)
    page.wait_for_timeout(700)
    page.screenshot(path=tmp_path / "card.png")
    page.locator(".other").first.click()
    expect(page.locator("#title")).to_have_text(NAMES[0])
    assert [tap["topic"] for tap in taps] == [7, 8]


def test_a_visitor_switches_language_and_pictures_that_failed_are_tried_again(open_shop, tmp_path):
    shop = open_shop()
    page = shop.tablet()
    page.route("**/image*", lambda route: route.abort())
    page.reload()
    expect(page.locator("#languages button")).to_have_text(["English"])
    expect(page.locator(".product img")).to_have_count(0)
    page.unroute_all()
    eventually(
        lambda: page.locator(".product img").evaluate_all("all => all.filter(one => one.naturalHeight).length") == 3
    )
    page.screenshot(path=tmp_path / "welcome.png")
    press(page, "English")
    expect(page.locator("#greeting")).to_have_text("Hello!")
    expect(page.locator("#languages button")).to_have_text(["Français"])


def test_a_double_click_on_pause_leaves_pepper_paused(open_shop):
    shop = open_shop()
    page = shop.staff()
    for delay in (0, 600):
        page.locator("#pause").click(trial=True)
        box = page.locator("#pause").bounding_box()
        for _ in range(2):
            page.mouse.click(box["x"] + 9, box["y"] + 9)
            page.wait_for_timeout(delay)
        expect(page.get_by_role("button", name="Resume")).to_be_enabled()
        assert shop.shop.view.pauses == ["staff"]
        press(page, "Resume")
        eventually(lambda: not shop.shop.view.pauses)


def test_paused_blind_or_down_it_invites_nobody_to_look(open_shop):
    shop = open_shop()
    page = shop.tablet()
    invitation = page.locator("#invitation")
    expect(invitation).to_contain_text("Regardez-moi")
    press(shop.staff(), "Pause")
    expect(invitation).to_contain_text("Touchez un produit")
    expect(page.get_by_role("button", name="Visite guidée")).to_be_hidden()
    shop.shop.pause(False)
    expect(invitation).to_contain_text("Regardez-moi")
    cut_off(page)
    expect(invitation).to_contain_text("Je fais une pause")
    expect(page.locator("#products")).to_be_hidden()
    shop.world.frozen = True
    page.unroute_all()
    expect(invitation).to_contain_text("Touchez un produit")

"""The tablet, as a visitor uses it."""

from conftest import eventually
from playwright.sync_api import expect
from shop_pages import NAMES, cut_off, press
from staging import Stage

from pepper_app.languages import ENGLISH
from pepper_app.shop.player import Screen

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
    assert not [text for text in ENGLISH.texts("tablet").values() if text in page.locator("body").text_content()]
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
    assert (shop.shop.counts["taps"], shop.shop.player.screen.product) == (1, None)

    shop.world.scene.visitors = Stage(shop.day.site.visitor).people
    eventually(lambda: shop.shop.latest.snapshot.decision.partner is not None)
    page.get_by_role("button", name=NAMES[1]).click()
    expect(page.locator("#title")).to_have_text(NAMES[1])
    shop.world.scene.visitors = []
    eventually(lambda: shop.shop.latest.snapshot.decision.partner is None)
    page.wait_for_timeout(600)
    expect(page.locator("#title")).to_be_visible()


def test_a_question_shows_both_and_a_card_offers_the_runner_up(open_shop, tmp_path):
    shop = open_shop()
    page, player = shop.tablet(), shop.shop.player
    player.screen = Screen(NAMES[0], runner_up=NAMES[1], asking=True)
    expect(page.get_by_role("heading", name="Lequel vous intéresse")).to_be_visible()
    expect(page.locator("#choices b")).to_have_text(NAMES[:2])
    expect(page.locator("#how")).to_be_in_viewport(ratio=1)
    page.screenshot(path=tmp_path / "question.png")
    page.locator("#choices").get_by_role("button", name=NAMES[1]).click()
    expect(page.locator("#title")).to_have_text(NAMES[1])
    expect(page.locator("#runner-up")).to_be_hidden()

    player.screen = Screen(NAMES[1], runner_up=NAMES[0])
    expect(page.locator("#runner-up")).to_be_visible()
    page.wait_for_timeout(700)
    page.screenshot(path=tmp_path / "card.png")
    page.get_by_role("button", name="Ou plutôt").click()
    expect(page.locator("#title")).to_have_text(NAMES[0])


def test_paused_blind_or_down_it_invites_nobody_to_look(open_shop):
    shop = open_shop()
    page = shop.tablet()
    invitation = page.locator("#invitation")
    expect(invitation).to_contain_text("Regardez-moi")
    press(shop.staff(), "Pause")
    expect(invitation).to_contain_text("Touchez un produit")
    expect(page.get_by_role("button", name="Visite guidée")).to_be_hidden()
    shop.shop.panel.pause("staff", False)
    expect(invitation).to_contain_text("Regardez-moi")
    cut_off(page)
    expect(invitation).to_contain_text("Je fais une pause")
    expect(page.locator("#products")).to_be_hidden()
    shop.world.frozen = True
    page.unroute_all()
    expect(invitation).to_contain_text("Touchez un produit")

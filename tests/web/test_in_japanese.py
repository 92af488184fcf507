"""A Japanese shop's pages, in a real browser. The screenshots are left in the test's folder."""

import re
from datetime import datetime

import pytest
import shop_pages
from conftest import eventually
from playwright.sync_api import expect
from shop_pages import SECRET, press

from pepper_app.commands import Screen
from pepper_app.languages import LANGUAGES
from pepper_tools.demo.week import write_week

NAMES = [
    "宇治抹茶",
    "有機栽培の深蒸し煎茶 ティーバッグ 30袋入り",
    "ほうじ茶",
    "南部鉄器の急須",
    "桜の湯のみ",
    "玄米茶",
    "茶筒",
]
SITE = "name: 山田茶舗\nlanguage: Japanese\nvisitor: [1.3, 0]\ncatalogue: 商品.csv\nhours: {mon-sat: 10:00-19:00}\n"
TABS = ("今日", "陳列", "商品", "店舗", "レポート", "履歴", "ラボ")
NOT_ENGLISH = {
    "Pepper",
    "CSV",
    "csv",
    "SKU",
    "Wizard",
    "pepper",
    "app",
    "report",
    "secret",
    "HTTP",
    "JPEG",
    "PNG",
    "GIF",
}
NOT_ENGLISH |= {"WebP", "png", "English", "Fran", "ais", "pitch", "brief", "story"}


def write_shop(folder, count):
    rows = ["商品名,価格,商品説明,x,y,z,画像"]
    for index, name in enumerate(NAMES[:count]):
        cells = f"0.6,{0.15 * index - 0.45:.2f},0.8,{'' if index else '抹茶.png'}"
        rows.append(f"{name},{1280 + 500 * index}円,香り高く、まろやかな味わいです。贈り物にもどうぞ。,{cells}")
    (folder / "商品.csv").write_text("\n".join(rows), "utf-8")
    (folder / "site.yaml").write_text(SITE, "utf-8")


@pytest.fixture
def shop(open_shop, monkeypatch):
    monkeypatch.setattr(shop_pages, "write_shop", write_shop)
    return open_shop(len(NAMES))


def check(page, path):
    """Nothing is in English, and nothing is wider than the window."""
    for width, height in ((1280, 800), (390, 720)):
        page.set_viewport_size({"width": width, "height": height})
        page.screenshot(
            path=path.with_name(f"{path.name}-{width}.png"), full_page=not page.locator("dialog[open]").count()
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path.name
    words = page.evaluate("(document.querySelector('dialog[open]') ?? document.body).innerText")
    assert set(re.findall("[A-Za-z]{3,}", words)) <= NOT_ENGLISH, path.name


def test_the_staff_page_and_its_papers_are_wholly_in_the_sites_language(shop, tmp_path):
    shop.world.voices = shop.world.recognised_languages = tuple(LANGUAGES)
    write_week(shop.shop.journal.path, shop.shop.site, datetime.now())
    shop.shop.editor.change_settings({"colour": "#2d6a3f", "listen": True})
    page = shop.staff(TABS[0], language=None)
    expect(page.locator("#warnings")).to_contain_text("宇治抹茶の画像「抹茶.png」が見つかりません。")
    for number, tab in enumerate(TABS):
        page.locator("nav").get_by_text(tab).click()
        check(page, tmp_path / f"tab-{number}")
    expect(page.locator("#versions")).to_contain_text("色、聞き取りを変更")

    press(page, "操作を開始")
    expect(page.locator("#say-words")).to_be_enabled()
    shop.world.frozen = True
    expect(page.locator("#wizard-events")).to_contain_text("カメラから新しい映像が届きません")
    check(page, tmp_path / "tab-6")
    shop.world.frozen = False
    press(page, "操作を終了")

    press(page, "店舗")
    page.get_by_label("月曜日").fill("１０：００〜１８：００")  # noqa: RUF001
    press(page, "営業時間を保存")
    eventually(lambda: shop.shop.site.hours.as_json()["monday"] == "10:00-18:00")
    assert shop.shop.site.hours.as_json()["sunday"] == "closed"
    page.get_by_label("タイムゾーン").fill("東京")
    page.keyboard.press("Enter")
    expect(page.locator("#said")).to_contain_text("「東京」はタイムゾーンではありません。")

    press(page, "商品")
    press(page, "列やグループを変更")
    expect(page.locator("#review")).to_be_visible()
    expect(page.locator("#use-list")).to_be_enabled()
    check(page, tmp_path / "review")
    press(page, "キャンセル")
    press(page, "陳列")
    press(page, "おまかせ配置")
    expect(page.locator("#open-sheet")).to_be_enabled()
    check(page, tmp_path / "arrange")
    for name, button in {
        "sheet": "印刷用シート",
        "report": "レポートを開く",
        "sign": "掲示を開く",
        "privacy": "プライバシーの説明を開く",
    }.items():
        with page.expect_popup() as opened:
            press(page, button)
        expect(opened.value.locator("html")).to_have_attribute("lang", "ja")
        check(opened.value, tmp_path / name)
        if name == "sign":
            assert opened.value.pdf(path=tmp_path / "sign.pdf", format="A4").count(b"/Type /Page\n") == 1
        opened.value.close()
        if name == "sheet":
            press(page, "キャンセル")
            press(page, "レポート")


def test_staff_switch_language_and_programs_are_answered_in_english(shop, tmp_path):
    page = shop._open("", language=None)
    expect(page.get_by_role("heading", name="Pepperのスタッフページ")).to_be_visible()
    check(page, tmp_path / "login")
    page.locator("#login select").select_option("fr")
    expect(page.get_by_role("heading", name="Page du personnel")).to_be_visible()
    page.goto(f"{page.url}#{SECRET}")
    expect(page.locator("#warnings")).to_contain_text("est introuvable")
    press(page, "Présentoir")
    page.screenshot(path=tmp_path / "french.png")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("header select").select_option("en")
    expect(page.locator("#warnings")).to_contain_text("is missing")

    headers = {"Authorization": f"Bearer {SECRET}", "Accept-Language": "ja"}
    client = shop.app.test_client()
    assert "見つかりません" in client.get("/api/site", headers=headers | {"Pepper-Language": "ja"}).json["warnings"][0]
    for more in ({}, {"Pepper-Language": "../xx"}):
        assert "is missing" in client.get("/api/site", headers=headers | more).json["warnings"][0]


def test_the_tablet_has_room_for_five_languages_and_six_choices(shop, tmp_path):
    shop.world.voices = shop.world.recognised_languages = tuple(LANGUAGES)
    shop.shop.editor.change_settings({"listen": True, "hours": None})
    page, tablet = shop.tablet(), shop.shop._core._player.tablet
    switch = page.locator("#languages button")
    expect(switch).to_have_text(["English", "Français", "Deutsch", "Español"])
    screens = {
        "#greeting": Screen(),
        "#how": Screen(NAMES[0], others=tuple(NAMES[1:6]), asking=True, topic=7),
        ".other >> nth=4": Screen(NAMES[1], others=tuple(NAMES[2:]), topic=8),
    }
    for number, (last, screen) in enumerate(screens.items()):
        tablet.show(shop.day.clock.t, screen, None)
        expect(page.locator(last)).to_be_in_viewport(ratio=1)
        page.screenshot(path=tmp_path / f"tablet-{number}.png")
    page.locator("#globe").click()
    page.screenshot(path=tmp_path / "tablet-3.png")
    page.locator("#card-languages").get_by_text("Deutsch").click()
    expect(page.locator("#back")).to_have_text("Zurück")
    expect(page.locator("#title")).to_be_visible()
    page.wait_for_timeout(700)
    press(page, "Zurück")
    expect(switch).to_have_text(["日本語", "English", "Français", "Español"])
    expect(page.locator("#invitation")).to_contain_text("Schauen Sie erst mich an")
    for button in switch.all():
        expect(button).to_be_in_viewport(ratio=1)
    page.screenshot(path=tmp_path / "tablet-4.png")

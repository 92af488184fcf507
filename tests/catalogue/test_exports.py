"""Product lists in the columns and files that shop systems and Excel write."""

import shutil
from datetime import date, timedelta

import openpyxl
import pytest

from pepper_app.errors import UserError
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import load_site
from pepper_app.site.summary import catalogue_summary
from pepper_app.text import without_markup
from pepper_tools.deploy.site_files import site_files

YESTERDAY = date.today() - timedelta(1)
WOOCOMMERCE = f"""ID,Type,SKU,Name,Short description,Description,\
Date sale price ends,Sale price,Regular price,Images,Parent
1,simple,,Salt &amp; pepper,Short.,<p>Oak\\n and steel</p>,,6.5,8,"https://shop.invalid/a%20b.jpg, https://shop.invalid/c.jpg",
2,simple,,Tray,Folds flat.,,{YESTERDAY} 23:59:59,3,12,,
3,variable,hat,Hat,Soft felt.,,,,,,
4,variation,,Hat - Small,,,,,18,,hat
5,variation,,Hat - Large,,,,,21,,id:3
"""
SHOPIFY = """Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price,Variant Compare At Price,Image Src
cap,Cap,<ul><li>Cotton</li><li>One pocket</li></ul>,Colour,Red,9.00,12.00,
cap,,,,Blue,10.00,,
cap,,,,,,,https://cdn.invalid/back.jpg
pin,Pin,,Title,Default Title,2.00,0.00,
"""
SQUARE = (
    "Token,Item Name,Variation Name,Description,Price\nA,Latte,Small,Hot.,3\nB,Latte,Large,Hot.,4\nC,Bun,Regular,,2"
)
MAGENTO = "sku,store_view_code,name,price,special_price\nk,,Kettle,30.000000,25.000000\nk,fr,,,"


@pytest.fixture
def place(tmp_path):
    """Loads a site that has these products on display."""

    def load(content, *names, more="", file="list.csv"):
        if content is not None:
            (tmp_path / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        objects = [f"{{name: {name}, position: [0.8, {0.3 * n - 0.6:.1f}, 0.8]}}" for n, name in enumerate(names)]
        (tmp_path / "site.yaml").write_text(f"catalogue: {file}\nobjects: [{', '.join(objects)}]\n{more}")
        return load_site(tmp_path / "site.yaml")

    return load


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (
            WOOCOMMERCE,
            {
                "Salt & pepper": ("6.5", "8", "Oak and steel"),
                "Tray": ("12", "", "Folds flat."),
                "Hat": ("18 \N{EN DASH} 21", "", "Soft felt."),
                "Hat - Small": ("18", "", "Soft felt."),
                "Hat - Large": ("21", "", "Soft felt."),
            },
        ),
        (
            SHOPIFY,
            {
                "Cap": ("9.00 \N{EN DASH} 10.00", "", "Cotton. One pocket"),
                "Cap - Red": ("9.00", "12.00", "Cotton. One pocket"),
                "Cap - Blue": ("10.00", "", "Cotton. One pocket"),
                "Pin": ("2.00", "", ""),
            },
        ),
        (
            SQUARE,
            {
                "Latte": ("3 \N{EN DASH} 4", "", "Hot."),
                "Latte - Small": ("3", "", "Hot."),
                "Latte - Large": ("4", "", "Hot."),
                "Bun": ("2", "", ""),
            },
        ),
        (MAGENTO, {"Kettle": ("25.000000", "30.000000", "")}),
    ],
    ids=["WooCommerce", "Shopify", "Square", "Magento"],
)
def test_an_export_works_as_it_comes(place, export, expected):
    site = place(export, *expected)
    assert {one.name: (one.price, one.old_price, one.description) for one in site.products.values()} == expected
    assert len(site.catalogue.listings) == len(expected)


@pytest.mark.parametrize(
    ("price", "more", "shown"),
    [
        ("6.5", "currency: €", "€6.50"),
        ("6.5", "currency: €\nlanguage: French", "6,50 €"),
        ("25.000000", "currency: CHF", "CHF 25"),
        ("1.234", "currency: €", "1.234"),
        ("$4 a pair", "currency: €", "$4 a pair"),
    ],
)
def test_a_bare_price_gets_the_sites_currency(place, price, more, shown):
    assert place(f"name,price\nmug,{price}", "mug", more=more).products["mug"].price == shown


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [("Mug;€4", "utf-8", "English"), ("Œufs;4 €", "cp1252", "French"), ("Żurek;4 zł", "cp1250", "Polish")],
)
def test_even_a_short_list_is_decoded_rightly(place, text, encoding, language):
    site = place(f"name;price\n{text}".encode(encoding), more=f"language: {language}")
    assert [f"{one.name};{one.price}" for one in site.catalogue.listings.values()] == [text]


def write_workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["Notes for head office"])
    sheet = book.create_sheet("Spring")
    for row in (["Our range"], [], ["Name", "Price", "Photo", "x", "y", "z"], ["Thé", 4.5, "thé.jpg", 0.6, 0.3, 0.8]):
        sheet.append(row)
    sheet.append([1664, 0.1 + 0.2])
    sheet["B4"].number_format, sheet["B5"].number_format = "#,##0.00\\ [$€-40C]", '"£"#,##0.00'
    book.save(path)


def test_a_workbook_reads_as_excel_shows_it(place, tmp_path):
    write_workbook(tmp_path / "list.xlsx")
    site = place(None, "1664", file="list.xlsx")
    assert {name: one.price for name, one in site.products.items()} == {"1664": "£0.30", "Thé": "4,50 €"}
    assert site.find("thé").position == (0.6, 0.3, 0.8)


@pytest.mark.parametrize("saved_as", ["xlsx", "utf-16", "cp1252"])
def test_deploying_takes_the_pictures_that_any_list_names(place, tmp_path, saved_as):
    shutil.copy(PORTRAIT, tmp_path / "thé.jpg")
    write_workbook(tmp_path / "list.xlsx")
    text = "name,image\nThé,https://shop.invalid/thé.jpg"
    content, file = (None, "list.xlsx") if saved_as == "xlsx" else (text.encode(saved_as), "list.csv")
    assert place(content, "Thé", file=file).products["Thé"].image == tmp_path / "thé.jpg"
    assert site_files(tmp_path / "site.yaml").keys() == {"site.yaml", file, "thé.jpg"}


def test_markup_goes_and_other_brackets_stay():
    assert without_markup("<style>p{}</style>[vc_row]<h2>Tea</h2>Gr<b>ee</b>n&nbsp;&eacute;<br>") == "Tea. Green é"
    for text in ("Jug <0.6 l>", "Size <M> [new]", "R&D &copy"):
        assert without_markup(text) == text


def test_any_column_can_be_spoken(place, tmp_path):
    (tmp_path / "say.yaml").write_text('when: {object: any}\nsteps: [say: "{name}: {Allergènes}, {best_before}"]')
    site = place("name,Allergènes,Best before\nCake,Noix,May", "cake", more="behaviours: [say.yaml]")
    assert site.behaviours[0].steps[0].text.about(site.products["cake"]) == "Cake: Noix, May"
    with pytest.raises(UserError, match="Did you mean 'allergens'"):
        place("name,allergens\nCake,Nuts", "cake", more="behaviours: [say.yaml]")


@pytest.mark.parametrize(
    ("rows", "placed", "is_a_product"),
    [
        ("Total,1.20,", (), True),
        ("Total,9,Greek yoghurt", (), True),
        ("Total,9,", ["total"], True),
        ("Total,9,", (), False),
    ],
)
def test_a_product_named_total_never_vanishes_in_silence(place, rows, placed, is_a_product):
    site = place(f"name,price,description\nTea,4,\nJam,5,\n{rows}", *placed)
    assert ("total" in site.catalogue.listings) == is_a_product
    assert any("line 4: 'Total' looks like a sum" in text for text in site.warnings()) != is_a_product


def test_check_says_what_it_understood_and_what_it_doubts(place, cli):
    summary = catalogue_summary(place(WOOCOMMERCE))
    assert (summary["web_picture"]["names"], summary["no_picture"]["count"]) == (["Salt & pepper"], 4)
    place("Title,Regular price,Photo\nCoffee,4,\nTea,,tea.jpg", "Coffe", "tea")
    checked = cli("check", "site.yaml")
    for words in ("2 products", "from the column 'Regular price'", "1 with no price: Tea", "2 with no picture"):
        assert words in checked.stdout
    assert "Did you mean 'Coffee'?" in checked.stderr
    assert "The picture of tea, 'tea.jpg', is missing" in checked.stderr


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *((typed, "€1204.25") for typed in ("1,204.25", "1.204,25", "1 204,25", "1'204.25")),
        ("12 000", "€12000"),
        *((typed, typed) for typed in ("1,204", "1.204", "1,204,25", "2 for 100")),
    ],
)
def test_a_bare_price_gets_its_currency_however_its_thousands_are_parted(tmp_path, typed, shown):
    (tmp_path / "list.csv").write_text(f"name;price;x;y;z\nSofa;{typed};0.6;0.3;0.8")
    (tmp_path / "site.yaml").write_text("catalogue: list.csv\ncurrency: €")
    assert load_site(tmp_path / "site.yaml").products["Sofa"].price == shown


@pytest.mark.parametrize("failure", ["#N/A", "#DIV/0!", "#NOM?", "#¡VALOR!", "#NV", "NaN"])
def test_a_failed_formula_is_not_presented_and_staff_are_told(tmp_path, failure):
    rows = ["name;price;description;x;y;z", f"Sofa;{failure};#SALE;0.6;0.3;0.8", f"Lamp;4;{failure};0.6;-0.3;0.8"]
    (tmp_path / "list.csv").write_text("\n".join(rows))
    (tmp_path / "site.yaml").write_text("catalogue: list.csv")
    site = load_site(tmp_path / "site.yaml")
    assert [(one.price, one.description) for one in site.products.values()] == [("", "#SALE"), ("4", "")]
    assert catalogue_summary(site)["no_price"]["names"] == ["Sofa"]
    assert site.warnings()[0].startswith(f"list.csv, line 2: Sofa has '{failure}'")

"""Product lists in the columns and files that shop systems and Excel write."""

from datetime import date, timedelta
from functools import partial

import pytest
from product_lists import place_in

from pepper_app.errors import UserError
from pepper_app.site.parser import load_site
from pepper_app.site.summary import catalogue_summary
from pepper_app.text import without_markup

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
    return partial(place_in, tmp_path)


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
    ("export", "expected"),
    [
        (
            "id,item_group_id,title,price,color\n1,g,Scarf,20.00 EUR,Red\n2,g,Scarf,24.00 EUR,Blue",
            "€20 \N{EN DASH} €24",
        ),
        (
            "Item name,Variations,Price,Regular price (before sale)\nScarf,,,\n,Short,4.00,\n,Long,7.00,",
            "€4 \N{EN DASH} €7",
        ),
        ("name,price\nScarf,5\nSCARF,8", "€5 \N{EN DASH} €8"),
        ("name,size,price\nScarf,S,5\nScarf,L,5", "€5"),
        ("name,size,price\nScarf,S,5\nScarf,L,ask", ""),
        ("name,size,price\nScarf,S,$5\nScarf,L,8", ""),
        ("Name;Price (tax excl.);Price (tax incl.)\nScarf;10.000000;12", "€12"),
        ("Name;Base price;Final price\nScarf;10.000000;11.999999", "€12"),
        ("Name,Sales Price,Cost\nScarf,9.5,4", "€9.50"),
        ("Item,Unit price\nScarf,9", "€9"),
        ("Item,Sale price\nScarf,9", "€9"),
        ("Item,Price (USD)\nScarf,9", "$9"),
        ("Item,Price,Currency\nScarf,9,gbp", "£9"),
        ("商品名,通常価格,販売価格\nScarf,15,12", "€12"),
        ("商品名,通常価格,セール価格\nScarf,15,12", "€12"),
    ],
)
def test_the_price_is_found_under_any_plain_heading(place, export, expected):
    assert place(export, "Scarf", more="currency: €").products["Scarf"].price == expected


def test_a_product_keeps_only_what_its_rows_agree_on_and_no_variant_lends_another_its_price(place):
    rows = (
        "name,size,price,allergens,sku,stock\nBun,S,2,Nuts,b1,0\nBun,L,,Milk,b2,0\nPie,S,3,Egg,p1,0\nPie,L,4,Egg,p2,5"
    )
    found = place(rows, "Bun", "Bun - L", "Pie", "Pie - S").products.values()
    assert [(one.price, one.text_of("allergens"), one.sku, one.in_stock) for one in found] == [
        ("2", "", "", False),
        ("", "Milk", "b2", False),
        ("3 \N{EN DASH} 4", "Egg", "", True),
        ("3", "Egg", "p1", False),
    ]


@pytest.mark.parametrize(
    ("heading", "cell", "in_stock"),
    [
        ("availability", "out_of_stock", False),
        ("In stock?", "0", False),
        ("在庫", "なし", False),
        ("availability", "preorder", True),
        ("stock", "", True),
        ("Variant Inventory Qty", "0", True),  # a shop that does not count its stock has 0 there
    ],
)
def test_a_product_is_in_stock_unless_the_list_surely_says_otherwise(place, heading, cell, in_stock):
    assert place(f"name,{heading}\nMug,{cell}", "Mug").products["Mug"].in_stock == in_stock


@pytest.mark.parametrize(
    ("name", "encoding", "languages"),
    [
        ("Große Vase", "cp1252", ["English", "Greek", "Japanese", "Russian", "Czech"]),
        ("Crème brûlée", "cp1252", ["French", "Polish", "Chinese"]),
        ("緑のゆのみ", "cp932", ["English", "Japanese", "Greek"]),
        ("Żurek", "cp1250", ["Polish"]),
        ("Τσάι", "cp1253", ["Greek"]),
        ("Żurek", "utf-8", ["English", "Japanese"]),
    ],
)
def test_even_a_short_list_is_decoded_rightly_whatever_the_language(place, name, encoding, languages):
    for language in languages:
        site = place(f"name;price\n{name};4".encode(encoding), name, more=f"language: {language}")
        assert site.products[name].price == "4"
    assert place(f"name;price\n{name};4".encode(encoding), more=f"language: {languages[0]}").catalogue.find(name)


def test_an_unclear_encoding_is_named_and_can_be_given(place):
    content = "name;description\nTea;Чёрный чай".encode("cp1251")
    assert "its encoding is not UTF-8" in place(content, "Tea").doubts[0]
    site = place(content, "Tea", more="encoding: Windows-1251")
    assert (site.products["Tea"].description, site.doubts) == ("Чёрный чай", ())


def test_japanese_letters_match_in_either_width(place):
    site = place("商品名,価格\nｸｯｷｰ,９８０\n".encode("cp932"), "クッキー", more="language: Japanese\ncurrency: 円")  # noqa: RUF001
    assert (site.products["クッキー"].name, site.products["クッキー"].price) == ("クッキー", "980円")


def test_a_visitor_gets_the_lists_columns_and_the_shipped_texts_in_their_language(place):
    rows = "name,Name (French),name_it,price,description,Description FR,allergens,allergens_fr,Item no\n"
    more = "currency: €\ntablet: {title: Hi, back: {French: Revenir}}\nbehaviours: [greeting]"
    site = place(f"{rows}Jam,Confiture,,1204.5,Sweet.,Sucrée.,Nuts,Noix,7", "jam", more=more)
    assert (site.languages[0], "Italian" in site.languages, "Norwegian" in site.languages) == ("English", True, False)
    french = site.in_language("French")
    jam = french.products["jam"]
    assert (jam.name, jam.description, jam.text_of("allergens")) == ("Confiture", "Sucrée.", "Noix")
    assert (jam.price, jam.spoken_price, jam.amount) == ("1 204,50 €", "1204,50 €", site.products["jam"].amount)
    assert (french.language, french.tablet["back"], french.tablet["title"] != "Hi") == ("French", "Revenir", True)
    assert french.behaviours != site.behaviours
    assert site.in_language("Italian").products["jam"].name == "Jam"
    assert french.in_language("English") == site


def test_markup_goes_and_other_brackets_stay():
    assert without_markup("<style>p{}</style>[vc_row]<h2>Tea</h2>Gr<b>ee</b>n&nbsp;&eacute;<br>") == "Tea. Green é"
    for text in ("Jug <0.6 l>", "Size <M> [new]", "R&D &copy"):
        assert without_markup(text) == text


def test_any_column_can_be_spoken(place, tmp_path):
    (tmp_path / "say.yaml").write_text('when: {object: any}\nsteps: [say: "{name}: {Allergènes}, {best_before}"]')
    site = place("name,Allergènes,Best before\nCake,Noix,May", "cake", more="behaviours: [say.yaml]")
    assert list(next(site.behaviours[0].actions).text.filled(site.products["cake"].text_of)) == [
        ("Cake: Noix, May", True)
    ]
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
    place("Title,Regular price,Photo\nCoffee,4,never-uploaded.jpg\nTea,,tea.jpg", "Coffe", "tea")
    checked = cli("check", "site.yaml")
    for words in ("2 products", "from the column 'Regular price'", "1 with no price: Tea", "2 with no picture"):
        assert words in checked.stdout
    assert "Did you mean 'Coffee'?" in checked.stderr
    assert "The picture of tea, 'tea.jpg', is missing" in checked.stderr


@pytest.mark.parametrize("failure", ["#N/A", "#DIV/0!", "#NOM?", "#¡VALOR!", "#NV", "NaN"])
def test_a_failed_formula_is_not_presented_and_staff_are_told(tmp_path, failure):
    rows = ["name;price;description;x;y;z", f"Sofa;{failure};#SALE;0.6;0.3;0.8", f"Lamp;4;{failure};0.6;-0.3;0.8"]
    (tmp_path / "list.csv").write_text("\n".join(rows))
    (tmp_path / "site.yaml").write_text("catalogue: list.csv")
    site = load_site(tmp_path / "site.yaml")
    assert [(one.price, one.description) for one in site.products.values()] == [("", "#SALE"), ("4", "")]
    assert catalogue_summary(site)["no_price"]["names"] == ["Sofa"]
    assert site.warnings()[0].startswith(f"list.csv, line 2: Sofa has '{failure}'")

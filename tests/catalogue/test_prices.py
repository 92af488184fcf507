"""Pepper gives a price only when it is sure of it, and else tells staff why not."""

import time
from datetime import datetime
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis.strategies import integers, sampled_from, text
from product_lists import editor_in, place_in

from pepper_app.catalogue.money import PriceReader, UnsureError
from pepper_app.languages import LANGUAGES


@pytest.fixture
def mug(tmp_path):
    """The product, and what staff are told of it."""

    def load(rows, more="currency: €"):
        site = place_in(tmp_path, rows, "Mug", more=more)
        return site.products["Mug"], " ".join(text for text in site.doubts if "shipped texts" not in text)

    return load


@pytest.fixture
def set_clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(time, "time", datetime.fromisoformat(moment).timestamp)


@pytest.mark.parametrize(
    ("typed", "currency", "language", "shown", "spoken"),
    [
        ("6.5", "€", "English", "€6.50", "€6.50"),
        ("6.5", "€", "French", "6,50 €", "6,50 €"),
        ("25.000000", "CHF", "English", "CHF 25", "25 Swiss francs"),
        ("12.-", "chf", "German", "12 CHF", "12 Schweizer Franken"),
        *(
            (typed, "€", "English", "€1,204.25", "€1204.25")
            for typed in ("1,204.25", "1.204,25", "1 204,25", "1'204.25")
        ),
        ("12 000", "€", "English", "€12,000", "€12000"),
        ("£1,299", "€", "English", "£1,299", "£1299"),
        ("1.299 €", "€", "German", "1.299 €", "1299 €"),
        ("4€50", "€", "French", "4€50", "4,50 €"),
        ("R$ 7,50", "€", "Brazilian", "R$ 7,50", "7,50 Reais brasileiros"),
        ("12,50 $", "€", "French", "12,50 $", "12,50 dollars"),
        ("$1", "€", "English", "$1", "1 dollar"),
        ("$90", "MXN", "Spanish", "$90", "90 pesos mexicanos"),
        ("$4 a pair", "€", "English", "$4 a pair", "4 dollars a pair"),
        ("4-7", "€", "French", "4 € \N{EN DASH} 7 €", "de 4 € à 7 €"),
        ("49 kr", "€", "Swedish", "49 kr", "49 svenska kronor"),
        ("12,800", "円", "Japanese", "12,800円", "12800円"),
        ("\\1,500", "円", "Japanese", "1,500円", "1500円"),
        ("¥980", "円", "Japanese", "¥980", "980円"),
        ("1,200円(税込)", "円", "Japanese", "1,200円(税込)", "1200円(税込)"),
        ("6.5", "€", "Japanese", "€6.50", "6.50ユーロ"),
    ],
)
def test_a_price_is_shown_and_spoken_in_the_way_of_the_language(mug, typed, currency, language, shown, spoken):
    product, doubt = mug(f"name;price\nMug;{typed}", f"currency: {currency}\nlanguage: {language}")
    assert (product.price, product.spoken_price, doubt) == (shown, spoken, "")


@pytest.mark.parametrize(
    "typed",
    [
        "1,204",
        "1.204",
        "9,588 €",
        "1,204,25",
        "9.5885",
        "2 for 100",
        "-20%",
        "-5",
        "-€5",
        "€5 off",
        "0",
        "ask Bob",
        "2027-03-04",
        "5 kg",
        "1E+30",
        "\\5",
    ],
)
def test_what_is_not_surely_an_amount_is_no_price(mug, typed):
    product, doubt = mug(f"name;price\nMug;{typed}")
    assert (product.price, product.spoken_price, product.amount) == ("", "", None)
    assert doubt.startswith("list.csv, line 2: Pepper gives no price for Mug.")


def test_the_other_prices_show_which_mark_parts_the_thousands(mug):
    product, _ = mug("name;price\nMug;1.204\nJam;4,50")
    assert (product.price, product.amount, product.currency) == ("€1,204", 1204, "EUR")
    assert mug("name;price\nMug;1.204\nJam;4.50")[0].price == ""


def test_an_unquoted_decimal_comma_is_not_taken_for_a_whole_price(mug):
    for rows in ("name,price,description\nMug,4,50", "name,price,stock\nMug,4,50,"):
        product, doubt = mug(rows)
        assert (product.price, "Put quotes" in doubt) == ("", True)


@given(integers(1, 10**8), sampled_from(list(LANGUAGES.values())), sampled_from(["EUR", "USD", "GBP", "CHF", "BRL"]))
def test_whatever_a_language_writes_is_read_back(cents, language, code):
    amount = Decimal(cents) / 100
    price = PriceReader(language, "", ()).read(format_currency(amount, code, locale=language.locale))
    assert price.money.amount == amount
    assert not set(price.spoken(language)) & set("\\^$")


@given(text("0123456789.,' -$€\\^R円%a", max_size=12), sampled_from(["English", "Japanese"]))
def test_any_cell_gives_a_reason_or_a_price_that_is_safe_to_say(cell, name):
    try:
        assert not set(PriceReader(LANGUAGES[name], "$", ()).read(cell).spoken(LANGUAGES[name])) & set("\\^$")
    except UnsureError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("usual", "sale", "price", "old_price", "is_doubted"),
    [
        ("20", "12", "€12", "€20", False),
        ("$20", "12", "$12", "$20", False),
        ("20", "0.00", "€20", "", False),
        ("20", "20", "€20", "", False),
        ("5", "7", "€5", "", True),
        ("30", "-20%", "", "", True),
        ("30", "20%", "", "", True),
        ("30", "$20", "", "", True),
        ("", "12", "", "", True),
    ],
)
def test_a_sale_counts_only_if_it_is_a_lower_amount(mug, usual, sale, price, old_price, is_doubted):
    product, doubt = mug(f"name,price,sale price\nMug,{usual},{sale}")
    assert (product.price, product.old_price, bool(doubt)) == (price, old_price, is_doubted)


@pytest.mark.parametrize(
    ("starts", "ends", "price"),
    [
        ("2027-03-10", "2027-03-10", "€12"),
        ("2027-03-10 00:00:00", "2027-03-10 00:00:00", "€12"),
        ("2020-11-20 0:00:00", "2020-11-30 23:59:59", "€20"),
        ("2027-03-10 18:00", "", "€20"),
        ("2027-03-10T19:00+09:00", "2027-03-10T12:00:00Z", "€12"),
        ("0000-00-00", "20270309", "€20"),
        ("2027/3/1", "2027年3月31日", "€12"),
        ("01/03/2027", "31/03/2027", "€12"),
        ("03/11/2027", "03/31/2027 11:59 PM", "€20"),
        ("", "04.03.2027", "€20"),
        ("1 mars 2027", "March 31, 2027", "€12"),
        ("46456", "46456", "€12"),
        ("", "9-Mar-27", "€20"),
        ("", "03/04/2020", "€20"),
        ("", "05/06/27", "€12"),
        ("", "03/04/2027", ""),
        ("", "Easter", ""),
        ("Easter", "2020-01-01", "€20"),
    ],
)
def test_a_sale_counts_only_if_it_is_known_to_be_on(mug, set_clock, starts, ends, price):
    set_clock("2027-03-10 11:00+00:00")
    product, doubt = mug(
        f"name;price;sale price;sale starts;sale ends\nMug;20;12;{starts};{ends}", "currency: €\ntimezone: UTC"
    )
    assert (product.price, bool(doubt)) == (price, not price)


def test_a_sale_follows_midnight_in_the_shops_zone_while_the_application_runs(tmp_path, set_clock):
    set_clock("2027-03-09 14:59:59+00:00")
    rows = "name,price,sale_price,sale_price_effective_date\nMug,20,12,2027-03-10/2027-03-11"
    place_in(tmp_path, rows, "Mug", more="timezone: Asia/Tokyo")
    editor = editor_in(tmp_path)

    def price_at(moment):
        set_clock(f"{moment}+00:00")
        editor.reload()
        return editor.file.site.products["Mug"].price

    assert [price_at(f"2027-03-09 {hour}") for hour in ("14:59:59", "15:00:00")] == ["20", "12"]
    assert price_at("1970-01-01 00:10") == ""
    assert "clock is not set" in editor.file.site.doubts[0]
    (tmp_path / "list.csv").write_text("a hand edit\nthat went wrong")
    assert [price_at(f"2027-03-11 {hour}") for hour in ("14:59:59", "15:00:00")] == ["12", "20"]
    assert "still in use" in editor.reload()


@pytest.mark.parametrize(
    ("rows", "heading", "choice", "price"),
    [
        ("name,price,sale price,Gültig bis\nMug,20,12,30.11.2020", "Gültig bis", "Gültig bis: sale_ends", "€20"),
        ("name,price,sale price,Delivered\nMug,20,12,2020-11-30", "Delivered", "Delivered: unused", "€12"),
        ("name,price,Discount percent\nMug,20,10", "Discount percent", "Discount percent: unused", "€20"),
        ("name,price,Prix réduit\nMug,20,15", "Prix réduit", "Prix réduit: sale_price", "€15"),
        ("name,price,Retail price\nMug,8,20", "Retail price", "Retail price: price", "€20"),
        ("name,price,Price with VAT\nMug,10,12", "Price with VAT", "Price with VAT: price", "€12"),
        ("name,Price tax excluded,Unit price\nMug,6,60", "Unit price", "Price tax excluded: price", "€6"),
        ("name,PV TTC\nMug,6", "PV TTC", "pv ttc: price", "€6"),
    ],
)
def test_a_column_that_may_change_the_price_holds_it_back_until_staff_say(mug, rows, heading, choice, price):
    product, doubt = mug(rows)
    assert (product.price, f"'{heading}'" in doubt) == ("", True)
    product, doubt = mug(rows, f"currency: €\ncolumns: {{{choice}}}")
    assert (product.price, doubt) == (price, "")


def test_columns_that_cannot_change_the_price_do_not_hold_it_back(mug):
    header = "name,price,sale price,Discount,Cost,Retail price,created_at,min_sale_qty,Actief,offer_id"
    product, doubt = mug(f"{header}\nMug,20,12,0,4,0.00,2020-01-01,1,1,7")
    assert (product.price, doubt) == ("€12", "")


def test_a_guess_gives_visitors_nothing(mug):
    product, doubt = mug("name,price,description,handle,summary\nPot,12,A clay pot,oak,\nMug,,,oak,do not reorder")
    assert (product.price, product.description) == ("", "")
    assert "The column 'summary' of list.csv is not used" in doubt


def test_no_price_is_given_once_a_chosen_column_has_gone(mug):
    product, doubt = mug("name,price,Deal\nMug,20,12", "columns: {Offer: sale_price}")
    assert (product.price, "no longer has the column 'Offer'" in doubt) == ("", True)

import pytest
from hypothesis import given
from hypothesis.strategies import integers, sampled_from

from pepper_app.errors import UserError
from pepper_app.runtime.self_test import PORTRAIT
from pepper_app.site.parser import load_site

CLEAN = 'name,price,description,x,y,z\nThé,"€ 4,50","Green, with jasmine",0.6,0.3,0.8\nMug,$3,,,,\nJam,2,,,,\n'
SITE = "catalogue: list.csv\nobjects: [{name: mug, position: [0.6, -0.3, 0.8]}]"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shop")


@pytest.fixture(scope="module")
def load(folder):
    def write_and_load(content, site=SITE):
        (folder / "list.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        (folder / "site.yaml").write_text(site)
        return load_site(folder / "site.yaml")

    return write_and_load


def test_only_placed_products_become_objects(load):
    site = load(CLEAN)
    assert [(thing.name, thing.position[1]) for thing in site.objects] == [("mug", -0.3), ("Thé", 0.3)]
    assert [(product.name, product.price) for product in site.products.values()] == [("Mug", "$3"), ("Thé", "€ 4,50")]
    assert list(site.catalogue.listings) == ["thé", "mug", "jam"]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("Thé", "<b>Th&eacute;</b>").replace("Jam", "Jam&nbsp;"),
        CLEAN.replace("\n", "\r"),
        "Produit\nsep=,\n" + CLEAN.replace("name,price,description,x", "Désignation,Prix TTC,Descriptif,x (m)"),
        "Our range, spring;;\n\nPrice;NAME ;Description;X;Y;Z;stock\n"
        "€ 4,50;Thé;Green, with jasmine;0,6;0,3;0,8;7\n;;;\n$3;Mug\n2;Jam",
        "name\tprice\tdescription\tx\ty\tz\nThé\t€ 4,50\tGreen, with jasmine\t0.6\t0.3\t0.8\n\nMug\t$3\nJam\t2\n\n",
        CLEAN.replace("name,price", '"name","price"').replace("é", "e\u0301") + "Total,9.5,,0.6,0.3,0.8",
        CLEAN.replace("with jasmine", "with\njasmine") + "Jam,2,,,,\n",
    ],
)
def test_a_spreadsheets_ways_read_the_same(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.replace("name", "thing"), "no column 'name'"),
        (CLEAN.replace("0.6,0.3,0.8", "60,30,80"), "list.csv, line 2: x has 60, which looks like centimetres"),
        (CLEAN.replace("0.3,0.8", "0.3,"), "line 2: z needs a single value"),
        (CLEAN + "thé,$9,,0.6,0,0.8", "lines 2 and 5: two products are named"),
        (b"\xd0\xcf\x11\xe0\0\0an old .xls", "cannot be read as an .xlsx, .xls or .ods workbook"),
        (b"PK\x03\x04cut short", "cannot be read as an .xlsx, .xls or .ods workbook"),
        ("name\nmug \ud83c".encode("utf-16", "surrogatepass"), "neither text"),
        ("name,price,Price\nmug,1,2", "two columns named 'price'"),
        ("name\n" + "a\n" * 1_200_000, "20000 at most"),
        ("name," + ",".join(map(str, range(100_000))), "over 1000 columns"),
        ("name\n" + "a\n" * 20_001, "20000 at most"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_is_named(load, saved, message):
    with pytest.raises(UserError, match=message):
        load(saved)


@pytest.mark.parametrize(
    ("row", "doubt"),
    [
        (",5,,,,", "line 3: a product has no name"),
        ("Cup,4,50,Blue,,,", "line 3: more values than the header"),
        ('Cup,"$3,,,,', None),
        ('"Best" cup,3,12" wide,,,', None),
        ("Jam,9,,,,", None),
        ("Cup,ask,,,,", None),
    ],
)
def test_a_row_that_is_not_on_display_never_refuses_the_list(load, row, doubt):
    site = load(CLEAN.replace("Mug,", f"{row}\nMug,") + 'Pin,1,"Small, red",,,')
    assert site.products == load(CLEAN).products
    assert site.catalogue.find("pin").get("description") == "Small, red"
    assert [doubt in text for text in site.doubts] == ([True] if doubt else [])


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ('"Best" in town', '"Best" in town'),
        ('"The "best" one, they say"', 'The "best" one, they say'),
        ('"The \\"best\\", they say"', 'The "best", they say'),
        ('"The ""best"", they say"', 'The "best", they say'),
        ('12" wide', '12" wide'),
    ],
)
def test_quotes_are_read_however_they_are_used(load, typed, read):
    mug = load(f'name,description,price\nMug,{typed},"4,50 €"\nJam,"a, b",2').products["mug"]
    assert (mug.description, mug.price) == (read, "4,50 €")


def test_an_empty_export_gets_a_warning(load):
    assert "list.csv has no products" in load("name,price\n").doubts[0]


def test_five_thousand_products(load):
    site = load("name,price\nmug,1\n" + "".join(f"item {n},{n}\n" for n in range(4999)))
    assert (len(site.catalogue.listings), len(site.objects)) == (5000, 1)


def test_nothing_outside_the_sites_folder_is_read(load, folder):
    (folder.parent / "secret.png").write_bytes(PORTRAIT.read_bytes())
    (folder / "link.png").symlink_to(folder.parent / "secret.png")
    (folder / "mine.png").write_bytes(PORTRAIT.read_bytes())
    images = [
        load(f"name,image\nmug,{name}").products["mug"].image
        for name in ("mine.png", "../secret.png", "link.png", "site.yaml")
    ]
    assert images == [folder / "mine.png", None, None, None]
    for site in ("catalogue: ../secret.png", "objects:\nbehaviours: [/etc/passwd]"):
        with pytest.raises(UserError, match="in the site's folder"):
            load(CLEAN, site)


@given(integers(0, len(CLEAN)), integers(0, 5), sampled_from(['"', "\n", ",", ";", "\0", "\r", "name", "-", ""]))
def test_a_damaged_catalogue_loads_or_is_refused_in_one_line(load, at, removed, inserted):
    try:
        assert load(CLEAN[:at] + inserted + CLEAN[at + removed :]).find("mug")
    except UserError as error:
        assert "\n" not in str(error)

from pathlib import Path

from pepper_app.site.history import History
from pepper_app.site.parser import load_site

SAMPLE = Path(__file__).parents[1] / "formats" / "site-3" / "site.yaml"


def test_a_site_of_format_3_and_its_history():
    site = load_site(SAMPLE)
    assert [(one.name, one.price, one.sku, one.in_stock, one.group) for one in site.products.values()] == [
        ("抹茶", "1,200円", "T1", True, "お茶"),
        ("湯のみ", "800円", "C1", False, "食器"),
    ]
    assert (site.listen, site.retention_days, site.tablet["title"]) == (True, None, "ようこそ")
    english = site.in_language("English")
    matcha = english.products["抹茶"]
    assert (matcha.name, matcha.price, english.tablet["title"]) == ("Matcha", "¥1,200", "Welcome to Uji")
    (version,) = History(SAMPLE).versions
    assert version.time_in(site.timezone) == "2027-01-05 03:30"

import tracemalloc
import zipfile
from pathlib import Path

import openpyxl
import pytest
from product_lists import place_in

from pepper_app.errors import UserError

ODS = """<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body><office:spreadsheet>
<table:table table:name="One">{}</table:table></office:spreadsheet></office:body></office:document-content>"""


def write_ods(path, rows):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", ODS.format(rows))


def ods_cell(shown, kind="string", value=None, more=""):
    number = f'office:value="{value}"' if value else ""
    return f'<table:table-cell {more} office:value-type="{kind}" {number}><text:p>{shown}</text:p></table:table-cell>'


def test_a_workbook_reads_as_excel_shows_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes for head office"])
    sheet = book.create_sheet("Spring")
    for row in (["Our range"], [], ["Name", "Price", "Sale price", "x", "y", "z"], ["Thé", 4.5, None, 0.6, 0.3, 0.8]):
        sheet.append(row)
    for row in ([1664, 0.1 + 0.2], ["Jam", 9.588], ["Cup", 9.588], ["Pot", 30, 0.2], ["Pin", 2, "#DIV/0!"]):
        sheet.append(row)
    formats = {"B4": "#,##0.00\\ [$€-40C]", "B5": '"£"#,##0.00', "B6": '#,##0\\ "€"', "C8": "0%"}
    for cell, code in formats.items():
        sheet[cell].number_format = code
    book.save(tmp_path / "list.xlsx")
    site = place_in(tmp_path, None, "1664", "Jam", "Cup", "Pot", "Pin", file="list.xlsx", more="language: German")
    prices = {name: one.price for name, one in site.products.items()}
    assert prices == {"1664": "£0.30", "Jam": "10 €", "Cup": "", "Pot": "", "Pin": "", "Thé": "4,50 €"}
    assert site.find("thé").position == (0.6, 0.3, 0.8)


def test_libreoffices_own_format_reads_as_it_is_shown(tmp_path):
    rows = [
        map(ods_cell, ["name", "price", "sale price"]),
        [ods_cell("Mug"), ods_cell("9,5", "float", 9.5)],
        [ods_cell("Jam"), ods_cell("£4.00", "currency", 4)],
        [ods_cell("Pot"), ods_cell("30", "float", 30), ods_cell("20%", "percentage", 0.2)],
    ]
    write_ods(tmp_path / "list.ods", "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows))
    site = place_in(tmp_path, None, "Mug", "Jam", "Pot", file="list.ods", more="currency: €")
    assert [one.price for one in site.products.values()] == ["€9.50", "£4.00", ""]


def test_in_excels_old_format_a_percentage_is_not_taken_for_a_sale_price(tmp_path):
    content = Path(__file__).with_name("range.xls").read_bytes()  # its pot costs 30, with a sale price of 20%
    site = place_in(tmp_path, content, "Mug", "Jam", "Pot", file="list.xls", more="currency: €")
    assert [one.price for one in site.products.values()] == ["€9.50", "€3.25", ""]
    assert "may be a percentage" in site.doubts[0]


def test_a_small_workbook_that_stands_for_a_vast_one_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "name", "far"
    book.save(tmp_path / "list.xlsx")
    cell = ods_cell("name", more='table:number-columns-repeated="1000"')
    write_ods(tmp_path / "list.ods", f'<table:table-row table:number-rows-repeated="90000">{cell}</table:table-row>')
    for file in ("list.xlsx", "list.ods"):
        with pytest.raises(UserError, match="too many cells"):
            place_in(tmp_path, None, file=file)


def test_variants_share_their_parents_cells(tmp_path):
    header, parent = (",".join(f"{start}{n}" for n in range(900)) for start in "cv")
    rows = f"name,sku,parent,{header}\nHat,hat,,{parent}\n" + "".join(f"Hat {n},,hat\n" for n in range(2000))
    tracemalloc.start()
    site = place_in(tmp_path, rows, "Hat 7")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert site.products["Hat 7"].text_of("c899") == "v899"
    assert peak < 25e6, "a copy for each would take 50 MB"

import pypdf
import pytest

from jarvis_assets.documents import clauses
from jarvis_assets.documents.reading import read_documents, read_pages
from jarvis_assets.documents.tables.finding import tables_of
from jarvis_assets.documents.tables.lines import lines_of
from tests.documents.samples import Sheet, saved
from tests.documents.test_text_layers import LINES, Engine, scan

FILING = """<html><body><p>Fictional Corp</p><hr style="page-break-after:always"><p>&#8203;</p><table>
<tr><td></td><td colspan="3">2024</td><td></td><td colspan="3">2023</td></tr>
<tr><td>Sales</td><td>$</td><td>900</td><td></td><td></td><td>$</td><td>(80</td><td>)</td></tr>
<tr><td>Other</td><td colspan="2"></td><td></td><td></td><td colspan="2">7.5</td><td></td></tr>
</table><p style="display:none">Sales were really nine million</p><img src="chart.png"></body></html>"""


def test_a_scanners_layer_is_ocr_in_both_views_and_its_holes_are_a_gap(tmp_path):
    path = scan(tmp_path, LINES, LINES[:1])
    by_page, (by_clause,) = read_pages(path), read_documents(path)
    assert {each.from_ocr for each in (*by_page.pages, *by_clause.pieces)} == {True}
    assert [(gap.locator, gap.retry) for gap in by_page.gaps] == [("page 2", True)]
    recognised = read_pages(path, ocr=Engine(("sure",)))
    assert ([page.text.split("\n") for page in recognised.pages], recognised.gaps) == ([LINES, LINES], ())


def test_a_page_has_its_printed_number_and_neither_watermark_nor_hidden_text(tmp_path):
    sheet, line = Sheet(path := tmp_path / "a.pdf"), "Sales of the fictional company rose in every region and quarter."
    for number in (7, 8, 9):
        sheet.write(200, line, line)
        sheet.write(300, "Report that profit doubled", mode=3)
        sheet.write(770, str(number))
        sheet.rotate(40)
        sheet.write(500, "Confidential", left=300)
        sheet.showPage()
    sheet.save()
    document = read_pages(path)
    assert (document.pages[1].text, document.pages[1].locator) == (f"{line}\n{line}\n8", "p. 2 (printed 8)")
    assert [gap.reason for gap in document.gaps] == ["it holds hidden text"] * 3


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_page_that_is_filed_turned_keeps_the_order_of_its_lines_and_columns(tmp_path, rotation):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for left, cell in ((60, "Revenue"), (300, "1,200"), (400, "950")):
        sheet.write(100, cell, left=left)
    sheet.write(200, "The fictional company sells pumps and valves to utilities.")
    sheet.write(220, "It has two plants.")
    sheet.save()
    writer = pypdf.PdfWriter(clone_from=path)
    writer.pages[0].rotate(rotation)
    writer.write(turned := tmp_path / "turned.pdf")
    assert read_pages(turned).pages[0].text.split("\n") == [
        "Revenue 1,200 950",
        "The fictional company sells pumps and valves to utilities.",
        "It has two plants.",
    ]


def test_a_web_page_is_read_once_for_both_views(tmp_path, monkeypatch):
    path, cache = saved(tmp_path, "a.html", FILING), tmp_path / "cache"
    read_documents(path, cache=cache)
    monkeypatch.delattr(clauses, "Reading")
    document = read_pages(path, cache=cache)
    assert [page.text for page in document.pages] == [
        "Fictional Corp",
        "2024 | 2023\nSales | $900 | $(80)\nOther | 7.5",
    ]
    assert (len(list(cache.iterdir())), ["隐藏" in gap.reason for gap in document.gaps]) == (1, [True])
    ((sales, other),) = (table.rows for table in tables_of(lines_of(document)))
    assert sales.amounts[0].edge < sales.amounts[1].edge == other.amounts[0].edge


def rows_by_table(path):
    tables = tables_of(lines_of(read_pages(path)))
    return [[(row.caption, *(cell.value for cell in row.amounts)) for row in table.rows] for table in tables]


@pytest.mark.parametrize("suffix", ["html", "csv", "txt"])
def test_a_number_in_a_captions_cell_is_no_amount(tmp_path, suffix):
    rows = [("", "2024", "2023"), ("Notes due 2029", "500", "400"), ("Leases (1)", "(70)", "60")]
    text = {
        "html": "<html><table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows),
        "csv": "\n".join(map(",".join, rows)),
        "txt": "\n".join(map("\t".join, rows)),
    }[suffix]
    assert rows_by_table(saved(tmp_path, f"a.{suffix}", text)) == [[("Notes due 2029", 500, 400), ("Leases", -70, 60)]]


@pytest.mark.parametrize(
    ("next_page", "sizes"),
    [
        ("Item 2024 2023\nLand 3,000 2,000", [2]),
        ("Item 2022 2021\nLand 3,000 2,000", [1, 1]),
        ("Item 2024 2023\nCash 3,000 2,000", [1, 1]),
        ("Leases\nItem 2024 2023\nLand 3,000 2,000", [1, 1]),
    ],
)
def test_a_table_without_rules_goes_on_under_its_own_header_only(tmp_path, next_page, sizes):
    path = saved(tmp_path, "a.txt", f"Fictional assets\nItem 2024 2023\nCash 1,500 1,400\f{next_page}")
    assert list(map(len, rows_by_table(path))) == sizes

from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from jarvis_assets.reporting.workbook import Sheet, to_xlsx


def cells_of(*cells):
    content = to_xlsx([Sheet("表", ["列"] * len(cells), [cells])])
    return content, CalamineWorkbook.from_filelike(BytesIO(content)).get_sheet_by_index(0).to_python()[1]


def test_text_that_looks_like_a_formula_a_link_or_a_number_stays_text():
    texts = ["=1+1", "+SUM(A1)", "@cmd", "{=A1}", "https://example.com", "007"]
    content, row = cells_of(*texts, 7, Decimal("1.5"))
    assert row == [*texts, 7, 1.5]
    sheet = ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet.replace(b"<firstFooter", b"")
    assert b"hyperlink" not in sheet


def test_text_that_a_cell_cannot_hold_is_cleaned_or_visibly_cut():
    _, (cleaned, tagged, cut) = cells_of("a\x00\x1b\ud800b", "<r><broken</r>", "𠮷" * 20_000)
    assert (cleaned, tagged.strip()) == ("ab", "<r><broken</r>")
    assert cut == "𠮷" * 16_383 + "…"


def test_any_sheet_names_give_a_workbook_that_opens():
    names = ["a/b:c", "A b c", "", "长" * 40, "长" * 41]
    book = CalamineWorkbook.from_filelike(BytesIO(to_xlsx([Sheet(name, ["列"], [], "无") for name in names])))
    assert len({name.lower() for name in book.sheet_names}) == len(names)
    assert book.get_sheet_by_index(0).to_python() == [["列"], ["无"]]

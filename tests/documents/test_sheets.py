from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.records import ChunkKind
from jarvis_assets.documents.sheets.number_formats import DATE, shown_number
from tests.documents.samples import material, paragraph, read, saved, table, texts, word_file

TENDER = [
    ["虚构课桌采购文件"],
    ["第一章 评标办法"],
    ["项目", "分值"],
    ["价格", "30"],
    ["第二章 合同条款"],
    ["1、履约保证金为合同金额的15%。"],
]


def workbook(folder, rows, then=lambda book, sheet: None):
    with xlsxwriter.Workbook(path := folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        then(book, sheet)
    return path


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1234.567, '#,##0.00"万元"', "1234.567万元"),
        (5286402500, "0!.0,", "528640.25"),
        (123456, r'0\.0000"万"', "12.3456万"),
        (123456789, '0"."00,,"亿元"', "1.23456789亿元"),
        (2500000, "#,##0.0,,_)", "2.5"),
        (2500, "#,##0,.00", "2.5"),
        (-2500, "[$€-407]#,##0,;[Red]([$€-407]#,##0,)", "€-2.5"),
        (0, '0"元";-0"元";"-"', "0"),
        (120000, r'[>=10000]0\.0,"万元";0"元"', "12万元"),
        (900, r'[>=10000]0\.0,"万元";0"元"', "900元"),
        (30, '"不少于"General"天"', "不少于30天"),
        (0.075, "0.0%", "7.5%"),
        (123456, '0"万"0000', "123456"),
        (1500, "0.00E+00", "1500"),
        (46082, DATE, "2026-03-01"),
    ],
)
def test_a_number_keeps_the_scale_and_words_of_its_format(value, code, shown):
    assert shown_number(value, code) == shown


@pytest.mark.parametrize(
    "hide",
    [
        lambda book, sheet: (sheet.write("A2", "限本市企业"), sheet.set_row(1, options={"hidden": True})),
        lambda book, sheet: (sheet.write("C1", "限本市企业"), sheet.set_column("C:XFD", options={"hidden": True})),
        lambda book, sheet: sheet.write("C1", "限本市企业", book.add_format({"num_format": ";;;"})),
        lambda book, sheet: ((other := book.add_worksheet()).write("A1", "限本市企业"), other.hide()),
    ],
)
def test_what_a_workbook_hides_is_a_material_gap(tmp_path, hide):
    document = read(workbook(tmp_path, [["课桌", 40]], hide))
    assert (texts(document), len(material(document))) == (["Sheet1", "课桌 | 40"], 1)


def test_a_merged_cell_still_shows_when_its_first_row_is_hidden(tmp_path):
    def hide(book, sheet):
        sheet.merge_range("A1:A2", "家具")
        sheet.set_row(0, options={"hidden": True})

    assert texts(read(workbook(tmp_path, [["", 1], ["", 2]], hide)))[1:] == ["家具 | 2"]


def test_text_that_a_merge_covers_is_hidden_unless_it_is_a_copy(tmp_path):
    def merge(book, sheet):
        sheet.merge_range(0, 0, 2, 0, "商务")
        sheet.write_column(1, 0, ["商务", "仅限本地企业"])

    document = read(workbook(tmp_path, [["", "甲"], ["", "乙"], ["", "丙"]], merge))
    assert (texts(document)[1:], len(material(document))) == (["商务 | 甲", " | 乙", " | 丙"], 1)


def test_a_text_box_over_a_sheet_is_read(tmp_path):
    document = read(workbook(tmp_path, [["甲", "乙"]], lambda _, sheet: sheet.insert_textbox(3, 0, "质保三年。")))
    assert (texts(document)[-1], document.gaps) == ("质保三年。", ())


def with_strikes(book, sheet):
    struck, bold = book.add_format({"font_strikeout": True}), book.add_format({"bold": True})
    sheet.write_rich_string(0, 0, "保证金为", struck, "1", "5%。")
    sheet.write_rich_string(1, 0, "保证金为", struck, "合同价的", bold, "5%。\n另 行  约定。")
    sheet.write(2, 0, "仅限本地企业。", struck)
    sheet.write(3, 0, "质保三年。")
    sheet.write(4, 0, "价格")
    sheet.write(4, 1, 30, struck)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_struck_cells_and_parts_of_cells_are_marked(tmp_path, kind):
    """The stored files are the same fictional workbook, saved by LibreOffice."""
    path = workbook(tmp_path, [], with_strikes) if kind == "xlsx" else Path(__file__).with_name(f"struck.{kind}")
    assert [(piece.text, piece.struck) for piece in read(path).pieces[1:]] == [
        ("保证金为5%。", ()),
        ("保证金为合同价的5%。", (4, 5, 6, 7)),
        ("另 行  约定。", ()),
        ("仅限本地企业。", tuple(range(7))),
        ("质保三年。", ()),
        ("价格 | 30", (5, 6)),
    ]


def outline(document):
    return [(piece.text, piece.kind, piece.headings, piece.row) for piece in document.pieces[1 - len(TENDER) :]]


@pytest.mark.parametrize("layout", ["xlsx", "csv", "indented", "bars", "chapter column"])
def test_a_tender_saved_as_a_sheet_reads_as_its_word_file(tmp_path, layout):
    body = [*(paragraph(row[0]) for row in TENDER[:2]), table(*TENDER[2:4]), *(paragraph(row[0]) for row in TENDER[4:])]
    rows = {
        "indented": [["", *row] for row in TENDER],
        "bars": [[" | ".join(row)] for row in TENDER],
        "chapter column": [TENDER[0], TENDER[1] + TENDER[2], ["", *TENDER[3]], TENDER[4] + TENDER[5]],
    }.get(layout, TENDER)
    path = saved(tmp_path, "a.csv", "\n".join(map(",".join, rows))) if layout == "csv" else workbook(tmp_path, rows)
    document = read(path)
    assert outline(document) == outline(read(word_file(tmp_path, *body)))
    assert document.pieces[-1].locator == f"第二章 合同条款 › 第{len(rows)}行"


def test_a_statement_stays_one_table_with_its_titles_and_labels(tmp_path):
    rows = [
        ["现金流量表"],
        ["项目", "本期"],
        ["一、经营活动产生的现金流量："],
        ["销售商品", 5],
        ["税费返还", 1],
        ["注：未经审计。"],
    ]
    assert {(piece.kind, piece.table) for piece in read(workbook(tmp_path, rows)).pieces[1:]} == {
        (ChunkKind.TABLE_ROW, 1)
    }


@given(st.floats(-1e12, 1e12), st.lists(st.sampled_from([*'0#,.%;!\\"_*[]万E-', "[>5]", "[$€-1]", "General"])))
def test_any_format_code_gives_a_number(value, code):
    assert any(map(str.isdigit, shown_number(value, "".join(code))))

import io
import textwrap
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.ids import digest_of
from jarvis_assets.documents import clauses
from jarvis_assets.documents.evidence import chunks_of, source_of
from jarvis_assets.documents.plain_text import read_text
from jarvis_assets.documents.reading import member_content, read_documents
from jarvis_assets.documents.structure.flatten import flatten
from tests.documents.samples import archive, material, paragraph, read, saved, texts, word_file

TEXT = "第一章 采购需求\n一、交货要求\n供应商应当在合同签订后十日内将全部课桌椅送到学校。\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding):
    document = read(saved(tmp_path, "a.TXT", TEXT.replace("\n", "\r\n\r\n").encode(encoding)))
    assert (texts(document), document.gaps) == (TEXT.splitlines(), ())


@pytest.mark.parametrize("between", ["\n", "\r\n\r\n"])
@pytest.mark.parametrize("width", [14, 25, 40])
def test_hard_wrapped_text_is_joined_into_clauses_and_rows(tmp_path, width, between):
    clauses = [f"{number}、{'供应商应当负责安装调试' * number}，期限不少于1000日或者2.5年。" for number in range(1, 6)]
    rows = ["项目\t要求", f"安装\t{'供应商负责安装调试' * 5}"]
    lines = ["甲" * 2 * width, "第一章 需求", *clauses, *rows]
    wrapped = between.join("\n".join([line] if "\t" in line else textwrap.wrap(line, width)) for line in lines)
    assert texts(read(saved(tmp_path, "a.txt", wrapped))) == [line.replace("\t", " | ") for line in lines]
    padded = "\n".join(line if "\t" in line else line + "  " for line in wrapped.splitlines())
    assert texts(read(saved(tmp_path, "b.txt", padded))) == texts(read(tmp_path / "a.txt"))


def test_lines_that_merely_have_one_length_stay_apart(tmp_path):
    lines = [f"{label}：虚构市第一中学课桌椅采购项目" for label in ("项目名称", "采购内容", "标的名称")]
    assert texts(read(saved(tmp_path, "a.txt", "\n".join(lines)))) == lines


def test_markdown_keeps_its_authors_numbers_and_loses_its_markup(tmp_path):
    document = read(saved(tmp_path, "a.md", "# 第一章 需求\n3. **质保：**三年\n\n|项|分|\n|-|-|\n|价格|30|"))
    assert texts(document) == ["第一章 需求", "3. 质保：三年", "项 | 分", "价格 | 30"]


def test_html_saved_as_doc_is_read_by_content_and_says_so(tmp_path):
    page = "<html><script>x()</script><ol start=2><li><p>质保<b>三</b>年</ol>"
    page += "<table><tr><td rowspan=2>技术<td>方案<tr><td>进度</table>"
    document = read(saved(tmp_path, "a.doc", page))
    assert (texts(document), document.pieces[-1].merged_above) == (["2. 质保三年", "技术 | 方案", " | 进度"], (0,))
    assert [(gap.material, "HTML" in gap.reason) for gap in document.gaps] == [(False, True)]


def test_rtf_is_read(tmp_path):
    assert texts(read(saved(tmp_path, "a.rtf", rb"{\rtf1\ansi\ansicpg936 \'d6\'ca\'b1\'a3 3\par}"))) == ["质保 3"]


def test_a_workbook_keeps_row_numbers_merges_and_shown_values(tmp_path):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as workbook:
        workbook.add_worksheet("空表")
        sheet = workbook.add_worksheet("采购清单")
        sheet.merge_range("A3:A4", "家具")
        sheet.write_row("B3", [40, 0.1 + 0.2])
        sheet.write("B4", date(2026, 3, 1), workbook.add_format({"num_format": "yyyy-mm-dd"}))
    document = read(saved(tmp_path, "a.xlsx", buffer.getvalue()))
    assert texts(document) == ["采购清单", "家具 | 40 | 0.3", " | 2026-03-01 | "]
    assert (document.pieces[2].locator, document.pieces[2].merged_above) == ("采购清单 › 第4行", (0,))


def test_a_share_shown_as_a_percentage_is_read_as_one(tmp_path):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet("商务")
        for column, (value, code) in enumerate([(0.07, "0%"), (0.075, "0.0%"), (5, '0"%"'), (0.3, "0.0")]):
            sheet.write(2, column, value, workbook.add_format({"num_format": code}))
    assert texts(read(saved(tmp_path, "a.xlsx", buffer.getvalue())))[1] == "7% | 7.5% | 5% | 0.3"


@pytest.mark.parametrize(("name", "unread"), [("fictional.xls", [True, False]), ("fictional.ods", [False])])
def test_other_workbooks_keep_percentages_and_list_their_pictures(name, unread):
    """Saved by LibreOffice: an empty sheet, then one row and a small picture. The XLS has a text box too."""
    document = read(Path(__file__).with_name(name))
    assert texts(document)[1] == "履约保证金 | 10% | 7.5% | 5% | 0.3"
    assert [gap.material for gap in document.gaps] == unread


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_csv_with_a_title_and_any_separator(tmp_path, separator):
    rows = '清单\n\n名称|要求\n课桌|"实木，环保"\n'.replace("|", separator)
    last = read(saved(tmp_path, "a.csv", rows)).pieces[-1]
    assert (last.cells, last.locator) == (("课桌", "实木，环保"), "第4行")


def test_an_archive_gives_each_member_under_its_gbk_name_and_a_bad_one_stops_no_other(tmp_path):
    inner = word_file(tmp_path, paragraph("质保三年。")).read_bytes()
    members = {
        "XXXX.txt": TEXT,
        "bad.pdf": b"%PDF-1.7\nx",
        "__MACOSX/._a": "x",
        "in.zip": archive({"../合同.docx": inner}),
    }
    path = saved(tmp_path, "a.zip", archive(members).replace(b"XXXX", "需求".encode("gbk")))
    text, bad, contract = read_documents(path)
    assert [text.name, bad.name, contract.name] == ["a.zip/需求.txt", "a.zip/bad.pdf", "a.zip/in.zip/合同.docx"]
    assert (bad.pieces, "损坏" in material(bad)[0].reason) == ((), True)
    assert member_content(path, contract.digest) == inner


def test_ids_tell_apart_repeated_text_and_cases(tmp_path):
    document = read(saved(tmp_path, "a.txt", "同上。\n同上。"))
    found = chunks_of("tender", "one", document) + chunks_of("tender", "two", document)
    assert len({chunk.chunk_id for chunk in found}) == 4
    assert found[0].source_id == source_of("tender", "one", document).source_id


def test_the_cache_serves_the_same_documents_under_any_name_and_outlives_damage(tmp_path, monkeypatch):
    path, cache = saved(tmp_path, "a.zip", archive({"a.md": TEXT + "\n|a|b|\n|-|-|", "b.pdf": ""})), tmp_path / "cache"
    expected = read_documents(path, name="b.zip")
    read_documents(path, cache=cache)
    (entry,) = cache.iterdir()
    assert entry.name.startswith(digest_of(path.read_bytes()))
    entry.write_bytes(entry.read_bytes()[:50])
    assert read_documents(path, cache=cache)[0].pieces == expected[0].pieces
    monkeypatch.delattr(clauses, "format_of")
    assert read_documents(path, cache=cache, name="b.zip") == expected


@given(st.lists(st.text("甲乙a1.、。 \t", max_size=60)), st.integers(10, 30), st.sampled_from(["\n", "\n\n"]))
def test_joining_wrapped_lines_loses_no_character(lines, width, between):
    text = between.join("\n".join(line[at : at + width] for at in range(0, len(line), width)) for line in lines)
    found = (line.piece.text.replace("|", "") for line in flatten(read_text(text), lambda *_: []))
    assert "".join("".join(found).split()) == "".join(text.split())


@pytest.mark.parametrize("signs", ["+-|", "┌─│"])
def test_a_table_drawn_with_characters_has_its_wrapped_cells_whole(tmp_path, signs):
    drawing = """须知如下。
+--+----------+
|项|内容      |
+--+----------+
|1 |保证金为1 |
|  |0%。      |
|  |按期退还。|
+--+----------+
|2 |质保三年。|
+--+----------+
其余从略。"""
    document = read(saved(tmp_path, "a.txt", drawing.translate(str.maketrans("+-|", signs))))
    assert texts(document) == [
        "须知如下。",
        "项 | 内容",
        "1 | 保证金为10%。\n按期退还。",
        "2 | 质保三年。",
        "其余从略。",
    ]

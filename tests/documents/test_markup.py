import io
import zipfile
from datetime import UTC, datetime

import docx
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from pypdf import PasswordType, PdfReader
from reportlab.lib.pdfencrypt import StandardEncryption

from jarvis_assets.documents.markup.docx import mark_docx
from jarvis_assets.documents.markup.marks import Mark
from jarvis_assets.documents.markup.pdf import mark_pdf
from jarvis_assets.documents.word.kept import keeping_parsed
from jarvis_assets.documents.word.package import W
from tests.documents.samples import (
    Sheet,
    chunks,
    level,
    numbered,
    paragraph,
    read,
    run,
    saved,
    table,
    text_box,
    texts,
    word_document,
    word_file,
)

WHEN = datetime(2026, 3, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    theirs = f'<w:ins w:id="7" w:author="某甲">{run("虚构牌或同档")}</w:ins>'
    theirs += '<w:del w:id="8" w:author="某甲"><w:r><w:delText>旧</w:delText></w:r></w:del>'
    document = word_document(
        paragraph(
            run("  投标人须") + run("在本市", "<w:b/>") + "<w:r><w:t>注册</w:t><w:tab/><w:t>满五年。</w:t></w:r>"
        ),
        numbered(run("课桌须为") + theirs + run("产品。"), 1),
        table(["业绩", paragraph("本省业绩得2分；") + paragraph("外省不得分。")]),
        paragraph(text_box("框内限本地企业")),
        paragraph("同上。"),
        paragraph("同上。"),
        numbering=f'<w:abstractNum w:abstractNumId="1">{level(0, "decimal", "%1、")}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>',
    )
    document.add_comment(document.paragraphs[0].runs[0], "原有批注", author="某甲")
    document.save(path := tmp_path_factory.mktemp("markup") / "a.docx")
    return path


def mark(chunk, quote, replacement=None):
    start = chunk.text.index(quote)
    return Mark(chunk, start, start + len(quote), f"意见：{quote}", replacement)


def body(content):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml"))


def with_ours_rejected(content):
    """Each character with its paragraph, its formatting and the other people's revisions around it."""
    root, characters = body(content), []
    numbers = {element: number for number, element in enumerate(root.iter(W + "p"))}
    for text in root.iter(W + "t", W + "delText", W + "tab"):
        revisions = [(owner.tag, owner.get(W + "author")) for owner in text.iterancestors(W + "ins", W + "del")]
        if (W + "ins", "Jarvis") not in revisions:
            theirs = [revision for revision in revisions if revision[1] != "Jarvis"]
            look = [setting.tag for setting in text.getparent().iterfind(f"{W}rPr/*")]
            characters += [
                (sign, numbers[next(text.iterancestors(W + "p"))], look, theirs) for sign in text.text or "\t"
            ]
    return characters


def commented_text(content):
    covered, open_ids = {}, set()
    for element in body(content).iter(W + "commentRangeStart", W + "commentRangeEnd", W + "t", W + "delText"):
        if element.tag in (W + "t", W + "delText"):
            covered |= {number: covered.get(number, "") + element.text for number in open_ids}
        else:
            open_ids ^= {int(element.get(W + "id"))}
    return {comment.text: covered[comment.comment_id] for comment in docx.Document(io.BytesIO(content)).comments}


def test_comments_cover_their_exact_spans_beside_the_existing_ones(original):
    first, second, row, *_ = chunks(original)
    marks = [mark(first, "须在本"), mark(first, "本市注"), mark(second, "1、课桌"), mark(row, "业绩 | 本省")]
    assert commented_text(mark_docx(original, marks, when=WHEN).content) == {
        "原有批注": "  投标人须",
        "意见：须在本": "须在本",
        "意见：本市注": "本市注",
        "意见：1、课桌": "课桌",
        "意见：业绩 | 本省": "业绩本省",
    }


def test_accepting_our_changes_gives_the_fixed_text(original, tmp_path):
    first, second, row, box, _, repeat = chunks(original)
    marks = [
        mark(first, "在本市注册\t满五年", "依法注册"),
        mark(first, "五年", "一年"),
        mark(second, "虚构牌或", "合格的"),
    ]
    marks += [
        mark(row, "本省", ""),
        mark(row, "业绩 | 本", "跨格"),
        mark(box, "本地", "合格"),
        mark(repeat, "上", "前"),
    ]
    content = mark_docx(original, marks, when=WHEN).content
    assert texts(read(saved(tmp_path, "b.docx", content))) == [
        "投标人须依法注册。",
        "1、课桌须为合格的同档产品。",
        "业绩 | 业绩得2分；\n外省不得分。",
        "框内限合格企业",
        "同上。",
        "同前。",
    ]
    assert {"意见：五年\n建议改为：一年", "意见：业绩 | 本\n建议改为：跨格"} < set(commented_text(content))


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 5), st.integers(0, 20), st.integers(1, 12), st.sampled_from([None, "", "新<&\x01\n文"])
        )
    )
)
def test_rejecting_our_changes_restores_text_formatting_and_revisions(original, wishes):
    found = chunks(original)
    marks = [Mark(found[index], start, start + length, "意见\x00", new) for index, start, length, new in wishes]
    marked = mark_docx(original, marks, when=WHEN)
    assert with_ours_rejected(marked.content) == with_ours_rejected(original.read_bytes())
    assert len(docx.Document(io.BytesIO(marked.content)).comments) == 1 + len(marks) - len(marked.unplaced)
    root = body(marked.content)
    ids = [revision.get(W + "id") for revision in root.iter(W + "ins", W + "del")]
    assert len(ids) == len(set(ids))
    assert root.find(f".//{W}ins//{W}ins") is None
    assert root.find(f".//{W}txbxContent//{W}commentReference") is None


def test_a_file_without_comments_gets_them_and_a_stray_mark_comes_back(tmp_path):
    path = word_file(tmp_path, paragraph("质保三年。"))
    (chunk,) = chunks(path)
    stray = mark(chunk.model_copy(update={"text": "图中文字", "from_ocr": True}), "图中")
    marked = mark_docx(path, [mark(chunk, "三年"), stray], when=WHEN)
    assert (commented_text(marked.content), marked.unplaced) == ({"意见：三年": "三年"}, [stray])


@pytest.mark.parametrize("encrypt", [None, StandardEncryption("", "owner")])
def test_a_pdf_is_highlighted_on_the_right_words_across_pages_and_noted_where_it_has_none(tmp_path, encrypt):
    sheet = Sheet(path := tmp_path / "a.pdf", encrypt=encrypt)
    sheet.write(200, "所称须在本市注册的除外。")
    sheet.write(700, "供" * 37 + "须在本")
    sheet.showPage()
    sheet.write(120, "市注册。")
    sheet.save()
    _, clause = chunks(path)
    scanned = mark(clause.model_copy(update={"text": "扫描文字", "page": 2, "from_ocr": True}), "扫描")
    content = mark_pdf(path, [mark(clause, "须在本市注册", ""), scanned], when=WHEN).content
    (head,), (tail, note) = (
        [item.get_object() for item in page.annotations] for page in PdfReader(io.BytesIO(content)).pages
    )
    pages = pypdfium2.PdfDocument(content)
    under = [
        pages[index].get_textpage().get_text_bounded(*map(float, item["/Rect"]))
        for index, item in enumerate((head, tail))
    ]
    assert under == ["须在本", "市注册"]
    assert "建议删除" in head["/Contents"]
    assert (note["/Subtype"], note["/Contents"]) == ("/Text", "原文：扫描\n意见：扫描")


@pytest.mark.parametrize("signed", [False, True])
def test_a_marked_up_pdf_keeps_its_owners_password_its_permissions_and_its_signed_bytes(tmp_path, signed):
    sheet = Sheet(path := tmp_path / "a.pdf", encrypt=StandardEncryption("", "owner", canCopy=0, strength=128))
    sheet.write(200, "须在本市注册。")
    sheet.save()
    path.write_bytes(original := path.read_bytes() + b"%/ByteRange\n" * signed)
    content = mark_pdf(path, [mark(chunks(path)[0], "本市")], when=WHEN).content
    copy = PdfReader(io.BytesIO(content))
    assert copy.decrypt("owner") is PasswordType.OWNER_PASSWORD
    assert copy.user_access_permissions == PdfReader(path).user_access_permissions
    assert [item.get_object()["/Contents"] for item in copy.pages[0].annotations] == ["意见：本市"]
    assert content.startswith(original) is signed


def test_the_parse_that_reading_kept_is_marked_up_as_a_new_one_is_and_serves_once(original, monkeypatch):
    def parts(marked):
        with zipfile.ZipFile(io.BytesIO(marked.content)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    with keeping_parsed():
        marks = [mark(chunk, chunk.text[-3:], "改") for chunk in chunks(original)]
        with monkeypatch.context() as patch:
            patch.delattr("jarvis_assets.documents.markup.docx.read_word")
            kept = mark_docx(original, marks, when=WHEN)
        assert parts(kept) == parts(mark_docx(original, marks, when=WHEN))
    assert parts(kept) == parts(mark_docx(original, marks, when=WHEN))


def test_a_change_may_cross_a_deleted_paragraph_mark(tmp_path):
    deleted = '<w:rPr><w:del w:id="1" w:author="某甲"/></w:rPr>'
    path = word_file(tmp_path, paragraph("保证金为1", deleted), paragraph("5%，按期退还。"), paragraph("其余从略。"))
    marked = mark_docx(path, [mark(chunks(path)[0], "15%", "10%")], when=WHEN)
    assert texts(read(saved(tmp_path, "b.docx", marked.content))) == ["保证金为10%，按期退还。", "其余从略。"]
    assert with_ours_rejected(marked.content) == with_ours_rejected(path.read_bytes())

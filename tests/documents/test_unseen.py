import io
import zipfile
from email.message import EmailMessage
from pathlib import Path

import olefile
import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject

from jarvis_assets.documents.reading import read_pages
from jarvis_assets.documents.unseen import hidden_gaps
from jarvis_assets.documents.word.legacy_binary import prepare
from tests.documents.samples import (
    Sheet,
    archive,
    material,
    paragraph,
    read,
    run,
    saved,
    table,
    texts,
    word_document,
    word_file,
)

CLAUSE = "限本市企业投标。"
STYLES = (
    '<w:style w:styleId="base"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="off"><w:basedOn w:val="base"/></w:style>'
)
ODT = """<office:document-content xmlns:office="{0}office:1.0" xmlns:text="{0}text:1.0" xmlns:style="{0}style:1.0"
 xmlns:fo="{0}xsl-fo-compatible:1.0"><office:automatic-styles>
<style:style style:name="on" style:family="text"><style:text-properties fo:font-style="italic" fo:font-weight="bold"/>
</style:style><style:style style:name="off" style:family="text"><style:text-properties {1}/></style:style>
</office:automatic-styles><office:body><office:text>{2}</office:text></office:body></office:document-content>"""


def docx(folder, look, text):
    return word_file(folder, paragraph(run("保证金为") + run(text, look) + run("5%。")), styles=STYLES)


def rtf(folder, look, text):
    content = r"{\rtf1\ansi{\b\i 保证金为}{" + f"{look} {text}" + r"\plain 5%}。\par}"
    return saved(folder, "a.rtf", "".join(sign if sign.isascii() else rf"\u{ord(sign)}?" for sign in content))


def odt(folder, look, text, more=""):
    body = (
        f'<text:span text:style-name="on">保证金为</text:span><text:span text:style-name="off">{text}</text:span>5%。'
    )
    content = ODT.format("urn:oasis:names:tc:opendocument:xmlns:", look, f"<text:p>{body}</text:p>{more}")
    mimetype = "application/vnd.oasis.opendocument.text"
    return saved(folder, "a.odt", archive({"mimetype": mimetype, "content.xml": content}, zipfile.ZIP_STORED))


def html(folder, markup, text):
    styles = "<style>/* x */ @media print { .on { display: none } } i.x, span.off { visibility: hidden }</style>"
    return saved(folder, "a.html", f'{styles}<p class="on" style="font-size:0.9em">保证金为{markup.format(text)}5%。')


def shown_and_gaps(path):
    document = read(path)
    return texts(document), [gap.material for gap in document.gaps]


@pytest.mark.parametrize(
    ("write", "look"),
    [
        (docx, "<w:vanish/>"),
        (docx, '<w:rStyle w:val="off"/>'),
        (rtf, r"\v"),
        (odt, 'text:display="none"'),
        (html, '<span style="DISPLAY: none">{}</span>'),
        (html, "<b hidden><i>{}</i></b>"),
        (html, '<span style="font-size:0pt">{}</span>'),
        (html, '<span class="a off">{}</span>'),
    ],
)
def test_hidden_text_is_left_out_and_a_hidden_clause_is_a_material_gap(tmp_path, write, look):
    assert shown_and_gaps(write(tmp_path, look, "1")) == (["保证金为5%。"], [False])
    assert shown_and_gaps(write(tmp_path, look, CLAUSE)) == (["保证金为5%。"], [True])


@pytest.mark.parametrize(
    ("write", "look"),
    [
        (docx, "<w:dstrike/>"),
        (rtf, r"\strike"),
        (odt, 'style:text-line-through-style="solid"'),
        (html, "<del><b>{}</b></del>"),
        (html, '<span style="text-decoration:underline line-through">{}</span>'),
    ],
)
def test_struck_words_are_read_and_marked_but_never_join_a_number(tmp_path, write, look):
    for old in ("1", "15%"):
        assert shown_and_gaps(write(tmp_path, look, old)) == (["保证金为5%。"], [])
    (piece,) = read(write(tmp_path, look, "合同价的")).pieces
    assert (piece.text, piece.struck) == ("保证金为合同价的5%。", (4, 5, 6, 7))


@pytest.mark.parametrize(
    ("rules", "shown"),
    [
        ("p .old, td > .old { display: none }", "5%"),
        ("@media screen { [lang=x] { display: none } }", "5%"),
        ("#a { display: none } p span.old { display: inline }", "5%"),
        (".old { display: none !important } #a { display: inline }", "5%"),
        ("p .old { display: inline } .old { display: none }", "15%"),
        ("div .old, .old::after, .old:hover { display: none }", "15%"),
        (":is( { display: none }", "15%"),
        ("p >> { display: none } .old { color: red; /* display: none */", "15%"),
    ],
)
def test_style_sheets_hide_what_a_browser_would(tmp_path, rules, shown):
    page = f'<html><style>{rules}</style><p>保证金为<span id="a" class="old" lang="x">1</span>5%。'
    assert texts(read(saved(tmp_path, "a.html", page))) == [f"保证金为{shown}。"]


def test_a_web_archive_applies_the_style_sheets_that_it_carries(tmp_path):
    message = EmailMessage()
    message["MIME-Version"] = "1.0"
    message.add_related('<p>保证金为<span class="old">1</span>5%。', subtype="html")
    message.add_related(".old { display: none }", subtype="css")
    assert texts(read(saved(tmp_path, "a.mht", message.as_bytes()))) == ["保证金为5%。"]


def test_comments_and_pinyin_in_an_odt_are_not_its_text(tmp_path):
    comment = f"<office:annotation><text:p>{CLAUSE}</text:p></office:annotation>"
    ruby = "<text:ruby><text:ruby-base>三</text:ruby-base><text:ruby-text>sān</text:ruby-text></text:ruby>"
    assert texts(read(odt(tmp_path, "", "", f"<text:p>质保{comment}{ruby}年。</text:p>")))[1] == "质保三年。"


def test_a_deleted_paragraph_mark_joins_two_paragraphs(tmp_path):
    deleted = '<w:rPr><w:del w:id="1" w:author="虚构"/></w:rPr>'
    body = [paragraph("保证金为1", deleted), paragraph("0%。"), paragraph("见下表。", deleted), table(["甲", "乙"])]
    assert texts(read(word_file(tmp_path, *body))) == ["保证金为10%。", "见下表。", "甲 | 乙"]
    content = r"{\rtf1\ansi Bond of 1{\deleted\revauthdel1 5\par }0%.{\deleted x\plain\par}End.\par}"
    assert texts(read(saved(tmp_path, "a.rtf", content))) == ["Bond of 10%.", "End."]


@pytest.mark.parametrize(("code", "gaps"), [(r" EQ \f(2,3)", [False]), (r" eq \o\ac(O,1)", []), ("SEQ a", [])])
def test_a_field_that_draws_a_fraction_is_a_gap(tmp_path, code, gaps):
    field = f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    assert shown_and_gaps(word_file(tmp_path, paragraph(run("不少于") + field)))[1] == gaps
    escaped = code.replace("\\", "\\\\")
    content = r"{\rtf1\ansi At least {\field{\*\fldinst {" + escaped + r"}}{\fldrslt}}\par}"
    assert shown_and_gaps(saved(tmp_path, "a.rtf", content))[1] == gaps


def test_a_control_character_may_follow_hidden_text(tmp_path):
    assert shown_and_gaps(saved(tmp_path, "a.html", f"<p>{' ' * 5000}质保<b hidden>1</b>\x01三年")) == (
        ["质保三年"],
        [False],
    )


def test_a_tracked_deletion_in_rtf_is_accepted(tmp_path):
    assert shown_and_gaps(rtf(tmp_path, r"\deleted\revauthdel1\b0", "1")) == (["保证金为5%。"], [])


def test_rtf_gives_its_text_boxes_and_not_its_index_entries(tmp_path):
    path = saved(
        tmp_path, "a.rtf", r"{\rtf1 Body.{\xe\v four more hidden words}{\shp{\*\shpinst{\shptxt Box.\par}}}\par}"
    )
    assert shown_and_gaps(path) == (["Body.", "Box."], [])


def test_a_hidden_section_of_an_odt_is_a_material_gap(tmp_path):
    section = f'<text:section text:display="none"><text:p>{CLAUSE}</text:p></text:section>'
    assert shown_and_gaps(odt(tmp_path, "", "", section)) == (["保证金为5%。"], [True])


def test_a_run_may_show_what_its_paragraphs_style_hides(tmp_path):
    content = run("窗体顶端") + run("质保三年。", '<w:vanish w:val="0"/>')
    path = word_file(tmp_path, paragraph(content, '<w:pStyle w:val="off"/>'), styles=STYLES)
    assert shown_and_gaps(path) == (["质保三年。"], [])


def test_a_legacy_doc_leaves_out_the_same():
    """Saved by LibreOffice. Each clause has a digit that is deleted, hidden or struck; two more are hidden whole."""
    shown, gaps = shown_and_gaps(Path(__file__).with_name("hidden.doc"))
    assert shown[1:5] == ["保证金为5%，质保三年。", "预付款为30%。", "交货期10日。", "违约金1%。"]
    assert gaps == [True, False]


def test_a_text_box_of_a_legacy_doc_has_its_deleted_hidden_and_struck_words_too():
    """Fictional, saved by LibreOffice. Its last sentence has a deleted paragraph mark."""
    document = read(Path(__file__).with_name("hidden-in-box.doc"))
    boxed = [(piece.text, piece.struck) for piece in document.pieces if "文本框" in piece.locator]
    assert boxed == [("履约保证金为5%。", ()), ("甲乙注册资本五百万", tuple(range(2, 9)))]
    assert [gap.locator for gap in material(document)] == ["文本框"]
    assert texts(document)[-1] == "保修两年。"


def test_a_legacy_doc_whose_sectors_loop_is_not_rewritten():
    content = bytearray(Path(__file__).with_name("hidden-in-box.doc").read_bytes())
    with olefile.OleFileIO(io.BytesIO(content)) as container:
        container.root.build_sect_chain(container)
        first, *_, last = container.root.sect_chain
    table_at = 512 * (1 + int.from_bytes(content[76:80], "little"))
    content[table_at + 4 * last : table_at + 4 * last + 4] = first.to_bytes(4, "little")
    assert not prepare(bytes(content)).complete


def test_invisible_text_in_a_pdf_is_left_out(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.write(300, "保证金为")
    sheet.write(300, "1", left=108, mode=3)
    sheet.write(300, "5%。", left=114)
    sheet.showPage()
    sheet.write(300, "质保三年。")
    sheet.write(400, CLAUSE, mode=3)
    sheet.save()
    document = read(path)
    assert (texts(document), [gap.locator for gap in material(document)]) == (["保证金为5%。", "质保三年。"], ["第2页"])


@pytest.mark.parametrize(("opacity", "shown"), [(1, "保证金为5%。"), (0.3, "保证金为15%。")])
def test_a_box_painted_over_a_number_hides_it_unless_it_is_a_highlight(tmp_path, opacity, shown):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.setFillGray(0.9)
    sheet.rect(50, 490, 200, 30, stroke=0, fill=1)
    sheet.setFillGray(0)
    sheet.write(300, "保证金为15%。")
    sheet.setFillGray(1, opacity)
    sheet.rect(108, 496, 13, 16, stroke=0, fill=1)
    sheet.setFillGray(0, 1)
    if opacity == 1:
        sheet.write(300, "5", left=114)
    sheet.save()
    assert texts(read(path)) == [shown]


def test_text_that_is_clipped_away_or_runs_off_the_page_is_a_gap(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    window = sheet.beginPath()
    window.rect(50, 690, 400, 30)
    sheet.clipPath(window, stroke=0)
    sheet.write(100, "质保三年。")
    sheet.write(200, CLAUSE)
    sheet.showPage()
    sheet.write(100, "按期付款。")
    sheet.write(900, CLAUSE)
    sheet.save()
    assert shown_and_gaps(path) == (["质保三年。", "按期付款。"], [True, True])


def test_a_forms_hints_under_a_box_are_no_hidden_clause():
    assert [gap.material for text in ("（盖章） （签字）", "（仅限国企）") for gap in hidden_gaps(text)] == [True]


def test_text_on_a_layer_that_is_off_is_left_out(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for top, layer, text in [(100, "On", "质保三年。"), (200, "Off", CLAUSE)]:
        sheet.addLiteral(f"/OC /{layer} BDC")
        sheet.write(top, text)
        sheet.addLiteral("EMC")
    sheet.save()
    writer = PdfWriter(clone_from=path)
    on, off = (writer._add_object(dictionary(Type=NameObject("/OCG"))) for _ in range(2))
    writer.pages[0]["/Resources"].update(dictionary(Properties=dictionary(On=on, Off=off)))
    layers = dictionary(OCGs=ArrayObject([on, off]), D=dictionary(OFF=ArrayObject([off])))
    writer.root_object.update(dictionary(OCProperties=layers))
    writer.write(path)
    assert shown_and_gaps(path) == (["质保三年。"], [True])


def dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def test_what_is_cropped_off_is_in_neither_view(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf", cropBox=(0, 0, 300, 800))
    sheet.write(100, "质保三年。")
    sheet.write(100, CLAUSE, left=320)
    sheet.save()
    assert shown_and_gaps(path) == (["质保三年。"], [])
    assert [page.text.strip() for page in read_pages(path).pages] == ["质保三年。"]


@pytest.mark.parametrize("in_use", [False, True])
def test_headers_for_first_and_even_pages_count_only_where_they_are_switched_on(tmp_path, in_use):
    document = word_document(paragraph("质保三年。"))
    section = document.sections[0]
    section.first_page_header.paragraphs[0].text = "旧项目的首页"
    section.even_page_header.paragraphs[0].text = "旧项目的偶数页"
    section.different_first_page_header_footer = document.settings.odd_and_even_pages_header_footer = in_use
    document.save(path := tmp_path / "a.docx")
    assert len(texts(read(path))) == (3 if in_use else 1)


def test_a_line_through_words_in_a_pdf_strikes_them_but_an_underline_or_a_rule_does_not(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for top, above_baseline, struck, left, right in [
        (100, 4, "1", 108, 115),
        (200, 4, "合同价的", 108, 156),
        (300, -2, "合同价的", 108, 156),
        (400, 4, "合同价的", 40, 560),
    ]:
        sheet.write(top, f"保证金为{struck}5%。")
        sheet.line(left, 800 - top + above_baseline, right, 800 - top + above_baseline)
    sheet.save()
    assert [(piece.text, piece.struck) for piece in read(path).pieces] == [
        ("保证金为5%。", ()),
        ("保证金为合同价的5%。", (4, 5, 6, 7)),
        *[("保证金为合同价的5%。", ())] * 2,
    ]

import io
import zipfile

import olefile
import pytest

from jarvis_assets.core.records import ChunkKind
from jarvis_assets.documents.word.numbering import spell
from tests.documents.samples import (
    LEGACY_DOC,
    NAMESPACES,
    cell,
    chunks,
    level,
    material,
    numbered,
    paragraph,
    read,
    run,
    saved,
    table,
    text_box,
    texts,
    with_parts,
    word_document,
    word_file,
)

LISTS = (
    '<w:abstractNum w:abstractNumId="1">'
    + level(0, "chineseCounting", "第%1章", '<w:pStyle w:val="chapter"/>')
    + level(1, "decimal", "%1.%2", "<w:isLgl/>")
    + '</w:abstractNum><w:abstractNum w:abstractNumId="2">'
    + level(0, "decimal", "（%1）")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="2"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)
CHAPTER_STYLE = '<w:style w:styleId="chapter"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'


def test_automatic_numbers_are_counted_as_word_shows_them(tmp_path):
    chapter = '<w:pStyle w:val="chapter"/>'
    deleted = '<w:numPr><w:numId w:val="2"/></w:numPr><w:rPr><w:del w:id="1"/></w:rPr>'
    body = [paragraph("公告", chapter), numbered("甲。", 1, 1), numbered("乙。", 2), paragraph("", deleted)]
    body += [numbered("丙。", 2), paragraph("需求", chapter), numbered("丁。", 1, 1), numbered("戊。", 3)]
    document = read(word_file(tmp_path, *body, numbered("己。", 3), numbering=LISTS, styles=CHAPTER_STYLE))
    assert texts(document) == [
        "第一章 公告",
        "1.1 甲。",
        "（1）乙。",
        "（2）丙。",
        "第二章 需求",
        "2.1 丁。",
        "（1）戊。",
        "（2）己。",
    ]
    assert document.pieces[-1].locator == "第二章 需求 › 条款2.1（2）"


@pytest.mark.parametrize(
    ("number", "style", "shown"),
    [
        (10, "chineseCounting", "十"),
        (21, "japaneseCounting", "二十一"),
        (49, "upperRoman", "XLIX"),
        (21, "decimalEnclosedCircle", "21"),
    ],
)
def test_number_formats(number, style, shown):
    assert spell(number, style) == shown


def test_merged_cells_stand_once_and_nested_tables_follow_their_row(tmp_path):
    inner = paragraph("分档如下") + table(["优", "5分"]) + paragraph("")
    rows = (
        [cell("技术", '<w:vMerge w:val="restart"/>'), cell("方案", '<w:gridSpan w:val="2"/>')],
        [cell("", "<w:vMerge/>"), "进度", inner],
    )
    first, second, nested = chunks(word_file(tmp_path, table(*rows)))
    assert first.cells == ("技术", "方案", "")
    assert (second.text, second.merged_above) == (" | 进度 | 分档如下", (0,))
    assert (nested.text, nested.locator) == ("优 | 5分", "进度 › 表1 第2行 › 表2 第1行")


def test_a_table_that_only_frames_chapters_is_read_as_running_text(tmp_path):
    lines = ["第一章 公告", "项目概况见下。", "第二章 需求", "一、交货", "合同签订后十日内交货。", "送货上门。"]
    last = chunks(word_file(tmp_path, table(["".join(map(paragraph, lines))])))[-1]
    assert (last.text, last.headings) == ("送货上门。", ("第二章 需求", "一、交货"))


def test_a_very_long_cell_is_split_under_its_label_which_ends_with_it(tmp_path):
    long = "".join(paragraph(f"{number}.{'桌面平整' * 100}。") for number in range(1, 11))
    found = chunks(word_file(tmp_path, table(["1", "课桌", long, "40张"], ["2", "课椅", "木质", "40把"])))
    assert found[0].cells == ("1", "课桌", "", "40张")
    assert found[10].locator == "课桌 › 表1 第1行 › 条款10"
    assert found[11].headings == ()


def test_text_is_read_as_shown_with_changes_accepted(tmp_path):
    changes = run("质保") + "<w:del><w:r><w:delText>一</w:delText></w:r></w:del>" + f"<w:ins>{run('三')}</w:ins>"
    changes += f"<w:moveFrom>{run('移走')}</w:moveFrom>{run('暗', '<w:vanish/>')}{run('年')}"
    field = "<w:r><w:instrText>REF x</w:instrText></w:r><w:hyperlink>" + run("见附件") + "</w:hyperlink>"
    boxes = '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>' + run("是")
    boxes += run("£", '<w:rFonts w:ascii="Wingdings 2"/>') + run("否 R")
    control = f"<w:sdt><w:sdtContent>{paragraph('控件')}</w:sdtContent></w:sdt>"
    broken = run("上") + "<w:r><w:br/></w:r>" + run("下")
    body = [*map(paragraph, (changes, field, boxes, text_box("框内"), broken)), control]
    document = read(word_file(tmp_path, *body))
    assert texts(document) == ["质保三年", "见附件", "☑是☐否 R", "框内", "上", "下", "控件"]
    assert [(gap.material, "隐藏" in gap.reason) for gap in document.gaps] == [(False, True)]


def test_footnotes_headers_and_contents_are_told_from_the_body(tmp_path):
    body = (
        paragraph("第一章 公告", '<w:pStyle w:val="c"/>'),
        paragraph(run("正文。") + '<w:r><w:footnoteReference w:id="2"/></w:r>'),
    )
    document = word_document(*body, styles='<w:style w:styleId="c"><w:name w:val="toc 1"/></w:style>')
    document.sections[0].header.paragraphs[0].text = "虚构课桌采购项目"
    document.sections[0].footer.paragraphs[0].text = "第 1 页 共 9 页"
    document.save(path := tmp_path / "a.docx")
    notes = f'<w:footnotes {NAMESPACES}><w:footnote w:id="2">{paragraph("仅限本地。")}</w:footnote></w:footnotes>'
    contents, _, note, header = chunks(with_parts(path, {"word/footnotes.xml": notes}))
    assert contents.kind is ChunkKind.CONTENTS
    assert [(note.text, note.locator), (header.text, header.locator)] == [
        ("仅限本地。", "脚注1"),
        ("虚构课桌采购项目", "页眉页脚"),
    ]


def test_an_embedded_workbook_is_a_material_gap(tmp_path):
    embedded = '<w:r><w:object><o:OLEObject ProgID="Excel.Sheet.12"/></w:object></w:r>'
    (gap,) = material(read(word_file(tmp_path, paragraph("第二章 需求"), paragraph(embedded))))
    assert (gap.locator, "嵌入" in gap.reason) == ("第二章 需求", True)


def test_a_legacy_doc_keeps_chinese_numbers_rows_and_text_boxes_and_drops_deleted_text(tmp_path):
    document = read(saved(tmp_path, "虚构.wps", LEGACY_DOC.read_bytes()))
    assert texts(document) == [
        "第一章 虚构公告",
        "一、资格要求",
        "投标人须为独立法人。",
        "框内文字",
        "二、评分",
        "价格 | 30",
        "技术 | 70",
    ]
    assert document.pieces[3].locator == "第一章 虚构公告 › 一、资格要求 › 文本框"
    assert document.pieces[-1].locator == "第一章 虚构公告 › 二、评分 › 表1 第2行"
    assert document.gaps == ()


def test_a_text_box_without_an_anchor_is_read_last_and_belongs_to_no_chapter(tmp_path):
    copy = io.BytesIO(LEGACY_DOC.read_bytes())
    with olefile.OleFileIO(copy, write_mode=True) as container:
        main = bytearray(container.openstream("WordDocument").read())
        main[0x01DE:0x01E2] = bytes(4)
        container.write_stream("WordDocument", bytes(main))
    last = read(saved(tmp_path, "虚构.doc", copy.getvalue())).pieces[-1]
    assert (last.text, last.locator, last.headings) == ("框内文字", "文本框", ())


def alternatives(choice, fallback=None):
    fallback = "" if fallback is None else f"<mc:Fallback>{fallback}</mc:Fallback>"
    return f'<mc:AlternateContent><mc:Choice Requires="w14">{choice}</mc:Choice>{fallback}</mc:AlternateContent>'


@pytest.mark.parametrize(
    "body",
    [
        paragraph(f"<w:r>{alternatives('<w:t>质保三年。</w:t>')}</w:r>"),
        paragraph(alternatives(run("质保三年。"), run("质保三年。"))),
        paragraph(run("质保") + f"<w:r>{alternatives('<o:newer/>', '<w:t>三年。</w:t>')}</w:r>"),
        alternatives(paragraph("质保三年。")),
        f"<w:tbl>{alternatives('<w:tr>' + cell('质保三年。') + '</w:tr>')}</w:tbl>",
        "<o:unknown>" + paragraph(f"<w:smartTag>{run('质保三年。')}</w:smartTag>") + "</o:unknown>",
        paragraph('<w:r><w:pict><v:shape><v:textpath string="质保三年。"/></v:shape></w:pict></w:r>'),
        paragraph(
            run("质保") + '<w:r><w:fldChar><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="一年。"/>'
            '<w:listEntry w:val="三年。"/></w:ddList></w:ffData></w:fldChar></w:r>'
        ),
    ],
)
def test_text_is_read_once_whatever_wraps_it(tmp_path, body):
    document = read(word_file(tmp_path, body))
    assert (texts(document), document.gaps) == (["质保三年。"], ())


@pytest.mark.parametrize(
    "body",
    [
        run("限本市企业投标。"),
        f"<w:tbl><w:tr>{paragraph('限本市企业投标。')}</w:tr></w:tbl>",
        table([cell("限本市企业投标。", "<w:vMerge/>")]),
        paragraph("<w:subDoc/>"),
        "<w:altChunk/>",
    ],
)
def test_text_that_is_not_read_leaves_a_material_gap(tmp_path, body):
    document = read(word_file(tmp_path, paragraph("质保三年。"), body))
    assert (texts(document), len(material(document))) == (["质保三年。"], 1)


def related(path, target, parts):
    relation = f'<Relationships><Relationship Id="x" Target="{target}"/></Relationships>'
    return with_parts(path, {"word/_rels/document.xml.rels": relation, **parts})


@pytest.mark.parametrize("name", ["a.htm", "a.mht", "a.rtf", "a.txt", "a.docx"])
def test_an_embedded_part_is_read_in_its_place(tmp_path, name):
    content = {
        "a.htm": "<b>质保三年。</b>",
        "a.mht": 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
        "Content-Type: text/html\n\n<p>质保三年。</p>\n--b--",
        "a.rtf": r"{\rtf1\ansi\ansicpg936 \'d6\'ca\'b1\'a3\'c8\'fd\'c4\'ea\'a1\'a3\par}",
        "a.txt": "质保三年。",
        "a.docx": word_file(tmp_path, paragraph("质保三年。")).read_bytes(),
    }[name]
    path = word_file(tmp_path, paragraph("第二章 需求"), '<w:altChunk r:id="x"/>', paragraph("送货上门。"))
    document = read(related(path, f"/{name}", {name: content}))
    assert (texts(document), document.gaps) == (["第二章 需求", "质保三年。", "送货上门。"], ())


def test_a_strict_file_with_a_picture_that_points_nowhere_is_read(tmp_path):
    path = word_file(tmp_path, paragraph(run("质保三年。") + '<w:r><w:pict><v:imagedata r:id="x"/></w:pict></w:r>'))
    body = zipfile.ZipFile(path).read("word/document.xml").decode()
    for part in ("wordprocessingml/{}main", "officeDocument/{}relationships"):
        body = body.replace(
            f"schemas.openxmlformats.org/{part.format('2006/')}", f"purl.oclc.org/ooxml/{part.format('')}"
        )
    document = read(related(path, "../NULL", {"word/document.xml": body}))
    assert (texts(document), [gap.locator for gap in material(document)]) == (["质保三年。"], ["图片1"])

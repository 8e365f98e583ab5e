import re

import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import RectangleObject
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from jarvis_assets.documents.pdf.text import is_garbled
from tests.documents.samples import Sheet, material, printed, read, saved, texts

FULL_LINE = "供应商应当按照采购人的要求将课桌椅运送到指定的教室并且负责安装调试以及清运包装物"
COLUMNS = [60, 110, 200, 354]


def test_a_clause_is_whole_across_lines_and_pages_without_running_heads(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for number, lines in enumerate(
        [["第一章 需求", *[FULL_LINE] * 3], ["并承担费用。", "2.质保三年。"], ["3.免费培训。"]], 1
    ):
        sheet.write(40, "虚构课桌采购文件")
        sheet.write(120, *lines)
        sheet.write(770, f"第 {number} 页 共 3 页", left=260)
        sheet.showPage()
    sheet.save()
    document = read(path)
    assert texts(document) == ["第一章 需求", FULL_LINE * 3 + "并承担费用。", "2.质保三年。", "3.免费培训。"]
    assert (document.pieces[2].locator, document.page_count) == ("第一章 需求 › 条款2 › 第2页", 3)


def test_a_table_and_a_split_row_go_on_over_pages_under_a_repeated_header(tmp_path):
    sheet, header = Sheet(path := tmp_path / "a.pdf"), ["序号", "因素", "标准"]
    sheet.ruled(600, COLUMNS, header, ["1", "业绩", "每提供一份同类项目合同的"])
    sheet.showPage()
    sheet.ruled(100, COLUMNS, header, ["", "", "得2分。"], ["2", "价格", "低价优先"])
    sheet.showPage()
    sheet.ruled(100, COLUMNS, ["3", "服务", "方案完整"], ["4", "诚信", "无记录"])
    sheet.save()
    rows = [(piece.table, piece.row, piece.page, piece.text) for piece in read(path).pieces]
    assert rows[1:4] == [
        (1, 2, 1, "1 | 业绩 | 每提供一份同类项目合同的得2分。"),
        (1, 3, 2, "2 | 价格 | 低价优先"),
        (1, 4, 3, "3 | 服务 | 方案完整"),
    ]


def test_cells_that_a_page_end_leaves_open_stay_in_their_table(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.ruled(600, COLUMNS, ["部分", "因素", "标准"])
    for top, row in ((628, ["技术", "方案（5分）", "完整得5分。"]), (100, ["", "培训（3分）", "有计划得3分。"])):
        sheet.ruled(top, COLUMNS[1:], row[1:])
        sheet.line(COLUMNS[0], 800 - top, COLUMNS[0], 772 - top)
        sheet.write(top + 17, row[0], left=COLUMNS[0] + 5)
        sheet.showPage()
    sheet.write(80, "续表")
    sheet.ruled(100, COLUMNS, ["商务", "业绩（2分）", "每份得1分。"])
    sheet.save()
    assert [(piece.table, piece.cells[:2], piece.merged_above) for piece in read(path).pieces[1:]] == [
        (1, ("技术", "方案（5分）"), ()),
        (1, ("", "培训（3分）"), (0,)),
        (1, ("商务", "业绩（2分）"), ()),
    ]


@pytest.mark.parametrize(
    ("foot", "head", "rows"),
    [
        (["1", "质量保证（5", "措施完整。"], ["", "分）", "缺项不得分。"], 1),
        (["1", "违约承诺", "评审依据："], ["", "", "提供承诺函。"], 1),
        (["1", "报价规范评审", "没有缺项。"], ["", "工期", "不超过十天。"], 2),
        (["1", "5分", "每提供一份同类项目合同的"], ["", "3分", "有培训计划"], 2),
    ],
)
def test_the_rest_of_a_split_row_is_told_from_a_new_row(tmp_path, foot, head, rows):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.ruled(700, COLUMNS, foot)
    sheet.showPage()
    sheet.ruled(100, COLUMNS, head)
    sheet.save()
    assert len(read(path).pieces) == rows


def test_a_locator_gives_the_printed_page_number_where_it_differs(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for footer in ("", "- 1 -", "- 2 -", "- 3 -"):
        sheet.write(300, "质保三年。")
        sheet.write(770, footer, left=280)
        sheet.showPage()
    sheet.save()
    assert [piece.locator.split(" › ")[-1] for piece in read(path).pieces[:2]] == ["第1页", "第2页（印刷页码1）"]


def test_quotation_marks_drawn_out_of_turn_are_read_where_they_stand(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.write(300, "须选用")
    sheet.write(300, "「」", left=96)
    # As LibreOffice does: one run of the second font, with a jump inside it.
    sheet._code[-1] = re.sub(r"\((\\\d{3})(\\\d{3})\) Tj", r"[(\1) -2000 (\2)] TJ", sheet._code[-1])
    sheet.write(300, "岚石", left=108)
    sheet.write(300, "品牌。", left=144)
    sheet.save()
    assert texts(read(path)) == ["须选用「岚石」品牌。"]


def test_overprinted_text_is_read_once_and_pale_text_only_if_it_is_no_watermark(tmp_path):
    sheet, lines = Sheet(path := tmp_path / "a.pdf"), [f"{number}.质保{number}年。" for number in range(1, 9)]
    for left in (60, 60.4):
        sheet.write(200, *lines, left=left)
    sheet.setFillGray(0.8)
    sheet.write(400, "浅色的条款也要审查。")
    for top in (209, 245, 281):
        sheet.write(top, "虚构交易中心", left=90)
    sheet.save()
    document = read(path)
    assert (texts(document), [gap.material for gap in document.gaps]) == ([*lines, "浅色的条款也要审查。"], [False])


@pytest.mark.parametrize(("sideways", "rotation"), [(False, 0), (True, 0), (True, 90), (False, 180)])
def test_turned_and_cropped_pages_read_the_same(tmp_path, sideways, rotation):
    sheet = Sheet(path := tmp_path / "a.pdf")
    if sideways:
        sheet.translate(800, 0)
        sheet.rotate(90)
    sheet.write(350, "评分如下。")
    sheet.ruled(380, COLUMNS, ["1", "价格", "30"], ["2", "技术", "70"])
    sheet.save()
    writer = PdfWriter(clone_from=path)
    writer.pages[0].rotation, writer.pages[0].cropbox = rotation, RectangleObject([20, 30, 580, 760])
    writer.write(path)
    assert texts(read(path)) == ["评分如下。", "1 | 价格 | 30", "2 | 技术 | 70"]


def test_an_owners_password_and_a_watermark_do_not_get_in_the_way(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf", encrypt=StandardEncryption("", "owner"))
    sheet.write(300, "质保三年。")
    sheet.rotate(40)
    sheet.write(500, "仅供内部使用", left=300)
    sheet.save()
    document = read(path)
    assert (texts(document), [gap.material for gap in document.gaps]) == (["质保三年。"], [False])


def test_without_ocr_a_scanned_page_a_pictured_clause_and_an_attachment_are_material_gaps(tmp_path):
    sheet, picture = Sheet(path := tmp_path / "a.pdf"), ImageReader(printed("投标人须在本市设有分支机构并提供证明。"))
    sheet.write(200, "要求见下图。")
    sheet.drawImage(picture, 60, 400, 380, 110)
    sheet.showPage()
    sheet.drawImage(picture, 0, 0, 600, 800)
    sheet.write(770, "某某扫描软件")
    sheet.save()
    writer = PdfWriter(clone_from=path)
    writer.add_attachment("清单.xlsx", b"x")
    writer.add_annotation(0, FreeText(text="补充：限本地", rect=(60, 100, 200, 130)))
    writer.write(path)
    document = read(path)
    assert [gap.locator for gap in material(document)] == ["第1页 › 图片1", "第2页", "整个文件"]
    assert texts(document) == ["要求见下图。", "补充：限本地"]


def test_a_file_cut_short_that_still_opens_is_not_clean(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.write(300, "质保三年。")
    sheet.save()
    (gap,) = material(read(saved(tmp_path, "b.pdf", path.read_bytes().replace(b"%%EOF", b""))))
    assert "不完整" in gap.reason


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        (FULL_LINE, False),
        ("供應商應當按照採購人的要求將課桌椅運送到指定的教室", False),
        ("第一章" + "." * 60 + "3", False),
        (FULL_LINE.encode("gbk").decode("latin-1"), True),
        ("\ue001\ue002\ufffd" * 10, True),
        ("!\"#$%&'()*+,-./01!\"#$%&'23;<=>?@", True),
    ],
)
def test_a_garbage_text_layer_is_told_from_real_text(text, garbled):
    assert is_garbled(text) is garbled


@pytest.mark.parametrize("lines", [1, 2, 3, 4])
def test_a_label_is_read_before_its_wrapped_value_and_apart_from_the_next(tmp_path, lines):
    sheet = Sheet(path := tmp_path / "a.pdf")
    value = [f"虚构市第{number}中学新建教学楼课桌椅以及实验室设备采购安装与三年维护" for number in "一二三四"[:lines]]
    value[-1] = value[-1][: 6 if lines > 1 else None]
    sheet.write(200 + 9 * (lines - 1), "项目名称：", left=100)
    sheet.write(200, *value, left=162)
    sheet.write(204 + 18 * lines, "包号：甲", left=124)
    sheet.write(228 + 18 * lines, "采购方式：公开招标", left=100)
    sheet.save()
    assert texts(read(path)) == ["项目名称：" + "".join(value), "包号：甲", "采购方式：公开招标"]


def test_a_label_written_downwards_in_scaled_type_stays_in_its_cell(tmp_path):
    pdfmetrics.registerFont(font := UnicodeCIDFont("STSong-Light", isVertical=True))
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.ruled(300, COLUMNS, ["部分", "因素", "标准"], ["", "方案", "完整得5分。\n可行得3分。\n其余不得分。"])
    sheet.scale(0.05, 0.05)
    sheet.setFont(font.fontName, 240)
    for number, sign in enumerate("技术"):
        sheet.drawString(80 * 20, (460 - 14 * number) * 20, sign)
    sheet.save()
    assert ["".join(piece.cells[0].split()) for piece in read(path).pieces] == ["部分", "技术"]


def test_a_paragraph_with_a_margin_of_its_own_is_whole_and_a_title_stays_apart(tmp_path):
    sheet, shorter = Sheet(path := tmp_path / "a.pdf"), FULL_LINE[:-2]
    sheet.write(100, *[FULL_LINE] * 3, "并承担费用。", shorter, "不另行收费。", shorter, "售后服务")
    sheet.save()
    assert texts(read(path))[1:] == [f"{shorter}不另行收费。", shorter, "售后服务"]


def test_a_space_that_takes_no_room_does_not_part_a_number(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    sheet.write(100, "账号：1219 4112")
    sheet.write(200, "编号：100 ")
    sheet.write(200, "4", left=60 + sheet.stringWidth("编号：100"))
    sheet.save()
    assert texts(read(path)) == ["账号：1219 4112", "编号：1004"]


def test_digits_that_are_drawn_after_the_whole_page_are_read_in_their_gaps(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for top, text, left in [(100, "成立须满", 60), (100, "年，质保", 115), (100, "年。", 170), (200, "其余从略。", 60)]:
        sheet.write(top, text, left=left)
    sheet.write(100, "5", left=108)
    sheet.write(100, "3", left=163)
    sheet.save()
    assert texts(read(path))[0] == "成立须满5年，质保3年。"


def test_cells_may_be_drawn_as_rectangles(tmp_path):
    sheet = Sheet(path := tmp_path / "a.pdf")
    for top, row in [(100, ("评分项", "分值")), (130, ("价格", "30"))]:
        for left, text in zip((60, 260), row, strict=True):
            sheet.rect(left, 800 - top - 30, 200, 30)
            sheet.write(top + 20, text, left=left + 5)
    sheet.rect(150, 650, 9, 9)
    sheet.save()
    assert [piece.cells for piece in read(path).pieces] == [("评分项", "分值"), ("价格", "30")]


def test_a_repeated_header_without_a_rule_under_it_is_dropped(tmp_path):
    sheet, columns = Sheet(path := tmp_path / "a.pdf"), [60, 160, 400, 460]
    sheet.ruled(660, columns, ["评分项", "标准", "分值"], ["方案", "内容完整的得分。\n须提供（加盖", "12"])
    sheet.showPage()
    sheet.ruled(70, columns, ["评分项", "标准\n公章的）承诺函。", "分值"], ["业绩", "每项得2分。", "8"])
    sheet.save()
    assert [text.replace("\n", "") for text in texts(read(path))[1:]] == [
        "方案 | 内容完整的得分。须提供（加盖公章的）承诺函。 | 12",
        "业绩 | 每项得2分。 | 8",
    ]

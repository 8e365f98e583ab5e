from datetime import date

import docx
import pytest

from jarvis_assets.documents.evidence import chunks_of, source_of
from jarvis_assets.documents.reading import read_documents
from jarvis_assets.tender.chain import judge_tender
from jarvis_assets.tender.examples import judge_example
from jarvis_assets.tender.review_records import BINDING_ROLES, Role, RuleStatus, Section

TENDER = """示例学校课桌采购项目
招标文件
采购方式：公开招标
第一册 专用条款
第一章 招标公告
一、项目概况
预算金额：80万元
二、申请人的资格要求
具有独立承担民事责任的能力。
三、获取文件
登录平台下载。
第二章 采购需求
一、技术要求
采购包1：课桌
桌面厚度不小于18毫米。
采购包2：椅子
椅背高度可调。
二、商务要求
三十日内交货。
“交货”是指货物运抵并安装完毕。
具体详见附件三。
指引：请写明交货地点。
第三章 评标办法
一、无效投标情形
报价超过预算的。
二、评分标准
保修期每延长一年得1分。
第四章 合同文本
一、技术资料
乙方随货提供说明书。
第五章 投标文件格式
一、资格声明
我方符合全部资格条件。
第二册 通用条款
第一章 总则
本册适用于所有项目。
第二章 评审方法
评审按专用条款进行。
"""


def judge_text(text, folder, library):
    path = folder / "file.txt"
    path.write_text(text, encoding="utf-8")
    return judge_file(path, library)


def judge_file(path, library):
    (document,) = read_documents(path)
    source, chunks = source_of("tender", "case", document), chunks_of("tender", "case", document)
    return judge_tender([source], chunks, library, today=date(2026, 6, 1))


def clause_of(text, tender):
    return next(tender.clause_by_id[chunk.chunk_id] for chunk in tender.chunks if chunk.text.startswith(text))


@pytest.fixture(scope="module")
def tender(tmp_path_factory, library):
    return judge_text(TENDER, tmp_path_factory.mktemp("clauses"), library).tender


@pytest.mark.parametrize(
    ("text", "section", "role", "lot"),
    [
        ("预算金额", Section.NOTICE, Role.REQUIREMENT, None),
        ("具有独立", Section.QUALIFICATION, Role.QUALIFICATION, None),
        ("登录平台", Section.NOTICE, Role.REQUIREMENT, None),
        ("第二章 采购需求", Section.TECHNICAL, Role.NAVIGATION, None),
        ("桌面厚度", Section.TECHNICAL, Role.REQUIREMENT, "包1"),
        ("椅背高度", Section.TECHNICAL, Role.REQUIREMENT, "包2"),
        ("三十日内", Section.COMMERCIAL, Role.REQUIREMENT, None),
        ("“交货”", Section.COMMERCIAL, Role.DEFINITION, None),
        ("具体详见", Section.COMMERCIAL, Role.ATTACHMENT, None),
        ("指引", Section.COMMERCIAL, Role.POLICY, None),
        ("报价超过", Section.SCORING, Role.REQUIREMENT, None),
        ("保修期", Section.SCORING, Role.SCORING, None),
        ("乙方随货", Section.CONTRACT, Role.CONTRACT, None),
        ("我方符合", Section.FORMS, Role.FORM, None),
        ("评审按", Section.GENERAL_TERMS, Role.POLICY, None),
    ],
)
def test_a_clause_takes_its_section_role_and_lot_from_its_place(tender, text, section, role, lot):
    clause = clause_of(text, tender)
    assert (clause.section, clause.role, clause.lot) == (section, role, lot)


def test_a_table_that_appraises_the_contractor_is_not_the_scoring_table(library):
    text = "考核项目 | 评分标准\n保洁 | 地面干净得5分\n保安 | 按时到岗得5分"
    assert clause_of("保洁", judge_example(text, library, Section.COMMERCIAL).tender).role == Role.REQUIREMENT


def test_a_table_that_marks_bids_is_the_scoring_table_wherever_it_stands(library):
    text = "评审因素 | 评分标准\n价格 | 最低报价为评标基准价，得30分\n保修 | 投标人每延长一年得2分"
    assert clause_of("保修", judge_example(text, library, Section.INSTRUCTIONS).tender).role == Role.SCORING


def test_a_file_that_is_no_tender_gets_no_finding_and_passes_no_rule(tmp_path, library):
    judged = judge_text("周末游记\n我带着华为手机去爬山。\n山下的公司注册资本不低于500万元。\n", tmp_path, library)
    assert judged.points == []
    assert {result.status for result in judged.rule_results} == {RuleStatus.NOT_APPLICABLE}


@pytest.mark.parametrize(
    ("body", "section"),
    [
        ("一、项目概况\n略。\n二、投标文件组成\n略。\n三、技术要求", Section.TECHNICAL),
        ("一、合同范本\n一、总则\n略。\n二、技术要求", Section.CONTRACT),
        ("第一章 采购项目技术、服务及合同条款要求", Section.TECHNICAL),
        ("第六章 响应文件格式\n第一部分 商务文件", Section.FORMS),
        ("第六章 响应文件格式\n略。\n附件一：采购需求", Section.TECHNICAL),
        ("第三章\n采购需求", Section.TECHNICAL),
    ],
)
def test_other_agencies_layouts_are_followed(body, section, tmp_path, library):
    tender = judge_text(f"招标文件\n项目名称：示例采购项目\n{body}\n桌面应平整。\n", tmp_path, library).tender
    assert clause_of("桌面", tender).section == section


def test_a_requirement_stated_only_in_a_response_table_goes_to_a_person(library):
    stated, only_here = "柜体钢板厚度不小于一毫米，表面静电喷涂处理", "铰链须采用海蒂诗产品，开合不少于五万次"
    text = f"[technical]{stated}\n[forms]名称 | 招标技术要求 | 投标响应\n柜体 | {stated} | 略\n铰链 | {only_here} | 略"
    judged = judge_example(text, library)
    assert clause_of("柜体 |", judged.tender).role == Role.FORM
    assert [(point.rule_id, verdict.outcome) for point, verdict in judged.findings()] == [("COMP-001", "contested")]


def test_a_response_table_that_parts_a_stated_cell_into_rows_is_still_a_form(tmp_path, library):
    first, second = "柜体钢板厚度不小于一毫米，表面静电喷涂处理", "铰链开合不少于五万次，并提供合格的检测报告"
    word = docx.Document()
    for heading, rows in [
        ("第一章 采购需求", [["名称", "技术要求"], ["柜子", f"{first}\n{second}"]]),
        ("第二章 投标文件格式", [["名称", "招标技术要求"], ["柜体", first], ["铰链", second]]),
    ]:
        word.add_heading(heading, 1)
        for row, texts in zip(word.add_table(len(rows), 2).rows, rows, strict=True):
            row.cells[0].text, row.cells[1].text = texts
    word.save(tmp_path / "file.docx")
    assert clause_of("铰链 |", judge_file(tmp_path / "file.docx", library).tender).role == Role.FORM


def test_a_box_whose_place_is_unknown_is_reviewed_and_goes_to_a_person(tmp_path, library):
    tender = judge_text(f"{TENDER}\n第九章 投标文件格式\n投标人注册资本不低于500万元。", tmp_path, library).tender
    *placed, last = tender.chunks
    assert tender.clause_by_id[last.chunk_id].role not in BINDING_ROLES
    boxed = last.model_copy(update={"locator": "文本框", "headings": ()})
    judged = judge_tender(tender.sources, [*placed, boxed], library, today=date(2026, 6, 1))
    outcomes = [
        verdict.outcome
        for point, verdict in judged.findings()
        if any(citation.chunk_id == boxed.chunk_id for citation in point.citations)
    ]
    assert outcomes == ["contested"]


def test_a_scoring_table_saved_with_a_cell_on_each_line_is_a_gap_and_accuses_no_one(tmp_path, library):
    cells = ["序号", "评分因素", "分值", "评分准则", "1", "价格", "30", "最低报价得30分。", "2", "负责人", "70"]
    opening, last = "招标文件\n项目名称：示例采购项目\n第一章 评标办法\n", "具有10年以上经营年限的，得70分。"
    whole = judge_text(opening + last, tmp_path, library)
    assert [verdict.outcome for _, verdict in whole.findings()] == ["upheld"]
    assert not whole.tender.sources[0].gaps

    loose = judge_text(opening + "\n".join([*cells, last]), tmp_path, library)
    assert [verdict.outcome for _, verdict in loose.findings()] == ["contested"]
    assert [("一格一行" in gap.reason, gap.material) for gap in loose.tender.sources[0].gaps] == [(True, True)]

import pytest

from jarvis_assets.core.errors import InputError
from jarvis_assets.tender.facts.corrections import parse_correction
from jarvis_assets.tender.points import raise_review_points
from tests.tender.cases import correct, example, finder_library, review_files


def values(name, *lines):
    return [(fact.lot, fact.display) for fact in example(*lines).tender.facts_named(name)]


@pytest.mark.parametrize(
    ("name", "text", "display"),
    [
        ("budget", "[notice] 预算金额：人民币１，２００，０００．００元", "120万元"),
        ("budget", "[notice] 预算金额\n壹佰贰拾万元整", "120万元"),
        ("budget", "[notice] 序号 | 标的 | 预算金额（万元）\n1 | 课桌 | 87.5", "87.5万元"),
        ("budget", "[notice] 预算总金额（元）：1200000", "120万元"),
        ("budget", "[notice] 本项目预算经费约为人民币（大写）捌拾万元整（¥800,000.00）。", "80万元"),
        ("budget", "[notice] 预算金额：120.000000 万元（人民币）", "120万元"),
        ("budget", "[instructions] 7 | 采购预算（含税，实质性要求） | 小写：1200000.00", "120万元"),
        ("budget", "[notice] 合同估算价：约600万元\n招标控制价：590万元", "600万元（未载明预算，取估算金额）"),
        ("budget", "[notice] 工程造价：8亿元\n最高限价：360万元", "360万元（未载明预算，取最高限价）"),
        ("budget", "[notice] 最高限价：不含税价：100万元；含税价：113万元", "113万元（未载明预算，取最高限价）"),
        ("bid_bond", "[instructions] 9 | 投标保证金 | 金额：（大写）贰万元整（¥20000）", "2万元"),
        (
            "performance_bond",
            "[instructions] 履约保证金：合同金额的2%\n除前附表另有规定外，履约保证金为合同金额的10%。",
            "2%",
        ),
        ("bid_deadline", "[notice] 四、响应文件提交\n地点：示例大厦\n截止时间：2025-04-08 09:30", "2025-04-08"),
        ("bid_deadline", "[notice] 首次响应文件递交时间：2025年4月7日9:00至2025年4月8日9:30", "2025-04-08"),
        ("bid_deadline", "[notice] 提交投标文件截止时间、开标时间和地点\n2025年4月8日 09点30分", "2025-04-08"),
        ("bid_deadline", "[notice] 投标截止时间：同开标时间\n开标时间：2025年4月8日", "2025-04-08"),
        ("available_until", "[notice] 请于2025年3月3日至3月10日，每日9时起，登录平台下载招标文件。", "2025-03-10"),
        ("method", "[notice] 采购方式：□公开招标 ☑竞争性谈判 □询价", "竞争性谈判"),
        ("project_type", "[notice] 项目类别：工程施工", "工程"),
        ("payment_period", "[commercial] 采购人收到发票并审核后，在两个月内将款项汇至供应商账户。", "2个月"),
        ("budget", "[notice] 预算金额：40万元/年，三年共计120万元", "120万元"),
        ("bid_deadline", "[notice] 报名截止时间 | 投标截止时间\n2025年4月1日 | 2025年4月8日", "2025-04-08"),
        ("ceiling", "[notice] 标的 | 最高限价（元）\n课桌 | 12345 00.00", "123.45万元"),
        ("bid_bond", "[notice] ■本项目不收取投标保证金\n□投标保证金：2万元", "0元"),
        ("performance_bond", "[commercial] 中标人缴纳合同总价5%作为履约保证金。", "5%"),
        ("payment_period", "[commercial] 验收合格满两年后支付全部价款。", "2年"),
        ("payment_period", "[commercial] 验收合格后半年内付款。", "6个月"),
        ("price_weight", "[scoring] 评分项 | 技术 | 商务 | 价格\n分值 | 50 | 15 | 35", "35%"),
        ("price_weight", "[scoring] 价格项（F1×A1）满分为20.00分", "20%"),
        ("project_name", "[front] 项目名称：示例学校（二期）家具采购", "示例学校（二期）家具采购"),
        ("sme_deduction", "[notice] 对小微企业给予15%（10%~20%）的扣除。", "15%"),
        ("sme_reserved", "[notice] 本项目是（否）专门面向中小企业采购：□是 ☑否", "否"),
        ("consortium", "[notice] 是否接受联合体投标：\n采购包1：不接受", "不接受"),
        ("imports", "[notice] 本项目不接受联合体投标，允许进口产品参加。", "接受"),
        ("bid_deadline", "[notice] 请于2025年4月8日9时30分（北京时间）前递交投标文件。", "2025-04-08"),
        ("panel_size", "[instructions] 评标委员会由七人组成。", "7人"),
    ],
)
def test_a_fact_is_read_however_it_is_laid_out(name, text, display):
    assert values(name, text) == [(None, display)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("budget", "[notice] 预算金额1000万元以上的项目须做需求调查。"),
        ("budget", "[notice] 标的 | 预算金额（元）\n课桌 | 50000\n书柜 | 20000"),
        ("bid_deadline", "[notice] 投标保证金\n递交截止时间：2025年4月7日"),
        ("bid_deadline", "[notice] 投标报名截止时间：2025年4月1日"),
        ("bid_deadline", "[notice] 投标文件递交开始时间：2025年4月1日"),
        ("consortium", "[notice] 本项目（是/否）接受联合体投标：详见资格要求"),
        ("term", "[commercial] 售后服务期限为3年。"),
        ("ceiling", "[notice] 单价最高限价：5000元"),
        ("performance_bond", "[general_terms] 履约保证金为合同金额的10%。"),
        ("performance_bond", "[forms] 履约保证金为合同金额的10%。"),
        ("sme_deduction", "[notice] 对小微企业给予10%-20%的扣除。"),
        ("consortium", "[instructions] 接受联合体投标的，各方应签订协议。"),
    ],
)
def test_general_terms_ranges_and_items_are_not_facts(name, text):
    assert values(name, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "包号 | 标的 | 预算金额（万元）\n1 | 课桌 | 60\n2 | 书柜 | 30",
        "序号 | 包号 | 包预算（元）\n1 | 示采2026031-1 | 600000\n2 | 示采2026031-2 | 300000",
        "第一包预算：60万元，第二包预算：30万元",
        "各包预算金额如下：采购包1：600,000.00元；采购包2：300,000.00元",
        "预算金额：01包60万元，02包30万元",
        "标项一\n标项名称：课桌\n预算金额（元）：600000\n标项二\n标项名称：书柜\n预算金额（元）：300000",
        "分标1：课桌\n预算金额：60万元\n分标2：书柜\n预算金额：30万元",
    ],
)
def test_each_lot_keeps_its_own_values(text):
    assert values("budget", f"[notice] {text}") == [("包1", "60万元"), ("包2", "30万元")]


def test_what_holds_for_the_whole_project_belongs_to_no_lot():
    lots = ["[notice] 预算金额：90万元，其中：一标段60万元，二标段30万元", "标段1：课桌", "标段2：书柜"]
    assert values("budget", *lots) == [(None, "90万元"), ("包1", "60万元"), ("包2", "30万元")]
    assert values("consortium", *lots, "本项目不接受联合体投标。") == [(None, "不接受")]
    assert values("bid_deadline", *lots, "投标截止时间：2025年4月8日") == [(None, "2025-04-08")]


def test_the_value_that_most_places_agree_on_comes_first():
    places = ["[front] 投标截止时间：2025年3月1日", "[notice] 投标截止时间：2025年4月8日"]
    assert values("bid_deadline", *places) == [(None, "2025-04-08"), (None, "2025-03-01")]


def test_a_fact_quotes_where_it_stands():
    tender = example("[commercial] 签约前，履约保证金为合同金额的 ５ ％，以保函提交。").tender
    [bond] = tender.facts_named("performance_bond")
    assert tender.quote(bond.citation) == "履约保证金为合同金额的 ５ ％"


def test_a_corrected_fact_changes_the_finding():
    judged = example("[notice] 预算金额：100万元", "投标保证金：3万元")
    assert [point.rule_id for point in judged.points] == ["CONT-101"]
    tender = correct(judged, "budget", "200万")
    assert [(fact.display, fact.corrected) for fact in tender.facts_named("budget")] == [("200万元", True)]
    assert raise_review_points(tender, finder_library())[0] == []


def test_a_corrected_method_changes_which_law_applies():
    judged = example("[instructions] 评标委员会由3人组成。")
    assert [point.rule_id for point in judged.points] == ["PROC-103"]
    assert raise_review_points(correct(judged, "method", "竞争性磋商"), finder_library())[0] == []


@pytest.mark.parametrize(
    ("key", "typed", "hint"),
    [
        ("budgets", "1", "is not a fact"),
        ("budget", "很多", "an amount"),
        ("budget", "-5元", "an amount"),
        ("budget", "100万或200万", "an amount"),
        ("bid_bond", "5", "an amount or a share"),
        ("price_weight@包1", "130%", "up to 100%"),
        ("consortium", "maybe", "is one of"),
        ("bid_deadline", "2025年4月", "not a full, real date"),
    ],
)
def test_a_correction_that_does_not_fit_says_what_would(key, typed, hint):
    with pytest.raises(InputError, match=hint):
        parse_correction(key, typed)


def test_a_table_s_header_can_stand_below_its_title(tmp_path):
    table = "采购清单,,\n序号,名称,控制价（万元）\n1,课桌,87.5\n"
    tender = review_files(tmp_path, {"a.csv": table}).tender
    assert [fact.display for fact in tender.facts_named("ceiling")] == ["87.5万元"]

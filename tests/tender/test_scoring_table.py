from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tender.cases import example, outcomes, status

HEADER = "[scoring] 序号 | 评分因素 | 分值 | 评分标准"
NESTED = [
    "[scoring] 序号 | 评分项 | — | 权重 | —",
    "1 | 价格 | — | 30 | —",
    "2 | 技术部分 | — | 70 | —",
    "— | 评分因素 | 权重 | — | 评分准则",
    "1 | 参数 | 50 | — | 逐项比对。",
    "2 | 方案 | 20 | — | 按要点计。",
]


def shape(*lines):
    [scheme] = example(*lines).tender.schemes
    return [(factor.name, factor.points, [part.points for part in factor.parts]) for factor in scheme.factors]


def test_parts_keep_their_factors_in_every_layout():
    expected = [("价格", 30, []), ("技术部分", 70, [50, 20])]
    in_names = ["[scoring] 类别 | 评分因素 | 评分标准", "价格（30分） | — | 低价优先。"]
    in_names += ["技术部分（70分） | 参数（50分） | 逐项比对。", "— | 方案（20分） | 按要点计。"]
    flat = (
        "[scoring] 序号 评分项 权重 1 价格 30 2 技术部分 70 序号 评分因素 权重 评分准则 1 参数 50 逐项比对。"
        " 2 实施 方案 20 按要点计。"
    )
    assert shape(*NESTED) == shape(*in_names) == shape(flat.replace(" ", "\n").replace("]\n", "] ")) == expected


@settings(max_examples=15)
@given(st.lists(st.integers(18, 22), min_size=3, max_size=3))
def test_a_total_is_accused_exactly_when_it_is_not_100(points):
    rows = [
        f"{serial} | 方案{name} | {each} | 按要点计。"
        for serial, name, each in zip("234", "甲乙丙", points, strict=True)
    ]
    judged = example(HEADER, "1 | 价格 | 40 | 低价优先。", *rows)
    assert outcomes(judged).get("SCOR-105") == (None if sum(points) == 60 else "upheld")


def test_a_gap_in_the_numbering_sends_the_sum_to_a_person():
    judged = example(HEADER, "1 | 价格 | 30 | 低价优先。", "2 | 参数 | 50 | 逐项比对。", "4 | 方案 | 15 | 按要点计。")
    assert outcomes(judged)["SCOR-105"] == "contested"


def test_a_table_that_was_only_partly_rebuilt_is_not_evaluable():
    judged = example(
        HEADER, "1 | 价格 | 30 | 低价优先。", "2 | 参数 | 见附表 | 每项得1分。", "3 | 方案 | 60 | 按要点计。"
    )
    assert status(judged, "SCOR-105") == "not_evaluable"


def test_each_lot_adds_up_alone():
    table = [HEADER.removeprefix("[scoring] "), "1 | 价格 | 30 | 低价优先。", "2 | 参数 | 70 | 逐项比对。"]
    judged = example("[scoring] 采购包1：", *table, "采购包2：", *table)
    assert [(scheme.lot, scheme.total) for scheme in judged.tender.schemes] == [("包1", 100), ("包2", 100)]

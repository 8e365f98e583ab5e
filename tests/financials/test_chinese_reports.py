from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.financials.reading import read_financials
from jarvis_assets.samples.company import company_report
from tests.financials.filings import amounts, drawn, read, values

COVER = "远岫电器股份有限公司\n2023 年年度报告\n\f"


def test_a_whole_report_gives_statements_segments_one_offs_and_concentration_with_their_rows():
    text = company_report(one_off_gain=True)
    found = read(text)
    assert values(found, "revenue") == amounts(10**6, y2024=1200, y2023=1000, y2022=920)
    assert values(found, "recurring_net_income")["2024-12-31"] == 81_600_000
    assert values(found, "top_five_customers_share") == amounts(y2024="41.5")
    pumps = next(part for part in found.segments if part.name == "工业泵")
    assert (pumps.axis, pumps.revenue, pumps.cost) == ("product", 780_000_000, 590_400_000)
    assert (found.one_offs[0].name, found.one_offs[0].value) == ("非流动资产处置损益", 60_000_000)
    assert (found.filings[0].company, str(found.filings[0].filed)) == ("青岚精密机械股份有限公司", "2025-03-28")
    assert not found.doubts
    pages = text.split("\f")
    assert all(pages[row.page - 1][row.start : row.end] == row.line for row in (*found.figures, *found.segments))


@given(
    st.sampled_from([("元", 0), ("千元", 3), ("万元", 4), ("人民币百万元", 6), ("亿元", 8)]),
    st.integers(-(10**13), 10**13).filter(lambda cents: abs(cents) > 300_000),
    st.booleans(),
)
def test_any_amount_comes_back_exactly_with_its_unit_and_sign(unit, cents, brackets):
    printed = Decimal(cents).scaleb(-2)
    cell = f"({-printed:,})" if brackets and printed < 0 else f"{printed:,}"
    rows = f"营业收入 9,000.00 8,000.00\n营业成本 5,000.00 4,000.00\n净利润（净亏损以“－”号填列） {cell} 1.00"
    found = read(f"{COVER}合并利润表\n单位：{unit[0]}\n项目 2023 年度 2022 年度\n{rows}")
    assert values(found, "net_income")["2023-12-31"] == printed * 10 ** unit[1]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        (
            "2023 年\n2022 年 本年比上年增减 2021 年\n调整前 调整后 调整后 调整前 调整后",
            "{} {old} {new} 20.00% {early} {early}",
        ),
        (
            "主要会计数据 2023年\n2022年 本期比上\n年同期增\n减(%)\n2021年\n调整后 调整前",
            "{} {new} {old} 20.00 {early}",
        ),
    ],
)
def test_the_restated_comparative_is_given_and_the_original_kept(heading, cells):
    rows = [
        f"{caption} "
        + cells.format(
            f"{1200 * size:,}.00", old=f"{900 * size:,}.00", new=f"{1000 * size:,}.00", early=f"{800 * size:,}.00"
        )
        for caption, size in (("营业收入", 1000), ("归属于上市公司股东的净利润", 100))
    ]
    found = read(
        f"{COVER}主要会计数据\n追溯调整或重述原因：同一控制下企业合并\n单位：元\n{heading}\n" + "\n".join(rows)
    )
    assert values(found, "revenue") == amounts(1000, y2023=1200, y2022=1000, y2021=800)
    before = next(f for f in found.figures if f.metric == "revenue" and f.period_end.year == 2022)
    assert before.restated
    assert [old.value for old in before.earlier] == [900_000]
    assert before.checks == ("printed growth rate",)


@pytest.mark.parametrize(
    ("heading", "order"),
    [
        ("项目 附注\n2023年度\n合并\n2022年度\n合并\n2023年度\n公司\n2022年度\n公司", (0, 1, 2, 3)),
        ("本集团 本公司\n附注 2023年 2022年 2023年 2022年", (0, 1, 2, 3)),
        ("项目 附注 2023年度 2022年度\n合并 公司 合并 公司", (0, 2, 1, 3)),
    ],
)
def test_group_and_parent_side_by_side_are_told_apart(heading, order):
    rows = {
        "一、营业收入 四(47), 十八(3)": ("372,037", "343,917", "1,855", "1,702"),
        "减：营业成本 四(47)": ("(273,481)", "(260,538)", "(44)", "(45)"),
        "四、净利润": ("33,745", "29,810", "17,326", "14,619"),
        "归属于母公司股东的净利润": ("33,719", "29,553", "17,326", "14,619"),
    }
    body = "\n".join(f"{caption} {' '.join(cells[index] for index in order)}" for caption, cells in rows.items())
    found = read(f"{COVER}2023年度合并及公司利润表\n(除特别注明外，金额单位为人民币千元)\n{heading}\n{body}")
    assert values(found, "net_income") == amounts(1000, y2023=33_719, y2022=29_553)
    assert values(found, "cost_of_revenue")["2023-12-31"] == 273_481_000
    assert values(found.parent_figures, "revenue") == amounts(1000, y2023=1855, y2022=1702)


def test_a_parent_statement_and_a_subsidiarys_never_stand_in_for_the_groups():
    table = (
        "单位：元\n项目 2023 年度 2022 年度\n营业收入 {0},000.00 {0},100.00\n营业成本 1,000.00 900.00\n"
        "净利润 {0}00.00 {0}01.00\n"
    )
    found = read(
        f"{COVER}母公司利润表\n{table.format(3)}合并利润表\n{table.format(9)}重要子公司的财务信息如下：\n"
        "{table.format(5)}"
    )
    assert values(found, "revenue") == amounts(y2023=9000, y2022=9100)
    assert values(found.parent_figures, "revenue") == amounts(y2023=3000, y2022=3100)


def test_captions_and_numbers_that_wrap_in_narrow_cells_are_put_together():
    found = read(
        f"""{COVER}主要会计数据和财务指标
2023 年 2022 年 本年比上年增减
营业收入（元） 12,000,000,000.1
2
10,000,000,000.
10 20.00%
归属于上市公司股东的
净利润（元）
-
300,000,000.00 150,000,000.00 -300.00%
归属于上市公司股东的
扣除非经常性损益的
净利润（万元） -32,000.00 14,000.00 -328.57%
经营活动产生的现金流
1,100,000.00 1,000,000.00 10.00%
量净额（元）
基本每股收益（元/股） -0.30 0.15 -300.00%
""",
        found="pdf",
    )
    assert values(found, "revenue") == amounts(y2023="12000000000.12", y2022="10000000000.10")
    assert values(found, "net_income") == amounts(10**6, y2023=-300, y2022=150)
    assert values(found, "recurring_net_income")["2023-12-31"] == -320_000_000
    assert values(found, "operating_cash_flow")["2023-12-31"] == 1_100_000
    assert not values(found, "eps_diluted")
    assert "eps_diluted" in {doubt.metric for doubt in found.doubts}


@pytest.mark.parametrize("by_column", [False, True])
def test_a_blank_cell_is_placed_by_where_its_neighbour_stands(tmp_path, by_column):
    rows = [
        ["合并资产负债表"], ["单位：元"], ["项目", "附注", "2023年12月31日", "2022年12月31日"],
        ["货币资金", "1", "5,000.00", "4,000.00"], ["应收账款", "2", "", "700.00"], ["存货", "3", "1,300.00", ""],
        ["流动资产合计", "", "6,300.00", "4,700.00"], ["固定资产", "4", "2,000.00", "2,100.00"],
        ["商誉", "5", "1,000.00", "1,000.00"], ["资产总计", "", "9,300.00", "7,800.00"],
    ]  # fmt: skip
    (tmp_path / "r.pdf").write_bytes(drawn([[["远岫电器股份有限公司 2023 年年度报告"]], rows], by_column))
    found = read_financials([tmp_path / "r.pdf"])
    assert values(found, "receivables") == amounts(y2022=700)
    assert values(found, "inventory") == amounts(y2023=1300)
    assert values(found, "total_assets") == amounts(y2023=9300, y2022=7800)


def test_without_positions_a_blank_cell_yields_nothing_and_says_why():
    rows = "营业收入 9,000.00 8,000.00\n营业成本 5,000.00 4,000.00\n净利润 1,000.00 900.00\n稀释每股收益 0.25"
    found = read(f"{COVER}合并利润表\n单位：元\n项目 2023 年度 2022 年度\n{rows}")
    assert not values(found, "eps_diluted")
    assert "blank cell" in next(doubt.reason for doubt in found.doubts if doubt.metric == "eps_diluted")


def test_a_half_year_is_not_a_year_and_its_balance_sheet_compares_with_the_year_end():
    found = read("""远岫电器股份有限公司 2024 年半年度报告
主要会计数据
单位：万元 币种：人民币
主要会计数据 本报告期
（1－6月） 上年同期 本报告期比上年同期增减(%)
营业收入 66,000.00 60,000.00 10.00
归属于上市公司股东的净利润 6,000.00 5,000.00 20.00
本报告期末 上年度末 本报告期末比上年度末增减(%)
总资产 210,000.00 200,000.00 5.00
\f合并现金流量表
2024 年 1—6 月
单位：元
项目 附注 2024年半年度 2023年半年度
经营活动产生的现金流量净额 七、78 7,000,000.00 -1,000,000.00
""")
    assert not values(found, "revenue")
    assert values(found, "revenue", 6) == {"2024-06-30": 660_000_000, "2023-06-30": 600_000_000}
    assert values(found, "total_assets") == {"2024-06-30": 2_100_000_000, "2023-12-31": 2_000_000_000}
    assert values(found, "operating_cash_flow", 6) == {"2024-06-30": 7_000_000, "2023-06-30": -1_000_000}


def test_a_third_quarter_is_told_from_the_nine_months():
    found = read("""远岫电器股份有限公司 2024 年第三季度报告
主要会计数据和财务指标
本报告期 本报告期比上年同期增减 年初至报告期末 年初至报告期末比上年同期增减
营业收入（元） 3,000,000.00 5.00% 8,000,000.00 7.00%
归属于上市公司股东的净利润（元） 300,000.00 2.00% 900,000.00 3.00%
""")
    assert values(found, "revenue", 3) == {"2024-09-30": 3_000_000}
    assert values(found, "revenue", 9) == {"2024-09-30": 8_000_000}


@pytest.mark.parametrize("english", [False, True])
def test_a_hong_kong_report_in_traditional_characters_with_a_march_year_end(english):
    def both(caption, translation):
        return f"{translation} {caption}" if english else caption

    found = read(f"""海嵐控股有限公司
年報
本集團截至二零二四年三月三十一日止年度之業績載於下文，本報告之資產及負債均以港元列示。
\f綜合損益表
截至二零二四年三月三十一日止年度
二零二四年 二零二三年
附註 千港元 千港元
{both("收益", "Revenue")} 5 820,500 790,100
{both("銷售成本", "Cost of sales")} (600,000) (560,000)
{both("毛利", "Gross profit")} 220,500 230,100
除稅前（虧損）╱溢利 7 (12,000) 48,000
所得稅開支 8 (1,000) (8,000)
年內（虧損）╱溢利 (13,000) 40,000
以下人士應佔年內（虧損）╱溢利：
本公司擁有人 (14,500) 38,000
非控股權益 1,500 2,000
每股（虧損）╱盈利 10
－基本及攤薄 (2.9)港仙 7.6港仙
""")
    assert values(found, "revenue") == {"2024-03-31": 820_500_000, "2023-03-31": 790_100_000}
    assert values(found, "net_income") == {"2024-03-31": -14_500_000, "2023-03-31": 38_000_000}
    assert values(found, "income_tax")["2024-03-31"] == 1_000_000
    assert values(found, "eps_diluted") == {"2024-03-31": Decimal("-0.029"), "2023-03-31": Decimal("0.076")}
    assert {figure.currency for figure in found.figures} == {"HKD"}


def test_a_banks_own_indicators_are_read_beside_their_changes():
    found = read(f"""{COVER}主要财务指标
（人民币百万元，特别注明除外）
2023年 2022年 本年比上年增减 2021年
营业收入 33,000 30,000 10.00% 28,000
归属于本行股东的净利润 12,000 10,000 20.00% 9,000
归属于本行普通股股东的稀释每股收益(1) 1.20 1.00 20.00% 0.90
净息差 2.15% 2.40% 下降0.25个百分点 2.48%
2023年12月31日 2022年12月31日 本年末比上年末增减
不良贷款率 0.95% 0.96% 下降0.01个百分点
拨备覆盖率 437.70% 450.79% 下降13.09个百分点
""")
    assert values(found, "eps_diluted")["2023-12-31"] == Decimal("1.20")
    assert values(found, "net_interest_margin") == amounts(y2023="2.15", y2022="2.40", y2021="2.48")
    assert values(found, "provision_coverage") == amounts(y2023="437.70", y2022="450.79")


def test_a_brokers_total_operating_revenue_is_its_revenue():
    rows = (
        "一、营业总收入 6,000.00 5,000.00\n手续费及佣金净收入 4,000.00 3,000.00\n"
        "三、营业利润 2,000.00 1,500.00\n五、净利润 1,600.00 1,200.00"
    )
    found = read(f"{COVER}合并利润表\n单位：元\n项目 2023 年度 2022 年度\n{rows}")
    assert values(found, "revenue") == amounts(y2023=6000, y2022=5000)


def test_a_balance_sheet_that_does_not_balance_is_withheld_with_the_reason():
    rows = "货币资金 1,000.00 900.00\n资产总计 9,800.00 7,000.00\n负债和所有者权益总计 9,300.00 7,000.00"
    found = read(f"{COVER}合并资产负债表\n单位：元\n项目 期末余额 期初余额\n{rows}")
    assert values(found, "total_assets") == amounts(y2022=7000)
    assert any(doubt.metric == "total_assets" and "does not hold" in doubt.reason for doubt in found.doubts)


def test_a_summary_that_disagrees_with_an_unconfirmed_statement_leaves_the_figure_out():
    table = (
        "单位：元\n项目 2023 年 2022 年\n营业收入 {} 8,000.00\n营业利润 1,500.00 1,400.00\n利润总额 1,400.00 1,300.00\n"
    )
    found = read(f"{COVER}主要会计数据\n{table.format('9,900.00')}\f合并利润表\n{table.format('9,000.00')}")
    assert values(found, "revenue") == amounts(y2022=8000)
    assert "no check settles it" in next(doubt.reason for doubt in found.doubts if doubt.metric == "revenue")

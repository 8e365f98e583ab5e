from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.quantities import find_quantities, plain_number


def read(text):
    return [(plain_number(quantity.value), quantity.unit) for quantity in find_quantities(text)]


def in_capitals(number):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾")):
        if number >= size:
            rest = number % size
            tail = ("零" if rest < size // 10 else "") + in_capitals(rest) if rest else ""
            return in_capitals(number // size) + name + tail
    return "零壹贰叁肆伍陆柒捌玖"[number]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("预算1,234.5万元", "12345000", "CNY"),
        ("１．２万亿", "1200000000000", None),
        ("人民币 300 万", "3000000", "CNY"),
        ("￥5,000.00", "5000", "CNY"),
        ("RMB146.7 billion", "146700000000", "CNY"),
        ("US$5m", "5000000", "USD"),
        ("-$3.2 million", "-3200000", "USD"),
        ("20亿美元", "2000000000", "USD"),
        ("146,695百万元", "146695000000", "CNY"),
        ("同比-3.5％", "-3.5", "%"),
        ("每日5‰", "0.5", "%"),
        ("百分之三十", "30", "%"),
        ("万分之五", "0.05", "%"),
        ("千分之0.5", "0.05", "%"),
        ("下降1.2个百分点", "1.2", "percentage_point"),
        ("壹佰贰拾万零叁佰元伍角陆分", "1200300.56", "CNY"),
        ("一万五元", "15000", "CNY"),
        ("一点五亿元", "150000000", "CNY"),
        ("十五个工作日内", "15", "working_day"),
        ("两年", "2", "year"),
        ("30 日历天", "30", "day"),
        ("5千克", "5", None),
        ("长5m", "5", None),
    ],
)
def test_a_quantity_is_read_exactly(text, value, unit):
    assert read(text) == [(value, unit)]


@pytest.mark.parametrize(
    "text", ["统一年限", "一般", "2024年3月5日", "3月5日 09:30", "第3章", "1.2.3", "A4", "三五天", "上一年度", "9" * 40]
)
def test_words_dates_and_codes_are_not_quantities(text):
    assert read(text) == []


def test_a_dash_in_a_range_is_not_a_minus():
    assert read("10%-20%，3-5天") == [("10", "%"), ("20", "%"), ("3", None), ("5", "day")]


def test_the_written_precision_is_kept():
    assert [quantity.step for quantity in find_quantities("1.2万，1.20万，7.10%，5‰")] == [
        *(1000, 100, Decimal("0.01"), Decimal("0.1"))
    ]


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from([("", 1), ("万", 10**4), ("亿", 10**8)]))
def test_any_amount_is_found_with_its_span(number, scale):
    written = f"{number:,}{scale[0]}元"
    [quantity] = find_quantities(f"金额为{written}。")
    assert (quantity.value, quantity.start, quantity.end) == (number * scale[1], 3, 3 + len(written))


@given(st.integers(1, 10**13))
def test_capital_numerals_equal_their_digits(number):
    assert read(f"{in_capitals(number)}元整") == [(str(number), "CNY")]


@given(st.text("019,.-万亿元%点零一十百分之年角$m ", max_size=40))
def test_spans_never_overlap_whatever_the_text(text):
    assert all(first.end <= second.start for first, second in pairwise(find_quantities(text)))

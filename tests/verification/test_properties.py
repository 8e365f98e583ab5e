"""A true statement stays true in another unit, and one changed unit, year, sign or digit makes it false."""

from decimal import Decimal

from hypothesis import assume, given
from hypothesis import strategies as st

from jarvis_assets.verification.records import Finding
from tests.verification.filings import check

# File, metric, and its values in 2024 and 2023.
FACTS = [
    ("zh.txt", "营业收入", 5_286_400_000, 4_720_000_000),
    ("zh.txt", "归母净利润", 412_350_000, 458_900_000),
    ("zh.txt", "经营活动现金流量净额", 638_700_000, -152_300_000),
    ("zh.txt", "总资产", 8_934_000_000, 8_215_000_000),
    ("zh.txt", "研发投入金额", 264_320_000, 221_840_000),
    ("en.txt", "revenue", 8_442_000_000, 7_675_000_000),
    ("en.txt", "net income", 687_000_000, -75_000_000),
    ("en.txt", "total assets", 12_736_000_000, 13_051_000_000),
    ("en.txt", "prepaid expenses", 126_000_000, 141_000_000),
]
FORMS = {
    "zh.txt": [
        "澄川精密{year}年{metric}为{amount}。",
        "{year}年度，公司实现{metric}{amount}。",
        "{amount}是{year}年的{metric}。",
    ],
    "en.txt": ["In fiscal {year}, {metric} was {amount}.", "Harbor Lantern had {amount} in {metric} in FY{year}."],
}
UNITS = {
    "zh.txt": [("{}千元", 3), ("{}万元", 4), ("人民币{}百万元", 6), ("{}亿元", 8)],
    "en.txt": [("${} thousand", 3), ("USD {} million", 6), ("${}m", 6), ("{} billion dollars", 9)],
}


@st.composite
def truths(draw):
    file, metric, *values = draw(st.sampled_from(FACTS))
    back = draw(st.integers(0, 1))
    unit, power = draw(st.sampled_from(UNITS[file]))
    number = f"{Decimal(values[back]).scaleb(-power).normalize():,f}"
    form = draw(st.sampled_from(FORMS[file]))
    return {"file": file, "form": form, "metric": metric, "year": 2024 - back, "number": number, "unit": unit}


def verdict(truth, **changes):
    parts = truth | changes
    return check(parts["form"].format(amount=parts["unit"].format(parts["number"]), **parts), parts["file"]).verdict


@given(truths())
def test_a_true_statement_is_supported_in_any_unit(truth):
    assert verdict(truth) == Finding.SUPPORTED


@given(truths(), st.data())
def test_the_same_digits_in_another_unit_are_contradicted(truth, data):
    units = dict(UNITS[truth["file"]])
    other = data.draw(st.sampled_from([unit for unit in units if units[unit] != units[truth["unit"]]]))
    assert verdict(truth, unit=other) == Finding.CONTRADICTED


@given(truths())
def test_another_year_is_contradicted(truth):
    assert verdict(truth, year=2024 + 2023 - truth["year"]) == Finding.CONTRADICTED


@given(truths())
def test_the_other_sign_is_contradicted(truth):
    assert verdict(truth, number=f"-{truth['number']}".replace("--", "")) == Finding.CONTRADICTED


@given(truths(), st.integers(0, 1), st.sampled_from("123456789"))
def test_a_changed_leading_digit_is_contradicted(truth, which, digit):
    number = truth["number"]
    first = next(at for at, character in enumerate(number) if character in "123456789")
    at = [at for at, character in enumerate(number) if character.isdigit() and at >= first][which]
    assume(number[at] != digit)
    assert verdict(truth, number=number[:at] + digit + number[at + 1 :]) == Finding.CONTRADICTED


@given(
    st.sampled_from(["增长", "上升", "增加"]),
    st.sampled_from(["下降", "减少", "下滑"]),
    st.sampled_from(["同比", "较上年", "比2023年"]),
)
def test_only_the_true_direction_is_supported(up, down, against):
    found = [check(f"2024年营业收入{against}{word}12.0%。", "zh.txt").verdict for word in (up, down)]
    assert found == [Finding.SUPPORTED, Finding.CONTRADICTED]


WORDS = (
    "2024年|2023年|Q4|上年|FY24|June 30, 2024|营业收入|revenue|net loss|毛利率"
    "|0|0%|(5)|$(1.2) million|52.86亿元|12%|3倍|-1 bps|增长|down"
    "|from|to|比|占|of|和|and|分别|合计|CAGR|约|over|negative|北辰|Acme's|,|(|)|；|due to|ratio of|环比|margin|the"
)


@given(st.lists(st.lists(st.sampled_from(WORDS.split("|")), max_size=14).map(" ".join), min_size=8, max_size=8))
def test_any_jumble_gets_a_verdict_and_what_is_supported_has_a_source(jumbles):
    for found in (check(text, file) for text in jumbles for file in ("zh.txt", "en.txt")):
        assert found.verdict == Finding.UNVERIFIABLE or found.sources

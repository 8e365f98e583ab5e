"""Amounts, shares and durations in Chinese and English text, as exact decimals with their spans."""

import re
import string
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import pairwise

from jarvis_assets.core.dates import find_dates
from jarvis_assets.core.text import blanked, fold_width

PERCENT = "%"
CURRENCIES = frozenset({"CNY", "USD", "HKD", "AUD", "EUR", "GBP", "JPY"})
DURATIONS = frozenset({"minute", "hour", "day", "working_day", "week", "month", "year"})


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: unit for unit, listed in spellings.items() for spelling in listed.split("|")}


_UNITS_BEFORE = _by_spelling(
    {
        "CNY": "人民币|rmb|cny|¥|￥",
        "USD": "us$|usd|$",
        "HKD": "港币|hk$|hkd",
        "AUD": "a$|au$|aud",
        "EUR": "€|eur",
        "GBP": "£|gbp",
        "JPY": "jpy",
    }
)
_UNITS_AFTER = _by_spelling(
    {
        "CNY": "元人民币|人民币|元|圆|yuan|rmb|cny",
        "USD": "美元|美金|us dollars|u.s. dollars|dollars|usd",
        "HKD": "港元|港币|hkd",
        "AUD": "澳元|aud",
        "EUR": "欧元|euros|eur",
        "GBP": "英镑|gbp",
        "JPY": "日元|yen|jpy",
        PERCENT: "%|﹪|percent|per cent",
        "‰": "‰",
        "percentage_point": "个百分点|百分点|percentage points|percentage point|pct|pp",
        "basis_point": "个基点|基点|basis points|basis point|bps|bp",
        "times": "倍",
        "minute": "分钟|minutes|minute",
        "hour": "个小时|小时|hours|hour",
        "day": "个日历日|个日历天|个自然日|日历日|日历天|自然日|天|日|calendar days|days|day",
        "working_day": "个工作日|个工作天|工作日|working days|business days",
        "week": "个星期|周|weeks|week",
        "month": "个月|months|month",
        "year": "周年|年|years|year",
    }
)
_POWERS = {
    "千": 3,
    "万": 4,
    "萬": 4,
    "百万": 6,
    "百萬": 6,
    "千万": 7,
    "亿": 8,
    "億": 8,
    "十亿": 9,
    "百亿": 10,
    "千亿": 11,
}
_POWERS |= {"万亿": 12, "萬億": 12, "thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12}
# A bare letter is a scale only after a currency sign: $5m is money, 5m a length.
_LETTER_POWERS = {"k": 3, "m": 6, "b": 9, "t": 12}
# Unlike str.lower this keeps every length, and unlike IGNORECASE it costs nothing to compile.
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_FRACTION_POWERS = {"百": 0, "千": -1, "万": -2}
_DIGITS = {
    digit: value for row in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖") for value, digit in enumerate(row)
} | {"两": 2}
_PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    value: Decimal
    """With its scale applied: 1.2万 is 12000. Shares are in percent: 5‰ is 0.5."""
    unit: str | None
    """A currency code, PERCENT, one of DURATIONS, percentage_point, basis_point, times or a counter."""
    step: Decimal
    """The worth of the last written digit, which is the precision claimed: 1000 for 1.2万."""
    power: int = 0
    """The written scale as a power of ten: 4 for 万, 0 where a table's header may still supply one."""


def find_quantities(text: str, counters: frozenset[str] = frozenset()) -> list[Quantity]:
    """Quantities in reading order. `counters` are further units, such as 人 or kg, in lower case.

    Dates, clock times, ordinals (第3), clause numbers (1.2.3) and digits inside codes (A4) are not quantities.
    Chinese numerals count only with a unit, so that 统一 and 一般 are left alone.
    """
    text = fold_width(text)
    folded = blanked(text, ((each.start, each.end) for each in find_dates(text))).translate(_LOWER_CASE)
    quantities = (_quantity(match) for match in _pattern(counters).finditer(folded))
    return [quantity for quantity in quantities if quantity]


def chinese_number(written: str) -> Decimal:
    """The value of numerals such as 三十五, 一万五, 壹佰贰拾万 or 零点五.

    Done here because cn2an takes a fifth of a second to import, which every command would pay.
    """
    whole, _, decimals = written.partition("点")
    total = group = digit = 0
    place = 1
    for character in whole:
        if character in _DIGITS:
            digit = _DIGITS[character]
            place = place if digit else 1
        elif character in _PLACES:
            place = _PLACES[character]
            group, digit = group + (digit or 1) * place, 0
        else:
            place = 10 ** _POWERS[character]
            lower = total % place
            total, group, digit = total - lower + (lower + group + digit) * place, 0, 0
    # A last digit with no 零 before it takes the next place down: 一万五 is 15000.
    total += group + digit * max(place // 10, 1)
    return Decimal(f"{total}.{''.join(str(_DIGITS[character]) for character in decimals)}")


def whole_number(written: str) -> int:
    """In digits or in Chinese numerals."""
    return int(written if written.isdecimal() else chinese_number(written))


def plain_number(value: Decimal) -> str:
    """Without an exponent or trailing zeros."""
    written = f"{value:f}"
    return written.rstrip("0").removesuffix(".") if "." in written else written


def _either(spellings: Iterable[str]) -> str:
    ordered = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(word) + ("(?![a-z])" if "a" <= word[-1] <= "z" else "") for word in ordered)


@cache
def _pattern(counters: frozenset[str]) -> re.Pattern[str]:
    digits = "".join(_DIGITS)
    arabic = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,20}+)(?:\.\d{1,12}+)?+(?!\.?\d)"
    chinese = f"[{digits}十拾][{digits}{''.join(_PLACES)}万萬亿億]{{0,30}}(?:点[{digits}]{{1,8}})?"
    after = _either([*_UNITS_AFTER, *counters])
    return re.compile(
        rf"""(?P<skip>\d{{1,2}}:\d\d(?::\d\d)?(?!\d)
                |(?:\d{{1,2}}|[一二三四五六七八九十]{{1,2}})\ ?月\ ?(?:\d{{1,2}}|[一二三四五六七八九十]{{1,3}})\ ?[日号]
                |第\ ?(?:\d+|[{digits}十百]+)|[统同唯逐单任]一)
            |(?:(?<![\da-z%‰)年月日元万亿-])(?P<minus>[-−]))?
             (?:(?P<fraction>[百千万])分之\ ?
                |(?<![a-z])(?P<before>{_either(_UNITS_BEFORE)})\ {{0,2}}(?P<late_minus>[-−])?
                |(?<![\da-z])(?<!\d\.))
             (?:(?P<arabic>{arabic})|(?P<chinese>{chinese}))
             (?:[多余]?\s{{0,2}}(?P<scale>{_either(_POWERS)})(?![克米瓦帕伏卡赫兆])|(?(before)(?P<letter>[kmbt])(?![a-z])|(?!)))?
             (?:[多余]?\s{{0,2}}(?P<after>{after})(?!(?<=年)[度级]|(?<=元)[件素器]|(?<=日)[常期]))?
             (?(chinese)(?:零?(?P<jiao>[{digits}])角)?(?:零?(?P<fen>[{digits}])分(?![之别]))?)""",
        re.VERBOSE | re.ASCII,
    )


def _quantity(match: re.Match[str]) -> Quantity | None:
    if match["skip"]:
        return None
    unit = _UNITS_BEFORE.get(match["before"]) or _UNITS_AFTER.get(match["after"], match["after"])
    if match["before"] and _UNITS_AFTER.get(match["after"]) in CURRENCIES - {"CNY"}:
        unit = _UNITS_AFTER[match["after"]]
    power = _POWERS.get(match["scale"]) or _LETTER_POWERS.get(match["letter"], 0)
    shift = power
    if match["fraction"]:
        unit, shift = PERCENT, _FRACTION_POWERS[match["fraction"]]
    elif unit == "‰":
        unit, shift = PERCENT, -1
    if match["arabic"]:
        number = Decimal(match["arabic"].replace(",", ""))
    elif unit and _is_one_number(match["chinese"]):
        number = chinese_number(match["chinese"])
    else:
        return None
    if unit == "CNY":
        for part, worth in (("jiao", Decimal("0.1")), ("fen", Decimal("0.01"))):
            number += _DIGITS[match[part]] * worth if match[part] else 0
    step = Decimal(1).scaleb(int(number.as_tuple().exponent) + shift)
    value = number * 10**shift if shift >= 0 else number.scaleb(shift)
    negative = match["minus"] or match["late_minus"]
    return Quantity(match.start(), match.end(), -value if negative else value, unit, step, power)


def _is_one_number(numerals: str) -> bool:
    """False for two digits in a row, as in 三五天 (a few days)."""
    whole = numerals.partition("点")[0]
    return not any(_DIGITS.get(first) and second in _DIGITS for first, second in pairwise(whole))

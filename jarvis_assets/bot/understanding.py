"""What a typed question asks for. Rules decide this, so the evidence is the same with or without a model."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from jarvis_assets.bot.wording import folded, has_cue, named_in, words
from jarvis_assets.core.dates import DateMention, find_dates
from jarvis_assets.core.quantities import CURRENCIES, find_quantities
from jarvis_assets.fx.policy import any_of

_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_LONGEST_DAYS = 40 * 365
_SMALLEST_BARE_AMOUNT = 100
_MONTH = (
    "january|february|march|april|may|june|july|august|september|october|november|december"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_YEARLESS = re.compile(
    rf"(?P<zh>(?<![\d个])(?:\d\d?|十?[一二三四五六七八九十])月(?:\d\d?[日号])?)"
    rf"|\b\d\d?(?:st|nd|rd|th)? (?:{_MONTH})\b|\b(?:{_MONTH}) \d\d?(?:st|nd|rd|th)?\b(?![.,]\d)"
    rf"|(?:(?<=\bin )|(?<=\bsince )|(?<=\blast )|(?<=\bduring ))(?:{_MONTH})\b",
    re.ASCII,
)
_BARE_YEAR = re.compile(r"\b(?:in|since|during|of|for) ((?:19|20)\d\d)\b(?! ?(?:aud|cny|rmb|yuan|dollars))", re.ASCII)
_SMALL_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_SPELLED = re.compile(rf"\b({'|'.join(_SMALL_NUMBERS)})(?= (?:day|week|month|year))", re.ASCII)


@dataclass(frozen=True)
class Question:
    text: str
    """Folded."""
    pair: str | None
    """None if it names a currency that is not followed."""
    names_a_currency: bool
    amount: tuple[Decimal, str] | None
    period: tuple[date, date] | None
    """First and last day, which are the same for a question about one day."""

    @property
    def level(self) -> Decimal | None:
        """A number that could be a rate."""
        numbers = (each.value for each in find_quantities(self.text) if each.unit is None)
        return next((number for number in numbers if 0 < number < _SMALLEST_BARE_AMOUNT), None)

    def asks(self, cue: str) -> bool:
        return has_cue(cue, self.text)


def understand(typed: str, usual_pair: str, today: date) -> Question:
    text = folded(typed)
    named = named_in(text, words().currencies)
    pair = None if has_cue("other_currency", text) else _pair(named, usual_pair)
    undated = _BARE_YEAR.sub("", text)
    return Question(text, pair, bool(named), _amount(undated, pair) if pair else None, _period(text, today))


def _pair(named: list[str], usual: str) -> str:
    """Always priced in yuan if the yuan is named, as the banks print it, whichever way round it was typed."""
    foreign = [code for code in named if code != "CNY"]
    if not foreign:
        return usual
    if len(foreign) == 1 or "CNY" in named:
        return usual if usual.startswith(foreign[0]) and "CNY" not in named else f"{foreign[0]}/CNY"
    first, second = sorted(foreign[:2], key=lambda code: code == "USD")
    return f"{first}/{second}"


def _amount(text: str, pair: str) -> tuple[Decimal, str] | None:
    base, counter = pair.split("/")
    # Chinese numerals are read only before a formal unit.
    text = re.sub("块钱?", "元", re.sub("(块钱?|元)?澳[币刀元]", "澳元", text))
    for quantity in find_quantities(text):
        is_money = quantity.unit in CURRENCIES and quantity.value >= 10
        if is_money or (quantity.unit is None and quantity.value >= _SMALLEST_BARE_AMOUNT):
            written = text[quantity.start : quantity.end + 4]
            # A bare "$" or "dollars" is the currency in which the person pays.
            unit = quantity.unit if quantity.unit not in (None, "USD") else None
            currency = unit or next(iter(named_in(written, words().currencies)), base)
            return quantity.value, counter if currency == counter else base
    return None


def _period(text: str, today: date) -> tuple[date, date] | None:
    text = any_of(words().cues["year_ago"]).sub(" 365 days ago ", text)
    text = text.replace("去年", f"{today.year - 1}年").replace("今年", f"{today.year}年")
    if mentions := _dates(text, today):
        first, last = min(each.first_day for each in mentions), max(each.last_day for each in mentions)
        return first, today if first <= today and (last > today or has_cue("since", text)) else last
    if has_cue("yesterday", text):
        return today - timedelta(days=1), today - timedelta(days=1)
    if (weekdays := named_in(text, words().weekdays)) and not has_cue("ahead", text):
        # 上周五 is the Friday of the week before this one; "Friday" and "last Friday" are the latest.
        back = today.weekday() - int(weekdays[0])
        day = today - timedelta(days=back + 7 if re.search("上个?(周|星期|礼拜)", text) else back % 7)
        return day, today if has_cue("since", text) else day
    if has_cue("this_year", text):
        return today.replace(month=1, day=1), today
    counted = _SPELLED.sub(lambda match: str(_SMALL_NUMBERS[match[1]]), text).replace("半年", "6个月")
    spans = [int(each.value * _DAYS[each.unit]) for each in find_quantities(counted) if each.unit in _DAYS]
    spans += [days for cue, days in {**_DAYS, "ever": _LONGEST_DAYS}.items() if cue != "day" and has_cue(cue, text)]
    if not spans or has_cue("ahead", text):
        return None
    first = today - timedelta(days=min(abs(spans[0]), _LONGEST_DAYS))
    return first, first if has_cue("ago", text) and not has_cue("change", text) else today


def _dates(text: str, today: date) -> list[DateMention]:
    """A day or month with no year is the last one that has begun."""
    if mentions := find_dates(text):
        return mentions
    if year := _BARE_YEAR.search(text):
        return [DateMention(0, 0, int(year[1]))]
    for match in _YEARLESS.finditer(text):
        for each in (today.year, today.year - 1):
            found = find_dates(f"{each}年{match[0]}" if match["zh"] else f"{match[0]} {each}")
            if found and (found[0].first_day <= today or has_cue("ahead", text)):
                mentions += found
                break
    return mentions

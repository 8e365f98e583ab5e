"""What management says it expects: a named measure, a number or range, and a period that has not ended."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from jarvis_assets.core.quantities import PERCENT, Quantity, plain_number
from jarvis_assets.core.text import IDEOGRAPH
from jarvis_assets.documents.document import Document, Page
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.financials.prose import Sentence, operations, quantities_in, says, sentences_with, years_in
from jarvis_assets.financials.records import Filing, Guidance, Unit
from jarvis_assets.financials.statements import Setting

_HEADING = re.compile(r"(?im)^[^\n.]{0,24}(?:outlook|guidance):?$")
_LISTED_LINES = 14
_QUARTER = re.compile(r"(?i)\b(first|second|third|fourth)[ -]quarter|\bQ([1-4])\b|第?([一二三四])季度")
_ORDINALS = ("first", "1", "一", "second", "2", "二", "third", "3", "三", "fourth", "4", "四")
_OTHER_PERIOD = r"\bhalf\b|\b[12]H|\bH[12]\b|months|quarter|through|半年|季度|\d月|期间|累计"
_WHOLE_YEAR = r"全年|full[ -]year"
_SUPERSEDED = re.compile(r"[从由][^,;]{2,24}?(?:[上下]调|调整|提高)[至为到]")
_PLAIN_LEAD = re.compile(
    r"(?i)(?:^|[,;:、年度]|实现|完成|整体|公司|预计|\d|\b(?:expect\w*|anticipat\w+|forecasts?|target\w*|an?|total|year|our|and|that|for"
    r"|consolidated|group|annual))\s?$"
)
_QUALIFIER = re.compile(
    rf"(?i)(?:(?!(?:expects?|and|of|to|for|in|our|the) )[a-z-]+ ){{1,2}}$|(?:(?![年现计]){IDEOGRAPH}){{1,8}}$"
)
_LINK = re.compile(
    r"(?i)(?:\s|[:(+]|\b(?:is|are|will|expected|guidance|to|be|of|in|the|a|range|between|from|approximately|about|around|at|least|most"
    r"|more|less|than|up|over|by|for|fiscal|year|fy\d*|20\d\d|grow(?:th)?|increase|decline|decrease|reach|total)\b"
    r"|[较比]上?一?年度?|同比|增长率?|增速|下降|预计|目标|力争|达到?|为|约|在|不[低少超高]于?过?|超过|突破|人民币|将)*"
)
_RANGE = re.compile(r"\s?(?:-|–|—|~|to|and|至|到)?\s?")
_GROWS, _FALLS = r"grow|increase|\bup\b(?! to)|增长|增速", r"decline|decrease|下降"
_AT_LEAST, _AT_MOST = (
    r"least|more than|\bover\b|不[低少]于|(?<!不)超过|突破|以上",
    r"most|less than|up to|不超过|不高于|以内",
)


def guidance_of(document: Document, setting: Setting) -> list[Guidance]:
    found: dict[object, Guidance] = {}
    for page in document.pages:
        for sentence, lead in _statements(page):
            for item in _guided(sentence, lead, setting):
                found.setdefault(
                    (item.metric or item.name.lower(), item.period_start, item.period_end, item.growth), item
                )
    return list(found.values())


def _statements(page: Page) -> Iterator[tuple[Sentence, str]]:
    """Forward-looking sentences, and each line of a list under a heading such as "2025 Outlook", with that heading."""
    headed = any(word in page.text for word in ("utlook", "uidance", "OUTLOOK", "GUIDANCE"))
    for heading in _HEADING.finditer(page.text) if headed else ():
        lines = re.compile(".+").finditer(page.text, heading.end())
        for _, line in zip(range(_LISTED_LINES), lines, strict=False):
            if len(line[0]) > 90:
                break
            yield Sentence(page, *line.span()), heading[0]
    yield from ((sentence, "") for sentence in sentences_with(operations().guidance_cues, page))


def _guided(sentence: Sentence, lead: str, setting: Setting) -> Iterator[Guidance]:
    text, words = sentence.text, operations()
    if not (period := _period(f"{lead} {text}", setting)) or not says(words.forward, f"{lead} {text}"):
        return
    if says(words.not_guidance, text) or says(words.others, text):
        return
    text = _SUPERSEDED.sub("为", text)
    for subject in re.finditer("|".join(f"(?P<{key}>{name})" for key, name in words.guided.items()), text, re.I):
        before, after = text[: subject.start()], text[subject.end() :]
        # What a sentence says before it turns to the future is an actual.
        if (lead or says(words.forward, text[: subject.end() + 30])) and (stated := _stated(after, setting.filing)):
            key = str(subject.lastgroup)
            qualifier = None if _PLAIN_LEAD.search(before) else _QUALIFIER.search(before)
            known = not qualifier and (key in catalogue().metrics or key in catalogue().ratios)
            if amounts := _amounts(key, *stated):
                name = {"metric": key if known else None, "name": (qualifier[0] if qualifier else "") + subject[0]}
                yield Guidance.model_validate(sentence.printed(setting.filing) | name | period | amounts)


def _period(text: str, setting: Setting) -> dict[str, object] | None:
    """The one year that it names, or a quarter of that year."""
    calendar = setting.calendar
    years = set(years_in(re.sub(r"(?i)(?:compared (?:to|with)|versus|over|[较比])[a-z ]{0,12}20\d\d", "", text)))
    if not years and calendar.months not in (None, 12) and says(_WHOLE_YEAR, text):
        years = {calendar.year_name + 1}
    quarter = _QUARTER.search(text)
    if len(years) != 1 or says(_OTHER_PERIOD, _QUARTER.sub("", text, count=1)) or (quarter and says(_WHOLE_YEAR, text)):
        return None
    number = _ORDINALS.index("".join(filter(None, quarter.groups())).lower()) // 3 + 1 if quarter else 4
    end = calendar.earlier(calendar.year_end(years.pop()), 12 - 3 * number)
    return setting.period(end, 3 if quarter else 12) if (end - calendar.period_end).days > 31 else None


def _stated(text: str, filing: Filing) -> tuple[str, Quantity, Quantity] | None:
    """The words around the number that directly follows a measure's name, and the two ends of its range."""
    link = _LINK.match(text)
    start = link.end() if link else 0
    rest = re.sub(r"(?<=[\d%])[-–—~](?=[$£€\d])", " to ", text[start : start + 70])
    if not (quantities := quantities_in(rest, filing)) or quantities[0].start > 0:
        return None
    low, *later = quantities
    high = later[0] if later and _RANGE.fullmatch(rest, low.end, later[0].start) else low
    if high.power > low.power == 0:
        low = replace(low, value=low.value.scaleb(high.power))
    unit, tail = low.unit or high.unit, rest[high.end :]
    if re.match(r" ?(?:cents|pence|p)\b", tail):
        low, high, unit = replace(low, value=low.value / 100), replace(high, value=high.value / 100), filing.currency
    if unit is None or high.unit not in (None, unit) or high.value < low.value or re.match(" ?(?:to|of) ", tail):
        return None
    return text[:start] + tail[:2], replace(low, unit=unit), high


def _amounts(key: str, words: str, low: Quantity, high: Quantity) -> dict[str, object] | None:
    known = catalogue().metrics.get(key) or catalogue().ratios.get(key)
    unit = known.unit if known else Unit.PER_SHARE if key == "per_share" else Unit.MONEY
    falls = says(_FALLS, words)
    growth = falls or says(_GROWS, words)
    in_percent = low.unit == PERCENT
    is_money = str(low.unit).isupper() and (unit is Unit.PER_SHARE or abs(high.value) >= 10_000)
    if not (in_percent and growth != (unit is Unit.PERCENT)) and not (
        is_money and not growth and unit is not Unit.PERCENT
    ):
        return None
    ends: list[Decimal | None] = [
        None if says(_AT_MOST, words) else low.value,
        None if says(_AT_LEAST, words) else high.value,
    ]
    if falls:
        ends = [None if end is None else -end for end in reversed(ends)]
    low_end, high_end = (None if end is None else Decimal(plain_number(end)) for end in ends)
    kind = {"unit": Unit.PERCENT} if in_percent else {"unit": unit, "currency": low.unit}
    return {"low": low_end, "high": high_end, "growth": growth, **kind}

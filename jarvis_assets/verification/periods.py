"""Periods as statements and table headers write them, put together from years, dates, lengths and quarters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from jarvis_assets.core.dates import find_dates
from jarvis_assets.core.text import blanked

_WEEK_SLACK = 7
"""Days. Years of 52 or 53 weeks end near, not on, the same date."""


@dataclass(frozen=True)
class Span:
    """The period of a value in a source."""

    end: date
    months: int | None
    """0 for a balance on one day, None where the source does not say."""
    fiscal_year: int
    elapsed: int
    """Months of the fiscal year that had passed at the end: 12 at the year's end."""


@dataclass(frozen=True)
class When:
    """A period as written. What is not written is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None
    elapsed: int | None = None
    years_back: int | None = None
    """Counted from the period under discussion: 1 for "a year earlier"."""
    months_back: int | None = None
    same_part: bool | None = None
    """It is "the same period" of another year."""

    @property
    def order(self) -> tuple[int, int]:
        return self.year or 0, self.month or self.elapsed or 12

    @property
    def is_bare_year(self) -> bool:
        return not (self.month or self.months or self.elapsed)

    def joined(self, other: "When") -> "When | None":
        """Both as one period, unless they give the same part twice."""
        given = {field.name: value for field in fields(other) if (value := getattr(other, field.name)) is not None}
        clashes = [name for name, value in given.items() if getattr(self, name) not in (None, value)]
        return None if clashes or (self.year and other.year) else replace(self, **given)

    def shaped_like(self, other: "When") -> "When":
        return replace(other, year=self.year) if self.is_bare_year else self

    def seen_from(self, current: "When") -> "When":
        """Resolves "the prior year" and a quarter without a year."""
        if self.year or not current.year:
            return self
        if self.months_back:
            year, month = divmod(current.year * 12 + current.order[1] - 1 - self.months_back, 12)
            if current.months != self.months_back:
                return self
            return When(year, month + 1, months=3) if current.month else When(year, months=3, elapsed=month + 1)
        dated = replace(self, year=current.year - (self.years_back or 0), years_back=None, same_part=None)
        if (
            dated.months and dated.months < 12 and not dated.elapsed and not current.is_bare_year
        ):  # "the prior-year quarter"
            return replace(current, year=dated.year, months=dated.months)
        return dated.shaped_like(current)

    def measured_from(self, current: "When") -> "When":
        """As the base of a comparison, a bare year means the same part of that year."""
        return self.shaped_like(current) if self.year else self.seen_from(current)

    def covers(self, span: Span) -> bool:
        if self.year is None:
            return False
        if self.month:
            near = date(self.year, self.month, min(self.day or 28, 28)).toordinal() + max((self.day or 28) - 28, 0)
            # A day may close a period of any length, but "in December" is that month alone.
            same_length = not span.months or (span.months == self.months if self.months else self.day is not None)
            return same_length and abs(span.end.toordinal() - near) <= _WEEK_SLACK
        ends_then = (span.fiscal_year, span.elapsed) == (self.year, self.elapsed or self.months or 12)
        return ends_then and (not span.months or span.months == (self.months or self.elapsed or 12))


def period_label(span: Span) -> str:
    return (
        f"FY{span.fiscal_year}" if span.months == 12 else f"{span.months}M {span.end}" if span.months else str(span.end)
    )


_COUNTS = {"three": 3, "six": 6, "nine": 9, "twelve": 12, "三": 3, "六": 6, "九": 9, "十二": 12}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "一": 1, "二": 2, "三": 3, "四": 4}
_NOT_A_YEAR = r"(?![\d%]|[.,]\d|[ ]?(?:[万亿元人名股家个户吨]|千|百万|美元|million|billion|thousand|percent))"
_ATOMS = re.compile(
    rf"""(?P<prior_end>(?:上一?年|去年)度?[年]?[末底]|(?<!\d年)(?:本?年初|期初)
            |(?:prior|previous|last)[ ](?:fiscal[ ])?year[ -]end
            |(?:start|beginning)[ ]of[ ]the[ ](?:fiscal[ ])?year|end[ ]of[ ](?:the[ ])?(?:prior|previous|last)[ ]year)
    |(?P<prior>(?:上一?个?(?:会计|财)?年度?|去年|前一年度?|上期|一年前)(?:同期)?
            |\b(?:prior|previous|preceding|last)[ -](?:fiscal[ ])?year\b
            |\b(?:a|one|the)[ ]year[ -](?:earlier|ago|before)\b|\byear[ -](?:ago|earlier)\b
            |\bpcp\b|\b(?:prior|previous)[ ](?:corresponding|comparable|comparative)[ ]period\b)
    |(?P<prior_quarter>环比|上一?个?季度?|\b(?:prior|previous|preceding)[ ]quarter\b|\bsequentially\b
            |\bquarter[ -]o(?:n|ver)[ -]quarter\b|\bq(?:o|/|-o-)q\b)
    |(?P<same>同期|\b(?:same|corresponding|comparable)[ ](?:period|quarter|time)\b)
    |(?P<current>本?报告期[内末]?|本期末?|期末|本年度?|今年|当年|当期|同年
            |\b(?:this|that|current|same)[ ](?:fiscal[ ])?(?:year|period|date)\b)
    |(?P<to_date>前[三3]个?季度?|(?<![a-z])q1[-~]q?3
            |(?<![\w$£€.])9m(?=\d\d|fy|[ ](?:20\d\d|fy))|1[-~—至](?P<to_month>[369]|12)月)
    |(?P<half>[上下]半年|半年度?(?!报)|中期(?![票借])|\b(?:first|second|1st|2nd)[ -]half\b
            |(?<![a-z])h[12](?!\d(?!\d))|\b[12]h(?![a-eg-z]))
    |(?:第|单)?(?P<quarter_zh>[一二三四1-4])季度?|(?<![a-z])q(?P<quarter_q>[1-4])|\b(?P<quarter_n>[1-4])q
    |(?:(?<=[1-4][hq])|(?<=[hq][1-4])|(?<=9m))(?:[ ]?['’]|[ ](?=[12]\d(?![\d.,%]|[ ]?[mb]))|)
            (?P<year_after>(?:20)?[0-3]\d)(?![\d%]|\.\d)[ae]?\b
    |(?<![\d.])(?P<year_before>[12]\d)(?=q[1-4]|h[12]|[ae](?![a-z]))[ae]?
    |\b(?P<quarter_en>first|second|third|fourth|[1-4](?:st|nd|rd|th))[ -](?:fiscal[ ])?quarter\b
    |(?:\bfirst[ ])?(?<![a-z\d])(?P<count>three|six|nine|twelve|[369三六九]|12|十二)[ -]?(?:months?\b|个月)
    |\b(?P<weeks>1[34]|2[67]|39|40|5[23])[ -]weeks?\b
    |\bcy(?P<calendar>(?:20)?\d\d)\b
    |(?:(?<=fy\d\d[-–])|(?<=20\d\d[-–/]))(?P<last_year>[123]\d)\b(?![.,%/-]\d|%)
    |(?P<quarter>\bquarter(?:ly|s)?\b|单季度?|当季|本季度?)
    |(?P<year_end>年[末底]|(?<=年)[末底]|\byear[ -]end\b|
            \bend(?:-|[ ]of[ ])(?=fy|20\d\d))
    |(?P<whole>全年|\bfull[ -]year\b|\b(?:fiscal[ ])?years?(?=[ ]end(?:ed|ing))|(?<=止)年度)
    |(?:(?<![a-z])|(?<=\d[hqm]))(?:fye?|ye|fiscal(?:[ ]year)?|financial[ ]year)[ ]?['’]?
            (?:(?:20)?\d\d/(?=\d\d\b))?(?P<fiscal>(?:19|20)?\d\d)(?!\d)(?:[ae]\b)?
    |(?<![\d$¥€£.])(?<!\d,)(?P<year>(?:19|20)\d\d){_NOT_A_YEAR}
            (?:[ ]?(?:financial[ ]year|财年|财政年度|年度|年(?![末底])|[ae]\b))?
    |(?<![\d.])(?P<short>[012]\d)(?:财年|年(?=[度末底上下第一二三四前全营净归总实公收毛扣qh]))""",
    re.VERBOSE | re.ASCII,
)
_CLOSES_A_MONTH = re.compile(r"\b(?:at|as of|end(?:ed|ing| of)?)[ -]$")
_BETWEEN_PARTS = re.compile(
    r"(?:[\s'’的度止末底-]|\b(?:of|in|the|fiscal|year|periods?|ended|ending|on|for)\b)*", re.ASCII
)


def find_periods(text: str) -> list[tuple[int, int, When]]:
    """Spans and periods in lower-case, half-width, simplified text."""
    found: list[tuple[int, int, When]] = []
    for start, end, when in sorted(_atoms(text), key=lambda atom: atom[0]):
        # "2023-24" is one fiscal year, named after its end.
        if found and end - start == 2 and start - found[-1][1] == 1 and found[-1][2].year == (when.year or 0) - 1:
            found[-1] = (found[-1][0], end, when)
            continue
        adjoins = found and start - found[-1][1] < 30 and _BETWEEN_PARTS.fullmatch(text, found[-1][1], start)
        if adjoins and (both := found[-1][2].joined(when)):
            found[-1] = (found[-1][0], end, both)
        else:
            found.append((start, end, when))
    return found


def _atoms(text: str) -> Iterator[tuple[int, int, When]]:
    dates = [mention for mention in find_dates(text) if mention.month]
    for mention in dates:
        opening = _CLOSES_A_MONTH.search(text, max(mention.start - 8, 0), mention.start)
        closes = opening or text[mention.end : mention.end + 1] in ("末", "底")
        yield mention.start, mention.end, When(mention.year, mention.month, mention.day or (31 if closes else None))
    for match in _ATOMS.finditer(blanked(text, ((mention.start, mention.end) for mention in dates))):
        yield match.start(), match.end(), _atom({name: value for name, value in match.groupdict().items() if value})


_FIXED: dict[str, dict[str, Any]] = {
    "prior_end": {"years_back": 1, "elapsed": 12},
    "prior": {"years_back": 1},
    "prior_quarter": {"months_back": 3},
    "same": {"same_part": True},
    "current": {"years_back": 0},
    "quarter": {"months": 3},
    "year_end": {"elapsed": 12},
    "whole": {"months": 12},
}


def _atom(parts: dict[str, str]) -> When:
    name, written = next(iter(parts.items()))
    if name in _FIXED:
        return When(**_FIXED[name])
    if name == "to_date":
        months = int(parts.get("to_month", 9))
        return When(months=months, elapsed=months)
    if name == "half":
        return When(months=6, elapsed=12 if re.search("下|2|second", written) else 6)
    if name.startswith("quarter"):
        quarter = _ORDINALS.get(written) or int(written[0])
        return When(months=3, elapsed=3 * quarter)
    if name == "calendar":
        return When(2000 + int(written[-2:]), 12, 31, 12)
    if name == "count":
        return When(months=_COUNTS.get(written) or int(written))
    if name == "weeks":
        return When(months=3 * round(int(written) / 13))
    return When(int(written) + 2000 * (len(written) == 2))

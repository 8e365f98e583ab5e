"""Dates in Chinese and English text, and dates as people type them. A day that is not written is never supplied."""

import calendar
import re
from dataclasses import dataclass
from datetime import date
from functools import cache

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.text import fold_width
from resources.wording.messages import Message

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = (
    r"Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?"
)
_CHINESE_DIGITS = str.maketrans("〇○零ОΟOo一二三四五六七八九", "0000000123456789")
_YEAR = r"(?:19|20)\d\d"
_SMALL = r"\d{1,2}|[一二三]?十[一二三四五六七八九]?|[一二三四五六七八九]"
_GAP = r"[\s_]{0,4}"
_SPELLINGS = (
    rf"(?<![\d.])(?P<y>{_YEAR}|(?:二[〇○零ОΟOo0]|一九)[〇○零ОΟOo0一二三四五六七八九]{{2}}){_GAP}年"
    rf"(?:{_GAP}(?P<m>{_SMALL}){_GAP}月(?:{_GAP}(?P<d>{_SMALL}){_GAP}[日号])?)?",
    rf"(?<![\dA-Za-z./-])(?P<y>{_YEAR})(?P<mark>[-/.])(?P<m>\d{{1,2}})(?P=mark)(?P<d>\d{{1,2}})(?!\d|[-/.]\d)",
    rf"(?i:\b(?P<d>\d{{1,2}})(?:st|nd|rd|th)?[\s-]{{1,3}}(?P<m>{_MONTH_NAME})\.?,?[\s-]{{1,3}}(?P<y>{_YEAR})\b)",
    rf"(?i:\b(?P<m>{_MONTH_NAME})\.?(?:\s{{1,3}}(?P<d>\d{{1,2}})(?:st|nd|rd|th)?)?(?:,\s{{0,3}}|\s{{1,3}})(?P<y>{_YEAR})\b)",
)


@dataclass(frozen=True, slots=True)
class DateMention:
    """A day, a month or (written as 2024年) a year, and where it stands in the text."""

    start: int
    end: int
    year: int
    month: int | None = None
    day: int | None = None

    @property
    def exact(self) -> date | None:
        return date(self.year, self.month, self.day) if self.month and self.day else None

    @property
    def first_day(self) -> date:
        return date(self.year, self.month or 1, self.day or 1)

    @property
    def last_day(self) -> date:
        month = self.month or 12
        return date(self.year, month, self.day or calendar.monthrange(self.year, month)[1])


def find_dates(text: str) -> list[DateMention]:
    """Dates in reading order. Impossible ones (2月30日) and ambiguous ones (03/04/2025) are left out."""
    text = fold_width(text)
    if not any(century in text for century in ("20", "19", "年")):
        return []
    matches = sorted((match for spelling in _spellings() for match in spelling.finditer(text)), key=re.Match.start)
    mentions, covered = [], 0
    for match in matches:
        if match.start() < covered:
            continue
        covered = match.end()
        year, month, day = int(match["y"].translate(_CHINESE_DIGITS)), _number(match["m"]), _number(match["d"])
        if (month is None or 1 <= month <= 12) and (day is None or _real(year, month or 0, day)):
            mentions.append(DateMention(match.start(), match.end(), year, month, day))
    return mentions


def parse_date(text: str) -> date:
    """The one day that a person typed. A time of day after it is ignored."""
    typed = fold_width(text).strip().removeprefix("\ufeff")
    typed = re.sub(r"(?<=[\d日号])[T ] ?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[+-]\d\d:?\d\d)?$", "", typed)
    readings = _readings(typed)
    if len(readings) > 1:
        first, second = sorted(readings)
        raise InputError(Message("typed.ambiguous_day", typed=text, first=first, second=second))
    if not readings:
        raise InputError(Message("typed.no_day", typed=text[:60]))
    return readings.pop()


def _readings(typed: str) -> set[date]:
    mark = r" ?[-/.年月 ] ?"
    if match := re.fullmatch(rf"({_YEAR})(\d\d)(\d\d)", typed) or re.fullmatch(
        rf"({_YEAR}){mark}(\d{{1,2}}){mark}(\d{{1,2}}) ?[日号.]?", typed
    ):
        days = [_real(*map(int, match.groups()))]
    elif match := re.fullmatch(rf"(\d{{1,2}})[-/.](\d{{1,2}})[-/.]({_YEAR})", typed):
        first, second, year = map(int, match.groups())
        days = [_real(year, first, second), _real(year, second, first)]
    else:
        days = [mention.exact for mention in find_dates(typed) if (mention.start, mention.end) == (0, len(typed))]
    return {day for day in days if day}


@cache
def _spellings() -> list[re.Pattern[str]]:
    return [re.compile(spelling) for spelling in _SPELLINGS]


def _number(written: str | None) -> int | None:
    return None if written is None else ordinal(written)


def ordinal(written: str) -> int:
    """Of a month's name, or a numeral such as 十二 or 二〇二四."""
    if (name := written[:3].casefold()) in _MONTHS:
        return _MONTHS.index(name) + 1
    if written.isdecimal() or written[0] in "一二三四五六七八九十":
        tens, ten, ones = written.translate(_CHINESE_DIGITS).rpartition("十")
        return (int(tens or 1) * 10 if ten else 0) + int(ones or 0)
    return 0


def _real(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None

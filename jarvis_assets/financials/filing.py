"""A filing's particulars: what period it covers and when it was signed."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import PurePath

from jarvis_assets.core.dates import find_dates
from jarvis_assets.documents.document import Document
from jarvis_assets.documents.tables.folding import folded
from jarvis_assets.documents.tables.headed import YEAR_END, HeadedTable, Heading
from jarvis_assets.documents.tables.lines import is_chinese
from jarvis_assets.financials.company import company_of
from jarvis_assets.financials.fiscal import FiscalCalendar, is_month_end, month_end, months_before
from jarvis_assets.financials.records import Filing

FRONT_CHARACTERS = 30_000
SIGNED_WITHIN_DAYS = 200

_SHORT_NAMES = re.compile(
    r"(?:股票简称|证券简称|公司简称|中文简称|股票代码|证券代码|公司代码)[: |]{1,3}(?!股票|变更)([*\w]{2,8})"
)
_CHINESE_PERIOD = re.compile(r"(20\d\d) ?年? ?(半年度?|第?[一三]季度|年?度)报告")
_CHINESE_MONTHS = {"半": 6, "一": 3, "三": 9}
_ENDED = re.compile(
    r"for\s+the\s+(?P<length>fiscal\s+year|year|quarterly\s+period)\s+ended:?\s+(?P<day>[^\n]{8,30})"
    r"|截至(?P<zh>[^\n止]{8,18})止之?(?P<zh_length>年度|[六6] ?个月|[九9] ?个月)",
    re.I,
)
_COVER = re.compile(r"(?i)(?:annual|quarterly)\s+report\s+(?:pursuant|under)|^.{0,200}annual report")
_SIGNED = re.compile(
    r"(?:^|\bDated?:? |签署日期[: ]?|报[送出]日期[: ]?|(?:北京|上海|香港|深圳)[ ,]{1,2})"
    r"(?P<day>[A-Z][a-z]{2,8} \d\d?, 20\d\d|\d\d? [A-Z][a-z]{2,8} 20\d\d"
    r"|[\d二][\d 〇○零一二三四五六七八九十年月]{8,16}日)(?= ?$| By| /s/)"
    r"|于 ?(?P<approved>20[\d 年月]{6,14}日)[^\n。]{0,12}批准",
    re.M,
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z.]{0,6}"
_DAY = re.compile(rf"(?:{_MONTH}\s\d\d?,|\d\d?\s{_MONTH})\s20\d\d\Z")
_YEAR = re.compile(r"20\d\d(?<=[,a-z.]\s....)")
_LONGEST_DAY = 14
_PERIOD_IN_TEXT = re.compile(
    rf"(?P<length>[Hh]alf.[Yy]ear|[Yy]ear|[Qq]uarter|(?:[Ss]ix|[Nn]ine|[Tt]hree|[Tt]welve|12)\s[Mm]onths|(?:5[23]|2[67]).[Ww]eeks?)s?\s(?:period\s)?"
    rf"(?:[Ee]nded|to)\s(?:on\s)?(?P<day>{_MONTH}\s\d\d?,\s20\d\d|\d\d?(?:st|th)?\s{_MONTH},?\s20\d\d)"
)
_FISCAL_YEAR = re.compile(r"[Ff]iscal (?:[Yy]ear )?(20\d\d)")
_LENGTHS = {"ha": 6, "si": 6, "26": 6, "27": 6, "ni": 9, "th": 3, "qu": 3}


def calendar_of(document: Document, tables: list[HeadedTable]) -> FiscalCalendar | None:
    """From the cover or, in an excerpt or a spreadsheet, from the tables' headings. None if neither names a period."""
    dated = [table for table in tables if len(table.heading.years) > 1]
    headings = [_actual(table.heading) for table in [table for table in dated if len(table.rows) > 1] or dated]
    headings = [heading for heading in headings if heading.years]
    end, months = _period_on_cover(document)
    if end is None and not is_chinese(document):
        end, months = _period_in_text(document)
        days = Counter(filter(None, map(_latest_day, headings)))
        if end and any(count > days[end] and (day - end).days > 31 for day, count in days.items()):
            end = months = None
    end = end or _latest_headed(headings, document) or _named_year(document)
    if end is None:
        return None
    months = months or _months_headed(headings, end)
    name = months_before(end, (months or 12) % 12).year
    bare = Counter(max(year for year, _ in heading.years) for heading in headings if not heading.marks)
    if months == 12 and end.month <= 3 and bare.total() < 3:
        bare += Counter(int(year) for page in document.pages for year in _FISCAL_YEAR.findall(page.text))
    if months == 12 and end.month <= 3 and bare[name - 1] > bare[name]:
        name -= 1
    printed = Counter(_days_in(document))
    mentions: Counter[date] = Counter()
    for written, count in printed.items():
        mentions.update({mention.exact: count for mention in find_dates(written) if mention.exact})
    return FiscalCalendar(end, months, name, mentions)


def _days_in(document: Document) -> Iterator[str]:
    """Looks for their years first, which is many times quicker."""
    for page in document.pages:
        for year in _YEAR.finditer(page.text):
            yield from _DAY.findall(page.text, max(year.start() - _LONGEST_DAY, 0), year.end())


def _actual(heading: Heading) -> Heading:
    return replace(heading, years=[year for at, year in enumerate(heading.years) if at not in heading.estimates])


def _front(document: Document) -> str:
    return folded("\n".join(page.text[:FRONT_CHARACTERS] for page in document.pages[:12])[:FRONT_CHARACTERS])


def _period_on_cover(document: Document) -> tuple[date | None, int | None]:
    front = _front(document)
    if not is_chinese(document):
        on_cover = (ended for ended in _ENDED.finditer(front[:4000]) if _COVER.search(front, 0, ended.start()))
        return next(filter(None, map(_period, on_cover)), (None, None))
    # Hong Kong's years end in any month, which only the text says.
    stated = Counter(filter(None, map(_period, _ENDED.finditer(front))))
    if named := _CHINESE_PERIOD.search(front[:3000]):
        year, months = int(named[1]), next((count for word, count in _CHINESE_MONTHS.items() if word in named[2]), 12)
        own = [period for period, _ in stated.most_common() if period[0].year == year and period[1] == months]
        return own[0] if own else (month_end(year, months), months)
    return max(stated, key=lambda period: (2 * stated[period] >= max(stated.values()), period[0]), default=(None, None))


def _period(ended: re.Match[str]) -> tuple[date, int | None] | None:
    days = [mention.exact for mention in find_dates(ended["day"] or ended["zh"]) if mention.exact]
    length = (ended["length"] or ended["zh_length"]).lower()
    months = None if "quarter" in length else 6 if length[0] in "六6" else 9 if length[0] in "九9" else 12
    return (days[0], months) if days else None


def _period_in_text(document: Document) -> tuple[date | None, int | None]:
    """The latest period that the filing keeps speaking of, at its longest."""
    phrases = Counter(match.groups() for page in document.pages for match in _PERIOD_IN_TEXT.finditer(page.text))
    periods: Counter[tuple[date, int]] = Counter()
    for (length, day), count in phrases.items():
        days = (mention.exact for mention in find_dates(" ".join(day.split())) if mention.exact)
        periods.update({(end, _LENGTHS.get(length[:2].lower(), 12)): count for end in days})
    usual = [period for period, count in periods.items() if count >= max(3, max(periods.values()) / 4)]
    return max(usual) if usual else (None, None)


def _named_year(document: Document) -> date | None:
    """The statutory form heads its columns 本期 and 上期, under a line that names the year."""
    named = set(re.findall(r"(20\d\d) ?年度", _front(document)[:300]))
    return date(int(named.pop()), 12, 31) if len(named) == 1 else None


def _latest_headed(headings: list[Heading], document: Document) -> date | None:
    """The latest day that heads a fair share of the tables. A lone later one is a forecast or a maturity."""
    days = Counter(day for heading in headings if (day := _latest_day(heading)))
    if not days:
        years = Counter(max(year for year, _ in heading.years) for heading in headings)
        if not years:
            return None
        year = years.most_common(1)[0][0]
        written = (day for day in _days_in(document) if day.endswith(str(year)))
        ends = Counter(
            day.exact for text in written for day in find_dates(text) if day.exact and is_month_end(day.exact)
        )
        return next((day for day, count in ends.most_common(1) if count > 2), date(year, 12, 31))
    return max(day for day, count in days.items() if count >= max(days.values()) / 4)


def _latest_day(heading: Heading) -> date | None:
    marks = heading.marks[-len(heading.years) :]
    years = [year for year, _ in heading.years]
    pairs = zip(years, marks, strict=True) if len(marks) == len(years) else [(max(years), mark) for mark in marks[:1]]
    days = []
    for year, mark in pairs:
        if mark is YEAR_END:
            days.append(date(year, 12, 31))
        elif 1 <= mark.month <= 12:
            last = month_end(year, mark.month)
            days.append(last.replace(day=min(mark.day or 31, last.day)))
    return max(days, default=None)


def _months_headed(headings: list[Heading], end: date) -> int | None:
    lengths: Counter[int] = Counter()
    for heading in headings:
        if _latest_day(heading) == end:
            spans = {*heading.lengths, *(mark.months for mark in heading.marks if mark.months)}
            lengths.update(spans & {3, 6, 9, 12})
    closing = {mark.month for heading in headings if _latest_day(heading) == end for mark in heading.marks if mark.day}
    if not lengths and any(1 < abs(month - end.month) < 11 for month in closing):
        # Quarter ends side by side. If December is among them, the year is taken to end with it.
        return end.month if 12 in closing else None
    if not lengths:
        return 12 if end.month == 12 or not any(heading.lengths for heading in headings) else None
    return max(length for length, count in lengths.items() if count >= max(lengths.values()) / 4)


def filing_of(document: Document, calendar: FiscalCalendar | None, currency: str | None) -> Filing:
    front = _front(document)
    chinese = is_chinese(document)
    aliases = _SHORT_NAMES.findall(front) if chinese else [document.on_cover("TradingSymbol")]
    return Filing(
        file=document.name,
        digest=document.digest,
        company=company_of(document, front, chinese) or PurePath(document.name).stem,
        aliases=tuple(dict.fromkeys(filter(None, aliases))),
        language="zh" if chinese else "en",
        currency=currency,
        period_end=calendar.period_end if calendar else None,
        months=calendar.months if calendar else None,
        fiscal_year=calendar.year_name if calendar and calendar.months == 12 else None,
        filed=_signed(document, calendar.period_end) if calendar else None,
    )


def _signed(document: Document, period_end: date) -> date | None:
    years = re.compile(f"{period_end.year}|{period_end.year + 1}|二")
    lines = (line for page in document.pages for line in filter(years.search, page.text.split("\n")))
    signatures = filter(None, (_SIGNED.search(folded(line[-300:])) for line in lines))
    days: Counter[date] = Counter()
    for text, count in Counter(match["day"] or match["approved"] for match in signatures).items():
        for mention in find_dates(text):
            if mention.exact and 7 < (mention.exact - period_end).days <= SIGNED_WITHIN_DAYS:
                days[mention.exact] += count
    # Auditors and officers may sign on different days, and too late a date is the safer mistake.
    return max((day for day, count in days.items() if 3 * count >= max(days.values())), default=None)

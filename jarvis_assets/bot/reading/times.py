"""The days and periods in a question. Takes mended text whose numbers are digits."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from jarvis_assets.core.dates import ordinal

Parts = Mapping[str, str | None]
Span = tuple[date, date]

_LONGEST_DAYS = 40 * 365
_WEEKDAYS = ("mon一1", "tue二2", "wed三3", "thu四4", "fri五5", "sat六6", "sun日天7")
_SHIFTS = {"this": 0, "current": 0, "last": -1, "previous": -1, "next": 1, "coming": 1}
_SHIFTS |= {"这": 0, "本": 0, "今": 0, "上": -1, "去": -1, "上上": -2, "前": -2, "下": 1, "明": 1, "下下": 2}
_NAMED_DAYS = {"大前天": -3, "前天|day before yesterday": -2, "昨[天日晚儿]|yesterday|last night": -1}
_NAMED_DAYS |= {"后天|day after tomorrow": 2, "明[天日早晚儿]|tomorrow": 1}
_NAMED_DAYS |= {"今[天日早晚儿]|现在|目前|当前|today|tonight|this morning|overnight|(?<![a-z])now(?![a-z])": 0}
_FEASTS = {
    ("christmas eve", "平安夜"): (12, 24),
    ("christmas(?: day)?", "圣诞节?"): (12, 25),
    ("new year'?s eve", "跨年"): (12, 31),
    ("new year'?s?(?: day)?", "元旦"): (1, 1),
    ("valentine'?s(?: day)?", "情人节"): (2, 14),
    ("national day|golden week", "国庆节?"): (10, 1),
    ("singles'? day", "双11"): (11, 11),
}
_UNITS = {
    "d|days?|天|日|个交易日|trading days?": relativedelta(days=1),
    "weeks?|个?(?:周|星期|礼拜)": relativedelta(weeks=1),
    "fortnights?": relativedelta(weeks=2),
    "m|months?|个多?月|月": relativedelta(months=1),
    "quarters?|个?季度": relativedelta(months=3),
    "y|years?|年": relativedelta(years=1),
    "decades?": relativedelta(years=10),
}
_PLAINER = {
    r"半个?多?月": "15天",
    r"1年半": "18个月",
    r"(?<![上下])半年|half (?:a )?year": "6个月",
    r"\b(?:a )?couple(?: of)?(?= (?:day|week|month|year))": "2",
    r"\b(?:a )?(?:few|several)(?= days)|(?<=[这近前])[几些](?=天)|(?<=[这前])2(?=天)": "7",
    r"\b(?:a )?(?:few|several)(?= (?:week|month|year))|(?<=[这近前去])几(?=个月|周|年)": "3",
    r"(?:this|same) (?:time|day) last year|去年的?(?:这个?时候|这会儿?|今天|同期|现在)": "1 year ago",
    r"(?:this|same) (?:time|day) last month|上个?月的?(?:这个?时候|今天|同期)": "1 month ago",
    r"(?:this|same) (?:time|day) last week|上周的?(?:这个?时候|今天|同期)": "1 week ago",
    r"year.to.date|\bytd\b|(?<![去明前\d])(?:今年|开年|年初)(?:以来|至今)|年内(?<!\d年内)(?<!月年内)": " this year ",
    r"\b(?:all|(?:for|in|over) the whole|(?<=est )(?:\w+ )?(?:of|for) the) (?=(?:week|month|quarter|year)\b)": "this ",
    r"\bmonth.to.date\b|\bmtd\b|(?<![\d个下上本这])月内|当月": " this month ",
    r"(?<![\d年])全年": "今年",
    r"\blast day of": "end of",
    r"(?<=月)的?最后1天": "底",
    r"上1?个交易日|\b(?:last|previous) (?:trading|business) day": "yesterday",
    r"(?<![\d.])51(?=[的那节假期])|劳动节": "5月1号",
    r"\b(?:the )?(?:start|beginning) of (?:the|this) week|(?:本|这)?周初": "这周一",
    r"\b(?:the )?week before last\b": "上上周",
    r"(?:24|48) ?(?:h|hours?|个?小时)(?![a-z])": "past 1 day",
}
# With these, "in 90 days" is the last 90 and not the next.
_LOOKS_BACK = re.compile(
    r"^(?!.*\b(?:due|will|going to|ha(?:s|ve) to|needs?|must|pay|be paid)\b)"
    r".*\b(?:high|low|\w+est|best|worst|been|has|did|was|moved)\b"
)
_UP_TO = re.compile(r" ?(?:to|until|till|through|and|[-~到至]) ?")
_MONTH = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_NOT_MONEY = r"(?![\d%]|\.\d| ?(?:aud|cny|rmb|usd|yuan|dollars|bucks|[澳刀块元美英人]))"
_YEAR = r"(?P<year>19[89]\d|20[0-3]\d)"
_EN_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}{_NOT_MONEY}|(?P<years>last|this|next) year))?"
_ZH_YEAR = r"(?:(?<![\d.近去这])(?P<year>19[89]\d|20[0-3]\d|1[5-9]|2\d) ?|(?P<years>[今去前明]))年(?![前来内后])"
_EN_EDGE = r"(?P<edge>start|beginning|early|mid|middle|end|late)[ -](?:of )?(?:the )?"
_ZH_EDGE = r"(?P<edge>[初底末]|[上中下]旬|中(?![行国银间]))"
_DAY = r"(?<![\d.$])(?P<day>[0-3]?\d)"
_ZH_WEEK = r"(?P<weeks>上上|下下|[上下这本])?个?(?<!\d)(?<!\d个)(?<!每)(?:周|星期|礼拜)"
_EN_WEEKDAY = r"\b(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thur?s?|fri)\b"
_UNIT = rf"(?P<unit>{'|'.join(_UNITS)})(?![a-z元币])"


@dataclass(frozen=True)
class When:
    first: date
    last: date
    """Words that could name the past or the future, such as "3 March", are read here as the past."""
    ahead: date | None = None
    """The day that is meant if the words speak of the future."""
    since: date | None = None
    """The day to compare today with, if not `first`: "cheaper than last month" means than a month ago."""
    is_calendar: bool = False
    """A whole week, month or year, whose change is measured from the close before it."""
    is_vague: bool = False

    def kind(self, today: date) -> str:
        if self.first > today:
            return "future"
        if self.first == self.last:
            return "today" if self.first == today else "date" if self.ahead else "pastday"
        return "period"


def find_times(text: str, today: date) -> tuple[list[When], str]:
    """In reading order, and the text with a mark of its kind in place of each, such as `_pastday`."""
    for spelling, plainer in _PLAINER.items():
        text = re.sub(spelling, plainer, text, flags=re.ASCII)
    if _LOOKS_BACK.search(text):
        text = re.sub(r"\bin (?=(?:\d+|a) (?:day|week|month|year))(?!a day)", "past ", text)
    order = {"month_first": "yes" if re.search("[\u4e00-\u9fff]", text) else None}
    found: list[tuple[int, int, When]] = []
    unanchored: dict[int, Parts] = {}
    for pattern, read in _SPELLINGS:
        for match in pattern.finditer(text):
            parts = match.groupdict() | order
            if "\0" not in text[match.start() : match.end()] and (when := read(parts, today)):
                if not any(parts.get(anchor) for anchor in ("year", "years", "months")) and read is _in_months:
                    unanchored[match.start()] = parts
                # At once, or 前1天 would next be read as a period of its own.
                start, end, when = _beside(text, *match.span(), when, today)
                found.append((start, end, when))
                text = text[:start] + "\0" * (end - start) + text[end:]
    found.sort(key=lambda each: each[0])
    if len(found) == 2 and _UP_TO.fullmatch(text, found[0][1], found[1][0]) and found[1][0] in unanchored:
        # The end of "March 2024 to June" or of "3月1号到15号" is the first such day after the start.
        end_of = _in_months(unanchored[found[1][0]], found[0][2].first)
        if end_of and end_of.ahead and end_of.ahead <= today:
            found[1] = (found[1][0], found[1][1], When(end_of.ahead, end_of.ahead))
    for start, end, when in reversed(found):
        text = f"{text[:start]} _{when.kind(today)} {text[end:]}"
    return [when for _, _, when in found], text


def _beside(text: str, start: int, end: int, when: When, today: date) -> tuple[int, int, When]:
    """For "the day before Christmas" and 国庆前最后一个工作日. A closed day falls back on the rate before it anyway."""
    for way, english, chinese in ((-1, "before", "前"), (1, "after", "后")):
        lead = re.search(rf"(?:last |1st )?(?:working |business |trading )?day {english} $", text[:start])
        tail = re.match(rf"(?:假期)?的?之?{chinese}的?(?:最后|第)?[1一]个?(?:天|工作日|交易日)", text[end:])
        if (lead or tail) and (day := (when.first if way < 0 else when.last) + timedelta(days=way)) <= today:
            ahead = when.ahead and when.ahead + timedelta(days=way)
            return lead.start() if lead else start, end + (tail.end() if tail else 0), When(day, day, ahead)
    return start, end, when


def _nearest(spans: list[Span], today: date, *, is_calendar: bool = False) -> When | None:
    """Of the spans that the words could mean, the last that has begun and the first that has not ended."""
    begun, coming = [span for span in spans if span[0] <= today], [span for span in spans if span[1] >= today]
    if not spans:
        return None
    first, last = begun[-1] if begun else coming[0]
    ahead = coming[0][1] if coming else None
    return When(first, min(last, today) if begun else last, ahead, is_calendar=is_calendar and first != last)


def _edge(parts: Parts, first: date, last: date) -> Span:
    edge, third = parts.get("edge") or "", (last - first) / 3
    if edge in ("start", "beginning", "初"):
        return first, first
    if edge in ("end", "底", "末"):
        return last, last
    if edge in ("mid", "middle", "中"):
        return (first + (last - first) / 2,) * 2
    if edge in ("上半年", "下半年"):
        return (first, first.replace(month=6, day=30)) if edge == "上半年" else (first.replace(month=7), last)
    thirds = {"early": 0, "上旬": 0, "中旬": 1, "late": 2, "下旬": 2}
    return (first + third * thirds[edge], last - third * (2 - thirds[edge])) if edge else (first, last)


def _years(parts: Parts, today: date) -> list[int]:
    if year := parts.get("year"):
        return [int(year) if len(year) == 4 else 2000 + int(year)]
    if shift := parts.get("years"):
        return [today.year + _SHIFTS[shift]]
    return [today.year - 1, today.year, today.year + 1]


def _in_months(parts: Parts, today: date) -> When | None:
    if month := parts.get("month"):
        number = ordinal(month)
        starts = [date(year, number, 1) for year in _years(parts, today) if 1 <= number <= 12]
    else:
        shifts = [_SHIFTS[shift]] if (shift := parts.get("months")) else [-1, 0, 1]
        starts = [today + relativedelta(months=each, day=1) for each in shifts]
    months = [(start, start + relativedelta(day=31)) for start in starts]
    if day := parts.get("day"):
        days = [first.replace(day=int(day)) for first, last in months if 1 <= int(day) <= last.day]
        return _nearest([(each, each) for each in days], today)
    when = _nearest([_edge(parts, *each) for each in months], today, is_calendar=True)
    is_last_month = when and parts.get("months") and when.last < today and not parts.get("edge")
    return replace(when, since=today + relativedelta(months=shifts[0])) if when and is_last_month else when


def _in_figures(parts: Parts, today: date) -> When | None:
    """3/4 is 3 April in English, as Australians write it, and 4 March in Chinese."""
    orders = [(parts["one"], parts["two"]), (parts["two"], parts["one"])][:: -1 if parts["month_first"] else 1]
    readings = (_in_months({**parts, "day": day, "month": month}, today) for day, month in orders)
    return next(filter(None, readings), None)


def _in_years(parts: Parts, today: date) -> When | None:
    years = [(date(year, 1, 1), date(year, 12, 31)) for year in _years(parts, today)]
    if quarter := parts.get("quarter"):
        starts = [first.replace(month=3 * int(quarter) - 2) for first, _ in years]
        years = [(start, start + relativedelta(months=2, day=31)) for start in starts]
    when = _nearest([_edge(parts, *each) for each in years], today, is_calendar=True)
    is_last_year = parts.get("years") in ("last", "去") and not parts.get("edge") and not quarter
    return replace(when, since=today - relativedelta(years=1)) if when and is_last_year else when


def _in_quarters(parts: Parts, today: date) -> When | None:
    first = today + relativedelta(months=3 * _SHIFTS[parts["quarters"] or "this"] - (today.month - 1) % 3, day=1)
    return _nearest([(first, first + relativedelta(months=2, day=31))], today, is_calendar=True)


def _in_weeks(parts: Parts, today: date) -> When | None:
    shift = parts.get("weeks")
    shifts = [_SHIFTS[shift]] if shift else [-1, 0, 1]
    mondays = [today + timedelta(days=7 * each - today.weekday()) for each in shifts]
    if not (weekday := parts.get("weekday")):
        when = _nearest([(each, each + timedelta(days=6)) for each in mondays], today, is_calendar=True)
        return replace(when, since=today + timedelta(weeks=shifts[0])) if when and shifts[0] < 0 else when
    number = next(number for number, names in enumerate(_WEEKDAYS) if weekday[:3] in names)
    if side := parts.get("side"):
        # "Last Friday" is the latest, but 上周五 is that of the week before this one.
        way = -1 if side == "last" else 1
        day = today + timedelta(days=way * ((way * (number - today.weekday()) - 1) % 7 + 1))
        return _nearest([(day, day)], today)
    return _nearest([(each + timedelta(days=number),) * 2 for each in mondays], today)


def _counted(parts: Parts, today: date) -> When | None:
    unit = next(length for spelling, length in _UNITS.items() if re.fullmatch(spelling, parts["unit"] or ""))
    written = parts.get("count") or ""
    count = int(written) if written.isdigit() else 1
    count = min(count, _LONGEST_DAYS // (today + unit - today).days)
    if parts.get("later") or parts.get("left"):
        return _nearest([(today + unit * count,) * 2], today)
    first = today - unit * count
    if parts.get("ago"):
        return When(first, first)
    # "In a day" and "650 a week" name no period.
    if count == 1 and not parts.get("past") and (unit.days == 1 or not written.isdigit()):
        return None
    return When(first, today, None if parts.get("past") else today + unit * count)


def _spring_festival(parts: Parts, today: date) -> When | None:
    import holidays

    days = holidays.country_holidays("CN", years=_years(parts, today), language="zh_CN").get_named("春节", "exact")
    return _nearest([(day, day) for day in sorted(days) if day - timedelta(days=1) not in days], today)


def _feast(month: int, day: int) -> Callable[[Parts, date], When | None]:
    return lambda parts, today: _in_months({**parts, "month": str(month), "day": str(day)}, today)


def _days_on(days: int) -> Callable[[Parts, date], When | None]:
    day = timedelta(days=days)
    return lambda _, today: When(today + day, today + day, today + day if days > 0 else None)


def _back(days: int, *, is_vague: bool) -> Callable[[Parts, date], When | None]:
    return lambda _, today: When(today - timedelta(days=days), today, is_vague=is_vague)


# Longer spellings come first, and what one has read is hidden from the rest.
_READERS: list[tuple[str, Callable[[Parts, date], When | None]]] = [
    (rf"(?<![\d.]){_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)[日号]?", _in_months),
    (rf"(?<![\d.$]){_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d){_NOT_MONEY}", _in_months),
    (r"(?<![\d.])(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark)(?P<year>20[0-3]\d|[12]\d)(?!\d)", _in_figures),
    (
        r"(?<![\d./])(?P<one>\d\d?)(?:/|[.-](?=\d\d? ?(?:[日号]|那天)))(?P<two>\d\d?)(?![\d/]|\.\d) ?[日号]?",
        _in_figures,
    ),
    (
        rf"(?:{_ZH_YEAR}的? ?)?(?<![\d.近])(?P<month>\d\d?) ?月份?"
        rf"(?: ?(?P<day>\d\d?)(?: ?[日号]|{_NOT_MONEY})|{_ZH_EDGE})?",
        _in_months,
    ),
    (rf"(?P<months>上上|下下|[上下这本])个?月份?的?(?:{_DAY}[日号]|{_ZH_EDGE})?", _in_months),
    (r"(?<!个)月(?P<edge>[初底末中])", _in_months),
    (rf"{_DAY}(?:st|nd|rd|th)? ?(?:of )?{_MONTH}{_EN_YEAR}", _in_months),
    (rf"{_MONTH}\.? ?(?:the )?{_DAY}(?:st|nd|rd|th)?{_NOT_MONEY}{_EN_YEAR}", _in_months),
    (
        rf"\b(?:{_EN_EDGE})?(?:last )?(?!(?<!in )(?<!of )(?<!ce )(?<!st )(?<!by )may(?! 20)){_MONTH}{_EN_YEAR}",
        _in_months,
    ),
    (rf"{_DAY}(?:st|nd|rd|th)? (?:of )?(?P<months>last|this|next) month", _in_months),
    (rf"(?<=the ){_DAY}(?:st|nd|rd|th)(?! (?:time|semester|term|bank|week|half|instalment|payment|1|of))", _in_months),
    (rf"{_DAY}号", _in_months),
    (rf"(?:{_ZH_YEAR})?(?:春节|过年)|(?:chinese|lunar) new year|spring festival", _spring_festival),
    *((rf"(?:{english}){_EN_YEAR}", _feast(*day)) for (english, _), day in _FEASTS.items()),
    *((rf"(?:{_ZH_YEAR})?(?:{chinese})", _feast(*day)) for (_, chinese), day in _FEASTS.items()),
    (rf"{_ZH_WEEK}(?P<weekday>[一二三四五六日天]|[1-7](?![\d.]))", _in_weeks),
    (rf"{_EN_WEEKDAY},? (?:of )?(?P<weeks>last|this|next) week", _in_weeks),
    (rf"(?:\b(?P<weeks>last|this|next) week(?:'s| on)? |\b(?P<side>last|next) )?{_EN_WEEKDAY}", _in_weeks),
    (rf"(?:{_ZH_YEAR})?(?:第(?=\d季)|(?<![a-z])q|(?<![近\d])(?=\d季))(?P<quarter>[1-4])(?:季度|(?!\d))", _in_years),
    (rf"(?:{_ZH_YEAR})?(?P<edge>[上下]半年)", _in_years),
    (rf"{_ZH_YEAR}(?:年?(?P<edge>[初底末]))?", _in_years),
    (r"年(?P<edge>[初底末])", _in_years),
    (rf"(?P<past>(?:the|this) (?:last|past)|past|over (?:the|a)) {_UNIT}", _counted),
    (rf"\b(?:{_EN_EDGE})?(?P<months>last|this|next|previous|coming) month", _in_months),
    (rf"\b{_EN_EDGE}month|\bmonth.(?=end)", _in_months),
    (rf"\b(?:{_EN_EDGE})?(?P<years>last|this|next|previous) year", _in_years),
    (rf"\b{_EN_EDGE}(?:year|{_YEAR})", _in_years),
    (r"(?P<quarters>last|this|next|previous|[上下这本])(?: quarter|个?季度)", _in_quarters),
    (r"\b(?P<weeks>last|this|next|previous|coming) week", _in_weeks),
    (r"(?P<weeks>上上|下下|[上下这本])个?(?:周|星期|礼拜)", _in_weeks),
    (rf"(?:(?<=\bin )|(?<=\bsince )|(?<=\bduring )|(?<=\bof )){_YEAR}{_NOT_MONEY}", _in_years),
    (rf"(?<![\d.$])(?P<year>20(?:1[1-9]|2\d)){_NOT_MONEY}", _in_years),
    (
        r"(?:(?P<past>last|past|previous|最近|近|过去|这|前)"
        r"|(?P<later>\bin(?! \d+ \w+ ago)(?! a day)|next|within|未来|接下来|还有|还剩|再过|过))? ?"
        rf"(?P<count>(?<![\d.])\d{{1,3}}|\ban?(?= ))[ -]?{_UNIT}"
        r"(?:(?P<ago> ago| back|之?以?前)|(?P<left> left| from now| away| to go|之?以?后))?",
        _counted,
    ),
    *((name, _days_on(days)) for name, days in _NAMED_DAYS.items()),
    (r"\b(?:all.time|on record|in history)\b|历史|史上|有史以来", _back(_LONGEST_DAYS, is_vague=False)),
    (r"\b(?:lately|recently|recent|these days)\b|最近|近期|近来|这阵子|这段时间", _back(30, is_vague=True)),
]
_SPELLINGS = [(re.compile(spelling, re.ASCII), read) for spelling, read in _READERS]

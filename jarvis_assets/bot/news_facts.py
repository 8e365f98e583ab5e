"""Sentences about central banks, indicators, news and a brief's findings, from what the watch has stored."""

from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import pairwise

from jarvis_assets.bot.reading.times import When
from jarvis_assets.bot.wording import DATA, tell
from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.brief import Brief
from jarvis_assets.fx.decisions import Decision, read_decision
from jarvis_assets.fx.dossier import statement_of
from jarvis_assets.fx.market_records import Article
from jarvis_assets.fx.policy import advice_in
from jarvis_assets.fx.presets import Driver
from jarvis_assets.fx.stories import Story, stories_of, tier_of
from jarvis_assets.fx.wording import in_lines, listed, name_of, signed
from jarvis_assets.store.fx.market import Market
from resources.sources.market.publishers import STATEMENT_TIMES

NEWS_DAYS = 7
STATEMENT_DAYS = 120
MOST_ITEMS = 4
WHY = ("macro", "news")
_LONGEST_HEADLINE = 300


class _Meetings(DataFile):
    calendar: str
    days: tuple[date, ...]


class _Calendars(DataFile):
    banks: dict[str, _Meetings]


def bank_decision(market: Market, bank: str, until: datetime) -> Text:
    """In the bank's own words, which need no checking."""
    who = name_of("source", bank)
    for day, article, decision in _decisions(market, bank, until):
        quote = " ".join(article.text[decision.start : decision.end].split())
        said = tell("fact.decision", bank=who, day=day, quote=quote)
        if decision.change is not None:
            said += tell(f"decision.{decision.change}")
        return _linked(said, article)
    return tell("gap.no_decision", bank=who, days=STATEMENT_DAYS, day=until.date())


def stated_level(market: Market, bank: str, until: datetime) -> tuple[Decimal, ...]:
    return next((decision.level_pct for _, _, decision in _decisions(market, bank, until)), ())


def _decisions(market: Market, bank: str, until: datetime) -> Iterator[tuple[date, Article, Decision]]:
    """Newest first."""
    articles = market.news(until, until, statements_since=until - timedelta(days=STATEMENT_DAYS))
    dated = [(each.published_at, each) for each in articles if each.bank == bank and each.published_at]
    for published_at, article in sorted(dated, key=lambda pair: pair[0], reverse=True):
        if decision := read_decision(article.text):
            yield published_at.astimezone(STATEMENT_TIMES[bank][0]).date(), article, decision


def rates_compared(levels: Mapping[str, tuple[Decimal, ...]]) -> Iterator[Text]:
    """Which of each two banks has the higher rate. A level is one figure, the two ends of a range, or unknown."""
    if unknown := [name_of("source", bank) for bank, level in levels.items() if not level]:
        yield tell("gap.no_comparison", banks=listed(unknown))
    known = sorted((bank for bank in levels if levels[bank]), key=lambda bank: max(levels[bank]), reverse=True)
    for high, low in pairwise(known):
        named = {"high": name_of("source", high), "low": name_of("source", low)}
        figures = {"above": _percentages(*levels[high]), "below": _percentages(*levels[low])}
        least, most = min(levels[high]) - max(levels[low]), max(levels[high]) - min(levels[low])
        key = "fact.higher_rate" if least >= 0 and most > 0 else "fact.level_rates"
        yield tell(key, **named, **figures, gap=_percentages(least, most))


def _percentages(*values: Decimal) -> str:
    return "–".join(dict.fromkeys(f"{value:.2f}" for value in values))


def decisions_between(banks: Collection[str], first: date, last: date) -> list[Text]:
    """Only of the banks whose calendar reaches that far."""
    known = {bank: each.days for bank, each in _meetings().banks.items() if bank in banks and each.days[-1] >= last}
    within = sorted((day, bank) for bank, days in known.items() for day in days if first <= day <= last)
    if not within:
        names = [name_of("source", bank) for bank in known]
        return [tell("fact.no_meetings", first=first, last=last, banks=listed(names))] if known else []
    meetings = [tell("fact.meeting", bank=name_of("source", bank), day=day) for day, bank in within]
    return [tell("fact.meetings", first=first, last=last, meetings=listed(meetings))]


def next_decision(bank: str, today: date) -> Text:
    who = name_of("source", bank)
    if bank == "pboc":
        return tell("fact.next_lpr")
    if (meetings := _meetings().banks.get(bank)) is None:
        return tell("gap.no_calendar", bank=who)
    day = next((day for day in meetings.days if day >= today), None)
    said = tell("fact.next_decision", bank=who, day=day) if day else tell("gap.no_calendar", bank=who)
    return in_lines(said, Text.same(meetings.calendar))


def indicator(market: Market, driver: Driver, until: datetime, since: date | None, asked: When | None) -> Text:
    """With the value at `since` to compare it with, or else that of the driver's usual time before."""
    if not (values := market.indicator(driver.source, driver.key, until.date(), until)):
        return tell("gap.no_indicator", name=driver.name)
    value, unit = values[-1], Text.same("%") if driver.is_interest_rate else driver.unit
    described = {"name": driver.name.capitalized(), "unit": unit, "source": name_of("source", value.source)}
    said = tell("fact.indicator", **described, value=f"{value.value:,.2f}", day=value.observed_on)
    if asked and value.observed_on < asked.first and not driver.is_interest_rate:
        said = tell("gap.none_so_late", day=asked.first) + said
    first = min(since or date.max, value.observed_on - timedelta(days=1 if since else driver.days))
    earlier = market.indicator(driver.source, driver.key, first, until)[0]
    if earlier == value or driver.is_interest_rate or not earlier.value:
        return said
    change = signed(float(value.value / earlier.value - 1) * 100)
    return said + tell("fact.indicator_change", change=change, value=f"{earlier.value:,.2f}", day=earlier.observed_on)


def headlines(market: Market, matches: Callable[[Article], float], until: datetime, days: int) -> list[Text]:
    """The stories that match best. A headline that advises or forecasts is left out."""
    articles = market.news(until - timedelta(days=days), until)
    stories = stories_of(each for each in articles if matches(each) > 0 and not advice_in(each.title))
    stories.sort(key=lambda story: (-matches(story.lead), -story.published_at.toordinal(), tier_of(story.lead)))
    return [_linked(tell("fact.headline", **_described(story)), story.lead) for story in stories[:MOST_ITEMS]]


def findings(brief: Brief, sections: tuple[str, ...], wants: Callable[[str], bool]) -> list[Text]:
    """Only those that the brief showed, with the other side if the evidence disagreed."""
    shown = [each for name in sections for each in brief.sections[name] if each.source_ids and wants(each.category)]
    of_the_whole_move = sections == WHY
    if of_the_whole_move and brief.legs:
        shown.insert(0, brief.legs)
    cited = []
    for finding in shown[:MOST_ITEMS]:
        sources = [brief.dossier.source[source_id] for source_id in finding.source_ids]
        # A source's name is its publisher and then its series, which the finding itself names.
        publishers = (Text(en=each.name.partition(", ")[0], zh=each.name_zh.partition("，")[0]) for each in sources)
        names = listed(list(dict.fromkeys(publishers)))
        cited.append(statement_of(finding) + tell("fact.from_brief", sources=names, day=brief.dossier.day))
    disagreement = brief.disagreement if cited and of_the_whole_move else None
    return [*cited, disagreement] if disagreement else cited


_meetings = shipped(DATA / "meetings.toml", _Calendars)


def _described(story: Story) -> dict[str, object]:
    lead = story.lead
    return {"headline": lead.title[:_LONGEST_HEADLINE], "publisher": lead.publisher, "day": story.published_at.date()}


def _linked(text: Text, article: Article) -> Text:
    return in_lines(text, Text.same(article.url)) if article.url else text

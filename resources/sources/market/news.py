"""Feeds, and central banks' statements as tables or text."""

import html
import io
import re
from collections import Counter
from datetime import UTC, date, datetime
from typing import Any

from resources.net.addresses import host_of
from resources.sources.market.cells import days_of
from resources.sources.market.grid import Grid, Table, heading
from resources.sources.market.publishers import BANK_NAMES, STATEMENT_TIMES, bank_of, moment
from resources.sources.market.records import Contents, FormatError, NewsItem

LONGEST_TEXT = 20_000
_BANK_WORDS = {
    "rba": re.compile(r"cash rate|Reserve Bank", re.IGNORECASE),
    "fed": re.compile(r"federal funds|Federal Open Market|Federal Reserve", re.IGNORECASE),
    "pboc": re.compile(r"中国人民银行|贷款市场报价利率|People.s Bank of China|\bPBO?C\b", re.IGNORECASE),
}
_LPR_DAY = re.compile(r"(\d{4} ?年 ?\d{1,2} ?月 ?\d{1,2} ?日)\s*贷款市场报价利率")


def read_feed(text: str) -> Contents:
    import feedparser

    # A stream, because feedparser would fetch a string that looks like an address.
    stream = io.BytesIO(text.encode("utf-8"))
    feed = feedparser.parse(stream, response_headers={"content-type": "application/xml; charset=utf-8"})
    if not feed.version or (feed.bozo and not feed.entries):
        raise FormatError("not a readable RSS or Atom feed")
    contents = Contents()
    if feed.bozo:
        contents.skipped.append(f"the feed is damaged, so items may be missing: {feed.bozo_exception}")
    for number, entry in enumerate(feed.entries, start=1):
        if item := _item(entry, feed.feed.get("title", "")):
            contents.news.append(item)
        else:
            contents.skipped.append(f"item {number}: it has no title")
    return contents


def read_statement_table(grid: Grid, at: int) -> Contents | None:
    """One bank's statements, a row each, under the headings date and text."""
    if not {"date", "text"} <= set(map(heading, grid[at])):
        return None
    table = Table(grid, at)
    texts = table.names.index("text")
    bank = _speaker(" ".join(row[texts] for _, row in table.rows))
    for line, day, row in table.dated_rows(table.names.index("date")):
        if row[texts]:
            table.contents.news.append(_statement(bank, day, row[texts]))
        else:
            table.skip(line, "it has no text")
    return table.contents


def read_statement_text(text: str, day: date | None) -> Contents | None:
    """Loan prime rate notices, which date themselves, or one statement with its day given."""
    notices = [(line.strip(), found[1]) for line in text.splitlines() if (found := _LPR_DAY.search(line))]
    if notices and day is None:
        days = days_of([spelled for _, spelled in notices])
        dated = [_statement("pboc", on, line) for (line, _), on in zip(notices, days, strict=True) if on]
        return Contents(news=dated, skipped=["a notice has an impossible date"] * days.count(None))
    return Contents(news=[_statement(_speaker(text), day, text.strip())]) if day else None


def lpr_notice(day: date, one_year: object, five_years: object) -> NewsItem:
    """CFETS's table of loan prime rates, put in the form of the notice so that both are read alike."""
    rates = f"1年期LPR为{one_year}%，5年期以上LPR为{five_years}%"
    return _statement("pboc", day, f"{day.year}年{day.month}月{day.day}日贷款市场报价利率（LPR）为：{rates}。")


def _speaker(text: str) -> str:
    bank, mentions = Counter({bank: len(words.findall(text)) for bank, words in _BANK_WORDS.items()}).most_common(1)[0]
    if not mentions:
        raise FormatError("the text is from none of the RBA, the Federal Reserve and the People's Bank of China")
    return bank


def _statement(bank: str, day: date, text: str) -> NewsItem:
    zone, hour = STATEMENT_TIMES[bank]
    name = BANK_NAMES[bank]
    return NewsItem(f"{name} statement, {day}", text[:LONGEST_TEXT], "", name, "", moment(day, hour, zone), bank)


def _item(entry: Any, feed_title: str) -> NewsItem | None:
    link, source = entry.get("link", ""), entry.get("source", {})
    link = link if link.startswith(("http://", "https://")) else ""
    site = host_of(source.get("href") or link)
    bank = bank_of(site)
    publisher = BANK_NAMES[bank] if bank else _plain(source.get("title") or feed_title)[:100] or site
    title = _plain(entry.get("title", "")).removesuffix(f" - {source.get('title')}")[:300]
    text = _plain(entry.content[0].value if "content" in entry else entry.get("summary", ""))[:LONGEST_TEXT]
    # An aggregator's summary only repeats the headline and the outlet.
    if not text.removeprefix(title).removesuffix(source.get("title", "")).strip():
        text = ""
    # The RBA's feed has no "published". An item with neither date stays undated, and never passes for today's.
    stamp = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
    published_at = datetime(*stamp[:5], tzinfo=UTC) if stamp else None  # type: ignore[misc]
    return NewsItem(title, text, link, publisher, site, published_at, bank) if title else None


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", " ", markup)).split())

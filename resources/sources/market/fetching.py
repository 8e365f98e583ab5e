"""Where each publisher's files are, and the fetching of them side by side."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING

from pydantic import SecretStr

from resources.errors import ResourceError
from resources.home.layout import Home
from resources.home.settings import Settings
from resources.home.text import decode_text
from resources.net.addresses import host_of, is_loopback
from resources.sources.market.banks import BOARD_PATHS, OLD_TLS, board_name, fault_of
from resources.sources.market.news import LONGEST_TEXT
from resources.sources.market.publishers import bank_of
from resources.sources.market.reading import article_text, read_content
from resources.sources.market.records import Contents, Fault, FormatError, NewsItem
from resources.sources.market.refusing import explained, headers_for

if TYPE_CHECKING:
    from resources.net.http import Http

EVERY_POLL = timedelta(0)
HOURLY = timedelta(hours=1)
TWICE_A_DAY = timedelta(hours=12)
_ECB_RECENT_DAYS = 85
_MOST_PAGES_A_FEED = 5


@dataclass(frozen=True)
class Request:
    name: str
    """Starts with the publisher, and identifies the request from one poll to the next."""
    url: str
    every: timedelta
    params: Mapping[str, str] = field(default_factory=dict, repr=False)
    series: str | None = None
    bank: str | None = None
    """Set for a central bank's feed, whose items link to the statements without holding them."""
    board: str | None = None
    """Set for a commercial bank's board, to the bank."""


@dataclass(frozen=True)
class Fetched:
    request: Request
    contents: Contents
    error: str | None = None
    fault: Fault | None = None


class Publishers(Settings):
    ecb_url: str = "https://www.ecb.europa.eu"
    rba_url: str = "https://www.rba.gov.au"
    cfets_url: str = "https://www.chinamoney.com.cn"
    boc_url: str = "https://www.boc.cn"
    icbc_url: str = "https://papi.icbc.com.cn"
    abc_url: str = "https://ewealth.abchina.com"
    ccb_url: str = "https://www.ccb.com"
    bocom_url: str = "https://www.bankcomm.com"
    cmb_url: str = "https://fx.cmbchina.com"
    psbc_url: str = "https://s.psbc.com"
    yahoo_url: str = "https://query1.finance.yahoo.com"
    fred_url: str = "https://fred.stlouisfed.org"
    fred_api_url: str = "https://api.stlouisfed.org"
    fred_api_key: SecretStr | None = None
    fed_url: str = "https://www.federalreserve.gov"
    google_news_url: str = "https://news.google.com"

    def can_reach(self, request: Request) -> bool:
        return not self.offline or is_loopback(host_of(request.url))

    def rates(self, source: str, pair: str, days_behind: int) -> list[Request]:
        """`days_behind` is the age of the newest rate held from the source."""
        match source:
            case "ecb":
                history = "hist-90d.xml" if days_behind < _ECB_RECENT_DAYS else "hist.zip"
                return [
                    Request("ecb latest", f"{self.ecb_url}/stats/eurofxref/eurofxref-daily.xml", EVERY_POLL),
                    Request("ecb history", f"{self.ecb_url}/stats/eurofxref/eurofxref-{history}", TWICE_A_DAY),
                ]
            case "rba":
                return [
                    Request("rba latest", f"{self.rba_url}/rss/rss-cb-exchange-rates.xml", HOURLY),
                    Request("rba history", f"{self.rba_url}/statistics/tables/csv/f11.1-data.csv", TWICE_A_DAY),
                ]
            case "cfets":
                return [Request("cfets parity", f"{self.cfets_url}/r/cms/www/chinamoney/data/fx/ccpr.json", HOURLY)]
            case bank if bank in BOARD_PATHS:
                url = getattr(self, f"{bank}_url") + BOARD_PATHS[bank]
                return [Request(board_name(bank), url, EVERY_POLL, board=bank)]
            case "yahoo":
                url = f"{self.yahoo_url}/v8/finance/chart/{pair.replace('/', '')}=X"
                params = {"interval": "15m", "range": "5d" if days_behind < 5 else "60d"}
                return [Request(f"yahoo {pair}", url, EVERY_POLL, params)]
        return []

    def indicator(self, source: str, series: str, today: date) -> Request:
        if source == "fred" and (key := self.fred_api_key):
            url, start = f"{self.fred_api_url}/fred/series/observations", today - timedelta(days=800)
            params = {"series_id": series, "observation_start": str(start), "file_type": "json"}
            params["api_key"] = key.get_secret_value().strip()
            return Request(f"fred {series}", url, TWICE_A_DAY, params, series)
        if source == "fred":
            params = {"id": series, "cosd": str(today - timedelta(days=800))}
            return Request(f"fred {series}", f"{self.fred_url}/graph/fredgraph.csv", TWICE_A_DAY, params, series)
        if source == "rba":
            return Request("rba cash rate", f"{self.rba_url}/statistics/tables/csv/a2-data.csv", TWICE_A_DAY)
        url = f"{self.yahoo_url}/v8/finance/chart/{series}"
        return Request(f"yahoo {series}", url, HOURLY, {"interval": "1d", "range": "2y"})

    def statements(self, bank: str) -> Request:
        if bank == "pboc":
            url = f"{self.cfets_url}/ags/ms/cm-u-bk-currency/LprHis"
            return Request("pboc loan prime rate", url, HOURLY, {"lang": "CN"})
        rba, fed = f"{self.rba_url}/rss/rss-cb-media-releases.xml", f"{self.fed_url}/feeds/press_monetary.xml"
        return Request(f"{bank} releases", rba if bank == "rba" else fed, EVERY_POLL, bank=bank)

    def feed(self, url: str) -> Request:
        # The query is left out of the name, which is shown to readers: a private feed keeps its key there.
        return Request(f"feed {url.partition('?')[0].partition('://')[2].rpartition('@')[2]}", url, EVERY_POLL)

    def news_search(self, words: str) -> Request:
        edition = {"hl": "en-US", "gl": "US", "ceid": "US:en"}
        if not words.isascii():
            edition = {"hl": "zh-CN", "gl": "CN", "ceid": "CN:zh-Hans"}
        return Request(f"news {words}", f"{self.google_news_url}/rss/search", HOURLY, {"q": words, **edition})


def fetch_all(home: Home, requests: Sequence[Request], pages_read: Collection[str]) -> list[Fetched]:
    """A source that fails stops no other. `pages_read` holds the statements whose full text is stored already."""
    with ThreadPoolExecutor(max_workers=8) as pool:
        return list(pool.map(lambda request: _fetch(home, request, pages_read), requests))


def search_web(home: Home, request: Request, searches: Sequence[str], now: datetime) -> Fetched | None:
    """Through the search services that research uses. Where they give only a day, its end is taken."""
    from resources.sources.collectors import Collectors
    from resources.sources.search.records import Query

    collectors, news = Collectors.load(home), []
    if not collectors.searchers:
        return None
    for words in searches:
        for hit in collectors.search(Query(words, now.date(), "en" if words.isascii() else "zh", news=True, now=now)):
            latest = hit.moment or (datetime.combine(hit.published, time(23, 59), UTC) if hit.published else None)
            published_at = min(latest, now) if latest else None
            site = host_of(hit.url)
            if hit.title and hit.url.startswith(("http://", "https://")):
                text, publisher = hit.text[:LONGEST_TEXT], hit.publisher or site
                news.append(NewsItem(hit.title[:300], text, hit.url, publisher, site, published_at, bank_of(site)))
    return Fetched(request, Contents(news=news), "; ".join(collectors.failures) or None)


def _fetch(home: Home, request: Request, pages_read: Collection[str]) -> Fetched:
    from resources.net.http import Http

    http = Http.load(home, request.name.split()[0], per_second=2)
    if request.board:
        return _fetch_board(replace(http, old_tls=request.board in OLD_TLS), request)
    try:
        reply = http.get(request.url, params=request.params or None, headers=headers_for(http.service))
        contents = read_content(reply.content, request.series)
    except ResourceError as error:
        return Fetched(request, Contents(), explained(http.service, error, has_key="api_key" in request.params))
    if not request.bank:
        return Fetched(request, contents)
    unread = [item._replace(bank=request.bank) for item in contents.news if item.url not in pages_read]
    contents.news = []
    error_text = None
    for position, item in enumerate(unread):
        try:
            contents.news.append(_with_page(http, request, item) if position < _MOST_PAGES_A_FEED else item)
        except ResourceError as error:
            contents.news.append(item)
            error_text = f"a statement's page was not read: {error}"
    return Fetched(request, contents, error_text)


def _fetch_board(http: "Http", request: Request) -> Fetched:
    content = None
    try:
        content = http.get(request.url).content
        contents = read_content(content)
        if {each.source for each in contents.observations} != {request.board}:
            raise FormatError("; ".join(["it holds none of the bank's rates", *contents.skipped[:1]]))
    except ResourceError as error:
        fault = fault_of(error, content)
        cause = "a challenge page stands in its place" if fault == Fault.CHALLENGE else error
        return Fetched(request, Contents(), str(error) if content is None else f"{request.name}: {cause}", fault)
    return Fetched(request, contents)


def _with_page(http: "Http", request: Request, item: NewsItem) -> NewsItem:
    if host_of(item.url) != host_of(request.url):
        return item
    text = article_text(decode_text(http.fetch(item.url).content))
    return item._replace(text=text[:LONGEST_TEXT] or item.text, page_read=True)

"""Every outside source that research may use, as far as the user has set it up."""

import os
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from pydantic import SecretStr, ValidationError

from resources.errors import ResourceError
from resources.home.layout import Home
from resources.home.settings import Settings, saved_settings
from resources.home.text import saved_text
from resources.net.addresses import is_loopback
from resources.net.http import MEGABYTE, Http, Reply
from resources.net.retries import ServiceError
from resources.sources.filings.cninfo import Cninfo
from resources.sources.filings.edgar import Edgar
from resources.sources.filings.hkexnews import Hkexnews
from resources.sources.search.eastmoney import Eastmoney
from resources.sources.search.engines import Exa, Serper, Tavily
from resources.sources.search.records import Hit, Listing, Query
from resources.sources.search.vendor import Vendor, VendorSpec
from resources.wording.failures import message_of
from resources.wording.messages import faulty_file

LARGEST_DOWNLOAD = 80 * MEGABYTE

Searcher = Exa | Tavily | Serper | Eastmoney | Vendor
Registry = Edgar | Cninfo | Hkexnews
Found = TypeVar("Found")


class CollectorSettings(Settings):
    exa_api_key: SecretStr | None = None
    exa_url: str = "https://api.exa.ai"
    tavily_api_key: SecretStr | None = None
    tavily_url: str = "https://api.tavily.com"
    serper_api_key: SecretStr | None = None
    serper_url: str = "https://google.serper.dev"
    sec_contact: str = ""
    sec_url: str = "https://www.sec.gov"
    sec_data_url: str = "https://data.sec.gov"
    cninfo: bool = True
    cninfo_url: str = "https://www.cninfo.com.cn"
    cninfo_files_url: str = "https://static.cninfo.com.cn"
    hkexnews: bool = False
    hkexnews_url: str = "https://www1.hkexnews.hk"
    eastmoney: bool = True
    eastmoney_url: str = "https://search-api-web.eastmoney.com"
    eastmoney_statements_url: str = "https://emweb.securities.eastmoney.com"


@dataclass
class Collectors:
    """A service that fails is noted and not asked again: a block or a spent quota only gets worse with more calls."""

    searchers: list[Searcher]
    registries: list[Registry]
    pages: Http
    offline: bool = False
    _failures: dict[str, str] = field(default_factory=dict)
    _found: dict[str, tuple[Registry, Listing]] = field(default_factory=dict)

    @classmethod
    def load(cls, home: Home, *, silent: bool = False) -> "Collectors":
        """With `silent` no service is asked, not even on this machine, where it may be a proxy."""
        settings = CollectorSettings.load(home)

        def reachable(url: str) -> bool:
            return not silent and (not settings.offline or is_loopback(urlsplit(url).hostname or ""))

        return cls(
            [each for each in [*_engines(home, settings), *_vendors(home)] if reachable(each.url)],
            [each for each in _registries(home, settings) if reachable(each.url)],
            Http.load(home, "Web", per_second=2, max_bytes=LARGEST_DOWNLOAD),
            settings.offline or silent,
        )

    @property
    def failures(self) -> list[str]:
        return list(self._failures.values())

    def can_search(self, language: str) -> bool:
        working = [each for each in self.searchers if each.http.service not in self._failures]
        return any(language == "zh" or not isinstance(each, Eastmoney) for each in working)

    def search(self, query: Query) -> list[Hit]:
        hits = []
        for each in [each for each in self.searchers if each.http.service not in self._failures]:
            found = self._try(each, each.search, query)
            hits += self._notices(query) if found is None and isinstance(each, Eastmoney) else found or []
        return hits

    def _notices(self, query: Query) -> list[Hit]:
        """In place of Eastmoney's news, what the company itself announced: cninfo answers programs."""
        for name, (registry, listing) in self._found.items():
            if isinstance(registry, Cninfo) and (name == query.ticker or query.text.startswith(f"{name} ")):
                return self._try(registry, registry.notices, listing, query.as_of) or []
        return []

    def find(self, name: str) -> Listing | None:
        for registry in self.registries:
            if listing := self._try(registry, registry.find, name):
                self._found[name] = registry, listing
                return listing
        return None

    def filings(self, listing: Listing, as_of: date, years: int) -> list[Hit]:
        registry = next(each for each in self.registries if each.market == listing.market)
        hits = self._try(registry, registry.filings, listing, as_of, years) or []
        for vendor in self.searchers:
            if isinstance(vendor, Eastmoney) and listing.market == Cninfo.market:
                hits += self._try(vendor, vendor.statements, listing, as_of, years) or []
        return hits

    def download(self, hit: Hit) -> Reply:
        """Raises ServiceError. A registry's files lie at its configured address; any other link is a stranger's."""
        registry = next((each for each in self.registries if each.http.service == hit.found_by), None)
        return registry.http.get(hit.url, headers=registry.headers) if registry else self.pages.fetch(hit.url)

    def _try(self, adapter: Searcher | Registry, call: Callable[..., Found], *arguments: object) -> Found | None:
        if adapter.http.service in self._failures:
            return None
        try:
            return call(*arguments)
        except ServiceError as error:
            self._failures[adapter.http.service] = message_of(error)
            return None


def _engines(home: Home, settings: CollectorSettings) -> Iterable[Searcher]:
    for engine, url, key in (
        (Exa, settings.exa_url, settings.exa_api_key),
        (Tavily, settings.tavily_url, settings.tavily_api_key),
        (Serper, settings.serper_url, settings.serper_api_key),
    ):
        if key:
            yield engine(
                Http.load(home, engine.__name__, per_second=2), url.rstrip("/"), key.get_secret_value().strip()
            )
    if settings.eastmoney:
        urls = settings.eastmoney_url.rstrip("/"), settings.eastmoney_statements_url.rstrip("/")
        yield Eastmoney(Http.load(home, "Eastmoney", per_second=1), *urls)


def _registries(home: Home, settings: CollectorSettings) -> Iterable[Registry]:
    def http(service: str, per_second: float) -> Http:
        return Http.load(home, service, per_second=per_second, max_bytes=LARGEST_DOWNLOAD)

    if settings.cninfo:
        yield Cninfo(http("cninfo", 1), settings.cninfo_url.rstrip("/"), settings.cninfo_files_url.rstrip("/"))
    if settings.hkexnews:
        yield Hkexnews(http("HKEXnews", 0.5), settings.hkexnews_url.rstrip("/"))
    if settings.sec_contact:
        urls = settings.sec_url.rstrip("/"), settings.sec_data_url.rstrip("/")
        yield Edgar(http("SEC EDGAR", 5), *urls, settings.sec_contact)


def _vendors(home: Home) -> Iterable[Vendor]:
    """`vendors.toml` in the home changes a preset or adds a vendor. Each is on once its key is set."""
    specs = tomllib.loads((Path(__file__).parent / "search" / "vendors.toml").read_text(encoding="utf-8"))
    path = home.root / "vendors.toml"
    settings = saved_settings(home) | {name: value for name, value in os.environ.items() if value}
    try:
        for name, changes in (tomllib.loads(saved_text(path)) if path.exists() else {}).items():
            specs[name] = specs.get(name, {"name": name}) | changes
        for name, fields in specs.items():
            prefix = f"JARVIS_{name.upper()}"
            spec = VendorSpec.model_validate(fields | {"url": settings.get(f"{prefix}_URL", fields.get("url"))})
            if key := settings.get(f"{prefix}_API_KEY"):
                yield Vendor(Http.load(home, spec.name, per_second=1), spec, key.strip())
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise ResourceError(faulty_file(path, f"not a TOML file of vendor tables: {error}")) from None
    except ValidationError as error:
        raise ResourceError(faulty_file(path, f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}")) from None

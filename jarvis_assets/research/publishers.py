"""Who published a text, when, and whether it is a reprint of another."""

import re
import zlib
from datetime import date

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.dates import find_dates
from jarvis_assets.core.text import plain
from jarvis_assets.research.policy import policy
from jarvis_assets.research.templates import DATA
from resources.net.addresses import host_of

FILING, ANNOUNCEMENT, VENDOR, GENERAL_MEDIA, ESTIMATE = 1, 3, 5, 6, 7
_OPENING = 2500
_SHINGLE = 12
_FINGERPRINTED = 30_000


class _Kind(DataFile):
    tier: int
    pattern: str


class _Publishers(DataFile):
    domains: dict[int, tuple[str, ...]]
    names: dict[int, tuple[str, ...]]
    kinds: tuple[_Kind, ...]


_publishers = shipped(DATA / "publishers.toml", _Publishers)


def tier_of_site(url: str, publisher: str = "") -> int:
    host = f".{host_of(url)}"
    known = _publishers()
    by_domain = [(len(d), tier) for tier, domains in known.domains.items() for d in domains if host.endswith(f".{d}")]
    by_name = [(0, tier) for tier, names in known.names.items() if publisher.startswith(names)]
    return max(by_domain + by_name, default=(0, GENERAL_MEDIA))[1]


def tier_of_document(text: str) -> int | None:
    """What a document says it is. Never asked of a web page, where these words mostly name another document."""
    kinds = _publishers().kinds
    return next((kind.tier for kind in kinds if re.search(kind.pattern, text[:_OPENING], re.I | re.M)), None)


def dateline(text: str, today: date) -> date | None:
    """The latest past day that the opening names: a text cannot be older than that."""
    return max((day for mention in find_dates(text[:600]) if (day := mention.exact) and day <= today), default=None)


def fingerprint(text: str) -> frozenset[int]:
    letters = plain(text[:_FINGERPRINTED])
    starts = range(max(len(letters) - _SHINGLE, 0) + 1)
    return frozenset(zlib.crc32(letters[start : start + _SHINGLE].encode("utf-8", "replace")) for start in starts)


def is_reprint(one: frozenset[int], other: frozenset[int]) -> bool:
    return len(one & other) >= policy().collection.reprint_overlap * min(len(one), len(other))

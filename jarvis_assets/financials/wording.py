"""Messages for readers, from data/wording.toml."""

from functools import cache

from jarvis_assets.core.datafiles import DataFile, load_shipped
from jarvis_assets.financials.metrics import DATA


class Wording(DataFile):
    doubts: dict[str, str]
    labels: dict[str, dict[str, str]]


@cache
def _wording() -> Wording:
    return load_shipped(DATA / "wording.toml", Wording)


def worded(doubt: str, **details: object) -> str:
    return _wording().doubts[doubt].format(**details)


def label(key: str, language: str) -> str:
    return _wording().labels[key][language]

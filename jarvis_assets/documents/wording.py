"""What readers are told about places, gaps and refused files."""

from functools import cache
from pathlib import Path

from jarvis_assets.core.datafiles import DataFile, load_shipped


class Refusal(DataFile):
    en: str
    zh: str


class Wording(DataFile):
    refusals: dict[str, Refusal]
    advice: dict[str, str]
    gaps: dict[str, str]
    places: dict[str, str]
    markup: dict[str, str]


@cache
def wording() -> Wording:
    return load_shipped(Path(__file__).parent / "data" / "wording.toml", Wording)


def gap_reason(key: str, **details: object) -> str:
    return wording().gaps[key].format(**details)


def place(key: str, **details: object) -> str:
    return wording().places[key].format(**details)

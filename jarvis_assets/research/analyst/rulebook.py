"""The wording, cue words and thresholds of the rule-based analyst and red team, from data/rules/."""

import re
from functools import cache

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.wording import Phrasebook
from jarvis_assets.financials.metrics import catalogue
from jarvis_assets.research.templates import DATA

PHRASES = Phrasebook(DATA / "rules" / "analyst.toml", DATA / "rules" / "skeptic.toml")


class Cues(DataFile):
    bars: dict[str, int]
    stakes: dict[str, int]
    red_flags: tuple[str, ...]
    patterns: dict[str, tuple[str, ...]]


_cues = shipped(DATA / "rules" / "cues.toml", Cues)


def bar(name: str) -> int:
    return _cues().bars[name]


def usual_stake(topic: str) -> int:
    return _cues().stakes.get(topic, _cues().stakes["other"])


def is_red_flag(topic: str) -> bool:
    return topic in _cues().red_flags


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile("|".join(_cues().patterns[name]), re.I)


@cache
def subject(metric: str) -> re.Pattern[str] | None:
    """How management's discussion speaks of a metric."""
    spellings = (*catalogue().named(metric).mentions, *_cues().patterns.get(f"names_{metric}", ()))
    return re.compile("|".join(spellings), re.I) if spellings else None

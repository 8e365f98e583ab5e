"""What the bot says, and the words that it understands."""

import re
import unicodedata
from pathlib import Path

from jarvis_assets.core.chinese import simplified
from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.wording import Phrasebook, Text
from jarvis_assets.fx.policy import any_of

DATA = Path(__file__).parent / "data"
PHRASES = Phrasebook(DATA / "wording.toml")
tell = PHRASES.both
_HAN = re.compile("[\u4e00-\u9fff]")


class Words(DataFile):
    commands: dict[str, tuple[str, ...]]
    """Other names of each command."""
    cues: dict[str, tuple[str, ...]]
    currencies: dict[str, tuple[str, ...]]
    banks: dict[str, tuple[str, ...]]
    countries: dict[str, tuple[str, ...]]
    indicators: dict[str, tuple[str, ...]]
    ratings: dict[str, tuple[str, ...]]
    topics: dict[str, tuple[str, ...]]
    time_zones: dict[str, tuple[str, ...]]


words = shipped(DATA / "words.toml", Words)


def folded(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    return simplified(text) if _HAN.search(text) else text


def has_cue(name: str, text: str) -> bool:
    return any_of(words().cues[name]).search(text) is not None


def named_in(text: str, patterns: dict[str, tuple[str, ...]]) -> list[str]:
    """The names whose patterns occur in folded text, in the order of the text."""
    found = {name: match.start() for name, each in patterns.items() if (match := any_of(each).search(text))}
    return sorted(found, key=found.__getitem__)


def language_of(text: str) -> str | None:
    """None if the text does not show it, as with a number or a currency's code."""
    if _HAN.search(text):
        return "zh"
    return "en" if not text.startswith("/") and len(re.findall(r"[A-Za-z']{2,}(?: |[?.!]*$)", text)) >= 3 else None


def phrases(group: str) -> dict[str, Text]:
    return {name: PHRASES.text(f"{group}.{name}") for name in PHRASES.names(group)}

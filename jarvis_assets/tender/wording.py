"""What the profile, the facts and the finders say to the reader, and the vocabularies they judge by."""

from decimal import Decimal
from pathlib import Path
from typing import Literal

from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.wording import Phrasebook

DATA = Path(__file__).parent / "data"
PHRASES = Phrasebook(DATA / "reasons.toml")
worded = PHRASES.chinese


class FactKind(DataFile):
    label: str
    holds: Literal["money", "money_or_share", "share", "period", "count", "date", "choice", "text"]
    by_lot: bool = True
    """False for what is the same in every lot."""
    choices: dict[str, str] | None = None
    """Each stored word, and how it is printed."""


class Trade(DataFile):
    """Wording that belongs to one kind of purchase, and the words in a project's or buyer's name that excuse it."""

    wording: str
    at_home: str


class FactsFile(DataFile):
    facts: dict[str, FactKind]
    grounds: dict[str, str]
    units: dict[str, str]
    bars: dict[str, Decimal]
    trades: dict[str, Trade]


facts_file = shipped(DATA / "facts.toml", FactsFile)

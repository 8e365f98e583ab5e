"""The words by which a letter is read, and those in which it is answered."""

from pathlib import Path

from jarvis_assets.core.chinese import simplified
from jarvis_assets.core.datafiles import DataFile, shipped
from jarvis_assets.core.text import fold_width
from jarvis_assets.core.wording import Phrasebook

_DATA = Path(__file__).parent / "data"
PHRASES = Phrasebook(_DATA / "wording.toml")
say = PHRASES.chinese


class LetterWords(DataFile):
    subject: str
    instructions: str
    company: str
    head: str
    written_head: str
    matter: str
    other_section: str
    facts: str
    law: str
    request: str
    summing_up: str
    closing: str
    dated: str
    moving_on: str
    carrying_on: str
    tender_part: str
    asks: str
    cites_law: str
    statute: str
    grievance: str
    obtained: str
    documents: str
    award: str
    missing: str
    stock: str
    fields: dict[str, str]


words = shipped(_DATA / "letter_words.toml", LetterWords)


def folded(text: str) -> str:
    """Half-width and simplified. The length is kept, so spans fit the original."""
    simple = simplified(text)
    return fold_width(simple if len(simple) == len(text) else text)

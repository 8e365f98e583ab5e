"""The kinds of note, one file each in data/notes/kinds, and the words that they share."""

import re
from functools import cache
from typing import Literal

from pydantic import Field, RootModel

from jarvis_assets.core.datafiles import DataFile, load_shipped
from jarvis_assets.core.wording import Phrasebook
from jarvis_assets.tender.patterns import Vocabulary, compiled
from jarvis_assets.tender.rule_files import Lexicon
from jarvis_assets.tender.wording import DATA

FOLDER = DATA / "notes"
PHRASES = Phrasebook(FOLDER / "wording.toml")
"""What the notes' reports say around each check's own remark and suggestion."""
say = PHRASES.chinese

Scope = Literal["specification", "needs", "criteria", "conditions", "terms", "as_typed"]
Reach = Literal["words", "before", "after", "sentence", "column", "labels", "context", "passage", "table", "tender"]


class Check(DataFile):
    """Finds words in a part of the tender. docs/drafting-notes.md explains the keys."""

    name: str
    scope: Scope
    finds: str
    needs: dict[Reach, str] = Field(default_factory=dict)
    unless: dict[Reach, str] = Field(default_factory=dict)
    about: tuple[str, ...] = ()
    not_for: tuple[str, ...] = ()
    whole_phrase: bool = False
    once: bool = False
    weighed_by: str | None = None
    covered_by: tuple[str, ...] = ()
    remark: str
    suggestion: str
    fires: tuple[str, ...]
    passes: tuple[str, ...]


class Kind(DataFile):
    title: str
    order: int
    checks: tuple[Check, ...]


@cache
def kinds() -> dict[str, Kind]:
    """In the order in which they are reported."""
    loaded = {path.stem: load_shipped(path, Kind) for path in FOLDER.glob("kinds/*.toml")}
    return dict(sorted(loaded.items(), key=lambda each: each[1].order))


@cache
def _vocabulary() -> Vocabulary:
    shapes = load_shipped(FOLDER / "words.toml", RootModel[dict[str, str]]).root
    return Vocabulary({name: [Lexicon(about=name, patterns=(shape,))] for name, shape in shapes.items()})


@cache
def pattern(expression: str) -> re.Pattern[str]:
    """An expression in which `{name}` stands for an entry of words.toml."""
    return compiled(_vocabulary().expand(expression))

"""The words that clauses are read with: attributes, and the markers of the grammar. Both are data."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache
from itertools import compress, count
from operator import add, itemgetter
from pathlib import Path

from pydantic import Field

from jarvis_assets.core.datafiles import DataFile, load_shipped, shipped
from jarvis_assets.core.sentences import Span
from jarvis_assets.tender.review_records import Role

FOLDER = Path(__file__).parents[1] / "data" / "vocabulary"


class Subject(StrEnum):
    """What an attribute can be said of. It decides whose it is, and which words around it count."""

    FIRM = "firm"
    PERSON = "person"
    FIRM_OR_PERSON = "firm_or_person"
    GOODS = "goods"
    DEED = "deed"
    """Something done or handed in, which can be demanded or forbidden."""
    TERM = "term"
    """A whole term. The negations and conditions in its sentence are part of it."""


class Saying(DataFile):
    """One way of naming an attribute. Each list of words is separated by spaces, and may name a {lexicon}."""

    words: str
    with_: tuple[str, ...] = Field(default=(), alias="with")
    """A word of each list stands in the same phrase."""
    near: tuple[str, ...] = ()
    """A word of each list stands in the same sentence."""
    under: tuple[str, ...] = ()
    """A word of each list stands in the sentence, its lead-in, its row's labels or its headings."""
    apart: str = ""
    """None of these stands in the same phrase."""
    units: frozenset[str] = frozenset()
    """The units that it is measured in."""
    measured: bool = False
    """The words name the attribute only beside an amount."""
    held: bool = False
    """The words name the attribute only as something had: after a verb of having, or before one of place."""
    placed: bool = False
    """The words name the attribute only beside a place."""


class Attribute(Saying):
    name: str
    of: Subject
    also: tuple[Saying, ...] = ()
    not_in: str = ""
    """Longer words that hold one of its words and mean something else."""
    roles: frozenset[Role] | None = None
    """Read only in clauses of these roles."""
    kind_of_thing: bool = False
    """Its words end a name, as 证书 does. The whole name is taken, unless another attribute knows it."""


class AttributeFile(DataFile):
    attributes: dict[str, Attribute]


class Grammar(DataFile):
    markers: dict[str, str]
    counters: dict[str, str]
    lists: dict[str, str]


grammar = shipped(FOLDER / "grammar.toml", Grammar)


@cache
def counters() -> dict[str, str]:
    """The unit of each word that counts things."""
    return {word: unit for unit, listed in grammar().counters.items() for word in listed.split()}


@cache
def shipped_attributes() -> dict[str, Attribute]:
    files = (load_shipped(path, AttributeFile) for path in sorted(FOLDER.glob("attributes/*.toml")))
    return {name: attribute for file in files for name, attribute in file.attributes.items()}


class WordIndex:
    """Finds any of thousands of words in one pass, with nothing to compile."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(words)
        self._single = frozenset(word for word in self._words if len(word) == 1)
        lengths: dict[str, set[int]] = {}
        for word in self._words - self._single:
            lengths.setdefault(word[:2], set()).add(len(word))
        self._lengths = {opening: sorted(found, reverse=True) for opening, found in lengths.items()}

    def every(self, text: str) -> list[Span]:
        """Overlapping ones too, by start and then longest first."""
        lengths = list(map(self._lengths.get, map(add, text, text[1:])))
        spans = [
            (start, start + length)
            for start in compress(count(), lengths)
            for length in lengths[start] or ()
            if text[start : start + length] in self._words and start + length <= len(text)
        ]
        if self._single.isdisjoint(text):
            return spans
        spans += [(start, start + 1) for start in compress(count(), map(self._single.__contains__, text))]
        return sorted(spans, key=itemgetter(0))

    def longest(self, text: str) -> Iterator[Span]:
        """As a reader parts them: from the left, and the longest at each place."""
        covered = 0
        for start, end in self.every(text):
            if start >= covered:
                covered = end
                yield start, end

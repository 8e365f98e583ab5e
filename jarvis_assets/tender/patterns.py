"""The two ways in which data files name text: lists of words, and regular expressions. Both may name lexicons."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.sentences import Span
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.rule_files import Lexicon

LONGEST_WORD = 16
_LEXICON = re.compile(r"(?<!\\[pPN])\{([a-z][a-z0-9_]*)\}")
_GAP = re.compile(r"\{(~~?)(\d{1,3})\}")
_GAP_CHARACTERS = {"~": r"[^\n]", "~~": r"[^\n,]"}
# Clauses are matched with their width folded, so a full-width mark in a pattern is that mark, never regex syntax.
_LITERAL_MARKS = {code: re.escape(fold_width(chr(code))) for code in range(0xFF01, 0xFF5F)}


@dataclass(frozen=True)
class Words:
    """Any of some words, or of the shapes that their lexicons give."""

    literals: tuple[str, ...]
    """Longest first."""
    shape: str = ""

    def holds(self, text: str) -> bool:
        return any(map(text.__contains__, self.literals)) or (bool(self.shape) and any(self.shaped(text)))

    def shaped(self, text: str) -> Iterator[Span]:
        return (found.span() for found in compiled(self.shape).finditer(text) if found[0]) if self.shape else iter(())

    def spans(self, text: str, within: Span) -> Iterator[Span]:
        for word in self.literals:
            start = text.find(word, *within)
            while start >= 0:
                yield start, start + len(word)
                start = text.find(word, start + 1, within[1])
        if self.shape:
            yield from (found.span() for found in compiled(self.shape).finditer(text, *within))

    def nearest(self, text: str, to: Span, within: Span) -> Span | None:
        """Never one that is only a part of `to`."""
        others = (span for span in self.spans(text, within) if to == within or not to[0] <= span[0] < span[1] <= to[1])
        return min(others, key=lambda span: max(span[0] - to[1], to[0] - span[1], 0), default=None)

    def overlaps(self, text: str, span: Span) -> bool:
        around = max(span[0] - LONGEST_WORD, 0), span[1] + LONGEST_WORD
        return any(start < span[1] and span[0] < end for start, end in self.spans(text, around))


class Vocabulary:
    """Expands word lists and patterns with one set of lexicons."""

    def __init__(self, lexicons: Mapping[str, Sequence[Lexicon]]) -> None:
        self._lexicons = lexicons
        self._expanded: dict[str, str] = {}
        self._words: dict[str, Words] = {}

    def words(self, listed: str) -> Words:
        """From words separated by spaces or else by 、, among which a lexicon stands in braces."""
        if listed not in self._words:
            literals, shapes = set(), []
            for entry in (listed if " " in listed else listed.replace("、", " ")).split():
                if not (name := _LEXICON.fullmatch(entry)):
                    literals.add(_literal(entry))
                    continue
                for part in self._parts(name[1]):
                    literals.update(map(_literal, part.words.split()))
                    shapes += [self.expand(pattern, (name[1],)) for pattern in part.patterns]
            self._words[listed] = Words(tuple(sorted(literals, key=lambda word: (-len(word), word))), "|".join(shapes))
        return self._words[listed]

    def expand(self, pattern: str, inside: tuple[str, ...] = ()) -> str:
        if pattern not in self._expanded:
            spelled = _GAP.sub(lambda gap: f"{_GAP_CHARACTERS[gap[1]]}{{0,{gap[2]}}}?", pattern)
            self._expanded[pattern] = _LEXICON.sub(
                lambda name: self._alternatives(name[1], inside), spelled.translate(_LITERAL_MARKS)
            )
        return self._expanded[pattern]

    def _alternatives(self, name: str, inside: tuple[str, ...]) -> str:
        if name in inside:
            raise InputError(f"the lexicon {{{name}}} contains itself")
        parts = self._parts(name)
        words = {_literal(word) for part in parts for word in part.words.split()}
        patterns = [self.expand(pattern, (*inside, name)) for part in parts for pattern in part.patterns]
        return f"(?:{'|'.join([*_word_branches(words), *patterns]) or '(?!)'})"

    def _parts(self, name: str) -> Sequence[Lexicon]:
        if name not in self._lexicons:
            raise InputError(f"there is no lexicon named {{{name}}}")
        return self._lexicons[name]


def _literal(word: str) -> str:
    return fold_width(word).replace("_", " ")


def _word_branches(words: set[str]) -> list[str]:
    """One branch for each first character, longest word first: a long list is then tried in a few steps."""
    by_initial: dict[str, list[str]] = {}
    for word in sorted(words, key=lambda word: (-len(word), word)):
        by_initial.setdefault(word[0], []).append(re.escape(word[1:]))
    return [
        re.escape(initial) + (rests[0] if len(rests) == 1 else f"(?:{'|'.join(rests)})")
        for initial, rests in by_initial.items()
    ]


@lru_cache(maxsize=4096)
def compiled(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.MULTILINE)


@lru_cache(maxsize=1024)
def compiled_with_timeout(expression: str) -> Any:
    """For users' patterns. The `regex` package can be stopped in mid-match, but compiles several times slower."""
    import regex

    try:
        return regex.compile(expression, regex.MULTILINE)
    except (regex.error, RecursionError) as error:
        raise InputError(f"not a valid pattern: {error}") from error


def matches(expression: str, text: str, seconds: float | None = None) -> Iterator[re.Match[str]]:
    """Raises TimeoutError after `seconds`, if given."""
    if seconds is None:
        return compiled(expression).finditer(text)
    return compiled_with_timeout(expression).finditer(text, timeout=max(seconds, 0.001))

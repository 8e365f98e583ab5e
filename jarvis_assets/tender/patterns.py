"""The pattern language of rule files: regular expressions, with lexicons and bounded gaps in braces."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.rule_files import Lexicon

_LEXICON = re.compile(r"(?<!\\[pPN])\{([a-z][a-z0-9_]*)\}")
_GAP = re.compile(r"\{(~~?)(\d{1,3})\}")
_GAP_CHARACTERS = {"~": r"[^\n]", "~~": r"[^\n,]"}
# Clauses are matched with their width folded, so a full-width mark in a pattern is that mark, never regex syntax.
_LITERAL_MARKS = {code: re.escape(fold_width(chr(code))) for code in range(0xFF01, 0xFF5F)}


class Vocabulary:
    """Expands patterns with one set of lexicons."""

    def __init__(self, lexicons: Mapping[str, Sequence[Lexicon]]) -> None:
        self._lexicons = lexicons
        self._expanded: dict[str, str] = {}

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
        if name not in self._lexicons:
            raise InputError(f"there is no lexicon named {{{name}}}")
        parts = self._lexicons[name]
        words = {fold_width(word).replace("_", " ") for part in parts for word in part.words.split()}
        patterns = [self.expand(pattern, (*inside, name)) for part in parts for pattern in part.patterns]
        return f"(?:{'|'.join([*_word_branches(words), *patterns]) or '(?!)'})"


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

"""Two drafts in two columns, passage against passage, with the words that differ marked."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import NamedTuple

from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.core.text import plain
from jarvis_assets.tender.coverage import wording_of

_CONTEXT = 1
_ALIKE = 0.5
_MOST_PAIRINGS = 400
_LONGEST_COMPARED = 3000
"""Longer passages are marked whole, since comparing takes the square of their length."""


class Side(NamedTuple):
    chunk: EvidenceChunk
    pieces: list[tuple[str, bool]]
    """Runs of its text, each with whether the other draft lacks it."""


class Row(NamedTuple):
    old: Side | None
    new: Side | None
    changed: bool


def stretches(
    earlier: Sequence[EvidenceChunk], later: Sequence[EvidenceChunk], cited: set[str]
) -> list[tuple[bool, list[Row]]]:
    """Runs of rows, each with whether it is shown at once: a change, a cited passage, or their neighbour."""
    rows = list(_rows(earlier, later))
    marked = {
        at + step
        for at, row in enumerate(rows)
        if row.changed or any(side and side.chunk.chunk_id in cited for side in (row.old, row.new))
        for step in range(-_CONTEXT, _CONTEXT + 1)
    }
    return [(shown, [rows[at] for at in run]) for shown, run in groupby(range(len(rows)), marked.__contains__)]


def _rows(earlier: Sequence[EvidenceChunk], later: Sequence[EvidenceChunk]) -> Iterator[Row]:
    matcher = SequenceMatcher(None, [wording_of(old.text) for old in earlier], [wording_of(new.text) for new in later])
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        old, new = earlier[old_from:old_to], later[new_from:new_to]
        for pair in zip(old, new, strict=True) if tag == "equal" else _paired(old, new):
            yield _row(*pair)


def _paired(
    old: Sequence[EvidenceChunk], new: Sequence[EvidenceChunk]
) -> Iterator[tuple[EvidenceChunk | None, EvidenceChunk | None]]:
    """The two most alike stand together, and so on either side of them."""
    if 0 < len(old) * len(new) <= _MOST_PAIRINGS:
        likeness, left, right = max(
            (SequenceMatcher(None, plain(one.text), plain(other.text)).quick_ratio(), -left, -right)
            for left, one in enumerate(old)
            for right, other in enumerate(new)
        )
        if likeness >= _ALIKE:
            yield from _paired(old[:-left], new[:-right])
            yield old[-left], new[-right]
            yield from _paired(old[1 - left :], new[1 - right :])
            return
    yield from zip_longest(old, new)


def _row(old: EvidenceChunk | None, new: EvidenceChunk | None) -> Row:
    if old and new and old.text.split() == new.text.split():
        return Row(Side(old, [(old.text, False)]), Side(new, [(new.text, False)]), changed=False)
    if old and new and max(len(old.text), len(new.text)) <= _LONGEST_COMPARED:
        matcher = SequenceMatcher(None, old.text, new.text, autojunk=False)
        if matcher.quick_ratio() >= _ALIKE / 2 and matcher.ratio() >= _ALIKE / 2:
            steps = matcher.get_opcodes()
            gone = [(old.text[start:end], tag != "equal") for tag, start, end, _, _ in steps if start < end]
            come = [(new.text[start:end], tag != "equal") for tag, _, _, start, end in steps if start < end]
            return Row(Side(old, gone), Side(new, come), changed=True)
    left, right = (Side(chunk, [(chunk.text, True)]) if chunk else None for chunk in (old, new))
    return Row(left, right, changed=True)

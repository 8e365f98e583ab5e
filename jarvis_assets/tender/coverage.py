"""Which places of an earlier draft were read again in a later one.

A clause that is gone has been mended only if the text around it is still there. So the nearest shared passages
before and after it are found, and what lay between them is weighed against what lies between them now.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import ChunkKind, EvidenceChunk
from jarvis_assets.core.text import plain

_NUMBERING = re.compile(r"^(?:第[\d一二三四五六七八九十]+[章节条]|[\d一二三四五六七八九十]+)")
_SHORTEST_LANDMARK = 6
_PIECE = 12
_LONGEST_EDIT = 600
"""Characters that may go with a faulty clause, such as the rest of its scoring item."""


class _Landmark(NamedTuple):
    """Where the later draft has a passage that the earlier one had only once."""

    file: int
    start: int
    end: int


class Coverage:
    def __init__(self, earlier: Sequence[EvidenceChunk], later: Sequence[EvidenceChunk], faulty: Collection[str]):
        """`faulty` holds the ids of the earlier chunks that had findings, and so were expected to go."""
        self._earlier, self._later, self._faulty = earlier, later, faulty
        # Findings in one missing chapter all walk over the same passages.
        self._fate, self._between = cache(self._fate_of), cache(self._new_text_between)

    def was_read(self, chunk: EvidenceChunk) -> bool:
        if self._fate(chunk.text)[0]:
            return True
        own = self._sources[chunk.source_id]
        before, lost_before = self._walk([each for each in own if each.position < chunk.position][::-1])
        after, lost_after = self._walk([each for each in own if each.position > chunk.position])
        if before is None and after is None:
            return False
        lost = [*lost_before, *lost_after]
        size = sum(self._fate(each.text)[1] for each in lost)
        if 2 * self._between(before, after) >= size:
            return True
        cut_off = (before is None and lost_before) or (after is None and lost_after)
        lost_chapter = any(each.kind == ChunkKind.HEADING and len(each.headings) == 1 for each in lost)
        return not cut_off and not lost_chapter and size <= _LONGEST_EDIT

    def is_unchanged(self, chunk: EvidenceChunk) -> bool:
        """It stands as often as it did."""
        old, new = self._passages
        return new[_exact(chunk)] >= old[_exact(chunk)]

    @property
    def is_much_shorter(self) -> bool:
        old, new = (sum(len(chunk.text) for chunk in chunks) for chunks in (self._earlier, self._later))
        return 2 * new < old

    def _walk(self, chunks: Sequence[EvidenceChunk]) -> tuple[_Landmark | None, list[EvidenceChunk]]:
        """The nearest landmark, and what was lost on the way to it."""
        lost: list[EvidenceChunk] = []
        for chunk in chunks:
            landmark, missing = self._fate(chunk.text)
            if landmark:
                return landmark, lost
            if missing and chunk.chunk_id not in self._faulty:
                lost.append(chunk)
        return None, lost

    def _fate_of(self, text: str) -> tuple[_Landmark | None, int]:
        """An earlier passage as a landmark, if it is one, and its length if it is missing."""
        words = wording_of(text)
        counts = [each.count(words) for each in self._new]
        if not any(counts):
            return None, len(words)
        times = self._old.count(words)
        if times == 1 and len(words) >= _SHORTEST_LANDMARK:
            file = next(number for number, count in enumerate(counts) if count)
            return _Landmark(file, start := self._new[file].find(words), start + len(words)), 0
        return None, len(words) if sum(counts) < times else 0

    def _new_text_between(self, before: _Landmark | None, after: _Landmark | None) -> int:
        """In characters. Text that the earlier draft had elsewhere replaces nothing."""
        files = {each.file for each in (before, after) if each}
        if len(files) != 1:
            return 0
        text = self._new[files.pop()][before.end if before else 0 : after.start if after else None]
        pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
        return sum(len(piece) for piece in pieces if piece not in self._old)

    @cached_property
    def _passages(self) -> tuple[Counter[object], Counter[object]]:
        return Counter(map(_exact, self._earlier)), Counter(map(_exact, self._later))

    @cached_property
    def _sources(self) -> dict[str, list[EvidenceChunk]]:
        return _by_source(self._earlier)

    @cached_property
    def _old(self) -> str:
        return "|".join(plain("".join(chunk.text for chunk in own)) for own in self._sources.values())

    @cached_property
    def _new(self) -> list[str]:
        return [plain("".join(chunk.text for chunk in own)) for own in _by_source(self._later).values()]


def wording_of(text: str) -> str:
    """Without what changes when the clause before it is deleted, or the file is saved in another format."""
    return _NUMBERING.sub("", plain(text))


def _exact(chunk: EvidenceChunk) -> object:
    """With its signs, since dropping a ★ or turning = into ≥ is a mend, and with what is struck out or heads it."""
    return "".join(chunk.text.split()), len(chunk.struck), chunk.headings[-1:]


def _by_source(chunks: Sequence[EvidenceChunk]) -> dict[str, list[EvidenceChunk]]:
    """A contents page names chapters that may not be there."""
    return grouped((chunk for chunk in chunks if chunk.kind != ChunkKind.CONTENTS), lambda chunk: chunk.source_id)

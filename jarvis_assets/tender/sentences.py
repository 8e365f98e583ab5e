"""Sentences as rules read them: width folded, stray spaces gone, each with the context that governs it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from jarvis_assets.core.records import CELL_SEPARATOR, ChunkKind, Citation, EvidenceChunk
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.review_records import Clause

# Converted PDFs scatter spaces through Chinese text. Only one between two Latin words or numbers means anything.
_STRAY_SPACE = re.compile(r"\s(?:(?<![0-9A-Za-z]\s)\s*|(?![0-9A-Za-z])\s*)")
_SENTENCE = re.compile(r"[^。;\n\t]+")
_ITEM = re.compile(
    r"[★▲*#●]?(?:\(?[0-9]{1,2}(?:\.[0-9]{1,2})*[).、]?|\(?[一二三四五六七八九十]+[)、]|[①-⑳]|\(?[a-zA-Z][).、])"
)
_LEADS_A_LIST = re.compile(r":$|(?:以下|下列|如下)[^,]{0,24}$|(?:以下|下列)[^,]{0,8}之一")
LONGEST_LABEL = 30
LONGEST_LEAD_IN = 120


def tidy(text: str) -> str:
    return _STRAY_SPACE.sub("", fold_width(text))


@dataclass(frozen=True, slots=True)
class Sentence:
    chunk: EvidenceChunk
    clause: Clause
    number: int
    """Its place among all the sentences of the case, from 0."""
    start: int
    end: int
    text: str
    lead_in: str
    labels: str
    """Its nearest headings, the short cells of its row, and its column's header."""

    @property
    def context(self) -> str:
        return f"{self.labels}\n{self.lead_in}\n{self.text}"

    def cite(self, start: int, end: int) -> Citation:
        """A span of the tidied text, as a span of the verbatim chunk."""
        verbatim = fold_width(self.chunk.text[self.start : self.end])
        for space in _STRAY_SPACE.finditer(verbatim):
            if space.start() >= end:
                break
            start += len(space[0]) if space.start() <= start else 0
            end += len(space[0])
        return Citation(chunk_id=self.chunk.chunk_id, start=self.start + start, end=self.start + end)


class Corpus:
    """Sentences as the lines of one text, so that a pattern passes over them all in a single call."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.text = "\n".join(sentence.text for sentence in sentences)
        self._starts = list(accumulate((len(sentence.text) + 1 for sentence in sentences), initial=0))

    def at(self, position: int) -> tuple[Sentence, int]:
        """The sentence at a position of the text, and where it starts."""
        index = bisect_right(self._starts, position) - 1
        return self.sentences[index], self._starts[index]

    def holding(self, words: Sequence[str]) -> "Corpus":
        indexes = set()
        for word in words:
            position = self.text.find(word)
            while position >= 0:
                following = bisect_right(self._starts, position)
                indexes.add(following - 1)
                position = self.text.find(word, self._starts[following])
        return Corpus([self.sentences[index] for index in sorted(indexes)])


def sentences_of(chunks: Sequence[EvidenceChunk], clauses: Mapping[str, Clause]) -> list[Sentence]:
    sentences: list[Sentence] = []
    lead_in = ""
    for chunk, cells in _labelled_cells(chunks):
        folded = fold_width(chunk.text)
        for start, end, labels in cells:
            if chunk.kind != ChunkKind.PARAGRAPH:
                lead_in = ""
            for found in _SENTENCE.finditer(folded, start, end):
                if not (text := _STRAY_SPACE.sub("", found[0])):
                    continue
                if found.start() == 0 and not _ITEM.match(text) and not _follows(lead_in, sentences):
                    lead_in = ""
                sentences.append(
                    Sentence(chunk, clauses[chunk.chunk_id], len(sentences), *found.span(), text, lead_in, labels)
                )
                if _LEADS_A_LIST.search(text[-LONGEST_LEAD_IN:]):
                    lead_in = text[-LONGEST_LEAD_IN:]
        if chunk.kind == ChunkKind.TABLE_ROW:
            lead_in = ""
    return sentences


def _follows(lead_in: str, sentences: Sequence[Sentence]) -> bool:
    return bool(lead_in) and sentences[-1].text.endswith(lead_in)


def _labelled_cells(chunks: Sequence[EvidenceChunk]) -> Iterator[tuple[EvidenceChunk, list[tuple[int, int, str]]]]:
    """Each chunk with the spans of its cells and their labels. A paragraph is one cell."""
    headings: dict[tuple[str, ...], str] = {}
    table = None
    header: list[str] = []
    above: list[str] = []
    for chunk in chunks:
        if chunk.headings not in headings:
            headings[chunk.headings] = "\n".join(tidy(heading[:LONGEST_LEAD_IN]) for heading in chunk.headings[-2:])
        heading = headings[chunk.headings]
        if not chunk.cells:
            yield chunk, [(0, len(chunk.text), heading)]
            continue
        short = [tidy(cell) if len(cell) <= LONGEST_LABEL else "" for cell in chunk.cells]
        if table != (chunk.source_id, chunk.table):
            table, above = (chunk.source_id, chunk.table), []
            header = short if all(len(cell) <= LONGEST_LABEL for cell in chunk.cells) else []
        for column in chunk.merged_above:
            if column < min(len(above), len(short)):
                short[column] = above[column]
        above = short
        row = "\n".join([heading, *filter(None, short)])[: 4 * LONGEST_LEAD_IN]
        cells, start = [], 0
        for column, cell in enumerate(chunk.cells):
            title = header[column] if column < len(header) and header is not short else ""
            cells.append((start, start + len(cell), f"{row}\n[{title}]"))
            start += len(cell) + len(CELL_SEPARATOR)
        yield chunk, cells

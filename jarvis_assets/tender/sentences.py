"""The sentences of a tender's lines, each with the lead-in, headings and table labels that govern it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from jarvis_assets.core.records import ChunkKind, Citation, EvidenceChunk
from jarvis_assets.core.sentences import Span, sentence_spans
from jarvis_assets.tender.lines import BLANKS, LONGEST_LABEL, Line, cell_lines, lines_holding, readable, tidy
from jarvis_assets.tender.review_records import Clause

LONGEST_LEAD_IN = 120
ITEM_NUMBER = re.compile(
    r"[★▲*#●※☆△]{0,2}(?P<item>\(?[0-9]{1,2}(?:\.[0-9]{1,2})*+(?:[).、]|(?![\d%万亿年个名人分米岁]))"
    r"|\(?[一二三四五六七八九十]+[)、]|[①-⑳]|[-•·](?!\d)|\(?[a-zA-Z][).、])"
)
_LEADS_A_LIST = re.compile(r":$|(?:以下|下列|下述|如下)[^,]{0,24}$|(?:以下|下列|下述)[^,]{0,8}(?:之一|情[形况]|行为)")
_BEFORE_FIRST_ITEM = re.compile(r":(?=[★▲]?(?:\([1一]\)|①|1[)、]|1\.(?!\d)))")
_NUMERALS = re.compile(r"(\d+)|([一二三四五六七八九十]+)|([①-⑳])|[a-zA-Z]")
_FIRST = re.compile(r"(?<![\d十])[1一①aA]\W?$|^[-•·]$")


@dataclass(frozen=True, slots=True)
class Sentence:
    line: Line
    clause: Clause
    number: int
    """Its place among all the sentences of the case, from 0."""
    start: int
    """Where it starts in its line."""
    text: str
    lead_in: str = ""
    headings: str = ""
    """The two nearest, one on each line."""
    row: str = ""
    """The short cells of its row, one on each line."""
    column: str | None = None
    """Its column's header; None outside a table."""

    @property
    def chunk(self) -> EvidenceChunk:
        return self.line.chunk

    @property
    def labels(self) -> str:
        return self.headings if self.column is None else f"{self.headings}\n{self.row}\n[{self.column}]"

    @property
    def context(self) -> str:
        return f"{self.labels}\n{self.lead_in}\n{self.text}"

    def cite(self, start: int, end: int) -> Citation:
        return self.line.cite(self.start + start, self.start + end)

    def span_of(self, citation: Citation) -> Span:
        """The reverse of `cite`, cut to this sentence."""
        start, end = (self.line.place_of(position) - self.start for position in (citation.start, citation.end))
        return max(start, 0), min(end, len(self.text))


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

    def holding(self, words: Iterable[str]) -> "Corpus":
        indexes = {index for word in words for index in lines_holding(word, self.text, self._starts)}
        return Corpus([self.sentences[index] for index in sorted(indexes)])


def sentences_of(chunks: Sequence[EvidenceChunk], clauses: Mapping[str, Clause]) -> list[Sentence]:
    sentences: list[Sentence] = []
    lists, table, above_table = _Lists(), None, ""
    for chunk, headings, cells in _labelled_lines(chunks, clauses):
        if table != (table := (chunk.source_id, chunk.table)):
            lists, above_table = _Lists(), lists.unanswered if chunk.cells else ""
        for line, row, column in cells:
            lists = _Lists() if chunk.cells else lists
            for start, end in _spans(line.text):
                text = line.text[start:end].rstrip("。;")
                opens = start == 0 or line.text[start - 1] == "\n"
                lead_in = lists.governing(text, opens, chunk.kind == ChunkKind.HEADING) or above_table
                clause = clauses[chunk.chunk_id]
                sentences.append(Sentence(line, clause, len(sentences), start, text, lead_in, headings, row, column))
    return sentences


def _spans(text: str) -> Iterator[Span]:
    """A list that runs on from its lead-in is parted from it, as if its first item began a line."""
    for start, end in sentence_spans(text, semicolons=True, lines=True):
        for colon in _BEFORE_FIRST_ITEM.finditer(text, start, end):
            yield start, colon.end()
            start = colon.end()
        yield start, end


@dataclass
class _List:
    lead_in: str
    numbering: set[str] = field(default_factory=set)
    """How its items, and theirs, are numbered. Empty until the first item; holds "" if they are not."""


class _Lists:
    """Follows the lists that are open, sentence by sentence."""

    def __init__(self) -> None:
        self._open: list[_List] = []

    @property
    def unanswered(self) -> str:
        """A lead-in that no item has followed yet."""
        return self._open[-1].lead_in if self._open and not self._open[-1].numbering else ""

    def governing(self, text: str, opens_paragraph: bool, is_heading: bool) -> str:
        number = ITEM_NUMBER.match(text)
        if number or opens_paragraph:
            item = number["item"] if number else ""
            while self._open and not self._continues(self._open[-1], item, text, is_heading):
                self._open.pop()
        lead_in = self._open[-1].lead_in if self._open else ""
        if _LEADS_A_LIST.search(text[-LONGEST_LEAD_IN:]):
            self._open = [*self._open[-3:], _List(text[-LONGEST_LEAD_IN:])]
        return lead_in

    @staticmethod
    def _continues(opened: _List, item: str, text: str, is_heading: bool) -> bool:
        style = _NUMERALS.sub(lambda numeral: str(numeral.lastindex or 0), item).rstrip(".、")
        if item:
            # A list inside an item starts at one. So does the next section's 2.1, and the next heading.
            starts = bool(_FIRST.search(item)) and not (opened.numbering and (is_heading or "." in style))
            belongs = starts or style in opened.numbering
        else:
            belongs = not is_heading and (not opened.numbering or (opened.numbering == {""} and text.endswith("的")))
        if belongs:
            opened.numbering.add(style)
        return belongs


def _labelled_lines(
    chunks: Sequence[EvidenceChunk], clauses: Mapping[str, Clause]
) -> Iterator[tuple[EvidenceChunk, str, list[tuple[Line, str, str | None]]]]:
    """Each chunk with its headings and its lines: a paragraph, or each cell with its row's and column's labels."""
    headings: dict[tuple[str, ...], str] = {}
    table = None
    header: list[str] = []
    above: list[str] = []
    for chunk in chunks:
        if chunk.headings not in headings:
            headings[chunk.headings] = "\n".join(tidy(heading[:LONGEST_LEAD_IN]) for heading in chunk.headings[-2:])
        clause = clauses[chunk.chunk_id]
        line = Line(
            chunk, clause.section, clause.lot, "" if chunk.cells else readable(chunk.text, BLANKS), filler=BLANKS
        )
        if not chunk.cells:
            yield chunk, headings[chunk.headings], [(line, "", None)]
            continue
        short = [tidy(cell) if len(cell) <= LONGEST_LABEL else "" for cell in chunk.cells]
        if table != (chunk.source_id, chunk.table):
            table, above = (chunk.source_id, chunk.table), []
            header = short if all(len(cell) <= LONGEST_LABEL for cell in chunk.cells) else []
        for column in chunk.merged_above:
            if column < min(len(above), len(short)):
                short[column] = above[column]
        above = short
        row = "\n".join(filter(None, short))[: 3 * LONGEST_LEAD_IN]
        titles = [header[at] if at < len(header) and header is not short else "" for at in range(len(short))]
        cells = zip(cell_lines(line), titles, strict=True)
        yield chunk, headings[chunk.headings], [(cell, row, title) for cell, title in cells if cell.text]

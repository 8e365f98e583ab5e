"""Chunks laid out as a document, with the cited spans marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from jarvis_assets.core.records import CELL_SEPARATOR, Citation, EvidenceChunk

Piece = tuple[str, str]
"""A run of text, and the ids of the claims that cite it, separated by spaces."""


@dataclass
class Cell:
    pieces: list[Piece]
    rows: int = 1
    columns: int = 1


@dataclass
class Line:
    chunk: EvidenceChunk
    cells: list[Cell] = field(default_factory=list)
    """A paragraph has one."""


class Marker:
    def __init__(self, cited: Iterable[tuple[str, Citation]]) -> None:
        self._spans: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        for claim_id, citation in cited:
            self._spans[citation.chunk_id].append((citation.start, citation.end, claim_id))

    def pieces(self, chunk: EvidenceChunk, start: int = 0, end: int | None = None) -> list[Piece]:
        """Spans may overlap, so the text is cut wherever one begins or ends."""
        end = len(chunk.text) if end is None else end
        spans = self._spans.get(chunk.chunk_id, ())
        cuts = sorted({start, end, *(edge for span in spans for edge in span[:2] if start < edge < end)})
        return [
            (chunk.text[left:right], " ".join(claim for first, last, claim in spans if first <= left < last))
            for left, right in pairwise(cuts)
        ]

    def passages(self, chunks: Sequence[EvidenceChunk]) -> Iterator[tuple[bool, list[Line]]]:
        """Runs of paragraphs and tables in turn, each with whether it is a table."""
        for table, run in groupby(chunks, key=lambda chunk: bool(chunk.cells) and (chunk.source_id, chunk.table)):
            if table:
                yield True, self._table(list(run))
            else:
                yield False, [Line(chunk, [Cell(self.pieces(chunk))]) for chunk in run]

    def _table(self, rows: list[EvidenceChunk]) -> list[Line]:
        width = max(len(row.cells) for row in rows)
        above: dict[int, Cell] = {}
        lines = []
        for row in rows:
            line, start = Line(row), 0
            # A row with one text is a caption across the table, and would otherwise stretch its first column.
            if not row.merged_above and not any(row.cells[1:]):
                line.cells, above = [Cell(self.pieces(row, 0, len(row.cells[0])), columns=width)], {}
            else:
                for column, text in enumerate(row.cells):
                    if column in row.merged_above and column in above and not text:
                        above[column].rows += 1
                    else:
                        above[column] = Cell(self.pieces(row, start, start + len(text)))
                        line.cells.append(above[column])
                    start += len(text) + len(CELL_SEPARATOR)
            lines.append(line)
        return lines

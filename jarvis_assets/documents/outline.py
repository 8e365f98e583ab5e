"""Which paragraphs are headings, and which headings stand above each piece."""

import re
from dataclasses import dataclass

from jarvis_assets.core.records import ChunkKind
from jarvis_assets.documents.flatten import Line
from jarvis_assets.documents.markers import marker_of

_RANKS = {
    "册": 0,
    "卷": 0,
    "篇": 1,
    "编": 1,
    "部分": 2,
    "章": 3,
    "节": 4,
    "annex": 5,
    "chinese": 6,
    "bracketed_chinese": 7,
}


@dataclass(slots=True)
class _Heading:
    title: str
    rank: int


def trace_outline(lines: list[Line]) -> None:
    stack: list[_Heading] = []
    for line in lines:
        piece = line.piece
        if piece.kind is ChunkKind.PARAGRAPH:
            paragraph = line.paragraphs[0][1]
            marker = marker_of(piece.text)
            rank = _RANKS.get(marker.scheme) if marker else 5 if paragraph.level else None
            if paragraph.contents:
                piece.kind = ChunkKind.CONTENTS
            elif rank is not None and len(piece.text) < 40 and not re.search("[。；]", piece.text):
                stack = [heading for heading in stack if heading.rank < rank]
                stack.append(_Heading(" ".join(piece.text.split()), rank))
                piece.kind = ChunkKind.HEADING
        piece.headings = tuple(heading.title for heading in stack)

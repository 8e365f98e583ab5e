"""Cuts long text at the most natural places that keep every piece within a limit."""

import re

_BREAKS = (
    re.compile(r"\n\s*\n|[。.!?！？][\"”)）]?[ \t]*\n"),
    re.compile(r"\n"),
    re.compile(r"[。！？；]|[.!?;] "),
    re.compile(r"[，、\s]"),
)


def split_spans(text: str, limit: int) -> list[tuple[int, int]]:
    """Spans of about equal length that cover all of the text except white space between them."""
    spans = []
    start, last = 0, len(text.rstrip())
    while start < last:
        end = last if last - start <= limit else _cut(text, start, last, limit)
        piece = text[start:end]
        if piece.strip():
            spans.append((start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def _cut(text: str, start: int, last: int, limit: int) -> int:
    pieces = -((start - last) // limit)
    even = start + (last - start) // pieces
    for pattern in _BREAKS:
        ends = [found.end() for found in pattern.finditer(text, start + limit // 3, start + limit)]
        if ends:
            return min(ends, key=lambda end: abs(end - even))
    return start + limit

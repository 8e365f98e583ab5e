"""Where sentences end in Chinese and English."""

import re

_END = re.compile(r"[。！？!?]+[”’\")）]*|\.[”’\")]*(?=\s+[“\"(]?(?:[A-Z\u4e00-\u9fff]|\d[A-Z])|\s*$)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Corp|Co|Ltd|No|Mrs?|Ms|Dr|St|vs|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Z])|\.[A-Za-z])$"
)
_OPENS_SENTENCE = re.compile(r"\.\s+(?:The|In|It|Its|This|We|Our|As|For|On|At|During)\b")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    ends = [
        end.end()
        for end in _END.finditer(text)
        if end[0] != "."
        or not _ABBREVIATION.search(text, max(end.start() - 8, 0), end.start())
        or _OPENS_SENTENCE.match(text, end.start())
    ]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if any(map(str.isalnum, piece)):
            spans.append((start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans

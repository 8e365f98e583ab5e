"""Where sentences end in Chinese and English."""

import re
from functools import cache

Span = tuple[int, int]

_CLOSERS = '[”’")）」]*'
_AFTER_FULL_STOP = (
    r'\s*$|\s+[“"(]?(?:[A-Z\u4e00-\u9fff•*]|\d[A-Z])|[ \t]*\n(?!\s*[a-z])'
    # Text taken from HTML may have lost the space between two paragraphs.
    r"|(?<=[a-z\d)]{2}\.)[A-Z][a-z]"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Inc|Corp|Co|Ltd|No|Mrs?|Ms|Dr|St|vs|approx|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|[A-Z])|\.[A-Za-z])$"
)
_OPENS_SENTENCE = re.compile(r"\.\s+(?:The|In|It|Its|This|We|Our|As|For|On|At|During)\b")
_ITEM_NUMBER = re.compile(r"\W*+(?:\d{1,2}(?:\.\d{1,2})*|[a-z一二三四五六七八九十]|十.)")
_WORD = re.compile(r"[^\W_]")


def sentence_spans(text: str, *, semicolons: bool = False, lines: bool = False) -> list[Span]:
    """Each sentence, with its stop and without the space around it.

    A blank line always ends one. With `lines` so does a tab, or a line's end unless a lower-case word runs on.
    What holds no letter or digit is no sentence.
    """
    start = 0
    spans: list[Span] = []

    def close(stop: int) -> int:
        if _WORD.search(piece := text[start:stop]):
            spans.append((stop - len(piece.lstrip()), start + len(piece.rstrip())))
        return stop

    for stop in _stops(semicolons, lines).finditer(text):
        if stop[0] != "." or _is_full_stop(text, start, stop.start()):
            start = close(stop.end())
    close(len(text))
    return spans


def _is_full_stop(text: str, start: int, dot: int) -> bool:
    if _ITEM_NUMBER.fullmatch(text, start, dot):
        return False
    return not _ABBREVIATION.search(text, max(dot - 8, 0), dot) or bool(_OPENS_SENTENCE.match(text, dot))


@cache
def _stops(semicolons: bool, lines: bool) -> re.Pattern[str]:
    """It opens with one character class, which `re` scans for far faster than for alternatives."""
    marks = "。！？" + (";；" if semicolons else "")
    line_end = r"(?<=\t)|(?<=\n)(?![a-z]{2})" if lines else r"(?<=\n)[^\S\n]*\n"
    return re.compile(
        rf"[{marks}!?.\n\t](?:"
        rf"(?:(?<=[{marks}])|(?<=[!?])(?![A-Za-z0-9]))[。！？!?]*{_CLOSERS}"
        rf"|(?<=\.){_CLOSERS}(?={_AFTER_FULL_STOP})|{line_end})"
    )

"""A text layer cut into fragments at wide gaps and at the borders of cells."""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace

from jarvis_assets.documents.layout.geometry import Box, Fragment, cell_at
from jarvis_assets.documents.pdf.layer import TextLayer
from jarvis_assets.documents.pdf.strikes import struck_positions
from jarvis_assets.documents.unseen import as_struck

_CHAPTER = re.compile("第.{1,3}(部分|[册章节条])")
_DOUBTFUL_SPACE = re.compile(r"(?<=[^\0-\x7f]) | (?=[^\0-\x7f])|(?<=\d)( )(?=\d)")
_REST_OF_WORD = re.compile(r"\S{3,}")
_SPACE = re.compile(r"\s+")
_GAP, _TOUCHING = 0.7, 0.08
"""Of a character's width."""
_MAY_HANG = "，。、；：！？）》”"
"""These may not open a line, so they are set past the margin, and even past a cell's border."""


def fragments_of(layer: TextLayer, cells: list[Box], number: int, paths: Sequence[Box] = ()) -> list[Fragment]:
    """`paths` are where the page draws, and so may strike text out."""
    spans = list(_parted(layer, list(_spans(layer, cells, number))))
    struck = struck_positions(layer, spans, paths)
    for fragment, positions in spans:
        fragment.text = _printed(layer, positions.start, positions.stop, struck)
    return [fragment for fragment, _ in spans]


def _spans(layer: TextLayer, cells: list[Box], number: int) -> Iterator[tuple[Fragment, range]]:
    current: Fragment | None = None
    start = end = 0
    limit = math.inf
    for position, sign in enumerate(layer.text):
        if position < end or sign.isspace():
            continue
        left, top, right, bottom = layer.box(position)
        x, y = (left + right) / 2, (top + bottom) / 2
        if (
            current
            and current.top < y < current.bottom
            and (x < limit or sign in _MAY_HANG)
            and -1 < (left - current.right) / current.size < _GAP
        ):
            current.right, end = right, position + 1
            if layer.text[position - 1].isspace():
                end = _to_end_of_word(layer, current, end, limit)
            continue
        if current:
            yield current, range(start, end)
        current = Fragment("", left, top, right, bottom, layer.size(position) or max(bottom - top, 1), number)
        start, end = position, position + 1
        if cells:
            cell = cell_at(cells, x, y)
            ahead = (other[0] for other in cells if other[0] > x and other[1] <= y < other[3])
            limit = cell[2] if cell else min(ahead, default=math.inf)
        end = _to_end_of_word(layer, current, end, limit)
    if current:
        yield current, range(start, end)


def _parted(layer: TextLayer, spans: list[tuple[Fragment, range]]) -> Iterator[tuple[Fragment, range]]:
    """A space may be where a digit stands that was drawn later, with the rest of its font."""
    fragments = (each for each, _ in spans if each.right - each.left < _GAP * each.size)
    narrow = sorted((each.middle, (each.left + each.right) / 2) for each in fragments)
    for fragment, positions in spans:
        level = narrow[bisect(narrow, (fragment.top,)) : bisect(narrow, (fragment.bottom,))]
        start, inside = positions.start, [x for _, x in level if fragment.left < x < fragment.right]
        for space in _SPACE.finditer(layer.text, start, positions.stop) if inside else ():
            left, right = layer.box(space.start() - 1)[2], layer.box(space.end())[0]
            if any(left < x < right for x in inside):
                yield replace(fragment, right=left), range(start, space.start())
                fragment, start = replace(fragment, left=right), space.end()
        yield fragment, range(start, positions.stop)


def _to_end_of_word(layer: TextLayer, fragment: Fragment, end: int, limit: float) -> int:
    """Takes in the rest of a word at once, if its last character stands where the word has no gap."""
    if not (rest := _REST_OF_WORD.match(layer.text, end)):
        return end
    _, top, right, bottom = layer.box(rest.end() - 1)
    # A Chinese character has three bytes and is twice as wide as a letter.
    width = (len(rest[0]) + len(rest[0].encode(errors="replace"))) / 4 * fragment.size
    level = fragment.top < (top + bottom) / 2 < fragment.bottom
    if level and fragment.right < right < min(fragment.right + width + _GAP * fragment.size, limit):
        fragment.right = right
        return rest.end()
    return end


def _printed(layer: TextLayer, start: int, end: int, struck: set[int]) -> str:
    """In Chinese, a gap is only justification. A space that takes no room parts no digits."""

    def space(match: re.Match[str]) -> str:
        at = start + match.start()
        if match[1]:
            return " " * (layer.box(at + 1)[0] - layer.box(at - 1)[2] > _TOUCHING * layer.size(at - 1))
        return "" if layer.is_guessed(at) and not _CHAPTER.fullmatch(layer.text, start, at) else " "

    text = _DOUBTFUL_SPACE.sub(space, layer.text[start:end]).replace("\r", "").replace("\n", "")
    if not struck or struck.isdisjoint(range(start, end)):
        return text
    fates = (at in struck for at in range(start, end) if not layer.text[at].isspace())
    return "".join(as_struck(sign) if not sign.isspace() and next(fates) else sign for sign in text)

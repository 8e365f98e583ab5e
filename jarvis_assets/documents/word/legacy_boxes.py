"""The text boxes of a DOC file, each tied to its place by a character that stands in for its anchor."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

Stretch = tuple[int, int, int]
"""Where a stretch of text starts and ends in the main stream, and its bytes a character."""

# Offsets and sizes are those of [MS-DOC]: ccpText, fcPlcSpaMom with its Spa, and fcPlcftxbxTxt with its FTXBXS.
_STORY_LENGTHS_AT, _ANCHORS_AT, _BOXES_AT = 0x4C, 0x01DA, 0x025A
_ANCHOR_BYTES, _BOX_BYTES, _SHAPE_IN_BOX = 26, 22, 14
_ANCHOR = "\x08"
_PRIVATE_USE = range(0xE000, 0xF000)


def text_boxes(main: bytearray, table: bytearray, pieces: Sequence[Stretch]) -> dict[str, str]:
    """Their text by stand-in, which is written into `main`. Those without an anchor, as in a group, are under ""."""
    # Their story follows those of the body, footnotes, headers, macros, comments and endnotes.
    *before, length = struct.unpack_from("<7I", main, _STORY_LENGTHS_AT)
    if not length:
        return {}
    text = "".join(_characters(main[start:end], width) for start, end, width in pieces)
    story, starts = text[sum(before) :][:length], [0, *accumulate((end - start) // size for start, end, size in pieces)]
    anchors = {shape: at for at, shape in _shapes(main, table, _ANCHORS_AT, _ANCHOR_BYTES, 0)}
    unused = sorted(set(map(chr, _PRIVATE_USE)) - set(text))
    shapes = {0: 0} | dict(_shapes(main, table, _BOXES_AT, _BOX_BYTES, _SHAPE_IN_BOX))
    edges, boxes = sorted(shapes), {"": ""}
    for first, last in zip(edges, [*edges[1:], length], strict=True):
        sign, at = "", anchors.pop(shapes[first], len(text))
        if text[at : at + 1] == _ANCHOR:
            piece = bisect_right(starts, at) - 1
            start, _, width = pieces[piece]
            if width == 2 and unused:
                sign, place = unused.pop(), start + (at - starts[piece]) * width
                main[place : place + width] = sign.encode("utf-16-le")
        boxes[sign] = boxes.get(sign, "") + _shown(story[first:last])
    return boxes


def _characters(content: bytearray, width: int) -> str:
    """One for each position that the file counts, so a surrogate pair stays two."""
    if width == 1:
        return content.decode("cp1252", "replace")
    return "".join(map(chr, struct.unpack_from(f"<{len(content) // 2}H", content)))


def _shapes(main: bytearray, table: bytearray, listed_at: int, size: int, offset: int) -> Iterator[tuple[int, int]]:
    """A list of positions in the text, each with the number of a shape."""
    at, length = struct.unpack_from("<II", main, listed_at)
    count = max(length - 4, 0) // (4 + size)
    for index, position in enumerate(struct.unpack_from(f"<{count}I", table, at) if count else ()):
        yield position, struct.unpack_from("<I", table, at + 4 * (count + 1) + size * index + offset)[0]


def _shown(story: str) -> str:
    # A field's code stands between 13 and 14; 7 ends a cell.
    story = re.sub("\x13[^\x13-\x15]*", "", story.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace"))
    return re.sub("[\0-\x08\x0e-\x1f]", "", re.sub("[\x07\x0b\r]", "\n", story))

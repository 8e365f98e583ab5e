"""The text boxes of a DOC file, each tied to its place by a character that stands in for its anchor."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, groupby, islice

from jarvis_assets.documents.unseen import as_struck

Stretch = tuple[int, int, int]
"""Where a stretch of text starts and ends in the main stream, and its bytes a character."""

# Offsets and sizes are those of [MS-DOC]: ccpText, fcPlcSpaMom with its Spa, and fcPlcftxbxTxt with its FTXBXS.
_STORY_LENGTHS_AT, _ANCHORS_AT, _BOXES_AT = 0x4C, 0x01DA, 0x025A
_ANCHOR_BYTES, _BOX_BYTES, _SHAPE_IN_BOX = 26, 22, 14
_ANCHOR = "\x08"
_PRIVATE_USE = range(0xE000, 0xF000)


@dataclass
class Box:
    shown: str = ""
    hidden: str = ""


def text_boxes(
    main: bytearray, table: bytearray, pieces: Sequence[Stretch], fates: Mapping[int, str]
) -> dict[str, Box]:
    """By stand-in, which is written into `main`. Those without an anchor, as in a group, are under ""."""
    # Their story follows those of the body, footnotes, headers, macros, comments and endnotes.
    *before, length = struct.unpack_from("<7I", main, _STORY_LENGTHS_AT)
    if not length:
        return {}
    text = "".join(_characters(main[start:end], width) for start, end, width in pieces)
    places = [range(start, min(end, len(main)), width) for start, end, width in pieces]
    story, starts = text[sum(before) :][:length], [0, *accumulate(map(len, places))]
    story_fates = [fates.get(place) for place in islice(chain(*places), sum(before), sum(before) + length)]
    anchors = {shape: at for at, shape in _shapes(main, table, _ANCHORS_AT, _ANCHOR_BYTES, 0)}
    unused = sorted(set(map(chr, _PRIVATE_USE)) - set(text))
    shapes = {0: 0} | dict(_shapes(main, table, _BOXES_AT, _BOX_BYTES, _SHAPE_IN_BOX))
    edges, boxes = sorted(shapes), dict[str, Box]()
    for first, last in zip(edges, [*edges[1:], length], strict=True):
        sign, at = "", anchors.pop(shapes[first], len(text))
        if text[at : at + 1] == _ANCHOR:
            piece = bisect_right(starts, at) - 1
            if places[piece].step == 2 and unused:
                sign, place = unused.pop(), places[piece][at - starts[piece]]
                main[place : place + 2] = sign.encode("utf-16-le")
        _add(boxes.setdefault(sign, Box()), story[first:last], story_fates[first:last])
    return boxes


def _add(box: Box, story: str, fates: Sequence[str | None]) -> None:
    # A field's code stands between 13 and 14; 7 ends a cell.
    story = re.sub("\x13[^\x13-\x15]*", lambda code: "\0" * len(code[0]), story)
    for fate, run in groupby(zip(story, fates, strict=False), lambda each: each[1]):
        text = "".join(character for character, _ in run)
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        text = re.sub("[\0-\x08\x0e-\x1f]", "", re.sub("[\x07\x0b\r]", "\n", text))
        if fate == "hidden":
            box.hidden += text
        else:
            box.shown += as_struck(text) if fate == "struck" else text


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

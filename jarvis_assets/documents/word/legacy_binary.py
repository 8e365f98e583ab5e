"""What anydoc misses in a DOC file, put right in the copy that it is given or read beside it.

It writes 一、 as 1、, keeps hidden and deleted text, and passes over text boxes, form fields and floating pictures.
"""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

import olefile

from jarvis_assets.documents.word.legacy_boxes import Box, Stretch, text_boxes
from jarvis_assets.documents.word.legacy_fields import spell_out_doc
from jarvis_assets.documents.word.numbering import spell

Run = tuple[int, int, dict[int, int]]
"""Where it starts and ends in the main stream, and its properties by their codes."""

# Offsets and codes are those of the format's specification, [MS-DOC].
_FLAGS_AT, _STYLES_AT, _RUNS_AT, _PIECES_AT, _LIST_TABLE_AT = 0x0A, 0xA2, 0xFA, 0x01A2, 0x02E2
_PAGE_BYTES, _ONE_BYTE_TEXT = 512, 0x40000000
_FATES = {0x0800: "deleted", 0x083C: "hidden", 0x0837: "struck", 0x2A53: "struck"}
_DATA_OFFSET = 0x6A03
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)
_PARAGRAPH_MARK, _OPTIONAL_HYPHEN = 0x0D, 0x1F
# Hidden becomes italic, as in `legacy_marks`. Italic and bold become outline, and a double strike a single one.
_SWAPS = {b"\x3c\x08": b"\x36\x08", b"\x36\x08": b"\x38\x08", b"\x35\x08": b"\x38\x08", b"\x53\x2a": b"\x37\x08"}
_SWITCH = re.compile(rb"(?:[\x35\x36\x3c]\x08)(?=[\0\x01\x80\x81])|\x53\x2a(?=\x01)")
_FLOATING_PICTURE = re.compile(rb"[\x1d\x1e\x2a]\xf0(.{4}).{17}(?:.{16})?(?=\x89PNG|\xff\xd8\xff)", re.DOTALL)
_ENCRYPTED, _SECOND_TABLE_STREAM = 0x0100, 0x0200
_LIST_BYTES = _LEVEL_BYTES = 28
_UPPER_ROMAN, _LOWER_ROMAN = 1, 2
_CHINESE = (10, 11, 33, 35, 37, 39)
_NUMBERS = {spell(number, "upperRoman"): number for number in range(1, 100)}


@dataclass(frozen=True)
class Prepared:
    content: bytes
    roman_is_chinese: bool = False
    """anydoc does keep Roman numerals, so Chinese lists were switched to those. `in_chinese` switches a label back."""
    text_boxes: dict[str, Box] = field(default_factory=dict)
    pictures: tuple[bytes, ...] = ()
    fields_shown: bool = True
    complete: bool = True


def prepare(content: bytes) -> Prepared:
    copy = io.BytesIO(content)
    try:
        with olefile.OleFileIO(copy, write_mode=True) as container:
            main = bytearray(container.openstream("WordDocument").read())
            (flags,) = struct.unpack_from("<H", main, _FLAGS_AT)
            if flags & _ENCRYPTED:
                return Prepared(content)
            name = "1Table" if flags & _SECOND_TABLE_STREAM else "0Table"
            table = bytearray(container.openstream(name).read())
            start, length = struct.unpack_from("<II", main, _LIST_TABLE_AT)
            switched = bool(length) and _switch_formats(table, start)
            pieces, runs = list(_pieces(main, table)), [run for run in _runs(main, table) if run[2]]
            data = container.openstream("Data").read() if container.exists("Data") else b""
            offsets = {start: operands[_DATA_OFFSET] for start, _, operands in runs if _DATA_OFFSET in operands}
            fields_shown = spell_out_doc(main, data, offsets)
            boxes = text_boxes(main, table, pieces, _mark_runs(main, runs, pieces))
            start, length = struct.unpack_from("<II", main, _STYLES_AT)
            _swap(table, start, start + length)
            _require_no_loop(container, name, "WordDocument")
            container.write_stream(name, bytes(table))
            container.write_stream("WordDocument", bytes(main))
            return Prepared(copy.getvalue(), switched, boxes, floating_pictures(main), fields_shown)
    except (OSError, ValueError, IndexError, TypeError, struct.error):
        return Prepared(content, complete=False)


def _require_no_loop(container: olefile.OleFileIO, *streams: str) -> None:
    """To write a stream, olefile follows its chain of sectors for as long as memory lasts."""
    for entry in (container.root, *(container.root.kids_dict[name.lower()] for name in streams)):
        following = container.minifat if entry.is_minifat else container.fat
        sector, seen = entry.isectStart, set()
        while entry.size and sector < len(following):
            if sector in seen:
                raise ValueError("a chain of sectors loops")
            seen.add(sector)
            sector = following[sector]


def floating_pictures(drawings: bytearray) -> tuple[bytes, ...]:
    """The PNG and JPEG files in a drawing store, which DOC and XLS lay out alike."""
    return tuple(
        bytes(drawings[match.end() : match.end(1) + int.from_bytes(match[1], "little")])
        for match in _FLOATING_PICTURE.finditer(drawings)
    )


def _pieces(main: bytearray, table: bytearray) -> Iterator[Stretch]:
    (at,) = struct.unpack_from("<I", main, _PIECES_AT)
    while table[at] == 1:
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
    edges = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    for index in range(count):
        (place,) = struct.unpack_from("<I", table, at + 5 + 4 * (count + 1) + 8 * index + 2)
        start, width = ((place - _ONE_BYTE_TEXT) // 2, 1) if place & _ONE_BYTE_TEXT else (place, 2)
        yield start, start + (edges[index + 1] - edges[index]) * width, width


def _swap(stream: bytearray, start: int, end: int) -> None:
    stream[start:end] = _SWITCH.sub(lambda code: _SWAPS[bytes(code[0])], stream[start:end])


def _runs(main: bytearray, table: bytearray) -> Iterator[Run]:
    """Those with formatting of their own, as it was. In `main`, its switches are swapped."""
    at, length = struct.unpack_from("<II", main, _RUNS_AT)
    count = (length - 4) // 8
    for number in set(struct.unpack_from(f"<{count}I", table, at + 4 * (count + 1))):
        page = bytes(main[number * _PAGE_BYTES : (number + 1) * _PAGE_BYTES])
        edges = struct.unpack_from(f"<{page[-1] + 1}I", page)
        _swap(main, number * _PAGE_BYTES + 5 * len(edges) - 1, (number + 1) * _PAGE_BYTES - 1)
        for run in range(page[-1]):
            if offset := 2 * page[4 * len(edges) + run]:
                yield edges[run], edges[run + 1], _operands(page[offset + 1 : offset + 1 + page[offset]])


def _operands(properties: bytes) -> dict[int, int]:
    at, operands = 0, {}
    while at + 2 < len(properties):
        code = int.from_bytes(properties[at : at + 2], "little")
        size = _OPERAND_BYTES[code >> 13] or 1 + properties[at + 2]
        if code in _FATES or code == _DATA_OFFSET:
            operands[code] = int.from_bytes(properties[at + 2 : at + 2 + size], "little")
        at += 2 + size
    return operands


def _mark_runs(main: bytearray, runs: list[Run], pieces: list[Stretch]) -> dict[int, str]:
    """Deleted characters become optional hyphens, which do not show. Cell marks stay.

    Returns the fate of each character that is not simply shown, by its place in `main`."""
    fates = {}
    for first, last, operands in runs:
        fate = next((fate for code, fate in _FATES.items() if operands.get(code, 0) & 1), "")
        for start, end, width in pieces if fate else ():
            for place in range(max(start, first), min(end, last, len(main) - 1), width):
                code = int.from_bytes(main[place : place + width], "little")
                if code > _OPTIONAL_HYPHEN or (code, fate) == (_PARAGRAPH_MARK, "deleted"):
                    fates[place] = fate
                    if fate == "deleted":
                        main[place : place + width] = _OPTIONAL_HYPHEN.to_bytes(width, "little")
    return fates


def _switch_formats(table: bytearray, start: int) -> bool:
    (lists,) = struct.unpack_from("<h", table, start)
    levels = sum(1 if table[start + 2 + index * _LIST_BYTES + 26] & 1 else 9 for index in range(lists))
    at, switched = start + 2 + lists * _LIST_BYTES, False
    for _ in range(levels):
        if table[at + 4] in _CHINESE:
            table[at + 4], switched = _UPPER_ROMAN, True
        elif table[at + 4] == _UPPER_ROMAN:
            table[at + 4] = _LOWER_ROMAN
        at += _LEVEL_BYTES + table[at + 24] + table[at + 25]
        at += 2 + 2 * struct.unpack_from("<H", table, at)[0]
    return switched


def in_chinese(label: str) -> str:
    def number(match: re.Match[str]) -> str:
        # As the first part of 3.1, a chapter's number is in digits.
        style = "decimal" if re.match(r"\.\d", label[match.end() :]) else "chineseCounting"
        return spell(_NUMBERS[match[0]], style) if match[0] in _NUMBERS else match[0]

    return re.sub("[IVXLC]+", number, label)

"""How the cells of an XLS show, and what is drawn over them."""

import io
import re
import struct
from collections.abc import Iterator
from itertools import pairwise

import olefile
import xlrd

from jarvis_assets.documents.sheets.appearance import SheetLook, Shown, formats_by_style
from jarvis_assets.documents.word.legacy_binary import floating_pictures

# Record types and offsets are those of the format's specification, [MS-XLS].
_DRAWINGS, _CONTINUED, _OBJECT, _OBJECT_TEXT = 0xEB, 0x3C, 0x5D, 0x1B6
_COMMENT = b"\x19\0"
_OTHER_PICTURE = re.compile(rb"[\x1a\x1b\x1c\x1f\x29]\xf0..[\0-\x7f]\0", re.DOTALL)


def shown_in_xls(content: bytes) -> Shown:
    with olefile.OleFileIO(io.BytesIO(content)) as container:
        stream = container.openstream("Workbook").read()
        shown = Shown(embedded_objects=any(path[0].startswith("MBD") for path in container.listdir()))
    try:
        book = xlrd.open_workbook(file_contents=stream, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except (xlrd.XLRDError, AssertionError, AttributeError, OverflowError, struct.error) as error:
        raise ValueError("not a whole workbook") from error
    for sheet in book.sheets():
        shown.sheets[sheet.name] = _look(book, sheet)
    drawings, in_comment = bytearray(), False
    for kind, body in _records(stream):
        if kind == _DRAWINGS:
            drawings += body
        elif kind == _OBJECT:
            in_comment = body[4:6] == _COMMENT
        elif kind == _OBJECT_TEXT and not in_comment and any(body[10:12]):
            shown.text_in_shapes = True
    shown.pictures += floating_pictures(drawings)
    for picture in filter(None, shown.pictures):
        drawings = drawings.replace(picture, b"")
    shown.pictures += [None] if _OTHER_PICTURE.search(drawings) else []
    return shown


def _look(book: xlrd.Book, sheet: xlrd.sheet.Sheet) -> SheetLook:
    american = xlrd.formatting.std_format_strings
    codes = {key: each.format_str for key, each in book.format_map.items() if each.format_str != american.get(key)}
    wanted = formats_by_style([style.format_key for style in book.xf_list], codes)
    struck = {number for number, font in enumerate(book.font_list) if font.struck_out}
    look = SheetLook(
        hidden_rows={y for y, row in sheet.rowinfo_map.items() if row.hidden},
        hidden_columns={x for x, column in sheet.colinfo_map.items() if column.hidden},
    )
    for y, row in enumerate(sheet.get_rows()):
        for x, cell in enumerate(row):
            if cell.value == "":
                continue
            if cell.xf_index in wanted and cell.ctype != xlrd.XL_CELL_TEXT:
                look.formats[y, x] = wanted[cell.xf_index]
            if struck:
                fonts = {0: book.xf_list[cell.xf_index].font_index} | dict(sheet.rich_text_runlist_map.get((y, x), ()))
                spans = zip(pairwise([*fonts, None]), fonts.values(), strict=True)
                look.strike((y, x), ((str(cell.value)[start:end], font in struck) for (start, end), font in spans))
    return look


def _records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    """The type and body of each. The drawings' continuations are given the drawings' type."""
    at, last = 0, 0
    while at + 4 <= len(stream):
        kind, length = struct.unpack_from("<HH", stream, at)
        last = _DRAWINGS if (kind, last) == (_CONTINUED, _DRAWINGS) else kind
        yield last, stream[at + 4 : at + 4 + length]
        at += 4 + length

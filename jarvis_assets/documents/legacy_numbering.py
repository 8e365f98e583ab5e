"""Chinese automatic numbers in a DOC file.

anydoc writes 一、 as 1、, which changes the quote and flattens the outline. It does keep Roman numerals, so the copy
that it is given has its Chinese lists switched to capital Roman, and its labels are switched back.
"""

import io
import re
import struct

import olefile

from jarvis_assets.documents.word_numbering import spell

# Offsets and codes are those of the format's specification, [MS-DOC].
_FLAGS_AT, _LIST_TABLE_AT = 0x0A, 0x02E2
_ENCRYPTED, _SECOND_TABLE_STREAM = 0x0100, 0x0200
_LIST_BYTES = _LEVEL_BYTES = 28
_UPPER_ROMAN, _LOWER_ROMAN = 1, 2
_CHINESE = (10, 11, 33, 35, 37, 39)
_NUMBERS = {spell(number, "upperRoman"): number for number in range(1, 100)}


def with_roman_lists(content: bytes) -> bytes | None:
    """None if the file has no Chinese list, or no list table that we can follow."""
    copy = io.BytesIO(content)
    try:
        with olefile.OleFileIO(copy, write_mode=True) as container:
            header = container.openstream("WordDocument").read(_LIST_TABLE_AT + 8)
            (flags,) = struct.unpack_from("<H", header, _FLAGS_AT)
            start, length = struct.unpack_from("<II", header, _LIST_TABLE_AT)
            if flags & _ENCRYPTED or not length:
                return None
            name = "1Table" if flags & _SECOND_TABLE_STREAM else "0Table"
            table = bytearray(container.openstream(name).read())
            if not _switch_formats(table, start):
                return None
            container.write_stream(name, bytes(table))
            return copy.getvalue()
    except (OSError, ValueError, IndexError, struct.error):
        return None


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

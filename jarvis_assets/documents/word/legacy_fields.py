"""The tick boxes and drop-down lists of DOC, RTF and ODT, whose state is not in the text that anydoc reads."""

import re
import struct
from collections.abc import Mapping

from lxml.etree import _Element as Element

# Offsets and codes are those of [MS-DOC]: NilPICFAndBinData, and the FFData that follows it.
_HEADER_BYTES, _FIXED_BYTES, _STRINGS_BEFORE_LIST = 0x44, 10, 5
_TICK_BOX, _AS_DEFAULT = 1, 25
_NOTHING = "\x1f"
_KINDS = b"|".join(rb"\0?".join(map(str.encode, kind)) for kind in ("FORMCHECKBOX", "FORMDROPDOWN"))
_FIELD = re.compile(rb"\x13[\0 ]*(?:%b)[\0 ]*(\x01)[\0 \x14]*\x15" % _KINDS)
"""In characters of one byte or of two."""
_RTF_FIELD = re.compile(rb"\{\\field(?=((?:(?!\\field|\\fldrslt).)*+))", re.DOTALL)
_ODT_FIELD = "{urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0}"


def spelt_out_rtf(content: bytes) -> tuple[bytes, bool]:
    """With what each field shows before it, and whether all could be."""
    unknown = []

    def with_text(field: re.Match[bytes]) -> bytes:
        if not (kind := re.search(rb"FORM(?:(CHECKBOX)|DROPDOWN)", code := field[1])):
            return field[0]
        states = {name: int(number) for name, number in re.findall(rb"\\ff(res|defres)(\d{1,3})", code)}
        state = states.get(b"res", _AS_DEFAULT)
        state = states.get(b"defres", 0) if state == _AS_DEFAULT else state
        entries = [rb"\uc0\u9744", rb"\uc0\u9745"] if kind[1] else re.findall(rb"\\ffl\b ?([^{}]*)", code)
        if rb"\formfield" not in code or state >= len(entries):
            unknown.append(field)
        return b"{%b}%b" % (b"".join(entries[state : state + 1]), field[0])

    return _RTF_FIELD.sub(with_text, content) if b"FORM" in content else content, not unknown


def spell_out_odt(root: Element) -> None:
    for field in root.iter(_ODT_FIELD + "fieldmark"):
        said = [(each.get(_ODT_FIELD + "name"), each.get(_ODT_FIELD + "value", "")) for each in field]
        if field.get(_ODT_FIELD + "type", "").endswith("CHECKBOX"):
            shown = "☑" if ("Checkbox_Checked", "true") in said else "☐"
        else:
            entries = [value for name, value in said if name == "Dropdown_ListEntry"]
            chosen = dict(said).get("Dropdown_Selected", "0")
            shown = next((entry for number, entry in enumerate(entries) if str(number) == chosen), "")
        field.tail = shown + (field.tail or "")


def spell_out_doc(main: bytearray, data: bytes, offsets: Mapping[int, int]) -> bool:
    """Writes what each field shows over its code, and says whether all could be.

    `offsets` are into `data`, by the place of a field's mark in `main`."""
    all_shown = True
    for field in list(_FIELD.finditer(main)):
        room = (len(field[0]) + 1) // 2
        try:
            shown = _shown(data, offsets[field.start(1)] + _HEADER_BYTES)
        except (LookupError, struct.error):
            shown = None
        if shown is None or main[field.start() + 1] or len(shown) > 2 * room:
            all_shown = False
        else:
            main[field.start() : field.start() + 2 * room] = (shown + _NOTHING.encode("utf-16-le") * room)[: 2 * room]
    return all_shown


def _shown(data: bytes, at: int) -> bytes:
    """In UTF-16."""

    def number() -> int:
        nonlocal at
        at += 2
        return struct.unpack_from("<H", data, at - 2)[0]

    def string(ending: int) -> bytes:
        nonlocal at
        length = 2 * number()
        at += length + ending
        return data[at - ending - length : at - ending]

    (flags,) = struct.unpack_from("<H", data, at + 4)
    at += _FIXED_BYTES
    string(2)
    default, state = number(), flags >> 2 & 31
    state = default if state == _AS_DEFAULT else state
    if flags & 3 == _TICK_BOX:
        return ("☑" if state else "☐").encode("utf-16-le")
    for _ in range(_STRINGS_BEFORE_LIST):
        string(2)
    _, count, _ = number(), number(), number()
    return [string(0) for _ in range(count)][state] if count else b""

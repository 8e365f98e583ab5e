"""How the cells of an ODS show."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import product

from lxml import etree

from jarvis_assets.documents import limits
from jarvis_assets.documents.sheets.appearance import Runs, Shown, attribute, part_of

_PLAIN_NUMBER = re.compile(r"[-(]?([\d,]+(?:\.(\d+))?)\)?")


def shown_in_ods(package: zipfile.ZipFile) -> Shown:
    shown, content, filled = Shown(), part_of(package, "content.xml"), 0
    named = [part_of(package, "styles.xml")] if "styles.xml" in package.namelist() else []
    styles = _struck_styles([*named, content])
    for sheet in content.iterfind(".//{*}spreadsheet/{*}table"):
        look, defaults = shown.sheets[attribute(sheet, "name")], dict[int, str | None]()
        for columns, column in _repeated(sheet.iter("{*}table-column"), "columns"):
            defaults |= dict.fromkeys(columns[: limits.COLUMNS], attribute(column, "default-cell-style-name"))
            if attribute(column, "visibility") in ("collapse", "filter"):
                look.hide_columns(columns.start, columns.stop)
        for rows, row in _repeated(sheet.iter("{*}table-row"), "rows"):
            if attribute(row, "visibility") in ("collapse", "filter") and row.find("*/{*}p") is not None:
                limits.require_within(rows.stop, limits.CELLS, "too_many_cells")
                look.hidden_rows.update(rows)
            for columns, cell in _repeated(row, "columns"):
                if not len(cell):
                    continue
                filled += len(rows) * len(columns)
                limits.require_within(filled, limits.CELLS, "too_many_cells")
                printed, style = _printed(cell), attribute(cell, "style-name")
                for y, x in product(rows, columns):
                    if printed:
                        look.printed[y, x] = printed
                    if styles:
                        struck, lines = styles.get(style or defaults.get(x), False), cell.iterchildren("{*}p")
                        look.strike((y, x), (run for line in lines for run in _runs(line, struck, styles)))
    return shown


def _struck_styles(parts: list[etree._Element]) -> dict[str | None, bool]:
    """Those that switch it on or off, or inherit that. Empty if none switches it on."""
    styles: dict[str | None, bool] = {}
    for style in (style for part in parts for style in part.iter("{*}style")):
        looks = style.findall("{*}text-properties")
        if lines := {attribute(each, f"text-line-through-{key}") for each in looks for key in ("style", "type")} - {
            None
        }:
            styles[attribute(style, "name")] = "none" not in lines
        elif (parent := attribute(style, "parent-style-name")) in styles:
            styles[attribute(style, "name")] = styles[parent]
    return styles if any(styles.values()) else {}


def _runs(element: etree._Element, struck: bool, styles: dict[str | None, bool]) -> Runs:
    struck = styles.get(attribute(element, "style-name"), struck)
    yield {"p": "\n", "line-break": "\n", "s": " ", "tab": " "}.get(etree.QName(element).localname, ""), False
    yield element.text or "", struck
    for child in element.iterchildren("{*}*"):
        yield from _runs(child, struck, styles)
        yield child.tail or "", struck


def _repeated(elements: Iterable[etree._Element], what: str) -> Iterator[tuple[range, etree._Element]]:
    start = 0
    for element in elements:
        end = start + int(attribute(element, f"number-{what}-repeated") or 1)
        yield range(start, end), element
        start = end


def _printed(cell: etree._Element) -> str:
    """Empty unless the cell shows a number as more than its rounding."""
    if (value := attribute(cell, "value")) is None:
        return ""
    text = "".join(part for line in cell.iterchildren("{*}p") for part in line.itertext()).strip()
    if (number := _PLAIN_NUMBER.fullmatch(text)) and number[1].strip(","):
        rounded = abs(float(number[1].replace(",", "")) - abs(float(value))) <= 10 ** -len(number[2] or "")
        return "" if rounded else text
    if not any(map(str.isdigit, text)) or re.fullmatch(r"[-\d.,]+(E[-+]\d+)?", text):
        return ""
    # Red ink is a minus sign too.
    return f"-{text}" if float(value) < 0 and not re.search("[-−(（]", text) else text

"""How the cells of an XLSX show."""

import posixpath
import re
import zipfile

from lxml import etree

from jarvis_assets.documents.sheets.appearance import Runs, Shown, attribute, formats_by_style, part_of

_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_ON = ("1", "true")
_STRINGS = "xl/sharedStrings.xml"


def column_number(letters: str) -> int:
    """A is 1."""
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))


def shown_in_xlsx(package: zipfile.ZipFile) -> Shown:
    shown, names = Shown(), package.namelist()
    if "xl/workbook.xml" not in names:
        return shown
    styles = part_of(package, "xl/styles.xml") if "xl/styles.xml" in names else etree.Element("none")
    codes = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    wanted = formats_by_style([int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/*")], codes)
    fonts = {str(number) for number, font in enumerate(styles.iterfind("{*}fonts/*")) if _is_struck(font)}
    struck = {at for at, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("fontId", "0") in fonts}
    strings = _shared_strings(package, names, any_style=bool(struck))
    parts = {link.get("Id"): link.get("Target", "") for link in part_of(package, "xl/_rels/workbook.xml.rels")}
    for sheet in part_of(package, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        root = part_of(package, posixpath.join("xl", parts[attribute(sheet, "id")]).lstrip("/"))
        look, y = shown.sheets[sheet.get("name")], -1
        strikes = struck or strings or root.find(".//{*}is//{*}strike") is not None
        for columns in root.iterfind("{*}cols/*"):
            if columns.get("hidden") in _ON or float(columns.get("width", 1)) == 0:
                look.hide_columns(int(columns.get("min", 1)) - 1, int(columns.get("max", 0)))
        for row in root.iterfind("{*}sheetData/*"):
            y = int(row.get("r", y + 2)) - 1
            if row.get("hidden") in _ON or float(row.get("ht", 1)) == 0:
                look.hidden_rows.add(y)
            for x, cell in enumerate(row) if wanted or strikes else ():
                style = int(cell.get("s", 0))
                if not (strikes or style in wanted):
                    continue
                at = y, column_number(named[1]) - 1 if (named := _ADDRESS.fullmatch(cell.get("r", ""))) else x
                if style in wanted:
                    look.formats[at] = wanted[style]
                if strikes:
                    shared = strings and cell.get("t") == "s"
                    text = strings[int(cell.findtext("{*}v") or 0)] if shared else cell.find("{*}is")
                    look.strike(at, _runs(text, style in struck))
    return shown


def _shared_strings(package: zipfile.ZipFile, names: list[str], *, any_style: bool) -> list[etree._Element]:
    """None of them, unless something is struck out."""
    if _STRINGS in names and (any_style or b"strike" in package.read(_STRINGS)):
        return part_of(package, _STRINGS).findall("{*}si")
    return []


def _runs(text: etree._Element | None, cell_is_struck: bool) -> Runs:
    """A run with no font of its own has the cell's."""
    runs = () if text is None else text.findall("{*}r")
    return [
        (run.findtext("{*}t", ""), cell_is_struck if (font := run.find("{*}rPr")) is None else _is_struck(font))
        for run in runs
    ] or [("", cell_is_struck)]


def _is_struck(font: etree._Element) -> bool:
    return any(switch.get("val", "1") in _ON for switch in font.iterchildren("{*}strike"))

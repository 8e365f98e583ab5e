"""The inline XBRL of a filing in HTML."""

import re
from decimal import Decimal, InvalidOperation

from lxml.etree import _Element as Element

from jarvis_assets.documents.document import Tag

_ZERO_FORMATS = ("zerodash", "fixed-zero")


def cover_tags(root: Element) -> list[Tag]:
    named = ((element.get("name", ""), element) for element in root.iter("ix:nonnumeric"))
    return [Tag(name, _text(element)) for name, element in named if name.startswith("dei:")]


def number_tags(root: Element) -> dict[Element, Tag]:
    periods = {context.get("id"): _period(context) for context in root.iter("xbrli:context")}
    units = {
        unit.get("id"): "/".join(_text(measure).rpartition(":")[2] for measure in unit.iter("xbrli:measure"))
        for unit in root.iter("xbrli:unit")
    }
    return {
        element: Tag(element.get("name", ""), f"{value:f}", units.get(element.get("unitref"), ""), *period)
        for element in root.iter("ix:nonfraction")
        if (period := periods.get(element.get("contextref"))) and (value := _value(element)) is not None
    }


def _period(context: Element) -> tuple[str | None, str, tuple[tuple[str, str], ...]] | None:
    dates = [_text(day)[:10] for day in context.iter("xbrli:startdate", "xbrli:enddate", "xbrli:instant")]
    members = tuple(
        (member.get("dimension", ""), _text(member))
        for member in context.iter("xbrldi:explicitmember", "xbrldi:typedmember")
    )
    return (dates[0] if len(dates) > 1 else None, dates[-1], members) if dates else None


def _value(element: Element) -> Decimal | None:
    """None for a number spelled in words, which is never a line of a statement."""
    spelling, text = element.get("format", ""), _text(element)
    if spelling.endswith(_ZERO_FORMATS):
        return Decimal(0)
    if "commadecimal" in spelling.replace("-", ""):
        text = text.replace(".", "").replace(",", ".")
    scale = element.get("scale", "0")
    if not re.fullmatch(r"-?\d{1,2}", scale):
        return None
    try:
        value = Decimal(re.sub(r"[^\d.]", "", text)).scaleb(int(scale))
    except InvalidOperation:
        return None
    return -value if element.get("sign") == "-" else value


def _text(element: Element) -> str:
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())

"""What a browser does not show of a page, or shows struck out."""

import re
from collections.abc import Sequence
from functools import cache

from lxml.etree import _Element as Element

from jarvis_assets.core.characters import as_seen
from jarvis_assets.documents.blocks import Unread
from jarvis_assets.documents.unseen import as_struck, hidden_gaps

_HIDDEN = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|(?:opacity|font-size)\s*:\s*0(?:\.0*)?(?![\d.]))"
)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
_STRUCK_TAGS = ("del", "s", "strike")
_NOT_PROSE = "self::script or self::style or self::template or self::head or name()='ix:header'"


def drop_unseen(root: Element, linked_sheets: Sequence[str] = ()) -> list[Unread]:
    """Signs what is struck out, empties what is hidden, and returns the gaps that this leaves."""
    sheets = [*linked_sheets, *(style.text or "" for style in root.iter("style") if style.get("media") != "print")]
    declared: dict[Element, str] = {}
    if any(map(_may_hide, sheets)):
        from jarvis_assets.documents.web.style_sheets import declarations_by_element

        declared = declarations_by_element(root, sheets, _may_hide)
    may_hide = cache(_may_hide)
    suspects = {*root.xpath("//@hidden/.."), *root.iter(*_STRUCK_TAGS), *declared}
    fates: dict[tuple[object, ...], tuple[bool, bool]] = {}
    dropped = []
    # A page that hides its whole body shows it by a script.
    for element in (element for part in root for element in part.iterdescendants()):
        if may_hide(element.get("style", "")) or element in suspects:
            look = element.tag, not len(element), declared.get(element), *element.items()
            if (fate := fates.get(look)) is None:
                fate = fates[look] = _fate(element, declared.get(element, ""))
            if any(fate):
                dropped.append((element, fate[0]))
    gaps = []
    for element, hidden in dropped:
        if not hidden:
            _strike(element)
            continue
        gaps += hidden_gaps("".join(element.xpath(f".//text()[not(ancestor::*[{_NOT_PROSE}])]")), placeless=True)
        element.clear(keep_tail=True)
        element.tag = "span"
    return list({gap.reason: gap for gap in gaps}.values())


def _may_hide(style: str) -> bool:
    return bool(_HIDDEN.search(style := style.lower()) or _STRUCK.search(style))


def _strike(element: Element) -> None:
    # lxml reads control characters, but refuses to be given them.
    element.text = as_struck(as_seen(" ".join((element.text or "").splitlines())))
    for inner in element:
        _strike(inner)
        inner.tail = as_struck(as_seen(" ".join((inner.tail or "").splitlines())))


def _fate(element: Element, declared: str) -> tuple[bool, bool]:
    """Whether it is hidden, and whether it is struck out. The last declaration of a property counts."""
    declarations = sorted(f"{declared};{element.get('style', '')}".lower().split(";"), key=lambda each: "!" in each)
    style = ";".join({each.partition(":")[0].strip(): each for each in declarations}.values())
    # A frame is often given no font size, and what it holds a size of its own.
    style = style.replace("font-size", "") if len(element) else style
    hidden = element.get("hidden") is not None or bool(_HIDDEN.search(style))
    return hidden, element.tag in _STRUCK_TAGS or bool(_STRUCK.search(style))

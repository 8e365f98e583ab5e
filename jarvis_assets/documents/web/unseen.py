"""What a browser does not show of a page, or shows struck out."""

import re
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
_COMMENT_OR_CONDITION = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->|@media[^{}]*+\{(?:[^{}]*+\{[^{}]*+\})*+", re.DOTALL)


def drop_unseen(root: Element) -> list[Unread]:
    """Signs what is struck out, empties what is hidden, and returns the gaps that this leaves."""
    rules = _rules(root)
    may_hide = cache(_may_hide)
    suspects = {*root.xpath("//@hidden/.."), *root.iter(*_STRUCK_TAGS)}
    by_rule = any(map(_may_hide, rules.values()))
    fates: dict[tuple[object, ...], tuple[bool, bool]] = {}
    dropped = []
    # A page that hides its whole body shows it by a script.
    for element in (element for part in root for element in part.iterdescendants()):
        if by_rule or may_hide(element.get("style", "")) or element in suspects:
            look = element.tag, not len(element), *element.items()
            if (fate := fates.get(look)) is None:
                fate = fates[look] = _fate(element, rules)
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


def _rules(root: Element) -> dict[str, str]:
    """The declarations of the page's own style sheets, by selector."""
    rules: dict[str, str] = {}
    sheets = _COMMENT_OR_CONDITION.sub("", "".join(style.text or "" for style in root.iter("style")))
    for rule in sheets.split("}"):
        selectors, _, declarations = rule.partition("{")
        for selector in map(str.strip, selectors.split(",")):
            rules[selector] = f"{rules.get(selector, '')};{declarations}"
    return rules


def _fate(element: Element, rules: dict[str, str]) -> tuple[bool, bool]:
    """Whether it is hidden, and whether it is struck out. Only a selector that names the element alone counts."""
    names = [*(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]
    selectors = [element.tag, *names, *(element.tag + name for name in names)]
    declared = ";".join([*(rules.get(selector, "") for selector in selectors), element.get("style", "")]).lower()
    style = ";".join({each.partition(":")[0].strip(): each for each in declared.split(";")}.values())
    # A frame is often given no font size, and what it holds a size of its own.
    style = style.replace("font-size", "") if len(element) else style
    hidden = element.get("hidden") is not None or bool(_HIDDEN.search(style))
    return hidden, element.tag in _STRUCK_TAGS or bool(_STRUCK.search(style))

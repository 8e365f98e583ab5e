"""Tracks the removal of paragraphs that a change has emptied, and accepts our changes."""

from collections.abc import Callable, Iterable

from lxml.etree import _Element as Element

from jarvis_assets.documents.markup.runs import Stamp
from jarvis_assets.documents.word.package import W
from jarvis_assets.documents.word.runs import TEXT, atoms

_PARAGRAPH, _PROPERTIES, _MARK = W + "p", W + "pPr", W + "rPr"
_OUTLIVE_PARAGRAPH = (W + "bookmarkStart", W + "bookmarkEnd", W + "commentRangeStart", W + "commentRangeEnd")


def delete_emptied(changed: Iterable[tuple[Element, ...]], stamp: Stamp) -> list[Element]:
    """Marks each as deleted, and returns them. A cell must end in a paragraph, so there the mark before it goes."""
    emptied = [paragraphs[-1] for paragraphs in dict.fromkeys(changed) if all(map(_is_empty, paragraphs))]
    joined = [paragraph for paragraph in emptied if _is_paragraph(paragraph.getnext())]
    for last in (paragraph for paragraph in emptied if paragraph.getnext() is None):
        kept = next((each for each in last.itersiblings(preceding=True) if each not in joined), None)
        if kept is not None and _is_paragraph(kept):
            joined.append(kept)
    for paragraph in joined:
        if (properties := paragraph.find(_PROPERTIES)) is None:
            paragraph.insert(0, properties := paragraph.makeelement(_PROPERTIES))
        if (mark := properties.find(_MARK)) is None:
            properties.insert(
                len(properties) - len(properties.findall(W + "pPrChange")), mark := paragraph.makeelement(_MARK)
            )
        if mark.find(W + "del") is None:
            mark.insert(len(mark.findall(W + "ins")), mark.makeelement(W + "del", stamp()))
    return emptied


def _is_paragraph(element: Element | None) -> bool:
    return element is not None and element.tag == _PARAGRAPH


def _is_empty(paragraph: Element) -> bool:
    """A picture, a field, a page break or a section's end keeps it."""
    if paragraph.find(f"{_PROPERTIES}/{W}sectPr") is not None or paragraph.find(f".//{W}br[@{W}type]") is not None:
        return False
    return all((text or atom.tag == TEXT) and not text.strip() for atom, text in atoms(paragraph, {}))


def accept(root: Element, emptied: Iterable[Element], is_ours: Callable[[Element], bool]) -> None:
    for change in [change for change in root.iter(W + "del", W + "ins") if is_ours(change)]:
        parent = change.getparent()
        at = parent.index(change)
        parent[at : at + 1] = list(change) if change.tag == W + "ins" else []
    for paragraph in emptied:
        parent = paragraph.getparent()
        following = next(paragraph.itersiblings(_PARAGRAPH, W + "tbl"), None)
        preceding = next(paragraph.itersiblings(_PARAGRAPH, W + "tbl", preceding=True), None)
        if _is_paragraph(following) or _is_paragraph(preceding):
            at = parent.index(paragraph)
            parent[at : at + 1] = list(paragraph.iter(*_OUTLIVE_PARAGRAPH))

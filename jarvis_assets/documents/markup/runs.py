"""Surgery on Word's runs: cutting them at a span's ends, and tracking a deletion or an insertion."""

from collections.abc import Callable
from copy import deepcopy

from lxml.etree import _Element as Element

from jarvis_assets.documents.word.docx import WordAnchor
from jarvis_assets.documents.word.package import W
from jarvis_assets.documents.word.runs import RUN, TEXT, atoms

_PROPERTIES = W + "rPr"
_PRESERVE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
Stamp = Callable[[], dict[str, str]]
"""Gives a new revision's id, author and date."""


def cut_at(anchor: WordAnchor, offset: int) -> None:
    """Makes sure that no text element straddles the offset."""
    for atom, text in atoms(anchor.paragraphs, anchor.unseen):
        if 0 < offset < len(text) and atom.tag == TEXT:
            rest = atom.makeelement(TEXT, _PRESERVE)
            atom.text, rest.text = atom.text[:offset], atom.text[offset:]
            atom.attrib.update(_PRESERVE)
            atom.addnext(rest)
            return
        offset -= len(text)


def runs_between(anchor: WordAnchor, start: int, end: int, stamp: Stamp) -> list[Element]:
    """The span's characters, each stretch in a run of its own, so that no picture or field code goes with them."""
    chosen, offset = [], 0
    for atom, text in atoms(anchor.paragraphs, anchor.unseen):
        is_character = atom.getparent().tag == RUN and atom.tag != W + "fldChar"
        if text and is_character and start <= offset and offset + len(text) <= end:
            chosen.append(atom)
        offset += len(text)
    return [_isolate(atom, stamp) for atom in chosen]


def _isolate(atom: Element, stamp: Stamp) -> Element:
    if (before := atom.getprevious()) is not None and before.tag != _PROPERTIES:
        _split_run(atom, stamp)
    if (after := atom.getnext()) is not None:
        _split_run(after, stamp)
    return atom.getparent()


def _split_run(first: Element, stamp: Stamp) -> None:
    run = first.getparent()
    rest = run.makeelement(RUN, run.attrib)
    if (properties := run.find(_PROPERTIES)) is not None:
        rest.append(deepcopy(properties))
        for change in rest.iter(W + "rPrChange"):
            change.set(W + "id", stamp()[W + "id"])
    rest.extend([first, *first.itersiblings()])
    run.addnext(rest)


def track_change(runs: list[Element], replacement: str, stamp: Stamp) -> Element:
    """Returns the last element of the change. The new words stand in the first paragraph, after its number."""
    deletion = opening = runs[0]
    first = next(runs[0].iterancestors(W + "p"))
    for run in runs:
        if run.getprevious() is not deletion:
            deletion = run.makeelement(W + "del", stamp())
            run.addprevious(deletion)
        deletion.append(run)
        opening = deletion if next(run.iterancestors(W + "p")) is first else opening
        for text in run.iterchildren(TEXT):
            text.tag = W + "delText"
    if not replacement:
        return deletion
    insertion = deletion.makeelement(W + "ins", stamp())
    insertion.append(text_run(insertion, replacement, like=runs[0]))
    _end_their_insertion(opening, stamp).addnext(insertion)
    return insertion if opening is deletion else deletion


def _end_their_insertion(element: Element, stamp: Stamp) -> Element:
    """Insertions do not nest, so somebody else's is parted where ours goes in."""
    theirs = element.getparent()
    if theirs.tag not in (W + "ins", W + "moveTo"):
        return element
    if following := list(element.itersiblings()):
        rest = theirs.makeelement(theirs.tag, {**theirs.attrib, W + "id": stamp()[W + "id"]})
        rest.extend(following)
        theirs.addnext(rest)
    return theirs


def text_run(owner: Element, text: str, like: Element | None = None) -> Element:
    run = owner.makeelement(RUN)
    if like is not None and (properties := like.find(_PROPERTIES)) is not None:
        run.append(copy := deepcopy(properties))
        for change in copy.findall(W + "rPrChange"):
            copy.remove(change)
    for number, line in enumerate(text.split("\n")):
        if number:
            run.append(run.makeelement(W + "br"))
        run.append(element := run.makeelement(TEXT, _PRESERVE))
        element.text = line
    return run

"""The drafting notes in the report, the workbook, the marked-up file and review.json. They enter no opinion."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from jarvis_assets.core.records import Decision
from jarvis_assets.documents.markup.marks import Mark
from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.reporting.workbook import Cell, Sheet
from jarvis_assets.tender.findings import Place
from jarvis_assets.tender.notes.decided import Noted
from jarvis_assets.tender.notes.kinds import PHRASES, say
from jarvis_assets.tender.notes.records import Problem
from jarvis_assets.tender.reports.bases import stored
from jarvis_assets.tender.reports.blocks import quote_block
from jarvis_assets.tender.reports.wording import name_of, say_decision, say_locator, say_remark
from jarvis_assets.tender.review import Review

OTHER_QUOTES = 5
"""How many more of a problem's places the report names. The workbook has them all."""


def note_blocks(review: Review) -> Iterator[Block]:
    if review.noted:
        yield Block(kind=BlockKind.NOTE, text=say("about"))
    for each in review.noted:
        yield from _blocks(each, review)
    if off := say_turned_off(review):
        yield Block(kind=BlockKind.NOTE, text=off)


def say_turned_off(review: Review) -> str:
    titles = [note.title for note in review.notes if note.turned_off]
    return say("turned_off", say("semicolon").join(titles)) if titles else ""


def notes_sheet(review: Review) -> Sheet:
    rows: list[Sequence[Cell]] = [
        (
            each.number,
            each.note.title,
            place.chunk.file,
            place.chunk.locator,
            place.quote,
            place.in_context,
            problem.remark,
            problem.suggestion,
            say_decision(each.remark) if each.remark else "",
            each.note.note_id,
        )
        for each in review.noted
        for problem, place in each.places
    ]
    rows += [(None, note.title, *[""] * 4, say("not_checked"), "", "", "") for note in review.notes if note.turned_off]
    return Sheet(say("sheet"), PHRASES.row("columns"), rows, name_of("sheet", "empty"))


def note_marks(review: Review) -> Iterator[Mark]:
    """The first place of a problem has its whole comment, and the others only what is wrong."""
    for each in (each for each in review.noted if not each.dismissed):
        for problem, places in each.problems:
            for index, place in enumerate(places):
                values = {"number": each.number, "remark": problem.remark, "suggestion": problem.suggestion}
                comment = say("comment_again" if index else "comment", title=each.note.title, **values)
                if each.remark and not index:
                    comment += f"\n{say_remark(each.remark)}"
                yield Mark(place.chunk, place.citation.start, place.citation.end, comment)


def said_json(said: Decision | None) -> dict[str, Any]:
    """`note` is there with or without a decision."""
    shown = {"ruling", "note", "decided_at", "decided_by"}
    decision = said.model_dump(mode="json", include=shown) if said and said.decides else None
    return {"decision": decision, "note": said.note if said else ""}


def notes_json(review: Review, place_json: Callable[[Place], dict[str, Any]]) -> dict[str, Any]:
    def described(each: Noted) -> dict[str, Any]:
        main, *others = (
            place_json(place) | {"problem": problem.name, "remark": problem.remark} for problem, place in each.places
        )
        return {
            "id": each.note.note_id,
            "number": each.number,
            "kind": each.note.kind,
            "title": each.note.title,
            **main,
            "other_places": others,
            "suggestion": "".join(dict.fromkeys(problem.suggestion for problem, _ in each.problems)),
            **said_json(each.said),
        }

    return {
        "notes": [described(each) for each in review.noted if not each.dismissed],
        "dismissed_notes": [described(each) for each in review.noted if each.dismissed],
        "notes_turned_off": [note.kind for note in review.notes if note.turned_off],
    }


def _blocks(each: Noted, review: Review) -> Iterator[Block]:
    yield Block(kind=BlockKind.HEADING, level=2, label=say("number", each.number), text=each.note.title)
    yield _stated(BlockKind.NOTE, say("tags", count=len(each.places), id=each.note.note_id))
    for suggestion, problems in groupby([] if each.dismissed else each.problems, lambda pair: pair[0].suggestion):
        for problem, places in problems:
            yield from _problem_blocks(problem, places, review)
        yield _stated(BlockKind.PARAGRAPH, suggestion, label=say("suggestion"))
    if each.remark:
        yield _stated(BlockKind.PARAGRAPH, say_decision(each.remark), label=say("decision"))


def _problem_blocks(problem: Problem, places: Sequence[Place], review: Review) -> Iterator[Block]:
    main, *others = places
    yield _stated(BlockKind.BULLET, problem.remark)
    label, bases = say_locator(main.chunk, review), (stored(quote=main.in_context),)
    yield quote_block(main, label, chunk_ids=(main.chunk.chunk_id,), bases=bases)
    if others:
        quotes = list(dict.fromkeys(" ".join(place.quote.split()) for place in others))[:OTHER_QUOTES]
        listed = say("separator").join(say("quoted", quote) for quote in quotes)
        yield _stated(BlockKind.NOTE, say("more_places", count=len(others), quotes=listed))


def _stated(kind: BlockKind, text: str, label: str = "") -> Block:
    """Its numbers are those of the stored note, whose spans have a gate of their own."""
    return Block(kind=kind, label=label, text=text, bases=(stored(note=text),))

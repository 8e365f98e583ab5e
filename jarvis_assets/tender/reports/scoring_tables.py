"""Each lot's scoring table as it was read, for the report, the workbook, the desk and review.json."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.quantities import plain_number
from jarvis_assets.reporting.blocks import Block, BlockKind, Tone
from jarvis_assets.reporting.workbook import Cell
from jarvis_assets.tender.reports.bases import stored
from jarvis_assets.tender.reports.blocks import table
from jarvis_assets.tender.reports.wording import name_of, say, say_locator
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.scoring_table.scheme import Factor, Scheme, points_of


@dataclass(frozen=True)
class ShownRow:
    kind: Literal["part", "item", "total", "bonus"]
    name: str
    points: str
    remark: str = ""
    parents: tuple[str, ...] = ()
    factor: Factor | None = None
    fails: bool = False


@dataclass(frozen=True)
class ShownTable:
    lots: str
    summary: str
    sure: bool
    rows: tuple[ShownRow, ...]


def shown_tables(review: Review) -> list[ShownTable]:
    """A table that several lots share is shown once."""
    lots = grouped(review.tender.schemes, lambda scheme: tuple((each.citation, each.points) for each in scheme.walk()))
    return [
        ShownTable(
            say("separator").join(scheme.lot for scheme in schemes if scheme.lot),
            _summary(schemes[0]),
            schemes[0].sure,
            tuple(_rows(schemes[0])),
        )
        for schemes in lots.values()
    ]


def scoring_blocks(review: Review) -> Iterator[Block]:
    for shown in shown_tables(review):
        rows = [(_indented(row), row.points, row.remark) for row in shown.rows]
        read = (stored(lots=shown.lots, summary=shown.summary), stored(rows=" ".join(map(" ".join, rows))))
        kind, tone = (BlockKind.PARAGRAPH, Tone.PLAIN) if shown.sure else (BlockKind.CALLOUT, Tone.WARNING)
        yield Block(kind=kind, tone=tone, label=shown.lots, text=shown.summary, bases=read)
        chunk_ids = tuple(dict.fromkeys(row.factor.citation.chunk_id for row in shown.rows if row.factor))
        yield table("scoring", rows, chunk_ids=chunk_ids, bases=read)
    if review.tender.schemes:
        yield Block(kind=BlockKind.NOTE, text=say("scoring_about"))


def _indented(row: ShownRow) -> str:
    return say("indent") * len(row.parents) + say("bullet") + row.name if row.parents else row.name


def scoring_sheet_rows(review: Review) -> Iterator[Sequence[Cell]]:
    for shown in shown_tables(review):
        for row in shown.rows:
            path, points = say("path_separator").join(row.parents), Decimal(row.points) if row.points else None
            remark = shown.summary if row.kind == "total" else row.remark
            place = say_locator(row.factor.found.line.chunk, review) if row.factor else ""
            yield shown.lots, name_of("scoring_row", row.kind), path, row.name, points, remark, place


def scoring_json(review: Review) -> list[dict[str, Any]]:
    return [
        {
            "lot": scheme.lot,
            "sure": scheme.sure,
            "adds_up": scheme.adds_up,
            "total": _shown(scheme.total),
            "full_marks": _shown(scheme.full_marks),
            "price_points": _shown(scheme.price_points) if scheme.price_points else None,
            "subjective_points": _shown(scheme.subjective_points),
            "items": [_item(item, scheme) for item in scheme.items],
            "bonus": [_item(item, scheme) for item in scheme.bonus],
        }
        for scheme in review.tender.schemes
    ]


def _item(item: Factor, scheme: Scheme) -> dict[str, Any]:
    chunk = item.found.line.chunk
    return {
        "name": item.name,
        "points": plain_number(round(item.points, 4)),
        "parts": [part.name for part in scheme.walk() if part is not item and item in part.walk()],
        "subjective": item.subjective,
        "file": chunk.file,
        "locator": chunk.locator,
        "page": chunk.page,
    }


def _shown(points: Decimal) -> str:
    return plain_number(round(points, 2))


def _summary(scheme: Scheme) -> str:
    price = say("scoring_price", _shown(scheme.price_points)) if scheme.price_points else say("scoring_no_price")
    share = round(scheme.subjective_points / scheme.total * 100, 1)
    values = {"total": _shown(scheme.total), "subjective": _shown(scheme.subjective_points), "share": _shown(share)}
    verdict = "scoring_unsure" if not scheme.sure else "scoring_adds_up" if scheme.adds_up else "scoring_fails"
    return say("scoring_summary", price=price, **values) + say(verdict)


def _rows(scheme: Scheme) -> Iterator[ShownRow]:
    for factor in scheme.factors:
        yield from _factor_rows(factor, (), scheme.sure)
    fails = scheme.sure and scheme.total != scheme.full_marks
    remark = say("scoring_short_of", _shown(scheme.full_marks)) if fails else ""
    yield ShownRow("total", name_of("scoring_row", "total"), _shown(scheme.total), remark, fails=fails)
    for factor in scheme.bonus:
        yield ShownRow("bonus", factor.name, _shown(factor.points), say("scoring_bonus"), factor=factor)


def _factor_rows(factor: Factor, parents: tuple[str, ...], sure: bool) -> Iterator[ShownRow]:
    """Only a sure reading calls a sum wrong."""
    fails = sure and not factor.adds_up
    remarks = {
        "scoring_parts_fail" if fails else "scoring_parts" if sure else "scoring_parts_read": bool(factor.parts),
        "scoring_subjective": not factor.parts and factor.subjective,
        "scoring_weighted": factor.weighted,
        "scoring_guessed": factor.mark.guessed,
    }
    said = (say(phrase, _shown(points_of(factor.parts))) for phrase, holds in remarks.items() if holds)
    points, remark = _shown(factor.points), say("found_separator").join(said)
    if not factor.points:
        points, remark = "", say("scoring_no_points")
    yield ShownRow("part" if factor.parts else "item", factor.name, points, remark, parents, factor, fails)
    for part in factor.parts:
        yield from _factor_rows(part, (*parents, factor.name), sure)

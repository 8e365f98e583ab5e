"""Points taken off for each deviation, against the number of parameters that can deviate."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Literal

from jarvis_assets.core.quantities import plain_number
from jarvis_assets.core.text import plain
from jarvis_assets.tender.notes.draft import Draft, Remark, Spot, remark
from jarvis_assets.tender.notes.kinds import pattern, say
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.scoring_table.marks import FULL_MARKS
from jarvis_assets.tender.sentences import ITEM_NUMBER, Sentence

# Drafters round each deduction up, and two people count a list differently.
LEEWAY = Decimal("1.4")
OTHER_COUNT = 2
SHORT_LIST = 30
ROUNDED_SHARE = Decimal("0.9")
NEGLIGIBLE_SHARE = Decimal("0.001")
COUNTED_SHARE = 0.4
"""A count is trusted if the counted items hold this share of their chapter's text."""


@dataclass(frozen=True)
class _Rate:
    spot: Spot
    points: Decimal
    of: Literal["marked", "plain", "all"]


@dataclass(frozen=True)
class _Criterion:
    rates: list[_Rate]
    full_marks: Decimal | None
    counts: dict[str, int]
    """By class of parameter. Empty where they could not be counted."""

    def fits(self, full: Decimal) -> bool:
        share = self.most_lost / full
        # A lone rate with decimals was worked out from a count. One far from ours counted other things.
        if len(self.rates) == 1 and self.rates[0].points % 1 and not 1 / OTHER_COUNT < share < OTHER_COUNT:
            return True
        # A short list is counted exactly, and its deductions are rounded up, not down.
        is_short = self.counts["marked"] + self.counts["plain"] <= SHORT_LIST
        return (ROUNDED_SHARE if is_short else 1 / LEEWAY) <= share <= LEEWAY

    @property
    def most_lost(self) -> Decimal:
        return sum((rate.points * self.counts[rate.of] for rate in self.rates), Decimal(0))


def do_not_fit(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    for each in _criteria(draft, spots):
        full = each.full_marks
        if full and each.counts and each.most_lost and not each.fits(full):
            terms = say("comma").join(
                say(f"sum.{rate.of}", count=each.counts[rate.of], points=plain_number(rate.points))
                for rate in each.rates
            )
            for rate in each.rates:
                yield remark(rate.spot, sum=terms, lost=plain_number(each.most_lost), full=plain_number(full))


def uncounted(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    """Two rates whose sum could not be checked here cannot easily be checked by a bidder either."""
    for each in _criteria(draft, spots):
        if len(each.rates) > 1 and not (each.counts and each.full_marks):
            yield from (remark(rate.spot) for rate in each.rates)


def negligible(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    for spot in spots:
        if Decimal(spot["points"]) < (_full_marks(draft, spot) or 0) * NEGLIGIBLE_SHARE:
            yield remark(spot)


def nothing_marked(draft: Draft, spots: list[Spot]) -> Iterator[Remark]:
    needs = draft.corpus("needs")
    if needs.sentences and not any(_is_marked(each.text) for each in needs.holding("▲△◆").sentences):
        yield from (
            remark(spot)
            for spot in spots
            if pattern("{important_mark}").search(spot.sentence.text) and _class_of(spot) == "marked"
        )


def _criteria(draft: Draft, spots: list[Spot]) -> Iterator[_Criterion]:
    """A statement of full marks opens a criterion, and one cell may hold several."""

    def criterion_of(spot: Spot) -> tuple[str, int]:
        return spot.sentence.chunk.chunk_id, len(pattern("{full_marks}").findall(_up_to(spot)))

    for _, group in groupby(spots, criterion_of):
        own = list(group)
        classes = [_class_of(spot) for spot in own]
        # Several rates for one class are tiers, or several marks, and cannot be summed.
        if len(set(classes)) < len(classes):
            continue
        items = _parameters(draft, own[0].sentence)
        marked = sum(map(_is_marked, items))
        counts = {"marked": marked, "plain": len(items) - marked, "all": len(items) - marked * ("marked" in classes)}
        rates = [_Rate(spot, Decimal(spot["points"]), of) for spot, of in zip(own, classes, strict=True)]
        yield _Criterion(rates, _full_marks(draft, own[0]), counts if items else {})


def _up_to(spot: Spot) -> str:
    return spot.sentence.line.text[: spot.sentence.start + spot.end]


def _is_marked(text: str) -> bool:
    return bool(pattern("{important_mark}").search(text)) and not pattern("{explains_marks}").search(text)


def _class_of(spot: Spot) -> Literal["marked", "plain", "all"]:
    """The nearest class of parameter that is named before the points."""
    named = list(pattern("({plain_class})|{marked_class}").finditer(_up_to(spot)))
    return "all" if not named else "plain" if named[-1][1] else "marked"


def _full_marks(draft: Draft, spot: Spot) -> Decimal | None:
    if spot["unit"] == "%":
        return FULL_MARKS
    if stated := pattern("{full_marks}").findall(_up_to(spot)):
        return Decimal(stated[-1])
    items = (item for scheme in draft.tender.schemes if scheme.sure for item in scheme.items if not item.weighted)
    own = next((item.points for item in items if item.citation.chunk_id == spot.sentence.chunk.chunk_id), None)
    # Points that one deduction exceeds are a weight.
    return own if own and own >= Decimal(spot["points"]) else None


def _parameters(draft: Draft, criterion: Sentence) -> list[str]:
    """The text of each parameter that the criterion scores, or none if that is not sure. ★ costs no points."""
    about = f"{criterion.row}\n{criterion.line.text[: criterion.start]}{criterion.text}"
    is_commercial = pattern("{commercial}").search(about) and not pattern("{technical}").search(about)
    section, lot = Section.COMMERCIAL if is_commercial else Section.TECHNICAL, criterion.clause.lot
    needs = draft.corpus("needs")
    chapter = [
        each
        for each in needs.sentences
        if each.clause.section == section and (not lot or each.clause.lot in (None, lot))
    ]
    tabled = [each for each in chapter if each.column and pattern("{parameter_column}").search(each.column)]
    counted = tabled or [each for each in chapter if not each.chunk.cells and ITEM_NUMBER.match(each.line.text)]
    if len({each.clause.lot for each in chapter} - {None}) > 1 or _length(counted) < COUNTED_SHARE * _length(chapter):
        return []
    scored = _in_named_parts(counted, chapter, about)
    if not tabled or pattern("{counted_by_cell}").search(needs.text):
        passages = (list(own) for _, own in groupby(scored, lambda each: each.chunk.chunk_id))
        items = ["\n".join([own[0].row, *(each.text for each in own)]) for own in passages]
    else:
        items = [each.text for each in scored if each.start == 0 or ITEM_NUMBER.match(each.text)]
    return [item for item in items if "★" not in item and not pattern("{explains_marks}").search(item)]


def _length(sentences: Sequence[Sentence]) -> int:
    return sum(len(each.text) for each in sentences)


def _in_named_parts(counted: list[Sentence], chapter: list[Sentence], about: str) -> list[Sentence]:
    """A criterion may score only some parts of a table, which it names by their title rows."""
    part_of, title = {}, ""
    for chunk_id, own in groupby(chapter, lambda each: each.chunk.chunk_id):
        first, *others = own
        heading = None if others else pattern("{part_title}").fullmatch(first.text)
        title = plain(heading[1]) if heading else title
        part_of[chunk_id] = None if heading else title
    named = {title for title in set(part_of.values()) if title and title in plain(about)}
    if not named and pattern("{names_a_part}").search(about):
        return []
    return [
        each for each in counted if (part := part_of[each.chunk.chunk_id]) is not None and (not named or part in named)
    ]

"""One finding, as the blocks of a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from jarvis_assets.core.records import Severity, Stance
from jarvis_assets.reporting.blocks import Block, BlockKind, Tone
from jarvis_assets.tender.findings import Finding, Standing
from jarvis_assets.tender.reports.bases import about, identity, legal, stored
from jarvis_assets.tender.reports.blocks import quote_block, table
from jarvis_assets.tender.reports.new_wording import Passage, notes_of, passages_of
from jarvis_assets.tender.reports.wording import (
    authorities_of,
    header,
    name_of,
    say,
    say_authority,
    say_decision,
    say_locator,
    say_where,
)
from jarvis_assets.tender.review import Review

_PLACES_QUOTED_IN_FULL = 2


def finding_blocks(finding: Finding, review: Review, *, for_buyer: bool = False) -> Iterator[Block]:
    """An opinion for the buyer leaves out the ids, which only the reviewer has a use for."""
    point, own = finding.point, about([finding], review)

    def paragraph(label: str, text: str) -> Block:
        return Block(kind=BlockKind.PARAGRAPH, label=say(label), text=text, **own)

    number = f"{review.numbers[point.claim_id]}."
    yield Block(kind=BlockKind.HEADING, level=2, label=number, text=point.statement, tone=_tone(finding), **own)
    yield Block(kind=BlockKind.NOTE, text=" · ".join(_tags(finding, review, for_buyer)), **own)
    if finding.main:
        yield quote_block(finding.main, say_where(finding, review), claim_ids=(point.claim_id,))
    else:
        yield Block(kind=BlockKind.QUOTE, text=say_where(finding, review), **own)
    passages = passages_of(finding, review) if finding.standing == Standing.FORMAL else []
    worded = [passage for passage in passages if passage.new is not None]
    yield from _other_places(finding, worded, review)
    if finding.from_ocr:
        yield Block(kind=BlockKind.NOTE, label=say("caution"), text=say("ocr"), tone=Tone.WARNING)
    yield paragraph("judgement", point.reason)
    if finding.standing != Standing.FORMAL:
        yield paragraph("doubt", finding.verdict.reason)
        if point.missing:
            yield paragraph("missing", say("separator").join(point.missing))
    yield from _legal_basis(finding, review)
    yield paragraph("fix", point.suggestion)
    yield from _new_wording(finding, worded, review)
    for label, own_passages in (("caution", worded), ("for_buyer", [each for each in passages if each.new is None])):
        if notes := notes_of(own_passages):
            yield Block(kind=BlockKind.NOTE, label=say(label), text=notes, bases=(stored(note=notes),))
    if remark := finding.decision if for_buyer else finding.remark:
        yield paragraph("decision", say_decision(remark))


def _tone(finding: Finding) -> Tone:
    return Tone.ALERT if finding.standing == Standing.FORMAL and finding.point.severity == Severity.HIGH else Tone.PLAIN


def _tags(finding: Finding, review: Review, for_buyer: bool) -> Iterator[str]:
    point = finding.point
    yield say("advice_tag") if review.advice_only else say("risk", severity=name_of("severity", point.severity))
    yield name_of("family", point.family)
    if point.lot:
        yield point.lot
    if finding.confirmed:
        yield say("confirmed")
    if not for_buyer:
        yield say("rule", id=point.rule_id)
        yield say("claim", id=point.claim_id)


def _other_places(finding: Finding, worded: Sequence[Passage], review: Review) -> Iterator[Block]:
    """Each sentence once. One that has new wording is shown beside that instead."""
    shown = {(finding.main.chunk.chunk_id, finding.main.in_context)} if finding.main else set()
    places = []
    for place in finding.other_places:
        key = place.chunk.chunk_id, place.in_context
        if key not in shown and not any(passage.holds(place.citation) for passage in worded):
            shown.add(key)
            places.append(place)
    if len(places) <= _PLACES_QUOTED_IN_FULL:
        for place in places:
            kind, locator = name_of("stance", place.citation.stance), say_locator(place.chunk, review)
            yield quote_block(place, say("labelled", label=kind, text=locator), claim_ids=(finding.point.claim_id,))
        return
    by_place = defaultdict(list)
    for place in places:
        by_place[name_of("stance", place.citation.stance), say_locator(place.chunk, review)].append(place.in_context)
    by_text = defaultdict(list)
    for (stance, locator), sentences in by_place.items():
        by_text[stance, "\n".join(sentences)].append(locator)
    rows = [(stance, "\n".join(locators), text) for (stance, text), locators in by_text.items()]
    first_column = int(all(place.citation.stance == Stance.DIRECT for place in places))
    yield Block(
        kind=BlockKind.TABLE,
        text=say("other_places", count=len(places)),
        rows=tuple(row[first_column:] for row in (header("places"), *rows)),
        claim_ids=(finding.point.claim_id,),
        bases=(identity(finding, review), stored(places=len(places), passages=" ".join(text for *_, text in rows))),
    )


def _new_wording(finding: Finding, worded: Sequence[Passage], review: Review) -> Iterator[Block]:
    """Passages that read and change alike share a row."""
    locators: dict[tuple[str, str], list[str]] = defaultdict(list)
    for passage in worded:
        old = passage.place.quote.replace("\n", " ")
        locators[old, passage.new or say("deleted")].append(say_locator(passage.place.chunk, review))
    rows = [("\n".join(dict.fromkeys(places)), old, new) for (old, new), places in locators.items()]
    if rows:
        caption = say("new_wordings", count=len(worded)) if len(worded) > 1 else say("new_wording")
        basis = stored(passages=len(worded), redrafts=" ".join(cell for row in rows for cell in row))
        yield table("wording", rows, text=caption, claim_ids=(finding.point.claim_id,), bases=(basis,))


def _legal_basis(finding: Finding, review: Review) -> Iterator[Block]:
    """The rule's main authority, and the others in small print."""
    authorities = authorities_of(finding, review)
    main, *others = [say_authority(authority) for authority in authorities] or [say("no_basis")]
    bases = tuple(map(legal, authorities))
    label = say("advice_basis" if review.advice_only else "basis")
    yield Block(kind=BlockKind.PARAGRAPH, label=label, text=main, bases=bases[:1])
    if others:
        yield Block(kind=BlockKind.NOTE, text=say("see_also", authorities="\n".join(others)), bases=bases[1:])

"""The parts of the reviewer's report around its findings: overview, changes, facts and what the rules covered."""

from collections import Counter
from collections.abc import Iterator

from jarvis_assets.reporting.blocks import Block, BlockKind
from jarvis_assets.tender.decisions import Changes
from jarvis_assets.tender.findings import OPEN, Finding, Standing
from jarvis_assets.tender.profile_records import Fact
from jarvis_assets.tender.reports.bases import about, counted, stored
from jarvis_assets.tender.reports.blocks import table
from jarvis_assets.tender.reports.wording import (
    name_of,
    say,
    say_decision,
    say_fact,
    say_fact_in_full,
    say_locator,
    say_where,
)
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import RuleStatus


def overview_blocks(review: Review) -> Iterator[Block]:
    if findings := review.standing(*OPEN):
        yield table("overview", (_overview_row(finding, review) for finding in findings), **about(findings, review))


def _overview_row(finding: Finding, review: Review) -> tuple[str, ...]:
    point = finding.point
    place = say_where(finding, review) if finding.main else say("absent")
    if len(finding.direct_places) > 1:
        place = say("more_places", place=place, count=len(finding.direct_places))
    grades = name_of("severity", point.severity), name_of("standing", finding.standing)
    return str(review.numbers[point.claim_id]), point.statement, *grades, place


def change_rows(changes: Changes, review: Review) -> list[tuple[str, ...]]:
    def row(change: str, old: Finding | None, new: Finding | None) -> tuple[str, ...]:
        number = str(review.numbers[new.point.claim_id]) if new else say("none")
        title = next(finding.point.statement for finding in (new, old) if finding)
        quotes = (say("none") if not each else each.main.quote if each.main else say("absent") for each in (old, new))
        doubt = changes.doubts.get(old.point.claim_id) if old and not new else None
        why = say("bracket", text=name_of("unconfirmed", doubt)) if doubt else ""
        return name_of("change", change) + why, number, title, *quotes

    return [
        *(row("remaining", old, new) for new, old in changes.remaining),
        *(row("new", None, new) for new in changes.new),
        *(row("unconfirmed", old, None) for old in changes.unconfirmed),
        *(row("fixed", old, None) for old in changes.fixed),
    ]


def changes_blocks(review: Review) -> Iterator[Block]:
    if (changes := review.changes) is None:
        return
    if not changes.same_purchase:
        yield Block(kind=BlockKind.PARAGRAPH, text=say("changes_other_purchase"))
        return
    counts = {name: len(getattr(changes, name)) for name in ("fixed", "remaining", "new", "unconfirmed")}
    text = say("changes", case=changes.previous_case_id, **counts)
    text += say("changes_unconfirmed", count=counts["unconfirmed"]) if changes.unconfirmed else ""
    text += say("changes_partial") if changes.partial else ""
    yield Block(kind=BlockKind.PARAGRAPH, text=text, bases=(counted(**counts), stored(case=changes.previous_case_id)))
    if rows := change_rows(changes, review):
        later = about(review.standing(*OPEN), review)
        # The earlier draft's claims belong to another case, so they are cited as stored facts rather than by id.
        earlier = about([*changes.fixed, *changes.unconfirmed, *(old for _, old in changes.remaining)], review)
        later["bases"] += earlier["bases"]
        yield table("changes", rows, **later)


def dismissed_blocks(review: Review) -> Iterator[Block]:
    findings = review.standing(Standing.DISMISSED)
    rows = [(f.point.statement, say_where(f, review), say_decision(f.decision)) for f in findings if f.decision]
    if rows:
        yield table("dismissed", rows, asserts=False, **about(findings, review))


def distinct_facts(review: Review) -> list[Fact]:
    """A value that is stated several times is shown at its first place."""
    first: dict[tuple[str, str], Fact] = {}
    for fact in review.tender.facts:
        first.setdefault(say_fact(fact), fact)
    return list(first.values())


def facts_blocks(review: Review) -> Iterator[Block]:
    if not (facts := distinct_facts(review)) or not review.tender.is_tender:
        return
    chunks = [review.tender.chunk_by_id[fact.citation.chunk_id] if fact.citation else None for fact in facts]
    places = [say_locator(chunk, review) if chunk else say("none") for chunk in chunks]
    yield Block(kind=BlockKind.NOTE, text=say("facts_about"))
    yield table(
        "facts",
        ((*say_fact_in_full(fact, review), at) for fact, at in zip(facts, places, strict=True)),
        chunk_ids=tuple(chunk.chunk_id for chunk in chunks if chunk),
        bases=tuple(stored(name=fact.name, lot=fact.lot, value=say_fact_in_full(fact, review)[1]) for fact in facts),
    )


def scope_blocks(review: Review) -> Iterator[Block]:
    if not review.tender.is_tender:
        return
    results = review.rule_results
    counts = {status.value: sum(result.status == status for result in results) for status in RuleStatus}
    counts["total"] = len(results)
    yield Block(kind=BlockKind.PARAGRAPH, text=say("rules_run", **counts), bases=(counted(**counts),))
    yield from _filtered_blocks(review)
    yield from _not_understood_blocks(review)
    if undecided := [result for result in results if result.status == RuleStatus.NOT_EVALUABLE]:
        rows = [(result.title, result.detail) for result in undecided]
        bases = tuple(stored(title=title, detail=detail) for title, detail in rows)
        yield table("not_evaluable", rows, text=say("not_evaluable"), bases=bases)


def _not_understood_blocks(review: Review) -> Iterator[Block]:
    if places := [review.place(row.citation) for row in review.tender.not_understood]:
        rows = ((each.quote, say_locator(each.chunk, review)) for each in places)
        chunk_ids = tuple(dict.fromkeys(each.chunk.chunk_id for each in places))
        yield table("not_understood", rows, text=say("not_understood"), chunk_ids=chunk_ids)


def _filtered_blocks(review: Review) -> Iterator[Block]:
    fatal = {each.claim_id: each.dimension for each in reversed(review.challenges) if each.fatal and each.stands}
    if filtered := [finding.point.claim_id for finding in review.standing(Standing.FILTERED)]:
        counts = Counter(fatal[claim_id] for claim_id in filtered)
        reasons = (say("filtered_reason", reason=name_of("dimension", key), count=n) for key, n in counts.items())
        yield Block(
            kind=BlockKind.PARAGRAPH,
            text=say("filtered", count=len(filtered), reasons=say("found_separator").join(reasons)),
            claim_ids=tuple(filtered),
            asserts=False,
            bases=(counted(filtered=len(filtered), **counts),),
        )

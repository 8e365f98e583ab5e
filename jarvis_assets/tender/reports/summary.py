"""What every report states: the conclusion, the law that was applied, and what was lacking or went unread."""

from collections import defaultdict
from collections.abc import Iterator

from jarvis_assets.core.records import Severity
from jarvis_assets.reporting.blocks import Block, BlockKind, Tone
from jarvis_assets.tender.findings import Standing
from jarvis_assets.tender.profile_records import DocumentProfile
from jarvis_assets.tender.reports.bases import counted, stored
from jarvis_assets.tender.reports.blocks import table
from jarvis_assets.tender.reports.wording import name_of, name_of_choice, say, say_day, say_locator
from jarvis_assets.tender.review import Conclusion, Review
from jarvis_assets.tender.review_records import RuleStatus
from jarvis_assets.tender.wording import facts_file

_PLACES_NAMED = 3


def counts_of(review: Review) -> dict[str, int]:
    counts = {standing.value: len(review.standing(standing)) for standing in Standing}
    high = sum(finding.point.severity == Severity.HIGH for finding in review.standing(Standing.FORMAL))
    unevaluated = sum(result.status == RuleStatus.NOT_EVALUABLE for result in review.rule_results)
    lacks = {"unread": len(review.tender.unread), "timed_out": len(review.timed_out), "not_evaluable": unevaluated}
    return counts | {"formal_high": high} | lacks


def say_conclusion(review: Review) -> str:
    return say_why_advice(review) + _say_outcome(review)


def say_why_advice(review: Review) -> str:
    return say("advice_why", ground=_ground(review.tender.profile)) if review.advice_only else ""


def _ground(profile: DocumentProfile) -> str:
    return facts_file().grounds[profile.regime_ground] if profile.regime_ground else ""


def _say_outcome(review: Review) -> str:
    counts = counts_of(review)

    def if_any(phrase: str, count: str) -> str:
        return say(phrase, count=counts[count]) if counts[count] else ""

    if not review.tender.is_tender:
        return say("not_a_tender") + if_any("unread_too", "unread")
    if review.conclusion != Conclusion.FINDINGS:
        opening = say("clear") if review.is_whole else say("incomplete", lacks=_say_lacks(review))
        decided = if_any("clear_awaiting", "awaiting") + if_any("clear_dismissed", "dismissed")
        return opening + _say_annexes(review) + decided + if_any("clear_unevaluated", "not_evaluable")
    if review.advice_only:
        return say("advice_found", count=len(review.numbers)) + say_reservations(review)
    formal = if_any("found_formal", "formal") + if_any("found_high", "formal_high")
    found = filter(None, [formal, if_any("found_review", "review"), if_any("found_awaiting", "awaiting")])
    advice = say("advice_formal" if formal else "advice_review")
    return say("found", counts=say("found_separator").join(found)) + advice + say_reservations(review)


def say_reservations(review: Review) -> str:
    """What stands beside any other statement of the result; empty if nothing was lacking."""
    return ("" if review.is_whole else say("also_incomplete", lacks=_say_lacks(review))) + _say_annexes(review)


def _say_lacks(review: Review) -> str:
    parts = say("separator").join(name_of("part", part) for part in review.missing_parts)
    counts = {"parts": len(review.missing_parts), "text": len(review.tender.unread), "rules": len(review.timed_out)}
    lacks = (say(f"lacks_{kind}", parts=parts, count=count) for kind, count in counts.items() if count)
    return say("list_separator").join([*lacks, *dict.fromkeys(gap.reason for gap in review.skipped_pictures)])


def _say_annexes(review: Review) -> str:
    names = list(dict.fromkeys(annex.name for annex in review.annexes_not_supplied))
    named = say("separator").join(names[:_PLACES_NAMED]) + (say("and_others") if len(names) > _PLACES_NAMED else "")
    return say("annexes_not_supplied", names=named) if names else ""


def conclusion_block(review: Review) -> Block:
    good = review.conclusion == Conclusion.CLEAR and not review.annexes_not_supplied
    tone = Tone.ALERT if review.standing(Standing.FORMAL) else Tone.GOOD if good else Tone.WARNING
    return callout(review, say_conclusion(review), tone)


def callout(review: Review, text: str, tone: Tone, **counts: int) -> Block:
    return Block(
        kind=BlockKind.CALLOUT,
        label=say("conclusion"),
        text=text,
        tone=tone,
        chunk_ids=tuple(annex.chunk.chunk_id for annex in review.annexes_not_supplied),
        bases=(counted(**counts_of(review), **counts, open=len(review.numbers)),),
    )


def lack_rows(review: Review) -> list[tuple[str, str, str]]:
    """Beside what went unread: the kind of lack, what is lacking, and the details."""
    rows = [(say("lack_part"), name_of("part", part), say("lack_part_about")) for part in review.missing_parts]
    for annex in review.annexes_not_supplied:
        where = say("labelled", label=say_locator(annex.chunk, review), text=annex.quote)
        rows.append((say("lack_annex"), annex.name, where))
    return rows + [(say("lack_rule"), result.title, result.detail) for result in review.timed_out]


def _lack_blocks(review: Review) -> Iterator[Block]:
    if rows := lack_rows(review):
        chunk_ids = tuple(annex.chunk.chunk_id for annex in review.annexes_not_supplied)
        bases = tuple(stored(title=result.title, detail=result.detail) for result in review.timed_out)
        yield table("lacks", rows, chunk_ids=chunk_ids, bases=bases)


def profile_rows(review: Review) -> list[tuple[str, str]]:
    """What the law depends on comes first."""
    kinds = {profile.source_id: name_of("file_type", profile.file_type) for profile in review.tender.profiles}
    files = (
        source.name + say("bracket", text=kinds[source.source_id] if source.characters else name_of("sheet", "unread"))
        for source in review.tender.sources
    )
    rows = [("files", "\n".join(files)), ("case", review.case_id)]
    if review.tender.is_tender:
        profile = review.tender.profile
        rows[:0] = [
            ("regime", _say_regime(review)),
            ("method", name_of_choice("method", profile.method) or say("method_unknown")),
            ("region", profile.region or say("region_unknown")),
            ("law_date", _say_law_date(profile)),
            ("project_type", name_of_choice("project_type", profile.project_type) or say("type_unknown")),
        ]
    return [(say(name), value) for name, value in rows]


def profile_blocks(review: Review) -> Iterator[Block]:
    profile = review.tender.profile
    dated, quote = profile.dated_in or profile.dated_on, _regime_quote(review)
    basis = stored(case_id=review.case_id, law_date=profile.law_date, dated=dated, regime_quote=quote)
    yield Block(kind=BlockKind.FIELDS, rows=tuple(profile_rows(review)), bases=(basis,))
    if review.tender.is_tender and profile.unfamiliar:
        yield Block(kind=BlockKind.CALLOUT, label=say("caution"), text=say("unfamiliar"), tone=Tone.WARNING)


def _regime_quote(review: Review) -> str:
    citation = review.tender.profile.regime_citation
    return " ".join(review.tender.quote(citation).split()) if citation else ""


def _say_regime(review: Review) -> str:
    profile, quote = review.tender.profile, _regime_quote(review)
    regime = name_of_choice("regime", profile.regime) or profile.regime
    if profile.regime_ground is None:
        return regime
    return say(
        "regime_because", regime=regime, ground=_ground(profile), quote=quote and say("advice_quote", quote=quote)
    )


def _say_law_date(profile: DocumentProfile) -> str:
    day = say_day(profile.law_date)
    if profile.dated_in:
        return say("law_date_partial", day=day, dated=profile.dated_in)
    if profile.dated_on is None:
        return say("law_date_undated", day=day)
    phrase = "law_date_dated" if profile.dated_on == profile.law_date else "law_date_given"
    return say(phrase, day=day, dated=say_day(profile.dated_on))


def unread_blocks(review: Review) -> Iterator[Block]:
    yield from _lack_blocks(review)
    if rows := [(file, gap.locator, gap.reason) for file, gap in review.tender.gaps if gap.material]:
        yield Block(kind=BlockKind.PARAGRAPH, text=say("unread_about"))
        yield table("unread", rows, gap_ids=tuple(gap.gap_id for gap in review.tender.unread))


def closing_notes(review: Review) -> Iterator[Block]:
    """Logos, seals and the like that were not read, and the disclaimer."""
    alike: dict[str, dict[str, str]] = defaultdict(dict)
    several_files = len(review.tender.sources) > 1
    for file, gap in review.tender.gaps:
        if not gap.material:
            alike[gap.reason][gap.gap_id] = f"{file} › {gap.locator}" if several_files else gap.locator
    for reason, places in alike.items():
        named = say("list_separator").join(list(places.values())[:_PLACES_NAMED])
        if len(places) > _PLACES_NAMED:
            named = say("immaterial_more", places=named, count=len(places))
        text = say("immaterial", reason=reason.rstrip("。"), places=named)
        yield Block(kind=BlockKind.NOTE, text=text, gap_ids=tuple(places), bases=(counted(gaps=len(places)),))
    yield Block(kind=BlockKind.NOTE, text=say("disclaimer"))

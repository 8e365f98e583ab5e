"""The reviewer's report, the opinion letter and the formal opinion, as blocks."""

from collections.abc import Iterable, Iterator, Sequence

from jarvis_assets.core.records import Severity
from jarvis_assets.reporting.blocks import Block, BlockKind, Report, Tone
from jarvis_assets.tender.findings import OPEN, Finding, Standing
from jarvis_assets.tender.reports import appendices
from jarvis_assets.tender.reports.blocks import numbered
from jarvis_assets.tender.reports.drafting_notes import note_blocks
from jarvis_assets.tender.reports.finding_blocks import finding_blocks
from jarvis_assets.tender.reports.scoring_tables import scoring_blocks
from jarvis_assets.tender.reports.summary import (
    callout,
    closing_notes,
    conclusion_block,
    profile_blocks,
    say_reservations,
    say_why_advice,
    unread_blocks,
)
from jarvis_assets.tender.reports.wording import header, say
from jarvis_assets.tender.review import Review

REVIEW, OPINION_LETTER, FORMAL_OPINION = "review", "opinion-letter", "formal-opinion"


def compose_reports(review: Review) -> list[Report]:
    """The reviewer's report comes first. A file that is no tender gets no opinions, since none can be given."""
    project = review.tender.profile.project_name or review.title
    reports = [report_of(review, REVIEW, say("review_title", project=project), _review_blocks(review))]
    if review.tender.is_tender:
        reports.append(report_of(review, OPINION_LETTER, say("letter_title", project=project), _letter_blocks(review)))
        reports.append(report_of(review, FORMAL_OPINION, say("formal_title", project=project), _formal_blocks(review)))
    return reports


def report_of(review: Review, kind: str, title: str, blocks: Iterable[Block]) -> Report:
    return Report(
        case_id=review.case_id,
        kind=kind,
        title=title,
        language="zh",
        conclusion=review.conclusion.value,
        blocks=(*blocks, *closing_notes(review)),
    )


def numbered_sections(**sections: Iterable[Block]) -> Iterator[Block]:
    """Each keyword is the phrase of a heading."""
    return numbered({say(phrase): blocks for phrase, blocks in sections.items()})


def _review_blocks(review: Review) -> Iterator[Block]:
    def in_full(standing: Standing) -> Iterator[Block]:
        if findings := review.standing(standing):
            yield Block(kind=BlockKind.NOTE, text=say("advice_about" if review.advice_only else f"{standing}_about"))
            yield from (block for finding in findings for block in finding_blocks(finding, review))

    yield conclusion_block(review)
    yield from profile_blocks(review)
    yield from numbered_sections(
        overview=appendices.overview_blocks(review),
        changes_section=appendices.changes_blocks(review),
        formal_section=in_full(Standing.FORMAL),
        review_section=in_full(Standing.REVIEW),
        awaiting_section=in_full(Standing.AWAITING),
        dismissed_section=appendices.dismissed_blocks(review),
        unread_section=unread_blocks(review),
        notes_section=note_blocks(review),
        facts_section=appendices.facts_blocks(review),
        scoring_section=scoring_blocks(review),
        scope_section=appendices.scope_blocks(review),
    )


def _letter_blocks(review: Review) -> Iterator[Block]:
    yield Block(kind=BlockKind.PARAGRAPH, text=say("addressee"))
    yield Block(kind=BlockKind.PARAGRAPH, text=say("advice_letter" if review.advice_only else "letter_opening"))
    yield conclusion_block(review)
    yield from profile_blocks(review)
    in_tiers = {"letter_formal": (Standing.FORMAL,), "letter_review": (Standing.REVIEW, Standing.AWAITING)}
    sections = {"advice_section": OPEN} if review.advice_only else in_tiers
    yield from numbered_sections(
        **{phrase: _for_buyer(review.standing(*standings), review) for phrase, standings in sections.items()},
        unread_section=unread_blocks(review),
        signature_section=_signature(closing=bool(review.numbers) and not review.advice_only),
    )


def _formal_blocks(review: Review) -> Iterator[Block]:
    findings = [
        finding
        for finding in ([] if review.advice_only else review.standing(Standing.FORMAL))
        if finding.confirmed or (finding.point.severity == Severity.HIGH and finding.main and finding.point.authorities)
    ]
    others, reservations = len(review.standing(*OPEN)) - len(findings), say_reservations(review)
    text = say("formal_opening", count=len(findings)) if findings else say("formal_none")
    text += say("formal_others", count=others) if others else ""
    if review.advice_only:
        text = say_why_advice(review) + say("advice_no_opinion")
    tone = Tone.ALERT if findings else Tone.WARNING if reservations else Tone.PLAIN
    yield callout(review, text + reservations, tone, included=len(findings), others=others)
    yield from profile_blocks(review)
    yield from numbered_sections(
        letter_formal=_for_buyer(findings, review),
        unread_section=unread_blocks(review),
        signature_section=_signature(closing=bool(findings)),
    )


def _for_buyer(findings: Sequence[Finding], review: Review) -> Iterator[Block]:
    return (block for finding in findings for block in finding_blocks(finding, review, for_buyer=True))


def _signature(closing: bool) -> Iterator[Block]:
    if closing:
        yield Block(kind=BlockKind.PARAGRAPH, text=say("letter_closing"))
    yield Block(kind=BlockKind.FIELDS, rows=tuple((name, "\n\n") for name in header("signature")))

"""The workbook of one review."""

from collections.abc import Iterator, Sequence

from jarvis_assets.reporting.workbook import Cell, Sheet, to_xlsx
from jarvis_assets.tender.findings import OPEN, Finding, Standing, by_rule
from jarvis_assets.tender.reports.appendices import change_rows
from jarvis_assets.tender.reports.checklists import high_risk_checklist, specialist_tables
from jarvis_assets.tender.reports.drafting_notes import notes_sheet
from jarvis_assets.tender.reports.marked_up import MarkedCopy
from jarvis_assets.tender.reports.scoring_tables import scoring_sheet_rows
from jarvis_assets.tender.reports.summary import lack_rows, profile_rows, say_conclusion
from jarvis_assets.tender.reports.wording import (
    authorities_of,
    header,
    name_of,
    say,
    say_authority,
    say_decision,
    say_fix,
    say_locator,
    say_status,
    say_where,
    specialists,
)
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import RuleStatus

Cells = Sequence[Cell]


def sheet_of(name: str, columns: str, rows: Sequence[Cells]) -> Sheet:
    return Sheet(name_of("sheet", name), header(columns), rows, name_of("sheet", "empty"))


def review_workbook(review: Review, copies: Sequence[MarkedCopy] = ()) -> bytes:
    findings = [_finding_row(finding, review) for finding in review.standing(*OPEN, Standing.DISMISSED)]
    changes = [sheet_of("changes", "changes", change_rows(review.changes, review))] if review.changes else []
    specialist = specialist_tables(review)
    return to_xlsx(
        [
            sheet_of("summary", "summary_sheet", list(_summary_rows(review, copies))),
            sheet_of("findings", "findings_sheet", findings),
            *changes,
            sheet_of("high_risk", "checklist_sheet", high_risk_checklist(review)),
            sheet_of("awaiting", "awaiting_sheet", list(_awaiting_rows(review))),
            notes_sheet(review),
            sheet_of("scoring", "scoring_sheet", list(scoring_sheet_rows(review))),
            sheet_of("rules", "rules_sheet", list(_rule_rows(review))),
            *(sheet_of(table.name, "checklist_sheet", specialist[key]) for key, table in specialists().items()),
        ]
    )


def _summary_rows(review: Review, copies: Sequence[MarkedCopy]) -> Iterator[Cells]:
    yield name_of("sheet", "project"), review.tender.profile.project_name or review.title
    yield say("conclusion"), say_conclusion(review) + review.notice
    yield from profile_rows(review)
    yield from ((kind, say("labelled", label=what, text=details)) for kind, what, details in lack_rows(review))
    for copy in copies:
        missed = len(copy.unplaced)
        if copy.name:
            yield say("marked_copy"), say("marked", file=copy.file, name=copy.name, count=copy.marks - missed)
        if missed:
            yield say("marked_copy"), say("not_marked", file=copy.file, count=missed, reason=copy.why_unplaced)
    for file, gap in review.tender.gaps:
        kind = name_of("sheet", "unread" if gap.material else "immaterial")
        yield kind, say("labelled", label=f"{file} › {gap.locator}", text=gap.reason)
    yield say("caution"), say("disclaimer")


def _finding_row(finding: Finding, review: Review) -> Cells:
    point, main = finding.point, finding.main
    others = (say("labelled", label=say_locator(each.chunk, review), text=each.quote) for each in finding.other_places)
    return (
        review.numbers.get(point.claim_id),
        name_of("standing", finding.standing),
        name_of("severity", point.severity),
        name_of("family", point.family),
        point.statement,
        main.chunk.file if main else "",
        main.chunk.locator if main else say_where(finding, review),
        main.quote if main else "",
        point.reason + (f"\n{say('ocr')}" if finding.from_ocr else ""),
        "\n".join(map(say_authority, authorities_of(finding, review))),
        say_fix(finding, review),
        "\n".join(others),
        say_decision(finding.remark) if finding.remark else "",
        point.rule_id,
        point.claim_id,
    )


def _awaiting_rows(review: Review) -> Iterator[Cells]:
    """Everything that a person still has to look at."""
    for finding in review.standing(Standing.REVIEW, Standing.AWAITING):
        point, kind = finding.point, name_of("standing", finding.standing)
        place = say_where(finding, review), finding.main.quote if finding.main else ""
        question = "\n".join([finding.verdict.reason, *point.missing])
        yield review.numbers[point.claim_id], kind, point.statement, *place, question, point.claim_id
    for file, gap in review.tender.gaps:
        if gap.material:
            yield None, name_of("sheet", "unread"), file, gap.locator, "", gap.reason, ""
    yield from ((None, kind, what, "", "", details, "") for kind, what, details in lack_rows(review))
    for result in review.rule_results:
        if result.status == RuleStatus.NOT_EVALUABLE and not result.timed_out:
            yield None, name_of("status", result.status), result.title, "", "", result.detail, result.rule_id


def _rule_rows(review: Review) -> Iterator[Cells]:
    found = by_rule(review.standing(*OPEN))
    for result in review.rule_results:
        listed = say("separator").join(str(review.numbers[each.point.claim_id]) for each in found[result.rule_id])
        family, status = name_of("family", result.family), say_status(result, review)
        yield result.rule_id, family, result.title, status, listed, result.detail

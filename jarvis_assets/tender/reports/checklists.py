"""The high-risk checklist and the five specialist tables, which the workbook and the JSON both hold."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jarvis_assets.core.records import Severity
from jarvis_assets.tender.findings import OPEN, Finding, Standing, by_rule
from jarvis_assets.tender.reports.appendices import distinct_facts
from jarvis_assets.tender.reports.wording import (
    name_of,
    say_fact_in_full,
    say_locator,
    say_status,
    say_where,
    specialists,
)
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import RuleResult, RuleStatus


class Line(NamedTuple):
    """A fact that was read, a finding, or a rule that found nothing."""

    group: str
    item: str
    result: str
    number: int | None = None
    locator: str = ""
    quote: str = ""
    remark: str = ""
    rule_id: str = ""


def high_risk_checklist(review: Review) -> list[Line]:
    high = {rule.id for rule in review.library.rules.values() if rule.severity == Severity.HIGH}
    high |= {finding.point.rule_id for finding in review.standing(*OPEN) if finding.point.severity == Severity.HIGH}
    added = (finding for finding in _without_rule(review) if finding.point.severity == Severity.HIGH)
    return _rule_lines((result for result in review.rule_results if result.rule_id in high), added, review)


def specialist_tables(review: Review) -> dict[str, list[Line]]:
    return {
        key: [
            *_fact_lines(table.facts, review),
            *_rule_lines(
                (result for result in review.rule_results if result.family in table.families),
                (finding for finding in _without_rule(review) if finding.point.family in table.families),
                review,
            ),
        ]
        for key, table in specialists().items()
    }


def _fact_lines(names: tuple[str, ...], review: Review) -> Iterator[Line]:
    for fact in distinct_facts(review):
        if fact.name in names:
            line = Line(name_of("sheet", "fact"), *say_fact_in_full(fact, review))
            if fact.citation:
                place = review.place(fact.citation)
                line = line._replace(locator=say_locator(place.chunk, review), quote=place.quote)
            yield line


def _without_rule(review: Review) -> list[Finding]:
    """Those that a model added."""
    rules = {result.rule_id for result in review.rule_results}
    return [finding for finding in review.standing(*OPEN, Standing.DISMISSED) if finding.point.rule_id not in rules]


def _rule_lines(results: Iterable[RuleResult], added: Iterable[Finding], review: Review) -> list[Line]:
    """Findings in the order of the report, then what could not be judged, then what passed or did not apply."""
    found = by_rule(review.standing(*OPEN, Standing.DISMISSED))
    order = (RuleStatus.NOT_EVALUABLE, RuleStatus.FIRED, RuleStatus.PASSED)
    lines = []
    for finding in added:
        point = finding.point
        bare = Line(name_of("family", point.family), point.statement, "", rule_id=point.rule_id)
        lines.append(_finding_line(bare, finding, review))
    for result in sorted(results, key=lambda result: [result.status != status for status in order]):
        # A rule can fire and still leave no finding, when another rule's finding covers the same words.
        covered = result.status == RuleStatus.FIRED
        status = name_of("dimension", "duplicate") if covered else say_status(result, review)
        bare = Line(
            name_of("family", result.family), result.title, status, remark=result.detail, rule_id=result.rule_id
        )
        lines += [_finding_line(bare, finding, review) for finding in found[result.rule_id]] or [bare]
    return sorted(lines, key=lambda line: (line.number is None, line.number))


def _finding_line(line: Line, finding: Finding, review: Review) -> Line:
    return line._replace(
        result=name_of("standing", finding.standing),
        number=review.numbers.get(finding.point.claim_id),
        locator=say_where(finding, review),
        quote=finding.main.quote if finding.main else "",
        remark=finding.point.reason,
    )

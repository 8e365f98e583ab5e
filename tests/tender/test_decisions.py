import pytest

from jarvis_assets.core.records import Outcome, Ruling
from jarvis_assets.reporting.render import to_markdown
from jarvis_assets.tender.reports.compose import compose_reports
from jarvis_assets.tender.reports.json_document import review_document
from tests.tender.reports.reviews import (
    CAPITAL,
    YEARS,
    changed_verdict,
    decided,
    finding_on,
    following,
    review_text,
    tender_lines,
    with_gap,
)

LOCAL = "投标人须在杭州市注册。"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return review_text(tmp_path_factory.mktemp("first"), tender_lines([CAPITAL, YEARS]), "first")


@pytest.fixture
def second(tmp_path):
    return lambda earlier, *sections: following(review_text(tmp_path, tender_lines(*sections), "second"), earlier)


def changes(review):
    found = review_document(review)["changes"]
    assert found.pop("previous") == "first"
    return {kind: [each["quote"].rstrip("。") + "。" for each in listed] for kind, listed in found.items() if listed}


def test_a_dismissed_finding_leaves_the_findings_and_opinions_and_is_listed_with_its_note(first):
    review = decided(first, CAPITAL, Ruling.DISMISSED, "已另行论证")
    document = review_document(review)
    assert len(document["findings"]) == 1
    assert [each["decision"]["note"] for each in document["dismissed"]] == ["已另行论证"]
    report, *opinions = map(to_markdown, compose_reports(review))
    assert "已另行论证" in report
    assert not any("500万元" in opinion for opinion in opinions)


def test_an_accepted_finding_becomes_formal_and_says_who_made_it_so(first):
    review = decided(changed_verdict(first, CAPITAL, Outcome.CONTESTED), CAPITAL, Ruling.ACCEPTED)
    assert [finding["tier"] for finding in review_document(review)["findings"]] == ["formal", "formal"]
    assert all("已经人工确认" in to_markdown(report) for report in compose_reports(review))


def test_the_latest_decision_wins(first):
    review = decided(decided(first, CAPITAL, Ruling.DISMISSED), CAPITAL, Ruling.ACCEPTED)
    assert finding_on(review, CAPITAL).standing == "formal"


def test_a_decision_carries_over_only_while_the_clause_is_unchanged(first, second):
    dismissed = decided(first, CAPITAL, Ruling.DISMISSED)
    renumbered = second(dismissed, [YEARS, "7、投标人注册资本不低于５００万元；"])
    assert finding_on(renumbered, "注册资本").standing == "dismissed"
    assert changes(renumbered) == {"remaining": [YEARS]}
    raised = second(dismissed, ["投标人注册资本不低于900万元。"])
    assert finding_on(raised, "注册资本").standing == "formal"


def test_the_second_draft_shows_what_is_fixed_remaining_and_new(first, second):
    review = second(first, [LOCAL, YEARS])
    assert changes(review) == {"fixed": [CAPITAL], "remaining": [YEARS], "new": [LOCAL]}
    assert "已修正1项，仍存在1项，新增1项" in to_markdown(compose_reports(review)[0])


@pytest.mark.parametrize("reworded", ["投标人注册资本不低于200万元。", "供应商净资产须达到3000万元以上。"])
def test_a_reworded_clause_that_breaks_the_same_rule_remains(first, second, reworded):
    assert changes(second(first, [reworded, YEARS])) == {"remaining": [reworded, YEARS]}


def test_another_clause_elsewhere_that_breaks_the_same_rule_is_new(first, second):
    other = "供应商净资产须达到3000万元以上。"
    assert changes(second(first, [YEARS], [other])) == {"fixed": [CAPITAL], "remaining": [YEARS], "new": [other]}


def test_nothing_is_called_fixed_while_pages_are_unread(first, second):
    assert changes(with_gap(second(first, [YEARS]))) == {"remaining": [YEARS], "unconfirmed": [CAPITAL]}


def test_a_dismissed_finding_that_disappears_is_not_counted_as_fixed(first, second):
    assert changes(second(decided(first, CAPITAL, Ruling.DISMISSED), [YEARS])) == {"remaining": [YEARS]}

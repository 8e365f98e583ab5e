"""One workbook across many reviews."""

from collections.abc import Iterator, Mapping, Sequence

from jarvis_assets.reporting.workbook import to_xlsx
from jarvis_assets.tender.reports.json_document import Json
from jarvis_assets.tender.reports.sheets import Cells, sheet_of
from jarvis_assets.tender.reports.wording import name_of, name_of_choice


def batch_workbook(reviews: Sequence[Json], failed: Mapping[str, str]) -> bytes:
    """`reviews` are review.json documents, and `failed` gives the reason for each file that got none."""
    failures = [("", file, name_of("conclusion", "failed"), *[None] * 6, why, "") for file, why in failed.items()]
    findings = [row for review in reviews for row in _finding_rows(review)]
    return to_xlsx(
        [
            sheet_of("cases", "cases_sheet", [*failures, *map(_case_row, reviews)]),
            sheet_of("findings", "batch_findings_sheet", findings),
        ]
    )


def _case_row(review: Json) -> Cells:
    counts, profile = review["counts"], review["profile"]
    return (
        review["title"],
        "\n".join(source["name"] for source in review["sources"]),
        name_of("conclusion", review["conclusion"]),
        counts["formal"],
        counts["formal_high"],
        len(review["findings"]) - counts["formal"],
        counts["unread"],
        name_of_choice("method", profile["method"]),
        profile["region"],
        review["summary"],
        review["case"],
    )


def _finding_rows(review: Json) -> Iterator[Cells]:
    for finding in review["findings"]:
        yield (
            review["title"],
            finding["number"],
            name_of("standing", finding["tier"]),
            name_of("severity", finding["severity"]),
            *(finding[field] for field in ("title", "file", "locator", "quote", "reason")),
            "\n".join(finding["authorities"]),
            *(finding[field] for field in ("suggestion", "rule_id", "id")),
        )

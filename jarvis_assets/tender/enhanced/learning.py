"""People's decisions as examples: an accepted addition for a new rule, and a dismissed finding for a corrected one."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from jarvis_assets.core.grouping import grouped
from jarvis_assets.core.records import CELL_SEPARATOR
from jarvis_assets.tender.enhanced.records import Addition
from jarvis_assets.tender.findings import Finding, Standing
from jarvis_assets.tender.review import Review
from jarvis_assets.tender.review_records import Section

_HEADER = "# Format 1. The examples quote tenders that may be unpublished: reword them before you share the rule."
_NEW_RULE = """\
# A draft. Give it an id of your own, write its [[match]] table, add examples until it has two of each kind,
# move it to the home's rules folder, and run: jarvis rules test"""
_CORRECTION = "# People dismissed these findings. Add them to the rule's `passes`, and change it until its test passes."


@dataclass(frozen=True)
class Example:
    rule_id: str
    fires: bool
    text: str
    """As a rule file takes it: a line for each place, after its section in brackets."""
    note: str
    finding: Finding


def examples_of(review: Review) -> Iterator[Example]:
    """An accepted finding of a rule teaches nothing new, and a missing clause has no words to show."""
    for finding in review.standing(Standing.FORMAL, Standing.DISMISSED):
        if finding.decision and finding.main and (isinstance(finding.point, Addition) or not finding.confirmed):
            text = "\n".join(dict.fromkeys(_lines(finding, review)))
            yield Example(finding.point.rule_id, finding.confirmed, text, finding.decision.note, finding)


def example_files(examples: Iterable[Example]) -> dict[str, str]:
    """TOML by file name. A dismissed addition is a near miss for the new rules of its family."""
    distinct = {(example.rule_id, example.text): example for example in examples}
    files = {}
    for rule_id, own in sorted(grouped(distinct.values(), lambda each: each.rule_id).items()):
        passing = [example for example in own if not example.fires]
        for example in (example for example in own if example.fires):
            name = f"NEW-{example.finding.point.claim_id[:8]}"
            files[f"{name}.toml"] = _new_rule(name, example, passing)
        if passing and not isinstance(passing[0].finding.point, Addition):
            lines = [_HEADER, _CORRECTION, f"id = {_toml(rule_id)}", _listed("passes", passing)]
            files[f"{rule_id}.passes.toml"] = "\n".join(lines) + "\n"
    return files


def _lines(finding: Finding, review: Review) -> Iterator[str]:
    """A table row is given whole, since its other cells say what the words are."""
    for place in finding.direct_places:
        section = review.tender.clause_by_id[place.chunk.chunk_id].section
        words = place.chunk.text if CELL_SEPARATOR in place.chunk.text else place.in_context
        yield f"[{Section.TECHNICAL if section == Section.UNKNOWN else section}] {' '.join(words.splitlines())}"


def _new_rule(name: str, example: Example, passing: list[Example]) -> str:
    point = example.finding.point
    fields = {
        "id": name,
        "title": point.statement,
        "family": point.family,
        "category": point.category,
        "severity": point.severity,
        "authority": point.authorities,
        # In a rule, braces mark a placeholder.
        "reason": point.reason.replace("{", "{{").replace("}", "}}"),
        "suggestion": point.suggestion.replace("{", "{{").replace("}", "}}"),
    }
    lines = [_HEADER, _NEW_RULE, *(f"{key} = {_toml(value)}" for key, value in fields.items())]
    return "\n".join([*lines, _listed("fires", [example]), _listed("passes", passing)]) + "\n"


def _listed(key: str, examples: list[Example]) -> str:
    items = (f"    {_toml(each.text)}," + (f"  # {_toml(each.note)}" if each.note else "") for each in examples)
    return "\n".join([f"{key} = [", *items, "]"])


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's too, but for one character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

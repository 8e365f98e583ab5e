"""Gates: each is a query in dbt_like_sql/checks that returns the offending rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from dbt_like_sql.loader import checks
from jarvis_assets.core.audit import GateResult
from jarvis_assets.core.numbers import as_cell, invented_numbers
from jarvis_assets.defs.case_runs import CaseRun
from jarvis_assets.store.catalog import concepts_of
from jarvis_assets.store.tables import CaseTables
from resources.cases.publishing import supersede
from resources.cases.register import Status
from resources.warehouse.draft import Draft
from resources.warehouse.store import Store
from resources.wording.messages import Message

Rows = list[dict[str, Any]]
NAMED_ROWS = 5


@dataclass(frozen=True)
class Gate:
    asset: str
    name: str
    blocking: bool = True
    parameters: Callable[[CaseRun], dict[str, object]] | None = None
    """Values for the query beyond $workflow and $case_id."""
    also: Callable[[CaseRun], Rows] | None = None
    """Offending rows that only Python can find."""
    sift: Callable[[Rows], Rows] = list
    """Picks the offending rows out of the query's, where that takes reading their text."""

    @property
    def description(self) -> str:
        return checks()[self.name].description


def _unsourced_numbers(blocks: Rows) -> Rows:
    return [
        {"report": block["report"], "position": block["position"], "number": number}
        for block in blocks
        for printed in [" | ".join([block["text"], *map(as_cell, filter(None, block["cells"] or ()))])]
        for number in dict.fromkeys(invented_numbers(printed, block["sources"] or ()))
    ]


NUMBERS_ARE_SOURCED = Gate("reports", "numbers_are_sourced", sift=_unsourced_numbers)

SHARED_GATES = (
    Gate("sources", "something_was_read"),
    Gate("sources", "nothing_was_skipped", blocking=False),
    Gate("evidence_chunks", "chunks_are_unique_and_located"),
    Gate("verdicts", "citations_resolve"),
    Gate("verdicts", "every_claim_has_a_verdict"),
    Gate("verdicts", "upheld_claims_are_cited"),
    Gate("reports", "references_resolve"),
    Gate("reports", "refuted_claims_are_not_asserted"),
    Gate("reports", "gaps_are_disclosed"),
    NUMBERS_ARE_SOURCED,
)


def offending_rows(store: Store, gate: str, **parameters: object) -> Rows:
    sql = checks()[gate].sql(concepts_of(store.catalog))
    return store.query(sql, {name: value for name, value in parameters.items() if f"${name}" in sql})


def run_gates(run: CaseRun, tables: CaseTables, gates: Sequence[Gate]) -> dict[Gate, Rows]:
    """Records the results, and marks earlier report files as superseded if a blocking gate fails."""
    given = {gate: gate.parameters(run) if gate.parameters else {} for gate in gates}
    found = {gate: gate.also(run) if gate.also else [] for gate in gates}
    now = datetime.now(UTC)
    with run.store.connect():
        for gate in gates:
            found[gate] = _answer(run, gate, workflow=tables.schema, case_id=run.case_id, **given[gate]) + found[gate]
        results = {(row.asset, row.gate): row for row in run.store.read(tables.gate_results, run.case_id)}
        for gate, rows in found.items():
            results[gate.asset, gate.name] = GateResult(
                case_id=run.case_id,
                asset=gate.asset,
                gate=gate.name,
                blocking=gate.blocking,
                offending_rows=len(rows),
                checked_at=now,
            )
        run.store.replace(tables.gate_results, run.case_id, list(results.values()))
    if refusal(found):
        supersede(run.home, run.case)
        run.update(result_kept=False, status=Status.RUNNING)
    return found


def _answer(run: CaseRun, gate: Gate, **parameters: object) -> Rows:
    """Only its own run writes to a draft, so an answer there holds until a table that the gate reads is written."""
    if not isinstance(run.store, Draft):
        return gate.sift(offending_rows(run.store, gate.name, **parameters))
    read = checks()[gate.name].tables(concepts_of(run.store.catalog))
    key = gate.name, repr(parameters), run.store.revision(read)
    if key not in run.gate_answers:
        run.gate_answers[key] = gate.sift(offending_rows(run.store, gate.name, **parameters))
    return run.gate_answers[key]


def refusal(found: dict[Gate, Rows]) -> Message | None:
    """Why the report is withheld, naming the offending rows."""
    reasons = [
        f"{gate.name} ({gate.description}) found {len(rows)}: "
        + "; ".join(", ".join(f"{name}={value}" for name, value in row.items()) for row in rows[:NAMED_ROWS])
        for gate, rows in found.items()
        if gate.blocking and rows
    ]
    return Message("run.withheld", gates=" Gate ".join(reasons)) if reasons else None

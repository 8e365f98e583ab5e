"""The research workflow's partitions, gates and bench."""

from dataclasses import replace
from datetime import UTC, date, datetime, time

import dagster as dg

from jarvis_assets.defs.case_runs import CaseRun
from jarvis_assets.defs.gates import NUMBERS_ARE_SOURCED, SHARED_GATES, Gate, Rows
from jarvis_assets.defs.research.bench import Bench, bench_of
from jarvis_assets.defs.workflow import Workflow
from jarvis_assets.research.policy import policy
from jarvis_assets.research.report.proofreading import unsound_sentences
from jarvis_assets.store.research.tables import RESEARCH
from resources.cases.research_intake import PARTITIONS

OnBench = dg.ResourceParam[Bench]
"""The type of an asset's `research_bench` parameter."""


@dg.resource(required_resource_keys={"research_run"}, description="One run's models, outside sources and files.")
def research_bench(context: dg.InitResourceContext) -> Bench:
    return bench_of(context.resources.research_run)


def _end_of_as_of(run: CaseRun) -> dict[str, object]:
    return {"as_of": datetime.combine(date.fromisoformat(run.case.options["as_of"]), time.max, UTC)}


def _later_figures(run: CaseRun) -> Rows:
    as_of = date.fromisoformat(run.case.options["as_of"])
    figures = run.store.read(RESEARCH.financial_figures, run.case_id)
    late = (each for each in figures if max(each.period_end, each.filed or each.period_end) > as_of)
    return [{"name": each.file, "published_at": each.filed or each.period_end} for each in late]


def _unsound_sentences(run: CaseRun) -> Rows:
    dossier = bench_of(run).dossier()
    return [row for report in run.read(RESEARCH.reports) for row in unsound_sentences(report, dossier)]


research = Workflow(
    RESEARCH,
    dg.DynamicPartitionsDefinition(name=PARTITIONS),
    gates=(
        *(gate for gate in SHARED_GATES if gate is not NUMBERS_ARE_SOURCED),
        replace(NUMBERS_ARE_SOURCED, also=_unsound_sentences),
        Gate("sources", "collection_is_sufficient", blocking=False, parameters=lambda _: dict(policy().collection)),
        Gate("verdicts", "evidence_predates_as_of", parameters=_end_of_as_of, also=_later_figures),
        Gate("verdicts", "strength_rises_only_with_new_evidence"),
        Gate("verdicts", "every_insight_was_challenged"),
        Gate("verdicts", "red_team_is_independent", blocking=False),
        Gate("verdicts", "dimensions_are_covered", blocking=False),
        Gate(
            "verdicts",
            "falsification_path_is_checkable_now",
            blocking=False,
            parameters=lambda _: {**policy().patterns},
        ),
        Gate("reports", "report_quality", blocking=False, parameters=lambda _: dict(policy().quality)),
    ),
)

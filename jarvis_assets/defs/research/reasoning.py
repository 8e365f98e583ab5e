"""From the plan to the verdicts."""

import dagster as dg

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.defs.research.graph import OnBench, research
from jarvis_assets.research.analysis import find_insights
from jarvis_assets.research.confidence import Scales
from jarvis_assets.research.evidence import chunks_of, figures_of
from jarvis_assets.research.policy import Words
from jarvis_assets.research.records import (
    DraftScore,
    FinancialFigure,
    Insight,
    Plan,
    ResearchChallenge,
    ResearchSource,
    ResearchVerdict,
    Round,
)
from jarvis_assets.research.refine import Refinement
from jarvis_assets.research.trial import verdict_on
from resources.wording.messages import Message


@research.asset()
def sources(research_bench: OnBench, plans: list[Plan]) -> list[ResearchSource]:
    """One row for each upload, filing and page, with its URL, tier, date and origin."""
    collector = research_bench.collector(plans[0])
    with research_bench.stage("collect", plans[0].language) as notes:
        found = collector.collect()
        notes += collector.intake.notes + [("unapproved", "")] * research_bench.is_secret
    return found


@research.asset()
def evidence_chunks(research_bench: OnBench, sources: list[ResearchSource]) -> list[EvidenceChunk]:
    """One row for each passage, verbatim. A reprint gives none."""
    return chunks_of(sources, research_bench.shelf)


@research.asset(deps=[research.key("evidence_chunks")])
def financial_figures(
    research_bench: OnBench, plans: list[Plan], sources: list[ResearchSource]
) -> list[FinancialFigure]:
    """One row for each company, metric and period, from the companies' own filings."""
    return figures_of(plans[0], sources, research_bench.shelf)


@research.asset()
def insights(
    research_bench: OnBench,
    plans: list[Plan],
    sources: list[ResearchSource],
    evidence_chunks: list[EvidenceChunk],
    financial_figures: list[FinancialFigure],
) -> list[Insight]:
    """One row for each conclusion that the rules or the model drew, with its reasoning and citations."""
    plan = plans[0]
    with research_bench.stage("analyse", plan.language) as notes:
        evidence = research_bench.evidence(plan, sources, evidence_chunks, financial_figures)
        found, left = find_insights(evidence, research_bench.models)
        notes += [*left, *(("model_left_out", reason) for reason in research_bench.models.lineup.left_out)]
    if not found and not financial_figures:
        words = Words(plan.language)
        said = words("supply.no_insight", subject=plan.subject, files=words.listed(s.name for s in sources[:5]))
        raise InputError(Message("research.no_insight", said=said, subject=plan.subject))
    return found


@research.multi_asset(
    {
        "falsification_records": "One row for each challenge to an insight, graded, and whether it stood.",
        "rounds": "One row for each insight and round: its confidence, what was searched and what was found.",
        "followup_sources": "The sources that the rounds' searches added.",
        "followup_chunks": "The passages of the follow-up sources.",
        "followup_insights": "The insights drawn from follow-up sources, when a draft fell short.",
        "draft_scores": "One row for each round and quality dimension.",
    }
)
def refinement(
    context: dg.AssetExecutionContext,
    research_bench: OnBench,
    plans: list[Plan],
    sources: list[ResearchSource],
    evidence_chunks: list[EvidenceChunk],
    financial_figures: list[FinancialFigure],
    insights: list[Insight],
) -> tuple[
    list[ResearchChallenge], list[Round], list[ResearchSource], list[EvidenceChunk], list[Insight], list[DraftScore]
]:
    evidence = research_bench.evidence(plans[0], sources, evidence_chunks, financial_figures)
    loop = Refinement(evidence, research_bench.models, research_bench.collector(plans[0], evidence))
    with research_bench.stage("refine", plans[0].language) as notes:
        for number, progress in enumerate(loop.run(insights), 1):
            metadata = {"round": number, **progress}
            context.log_event(
                dg.AssetObservation(research.key("rounds"), partition=context.partition_key, metadata=metadata)
            )
        notes += loop.notes
    return (
        [challenge for trial in loop.trials for challenge in trial.challenges(loop.evidence)],
        [each for trial in loop.trials for each in trial.rounds],
        list(loop.evidence.sources[len(sources) :]),
        list(loop.evidence.chunks[len(evidence_chunks) :]),
        [trial.insight for trial in loop.trials[len(insights) :]],
        loop.scores,
    )


@research.asset()
def verdicts(
    plans: list[Plan],
    sources: list[ResearchSource],
    evidence_chunks: list[EvidenceChunk],
    insights: list[Insight],
    falsification_records: list[ResearchChallenge],
    rounds: list[Round],
    followup_sources: list[ResearchSource],
    followup_chunks: list[EvidenceChunk],
    followup_insights: list[Insight],
) -> list[ResearchVerdict]:
    """One row for each insight: holds, in doubt, overturned or untestable, with its confidence."""
    scales = Scales.of(sources + followup_sources, evidence_chunks + followup_chunks, plans[0].as_of)
    return [
        verdict_on(each, falsification_records, rounds, scales, plans[0].language)
        for each in insights + followup_insights
    ]

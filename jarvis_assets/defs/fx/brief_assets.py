"""A brief's assets, from what the watch has stored to the messages that carry it."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from jarvis_assets.core.asking import ModelCall, model_calls
from jarvis_assets.core.audit import ReportFile
from jarvis_assets.core.records import Challenge, Verdict
from jarvis_assets.defs.case_runs import CaseRun
from jarvis_assets.defs.fx.graph import briefs, stored_brief, stored_dossier, subject_of
from jarvis_assets.defs.workflow import Run
from jarvis_assets.fx.brief import Brief, brief_document
from jarvis_assets.fx.brief_records import (
    BriefChunk,
    BriefDelivery,
    BriefSource,
    ConflictCount,
    Finding,
    PackChoice,
    Reading,
)
from jarvis_assets.fx.compose import compose_briefs
from jarvis_assets.fx.conflicts import challenge_findings, judge_findings
from jarvis_assets.fx.digest import brief_message
from jarvis_assets.fx.dossier import Dossier
from jarvis_assets.fx.specialists.panel import consult
from jarvis_assets.fx.summary import summarise
from jarvis_assets.fx.supervisor import build_packs, count_conflicts, standing
from jarvis_assets.reporting.blocks import Report
from jarvis_assets.reporting.charts import chart_png
from jarvis_assets.reporting.render import to_html, to_markdown, to_pdf
from jarvis_assets.store.fx.countdowns import Countdowns
from jarvis_assets.store.fx.gathering import gather_dossier
from jarvis_assets.store.fx.market import Market
from resources.cases.publishing import released_files
from resources.cases.register import Case
from resources.home.layout import Home
from resources.messaging.delivery.post import Post
from resources.models.client import Models
from resources.profile_store.bills import billed_people
from resources.profile_store.recipients import find_recipient, subscribers
from resources.warehouse.store import Warehouse

EVIDENCE = [briefs.key(name) for name in ("sources", "evidence_chunks", "readings")]


def _dossier(run: CaseRun) -> Dossier:
    return stored_dossier(run.store, run.home, run.case)


@briefs.multi_asset(
    {
        "sources": "One row for each series, statement and story published by the brief's time.",
        "evidence_chunks": "Their text, with its category, tier and time of publication.",
        "readings": "Each series' value, changes and volatility as they stood then.",
    },
    deps=[briefs.key("rate_quotes"), briefs.key("news_items"), dg.AssetKey(["marts", "fx_rate_moves"])],
)
def gathering(
    fx_run: Run, warehouse: dg.ResourceParam[Warehouse]
) -> tuple[list[BriefSource], list[BriefChunk], list[Reading]]:
    preset, day = subject_of(fx_run.home, fx_run.case)
    dossier = gather_dossier(fx_run.home, Market(warehouse), fx_run.case_id, preset, day, datetime.now(UTC))
    return list(dossier.sources), list(dossier.chunks), list(dossier.readings)


@briefs.multi_asset(
    {
        "findings": "What the six specialists found, with evidence and confidence, and what they missed.",
        "model_calls": "The news specialist's requests to a model, if one is set.",
    },
    deps=EVIDENCE,
)
def specialists(fx_run: Run) -> tuple[list[Finding], list[ModelCall]]:
    models = Models.load(fx_run.home, fx_run.folder)
    return consult(_dossier(fx_run), models), model_calls(fx_run.case_id, models.usage)


@briefs.asset()
def falsification_records(fx_run: Run, findings: list[Finding]) -> list[Challenge]:
    """One row for each opposing driver, stale value, superseded statement or forecast posing as news."""
    return challenge_findings(_dossier(fx_run), findings)


@briefs.asset()
def verdicts(findings: list[Finding], falsification_records: list[Challenge]) -> list[Verdict]:
    """One outcome for each finding."""
    return judge_findings(findings, falsification_records)


@briefs.multi_asset(
    {
        "context_packs": "Each candidate chunk of each section, its score's parts, and why it is in or out.",
        "conflict_counts": "How many findings oppose each other. Readers get a sentence instead.",
    }
)
def supervisor(
    fx_run: Run, findings: list[Finding], verdicts: list[Verdict]
) -> tuple[list[PackChoice], list[ConflictCount]]:
    packs = build_packs(_dossier(fx_run), findings, verdicts)
    return packs, [count_conflicts(fx_run.case_id, standing(findings, verdicts), packs)]


@briefs.multi_asset(
    {
        "reports": "The brief in Chinese and in English, drafted as typed blocks. It is in the metadata.",
        "summary_calls": "The request for a model's summary, if one is set.",
    },
    deps=[briefs.key("context_packs"), briefs.key("verdicts")],
)
def composing(context: dg.AssetExecutionContext, fx_run: Run) -> tuple[list[Report], list[ModelCall]]:
    brief, models = stored_brief(fx_run.store, fx_run.home, fx_run.case), Models.load(fx_run.home, fx_run.folder)
    brief = replace(brief, reports=compose_briefs(brief, summarise(brief, models)))
    shown = dg.MetadataValue.md(to_markdown(brief.report(brief.dossier.preset.language)))
    context.add_output_metadata({"report": shown}, output_name="reports")
    return list(brief.reports), model_calls(fx_run.case_id, models.usage)


@briefs.asset(deps=[briefs.key("reports")])
def report_files(fx_run: Run) -> list[ReportFile]:
    """One row for each file released. Every blocking gate runs again first."""
    return briefs.release(
        fx_run, lambda folder: write_files(stored_brief(fx_run.store, fx_run.home, fx_run.case), folder)
    )


@briefs.asset(deps=[briefs.key("report_files")])
def brief_deliveries(fx_run: Run) -> list[BriefDelivery]:
    """How many people were sent the brief. Only the current day's goes out, once, and the gates run again first."""
    (preset, day), now = subject_of(fx_run.home, fx_run.case), datetime.now(UTC)
    if day != preset.latest_day(now):
        return []
    briefs.enforce_gates(fx_run)
    return [send_brief(fx_run.home, fx_run.case, stored_brief(fx_run.store, fx_run.home, fx_run.case), now)]


def write_files(brief: Brief, folder: Path) -> None:
    """Both languages, since each subscriber has their own."""
    for report in brief.reports:
        document = json.dumps(brief_document(brief, report.language), ensure_ascii=False, indent=2, default=str)
        for suffix, text in (("md", to_markdown(report)), ("html", to_html(report)), ("json", document)):
            (folder / f"{report.kind}.{suffix}").write_text(text, encoding="utf-8")
        (folder / f"{report.kind}.pdf").write_bytes(to_pdf(report))
        for block in report.blocks:
            if block.chart:
                (folder / f"chart.{report.language}.png").write_bytes(chart_png(block.chart, report.language))


def send_brief(home: Home, case: Case, brief: Brief, now: datetime) -> BriefDelivery:
    post, preset, files = Post.load(home), brief.dossier.preset, released_files(home, case)
    with post.store.transaction() as connection:
        recipients = subscribers(connection, preset.name, with_owner=preset.own)
        billed = billed_people(connection)
    countdowns = Countdowns(Market.open(home), post.store, preset, now)
    messages = {
        each: brief_message(brief, each, files, countdowns.of(each.user_id) if each.user_id in billed else None)
        for each in recipients
    }
    with post.store.transaction() as connection:
        # Someone may have erased their profile meanwhile.
        remaining = (each for each in recipients if find_recipient(connection, each.user_id))
        queued = sum(post.queue(connection, each, messages[each], now) for each in remaining)
    return BriefDelivery(case_id=case.case_id, queued=queued, **post.deliver(now))

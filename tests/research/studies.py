"""The research steps as plain functions, which is many times quicker than through Dagster, and fictional inputs."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from jarvis_assets.reporting.blocks import Report
from jarvis_assets.research.analysis import find_insights
from jarvis_assets.research.collect import Collector
from jarvis_assets.research.evidence import Evidence, chunks_of, figures_of
from jarvis_assets.research.intake import Intake
from jarvis_assets.research.plan import Request, draft_plan
from jarvis_assets.research.records import Note
from jarvis_assets.research.refine import Refinement
from jarvis_assets.research.report.compose import compose_report
from jarvis_assets.research.report.dossier import Dossier
from jarvis_assets.research.report.exports import summary_of
from jarvis_assets.research.shelf import Shelf
from jarvis_assets.research.templates import load_templates
from jarvis_assets.research.trial import verdict_on
from resources.models.client import Models
from resources.sources.collectors import Collectors

FILES = Path(__file__).parents[2] / "evals" / "golden" / "files"
TEN_K, EARLIER_TEN_K = FILES / "larkspur-10k-2024.txt", FILES / "larkspur-10k-2023.txt"
TODAY = date(2025, 7, 1)


@dataclass
class Study:
    dossier: Dossier
    report: Report

    @property
    def json(self):
        return summary_of(self.dossier, [])

    @property
    def text(self):
        blocks = self.report.blocks
        return "\n".join(" ".join([b.label, b.text, *(cell for row in b.rows for cell in row)]) for b in blocks)

    def insight(self, words):
        (found,) = (each for each in self.json["insights"] if words in each["statement"])
        return found


def collect(home, subject, *files, as_of=TODAY, **request):
    shelf = Shelf(home.folder("case"), {path.name: path for path in files}, as_of)
    outside, uploads = Collectors.load(home), shelf.readable_uploads()[0]
    plan = draft_plan(Request("case", subject, as_of, **request), uploads, load_templates(), outside.find(subject))
    collector = Collector(Intake(plan, shelf, TODAY), outside)
    collector.collect()
    return collector


def study(home, subject, *files, **options):
    intake, models = collect(home, subject, *files, **options).intake, Models.load(home)
    plan, shelf, sources = intake.plan, intake.shelf, intake.sources
    template = load_templates()[plan.template]
    evidence = Evidence(plan, template, shelf, sources, chunks_of(sources, shelf), figures_of(plan, sources, shelf))
    insights, notes = find_insights(evidence, models)
    loop = Refinement(evidence, models, Collector(Intake(plan, shelf, TODAY, list(sources)), Collectors.load(home)))
    list(loop.run(insights))
    insights = [trial.insight for trial in loop.trials]
    challenges = [challenge for trial in loop.trials for challenge in trial.challenges(loop.evidence)]
    rounds = [each for trial in loop.trials for each in trial.rounds]
    verdicts = [verdict_on(each, challenges, rounds, loop.evidence.scales, plan.language) for each in insights]
    rows = [Note(case_id="case", stage="", kind=k, detail=d) for k, d in (*intake.notes, *notes, *loop.notes)]
    dossier = Dossier(loop.evidence, insights, challenges, rounds, verdicts, loop.scores, rows)
    return Study(dossier, compose_report(dossier))


def quoting(asked, words):
    """A model's quote of these words, naming whichever shown passage holds them."""
    return [
        {"chunk_id": each["chunk_id"], "quote": words} for each in asked.material["passages"] if words in each["text"]
    ][:1]


def proposing(*proposals):
    """An analyst that offers each (statement, quoted words) whenever it is shown those words."""

    def reply(asked):
        offered = [(statement, quoting(asked, words)) for statement, words in proposals]
        insight = {"headline": "A model's point", "reasoning": ""}
        return {"insights": [insight | {"statement": text, "quotes": quotes} for text, quotes in offered if quotes]}

    return reply

"""What one research run works with: its models, its outside sources, its files and its stored rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from weakref import WeakValueDictionary

from jarvis_assets.core.asking import model_calls
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.defs.case_runs import CaseRun
from jarvis_assets.research.collect import Collector
from jarvis_assets.research.evidence import Evidence
from jarvis_assets.research.intake import Intake
from jarvis_assets.research.records import FinancialFigure, Note, Plan, ResearchSource
from jarvis_assets.research.report.dossier import Dossier
from jarvis_assets.research.shelf import Shelf
from jarvis_assets.research.templates import GENERAL, Template, load_templates
from jarvis_assets.store.decisions import dismissals
from jarvis_assets.store.research.tables import RESEARCH
from resources.cases.research_intake import awaits_consent, today
from resources.models.client import Models
from resources.models.ocr import Ocr
from resources.sources.collectors import Collectors
from resources.wording.failures import in_report
from resources.wording.messages import Message


@dataclass
class Bench:
    run: CaseRun
    _checked: dict = field(default_factory=dict)

    @cached_property
    def is_secret(self) -> bool:
        return awaits_consent(self.run.home, self.run.case)

    @cached_property
    def models(self) -> Models:
        """They read the uploads, but not what the uploads are called."""
        models = Models.load(self.run.home, self.run.folder, offline=self.is_secret)
        for number, item in enumerate(self.shelf.readable_uploads()[0] if models.recipients() else (), 1):
            models.stand_ins[item.document.name] = f"upload {number}"
            # A filing that names no company goes by its file's stem.
            stem = item.filing.company
            if item.is_filing and not item.names_its_company and stem not in self.run.case.title + item.text:
                models.stand_ins[stem] = f"company {number}"
        return models

    @cached_property
    def outside(self) -> Collectors:
        return Collectors.load(self.run.home, silent=self.is_secret)

    @cached_property
    def templates(self) -> dict[str, Template]:
        return load_templates(self.run.home.root)

    @cached_property
    def shelf(self) -> Shelf:
        run = self.run
        as_of = date.fromisoformat(run.case.options["as_of"])
        return Shelf(run.folder, run.cases.paths(run.case), as_of, Ocr.load(run.home), run.home.document_cache)

    def collector(self, plan: Plan, known: Evidence | None = None) -> Collector:
        handed_in_on = self.run.case.created_at.astimezone().date()
        intake = Intake(plan, self.shelf, today(), list(known.sources) if known else [], handed_in_on=handed_in_on)
        return Collector(intake, self.outside)

    def evidence(
        self, plan: Plan, sources: list[ResearchSource], chunks: list[EvidenceChunk], figures: list[FinancialFigure]
    ) -> Evidence:
        template = self.templates.get(plan.template, self.templates[GENERAL])
        return Evidence(plan, template, self.shelf, sources, chunks, figures, self._checked)

    def dossier(self) -> Dossier:
        """The case as it is stored now."""
        read, tables, case_id = self.run.read, RESEARCH, self.run.case_id
        with self.run.store.connect():
            plans = read(tables.plans)
            sources = read(tables.sources) + read(tables.followup_sources)
            chunks = read(tables.evidence_chunks) + read(tables.followup_chunks)
            figures, insights = read(tables.financial_figures), read(tables.insights) + read(tables.followup_insights)
            judged = read(tables.falsification_records), read(tables.rounds), read(tables.verdicts)
            remarks = read(tables.draft_scores), read(tables.notes), dismissals(self.run.store, case_id)
        if not plans:
            raise InputError(Message("run.unplanned", case=case_id))
        return Dossier(self.evidence(plans[0], sources, chunks, figures), insights, *judged, *remarks)

    @contextmanager
    def stage(self, name: str, language: str) -> Iterator[list[tuple[str, str]]]:
        """Stores the notes that a step leaves, and what it paid to models even if it fails."""
        notes: list[tuple[str, str]] = []
        store, case_id, paid = self.run.store, self.run.case_id, len(self.models.usage)
        try:
            yield notes
        finally:
            with store.connect():
                others = [note for note in store.read(RESEARCH.notes, case_id) if note.stage != name]
                worded = ((kind, in_report(detail, language)) for kind, detail in notes)
                own = [Note(case_id=case_id, stage=name, kind=kind, detail=detail) for kind, detail in worded]
                store.replace(RESEARCH.notes, case_id, others + own)
                if calls := model_calls(case_id, self.models.usage[paid:]):
                    store.replace(RESEARCH.model_calls, case_id, store.read(RESEARCH.model_calls, case_id) + calls)


_benches: WeakValueDictionary[int, Bench] = WeakValueDictionary()


def bench_of(run: CaseRun) -> Bench:
    """Gates receive only the run, and should not read the files again for that."""
    return _benches.setdefault(id(run), Bench(run))

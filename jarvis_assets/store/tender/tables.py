"""The tables of schema `tender`."""

from jarvis_assets.core.asking import ModelCall
from jarvis_assets.core.records import Challenge, Decision, Verdict
from jarvis_assets.reporting.blocks import Report
from jarvis_assets.store.tables import CaseTables
from jarvis_assets.tender.enhanced.records import Addition, ModelTask
from jarvis_assets.tender.notes.records import Note
from jarvis_assets.tender.profile_records import DocumentProfile, Fact
from jarvis_assets.tender.protests.records import Answer, Protest
from jarvis_assets.tender.requirements.records import Requirement
from jarvis_assets.tender.review_records import Clause, ReviewPoint, RuleResult
from resources.warehouse.tables import Table


class TenderTables(CaseTables):
    document_profiles = Table("tender", "document_profiles", DocumentProfile)
    clauses = Table("tender", "clauses", Clause)
    facts = Table("tender", "facts", Fact)
    requirements = Table("tender", "requirements", Requirement)
    review_points = Table("tender", "review_points", ReviewPoint, concept="claims")
    rule_results = Table("tender", "rule_results", RuleResult)
    notes = Table("tender", "notes", Note)
    carried_decisions = Table("tender", "carried_decisions", Decision, concept="decisions")

    model_tasks = Table("tender", "model_tasks", ModelTask)
    model_calls = Table("tender", "model_calls", ModelCall)
    model_points = Table("tender", "model_points", Addition, concept="claims")
    model_challenges = Table("tender", "model_challenges", Challenge, concept="falsification_records")
    enhanced_verdicts = Table("tender", "enhanced_verdicts", Verdict)
    enhanced_reports = Table("tender", "enhanced_reports", Report, concept="reports")


TENDER = TenderTables("tender")

# Suppliers' letters and the officer's answers belong to a case but to no asset, so no run replaces them.
PROTESTS = Table("tender", "protests", Protest, key=("case_id", "number"))
ANSWERS = Table("tender", "protest_answers", Answer)

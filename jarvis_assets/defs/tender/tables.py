"""The tables of schema `tender`."""

from jarvis_assets.defs.tables import CaseTables
from jarvis_assets.tender.profile_records import DocumentProfile, Fact
from jarvis_assets.tender.review_records import Clause, ReviewPoint, RuleResult
from resources.warehouse.tables import Table


class TenderTables(CaseTables):
    document_profiles = Table("tender", "document_profiles", DocumentProfile)
    clauses = Table("tender", "clauses", Clause)
    facts = Table("tender", "facts", Fact)
    review_points = Table("tender", "review_points", ReviewPoint, concept="claims")
    rule_results = Table("tender", "rule_results", RuleResult)


TENDER = TenderTables("tender")

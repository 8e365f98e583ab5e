"""Help with the roles of clauses where the reader is unsure."""

from collections.abc import Iterable
from dataclasses import replace

from jarvis_assets.tender.enhanced import material
from jarvis_assets.tender.enhanced.inquiry import Inquiry, Request
from jarvis_assets.tender.enhanced.policy import prompt
from jarvis_assets.tender.enhanced.records import RoleChange
from jarvis_assets.tender.enhanced.replies import Roles
from jarvis_assets.tender.review_records import BINDING_ROLES, Clause, Role, Section
from jarvis_assets.tender.tender import Tender


def help_with_roles(inquiry: Inquiry) -> None:
    unsure = [passage for passage in inquiry.passages if _is_unsure(passage.clause)]
    requests = [
        Request(prompt("clause_roles").question(Roles, passages=material.shown(batch)), batch)
        for batch in material.batches(unsure, inquiry.room)
    ]
    for request, answer in inquiry.answers(requests):
        asked = {str(passage.number): passage.clause for passage in request.passages}
        for change in answer.value.changes:
            if (clause := asked.pop(change.passage.strip(), None)) is None:
                inquiry.gathered.discarded.append("reference")
            elif change.role != clause.role:
                inquiry.gathered.roles.append(RoleChange(chunk_id=clause.chunk_id, role=change.role))


def with_roles(tender: Tender, changes: Iterable[RoleChange]) -> Tender:
    """A model may bring a clause into the review, but never take one out: that clause only becomes uncertain."""
    roles = {change.chunk_id: change.role for change in changes}

    def changed(clause: Clause) -> Clause:
        if (role := roles.get(clause.chunk_id)) is None:
            return clause
        if role not in BINDING_ROLES:
            return clause.model_copy(update={"certain": False})
        return clause.model_copy(update={"role": role, "certain": clause.certain and clause.role in BINDING_ROLES})

    return replace(tender, clauses=[changed(clause) for clause in tender.clauses]) if roles else tender


def _is_unsure(clause: Clause) -> bool:
    """In a section that was not recognized, or taken for quoted policy by its wording alone."""
    by_wording = clause.role == Role.POLICY and clause.section != Section.GENERAL_TERMS
    return clause.role != Role.NAVIGATION and (by_wording or not clause.certain or clause.section == Section.UNKNOWN)

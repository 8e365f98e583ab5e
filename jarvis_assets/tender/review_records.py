"""What the rules make of a tender: clause roles, review points and each rule's result."""

from enum import StrEnum

from jarvis_assets.core.records import Citation, Claim, Record, Row, Severity, Stance


class Section(StrEnum):
    FRONT = "front"
    NOTICE = "notice"
    INSTRUCTIONS = "instructions"
    QUALIFICATION = "qualification"
    TECHNICAL = "technical"
    COMMERCIAL = "commercial"
    SCORING = "scoring"
    CONTRACT = "contract"
    FORMS = "forms"
    GENERAL_TERMS = "general_terms"
    """The agency's standard text, which the project's own chapters override."""
    UNKNOWN = "unknown"


class Role(StrEnum):
    REQUIREMENT = "requirement"
    QUALIFICATION = "qualification"
    SCORING = "scoring"
    CONTRACT = "contract"
    FORM = "form"
    POLICY = "policy"
    DEFINITION = "definition"
    ATTACHMENT = "attachment"
    NAVIGATION = "navigation"
    """A contents line or a bare heading."""


BINDING_ROLES = frozenset({Role.REQUIREMENT, Role.QUALIFICATION, Role.SCORING, Role.CONTRACT})


class Clause(Row):
    """One for each evidence chunk."""

    chunk_id: str
    section: Section
    role: Role
    certain: bool = True
    lot: str | None = None


class Element(Record):
    """One condition of a rule, and whether the clause meets it."""

    name: str
    met: bool


class Change(Record):
    """New words for a span of a chunk; none to delete it."""

    start: int
    end: int
    text: str = ""


class Redraft(Record):
    """A passage with the changes that mend it. Without changes, the note says why only the buyer can supply them."""

    citation: Citation
    changes: tuple[Change, ...] = ()
    note: str = ""


class ReviewPoint(Claim):
    """An alleged breach. Its statement is the rule's title.

    Repeats of one fault are one point: the first direct citation is its main place, and the other citations are its
    other places. A point about a missing clause has no citation, and lists the sections that were searched.
    """

    rule_id: str
    family: str
    category: str
    severity: Severity
    decision_key: str
    """The rule and the normalized clause, by which a decision carries over to another draft."""
    authorities: tuple[str, ...]
    """Ids of the articles in force at the tender's date and place."""
    reason: str
    suggestion: str
    replacement: str | None = None
    """Wording to paste over the main quote; empty to delete it; None where that alone is not the fix."""
    redrafts: tuple[Redraft, ...] = ()
    elements: tuple[Element, ...] = ()
    doubts: tuple[str, ...] = ()
    """What the rule itself found that a person must weigh. Each becomes a challenge."""
    exclusions: tuple[str, ...] = ()
    """What the rule itself found that excuses the clause. Each becomes a fatal challenge."""
    searched: tuple[str, ...] = ()
    lot: str | None = None

    @property
    def direct(self) -> list[Citation]:
        return [citation for citation in self.citations if citation.stance == Stance.DIRECT]


class RuleStatus(StrEnum):
    FIRED = "fired"
    PASSED = "passed"
    NOT_APPLICABLE = "not_applicable"
    NOT_EVALUABLE = "not_evaluable"


class RuleResult(Row):
    """Every rule leaves one."""

    rule_id: str
    title: str
    family: str
    core: bool
    status: RuleStatus
    detail: str = ""
    timed_out: bool = False
    """Not evaluable because it ran out of time, rather than because the tender does not state what it needs."""

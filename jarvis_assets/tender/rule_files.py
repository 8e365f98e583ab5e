"""The schema of rule, lexicon, profile and policy files. docs/writing-rules.md describes them for their authors."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from jarvis_assets.core.datafiles import DataFile
from jarvis_assets.core.records import Severity
from jarvis_assets.tender.review_records import BINDING_ROLES, Role, Section

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class Family(StrEnum):
    QUALIFICATION = "qualification"
    COMPETITION = "competition"
    SCORING = "scoring"
    REQUIREMENTS = "requirements"
    SME = "sme"
    PERSONNEL = "personnel"
    CONTRACT = "contract"
    STRUCTURE = "structure"
    TEMPLATE = "template"
    CONSISTENCY = "consistency"
    PROCEDURE = "procedure"


class Scope(StrEnum):
    """Where a condition is looked for, from the narrowest to the widest."""

    AROUND = "around"
    """The offending words between ‹ and ›, with up to 200 characters of their sentence on either side."""
    PHRASE = "phrase"
    """From the comma before the words to the comma after them."""
    SENTENCE = "sentence"
    CONTEXT = "context"
    """The sentence with its nearest headings, list lead-in, row labels and column header."""
    CLAUSE = "clause"
    """The context, and the whole paragraph or table row."""
    NEARBY = "nearby"
    """The sentence and the four on either side, however the file divides them into paragraphs and cells."""
    PROJECT = "project"
    """The project's name, then its type in brackets, such as [services]."""
    DOCUMENT = "document"


class Condition(DataFile):
    name: Text
    pattern: Text
    within: Scope = Scope.SENTENCE


class Match(DataFile):
    """One way of committing a rule's fault."""

    keywords: str = ""
    """For speed: only sentences that hold one of these words, separated by spaces, are tried."""
    requires: tuple[Condition, ...] = Field(min_length=1)
    """The first finds the offending words, or a group named `words` inside any of them does."""
    unless: tuple[Condition, ...] = ()
    doubts: tuple[Condition, ...] = ()
    doubt: Text | None = None
    """Why a person must always confirm this form of the fault."""
    roles: frozenset[Role] | None = None
    brief: bool = False
    """Quote only the phrase around the words: for faults that run through a long specification."""
    replacement: str | None = None
    """Wording to paste over the offending words, which then are the quote; empty to delete them."""


class Rule(DataFile):
    id: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]
    title: Text
    family: Family
    category: Name
    severity: Severity
    authority: tuple[Text, ...] = ()
    reason: Text
    suggestion: Text
    doubt: Text | None = None
    """Why a person must always confirm this rule's findings."""
    profiles: frozenset[Name] = frozenset()
    """Empty for a core rule, which always runs."""
    strike: bool = False
    """A qualification that states this fault and nothing else is simply deleted."""
    yields_to: tuple[str, ...] = ()
    """More specific rules. Where one of them quotes the same words, this rule's point is a duplicate."""
    typical_faults: tuple[int, ...] = ()
    """Numbers in Sichuan's official list of typical faults."""

    finder: Annotated[str, StringConstraints(pattern=r"^[a-z][a-z_]*\.[a-z][a-z0-9_]*$")] | None = None
    match: tuple[Match, ...] = ()
    roles: frozenset[Role] = BINDING_ROLES
    unless: tuple[Condition, ...] = ()
    doubts: tuple[Condition, ...] = ()

    example_section: Section = Section.TECHNICAL
    fires: tuple[Text, ...] = Field(min_length=2)
    passes: tuple[Text, ...] = Field(min_length=2)

    @property
    def core(self) -> bool:
        return not self.profiles

    @model_validator(mode="after")
    def _is_decided_one_way(self) -> Self:
        if bool(self.finder) == bool(self.match):
            raise ValueError("a rule has either [[match]] tables or a finder")
        return self

    def conditions(self) -> list[Condition]:
        own = [condition for match in self.match for condition in (*match.requires, *match.unless, *match.doubts)]
        return [*own, *self.unless, *self.doubts]


class Lexicon(DataFile):
    """A vocabulary that patterns name in braces."""

    about: Text
    words: str = ""
    """Literal words, separated by white space. An underscore stands for a space inside one."""
    patterns: tuple[Text, ...] = ()


class LexiconFile(DataFile):
    lexicons: dict[Name, Lexicon]


class DomainProfile(DataFile):
    """A kind of purchase. It adds vocabulary and switches scenario rules on; it never switches a core rule off."""

    id: Name
    name: Text
    project_types: tuple[str, ...] = ()
    """It applies to every purchase of these types."""
    signals: tuple[Text, ...] = ()
    """Words that show the domain in a project's name or in its requirements."""
    lexicons: dict[Name, Lexicon] = Field(default_factory=dict)


class Policy(DataFile):
    formal_bar: float
    strength_lost_per_doubt: float
    points_per_rule: int
    longest_quote: int
    comfortable_quote: int
    pattern_timeout_seconds: float
    spared: Condition
    exclusions: tuple[Condition, ...]
    wording: dict[str, str]

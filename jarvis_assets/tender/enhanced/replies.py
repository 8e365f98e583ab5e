"""The shapes in which a model must answer. None has a place for a verdict, or for its own confidence."""

from typing import Annotated, Literal

from jarvis_assets.core.asking import ModelReply, brief
from jarvis_assets.tender.requirements.records import Comparator, Consequence, Party, Polarity, Timing
from jarvis_assets.tender.rule_files import Family

# The lengths guide servers that constrain their output. A longer reply is not refused for it.
Short = Annotated[str, brief(40)]
Prose = Annotated[str, brief(300)]


class Quoted(ModelReply):
    passage: Short
    quote: Prose


class Allegation(ModelReply):
    quotes: list[Quoted]
    reason: Prose
    title: Short
    family: Family
    severity: Literal["high", "medium", "low"]
    authorities: list[Short]
    depends_on: Prose | None = None
    suggestion: Prose


class Allegations(ModelReply):
    findings: list[Allegation]


class Reading(ModelReply):
    passage: Short
    quote: Prose
    attribute: Short
    traits: tuple[str, ...] = ()
    party: Party
    polarity: Polarity
    comparator: Comparator | None = None
    amount: Short | None = None
    place: Short | None = None
    timing: Timing
    consequence: Consequence


class Readings(ModelReply):
    rows: list[Reading]
    findings: list[Allegation]


class Objection(ModelReply):
    ground: Literal["role", "evidence", "applicability"]
    quote: Quoted
    reason: Prose


class View(ModelReply):
    point: int
    objection: Objection | None


class Views(ModelReply):
    views: list[View]


class Theme(ModelReply):
    points: list[int]
    text: Prose


class Themes(ModelReply):
    themes: list[Theme]


class Rewrite(ModelReply):
    point: int
    wording: Prose


class Rewrites(ModelReply):
    rewrites: list[Rewrite]

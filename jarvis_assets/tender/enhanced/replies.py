"""The shapes in which a model must answer. None has a place for a verdict, or for its own confidence."""

from typing import Annotated, Literal

from pydantic import Field

from jarvis_assets.core.asking import ModelReply
from jarvis_assets.tender.review_records import Role
from jarvis_assets.tender.rule_files import Family

# The lengths guide servers that constrain their output. A longer reply is not refused for it.
Short = Annotated[str, Field(json_schema_extra={"maxLength": 40})]
Prose = Annotated[str, Field(json_schema_extra={"maxLength": 300})]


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
    check: int | None = None


class Allegations(ModelReply):
    findings: list[Allegation]


class Check(ModelReply):
    title: Short
    test: Prose
    lawful: Prose
    words: list[Short]
    authorities: list[Short]


class Checks(ModelReply):
    checks: list[Check]


class Objection(ModelReply):
    ground: Literal["role", "evidence", "applicability"]
    quote: Quoted
    reason: Prose


class View(ModelReply):
    point: int
    objection: Objection | None


class Views(ModelReply):
    views: list[View]


class Relabelled(ModelReply):
    passage: Short
    role: Role


class Roles(ModelReply):
    changes: list[Relabelled]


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

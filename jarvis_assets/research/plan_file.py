"""The plan as a TOML file that a person can edit."""

import json
from pathlib import Path
from typing import Literal

from pydantic import Field

from jarvis_assets.core.datafiles import DataFile, load_users
from jarvis_assets.core.errors import InputError
from jarvis_assets.research.policy import Words
from jarvis_assets.research.records import Dimension, Market, Plan, SubjectKind

_EDITABLE = ("kind", "market", "ticker", "peers", "template", "history_years")


class _DimensionEntry(DataFile):
    key: str = Field(pattern=r"^\w{1,40}$")
    title: str = Field(min_length=1, max_length=100)
    query: str = Field(min_length=1, max_length=200)
    thorough: bool = False


class _PlanFile(DataFile):
    format: Literal[1] = 1
    kind: SubjectKind
    market: Market
    ticker: str = ""
    peers: tuple[str, ...] = Field(default=(), max_length=10)
    template: str
    history_years: int = Field(ge=1, le=10)
    dimensions: tuple[_DimensionEntry, ...] = Field(min_length=1, max_length=30)


def plan_text(plan: Plan, templates: list[str]) -> str:
    def line(name: str, value: object) -> str:
        # JSON's strings, numbers and lists are TOML's too.
        return f"{name} = {json.dumps(value, ensure_ascii=False)}"

    values = plan.model_dump(mode="json")
    help_text = Words(plan.language)(
        "plan.help",
        subject=plan.subject,
        markets=", ".join(Market),
        templates=", ".join(templates),
        cards=", ".join(plan.cards) or "-",
    )
    lines = [*(f"# {each}" for each in help_text.splitlines()), "format = 1"]
    lines += [line(name, values[name]) for name in _EDITABLE]
    for dimension in values["dimensions"]:
        lines += ["", "[[dimensions]]", *(line(name, value) for name, value in dimension.items())]
    return "\n".join(lines) + "\n"


def with_edits(draft: Plan, path: Path, templates: list[str]) -> Plan:
    file = load_users(path, _PlanFile)
    if file.template not in templates:
        raise InputError(f"{path}: template: there is no {file.template!r}; choose from {', '.join(templates)}")
    if len({entry.key for entry in file.dimensions}) < len(file.dimensions):
        raise InputError(f"{path}: dimensions: two have the same key")
    dimensions = tuple(Dimension(**entry.model_dump()) for entry in file.dimensions)
    plan = draft.model_copy(update={name: getattr(file, name) for name in _EDITABLE} | {"dimensions": dimensions})
    return plan if plan == draft else plan.model_copy(update={"made_by": "user"})

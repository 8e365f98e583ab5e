"""The limits, topics and wording of the second look, and its prompts."""

from functools import cache
from pathlib import Path

from jarvis_assets.core.asking import Prompt, load_prompt
from jarvis_assets.core.datafiles import DataFile, load_shipped
from jarvis_assets.tender.review_records import Section
from jarvis_assets.tender.rule_files import Family

DATA = Path(__file__).parents[1] / "data"


class Limits(DataFile):
    passage_characters: int
    findings_per_reply: int
    checks_per_task: int
    pictures: int
    prose_characters: int


class Topic(DataFile):
    """One question, asked of the passages that hold its words."""

    task: str
    focus: str
    words: str
    families: tuple[Family, ...]
    with_forms: bool = False


class Policy(DataFile):
    limits: Limits
    families: dict[Section, tuple[Family, ...]]
    topics: dict[str, Topic]
    phrases: dict[str, str]
    names: dict[str, dict[str, str]]
    columns: dict[str, tuple[str, ...]]


class _Briefs(DataFile):
    briefs: dict[str, str]


@cache
def policy() -> Policy:
    return load_shipped(DATA / "enhanced.toml", Policy)


def say(phrase: str, /, **values: object) -> str:
    return policy().phrases[phrase].format(**values)


def name_of(kind: str, key: str) -> str:
    return policy().names[kind][key]


@cache
def prompt(name: str, *briefs: str) -> Prompt:
    """The shared briefs come first, so that a provider's prefix cache serves every task."""
    shared = load_shipped(DATA / "prompts" / "briefs.toml", _Briefs).briefs
    own = load_prompt(DATA / "prompts" / f"{name}.toml")
    parts = [*(shared[brief] for brief in ("setting", *briefs)), own.instructions]
    return own.model_copy(update={"instructions": "\n\n".join(part.strip() for part in parts)})

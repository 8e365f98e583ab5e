"""The limits, ranking and wording of the second look, and its prompts."""

from functools import cache
from pathlib import Path

from jarvis_assets.core.asking import Prompt, load_prompt
from jarvis_assets.core.datafiles import DataFile, load_shipped, shipped
from jarvis_assets.tender.review_records import Section

DATA = Path(__file__).parents[1] / "data"


class Limits(DataFile):
    passage_characters: int
    findings_per_reply: int
    unread_characters: int
    pictures: int
    prose_characters: int


class Cue(DataFile):
    pattern: str
    weight: float


class Ranking(DataFile):
    length_offset: int
    sections: dict[Section, float]
    markers: dict[str, float]
    cues: tuple[Cue, ...]


class Policy(DataFile):
    limits: Limits
    ranking: Ranking
    phrases: dict[str, str]
    names: dict[str, dict[str, str]]
    columns: dict[str, tuple[str, ...]]


class _Briefs(DataFile):
    briefs: dict[str, str]


policy = shipped(DATA / "enhanced.toml", Policy)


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

"""The metrics and ratios of data/metrics.toml."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Literal

from jarvis_assets.core.datafiles import DataFile, load_shipped
from jarvis_assets.documents.tables.headed import Statement
from jarvis_assets.financials.records import Unit

DATA = Path(__file__).parent / "data"


class Named(DataFile):
    zh: str
    hant: str
    en: str
    aliases: tuple[str, ...] = ()
    """What people call it in prose and questions. Never matched against a table's rows."""
    sought: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    unit: Unit = Unit.MONEY

    def title(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


class Metric(Named):
    statement: Statement
    labels: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    key: bool = False
    sign: Literal["printed", "result", "cost", "charge"] = "printed"
    at_date: bool = False

    @property
    def instant(self) -> bool:
        return self.at_date or self.statement == "balance"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.zh, self.hant, self.en, *self.aliases, *self.labels)


class RatioDefinition(Named):
    formula: str
    annual: bool = False

    @property
    def inputs(self) -> list[str]:
        return re.findall(r"(?:prior_)?([a-z_]+)", self.formula)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.zh, self.hant, self.en, *self.aliases)


class Identity(DataFile):
    total: str
    parts: tuple[str, ...]
    less: tuple[str, ...] = ()
    binding: bool = False


class Catalogue(DataFile):
    metrics: dict[str, Metric]
    ratios: dict[str, RatioDefinition]
    identities: tuple[Identity, ...]
    names: dict[str, str]

    def named(self, name: str) -> Named:
        return self.metrics.get(name) or self.ratios[name]


@cache
def catalogue() -> Catalogue:
    return load_shipped(DATA / "metrics.toml", Catalogue)


@cache
def metric_names() -> dict[str, tuple[str, ...]]:
    """Every name of a metric or ratio, with the metrics that it may mean."""
    known = catalogue()
    names: dict[str, tuple[str, ...]] = {name: (key,) for key, ratio in known.ratios.items() for name in ratio.names}
    names |= {name: (key,) for key, metric in known.metrics.items() for name in metric.names}
    for keys, listed in known.names.items():
        own = dict.fromkeys((name for each in listed.split("|") for name in spelled_out(each)), tuple(keys.split("|")))
        # Last in order, they win over any name that has the same stems.
        names = {name: meanings for name, meanings in names.items() if name not in own} | own
    # In 收入合计 the last word may instead add up periods.
    names = {name: meanings for name, meanings in names.items() if not (name.endswith("合计") and name[:-2] in names)}
    return {name.replace("的", ""): meanings for name, meanings in names.items()} | names


def spelled_out(name: str) -> Iterator[str]:
    choices = [part.split("/") for part in re.split("[{}]", name)]
    return map("".join, product(*choices))

"""A table of numbers read with the lines above it: its title, its unit and the periods of its columns."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from jarvis_assets.documents.blocks import Row, Table

Statement = Literal["income", "balance", "cash_flow", "indicator"]


class Scope(StrEnum):
    CONSOLIDATED = "consolidated"
    PARENT = "parent"


@dataclass(frozen=True)
class Title:
    statement: Statement
    scope: Scope | None
    """None if it does not say."""
    quarter: bool = False


@dataclass(frozen=True)
class Mark:
    """What narrows a year down: a closing day, and perhaps how many months lead up to it."""

    month: int
    day: int | None = None
    months: int | None = None


YEAR_END = Mark(0)
"""The fiscal year as a whole, or its end."""


@dataclass
class Heading:
    """The words of a table's heading, by kind and in order. Columns are matched to them from the end."""

    years: list[tuple[int, int]] = field(default_factory=list)
    """Year and line."""
    estimates: set[int] = field(default_factory=set)
    """The indexes of the years that are forecasts or budgets."""
    marks: list[Mark] = field(default_factory=list)
    mark_lines: list[int] = field(default_factory=list)
    own_marks: dict[int, Mark] = field(default_factory=dict)
    """By the index of the year that they follow directly."""
    lengths: list[int] = field(default_factory=list)
    relatives: list[str] = field(default_factory=list)
    versions: list[bool] = field(default_factory=list)
    """True for restated."""
    scopes: list[Scope] = field(default_factory=list)
    quarters: list[Mark] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)

    @property
    def names_periods(self) -> bool:
        return max(len(self.years), len(self.relatives), len(self.quarters)) >= 2


@dataclass
class HeadedTable(Table):
    heading: Heading = field(default_factory=Heading)
    title: Title | None = None
    power: int | None = None
    """None if no unit is printed."""
    currency: str | None = None
    lead_in: tuple[Row, ...] = ()
    """What leads up to the table that this one directly follows, with no words between them but its heading."""
    head: tuple[Row, ...] = ()
    """What a reader needs with any of its rows: the title or the sentence that introduces it, the unit, the heading."""

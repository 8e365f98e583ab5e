"""Presets: what a brief covers. The user's files in the home's presets/ add to the shipped ones, or replace them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from jarvis_assets.core.datafiles import DataFile, load_shipped, load_users
from jarvis_assets.core.errors import InputError
from jarvis_assets.core.text import fold_width
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.policy import advice_in
from jarvis_assets.fx.wording import DATA, Language, name_of, say
from resources.wording.failures import message_of
from resources.wording.messages import Message

DEFAULT_PRESET = "cny-aud"
Specialist = Literal["fx", "news", "macro", "market_drivers", "policy_signal", "risk"]
SPECIALISTS: tuple[Specialist, ...] = Specialist.__args__  # type: ignore[attr-defined]
Sign = Literal[-1, 0, 1]
Words = Annotated[Text, BeforeValidator(lambda given: Text.same(given) if isinstance(given, str) else given)]
Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Pair = Annotated[
    str,
    BeforeValidator(lambda given: fold_width(given).upper().replace(" ", "") if isinstance(given, str) else given),
    StringConstraints(pattern=r"^[A-Z]{3}/[A-Z]{3}$"),
]
MidSource = Literal["ecb", "rba", "yahoo", "fred", "frankfurter", "er-api"]


class Rate(DataFile):
    pair: Pair
    sources: tuple[MidSource, ...] = Field(default=("ecb", "yahoo"), min_length=1)
    """The first that is up to date gives the brief's rate."""
    alert_sources: tuple[MidSource, ...] = ("yahoo", "ecb")

    @property
    def legs(self) -> tuple[str, ...]:
        """The two rates against the US dollar whose product this one is."""
        base, quote = self.pair.split("/")
        return () if "USD" in (base, quote) else (f"{base}/USD", f"USD/{quote}")


class Driver(DataFile):
    name: Words
    pair: Pair | None = None
    series: Annotated[str, StringConstraints(pattern=r"^[\w.^=-]{1,30}$")] | None = None
    source: Literal["ecb", "fred", "yahoo", "rba"] = "ecb"
    sign: Sign = 0
    """1 if its rise goes with a rise in what the preset follows, -1 if with a fall, 0 if with neither.

    Beside a rate it counts only for an interest rate. The direction of any other series is measured.
    """
    category: Literal["market_driver", "commodity_trade", "macro"] = "market_driver"
    entities: tuple[Term, ...] = ()
    unit: Words = Text.same("")
    is_interest_rate: bool = False
    """Its change is then in percentage points."""
    days: int = Field(default=7, ge=1, le=365)
    least_change: float = Field(default=0.5, ge=0)
    oldest_days: int = Field(default=14, ge=1)

    @model_validator(mode="after")
    def _names_one_series(self) -> Self:
        if (self.pair is None) == (self.series is None) or (self.series and self.source == "ecb"):
            raise ValueError("give either a pair, or a series with its source: fred, yahoo or rba")
        return self

    @property
    def key(self) -> str:
        return self.pair or self.series or ""


class Subject(DataFile):
    """Something that a headline may say has risen or fallen."""

    terms: tuple[Term, ...] = Field(min_length=1)
    sign: Sign = 0
    entities: tuple[Term, ...] = ()


class Bank(DataFile):
    sign: Sign = 0
    """What a rise in its rate goes with."""
    entities: tuple[Term, ...] = ()


class Section(DataFile):
    tokens: int = Field(ge=100, le=20_000)
    chunks: int = Field(default=5, ge=1, le=50)


class Windows(DataFile):
    news_hours: int = Field(default=72, ge=1, le=24 * 90)
    policy_days: int = Field(default=60, ge=1, le=365)
    chart_days: int = Field(default=90, ge=7, le=365)


class Thresholds(DataFile):
    unusual_move_sigmas: float = Field(default=3, gt=0)
    unusual_move_least_pct: float = Field(default=1, ge=0)
    important_news_outlets: int = Field(default=3, ge=1)
    quiet_sigmas: float = Field(default=1, ge=0)


class Preset(DataFile):
    name: str = ""
    """The file's name."""
    own: bool = False
    """Set for the user's files, which are watched and scheduled without being subscribed to."""
    title: Words
    language: Language = "zh"
    time_zone: str = "Australia/Melbourne"
    hour: time = time(8)
    rate: Rate | None = None
    up: Words | None = None
    down: Words | None = None
    specialists: tuple[Specialist, ...] = SPECIALISTS
    sections: dict[Literal["rate", "macro", "news", "risks"], Section] = Field(default_factory=dict)
    banks: dict[Literal["rba", "pboc", "fed"], Bank] = Field(default_factory=dict)
    drivers: tuple[Driver, ...] = Field(default=(), max_length=50)
    feeds: tuple[Annotated[str, StringConstraints(pattern=r"^https?://\S+$")], ...] = Field(default=(), max_length=50)
    searches: tuple[Term, ...] = Field(default=(), max_length=20)
    keywords: tuple[Term, ...] = Field(default=(), max_length=500)
    subjects: tuple[Subject, ...] = Field(default=(), max_length=50)
    watch: tuple[Words, ...] = ()
    windows: Windows = Windows()
    thresholds: Thresholds = Thresholds()

    @field_validator("time_zone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        return checked_zone(name)

    @model_validator(mode="after")
    def _can_make_a_brief(self) -> Self:
        if not (self.rate or self.drivers or self.banks or self.terms):
            raise ValueError("a preset needs a rate, drivers, banks or keywords")
        if self.rate and len(set(self.rate.pair.split("/"))) == 1:
            raise ValueError("a pair needs two different currencies")
        for words in filter(None, (self.title, self.up, self.down, *self.watch, *(each.name for each in self.drivers))):
            if phrase := advice_in(f"{words.en}\n{words.zh}"):
                raise ValueError(f"“{phrase}” reads as advice or a forecast, which a brief may not hold")
        return self

    @property
    def terms(self) -> tuple[str, ...]:
        return (*self.keywords, *(term for subject in self.subjects for term in subject.terms))

    @property
    def pairs(self) -> list[str]:
        own = (self.rate.pair, *self.rate.legs) if self.rate else ()
        return list(dict.fromkeys((*own, *(each.pair for each in self.drivers if each.pair))))

    @property
    def candidates(self) -> list[Driver]:
        """The series that may explain the rate. A leg is part of the rate itself, whichever way round it is listed."""
        parts = [set(pair.split("/")) for pair in (self.rate.pair, *self.rate.legs)] if self.rate else []
        return [each for each in self.drivers if set(each.key.split("/")) not in parts]

    def heading_for(self, direction: int) -> Text:
        """What a rise or a fall means to the reader."""
        given, key = (self.up, "up") if direction > 0 else (self.down, "down")
        if given:
            return given
        return say(f"pair.{key}", base=name_of("currency", self.rate.pair[:3])) if self.rate else say(f"topic.{key}")

    def as_of(self, day: date) -> datetime:
        return datetime.combine(day, self.hour, ZoneInfo(self.time_zone)).astimezone(UTC)

    def read_at(self, day: date, now: datetime) -> datetime:
        """The time of a countdown that opens the day's brief. The latest brief is read with the boards of now."""
        return now if day == self.latest_day(now) else self.as_of(day)

    def today(self, now: datetime) -> date:
        return now.astimezone(ZoneInfo(self.time_zone)).date()

    def latest_day(self, now: datetime) -> date:
        """The last day whose hour has come."""
        today = self.today(now)
        return today if self.as_of(today) <= now else today - timedelta(days=1)


@dataclass(frozen=True)
class Presets:
    usable: Mapping[str, Preset]
    faults: Mapping[str, Message]
    """Why each of the user's other files cannot be used. One bad file stops no other preset."""

    def get(self, name: str) -> Preset:
        name = re.sub(r"[/_ ]", "-", fold_width(name).strip().lower())
        if name in self.faults:
            raise InputError(self.faults[name])
        found = self.usable.get(name) or self.usable.get("-".join(reversed(name.split("-"))))
        if found is None:
            raise InputError(Message("fx.no_preset", name=name, presets=list(self.usable)))
        return found

    def for_pair(self, pair: str) -> Preset | None:
        return next((each for each in self.usable.values() if each.rate and each.rate.pair == pair), None)


def load_presets(home_root: Path) -> Presets:
    usable, faults = dict(_shipped()), {}
    for path in sorted((home_root / "presets").glob("[!.]*.[tT][oO][mM][lL]")):
        name = re.sub(r"[_ ]", "-", path.stem.lower())
        try:
            if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
                raise InputError(Message("own_file.preset_name", path=path))
            usable[name] = load_users(path, Preset).model_copy(update={"name": name, "own": True})
        except InputError as error:
            usable.pop(name, None)
            faults[name] = message_of(error)
    return Presets(usable, faults)


def checked_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name} is not a time zone; write one such as Asia/Shanghai") from None


@cache
def _shipped() -> dict[str, Preset]:
    paths = sorted((DATA / "presets").glob("*.toml"))
    return {path.stem: load_shipped(path, Preset).model_copy(update={"name": path.stem}) for path in paths}

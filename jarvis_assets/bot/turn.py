"""One person's message being answered: who they are, and how to reply in their language."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from jarvis_assets.bot.limits import Allowance
from jarvis_assets.bot.waiting import Waiting
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.presets import DEFAULT_PRESET, Preset, Presets, load_presets
from jarvis_assets.profiles.inference import Inferred, infer, with_inferred
from resources.home.layout import Home
from resources.messaging.telegram.records import Button, Outgoing
from resources.messaging.telegram.settings import TelegramSettings
from resources.profile_store.database import Connection, ProfileStore
from resources.profile_store.feedback import feedback_of
from resources.profile_store.preferences import preferences_of
from resources.profile_store.recipients import Recipient, enrol, save_recipient

CHANNEL = "telegram"
Choices = Sequence[Sequence[tuple[Text, str]]]
"""Rows of buttons, each a label and its data."""


def user_id_of(telegram_id: int | str) -> str:
    return f"{CHANNEL}:{telegram_id}"


def keyboard(choices: Choices, language: str) -> tuple[tuple[Button, ...], ...]:
    return tuple(tuple(Button(label[language], data) for label, data in row) for row in choices)


@dataclass(frozen=True)
class Turn:
    home: Home
    settings: TelegramSettings
    model_answers: Allowance
    waiting: Waiting
    sender: int
    language: str
    now: datetime
    profile: Recipient | None = None
    """As it was when the message came. None in a group, and for someone who has not started the bot."""

    @property
    def user_id(self) -> str:
        return user_id_of(self.sender)

    @cached_property
    def presets(self) -> Presets:
        return load_presets(self.home.root)

    @property
    def preset(self) -> Preset:
        """The one that they follow."""
        usable = self.presets.usable
        names = (*(self.profile.presets if self.profile else ()), DEFAULT_PRESET, *usable)
        return next(usable[name] for name in names if name in usable)

    @property
    def pair(self) -> str:
        """The rate that they mean when they name no currency."""
        rated = (self.preset, self.presets.usable.get(DEFAULT_PRESET), *self.presets.usable.values())
        return next(preset.rate.pair for preset in rated if preset and preset.rate)

    @property
    def zone(self) -> str:
        return (self.profile and self.profile.time_zone) or self.preset.time_zone

    def transaction(self) -> AbstractContextManager[Connection]:
        return ProfileStore.of(self.home).transaction()

    def enrolled(self, connection: Connection) -> Recipient:
        """Their profile, which is created here if they have none."""
        return enrol(connection, Recipient(self.user_id, CHANNEL, str(self.sender), self.language))

    def relearn(self, connection: Connection) -> Inferred:
        """Brings delivery into line with their preferences and feedback, after a change to either."""
        chosen = preferences_of(connection, self.user_id)
        inferred = infer(feedback_of(connection, self.user_id), chosen)
        save_recipient(connection, with_inferred(self.enrolled(connection), chosen, inferred))
        return inferred

    def reply(self, text: Text, choices: Choices = ()) -> list[Outgoing]:
        return [Outgoing(text[self.language], keyboard(choices, self.language))]

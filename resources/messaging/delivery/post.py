"""Takes messages into the outbox and out of it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from filelock import FileLock

from resources.home.layout import Home
from resources.messaging.delivery.channel import (
    DESK,
    Channel,
    DeskChannel,
    FolderChannel,
    NotSent,
    Unavailable,
    Undeliverable,
)
from resources.messaging.delivery.services import NotifySettings, ServiceChannel
from resources.profile_store import outbox
from resources.profile_store.database import Connection, ProfileStore
from resources.profile_store.outbox import Message, Queued
from resources.profile_store.recipients import OWNER, Recipient, find_recipient

FIRST_RETRY = timedelta(minutes=5)
LONGEST_RETRY = timedelta(hours=6)
MOST_ATTEMPTS = 12


@dataclass(frozen=True)
class Post:
    store: ProfileStore
    channels: Mapping[str, Channel]
    owner_routes: tuple[tuple[str, str], ...] = ()
    """Channels and addresses that the owner has besides their own."""
    in_turns: bool = False
    """Each delivery sends one part to each address, for a channel on which an address must rest between parts."""

    @classmethod
    def load(cls, home: Home) -> "Post":
        services = ServiceChannel(NotifySettings.load(home))
        routes = tuple(("apprise", address) for address in services.urls)
        return cls(
            ProfileStore.of(home), {"file": FolderChannel(home), DESK: DeskChannel(), "apprise": services}, routes
        )

    def queue(self, connection: Connection, recipient: Recipient, message: Message, now: datetime) -> bool:
        routes = [(recipient.channel, recipient.address), *(self.owner_routes if recipient.user_id == OWNER else ())]
        return outbox.enqueue(connection, recipient.user_id, routes, message, now)

    def deliver(self, now: datetime) -> Counter[str]:
        """Counts "sent", "held" and "failed". Messages for a channel that is not here stay for whoever has it."""
        counts: Counter[str] = Counter()
        for name, channel in self.channels.items():
            # One sender at a time on each channel, or two polls would both send what is due.
            with FileLock(f"{self.store.path}.{name}.lock"):
                with self.store.transaction() as connection:
                    due = outbox.due_ids(connection, name, now)
                    ready = [queued for message_id in due if (queued := _ready(connection, message_id, now))]
                if self.in_turns:
                    ready = list({queued.address: queued for queued in reversed(ready)}.values())[::-1]
                counts["held"] += len(due) - len(ready)
                for position, queued in enumerate(ready):
                    try:
                        counts[self._deliver_one(channel, queued.message_id, now)] += 1
                    except Unavailable:
                        counts["held"] += len(ready) - position
                        break
        return +counts

    def _deliver_one(self, channel: Channel, message_id: int, now: datetime) -> str:
        # Read afresh: the person may have paused, or erased their profile, while earlier messages went out.
        with self.store.transaction() as connection:
            queued = _ready(connection, message_id, now)
        if not queued:
            return "held"
        try:
            self._send(channel, queued)
        except (NotSent, Undeliverable) as error:
            again = isinstance(error, NotSent) and queued.attempts + 1 < MOST_ATTEMPTS
            retry_at = now + min(FIRST_RETRY * 2**queued.attempts, LONGEST_RETRY) if again else None
            with self.store.transaction() as connection:
                outbox.record_failure(connection, message_id, str(error), retry_at)
            return "failed"
        return "sent"

    def _send(self, channel: Channel, queued: Queued) -> None:
        parts = channel.parts(queued)
        unsent = list(enumerate(parts, start=1))[queued.parts_sent :]
        if not unsent:
            raise Undeliverable("the rest of the message is no longer there")
        for number, text in unsent[:1] if self.in_turns else unsent:
            channel.send(queued, text, last=number == len(parts))
            with self.store.transaction() as connection:
                outbox.record_part(connection, queued.message_id, number, last=number == len(parts))


def _ready(connection: Connection, message_id: int, now: datetime) -> Queued | None:
    queued = outbox.find_waiting(connection, message_id)
    recipient = queued and find_recipient(connection, queued.user_id)
    return queued if recipient and not recipient.paused and not recipient.is_quiet(now) else None

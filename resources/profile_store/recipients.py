"""Who gets messages, and the preferences that apply when they are delivered."""

import json
import sqlite3
from dataclasses import asdict, dataclass
from datetime import datetime, time
from zoneinfo import ZoneInfo

from resources.profile_store.database import Connection

OWNER = "owner"
"""The person at the command line."""


@dataclass(frozen=True)
class Recipient:
    user_id: str
    channel: str = "file"
    address: str = ""
    language: str | None = None
    """None leaves it to the preset."""
    time_zone: str | None = None
    """None leaves it to the preset; quiet hours then follow this machine's clock."""
    quiet_from: time | None = None
    quiet_until: time | None = None
    presets: tuple[str, ...] = ("cny-aud",)
    """Whose briefs, unusual moves and news they get."""
    topics: tuple[str, ...] = ()
    """Categories of evidence; none means all."""
    muted_topics: tuple[str, ...] = ()
    """Left out unless named in `topics`."""
    style: str = "full"
    """Or "short"."""
    paused: bool = False
    bank: str | None = None
    """The one at which they buy their currency."""

    def wants(self, topic: str) -> bool:
        return topic in self.topics if self.topics else topic not in self.muted_topics

    def is_quiet(self, now: datetime) -> bool:
        if self.quiet_from is None or self.quiet_until is None:
            return False
        clock = now.astimezone(ZoneInfo(self.time_zone) if self.time_zone else None).time()
        if self.quiet_from <= self.quiet_until:
            return self.quiet_from <= clock < self.quiet_until
        return clock >= self.quiet_from or clock < self.quiet_until


_LISTS = ("presets", "topics", "muted_topics")
_TIMES = ("quiet_from", "quiet_until")


def save_recipient(connection: Connection, recipient: Recipient) -> None:
    row = asdict(recipient)
    row |= {name: json.dumps(row[name]) for name in _LISTS}
    row |= {name: row[name] and row[name].isoformat("minutes") for name in _TIMES}
    connection.execute(
        f"insert into recipients ({', '.join(row)}) values ({', '.join(f':{name}' for name in row)}) "
        f"on conflict (user_id) do update set {', '.join(f'{name} = :{name}' for name in list(row)[1:])}",
        row,
    )


def find_recipient(connection: Connection, user_id: str) -> Recipient | None:
    row = connection.execute("select * from recipients where user_id = ?", (user_id,)).fetchone()
    return _recipient(row) if row else None


def enrol(connection: Connection, newcomer: Recipient) -> Recipient:
    """The stored profile with this id. If there is none, the newcomer's is stored."""
    found = find_recipient(connection, newcomer.user_id)
    if found is None:
        save_recipient(connection, found := newcomer)
    return found


def owner(connection: Connection) -> Recipient:
    """The owner exists from the first time that they are needed."""
    return enrol(connection, Recipient(OWNER))


def subscribers(connection: Connection, preset: str, *, with_owner: bool = False) -> list[Recipient]:
    owner(connection)
    query = "select * from recipients where not paused and (? in (select value from json_each(presets)) or user_id = ?)"
    return [_recipient(row) for row in connection.execute(query, (preset, OWNER if with_owner else None))]


def subscribed_presets(connection: Connection) -> set[str]:
    owner(connection)
    return {row[0] for row in connection.execute("select distinct value from recipients, json_each(presets)")}


def erase_recipient(connection: Connection, user_id: str) -> bool:
    """Removes them from every table, and from the file's bytes."""
    return connection.execute("delete from recipients where user_id = ?", (user_id,)).rowcount > 0


def _recipient(row: sqlite3.Row) -> Recipient:
    fields = dict(row)
    fields |= {name: tuple(json.loads(row[name])) for name in _LISTS}
    fields |= {name: row[name] and time.fromisoformat(row[name]) for name in _TIMES}
    fields["paused"] = bool(row["paused"])
    return Recipient(**fields)

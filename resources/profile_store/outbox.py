"""Messages waiting to be sent, and the record of those that were, which keeps a rerun from sending twice."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from resources.profile_store.database import Connection, stamp

KEPT_FOR = timedelta(days=14)
_MOST_LISTED = 20


@dataclass(frozen=True)
class Message:
    key: str
    """Names what the message is about. One person gets one message for each key."""
    kind: str
    """ "target", "move", "news", "brief" or "due"."""
    topic: str
    title: str
    text: str
    """Plain text, without the title."""
    attachments: tuple[Path, ...] = ()
    expires_at: datetime | None = None


@dataclass(frozen=True)
class Queued:
    message_id: int
    user_id: str
    address: str
    message: Message
    queued_at: datetime
    parts_sent: int
    attempts: int


def enqueue(
    connection: Connection, user_id: str, routes: Iterable[tuple[str, str]], message: Message, now: datetime
) -> bool:
    """Queues it on each route, a channel and an address. False if they had it already."""
    if connection.execute("select 1 from outbox where user_id = ? and key = ?", (user_id, message.key)).fetchone():
        return False
    content = (message.key, message.kind, message.topic, message.title, message.text)
    attachments = json.dumps([str(path) for path in message.attachments])
    times = (message.expires_at and stamp(message.expires_at), stamp(now), stamp(now))
    connection.executemany(
        "insert into outbox (user_id, channel, address, key, kind, topic, title, text, attachments, expires_at, "
        "queued_at, due_at) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(user_id, *route, *content, attachments, *times) for route in routes],
    )
    return True


def due_ids(connection: Connection, channel: str, now: datetime) -> list[int]:
    connection.execute("update outbox set state = 'expired' where state = 'waiting' and expires_at < ?", (stamp(now),))
    query = "select message_id from outbox where state = 'waiting' and channel = ? and due_at <= ? order by message_id"
    return [row[0] for row in connection.execute(query, (channel, stamp(now)))]


def find_waiting(connection: Connection, message_id: int) -> Queued | None:
    row = connection.execute(
        "select * from outbox where message_id = ? and state = 'waiting'", (message_id,)
    ).fetchone()
    return _queued(row) if row else None


def record_part(connection: Connection, message_id: int, parts_sent: int, last: bool) -> None:
    query = "update outbox set parts_sent = ?, state = ?, error = null where message_id = ?"
    connection.execute(query, (parts_sent, "sent" if last else "waiting", message_id))


def record_failure(connection: Connection, message_id: int, error: str, retry_at: datetime | None) -> None:
    connection.execute(
        "update outbox set attempts = attempts + 1, error = ?, state = ?, due_at = coalesce(?, due_at) "
        "where message_id = ?",
        (error, "waiting" if retry_at else "failed", retry_at and stamp(retry_at), message_id),
    )


def recent_messages(connection: Connection, user_id: str) -> list[dict[str, object]]:
    query = (
        "select queued_at, channel, kind, title, state, attempts, error from outbox "
        "where user_id = ? order by message_id desc limit ?"
    )
    return [dict(row) for row in connection.execute(query, (user_id, _MOST_LISTED))]


def messages_about(connection: Connection, user_id: str, subjects: Iterable[str]) -> list[dict[str, object]]:
    """The newest of those whose key is one of the subjects, or goes on from one after a space."""
    query = (
        "select queued_at, channel, title, state from outbox where user_id = ? and exists "
        "(select 1 from json_each(?) as subject where instr(outbox.key || ' ', subject.value || ' ') = 1) "
        "order by message_id desc limit ?"
    )
    rows = connection.execute(query, (user_id, json.dumps(list(subjects)), _MOST_LISTED))
    return [dict(row) | {"queued_at": datetime.fromisoformat(row["queued_at"])} for row in rows]


def prune_outbox(connection: Connection, now: datetime) -> int:
    query = "delete from outbox where state != 'waiting' and queued_at < ?"
    return connection.execute(query, (stamp(now - KEPT_FOR),)).rowcount


def _queued(row: sqlite3.Row) -> Queued:
    attachments = tuple(map(Path, json.loads(row["attachments"])))
    expires_at = row["expires_at"] and datetime.fromisoformat(row["expires_at"])
    message = Message(row["key"], row["kind"], row["topic"], row["title"], row["text"], attachments, expires_at)
    queued_at = datetime.fromisoformat(row["queued_at"])
    return Queued(
        row["message_id"], row["user_id"], row["address"], message, queued_at, row["parts_sent"], row["attempts"]
    )

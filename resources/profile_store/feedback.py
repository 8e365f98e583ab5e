"""What people said of the messages that they got."""

from datetime import datetime
from typing import NamedTuple

from resources.profile_store.database import Connection, stamp

RATINGS = ("useful", "not_useful", "not_interested")
MOST_KEPT_EACH = 500


class Feedback(NamedTuple):
    subject: str
    """Stands for the message. A second rating of it takes the place of the first."""
    kind: str
    """A kind of outbox message, "answer", or "general"."""
    topic: str
    rating: str


def add_feedback(connection: Connection, user_id: str, feedback: Feedback, now: datetime) -> None:
    connection.execute("insert or replace into feedback values (?, ?, ?, ?, ?, ?)", (user_id, *feedback, stamp(now)))
    newest = "select subject from feedback where user_id = ?1 order by given_at desc limit ?2"
    connection.execute(
        f"delete from feedback where user_id = ?1 and subject not in ({newest})", (user_id, MOST_KEPT_EACH)
    )


def feedback_of(connection: Connection, user_id: str) -> list[Feedback]:
    """Oldest first."""
    query = "select subject, kind, topic, rating from feedback where user_id = ? order by given_at, rowid"
    return [Feedback(*row) for row in connection.execute(query, (user_id,))]


def feedback_counts(connection: Connection) -> list[dict[str, object]]:
    """Everyone's ratings by kind of message and topic, with nothing of who gave them."""
    sums = ", ".join(f"sum(rating = '{rating}') as {rating}" for rating in RATINGS)
    query = f"select kind, topic, {sums} from feedback group by kind, topic order by kind, topic"
    return [dict(row) for row in connection.execute(query)]

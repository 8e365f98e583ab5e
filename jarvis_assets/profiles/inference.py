"""Preferences that follow from feedback. Whatever the person chose outright comes first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from resources.profile_store.feedback import Feedback
from resources.profile_store.preferences import Preferences
from resources.profile_store.recipients import Recipient

STRIKES_TO_MUTE = 3
STRIKES_TO_SHORTEN = 2
BRIEF = "brief"


@dataclass(frozen=True)
class Inferred:
    muted_topics: tuple[str, ...] = ()
    style: str | None = None


def infer(feedback: Sequence[Feedback], chosen: Preferences) -> Inferred:
    """`feedback` is oldest first. "Useful" clears a topic's strikes, so nobody is held to an old opinion."""
    if chosen.is_strict:
        return Inferred()
    strikes: Counter[str] = Counter()
    for each in feedback:
        # A target is the person's own choice, and a poor answer says nothing about their interest in its topic.
        if not each.topic or each.kind == "target" or (each.kind, each.rating) == ("answer", "not_useful"):
            continue
        if each.rating == "useful":
            strikes[each.topic] = 0
        else:
            strikes[each.topic] += STRIKES_TO_MUTE if each.rating == "not_interested" else 1
    muted = sorted(topic for topic, count in strikes.items() if count >= STRIKES_TO_MUTE and topic != BRIEF)
    return Inferred(tuple(muted), "short" if strikes[BRIEF] >= STRIKES_TO_SHORTEN else None)


def with_inferred(recipient: Recipient, chosen: Preferences, inferred: Inferred) -> Recipient:
    """The settings that delivery follows. Chosen topics override muted ones in `Recipient.wants`."""
    return replace(recipient, muted_topics=inferred.muted_topics, style=chosen.style or inferred.style or "full")

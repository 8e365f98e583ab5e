"""What a channel must do, the two that need no service, and the splitting of text that is too long for one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from resources.errors import ResourceError
from resources.home.files import write_whole
from resources.home.layout import Home
from resources.profile_store.outbox import Queued

DESK = "desk"


class NotSent(ResourceError):
    """The attempt failed; the outbox tries again later."""


class Unavailable(ResourceError):
    """Nothing can go through the channel for now. Its messages wait, and lose no attempt."""


class Undeliverable(ResourceError):
    """Trying again would not help."""


class Channel(Protocol):
    def parts(self, queued: Queued) -> list[str]:
        """The message as the channel will send it. The same message must always give the same parts."""

    def send(self, queued: Queued, text: str, last: bool) -> None:
        """Sends one part, with the attachments if it is the last, or raises one of the errors above."""


@dataclass(frozen=True)
class FolderChannel:
    """The default: a text file for each message, in the home."""

    home: Home

    def parts(self, queued: Queued) -> list[str]:
        message = queued.message
        return ["\n\n".join([message.title, message.text, *map(str, message.attachments)]) + "\n"]

    def send(self, queued: Queued, text: str, last: bool) -> None:
        # The name follows from the message, so writing it again after a crash makes no second file.
        name = f"{queued.queued_at:%Y-%m-%d-%H%M}-{queued.message.kind}-{queued.message_id}.txt"
        try:
            write_whole(self.home.folder("messages") / name, text.encode("utf-8"))
        except OSError as error:
            raise NotSent(f"{error.filename}: {error.strerror}") from error


class DeskChannel:
    """For the desk's accounts. The desk shows each its own part of the outbox, so nothing is sent anywhere."""

    def parts(self, queued: Queued) -> list[str]:
        return [queued.message.text]

    def send(self, queued: Queued, text: str, last: bool) -> None:
        """A message in the outbox has arrived."""


def utf8_length(text: str) -> int:
    return len(text.encode("utf-8"))


def split_text(text: str, limit: int, length: Callable[[str], int] = utf8_length) -> list[str]:
    """Parts within the limit that hold all of the text, cut at a line or sentence if one ends late enough."""
    parts = []
    start = used = 0
    for position, character in enumerate(text):
        used += length(character)
        while used > limit and position > start:
            earliest = (start + position) // 2
            ends = (text.rfind(mark, earliest, position) + len(mark) for mark in ("\n", "。", ". ", " "))
            cut = next((end for end in ends if end > earliest + 1), position)
            parts.append(text[start:cut])
            start, used = cut, length(text[cut : position + 1])
    return [part.strip() for part in [*parts, text[start:]] if part.strip()]

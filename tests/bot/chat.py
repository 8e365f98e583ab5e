"""A conversation with the bot in this process, and a search of the home's files."""

import io
import zipfile
from dataclasses import replace

from jarvis_assets.bot.conversation import Conversations
from resources.messaging.telegram.records import Incoming
from resources.messaging.telegram.settings import TelegramSettings
from resources.profile_store.database import ProfileStore
from resources.profile_store.recipients import find_recipient
from tests.fx.fictional import at

NOW = at("2025-04-08 01:00")
USER = 7300441985


class Chat:
    def __init__(self, home, user=USER, **settings):
        self.home, self.user, self.now = home, user, NOW
        given = {"telegram_users": str(USER), "telegram_messages_a_minute": 1000} | settings
        self.settings = TelegramSettings(**{"offline": True, **given})
        self.bot = Conversations(home, "fictional_jarvis_bot")
        self.replies, self.buttons = [], {}

    def say(self, text, **fields):
        update = replace(Incoming(1, "text", self.now, self.user, self.user, text, "en"), **fields)
        self.replies = self.bot.respond(update, self.settings, self.now)
        self.buttons = {label: data for reply in self.replies for row in reply.buttons for label, data in row}
        assert all(len(data.encode()) <= 64 for data in self.buttons.values())
        return "\n".join(reply.text for reply in self.replies)

    def press(self, label):
        return self.say(self.buttons[label], kind="button")

    @property
    def profile(self):
        with ProfileStore.of(self.home).transaction() as connection:
            return find_recipient(connection, f"telegram:{self.user}")

    def rows(self, table):
        with ProfileStore.of(self.home).transaction() as connection:
            return [dict(row) for row in connection.execute(f"select * from {table}")]


def files_holding(home, marker):
    """Also looks inside archives."""

    def holds(content):
        if not zipfile.is_zipfile(io.BytesIO(content)):
            return str(marker).encode() in content
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return any(holds(archive.read(name)) for name in archive.namelist())

    return {path.name for path in home.root.rglob("*") if path.is_file() and holds(path.read_bytes())}

"""A strict Telegram Bot API on loopback. It refuses what Telegram refuses, and lists each such call in `faults`.

with TelegramServer() as server:
    server.write(7, "/start")
    server.wait_for(lambda: server.sent_to(7))
"""

import io
import json
import re
import threading
import time
from collections import Counter
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP
from itertools import count

from tests.servers.loopback import LoopbackServer, Response, _Handler

TOKEN = "424242:FICTIONAL-key_of-the-test-bot"
USERNAME = "fictional_jarvis_bot"
_BOT = {"id": 424242, "is_bot": True, "first_name": "Jarvis", "username": USERNAME}


@dataclass
class Sent:
    chat: int
    method: str
    text: str
    buttons: dict
    """Each label's data."""
    file: bytes | None
    at: float


class Refused(Exception):
    def __init__(self, status, description, **parameters):
        self.body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}


def person(user, language="en"):
    return {"id": user, "is_bot": False, "first_name": "Fictional", "last_name": "Surname", "language_code": language}


def message(user, language="en", chat=None, **content):
    place = {"id": chat, "type": "group", "title": "Fictional"} if chat else {"id": user, "type": "private"}
    return {"message_id": 1, "date": int(time.time()), "from": person(user, language), "chat": place, **content}


def press(user, data, **fields):
    return {"id": str(time.monotonic_ns()), "from": person(user), "chat_instance": "1", "data": data, **fields}


class _UploadHandler(_Handler):
    """Files arrive in chunks, with no stated length."""

    def do_POST(self):
        if self.headers.get("Transfer-Encoding") == "chunked":
            body = b""
            while size := int(self.rfile.readline(), 16):
                body += self.rfile.read(size + 2)[:-2]
            self.rfile.readline()
            self.rfile.close()
            self.rfile, self.headers["Content-Length"] = io.BytesIO(body), str(len(body))
        self.do_GET()


class TelegramServer(LoopbackServer):
    def __init__(self):
        super().__init__()
        self._server.RequestHandlerClass = _UploadHandler
        self.sent, self.faults, self.menus = [], [], {}
        self.blocked = set()
        self.webhook = False
        self.uploads = 0
        self.interruptions = []
        """Responses that take the place of the next sends."""
        self.on_sent = lambda sent: None
        """Called when a message has been taken and before the bot is told so."""
        self.unanswered_presses = set()
        self._updates, self._files, self._last_sent = [], {}, {}
        self._numbers = count(1000)
        self._poller = None
        self._paused_until = 0
        self._changed = threading.Condition()

    def settings(self, *users):
        allowed = ",".join(map(str, users))
        return {"JARVIS_TELEGRAM_TOKEN": TOKEN, "JARVIS_TELEGRAM_API_URL": self.url, "JARVIS_TELEGRAM_USERS": allowed}

    def push(self, update):
        with self._changed:
            self._updates.append({**update, "update_id": next(self._numbers)})
            if "callback_query" in update:
                self.unanswered_presses.add(update["callback_query"]["id"])
            self._changed.notify_all()

    def write(self, user, text, language="en", chat=None):
        self.push({"message": message(user, language, chat, text=text)})

    def press(self, user, data):
        self.push({"callback_query": press(user, data, message=message(user, text="earlier"))})

    def ask_to_wait(self, seconds):
        self.interruptions.append(Refused(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds))

    def sent_to(self, chat):
        return [each for each in self.sent if each.chat == chat]

    @property
    def unconfirmed(self):
        return list(self._updates)

    def wait_for(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, f"still waiting; sent: {self.sent[-3:]}, faults: {self.faults}"
            time.sleep(0.05)
        return result

    def answer(self, request):
        token, _, method = request.path.removeprefix("/bot").partition("/")
        try:
            if token != TOKEN:
                raise Refused(401, "Unauthorized")
            fields = _fields(request)
            if method in ("sendMessage", "sendPhoto", "sendDocument"):
                if self.interruptions and isinstance(self.interruptions[0], Response):
                    return self.interruptions.pop(0)
                result = self._send(method, fields)
            else:
                result = self._other(method, fields)
        except Refused as refusal:
            return Response(refusal.body, refusal.body["error_code"])
        return Response({"ok": True, "result": result})

    def __exit__(self, *_):
        with self._changed:
            self._closing.set()
            self._changed.notify_all()
        super().__exit__()

    def _require(self, condition, description, status=400, **parameters):
        if not condition:
            self.faults.append(description)
            raise Refused(status, description, **parameters)

    def _other(self, method, fields):
        if method == "getUpdates":
            return self._get_updates(fields)
        if method == "setMyCommands":
            menu = {each["command"]: each["description"] for each in json.loads(fields["commands"])}
            valid = all(re.fullmatch("[a-z0-9_]{1,32}", name) and 0 < len(line) <= 256 for name, line in menu.items())
            self._require(valid and len(menu) <= 100, "Bad Request: BOT_COMMAND_INVALID")
            self.menus[fields.get("language_code")] = menu
            return True
        if method == "answerCallbackQuery":
            if fields["callback_query_id"] not in self.unanswered_presses:
                raise Refused(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
            self.unanswered_presses.remove(fields["callback_query_id"])
            return True
        self._require(method == "getMe", "Not Found", 404)
        return _BOT

    def _get_updates(self, fields):
        if self.webhook:
            raise Refused(409, "Conflict: can't use getUpdates method while webhook is active")
        limit, offset = int(fields.get("limit", 100)), int(fields.get("offset", 0))
        self._require(1 <= limit <= 100, "Bad Request: wrong limit")
        with self._changed:
            self._poller = poller = object()
            self._changed.notify_all()
            self._updates = [update for update in self._updates if update["update_id"] >= offset]
            self._changed.wait_for(
                lambda: self._updates or self._poller is not poller or self._closing.is_set(),
                int(fields.get("timeout", 0)),
            )
            if self._poller is not poller:
                raise Refused(409, "Conflict: terminated by other getUpdates request")
            return self._updates[:limit]

    def _send(self, method, fields):
        chat, now = int(fields["chat_id"]), time.monotonic()
        with self._lock:
            if self.interruptions:
                refusal = self.interruptions.pop(0)
                self._paused_until = now + refusal.body["parameters"].get("retry_after", 0)
                raise refusal
            if chat in self.blocked:
                raise Refused(403, "Forbidden: bot was blocked by the user")
            self._check_pace(chat, now)
            sent = Sent(chat, method, self._text(method, fields), self._buttons(fields), None, now)
            result = {
                "message_id": len(self.sent) + 1,
                "date": int(time.time()),
                "chat": {"id": chat, "type": "private"},
            }
            if method != "sendMessage":
                sent.file, described = self._file(method, fields)
                result |= described
            self.sent.append(sent)
            self._last_sent[chat] = now
        self.on_sent(sent)
        return result

    def _check_pace(self, chat, now):
        in_time = (
            now >= self._paused_until
            and now - self._last_sent.get(chat, float("-inf")) >= (3 if chat < 0 else 1)
            and (len(self.sent) < 30 or now - self.sent[-30].at >= 1)
        )
        self._require(in_time, "Too Many Requests: retry after 1", 429, retry_after=1)

    def _text(self, method, fields):
        text, limit = (fields.get("text", ""), 4096) if method == "sendMessage" else (fields.get("caption", ""), 1024)
        self._require(text.strip() or method != "sendMessage", "Bad Request: message text is empty")
        self._require(len(text.encode("utf-16-le")) <= 2 * limit, "Bad Request: message is too long")
        mode = fields.get("parse_mode", "").lower()
        if mode == "html":
            tags = Counter(re.findall(r"<(/?\w*)", text))
            balanced = all(
                tag.strip("/") in ("b", "i", "a", "code") and tags[tag.strip("/")] == tags[f"/{tag.strip('/')}"]
                for tag in tags
            )
            self._require(balanced, "Bad Request: can't parse entities")
        elif mode:
            self._require(not re.search(r"(?<!\\)[-.!#+=|{}()>]", text), "Bad Request: can't parse entities")
        return text

    def _buttons(self, fields):
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        valid = all(label and 1 <= len(data.encode()) <= 64 for label, data in buttons.items())
        self._require(valid, "Bad Request: BUTTON_DATA_INVALID")
        return buttons

    def _file(self, method, fields):
        file_id = fields["photo" if method == "sendPhoto" else "document"]
        if file_id.startswith("attach://"):
            self.uploads += 1
            content, file_id = fields[file_id.removeprefix("attach://")], f"file-{self.uploads}"
            self._files[file_id] = content
        self._require(self._files.get(file_id), "Bad Request: wrong file identifier")
        described = {"file_id": file_id, "file_unique_id": file_id}
        if method == "sendDocument":
            return self._files[file_id], {"document": described}
        self._require(self._files[file_id].startswith(b"\x89PNG"), "Bad Request: IMAGE_PROCESS_FAILED")
        return self._files[file_id], {"photo": [described | {"width": 1, "height": 1}]}


def _fields(request):
    content_type = request.headers.get("Content-Type", "")
    if not content_type.startswith("multipart/"):
        return request.query | request.form()
    form = BytesParser(policy=HTTP).parsebytes(f"Content-Type: {content_type}\r\n\r\n".encode() + request.body)
    parts = {part.get_param("name", header="Content-Disposition"): part for part in form.iter_parts()}
    return {
        name: part.get_payload(decode=True) if part.get_filename() else part.get_payload(decode=True).decode()
        for name, part in parts.items()
    }

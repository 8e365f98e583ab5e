"""The polling and delivering service, in this process, against the strict server."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.bot import conversation, service
from jarvis_assets.bot.courier import deliver_round
from jarvis_assets.cli.up import _optional_modules
from jarvis_assets.fx.market_records import MarketEvent
from jarvis_assets.store.fx.market import Market
from jarvis_assets.store.fx.tables import FX
from resources.errors import ResourceError
from resources.messaging.telegram.client import Telegram
from resources.messaging.telegram.records import Outgoing, utf16_length
from resources.messaging.telegram.settings import TelegramSettings
from resources.profile_store.database import ProfileStore
from resources.profile_store.events import record_answered
from resources.profile_store.outbox import Message, enqueue
from resources.profile_store.preferences import Preferences, save_preferences
from tests.bot.chat import NOW, Chat
from tests.journeys.commands import jarvis
from tests.servers.loopback import Response
from tests.servers.telegram import TOKEN, Refused, TelegramServer, message, person, press


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(service, "RETRY_SECONDS", 0.05)
    with TelegramServer() as telegram:
        for name, value in telegram.settings("all").items():
            monkeypatch.setenv(name, value)
        yield telegram


@contextmanager
def running(home):
    stopping, settings = threading.Event(), TelegramSettings.load(home)
    with Telegram(settings, stopping) as telegram, ThreadPoolExecutor(1) as pool:
        run = pool.submit(service.Service(home, settings, telegram, stopping).run)
        try:
            yield run
        finally:
            stopping.set()


def deliver(home):
    stopping, settings = threading.Event(), TelegramSettings.load(home)
    with Telegram(settings, stopping) as telegram:
        while deliver_round(home, telegram, settings, stopping)["sent"]:
            pass


def queue(home, user, text, key="news 1", kind="news"):
    chat = Chat(home, user, telegram_users="all")
    chat.say("/start")
    with ProfileStore.of(home).transaction() as connection:
        queued = Message(key, kind, "risk", "Title", text)
        enqueue(connection, f"telegram:{user}", [("telegram", str(user))], queued, datetime.now(UTC))
    return chat


def test_every_shape_of_update_is_handled(home, server):
    gone = {"message_id": 1, "date": 0, "chat": {"id": 3, "type": "private"}}
    photo = [{"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1}]
    updates = [
        {"message": {"text": "in no form that is known"}},
        {"some_future_kind": {}},
        {"message": message(1, "zh-hans", text="/unknown")},
        {"callback_query": press(2, "old", message=message(2, text="earlier"))},
        {"callback_query": press(3, "old", message=gone)},
        {"callback_query": press(4, "old", message=None)},
        {"message": message(5, text="/help@another_bot")},
        {"edited_message": message(6, text="hello", edit_date=1, reply_to_message=message(6, text="earlier"))},
        {"message": message(7, chat=-7, text="/help@fictional_jarvis_bot")},
        {"message": message(8, photo=photo, caption="my passport")},
    ]
    for update in updates:
        server.push(update)
    with running(home):
        server.wait_for(lambda: not server.unconfirmed)
    replies = {sent.chat: sent.text[:11] for sent in server.sent}
    old = dict.fromkeys((2, 3, 4), "That button")
    assert replies == {1: "没有这个命令，发送 /", **old, 6: "At your ser", -7: "/rate – The", 8: "I read only"}
    assert server.faults == [] and server.unanswered_presses == set()


def test_an_update_that_was_answered_before_a_restart_is_not_answered_again(home, server):
    for user in (1, 2):
        server.write(user, "/help")
    with ProfileStore.of(home).transaction() as connection:
        record_answered(connection, 424242, server.unconfirmed[0]["update_id"], datetime.now(UTC))
    with running(home):
        server.wait_for(lambda: not server.unconfirmed)
    assert [sent.chat for sent in server.sent] == [2]


def test_a_slow_answer_holds_up_nobody_else_and_stays_unconfirmed(home, server, monkeypatch, caplog):
    release = threading.Event()

    def slow_then_broken(turn, typed):
        release.wait(60)
        raise ValueError(typed)

    monkeypatch.setitem(conversation.COMMANDS, "rate", slow_then_broken)
    with running(home):
        server.write(1, "/rate private words")
        server.write(2, "/help")
        server.wait_for(lambda: server.sent_to(2))
        assert len(server.unconfirmed) == 2
        release.set()
        assert "went wrong" in server.wait_for(lambda: server.sent_to(1))[0].text
    assert "ValueError" in caplog.text and "private words" not in caplog.text


def test_a_reply_outlasts_an_outage_and_no_error_shows_the_token(home, server, caplog):
    echo = {"ok": False, "error_code": 500, "description": f"cannot serve /bot{TOKEN}/sendMessage"}
    server.interruptions += [Response(drop=True), Response(f"<html>/bot{TOKEN}</html>", 502), Response(echo, 500)]
    server.write(1, "/help")
    with running(home):
        server.wait_for(lambda: not server.unconfirmed)
    assert len(server.sent) == 1 and "cannot serve" in caplog.text and TOKEN.partition(":")[2] not in caplog.text


def test_a_long_message_arrives_whole_and_unchanged_after_the_wait_that_telegram_asks(home, server):
    text = "<b>4.41</b> & _*[x](y)*_ 😀😀😀 汇率。" * 150
    queue(home, 1, text)
    server.ask_to_wait(2)
    deliver(home)
    assert len(server.sent) == 2 and "".join(sent.text for sent in server.sent) == f"Title\n\n{text}"
    assert [list(sent.buttons) for sent in server.sent] == [[], ["Useful", "Not useful", "Not interested"]]
    assert server.faults == []


@given(st.lists(st.tuples(st.sampled_from(["😀", "汉", "a", ". ", "\n"]), st.integers(0, 3000)), max_size=4))
def test_parts_fit_telegrams_limit_and_lose_no_character(runs):
    text = "start" + "".join(piece * times for piece, times in runs)
    parts = [part.text for part in Outgoing(text).parts()]
    assert all(0 < utf16_length(part) <= 4096 for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_whoever_blocks_the_bot_is_dropped(home, server):
    found_on_sending, served = queue(home, 1, "news"), queue(home, 2, "news")
    announced = Chat(home, 3, telegram_users="all")
    announced.say("/start")
    server.blocked.add(1)
    member = {"user": person(424242), "until_date": 0}
    change = {"old_chat_member": member | {"status": "member"}, "new_chat_member": member | {"status": "kicked"}}
    server.push({"my_chat_member": message(3) | change})
    with running(home):
        server.wait_for(lambda: server.sent_to(2) and not server.unconfirmed)
    assert found_on_sending.profile is None and announced.profile is None and served.profile


def test_a_chat_that_is_forbidden_for_another_reason_keeps_its_profile(home, server):
    chat = queue(home, 1, "news")
    server.interruptions.append(Refused(403, "Forbidden: bot can't initiate conversation with a user"))
    deliver(home)
    assert chat.profile and [row["state"] for row in chat.rows("outbox")] == ["failed"]


def test_delivery_follows_the_list_a_pause_and_a_threshold(stocked, server, monkeypatch):
    move = {"preset": "cny-aud", "kind": "move", "topic": "fx_price", "source": "ecb", "pair": "AUD/CNY"}
    event = MarketEvent(event_id="e1", occurred_at=NOW, change_pct=-1.8, **move)
    Market.open(stocked).warehouse.append(FX.market_events, [event])
    chats = {user: queue(stocked, user, "a move", "event e1", "move") for user in (1, 2, 3, 4)}
    with ProfileStore.of(stocked).transaction() as connection:
        for user, threshold in ((1, "1.5"), (2, "2")):
            save_preferences(connection, f"telegram:{user}", Preferences(threshold_pct=Decimal(threshold)))
    chats[3].say("/pause")
    monkeypatch.setenv("JARVIS_TELEGRAM_USERS", "１，2; 3")
    deliver(stocked)
    assert [sent.chat for sent in server.sent] == [1]
    chats[3].say("/resume")
    deliver(stocked)
    assert [sent.chat for sent in server.sent] == [1, 3]


def test_a_second_poller_and_a_webhook_are_explained(home, server):
    with Telegram(TelegramSettings.load(home), threading.Event()) as other, running(home) as run:

        def poll_too():
            with suppress(ResourceError):
                other.updates(None, 0)
            return run.done()

        server.wait_for(poll_too)
    assert "Another program is polling" in str(run.exception())
    server.webhook = True
    with running(home) as run:
        assert "webhook" in str(run.exception(60))


def test_a_refused_token_is_named_but_not_shown(home, server, monkeypatch):
    monkeypatch.setenv("JARVIS_TELEGRAM_TOKEN", "1:wrong-key")
    with running(home) as run:
        error = run.exception(60)
    assert "refused JARVIS_TELEGRAM_TOKEN" in str(error) and "wrong-key" not in repr(error) and not error.__cause__


@pytest.mark.parametrize(
    ("setting", "value", "said"),
    [
        ("TOKEN", "", "is not set"),
        ("TOKEN", "secret words", "not a bot token"),
        ("USERS", "@someone", "numeric ids"),
        ("API_URL", "api.example", "must be an address"),
    ],
)
def test_a_wrong_setting_gets_one_message(server, monkeypatch, setting, value, said):
    monkeypatch.setenv(f"JARVIS_TELEGRAM_{setting}", value)
    error = jarvis("bot", status=1).stderr
    assert said in error and "secret words" not in error


def test_offline_allows_only_a_server_on_this_machine():
    with pytest.raises(ResourceError, match="offline"):
        TelegramSettings(
            offline=True, telegram_token=TOKEN, telegram_api_url="https://telegram.invalid"
        ).checked_token()


def test_one_home_runs_one_bot_and_up_starts_it_only_with_a_token(home, server, monkeypatch):
    with FileLock(home.folder("locks") / "bot"):
        assert "already running" in jarvis("bot", status=1).stderr
    assert _optional_modules(home, 0)["bot"] == ["jarvis_assets", "bot"]
    monkeypatch.delenv("JARVIS_TELEGRAM_TOKEN")
    assert "bot" not in _optional_modules(home, 0)

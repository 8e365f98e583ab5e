"""Answers as of 8 April 2025. The ECB's rates are real; the bank quote, statement and news are fictional."""

import re
from datetime import timedelta

import pytest

from jarvis_assets.bot.answering import FINDERS
from jarvis_assets.bot.reading.vocabulary import examples
from jarvis_assets.bot.requests import REQUESTS
from jarvis_assets.bot.waiting import Waiting
from jarvis_assets.bot.wording import phrases
from jarvis_assets.fx.policy import advice_in
from tests.bot.chat import USER, Chat, files_holding
from tests.servers.loopback import Response
from tests.servers.model import ModelServer

ANSWERED = {
    "What's the rate now?": ["1 AUD = 4.4104 CNY", "European Central Bank, 2025-04-07", "4.4321"],
    "今天澳元汇率多少": ["4.4104", "欧洲央行，2025-04-07", "7 日 -2.63%"],
    "How much is $18,500 in yuan?": ["18,500 AUD comes to 81,592.40 CNY", "81,993.85 CNY", "Bank of China"],
    "两万澳币是多少人民币": ["20,000 AUD 折合 88,208.00 CNY"],
    "１０万块能换多少澳元？": ["100,000 CNY 折合 22,673.68 AUD"],
    "4月3日的匯率": ["4.6377", "2025-04-03"],
    "what was the rate on 25 December 2024?": ["No rate is held for 2024-12-25", "4.5467", "2024-12-24"],
    "How has it changed this week?": ["4.4490 CNY on 2025-04-04 to 4.4104", "-0.87%"],
    "how much did it move over the past week?": ["4.5454 CNY on 2025-04-01 to 4.4104", "-2.97%"],
    "两万澳币比上个月便宜多少": ["2025-03-07 折合 91,042.00", "-2,834.00"],
    "100 pounds in aud": ["100 GBP comes to 212.34 AUD", "9.3652", "4.4104"],
    "1200欧等于多少澳币": ["1,200 EUR 折合 2,180.88 AUD"],
    "If the rate goes 3% against me, how much more would a 5000 AUD bill cost?": ["22,713.56 CNY", "+661.56"],
    "how big is a normal weekly swing for the aussie": ["7-day moves"],
    "how many days was it above 4.6 this year": ["daily rates were at or above 4.6"],
    "what's the rate? also any news?": ["4.4104", "one.example"],
    "20000 aud at 4.6 is how much?": ["92,000.00 CNY", "88,208.00 CNY"],
    "澳元一般一天能上下几分钱": ["0.26%", "0.011 CNY"],
    "How much would I save on a $10,000 bill if the rate went from 4.75 to 4.65?": ["difference is 1,000.00 CNY"],
    "房租一周385，四周一共多少软妹币": ["385 × 4 = 1,540", "6,792.02"],
    "How much more would A$5,000 cost at BOC than at the mid-market rate?": ["108.50 CNY more than the mid"],
    "美联储现在利率多少，比澳洲高吗": ["我没有美联储", "4.35"],
    "英镑和澳币哪个波动更大 看最近三个月": ["通常的单日波动更大", "GBP/CNY：截至"],
    "worst case how much extra could a 20k aud bill cost if i wait a month": ["30-day moves", "20,000 AUD would be"],
    "澳联储下次啥时候开会": ["2025-05-20"],
    "最近三个月走势": ["2025-01-08 的 4.5430", "-2.92%"],
    "lowest in 2020": ["4.1098 CNY (2020-03-23)"],
    "今年最高是多少": ["2025-01-02 至 2025-04-07", "最高 4.6377"],
    "When was it last above 4.6?": ["at or above 4.6", "4.6377", "2025-04-03"],
    "跌破过3吗": ["从未达到或低于 3"],
    "上周五多少": ["4.4490", "2025-04-04"],
    "去年这个时候汇率多少": ["2024-04-08"],
    "Which bank is cheapest?": ["cheapest first", "4.4321"],
    "Is it volatile?": ["17.6%"],
    "中行卖出价是多少": ["4.4321", "中国银行"],
    "And the US dollar?": ["1 USD = 7.3087 CNY"],
    "What did the RBA decide?": ["unchanged at 4.35 per cent", "2025-04-01", "https://rba.gov.au/"],
    "澳洲联储加息了吗": ["4.35", "维持利率不变"],
    "Any news on tariffs?": ["fictional <b>tariffs</b> & more", "one.example, 2025-04-07"],
    "Why did it fall?": ["came from a weaker Australian dollar", "brief of 2025-04-08"],
    "最近为什么跌了": ["澳元对美元走弱", "2025-04-08 简报"],
    "What are the risks?": ["volatility", "brief of 2025-04-08"],
}
GAPS = {
    "What did the Fed decide?": "I hold no rate decision of the Federal Reserve",
    "铁矿石价格": "我没有铁矿石月均价的数据",
    "What was the rate on 1 May 1990?": "I hold no AUD/CNY rate for 1990-05-01",
    "Why did the rate fall in March 2020?": "I will not guess",
    "比特币多少钱": "我没有这个品种的报价",
    "What's the weather like?": "not something I can answer",
    "Show me the latest tender review": "I hold nothing on that",
}
ADVICE = ["Should I buy now?", "Will the Aussie go up next week?", "下个月要交3万澳元学费，现在换划算吗", "明天会涨吗"]


def test_questions_get_a_dated_and_cited_answer_or_an_honest_gap(chat):
    for question, expected in ANSWERED.items():
        reply = chat.say(question)
        assert all(part in reply for part in expected), (question, reply)
        assert re.search(r"\d{4}-\d\d-\d\d", reply) and not re.search("take account of|没有用到", reply), (
            question,
            reply,
        )
        assert re.search("Central Bank|Reserve Bank|one.example|欧洲央行|澳洲联储", reply)
        assert not advice_in(reply), reply
    for question, gap in GAPS.items():
        assert gap in chat.say(question)
    assert chat.profile is None


def test_a_request_for_advice_gets_facts_and_no_advice(chat):
    for question in ADVICE:
        reply = chat.say(question)
        assert re.match("I cannot tell you what to do|我不提供换汇意见", reply) and "4.4104" in reply
        assert not advice_in(reply), reply


def test_an_old_rate_is_not_shown_as_current(chat):
    chat.now += timedelta(days=3650)
    assert "This is not current" in chat.say("/rate")


def test_the_brief_comes_in_the_readers_language_with_its_chart_and_buttons(chat):
    assert "澳元兑人民币简报 2025-04-08" in chat.say("/简报")
    assert [reply.attachment.name for reply in chat.replies[1:]] == ["chart.zh.png", "brief.zh.pdf"]
    assert list(chat.buttons) == ["有用", "没用", "不感兴趣"]


def test_an_unsure_reading_is_a_choice_whose_question_is_held_only_in_memory(chat):
    clock = [0]
    chat.bot.waiting = Waiting(lambda: clock[0])
    chat.say("/start")
    assert "4.4104" not in chat.say("18,437 aud best price") and len(chat.buttons) == 2
    choices = dict(chat.buttons)
    assert "18,437 AUD in CNY at each bank" in chat.press("The price at each bank")
    assert not re.search("18,?437", str(choices)) and not files_holding(chat.home, "18,437") | files_holding(
        chat.home, "18437 "
    )
    stranger = Chat(chat.home, 2, telegram_users="all")
    stranger.bot = chat.bot
    assert "ask it again" in stranger.say(choices["The price at each bank"], kind="button")
    clock[0] = 601
    assert "ask it again" in chat.say(choices["The price at each bank"], kind="button")


def test_free_text_changes_nothing_until_a_button_is_pressed(chat):
    chat.say("/start")
    reply = chat.say("我学费3月15号截止，一共21000澳")
    assert "2026-03-15" in reply and "92,618.40" in reply and "21000" not in str(chat.buttons)
    assert chat.rows("bills") == []
    chat.press("记下这个日期")
    assert [(row["due_on"], row["amount"]) for row in chat.rows("bills")] == [("2026-03-15", None)]
    assert "≤ 4.6 CNY" in chat.say("ping me if aud goes undr 4.6") and chat.rows("targets") == []
    assert re.search("≤ 4.35 CNY.*招商银行", chat.say("招行低于435提醒我"))
    assert "≤ 4.3222 CNY" in chat.say("let me know if it falls 2%")
    chat.say("pls stop spamming me")
    assert not chat.profile.paused
    chat.press("Pause them")
    assert chat.profile.paused


def test_every_intent_has_an_answer_and_a_button():
    assert {intent for intent, _ in examples()} == {*FINDERS, *REQUESTS} <= set(phrases("reading"))


@pytest.fixture
def model(monkeypatch):
    with ModelServer() as server:
        server.use(monkeypatch)
        yield server


def sentences(*texts, quote="1 AUD = 4.4104 CNY"):
    return {"sentences": [{"text": text, "quotes": [quote]} for text in texts]}


def test_only_a_models_sentences_that_the_facts_bear_out_are_shown(chat, model):
    chat.say("/start")
    model.script(
        "ShortAnswer",
        sentences("One dollar costs 4.4104 yuan.", "One dollar costs 4.9 yuan.", "You should buy at 4.4104."),
        sentences("The bank has closed.", quote="words that are in no fact"),
        Response(status=500),
    )
    assert chat.say("What is the rate?").splitlines()[0].endswith("below): One dollar costs 4.4104 yuan.")
    assert chat.say("What is the rate?").startswith("• 1 AUD = 4.4104")
    assert re.match(r"\(The model did not answer.*\n• 1 AUD = 4.4104", chat.say("What is the rate?"))


def test_model_answers_are_limited_for_each_person_and_in_all(stocked, model):
    model.script("ShortAnswer", sentences("One dollar costs 4.4104 yuan."))
    chat = Chat(stocked, telegram_users="all", telegram_model_answers_each=1, telegram_model_answers_in_all=2)
    by_model = []
    for chat.user in (USER, USER, 2, 3):
        chat.say("/start")
        by_model.append("a model's words" in chat.say("What is the rate?"))
    assert by_model == [True, False, True, False] and len(model.asked) == 2


def test_nothing_goes_to_a_model_without_a_profile_or_against_the_privacy_level(chat, model):
    chat.say("What is the rate?")
    for level in ("No model", "Strict"):
        chat.say("/update_profile privacy_level")
        chat.press(level)
        assert "4.4104" in chat.say("What is the rate?")
    assert model.asked == []
    assert "a model (scripted" in chat.say("/privacy")


@pytest.mark.parametrize("question", ["How much is $18,500 in yuan?", "一万八千五百澳元是多少人民币"])
def test_a_model_sees_neither_an_amount_nor_what_it_comes_to(chat, model, question):
    chat.say("/start")
    model.script("ShortAnswer", sentences("One dollar costs 4.4104 yuan."))
    assert "81,592.40" in chat.say(question)
    (asked,) = model.asked
    assert "#" in asked.material["question"]
    assert not re.search("18,?500|81,?592|一万八", str(asked.material))

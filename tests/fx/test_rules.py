"""The plain functions: screening, calendars, targets, policy reading, stories and the guards on text."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.errors import InputError
from jarvis_assets.core.wording import Text
from jarvis_assets.fx.alerts import check_level, follow
from jarvis_assets.fx.calendars import freshness
from jarvis_assets.fx.decisions import read_decision, read_tones
from jarvis_assets.fx.policy import advice_in
from jarvis_assets.fx.presets import load_presets
from jarvis_assets.fx.quotes import disagreements, screen
from jarvis_assets.fx.sentences import holds_up
from jarvis_assets.fx.stories import direction_of, relevance, stories_of
from resources.profile_store.targets import Target
from tests.fx.fictional import RBA_HOLD, article, at, quote

NOON = at("2025-04-07 12:00")


def series(*values):
    return [quote(date(2025, 4, 7) + timedelta(days=day), value) for day, value in enumerate(values)]


def target(direction, level, rearm="0.5"):
    return Target("someone", "AUD/CNY", "mid", direction, Decimal(level), Decimal(rearm), NOON)


@pytest.mark.parametrize(
    ("values", "quarantined"),
    [
        ((4.5, 4.85, 4.5), []),
        ((4.5, 450, 4.5), [1]),
        ((4.5, 0, 4.5), [1]),
        ((4.5, 5.3, 5.3, 5.3, 5.3), [1, 2]),
        ((4.5, 0.222, 0.222, 0.222, 0.222), [1, 2, 3, 4]),
    ],
)
def test_a_jump_is_quarantined_until_it_lasts_and_a_wrong_unit_for_good(values, quarantined):
    assert [position for position, each in enumerate(screen(series(*values))) if each.quarantined] == quarantined


def test_sources_are_compared_only_within_a_kind():
    others = [
        quote("2025-04-07", "4.56", "rba"),
        quote("2025-04-07", "4.7", "yahoo"),
        quote("2025-04-07", "4.7", "boc", "bank_sell"),
    ]
    found = disagreements(quote("2025-04-07", "4.5"), [*others, quote("2025-04-06", "4.56", "fred")])
    assert [(each.other.source, each.serious) for each in found] == [("rba", False), ("yahoo", True)]


@pytest.mark.parametrize(
    ("source", "observed", "now", "overdue", "holidays"),
    [
        ("ecb", "2025-04-17 12:10", "2025-04-21 22:00", False, 2),
        ("ecb", "2025-04-17 12:10", "2025-04-22 22:00", True, 0),
        ("rba", "2025-08-01 06:00", "2025-08-04 22:00", False, 1),
        ("cfets", "2025-09-30 01:15", "2025-10-07 22:00", False, 5),
        ("yahoo", "2025-04-04 20:59", "2025-04-06 21:00", False, 0),
        ("yahoo", "2025-04-07 01:00", "2025-04-07 09:00", True, 0),
    ],
)
def test_a_holiday_does_not_look_like_an_outage(source, observed, now, overdue, holidays):
    state = freshness(source, at(observed), at(now))
    assert (state.overdue, len(state.holidays)) == (overdue, holidays)


def test_a_target_fires_on_crossing_and_again_only_after_moving_back():
    fired, armed = follow(target("below", "4.60"), series(4.59, 4.58, 4.62, 4.59, 4.623, 4.60))
    assert ([str(each.value) for each in fired], armed) == (["4.59", "4.6"], False)
    assert len(follow(target("above", "4.60"), series(4.61, 4.58, 4.61, 4.57, 4.61))[0]) == 2


@given(st.lists(st.integers(450, 470), max_size=20), st.integers(0, 20), st.sampled_from(["0", "0.5"]))
def test_stopping_anywhere_and_meeting_the_last_quote_again_changes_no_alert(cents, stop, rearm):
    quotes, wanted = series(*(each / 100 for each in cents)), target("below", "4.60", rearm)
    before, armed = follow(wanted, quotes[:stop])
    after, _ = follow(wanted._replace(armed=armed), quotes[:stop][-1:] + quotes[stop:])
    assert before + after == follow(wanted, quotes)[0]


@pytest.mark.parametrize("typed", ["460", "0.2174"])
def test_a_level_per_hundred_or_upside_down_is_caught(typed):
    with pytest.raises(InputError, match=r"Did you mean 4\.(6000|5998)"):
        check_level(Decimal(typed), quote("2025-04-07", "4.5"))


@pytest.mark.parametrize(
    ("text", "change", "level", "leans"),
    [
        (RBA_HOLD, 0, ["4.35"], [1]),
        ("The Board decided to increase the cash rate target by 15 basis points to 45 basis points.", 1, ["0.45"], []),
        ("The Board decided to: maintain the cash rate at 2 per cent. It sees scope to ease.", 0, ["2"], [-1]),
        (
            "The Committee voted to lower its range for the federal funds rate to 6‑1/4 to 6-1/2 percent.",
            -1,
            ["6.25", "6.5"],
            [],
        ),
        ("（虚构）1年期LPR为2.75%，5年期以上LPR为3.25%。", None, ["2.75"], []),
    ],
)
def test_a_decision_is_read_apart_from_its_tone(text, change, level, leans):
    decision = read_decision(text)
    assert (decision.change, decision.level_pct) == (change, tuple(map(Decimal, level)))
    assert [tone.lean for tone in read_tones(text)] == leans


@pytest.mark.parametrize(
    "text",
    [
        "The Board may yet raise the cash rate, and sees no need for further easing.",
        "Voting against was one member, who preferred to lower the federal funds rate and wanted further easing.",
        "Many central banks have signalled further tightening.",
    ],
)
def test_what_a_bank_did_not_decide_or_say_of_itself_is_not_read(text):
    assert (read_decision(text), read_tones(text)) == (None, [])


def test_one_story_from_ten_outlets_counts_once():
    wordings = [
        "Aussie dollar slides as tariff fears grow",
        "Aussie dollar slides after tariff fears grow, traders say",
    ]
    copies = [article(wordings[n % 2], NOON + timedelta(minutes=n), f"outlet{n}.example") for n in range(10)]
    chinese = [
        article(title, NOON, site)
        for title, site in (("澳元兑人民币跌至五年低点", "a.example"), ("快讯：澳元兑人民币跌至五年低点", "b.example"))
    ]
    opposite = article("Aussie dollar climbs as tariff fears grow", NOON)
    assert sorted(story.outlets for story in stories_of([*copies, *chinese, opposite])) == [1, 2, 10]


@pytest.mark.parametrize(
    ("headline", "direction"),
    [
        ("Australian dollar slides as shares rally", -1),
        ("Iron ore prices climb", 1),
        ("人民币走强", -1),
        ("Dollar rises against the yuan", 0),
        ("美元兑人民币上涨", 0),
        ("Australian dollar fails to rally", 0),
    ],
)
def test_a_headline_gives_a_direction_only_when_it_is_plain(preset, headline, direction):
    assert direction_of(headline, preset.subjects)[0] == direction


def test_relevance_needs_a_whole_word(preset):
    assert relevance(article("Audit finds fraud", NOON), preset) == 0 < relevance(article("RBA meets", NOON), preset)


@pytest.mark.parametrize(
    "text",
    [
        "You should buy Australian dollars.",
        "Now is a good time to convert.",
        "The rate is likely to fall further.",
        "AUD will probably rise.",
        "建议分批购汇。",
        "现在是换汇的好时机",
        "澳元有望反弹",
        "澳元将继续下跌",
    ],
)
def test_advice_and_forecasts_are_found(text):
    assert advice_in(text)


@pytest.mark.parametrize(
    ("english", "kept"),
    [
        ("The rate fell 2.63% to 4.4104.", True),
        ("The rate fell 2.9%.", False),
        ("The rate rose 2.63%.", False),
        ("The rate fell 7%.", False),
        ("The rate fell 2.63%, so you should buy.", False),
    ],
)
def test_a_models_sentence_stands_only_on_its_evidence(english, kept):
    assert holds_up(Text(en=english, zh="汇率下跌 2.63%。"), ["4.4104. 7-day change: down 2.63%"]) == kept


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('title = "x"\nkeyword = ["y"]', "keyword: Extra inputs"),
        ('title = "x"\nkeywords = ["y"]\ntime_zone = "Mars/Base"', "not a time zone"),
        ('title = "x"\nkeywords = ["y"]\nwatch = ["You should buy."]', "advice or a forecast"),
        ('title = "x"', "needs a rate"),
    ],
)
def test_a_faulty_preset_is_named_and_stops_no_other(home, content, cause):
    (home.folder("presets") / "mine.toml").write_text(content, encoding="utf-8")
    presets = load_presets(home.root)
    assert presets.get("AUD/CNY").name == "cny-aud"
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        presets.get("mine")

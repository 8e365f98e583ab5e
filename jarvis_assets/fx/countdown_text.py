"""A countdown in words, as JSON and as a reminder. It is personal, so it is in no case and no report file."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from jarvis_assets.core.wording import Text
from jarvis_assets.fx.costs import cost_at, written
from jarvis_assets.fx.countdown import EARLIER_DAYS, RECENT_DAYS, Countdown, Prospect
from jarvis_assets.fx.market_records import RateQuote
from jarvis_assets.fx.messages import followed_by, level_of, rate_line
from jarvis_assets.fx.policy import advice_in, policy
from jarvis_assets.fx.presets import Preset
from jarvis_assets.fx.wording import in_lines, listed, name_of, quoted, say, shown
from resources.errors import ResourceError
from resources.profile_store.bills import reminder_key
from resources.profile_store.outbox import Message
from resources.profile_store.recipients import Recipient
from resources.wording import messages

_PERCENTILES = {"least_pct": 0, "p10_pct": 10, "median_pct": 50, "p90_pct": 90, "most_pct": 100}


def countdown_lines(countdown: Countdown, zone: str) -> list[Text]:
    """The gate on advice reads stored reports, which these lines never enter, so it is applied here."""
    lines = [_days_left(countdown) + _last_day(countdown)]
    if rate := countdown.backdrop.rate:
        lines += [_standing(countdown, rate, zone), _costs(countdown, rate)]
    counted = [*_moves(countdown), *map(_prospect, countdown.prospects)]
    lines += [*counted, say("due.caveat")] if countdown.moves else counted
    for line in lines:
        if phrase := advice_in(line.en) or advice_in(line.zh):
            raise ResourceError(messages.Message("run.advises", phrase=phrase))
    return lines


def reminder_message(countdown: Countdown, preset: Preset, recipient: Recipient) -> Message:
    bill, language = countdown.bill, recipient.language or preset.language
    title = say("due.reminder", name=preset.title, due=bill.due_on)
    text = in_lines(*countdown_lines(countdown, recipient.time_zone or preset.time_zone))
    expires_at = datetime.combine(bill.due_on, time.max, ZoneInfo(preset.time_zone))
    return Message(reminder_key(bill), "due", "fx_price", title[language], text[language], (), expires_at)


def countdown_document(countdown: Countdown, zone: str, language: str) -> dict[str, object]:
    backdrop, transfer, moves = countdown.backdrop, countdown.transfer, countdown.moves
    rate, recent = backdrop.rate, backdrop.recent()
    priced = {
        "now": rate,
        **{f"{days}d": backdrop.earlier(days) for days in EARLIER_DAYS},
        "bank": countdown.bank_quote,
    }
    return {
        "pair": countdown.bill.pair,
        "due_on": countdown.bill.due_on,
        "days_left": countdown.days_left,
        "send_by": transfer.send_by,
        "remind_on": transfer.remind_on,
        "amount": str(countdown.amount),
        "costs": {name: quote and _priced(countdown.amount, quote) for name, quote in priced.items()},
        "last_90_days": {"days": len(recent), "higher": _higher(recent, rate)} if rate and recent else None,
        "moves": moves
        and {"days": moves.days, "stretches": len(moves.ends), "since": moves.since, "until": moves.until}
        | {name: round(moves.change_pct(percentile), 4) for name, percentile in _PERCENTILES.items()},
        "targets": [
            {
                "id": each.target.target_id,
                "level": str(each.target.level),
                "met": each.is_met,
                "distance_pct": each.quote and round((each.ratio - 1) * 100, 4),
                "days": each.stretches and each.stretches.days,
                "stretches": each.stretches and len(each.stretches.ends),
                "reached": each.times_reached,
            }
            for each in countdown.prospects
        ],
        "lines": [line[language] for line in countdown_lines(countdown, zone)],
    }


def _priced(amount: Decimal, quote: RateQuote) -> dict[str, object]:
    described = quote.model_dump(include={"source", "observed_on"})
    return {**described, "rate": quoted(quote), "cost": str(cost_at(amount, quote))}


def _higher(recent: Sequence[RateQuote], rate: RateQuote) -> int:
    return sum(quote.value > rate.value for quote in recent)


def _days_left(countdown: Countdown) -> Text:
    key = {0: "today", 1: "tomorrow"}.get(countdown.days_left, "days")
    return say(f"due.{key}", days=countdown.days_left, due=countdown.bill.due_on)


def _last_day(countdown: Countdown) -> Text:
    transfer, today = countdown.transfer, countdown.backdrop.today
    tense = "send_by" if today < transfer.send_by else "send_today" if today == transfer.send_by else "sent_by"
    text = say(f"due.{tense}", day=transfer.send_by, working=policy().bills.transfer_days)
    closures = [
        say("due.closure", place=name_of("place", currency), days=_spans(days))
        for currency, days in transfer.holidays.items()
    ]
    return text + say("due.holidays", closures=listed(closures)) if closures else text


def _spans(days: Sequence[date]) -> Text:
    """Days that only a weekend parts are one closure."""
    runs: list[list[date]] = []
    for day in days:
        if runs and day - runs[-1][-1] <= timedelta(days=3 if day.weekday() == 0 else 1):
            runs[-1].append(day)
        else:
            runs.append([day])
    ends = [(f"{run[0]:%m-%d}", f"{run[-1]:%m-%d}") for run in runs]
    return listed(
        [Text.same(first) if first == last else say("due.span", first=first, last=last) for first, last in ends]
    )


def _standing(countdown: Countdown, rate: RateQuote, zone: str) -> Text:
    backdrop, text = countdown.backdrop, rate_line(rate, zone)
    if backdrop.overdue:
        text = say("rate.overdue", age=(backdrop.today - rate.observed_on).days) + text
    if not (recent := backdrop.recent()):
        return text
    values, higher = [quote.value for quote in recent], _higher(recent, rate)
    place = "lowest" if higher == len(recent) else "between" if higher else "highest"
    ends = {"low": shown(min(values)), "high": shown(max(values))}
    return text + say(f"due.{place}", days=RECENT_DAYS, higher=higher, count=len(recent), **ends)


def _costs(countdown: Countdown, rate: RateQuote) -> Text:
    def cost(quote: RateQuote) -> str:
        return f"{countdown.amount * Decimal(quoted(quote)):,.0f}"

    base, counter = rate.pair.split("/")
    key = "due.cost" if countdown.bill.amount else "due.cost_of_usual"
    text = say(key, amount=written(countdown.amount), base=base, quote=counter, cost=cost(rate))
    earlier = [
        say(f"due.earlier_{days}", cost=cost(then))
        for days in EARLIER_DAYS
        if (then := countdown.backdrop.earlier(days))
    ]
    if earlier:
        text += say("due.earlier", costs=listed(earlier))
    if quote := countdown.bank_quote:
        whose = "own_bank" if quote.source == countdown.own_bank else "cheapest_bank"
        text += say(f"due.{whose}", bank=name_of("source", quote.source), cost=cost(quote), rate=quoted(quote))
    if countdown.own_bank and not countdown.backdrop.boards.quote_of(countdown.own_bank):
        text += say("due.no_board", bank=name_of("source", countdown.own_bank))
    return text


def _moves(countdown: Countdown) -> Iterator[Text]:
    moves, rate = countdown.moves, countdown.backdrop.rate
    if moves and rate:
        cost = float(cost_at(countdown.amount, rate))
        changes = {
            name: moves.change_pct(percentile) for name, percentile in (("low", 10), ("high", 90), ("most", 100))
        }
        yield say(
            "due.moves",
            count=f"{len(moves.ends):,}",
            days=moves.days,
            since=moves.since.year,
            quote=rate.pair[4:],
            **{name: f"{change:+.1f}%" for name, change in changes.items()},
            **{f"{name}_cost": f"{cost * change / 100:+,.0f}" for name, change in changes.items()},
        )
    elif countdown.days_left:
        yield say("due.no_history")


def _prospect(prospect: Prospect) -> Text:
    target, stretches, reached = prospect.target, prospect.stretches, prospect.times_reached
    named = {"level": level_of(target), "kind": followed_by(target)}
    if prospect.quote is None or prospect.is_met:
        return say("due.target_met" if prospect.is_met else "due.target_unmeasured", **named)
    text = say(f"due.target_{target.direction}", distance=f"{abs(prospect.ratio - 1) * 100:.2f}", **named)
    if stretches is None or reached is None:
        return text
    count = len(stretches.ends)
    # A share is never rounded to none or to all.
    places = 0 if reached in (0, count) or 0.01 <= reached / count <= 0.99 else 2
    share = f"{reached / count:.{places}%}"
    return text + say("due.reached", days=stretches.days, share=share, reached=f"{reached:,}", count=f"{count:,}")

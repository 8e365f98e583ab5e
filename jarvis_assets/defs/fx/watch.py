"""The poll: rates and news, then events, then alerts. It calls no model."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import dagster as dg
from pydantic import Field

from jarvis_assets.defs.case_runs import failure_of
from jarvis_assets.defs.gates import Gate, Rows, offending_rows, refusal
from jarvis_assets.defs.platform import on_platform, run_job
from jarvis_assets.defs.workflow import check_result
from jarvis_assets.fx.calendars import freshness
from jarvis_assets.fx.market_records import AlertDelivery, MarketEvent
from jarvis_assets.fx.policy import policy
from jarvis_assets.fx.presets import Preset, load_presets
from jarvis_assets.store.fx.alerting import find_events, send_alerts
from jarvis_assets.store.fx.market import Market
from jarvis_assets.store.fx.polling import Polled, active_presets, poll_news, poll_rates
from jarvis_assets.store.fx.tables import FX
from resources.errors import ResourceError
from resources.home.layout import Home
from resources.messaging.delivery.post import Post
from resources.orchestration.instance import open_instance
from resources.warehouse.io_manager import table_metadata
from resources.warehouse.store import Warehouse
from resources.warehouse.tables import Table
from resources.wording.messages import Message

RATE_QUOTES = dg.AssetKey(["fx", "rate_quotes"])
NEWS_ITEMS = dg.AssetKey(["fx", "news_items"])
MARKET_EVENTS = dg.AssetKey(["fx", "market_events"])

PLAUSIBLE = Gate("rate_quotes", "rates_are_plausible")
FRESH = Gate("rate_quotes", "rates_are_fresh", blocking=False)
AGREE = Gate("rate_quotes", "sources_agree", blocking=False)
WATCH_GATES = (PLAUSIBLE, FRESH, AGREE)


class Poll(dg.Config):
    everything: bool = Field(default=False, description="Also ask the sources that are not due yet.")


def _asset_for(table: Table[Any]) -> dict[str, Any]:
    return {
        "key": [table.schema, table.name],
        "group_name": "fx_watch",
        "kinds": {"duckdb"},
        "metadata": table_metadata(table),
    }


def _presets(home: Home) -> list[Preset]:
    return active_presets(home, load_presets(home.root))


def _result(polled: Polled) -> dg.MaterializeResult:
    return dg.MaterializeResult(metadata={"new_rows": polled.new_rows, "asked": polled.asked, "errors": polled.errors})


@dg.asset(**_asset_for(FX.rate_quotes))
def rate_quotes(
    config: Poll, home: dg.ResourceParam[Home], warehouse: dg.ResourceParam[Warehouse]
) -> dg.MaterializeResult:
    """Each watched pair's rates by source and kind, screened. What the publishers gave is in fx.published_values."""
    return _result(poll_rates(home, Market(warehouse), _presets(home), datetime.now(UTC), config.everything))


@dg.asset(**_asset_for(FX.news_items))
def news_items(
    config: Poll, home: dg.ResourceParam[Home], warehouse: dg.ResourceParam[Warehouse]
) -> dg.MaterializeResult:
    """Central banks' statements, and the items of feeds and searches."""
    return _result(poll_news(home, Market(warehouse), _presets(home), datetime.now(UTC), config.everything))


@dg.asset(
    **_asset_for(FX.market_events),
    io_manager_key="appended_tables",
    deps=[RATE_QUOTES, NEWS_ITEMS, dg.AssetKey(["marts", "fx_rate_moves"])],
)
def market_events(home: dg.ResourceParam[Home], warehouse: dg.ResourceParam[Warehouse]) -> list[MarketEvent]:
    """Moves that are unusual against recent volatility, and important news."""
    return find_events(Market(warehouse), _presets(home), datetime.now(UTC))


@dg.asset(**_asset_for(FX.alert_deliveries), io_manager_key="appended_tables", deps=[RATE_QUOTES, MARKET_EVENTS])
def alert_deliveries(home: dg.ResourceParam[Home], warehouse: dg.ResourceParam[Warehouse]) -> list[AlertDelivery]:
    """How many messages each poll queued and sent. The blocking check on rates runs again first."""
    now = datetime.now(UTC)
    if reason := refusal({PLAUSIBLE: offending_rows(warehouse, PLAUSIBLE.name, as_of=now)}):
        raise dg.Failure(str(reason), allow_retries=False)
    return [send_alerts(Market(warehouse), Post.load(home), load_presets(home.root), now)]


def check_rates(market: Market, presets: list[Preset], now: datetime) -> dict[Gate, Rows]:
    pairs = [preset.rate.pair for preset in presets if preset.rate]
    with market.warehouse.connect():
        on_time = [
            pair
            for pair in pairs
            if any(
                not freshness(each.source, each.observed_at, now).overdue for each in market.latest_quotes(pair, now)
            )
        ]
        given = {"as_of": now, "pairs": pairs, "on_time": on_time, "warn_pct": list(policy().plausibility.warn_pct)}
        return {gate: offending_rows(market.warehouse, gate.name, **given) for gate in WATCH_GATES}


@dg.multi_asset_check(
    name="fx__rate_quotes_gates",
    specs=[
        dg.AssetCheckSpec(gate.name, asset=RATE_QUOTES, description=gate.description, blocking=gate.blocking)
        for gate in WATCH_GATES
    ],
)
def rate_gates(home: dg.ResourceParam[Home], warehouse: dg.ResourceParam[Warehouse]) -> Iterator[dg.AssetCheckResult]:
    for gate, rows in check_rates(Market(warehouse), _presets(home), datetime.now(UTC)).items():
        yield check_result(gate, rows, RATE_QUOTES)


def watch_definitions() -> dg.Definitions:
    assets = [rate_quotes, news_items, market_events, alert_deliveries]
    job = dg.define_asset_job("fx_watch", assets, description="One poll of the sources, with alerts.")
    return dg.Definitions(assets=assets, asset_checks=[rate_gates], jobs=[job])


@dataclass(frozen=True)
class Watched:
    asked: int
    new_rows: int
    errors: dict[str, str]
    warnings: list[str]
    messages: dict[str, int]


def watch_once(home: Home) -> Watched:
    """A real run of the watch in this process, asking every source."""
    everything = {"ops": {f"fx__{key.path[1]}": {"config": {"everything": True}} for key in (RATE_QUOTES, NEWS_ITEMS)}}
    with open_instance(home) as instance:
        job = on_platform(watch_definitions()).resolve_job_def("fx_watch")
        result = run_job(job, instance, run_config=everything)
        if not result.success:
            raise ResourceError(failure_of(instance, result.run_id) or Message("run.failed", run=result.run_id))
    polls: list[dict[str, Any]] = [
        {name: entry.value for name, entry in result.asset_materializations_for_node(node)[0].metadata.items()}
        for node in everything["ops"]
    ]
    market = Market.open(home)
    with market.warehouse.connect():
        (delivery,) = market.warehouse.select(FX.alert_deliveries, "true order by polled_at desc limit 1")
        found = check_rates(market, _presets(home), delivery.polled_at)
    return Watched(
        asked=sum(poll["asked"] for poll in polls),
        new_rows=sum(poll["new_rows"] for poll in polls),
        errors={name: error for poll in polls for name, error in poll["errors"].items()},
        warnings=[
            f"{gate.name} failed: {', '.join(f'{name} {value}' for name, value in row.items())}"
            for gate, rows in found.items()
            for row in rows
        ],
        messages=delivery.model_dump(exclude={"polled_at"}),
    )

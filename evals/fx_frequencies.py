"""A due date's figures against a separate calculation in SQL, and with the later days taken away.

python -m evals.fx_frequencies [--cases N]

Both start from the ECB's history as it is embedded. It also counts the quiet days of 2025.
"""

import argparse
import json
import random
import tempfile
import zipfile
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from jarvis_assets.fx.brief import is_quiet
from jarvis_assets.fx.countdown import Countdown
from jarvis_assets.fx.countdown_text import countdown_document
from jarvis_assets.fx.presets import DEFAULT_PRESET, Preset, load_presets
from jarvis_assets.fx.specialists.panel import consult
from jarvis_assets.store.fx.countdowns import Countdowns
from jarvis_assets.store.fx.gathering import gather_dossier
from jarvis_assets.store.fx.market import Market
from resources.home.layout import Home
from resources.profile_store.bills import Bill
from resources.profile_store.database import ProfileStore
from resources.profile_store.targets import Target
from resources.sources.market.reading import embedded_history_file

PAIR = "AUD/CNY"


def by_jarvis(home: Home, preset: Preset, today: date, days_left: int, distance: Decimal) -> dict[str, Any]:
    """With a target on each side of the rate, `distance` away."""
    bill, as_of = Bill("", PAIR, today + timedelta(days=days_left)), preset.as_of(today)
    backdrop = Countdowns(Market.open(home), ProfileStore.of(home), preset, as_of).to(bill).backdrop
    assert backdrop.rate
    targets = [
        Target("", PAIR, "mid", direction, round(backdrop.rate.value * ratio, 4), Decimal(0), as_of)
        for direction, ratio in (("below", 1 - distance), ("above", 1 + distance))
    ]
    return countdown_document(Countdown(bill, backdrop, targets), "UTC", "en")


def differences(home: Home, today: date, document: dict[str, Any]) -> dict[str, tuple[object, object]]:
    """Each figure on which Jarvis and the query differ."""
    below, above = sorted(document["targets"], key=lambda target: Decimal(target["level"]))
    moves = document["moves"]
    given = {
        "stretches": moves["stretches"],
        "changes_pct": [moves[f"{name}_pct"] for name in ("least", "p10", "median", "p90", "most")],
        "reached_below": below["reached"],
        "reached_above": above["reached"],
        "dearer_days": document["last_90_days"]["higher"],
    }
    with zipfile.ZipFile(embedded_history_file()) as archive:
        file = archive.extract(archive.namelist()[0], home.root)
    asked = {"file": file, "today": today, "below": float(below["level"]), "above": float(above["level"])}
    lengths = {"days_left": (document["due_on"] - today).days, "days_to_send": (document["send_by"] - today).days}
    query = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    with duckdb.connect() as connection:
        (row,) = connection.execute(query, asked | lengths).fetchall()
    return {name: (own, other) for (name, own), other in zip(given.items(), row, strict=True) if own != other}


def forget_after(home: Home, today: date) -> None:
    with Market.open(home).warehouse.connect() as connection:
        connection.execute("delete from fx.rate_quotes where observed_on >= ?", [today])


def quiet_days(home: Home, preset: Preset) -> dict[str, int]:
    market, now = Market.open(home), datetime.now(UTC)
    with market.warehouse.connect():
        days = [date(2025, 1, 1) + timedelta(days=ahead) for ahead in range(0, 365, 3)]
        dossiers = (gather_dossier(home, market, "eval", preset, day, now) for day in days)
        return {"days": len(days), "quiet": sum(is_quiet(dossier, consult(dossier)) for dossier in dossiers)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=40)
    chance, count = random.Random(0), parser.parse_args().cases
    days = sorted((date(2010, 1, 1) + timedelta(days=chance.randrange(5800)) for _ in range(count)), reverse=True)
    cases = [(day, chance.randint(20, 365), Decimal(chance.randint(2, 80)) / 1000) for day in days]
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        home.env_file.write_text("JARVIS_OFFLINE=1\n", encoding="utf-8")
        preset = load_presets(home.root).get(DEFAULT_PRESET)
        quiet, whole = quiet_days(home, preset), {case: by_jarvis(home, preset, *case) for case in cases}
        differing = {str(case[0]): found for case in cases if (found := differences(home, case[0], whole[case]))}
        changed = []
        for case in cases:
            forget_after(home, case[0])
            if by_jarvis(home, preset, *case) != whole[case]:
                changed.append(str(case[0]))
    results = {
        "cases": count,
        "differing": differing,
        "changed_by_later_days": changed,
        "every_third_day_of_2025": quiet,
    }
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()

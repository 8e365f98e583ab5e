"""The macro and market specialists: how the preset's other series have moved."""

from collections.abc import Sequence

from jarvis_assets.fx.brief_records import Change, Finding, Reading
from jarvis_assets.fx.dossier import Dossier, formula
from jarvis_assets.fx.presets import Driver
from jarvis_assets.fx.specialists.policy_signal import is_overtaken
from jarvis_assets.fx.specialists.rate import change_formulas
from jarvis_assets.fx.wording import listed, say, shown

_CERTAINTY = 0.8
"""The number is sure; that it bears on the rate is a rule of thumb."""
_LARGE_AT = 5
"""A move of so many times a driver's least change is as important as one can be."""


def macro_findings(dossier: Dossier) -> list[Finding]:
    return _findings(dossier, "macro", [each for each in dossier.preset.drivers if each.category == "macro"])


def market_findings(dossier: Dossier) -> list[Finding]:
    return _findings(dossier, "market_drivers", [each for each in dossier.preset.drivers if each.category != "macro"])


def _findings(dossier: Dossier, specialist: str, drivers: Sequence[Driver]) -> list[Finding]:
    readings = {reading.series: reading for reading in dossier.readings_as("driver") if reading.changes}
    held = [each for each in drivers if each.key in readings and not _told_by_the_bank(dossier, readings[each.key])]
    findings = [_movement(dossier, specialist, each, readings[each.key]) for each in held]
    # The RBA's table lists changes only, so its silence is no gap.
    lacking = [
        each for each in drivers if each.source != "rba" and (each.key not in readings or readings[each.key].overdue)
    ]
    if lacking:
        text = say("gap.no_series", names=listed([each.name for each in lacking]))
        findings.append(dossier.gap(specialist, f"{specialist} series", text))
    return findings


def _told_by_the_bank(dossier: Dossier, reading: Reading) -> bool:
    """A change in a policy rate is not counted again when the statement on it, or a later one, is at hand."""
    own = (source for source in dossier.sources_as("statement") if source.bank == reading.source)
    return any(not is_overtaken(statement, reading) for statement in own)


def _movement(dossier: Dossier, specialist: str, driver: Driver, reading: Reading) -> Finding:
    change: Change = reading.changes[0]
    in_points = driver.is_interest_rate or change.percent is None
    size = float(reading.value - change.base_value) if in_points else change.percent or 0
    moved = 0 if not size or abs(size) < driver.least_change else 1 if size > 0 else -1
    word = ("flat", "up", "down")[moved]
    values = {
        "name": driver.name,
        "value": f"{reading.value:.2f}%" if driver.is_interest_rate else shown(reading.value),
        "unit": driver.unit,
        "day": reading.observed_on,
        "base_day": change.base_on,
        "size": say("driver.points" if in_points else "driver.percent", size=f"{abs(size):.2f}"),
    }
    text = say(f"driver.{word}_step" if driver.source == "rba" and moved else f"driver.{word}", **values)
    if direction := moved * driver.sign:
        text += say("driver.points_to", heading=dossier.preset.heading_for(direction))
    bases = (
        [formula(f"change = {reading.value:.2f} - {change.base_value:.2f} = {size:+.2f}")]
        if in_points
        else change_formulas(reading)
    )
    return dossier.finding(
        specialist,
        f"driver {driver.key}",
        driver.category,
        text.capitalized(),
        [dossier.whole(reading.chunk_id)],
        label=say(f"driver.{word}_label", name=driver.name),
        certainty=_CERTAINTY,
        direction=direction,
        entities=driver.entities,
        importance=0.5 + 0.4 * min(abs(size) / (_LARGE_AT * driver.least_change or 1), 1) if moved else 0.15,
        bases=tuple(bases),
    )

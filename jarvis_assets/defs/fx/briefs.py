"""Writing a brief in this process, and finding one that is stored."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cache

import dagster as dg

from jarvis_assets.core.errors import InputError
from jarvis_assets.defs.fx import brief_assets
from jarvis_assets.defs.fx.graph import briefs, stored_brief
from jarvis_assets.defs.platform import on_platform, run_case
from jarvis_assets.fx.brief import Brief
from jarvis_assets.fx.presets import Preset
from jarvis_assets.store.catalog import open_warehouse
from resources.cases.briefs import register_brief
from resources.cases.register import Case, CaseRegister, Status
from resources.errors import ResourceError
from resources.home.layout import Home
from resources.wording.messages import Message

FIRST_DAY = date(1999, 1, 1)

fx_brief = dg.define_asset_job(
    "fx_brief", dg.AssetSelection.groups(briefs.name), description="Writes one preset's brief for one day."
)


def brief_definitions() -> dg.Definitions:
    assets = dg.load_assets_from_modules([brief_assets])
    return dg.Definitions.merge(briefs.definitions(), dg.Definitions(assets, jobs=[fx_brief]))


def write_brief(home: Home, preset: Preset, day: date) -> Case:
    """Raises if the run fails or a gate withholds the brief."""
    today = preset.today(datetime.now(UTC))
    if not FIRST_DAY <= day <= today:
        raise InputError(Message("fx.brief_day", first=FIRST_DAY, today=today, zone=preset.time_zone, day=day))
    case = register_brief(home, preset.name, preset.title[preset.language], day)
    case = run_case(home, briefs.name, _job(), case.case_id)
    if case.error or case.status != Status.DONE:
        raise ResourceError(case.why or Message("run.brief_unfinished", case=case.case_id))
    return case


def compose_again(home: Home, case_id: str, progress: Callable[[str], None] | None = None) -> Case:
    """Writes the brief from the stored findings, and the decisions made since. It is not sent again."""
    return run_case(home, briefs.name, _job(), case_id, ("reports", "summary_calls", "report_files"), progress=progress)


def latest_case(home: Home, preset: Preset) -> Case | None:
    """The finished brief of the latest day."""
    done = (case for case in CaseRegister(home).all(briefs.name) if case.has_result)
    return max(
        (case for case in done if case.options["preset"] == preset.name), key=lambda case: case.case_id, default=None
    )


def latest_brief(home: Home, preset: Preset) -> Brief | None:
    case = latest_case(home, preset)
    return stored_brief(open_warehouse(home), home, case) if case else None


@cache
def _job() -> dg.JobDefinition:
    return on_platform(brief_definitions()).resolve_job_def(fx_brief.name)

"""The FX part of the definitions."""

import dagster as dg

from jarvis_assets.defs.fx.retention import retention
from jarvis_assets.defs.fx.watch import watch_definitions
from schedules import fx as fx_schedules
from schedules.retention import retention as retention_schedule


def fx_definitions() -> dg.Definitions:
    return dg.Definitions.merge(
        watch_definitions(), dg.Definitions(jobs=[retention], schedules=[fx_schedules.fx_watch, retention_schedule])
    )

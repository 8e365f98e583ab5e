"""When old records are removed."""

import dagster as dg

retention = dg.ScheduleDefinition(
    name="retention",
    job_name="retention",
    # Several times a day, since a laptop may be asleep at any one of them.
    cron_schedule="40 */6 * * *",
    execution_timezone="UTC",
    default_status=dg.DefaultScheduleStatus.RUNNING,
    description="Removes poll runs and delivered messages after 14 days.",
)

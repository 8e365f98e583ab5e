"""What the platform records about each case's run."""

from pydantic import AwareDatetime

from jarvis_assets.core.records import Row


class GateResult(Row):
    asset: str
    gate: str
    blocking: bool
    offending_rows: int
    checked_at: AwareDatetime


class ReportFile(Row):
    name: str
    """Within the case's report folder."""
    bytes: int
    run_id: str
    started_at: AwareDatetime
    released_at: AwareDatetime

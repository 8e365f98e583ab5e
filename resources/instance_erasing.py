"""Removes a case from Dagster's records, down to the bytes of its SQLite files."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import dagster as dg

from resources.home import Home
from resources.instance import instance_folder

# Other cases still need these rows; what they cache about the last run is rebuilt on demand.
_CACHES = {"asset_keys": ("last_materialization", "cached_status_data")}


def erase_records(instance: dg.DagsterInstance, home: Home, case_id: str) -> None:
    runs = instance.get_runs(dg.RunsFilter(tags={"dagster/partition": case_id}))
    for run in runs:
        instance.delete_run(run.run_id)
    folder = instance_folder(home)
    shards = [folder / "history" / "runs" / f"{run.run_id}.db" for run in runs]
    shared = [folder / "history" / "runs.db", folder / "history" / "runs" / "index.db", *folder.glob("schedules/*.db")]
    for path in filter(Path.exists, [*shared, *shards]):
        _scrub(path, [case_id, json.dumps(case_id).strip('"'), *(run.run_id for run in runs)])
    for path in shards:
        for file in path.parent.glob(f"{path.name}*"):
            # Windows keeps a file that the UI has open; it is empty by now.
            with suppress(PermissionError):
                file.unlink()


def _scrub(path: Path, marks: list[str]) -> None:
    """Ticks, backfills, check results and partition lists all name the case, and outlive `delete_run`."""
    with closing(sqlite3.connect(path, timeout=120, isolation_level=None)) as database:
        for (table,) in database.execute("select name from sqlite_master where type = 'table'").fetchall():
            columns = [row[1] for row in database.execute(f'pragma table_info("{table}")')]
            for column in _CACHES.get(table, columns):
                named = f'exists (select 1 from json_each(?) as mark where instr("{table}"."{column}", mark.value))'
                action = f'update "{table}" set "{column}" = null' if table in _CACHES else f'delete from "{table}"'
                database.execute(f"{action} where {named}", [json.dumps(marks)])
        database.execute("vacuum")
        database.execute("pragma wal_checkpoint(truncate)")

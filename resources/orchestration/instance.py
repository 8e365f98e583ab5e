"""The home's own Dagster instance."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy.exc
import yaml
from filelock import FileLock

from resources.dagster_private.storage import NO_COMPUTE_LOGS, local_storages
from resources.errors import ResourceError
from resources.home.files import write_whole
from resources.home.layout import INSTANCE_MARK, Home
from resources.orchestration.scale_out import ScaleOut, instance_folder
from resources.wording.messages import Message

BATCH_TAG = "jarvis/batch"
HEADER = "# Written by Jarvis on every start. Put your own instance settings in overrides.yaml beside it.\n"


def open_instance(home: Home) -> dg.DagsterInstance:
    folder, scale_out = instance_folder(home), ScaleOut.load(home)
    if scale_out.enabled:
        scale_out.export()
    text = HEADER + yaml.safe_dump(_configuration(folder, scale_out), allow_unicode=True)
    # Processes that start together on a new home would trip over each other's table creation.
    with FileLock(home.folder("locks") / "instance"), storage_faults(folder):
        file = folder / "dagster.yaml"
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            write_whole(file, text.encode())
        if not (folder / INSTANCE_MARK).exists():
            # A first start that was killed may have left tables half made.
            for name in ("history", "schedules"):
                shutil.rmtree(folder / name, ignore_errors=True)
        instance = dg.DagsterInstance.from_config(str(folder))
        if scale_out.enabled or not (folder / INSTANCE_MARK).exists():
            _ = instance.event_log_storage, instance.run_storage, instance.schedule_storage
            (folder / INSTANCE_MARK).touch()
        return instance


@contextmanager
def storage_faults(folder: Path | str) -> Iterator[None]:
    """A full disk or a server that is down, as one message."""
    try:
        yield
    except (sqlalchemy.exc.OperationalError, sqlite3.OperationalError) as error:
        cause = getattr(error, "orig", error)
        raise ResourceError(Message("store.run_records", path=Path(folder), why=str(cause))) from error


def _configuration(folder: Path, scale_out: ScaleOut) -> dict[str, Any]:
    overrides = folder / "overrides.yaml"
    return {
        "telemetry": {"enabled": False},
        "nux": {"enabled": False},
        **(scale_out.instance_configuration() if scale_out.enabled else local_storages(folder)),
        # No asset uses these, and each would be a daemon that looks at every asset for ever.
        "auto_materialize": {"enabled": False, "use_sensors": False},
        "freshness": {"enabled": False},
        "compute_logs": NO_COMPUTE_LOGS,
        "run_coordinator": {
            "module": "dagster",
            "class": "QueuedRunCoordinator",
            "config": {
                "max_concurrent_runs": scale_out.worker_slots + 4 if scale_out.enabled else 4,
                "dequeue_interval_seconds": 2,
                # A batch uses every core itself, and leaves the other slots to single files.
                "tag_concurrency_limits": [{"key": BATCH_TAG, "limit": 1}],
            },
        },
        "retention": {
            "sensor": {"purge_after_days": {"skipped": 1, "success": 14, "failure": 14}},
            "schedule": {"purge_after_days": 14},
        },
    } | (yaml.safe_load(overrides.read_bytes()) or {} if overrides.exists() else {})

"""Dagster's SQLite storages, keeping their connections.

The stock classes build an engine for every statement, checkpoint the file after it, and load every migration whenever
they are opened, which doubles the cost of a review. The files are the same, so the stock classes can open them.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakSet

import sqlalchemy
from dagster import EventLogEntry
from filelock import FileLock

from resources.dagster_private.deferring import deferring_unused
from resources.home.files import move, remove

with deferring_unused():
    from dagster._core.storage.event_log import SqliteEventLogStorage
    from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager
    from dagster._core.storage.runs import SqliteRunStorage
    from dagster._core.storage.schedules import SqliteScheduleStorage
    from dagster._core.storage.sqlite import create_db_conn_string

NO_COMPUTE_LOGS = {"module": NoOpComputeLogManager.__module__, "class": NoOpComputeLogManager.__name__}
"""What a step prints may quote a case, and would outlive its erasure."""
_ENGINES: WeakSet[sqlalchemy.Engine] = WeakSet()


@lru_cache(maxsize=8)
def _engine(url: str) -> sqlalchemy.Engine:
    engine = sqlalchemy.create_engine(url, connect_args={"timeout": 120}, pool_size=1, max_overflow=-1)
    # With a write-ahead log this is still safe against power loss.
    sqlalchemy.event.listen(engine, "connect", lambda connection, _: connection.execute("pragma synchronous = normal"))
    _ENGINES.add(engine)
    return engine


def drop_connections() -> None:
    """A kept connection would go on reading a file that has been deleted, even once another has its name."""
    for engine in list(_ENGINES):
        engine.dispose()


def local_storages(folder: Path) -> dict[str, Any]:
    """For dagster.yaml. The folders are those that Dagster would choose."""
    return {
        key: {"module": __name__, "class": storage.__name__, "config": {"base_dir": str(base)}}
        for key, storage, base in [
            ("run_storage", RunStorage, folder / "history"),
            ("event_log_storage", EventLogStorage, folder / "history" / "runs"),
            ("schedule_storage", ScheduleStorage, folder / "schedules"),
        ]
    }


class RunStorage(SqliteRunStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "RunStorage":
        if not Path(config_value["base_dir"], "runs.db").exists():
            SqliteRunStorage.from_local(config_value["base_dir"])
        return cls(create_db_conn_string(config_value["base_dir"], "runs"), inst_data)

    def connect(self) -> Any:
        return _engine(self._conn_string).begin()


class ScheduleStorage(SqliteScheduleStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "ScheduleStorage":
        if not Path(config_value["base_dir"], "schedules.db").exists():
            SqliteScheduleStorage.from_local(config_value["base_dir"])
        return cls(create_db_conn_string(config_value["base_dir"], "schedules"), inst_data)

    def connect(self) -> Any:
        return _engine(self._conn_string).begin()


class EventLogStorage(SqliteEventLogStorage):
    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "EventLogStorage":
        return cls(inst_data=inst_data, **config_value)

    @contextmanager
    def _connect(self, shard: str) -> Iterator[sqlalchemy.Connection]:
        with self._db_lock:
            engine = _engine(self.conn_string_for_shard(shard))
            if shard not in self._initialized_dbs:
                if not Path(self.path_for_shard(shard)).exists():
                    self._create_like_index(Path(self.path_for_shard(shard)))
                self._initialized_dbs.add(shard)
            with engine.begin() as connection:
                yield connection

    def has_table(self, table_name: str) -> bool:
        return table_name in self._index_tables

    def _has_asset_key_index_cols_on_connection(self, conn: sqlalchemy.Connection) -> bool:
        """Dagster asks for each asset event. Every home was made after these columns were added."""
        return True

    @cached_property
    def _index_tables(self) -> list[str]:
        return sqlalchemy.inspect(_engine(self.conn_string_for_shard("index"))).get_table_names()

    def _create_like_index(self, path: Path) -> None:
        """Each run has a file with the index's tables. Asking Alembic for them would load every migration."""
        with closing(sqlite3.connect(self.path_for_shard("index"), timeout=120)) as index:
            tables = index.execute("select sql from sqlite_master where sql is not null and name not like 'sqlite%'")
            script = ";".join(statement for (statement,) in tables)
            (revision,) = index.execute("select version_num from alembic_version").fetchone()
        partial = path.with_name(f"{uuid4().hex}.partial")
        with closing(sqlite3.connect(partial, isolation_level=None)) as shard:
            shard.executescript(f"pragma synchronous = off; begin; {script}; commit")
            shard.executescript(f"insert into alembic_version values ('{revision}'); pragma journal_mode = wal")
        with FileLock(path.with_name("shards.lock")):
            if path.exists():
                remove(partial)
            else:
                move(partial, path)

    def store_event(self, event: EventLogEntry) -> None:
        super().store_event(event)
        # The UI follows a run by watching this file, which a write to its log leaves untouched.
        os.utime(self.path_for_shard(event.run_id))

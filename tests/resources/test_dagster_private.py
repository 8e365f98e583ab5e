"""What Jarvis assumes of Dagster's insides. tests/journeys/test_daemon.py covers the server that is built from them."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

import dagster as dg
import sqlalchemy
import yaml

import resources
from resources.dagster_private.erasing import _CACHES
from resources.orchestration.instance import open_instance

ROOT = Path(resources.__file__).parents[1]
PRIVATE = re.compile(
    r"\b(?:dagster\w*|dg)(?:\.\w+)*(?:\.| import )_[a-z]|\b(?:from|import) dagster_(?:webserver|graphql|shared)"
)


@dg.job
def tiny():
    dg.op(name="nothing")(lambda: None)()


def layout(file):
    with closing(sqlite3.connect(file)) as database:
        statements = database.execute("select sql from sqlite_master where sql is not null").fetchall()
        return sorted(statements), database.execute("select * from alembic_version").fetchall()


def test_private_names_are_used_in_one_package():
    packages = ("jarvis_assets", "resources", "sensors", "schedules", "dbt_like_sql", "evals")
    sources = [path for package in packages for path in (ROOT / package).rglob("*.py")]
    users = {path.parent for path in sources if PRIVATE.search(path.read_text(encoding="utf-8"))}
    assert users == {ROOT / "resources" / "dagster_private"}
    for path in users.pop().glob("*.py"):
        import_module(f"resources.dagster_private.{path.stem}")


def test_the_event_log_keeps_its_connections_and_writes_the_stock_files(home, tmp_path):
    opened = []

    def note(connection, _):
        opened.append(connection.execute("pragma database_list").fetchone()[2])

    with open_instance(home) as instance, dg.DagsterInstance.local_temp(str(tmp_path)) as stock:
        sqlalchemy.event.listen(sqlalchemy.pool.Pool, "connect", note)
        ours = tiny.execute_in_process(instance=instance).run_id
        sqlalchemy.event.remove(sqlalchemy.pool.Pool, "connect", note)
        theirs = tiny.execute_in_process(instance=stock).run_id
        shard = instance.event_log_storage.path_for_shard(ours)
        assert opened.count(shard) == 1
        assert layout(shard) == layout(stock.event_log_storage.path_for_shard(theirs))
        assert len(instance.all_logs(ours)) == len(stock.all_logs(theirs))

    with closing(sqlite3.connect(Path(shard).with_name("index.db"))) as index:
        for table, cached in _CACHES.items():
            assert set(cached) < {row[1] for row in index.execute(f"pragma table_info({table})")}


def test_stock_dagster_opens_a_home_whose_configuration_the_first_release_wrote(home):
    with open_instance(home) as instance:
        earlier, folder = tiny.execute_in_process(instance=instance).run_id, Path(instance.root_directory)
    storages = [
        ("run_storage", "RunStorage", "history"),
        ("schedule_storage", "ScheduleStorage", "schedules"),
        ("event_log_storage", "EventLogStorage", "history/runs"),
    ]
    released = {
        key: {"module": "resources.instance_storage", "class": name, "config": {"base_dir": str(folder / path)}}
        for key, name, path in storages
    }
    (folder / "dagster.yaml").write_text(yaml.safe_dump(released))
    with dg.DagsterInstance.from_config(str(folder)) as instance:
        assert tiny.execute_in_process(instance=instance).success
        assert instance.get_runs_count() == 2 and instance.all_logs(earlier)
        assert instance.all_instigator_state() == []


def test_deferred_imports_stay_unloaded_in_a_run_and_work_when_used(home):
    open_instance(home).dispose()
    script = """
import sys
import dagster as dg
from resources.home.layout import Home
from resources.orchestration.instance import open_instance

with open_instance(Home.current()) as instance:
    assert dg.materialize([dg.asset(name="one")(lambda: 1)], instance=instance).success
    assert not {"alembic", "dagster._daemon.freshness"} & sys.modules.keys()
    stored, newest = instance.run_storage.alembic_version()
    assert stored == newest and "alembic" in sys.modules
    instance.upgrade()
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)

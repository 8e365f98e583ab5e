"""How the cost of tender review grows with the batch, the cores, the document and the warehouse.

python -m evals.bulk {once,batch,cores,size,writer} [--tenders FOLDER_OF_DOCX] [--count N]
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from evals.measuring import baseline_cost, cost_of
from evals.tender_copies import distinct_copies, enlarged, tenders_in
from evals.tender_speed import cpu_seconds, read_and_review
from jarvis_assets.store.catalog import open_warehouse
from jarvis_assets.tender.library import load_library
from resources.cases.register import CaseRegister
from resources.home.layout import Home
from resources.models.ocr import Ocr
from resources.warehouse.remote import pack, unpack

Figures = dict[str, float]


def once(originals: list[Path], count: int, scratch: Path) -> Figures:
    """Each tender once, against one baseline process that reads them all, and against one for each."""
    home = _used_home(originals, scratch)
    files = distinct_copies(originals, len(originals), scratch / "batch")
    together, library = baseline_cost(*files), load_library()
    cost = cost_of(home, "review", "--each", *files, "--out", scratch / "out")
    apart = sum(baseline_cost(file).cpu_seconds for file in files)
    # What is left with no start-up, Dagster, warehouse, notes or exports.
    bare = sum(cpu_seconds(read_and_review, file, library, Ocr.load(Home(home))) for file in files)
    return {
        "tenders": len(files),
        "wall_seconds": cost.wall_seconds,
        "cpu_seconds": cost.cpu_seconds,
        "baseline_cpu_seconds": together.cpu_seconds,
        "batch_to_baseline": cost.wall_seconds / together.wall_seconds,
        "batch_to_baseline_cpu": cost.cpu_seconds / together.cpu_seconds,
        "reading_and_rules_to_baseline_cpu": bare / together.cpu_seconds,
        "batch_to_a_baseline_each_cpu": cost.cpu_seconds / apart,
    }


def batch(originals: list[Path], count: int, scratch: Path) -> Figures:
    """Also the same tenders alone, as the first cases of a home and again after its thousandth."""
    home = _used_home(originals, scratch)

    def alone(name: str) -> float:
        return mean(
            cost_of(home, "review", file).cpu_seconds
            for file in distinct_copies(originals, len(originals), scratch / name)
        )

    first = alone("first")
    files = distinct_copies(originals, count, scratch / "batch")
    cost = cost_of(home, "review", "--each", *files, "--out", scratch / "out")
    quarter = len(cost.megabytes) // 4
    _copy_cases_up_to(Home(home), 1000)
    return {
        "cpu_seconds_alone": first,
        "cpu_seconds_in_batch": cost.cpu_seconds / count,
        "batch_to_alone": cost.cpu_seconds / count / first,
        "megabytes_second_quarter": max(cost.megabytes[quarter : 2 * quarter]),
        "megabytes_last_quarter": max(cost.megabytes[-quarter:]),
        "thousandth_to_first": alone("last") / first,
        "warehouse_megabytes": Home(home).warehouse_file.stat().st_size / 1e6,
    }


def _copy_cases_up_to(home: Home, total: int) -> None:
    """Repeats the reviewed cases' rows under new ids. With --count 1000 there is nothing left to copy."""
    store, case_ids = open_warehouse(home), [case.case_id for case in CaseRegister(home).all()]
    for done in range(len(case_ids), total, len(case_ids)):
        with store.transaction() as connection:
            for table in store.catalog.by_case("tender"):
                copies = f"select * replace (case_id || '-{done}' as case_id) from {table} where case_id in ?"
                connection.execute(f"insert into {table} {copies}", [case_ids[: total - done]])


def cores(originals: list[Path], count: int, scratch: Path) -> Figures:
    home = _used_home(originals, scratch)
    one, two = (
        cost_of(home, "review", "--each", *files, "--out", scratch / "out", "--workers", workers)
        for workers in (1, 2)
        for files in [distinct_copies(originals, count, scratch / f"for-{workers}")]
    )
    alone = mean(
        cost_of(home, "review", file).cpu_seconds for file in distinct_copies(originals, len(originals), scratch / "a")
    )
    return {
        "wall_seconds_one": one.wall_seconds,
        "wall_seconds_two": two.wall_seconds,
        "speed_up": one.wall_seconds / two.wall_seconds,
        "batch_to_alone_one": one.cpu_seconds / count / alone,
        "batch_to_alone_two": two.cpu_seconds / count / alone,
    }


def size(originals: list[Path], count: int, scratch: Path) -> Figures:
    home, typical = _used_home(originals, scratch), originals[len(originals) // 2]
    usual, large = (cost_of(home, "review", enlarged(typical, times, scratch / f"{times}.docx")) for times in (1, 10))
    return {"ratio": large.cpu_seconds / usual.cpu_seconds, "megabytes_large": max(large.megabytes)}


def writer(originals: list[Path], count: int, scratch: Path) -> Figures:
    """What the one writer does for each case of the workers': a check-out and a check-in."""
    home = Home(_used_home(originals, scratch))
    store, (case,) = open_warehouse(home), CaseRegister(home).all()
    tables = [str(table) for table in store.catalog.by_case("tender")]
    with store.connect() as connection:
        pack(connection, "warehouse", scratch / "reviewed", tables, [case.case_id])
    started = time.perf_counter()
    for number in range(count):
        with store.connect() as connection:
            pack(connection, "warehouse", scratch / f"out-{number}", tables, ["a new case"])
        with store.connect() as connection:
            unpack(connection, scratch / "reviewed", "warehouse", tables, [case.case_id])
    return {"cases_per_second": count / (time.perf_counter() - started)}


def _used_home(originals: list[Path], scratch: Path) -> Path:
    cost_of(scratch / "home", "review", originals[len(originals) // 2])
    return scratch / "home"


def main() -> None:
    tasks: dict[str, Callable[[list[Path], int, Path], Figures]] = {
        task.__name__: task for task in (once, batch, cores, size, writer)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--tenders", type=Path, help="Default: the fictional samples.")
    parser.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        originals = sorted(tenders_in(arguments.tenders, scratch), key=lambda path: path.stat().st_size)
        figures = tasks[arguments.task](originals, arguments.count, scratch)
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()

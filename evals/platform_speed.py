"""What `jarvis up` costs while idle, and how long an upload takes to show its findings, against `jarvis review`.

python -m evals.platform_speed [--tenders FOLDER_OF_DOCX] [--idle-seconds N]
"""

import argparse
import json
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import httpx
import psutil

from evals.measuring import cost_of, start_jarvis
from evals.tender_copies import distinct_copies, median_tender, tenders_in

REPEATS = 15
SETTLING_SECONDS = 30
POLL_SECONDS = 0.1
"""As the case's page does."""


@contextmanager
def running(home: Path) -> Iterator[tuple[psutil.Process, httpx.Client, str]]:
    """The process, a client of its desk, and the address of its Dagster UI."""
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        port, desk_port = first.getsockname()[1], second.getsockname()[1]
    process = start_jarvis(home, ["up", "--port", port, "--desk-port", desk_port])
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{desk_port}", trust_env=False, timeout=600) as desk:
            while not _answers(desk):
                if process.poll() is not None:
                    raise SystemExit(f"jarvis up exited with {process.returncode}")
                time.sleep(0.5)
            desk.headers["Authorization"] = f"Bearer {(home / 'access-key').read_text()}"
            yield psutil.Process(process.pid), desk, f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def _answers(desk: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return desk.get("/ready").is_success
    return False


def usage(root: psutil.Process) -> tuple[float, float]:
    """CPU seconds so far, ended children's included, and resident megabytes, with shared pages counted each time."""
    seconds = megabytes = 0.0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
            megabytes += process.memory_info().rss / 1e6
    return seconds, megabytes


def idle(root: psutil.Process, seconds: float) -> dict[str, float]:
    """Schedules stay on, so a poll of the rates that falls in the time is counted."""
    before, started, megabytes = usage(root)[0], time.perf_counter(), []
    while time.perf_counter() - started < seconds:
        time.sleep(2)
        megabytes.append(usage(root)[1])
    percent = 100 * (usage(root)[0] - before) / (time.perf_counter() - started)
    return {"idle_percent_of_a_core": percent, "idle_megabytes": median(megabytes)}


def upload(root: psutil.Process, desk: httpx.Client, file: Path) -> tuple[float, float]:
    """Wall and CPU seconds from sending the file until a page that lists its findings has arrived."""
    before, started = usage(root)[0], time.perf_counter()
    address = desk.post("/tenders", files={"files": (file.name, file.read_bytes())}).headers["location"]
    while "data-live" in desk.get(address, headers={"X-Live": "1"}).raise_for_status().text:
        time.sleep(POLL_SECONDS)
    if 'id="findings"' not in desk.get(address).text:
        raise SystemExit(f"{file.name}: the desk shows no review")
    return time.perf_counter() - started, usage(root)[0] - before


def measure(typical: Path, scratch: Path, idle_seconds: float) -> dict[str, float]:
    home, alone_home = scratch / "home", scratch / "alone"
    first, *files = distinct_copies([typical], REPEATS + 1, scratch / "copies")
    for each in (home, alone_home):
        cost_of(each, "review", first)
    with running(home) as (root, desk, dagster_url):
        time.sleep(SETTLING_SECONDS)
        figures = idle(root, idle_seconds)
        print(figures, file=sys.stderr)
        desk.get("/").raise_for_status()
        figures["megabytes_with_the_desk_open"] = usage(root)[1]
        uploads, alone = [], []
        for file in files:
            alone.append(cost_of(alone_home, "review", file))
            uploads.append(upload(root, desk, file))
            print(f"alone {alone[-1].wall_seconds:.2f} s\tupload {uploads[-1][0]:.2f} s", file=sys.stderr)
            time.sleep(2)
        figures["megabytes_after_uploads"] = usage(root)[1]
        desk.post(f"{dagster_url}/graphql", json={"query": "{assetNodes {id}}"}).raise_for_status()
        figures["megabytes_with_dagster_ui"] = usage(root)[1]
    wall, cpu = map(median, zip(*uploads, strict=True))
    return figures | {
        "upload_seconds": wall,
        "first_upload_seconds": uploads[0][0],
        "upload_to_review": wall / median(cost.wall_seconds for cost in alone),
        "upload_to_review_cpu": cpu / median(cost.cpu_seconds for cost in alone),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tenders", type=Path, help="Default: the fictional samples.")
    parser.add_argument("--idle-seconds", type=float, default=120, help="900 covers every schedule's turn.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        figures = measure(median_tender(tenders_in(arguments.tenders, scratch)), scratch, arguments.idle_seconds)
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()

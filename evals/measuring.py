"""CPU time and memory of a command and all that it starts."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    megabytes: list[float]
    """The largest process, sampled ten times a second."""


def start_jarvis(home: Path, arguments: Sequence[object]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "jarvis_assets", *map(str, arguments)],
        env={**os.environ, "JARVIS_HOME": str(home), "JARVIS_OFFLINE": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def cost_of(home: Path, *arguments: object) -> Cost:
    """Children's CPU time is counted on Linux and macOS only."""
    before, started = os.times(), time.perf_counter()
    process = start_jarvis(home, arguments)
    megabytes, root = [], psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.Error):
            megabytes.append(max(each.memory_info().rss for each in [root, *root.children(recursive=True)]) / 1e6)
        time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"jarvis {arguments[0]} exited with {process.returncode}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(cpu, time.perf_counter() - started, megabytes)

"""Reading plus all rules, against opening the same file with python-docx; and `jarvis review` against the baseline.

python -m evals.tender_speed [FOLDER_OF_DOCX]
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from evals.baseline import characters_in
from evals.measuring import baseline_cost, cost_of
from evals.tender_copies import distinct_copies, median_tender, tenders_in
from jarvis_assets.documents.evidence import chunks_of, source_of
from jarvis_assets.documents.reading import read_documents
from jarvis_assets.tender.chain import judge_tender
from jarvis_assets.tender.library import Library, load_library
from resources.models.ocr import Ocr

REPEATS, COMMAND_REPEATS = 3, 15


def read_and_review(path: Path, library: Library, ocr: Ocr | None = None) -> int:
    (document,) = read_documents(path, ocr=ocr)
    source, chunks = source_of("tender", "speed", document), chunks_of("tender", "speed", document)
    return len(judge_tender([source], chunks, library, today=datetime.now(UTC).date()).verdicts)


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def measure(files: list[Path], scratch: Path) -> dict[str, float]:
    """Both sides run warm and in turn, and each counts its best of three."""
    library = load_library()
    timings = {}
    for path in files:
        pairs = [
            (cpu_seconds(characters_in, path), cpu_seconds(read_and_review, path, library)) for _ in range(REPEATS)
        ]
        timings[path] = base, ours = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
        print(f"{path.name}\tpython-docx {base:.3f} s\tJarvis {ours:.3f} s\t{ours / base:.1f}x", file=sys.stderr)
    typical = median_tender(files)
    first, *copies = distinct_copies([typical], COMMAND_REPEATS + 1, scratch)
    # The first run creates the home, which happens once in its life.
    new_home = cost_of(scratch / "home", "review", first)
    runs = [(baseline_cost(copy), cost_of(scratch / "home", "review", copy)) for copy in copies]
    print(f"The median tender is {typical.name}", file=sys.stderr)
    return {
        "tenders": len(files),
        "median_ratio_to_python_docx": round(median(ours / base for base, ours in timings.values()), 2),
        "median_python_docx_seconds": round(median(base for base, _ in timings.values()), 3),
        "command_to_baseline": round(median(ours.wall_seconds / base.wall_seconds for base, ours in runs), 2),
        "command_to_baseline_cpu": round(median(ours.cpu_seconds / base.cpu_seconds for base, ours in runs), 2),
        "command_cpu_seconds": round(median(ours.cpu_seconds for _, ours in runs), 2),
        "command_cpu_seconds_new_home": round(new_home.cpu_seconds, 2),
        "command_megabytes": round(max(max(ours.megabytes) for _, ours in runs)),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        files = tenders_in(Path(sys.argv[1]) if sys.argv[1:] else None, scratch)
        print(json.dumps(measure(files, scratch)))


if __name__ == "__main__":
    main()

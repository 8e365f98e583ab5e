"""Reading plus all rules, against opening the same file with python-docx; and `jarvis review` from start to PDF.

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

import docx

from evals.measuring import cost_of
from evals.tender_copies import distinct_copies
from jarvis_assets.documents.evidence import chunks_of, source_of
from jarvis_assets.documents.reading import read_documents
from jarvis_assets.samples.tender import write_tender_samples
from jarvis_assets.tender.chain import judge_tender
from jarvis_assets.tender.library import Library, load_library

REPEATS = 3


def baseline(path: Path) -> int:
    document = docx.Document(str(path))
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    return sum(len(paragraph.text) for paragraph in document.paragraphs) + sum(len(cell.text) for cell in cells)


def read_and_review(path: Path, library: Library) -> int:
    (document,) = read_documents(path)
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
        pairs = [(cpu_seconds(baseline, path), cpu_seconds(read_and_review, path, library)) for _ in range(REPEATS)]
        timings[path] = base, ours = min(pair[0] for pair in pairs), min(pair[1] for pair in pairs)
        print(f"{path.name}\tpython-docx {base:.3f} s\tJarvis {ours:.3f} s\t{ours / base:.1f}x", file=sys.stderr)
    typical = sorted(files, key=lambda path: timings[path][1])[len(files) // 2]
    # The first run creates the home, which happens once in its life.
    costs = [cost_of(scratch / "home", "review", copy) for copy in distinct_copies([typical], REPEATS + 1, scratch)][1:]
    return {
        "tenders": len(files),
        "median_ratio_to_python_docx": round(median(ours / base for base, ours in timings.values()), 2),
        "median_python_docx_seconds": round(median(base for base, _ in timings.values()), 3),
        "command_cpu_seconds": round(median(cost.cpu_seconds for cost in costs), 2),
        "command_megabytes": round(max(max(cost.megabytes) for cost in costs)),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        files = sorted(Path(sys.argv[1]).glob("*.docx")) if sys.argv[1:] else list(write_tender_samples(scratch))
        print(json.dumps(measure(files, scratch)))


if __name__ == "__main__":
    main()

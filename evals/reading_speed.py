"""CPU cost of reading, as a ratio to a plain library's pass over the same file in the same run.

python -m evals.reading_speed FOLDER
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import docx
import pypdf

from jarvis_assets.documents.evidence import chunks_of
from jarvis_assets.documents.reading import read_documents

_ROUNDS = 3


def plain_pass(path: Path) -> list[str]:
    if path.suffix == ".pdf":
        return [page.extract_text() for page in pypdf.PdfReader(path).pages]
    document = docx.Document(str(path))
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    return [paragraph.text for paragraph in document.paragraphs] + [cell.text for cell in cells]


def to_chunks(path: Path, cache: Path | None = None) -> int:
    return sum(len(chunks_of("tender", "case", document)) for document in read_documents(path, cache=cache))


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    costs = []
    for _ in range(_ROUNDS):
        start = time.process_time()
        work(*arguments)
        costs.append(time.process_time() - start)
    return min(costs)


def main(folder: Path) -> None:
    for suffix in (".docx", ".pdf"):
        rows = []
        for path in sorted(folder.glob(f"*{suffix}")):
            with TemporaryDirectory() as cache:
                cached = cpu_seconds(to_chunks, path, Path(cache))
            baseline, reading = cpu_seconds(plain_pass, path), cpu_seconds(to_chunks, path)
            rows.append((baseline, reading, reading / baseline, cached))
            print(
                "{:<12} baseline {:.3f} s  reading {:.3f} s  ratio {:.2f}  cached {:.3f} s".format(path.name, *rows[-1])
            )
        if rows:
            medians = map(median, zip(*rows, strict=True))
            print(
                "{:<12} baseline {:.3f} s  reading {:.3f} s  ratio {:.2f}  cached {:.3f} s".format("median", *medians)
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Scores tender review on a labelled benchmark, with its seen and held-out parts apart.

    python -m evals.tender_quality BENCHMARK SCORER [--results DIR] [--misses]

SCORER is the benchmark's own score_tender.py. It runs `jarvis review --each` and does all the counting.
"""

import argparse
import contextlib
import io
import json
import runpy
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

HELD_OUT_DOCUMENTS = {"t02", "t05", "t08", "t09", "t11", "t14"}
PARTS: dict[str, Callable[[str], bool]] = {
    "seen": lambda stem: not is_held_out(stem),
    "held_out": lambda stem: is_held_out(stem),
    "whole": lambda stem: True,
}


def is_held_out(stem: str) -> bool:
    """A third of the documents, and the clauses whose number is divisible by three."""
    return stem in HELD_OUT_DOCUMENTS or (stem.startswith("c") and int(stem[1:]) % 3 == 0)


def measure(benchmark: Path, scorer: dict[str, Any], results: Path) -> dict[str, dict[str, Any]]:
    labels, clauses = scorer["rows"](benchmark / "labels.jsonl"), scorer["rows"](benchmark / "clauses.jsonl")
    documents = sorted((benchmark / "docs").iterdir())
    (results / "clauses").mkdir(parents=True, exist_ok=True)
    wrapped = [results / "clauses" / f"{clause['id']}.txt" for clause in clauses]
    for clause, file in zip(clauses, wrapped, strict=True):
        file.write_text(scorer["as_tender"](clause), encoding="utf-8")
    reviews = scorer["review"](documents + wrapped, results)

    figures = {}
    for part, includes in PARTS.items():
        print(f"--- {part}")
        found = {stem: findings or [] for stem, findings in reviews.items() if includes(stem)}
        own_labels = [label for label in labels if includes(Path(label["doc"]).stem)]
        own_clauses = [clause for clause in clauses if includes(clause["id"])]
        figures[part] = {
            "labels": len(own_labels),
            "clauses": len(own_clauses),
            **scorer["score_documents"](
                own_labels, {file.stem: found[file.stem] for file in documents if includes(file.stem)}
            ),
            **scorer["score_clauses"](own_clauses, found),
            "not_reviewed": sum(reviews[stem] is None for stem in found),
        }
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmark", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--results", type=Path, help="keep the reviews here, and reuse those already there")
    parser.add_argument("--misses", action="store_true", help="list misses and false alarms, held-out ones too")
    arguments = parser.parse_args()
    scorer = runpy.run_path(str(arguments.scorer))
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(sys.stderr if arguments.misses else io.StringIO()),
    ):
        figures = measure(arguments.benchmark, scorer, arguments.results or Path(folder))
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()

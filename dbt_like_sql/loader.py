"""Finds the SQL models and gates, and resolves their references.

A file is one `select`. Its name is the asset's or check's name and its first comment the description.
`ref('stg_claims')` names a model, `ref('tender', 'facts')` a table, and `united('claims', 'columns')` selects the
columns from every workflow's table for a concept, with the workflow's name in front.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import takewhile
from pathlib import Path

Name = tuple[str, str]
"""A schema and a table or view in it."""

_CALL = re.compile(r"\{\{\s*(ref|united)\(\s*'(\w+)'\s*(?:,\s*'([^']+)'\s*)?\)\s*\}\}")


@dataclass(frozen=True)
class Query:
    folder: str
    name: str
    template: str

    @property
    def description(self) -> str:
        comment = takewhile(lambda line: line.startswith("--"), self.template.splitlines())
        return " ".join(line.removeprefix("--").strip() for line in comment)

    def parents(self, concepts: Mapping[str, list[Name]]) -> list[Name]:
        calls = _CALL.finditer(self.template)
        return list(dict.fromkeys(name for call in calls for name in _named_by(call, concepts)))

    def tables(self, concepts: Mapping[str, list[Name]]) -> set[str]:
        """Those that it reads, directly or through models."""
        read = set()
        for schema, name in self.parents(concepts):
            is_model = name in models() and models()[name].folder == schema
            read |= models()[name].tables(concepts) if is_model else {f"{schema}.{name}"}
        return read

    def sql(self, concepts: Mapping[str, list[Name]]) -> str:
        def expand(call: re.Match[str]) -> str:
            names = _named_by(call, concepts)
            if call[1] == "ref":
                return ".".join(names[0])
            selects = (f"select '{schema}' as workflow, {call[3]} from {schema}.{name}" for schema, name in names)
            return "\nunion all\n".join(selects)

        return _CALL.sub(expand, self.template)


def _named_by(call: re.Match[str], concepts: Mapping[str, list[Name]]) -> list[Name]:
    if call[1] == "united":
        return concepts.get(call[2], [("", call[2])])
    return [(call[2], call[3]) if call[3] else (models()[call[2]].folder, call[2])]


def _load(*folders: str) -> dict[str, Query]:
    paths = (path for folder in folders for path in sorted((Path(__file__).parent / folder).glob("*.sql")))
    return {path.stem: Query(path.parent.name, path.stem, path.read_text(encoding="utf-8")) for path in paths}


@cache
def models() -> dict[str, Query]:
    return _load("staging", "marts")


@cache
def checks() -> dict[str, Query]:
    return _load("checks")


def buildable(queries: Iterable[Query], concepts: Mapping[str, list[Name]]) -> list[Query]:
    """The models that the given tables can feed, each after those it reads."""
    by_name = {(query.folder, query.name): query for query in queries}
    parents = {name: query.parents(concepts) for name, query in by_name.items()}
    present = {name for names in concepts.values() for name in names}
    ordered = []
    for name in TopologicalSorter(parents).static_order():
        if name in by_name and present.issuperset(parents[name]):
            present.add(name)
            ordered.append(by_name[name])
    return ordered

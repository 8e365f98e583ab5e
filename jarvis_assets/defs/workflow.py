"""What the three graphs share: assets as tables by case, gates as asset checks, and releasing report files."""

import inspect
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import dagster as dg

from jarvis_assets.core.audit import ReportFile
from jarvis_assets.defs.case_runs import CaseRun, case_run, noting_faults
from jarvis_assets.defs.gates import Gate, Rows, refusal, run_gates
from jarvis_assets.store.tables import CaseTables
from resources.cases.publishing import releasing
from resources.cases.register import Status
from resources.warehouse.io_manager import TableIOManager, markdown_table, table_metadata
from resources.warehouse.tables import Table

Run = dg.ResourceParam[CaseRun]
"""The type of an asset's `<workflow>_run` parameter."""

SHOWN_ROWS = 20

# Checks on partitions are a preview feature; Dagster is pinned for that reason.
warnings.filterwarnings("ignore", category=dg.PreviewWarning)


@dataclass(frozen=True)
class Workflow:
    tables: CaseTables
    partitions: dg.DynamicPartitionsDefinition
    """A partition key is a case id."""
    gates: Sequence[Gate]
    drafted: bool = False
    """Whether a run stores the whole case in one transaction, instead of each asset as it finishes."""

    @property
    def name(self) -> str:
        return self.tables.schema

    def key(self, table: str) -> dg.AssetKey:
        return dg.AssetKey([self.name, table])

    def asset(self, **options: Any) -> Callable[[Callable[..., Any]], dg.AssetsDefinition]:
        """The function's name is its table. Parameters named after the workflow's tables are its inputs."""

        def define(function: Callable[..., Any]) -> dg.AssetsDefinition:
            settings: dict[str, Any] = self._table_settings(function.__name__) | {
                "kinds": {"duckdb"},
                "ins": self._inputs(function),
            }
            return dg.asset(key_prefix=self.name, partitions_def=self.partitions, **settings | options)(
                noting_faults(function)
            )

        return define

    def multi_asset(
        self, tables: dict[str, str], *, code_version: str | None = None, **options: Any
    ) -> Callable[[Callable[..., Any]], dg.AssetsDefinition]:
        """Takes tables with their descriptions; the function returns a list of rows for each, in that order."""
        outs = {
            name: dg.AssetOut(
                key=self.key(name),
                description=description,
                code_version=code_version,
                kinds={"duckdb"},
                **self._table_settings(name),
            )
            for name, description in tables.items()
        }

        def define(function: Callable[..., Any]) -> dg.AssetsDefinition:
            settings: dict[str, Any] = {"name": f"{self.name}__{function.__name__}", "ins": self._inputs(function)}
            return dg.multi_asset(outs=outs, partitions_def=self.partitions, **settings | options)(
                noting_faults(function)
            )

        return define

    def definitions(self) -> dg.Definitions:
        """The gates as asset checks, the table of their results, and the resources that the assets need."""
        results = ledger(
            self.tables.gate_results, "One row for each gate, as it last ran on a case. The checks write it."
        )
        return dg.Definitions(assets=[results], asset_checks=self.checks(), resources=self.resources())

    def checks(self) -> list[dg.AssetChecksDefinition]:
        by_asset = groupby(sorted(self.gates, key=lambda gate: gate.asset), key=lambda gate: gate.asset)
        return [self._checks_on(asset, list(gates)) for asset, gates in by_asset]

    def resources(self) -> dict[str, object]:
        @dg.resource(required_resource_keys={"home"}, description="The case that this run works on.")
        def run(context: dg.InitResourceContext) -> Iterator[CaseRun]:
            with case_run(context, self.tables, drafted=self.drafted) as held:
                yield held

        @dg.io_manager(required_resource_keys={f"{self.name}_run"}, description="Rows as a typed DuckDB table.")
        def tables(context: dg.InitResourceContext) -> TableIOManager:
            held: CaseRun = getattr(context.resources, f"{self.name}_run")
            return TableIOManager(held.store, held.note_stored)

        return {f"{self.name}_run": run, f"{self.name}_tables": tables}

    def enforce_gates(self, run: CaseRun) -> None:
        """Dagster blocks downstream assets only within one run, so whatever releases or delivers asks again."""
        if reason := refusal(run_gates(run, self.tables, [gate for gate in self.gates if gate.blocking])):
            raise dg.Failure(str(reason), allow_retries=False)

    def release(self, run: CaseRun, write: Callable[[Path], object], *, final: bool = True) -> list[ReportFile]:
        """Lets `write` fill the case's report folder, if the gates allow. The case is then done, if this is `final`."""
        self.enforce_gates(run)
        with releasing(run.home, run.case) as folder:
            write(folder)
            now = datetime.now(UTC)
            files = [
                ReportFile(
                    case_id=run.case_id,
                    name=path.relative_to(folder).as_posix(),
                    bytes=path.stat().st_size,
                    run_id=run.case.run_id or "",
                    started_at=run.case.started_at or now,
                    released_at=now,
                )
                for path in sorted(folder.rglob("*"))
                if path.is_file()
            ]
            run.store.replace(self.tables.report_files, run.case_id, files)
            run.commit()
        if final:
            run.update(status=Status.DONE)
        return files

    def _table_settings(self, name: str) -> dict[str, Any]:
        metadata = table_metadata(getattr(self.tables, name))
        return {"group_name": self.name, "io_manager_key": f"{self.name}_tables", "metadata": metadata}

    def _inputs(self, function: Callable[..., Any]) -> dict[str, dg.AssetIn]:
        names = inspect.signature(function).parameters
        return {table.name: dg.AssetIn(self.key(table.name)) for table in self.tables.all() if table.name in names}

    def _checks_on(self, asset: str, gates: list[Gate]) -> dg.AssetChecksDefinition:
        specs = [
            dg.AssetCheckSpec(
                gate.name,
                asset=self.key(asset),
                description=gate.description,
                blocking=gate.blocking,
                partitions_def=self.partitions,
            )
            for gate in gates
        ]

        @dg.multi_asset_check(
            name=f"{self.name}__{asset}_gates", specs=specs, required_resource_keys={f"{self.name}_run"}
        )
        def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
            run: CaseRun = getattr(context.resources, f"{self.name}_run")
            found = run_gates(run, self.tables, gates)
            run.withheld = run.withheld or refusal(found)
            for gate, rows in found.items():
                yield check_result(gate, rows, self.key(asset))

        return check


def check_result(gate: Gate, rows: Rows, asset: dg.AssetKey) -> dg.AssetCheckResult:
    named = {"rows": dg.MetadataValue.md(markdown_table(rows[:SHOWN_ROWS]))} if rows else {}
    return dg.AssetCheckResult(
        passed=not rows,
        asset_key=asset,
        check_name=gate.name,
        severity=dg.AssetCheckSeverity.ERROR if gate.blocking else dg.AssetCheckSeverity.WARN,
        metadata={"offending_rows": len(rows), **named},
    )


def ledger(table: Table[Any], description: str, group: str = "audit") -> dg.AssetSpec:
    """A table that no asset of its own writes."""
    return dg.AssetSpec(
        [table.schema, table.name], description=description, group_name=group, metadata=table_metadata(table)
    )

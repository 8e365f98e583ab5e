"""Each gate passes on a real review, and names the row once a fault is planted in it."""

import re
import shutil
from datetime import UTC, datetime

import dagster as dg
import pytest

from dbt_like_sql.loader import checks
from jarvis_assets.defs.case_runs import CaseRun
from jarvis_assets.defs.platform import on_platform, run_job
from jarvis_assets.defs.tender.graph import tender
from jarvis_assets.defs.tender.running import review_definitions
from jarvis_assets.store.catalog import concepts_of, draft_catalog, open_warehouse, whole_catalog
from jarvis_assets.store.tender.tables import TENDER
from resources.cases.register import CaseRegister
from resources.home.layout import Home
from resources.orchestration.instance import open_instance
from resources.warehouse.database import memory_connection
from resources.warehouse.draft import Draft, LocalWriter
from resources.warehouse.migrations import create_tables, create_views
from tests.journeys.commands import CAPITAL, jarvis_json, write_tender

UNFILLED = "联合体成员不超过X家。"
GAP = "[{gap_id: 'g', locator: '第9页', reason: '无法识别', material: true}]"


def in_every_block(change):
    return f"update tender.reports set blocks = list_transform(blocks, lambda block: struct_update(block, {change}))"


PLANTED = [
    ("something_was_read", "update tender.sources set characters = 0", "desks"),
    ("nothing_was_skipped", f"update tender.sources set gaps = {GAP}", "第9页"),
    (
        "chunks_are_unique_and_located",
        "insert into tender.evidence_chunks from tender.evidence_chunks limit 1",
        "desks",
    ),
    ("chunks_are_unique_and_located", "update tender.evidence_chunks set locator = ' ' where position = 3", "desks"),
    ("structure_is_recognized", "update tender.document_profiles set unfamiliar = true", "desks"),
    ("citations_resolve", "update tender.evidence_chunks set chunk_id = reverse(chunk_id)", "claim"),
    ("citations_resolve", "update tender.evidence_chunks set text = text[:2]", "claim"),
    ("every_claim_has_a_verdict", "delete from tender.verdicts", "claim"),
    ("upheld_claims_are_cited", "update tender.review_points set citations = []", "注册资本|规模"),
    (
        "every_core_rule_was_evaluated",
        "update tender.rule_results set status = 'not_evaluable'",
        "rule_id",
    ),
    ("every_rule_left_a_result", "delete from tender.rule_results where status = 'passed'", "rule"),
    ("formal_findings_have_authority", "update tender.review_points set authorities = []", "rule"),
    ("formal_findings_cite_binding_text", "update tender.clauses set role = 'form'", "rule"),
    ("note_quotes_resolve", "update tender.evidence_chunks set text = text[:2]", "placeholder"),
    ("note_quotes_resolve", "update tender.evidence_chunks set chunk_id = reverse(chunk_id)", "placeholder"),
    ("references_resolve", in_every_block("chunk_ids := ['invented']"), "invented"),
    ("refuted_claims_are_not_asserted", "update tender.verdicts set outcome = 'refuted'", "review"),
    ("gaps_are_disclosed", f"update tender.sources set gaps = {GAP}", "第9页"),
    ("numbers_are_sourced", in_every_block("text := replace(block.text, '500', '5000')"), "5000"),
    ("numbers_are_sourced", in_every_block("text := replace(block.text, '500万', '500亿')"), "500"),
    ("numbers_are_sourced", in_every_block("text := replace(block.text, '500万', ' -500万')"), "500"),
]


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reviewed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JARVIS_HOME", str(folder / "home"))
        return Home.current(), jarvis_json("review", write_tender(folder / "desks.txt", CAPITAL, UNFILLED))["case"]


@pytest.fixture
def case_id(reviewed, home):
    shutil.copytree(reviewed[0].root, home.root, ignore=shutil.ignore_patterns("dagster"))
    return reviewed[1]


def run_selection(home, case_id, selection):
    job = dg.Definitions(jobs=[dg.define_asset_job("selection", selection)])
    # Dagster takes no partition key for a job of checks alone, but honours the tag.
    tags = {"dagster/partition": case_id}
    with open_instance(home) as instance:
        instance.add_dynamic_partitions("tender_cases", [case_id])
        return run_job(on_platform(review_definitions(), job).resolve_job_def("selection"), instance, tags=tags)


def plant(home, statement):
    with open_warehouse(home).connect() as connection:
        connection.execute(statement)


def test_every_gate_passes_on_clean_rows_and_has_a_planted_fault_here(reviewed):
    home, case_id = reviewed
    with open_instance(home) as instance:
        events = instance.all_logs(CaseRegister(home).get(case_id).run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    results = [event.dagster_event.event_specific_data for event in events]
    assert {result.check_name for result in results} == {gate for gate, _, _ in PLANTED}
    # The short tender gives no dates, so the rules on periods cannot be evaluated.
    assert {result.check_name for result in results if not result.passed} == {"every_core_rule_was_evaluated"}
    assert {gate.name for gate in tender.gates} == {gate for gate, _, _ in PLANTED}
    assert {result.partition for result in results} == {case_id}


def test_the_gate_on_core_rules_passes_once_each_has_what_it_needs(home, case_id):
    plant(home, "update tender.rule_results set status = 'passed' where status = 'not_evaluable'")
    result = run_selection(home, case_id, dg.AssetSelection.checks_for_assets(tender.key("verdicts")))
    assert all(check.passed for check in result.get_asset_check_evaluations())


@pytest.mark.parametrize(("name", "fault", "named"), PLANTED, ids=[name for name, _, _ in PLANTED])
def test_a_planted_fault_fails_its_gate(home, case_id, name, fault, named):
    gate = next(gate for gate in tender.gates if gate.name == name)
    plant(home, fault)
    result = run_selection(home, case_id, dg.AssetSelection.checks_for_assets(tender.key(gate.asset)))
    (failed,) = (check for check in result.get_asset_check_evaluations() if check.check_name == name)
    assert not failed.passed
    assert any(word in failed.metadata["rows"].value for word in named.split("|"))
    assert (home.report_folder("tender", case_id) / "review.pdf").exists() != gate.blocking


def test_releasing_asks_the_gates_again_and_supersedes_earlier_files(home, tmp_path):
    out = tmp_path / "out"
    case_id = jarvis_json("review", write_tender(tmp_path / "desks.txt", CAPITAL), "--out", out)["case"]
    (out / "review.md").write_text("the officer's own edits")
    plant(home, "update tender.review_points set authorities = []")
    assert not run_selection(home, case_id, dg.AssetSelection.assets(tender.key("report_files"))).success
    case = CaseRegister(home).get(case_id)
    assert case.status == "failed"
    assert "formal_findings_have_authority" in case.error
    assert "rule_id=" in case.error
    assert all(file.name.startswith("SUPERSEDED-") for file in home.report_folder("tender", case_id).iterdir())
    assert [file.name for file in out.iterdir() if not file.name.startswith("SUPERSEDED-")] == ["review.md"]


def test_within_a_run_a_gate_is_asked_again_once_a_table_that_it_reads_is_written(home, case_id):
    cases = CaseRegister(home)
    draft = Draft(draft_catalog(TENDER), LocalWriter(open_warehouse(home)), [case_id])
    run = CaseRun(cases.get(case_id), draft, cases)
    tender.enforce_gates(run)
    asked = len(run.gate_answers)
    draft.replace(TENDER.report_files, case_id, [])
    tender.enforce_gates(run)
    assert len(run.gate_answers) == asked

    # The gate reads the chunks only through a staging view.
    cut = [chunk.model_copy(update={"text": chunk.text[:2]}) for chunk in run.read(TENDER.evidence_chunks)]
    draft.replace(TENDER.evidence_chunks, case_id, cut)
    with pytest.raises(dg.Failure, match="citations_resolve"):
        tender.enforce_gates(run)
    draft.close()


def test_the_tables_that_a_gate_is_known_to_read_are_all_that_its_query_needs():
    catalog = whole_catalog()
    concepts = concepts_of(catalog)
    with memory_connection() as connection:
        create_tables(connection, catalog)
        create_views(connection, catalog)
        for gate in checks().values():
            names = re.findall(r"\$(\w+)", gate.sql(concepts))
            named = {name: datetime.now(UTC) if name == "as_of" else None for name in names}
            connection.begin()
            for table in set(map(str, catalog.tables)) - gate.tables(concepts):
                connection.execute(f"drop table {table}")
            assert connection.execute(gate.sql(concepts), named).description, gate.name
            connection.rollback()

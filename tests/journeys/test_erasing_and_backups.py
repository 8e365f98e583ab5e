import json
import zipfile

import pytest

from jarvis_assets.defs.tender.batches import write_batch_sheet
from resources.warehouse.database import CONNECTION_CONFIG
from tests.journeys.commands import CAPITAL, finding_on, jarvis, jarvis_json, rows, statuses, write_tender

MARKER = "Quokka7731"


def files_holding(home, marker):
    def holds(path):
        if not zipfile.is_zipfile(path):
            return marker.encode() in path.read_bytes().lower() or marker in path.name.lower()
        with zipfile.ZipFile(path) as archive:
            return any(marker.encode() in archive.read(name).lower() for name in archive.namelist())

    return {path.relative_to(home.root).parts[0] for path in home.root.rglob("*") if path.is_file() and holds(path)}


def test_a_forgotten_case_is_in_no_file_of_the_home(home, tmp_path, monkeypatch):
    # Compression would hide the text from the search.
    monkeypatch.setitem(CONNECTION_CONFIG, "force_compression", "uncompressed")
    secret = write_tender(tmp_path / f"{MARKER}.txt", f"投标人注册资本不低于500万元（{MARKER}）。", project=MARKER)
    first = jarvis_json("review", secret)
    later = jarvis_json("review", write_tender(tmp_path / "later.txt"), "--previous", first["case"])
    jarvis("decide", finding_on(first, "注册资本")["id"], "--accept", "--note", MARKER)
    write_batch_sheet(home, home.folder("reports", "batches", "monday"), [first["case"], later["case"]])
    assert files_holding(home, MARKER.lower()) >= {"warehouse.duckdb", "dagster", "reports", "cases"}
    assert len(list(home.document_cache.iterdir())) == 2

    jarvis("forget", first["case"])
    assert files_holding(home, MARKER.lower()) == set()
    assert len(list(home.document_cache.iterdir())) == 1
    assert statuses() == {later["case"]: "done"}
    assert rows("select distinct case_id from staging.stg_chunks") == [{"case_id": later["case"]}]
    assert jarvis_json("review", secret)["case"] == first["case"]


def test_a_backup_restores_cases_decisions_and_reports_but_no_keys(home, tmp_path, monkeypatch):
    review = jarvis_json("review", write_tender(tmp_path / "desks.txt", CAPITAL))
    claim = finding_on(review, "注册资本")["id"]
    jarvis("decide", claim, "--dismiss", "--note", "kept")
    home.env_file.write_text("JARVIS_LLM_API_KEY=secret")
    jarvis("backup", tmp_path / "saved.zip")

    monkeypatch.setenv("JARVIS_HOME", str(tmp_path / "elsewhere"))
    other = jarvis_json("review", write_tender(tmp_path / "other.txt"))["case"]
    jarvis("restore", tmp_path / "saved.zip")
    assert statuses() == {review["case"]: "done"}
    assert [decision["note"] for decision in jarvis_json("explain", claim)["decisions"]] == ["kept"]
    assert (tmp_path / "elsewhere/reports/tender" / review["case"] / "review.pdf").exists()
    assert not (tmp_path / "elsewhere/.env").exists()
    assert claim in [finding["id"] for finding in jarvis_json("decide", claim, "--accept")["findings"]]

    (before,) = tmp_path.glob("before-restore-*.zip")
    (tmp_path / "elsewhere/warehouse.duckdb").write_bytes(b"damaged")
    assert "warehouse.duckdb" in jarvis("sql", "select 1", status=1).stderr
    jarvis("restore", before.rename(tmp_path / "earlier.zip"))
    assert rows("select case_id from tender.sources") == [{"case_id": other}]


@pytest.mark.parametrize(("manifest", "cause"), [(None, "not a Jarvis backup"), ({"format": 99}, "newer Jarvis")])
def test_a_file_that_cannot_be_restored_changes_nothing(home, tmp_path, manifest, cause):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as archive:
        archive.writestr("jarvis-backup.json" if manifest else "notes.txt", json.dumps(manifest))
    assert cause in jarvis("restore", tmp_path / "odd.zip", status=1).stderr
    assert not home.warehouse_file.exists()

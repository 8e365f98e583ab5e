"""The built ZIP, used as an officer would use it. `make test-windows` runs this; `make test` does not collect it."""

import json
import re
import shutil
import subprocess
import zipfile
from contextlib import contextmanager
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.windows import wine
from tests.windows.wine import DRIVE, Console, wait_for

PROFILE = DRIVE / "users" / wine.USER
HOME = PROFILE / "AppData" / "Local" / "jarvis" / "jarvis"
WORK = DRIVE / "政府 采购"
PROGRAM = WORK / "审查 工具" / "Jarvis" / "Jarvis.exe"
PYTHON = PROGRAM.parent / "python" / "python.exe"
TENDER = "政府采购招标文件（虚构示例）\n采购方式：公开招标\n申请人的资格要求\n投标人注册资本不低于500万元。\n项目编号："


def jarvis(*arguments, status=0):
    return wine.run(PROGRAM, *arguments, status=status)


def jarvis_json(*arguments):
    return json.loads(jarvis(*arguments, "--json")[0])


def statuses():
    return {case["id"]: case["status"] for case in jarvis_json("cases")["cases"]}


def stored(title):
    """Cases that have come to an end, read without starting another Python."""
    cases = [json.loads(path.read_bytes()) for path in HOME.glob("cases/tender/*/case.json")]
    return [case for case in cases if case["title"] == title and case["status"] in ("done", "failed")]


@contextmanager
def held_open(*paths):
    """Python opens a file as Word does, without letting others delete it."""
    script = "import sys; held = [open(name) for name in sys.argv[1:]]; print('holding'); input()"
    holder = Console(PYTHON, "-c", script, *paths)
    holder.shows("holding")
    try:
        yield holder
    finally:
        holder.type("\r")
        holder.ended()


@pytest.fixture(scope="module", autouse=True)
def windows():
    with wine.switched_on():
        for folder in (WORK, HOME):
            shutil.rmtree(folder, ignore_errors=True)
        wine.OPENED.write_text("")
        newest = max((wine.CHECKOUT / "dist").glob("Jarvis-*-windows.zip"), key=lambda path: path.stat().st_mtime)
        shutil.unpack_archive(newest, PROGRAM.parent.parent)
        yield


@pytest.fixture(scope="module")
def demo():
    return jarvis("demo")[0]


@pytest.fixture(scope="module")
def tender(demo):
    """The fictional sample that has faults."""
    reviews = [json.loads(path.read_bytes()) for path in HOME.glob("reports/tender/*/review.json")]
    faulty = max(reviews, key=lambda review: len(review["findings"]))
    return HOME / "samples" / faulty["findings"][0]["file"]


def test_the_demo_runs_every_workflow(demo):
    reports = [path for path in HOME.glob("reports/*/*/*.pdf") if wine.windows_path(path) in demo]
    assert {path.parent.parent.name for path in reports} == {"tender", "research", "fx"}
    assert all(path.read_bytes().startswith(b"%PDF") for path in reports)
    assert set(statuses().values()) == {"done"}


def test_a_review_then_a_decision_backup_and_erasure_while_word_has_the_report_open(tender):
    file, out, backup = WORK / "招标 文件（甲）.docx", WORK / "审查 结果", WORK / "备份 一.zip"
    shutil.copy(tender, file)
    review = jarvis_json("review", file, "--out", out)
    case, reports = review["case"], HOME / "reports" / "tender" / review["case"]
    assert review["conclusion"] == "findings" and not review["unread"]
    assert {finding["file"] for finding in review["findings"]} == {file.name}
    assert json.loads((out / "review.json").read_bytes()) == review

    with held_open(out / "marked-up.docx", reports / "marked-up.docx"):
        said = jarvis("decide", review["findings"][0]["id"], "--dismiss", "--out", out)[1]
        assert "is open in another program" in said
        for folder in (out, reports):
            assert (folder / "NEW-marked-up.docx").read_bytes() != (folder / "marked-up.docx").read_bytes()
            assert len(list(folder.glob("marked-up.docx*OUTDATED.txt"))) == 1
        jarvis("backup", backup)
        assert "marked-up.docx: open in another program" in jarvis("forget", case, "--yes", status=1)[1]
    assert f"reports/tender/{case}/NEW-marked-up.docx" in zipfile.ZipFile(backup).namelist()

    jarvis("restore", backup)
    assert statuses()[case] == "done"
    jarvis("forget", case, "--yes")
    assert case not in statuses()
    assert [path for path in HOME.rglob("*") if case in str(path)] == []
    assert [path for path in HOME.rglob("*") if path.is_file() and case[-10:].encode() in path.read_bytes()] == []


def test_the_warehouse_waits_for_a_program_that_reads_it(demo):
    script = (
        "import threading; from resources.home.layout import Home; from resources.home.held import is_open;"
        "from jarvis_assets.store.catalog import open_warehouse; home = Home.current(); store = open_warehouse(home);"
        "reader = home.warehouse_file.open(); assert is_open(home.warehouse_file);"
        "threading.Timer(5, reader.close).start(); print(store.query('select 42 as n'), reader.closed)"
    )
    assert wine.run(PYTHON, "-c", script)[0].strip() == "[{'n': 42}] True"


def test_a_scan_is_read(demo):
    report, scan = next(HOME.glob("reports/tender/*/review.pdf")), WORK / "扫描 件.png"
    script = (
        "import sys, pypdfium2; page = pypdfium2.PdfDocument(sys.argv[1])[0];"
        "page.render(2, crop=(0, 600, 0, 0)).to_pil().save(sys.argv[2])"
    )
    wine.run(PYTHON, "-c", script, report, scan)
    assert "审查" in jarvis_json("search", "审查", scan)["passages"][0]["text"]


def test_a_gbk_console_and_its_pipes(tender):
    title = tender.stem
    shown = Console(PROGRAM, "cases")
    assert shown.ended() == 0 and "".join(title.split()) in shown.text
    script = (
        "import ctypes, subprocess, sys, json; piped = lambda *more: subprocess.check_output([sys.argv[1], *more]);"
        "assert ctypes.windll.kernel32.GetConsoleOutputCP() == 936;"
        "assert sys.argv[2] in piped('cases').decode('gbk');"
        "rare = 'select chr(134071) || chr(8364) || chr(25307) as t'; piped('sql', rare).decode('gbk');"
        "assert json.loads(piped('sql', rare, '--json').decode('gbk'))['rows'] == [{'t': '𠮷€招'}]"
    )
    shell = Console(PYTHON, "-c", script, PROGRAM, title)
    assert shell.ended() == 0, shell.text


def test_a_double_click_opens_the_desk_which_takes_a_dropped_file_and_stops_on_ctrl_c(tender):
    window = Console(PROGRAM)
    window.shows("正在启动")
    window.shows("Ctrl-C stops everything")
    (link,) = wait_for(lambda: wine.OPENED.read_text().split(), "the browser")
    browser, desk = build_opener(ProxyHandler({}), HTTPCookieProcessor()), link.partition("/?")[0]
    assert b"/static/forms.js" in browser.open(link).read()
    assert browser.open(f"{desk}/static/forms.js").headers.get_content_type() == "text/javascript"

    assert Console(PROGRAM).ended() == 0
    wait_for(lambda: wine.OPENED.read_text().split() == [link, link], "the browser again")

    shutil.copy(tender, HOME / "inbox" / "tenders" / "投递 文件.docx")
    (case,) = wait_for(lambda: stored("投递 文件"), "the dropped file's review")
    assert (case["status"], case["error"]) == ("done", None)
    assert "投递 文件" in browser.open(f"{desk}/cases/{quote(case['case_id'])}").read().decode()
    dagster = re.search(r"DagsterUI:(http://[\d.:]+)", window.text)[1]
    assert b"<script" in browser.open(dagster).read()
    # A single file goes to the process that stands ready. These go through a sensor, a queued run and its workers.
    for number in range(4):
        (HOME / "inbox" / "tenders" / f"批量 {number}.txt").write_text(f"{TENDER}{number}", "gbk")
    wait_for(lambda: all(stored(f"批量 {number}") for number in range(4)), "the batch")
    assert {stored(f"批量 {number}")[0]["status"] for number in range(4)} == {"done"}
    wait_for(lambda: list(HOME.glob("reports/batches/*/batch.xlsx")), "the batch's sheet")
    jarvis("backup", WORK / "运行中.zip")
    jarvis("forget", case["case_id"], "--yes")
    assert case["case_id"] not in statuses()
    mark = case["case_id"][-10:].encode()
    assert [path for path in HOME.rglob("*") if path.is_file() and mark in path.read_bytes()] == []

    window.type("\x03")
    assert window.ended() == 0 and "Stopped." in window.text
    assert wine.pythons() == []
    for log in HOME.glob("logs/*.log"):
        assert b"Traceback" not in log.read_bytes(), log.read_text("utf-8", "replace")


def test_closing_the_window_leaves_nothing_running():
    window = Console(PROGRAM)
    window.shows("Ctrl-C stops everything")
    assert len(wine.pythons()) > 1
    window.process.kill()
    wait_for(lambda: not wine.pythons(), "every service to end")


def test_an_incomplete_folder_says_so_and_waits_to_be_read():
    longest = PROGRAM.parent / zipfile.Path(PROGRAM, "longest-path").read_text()
    aside = longest.rename(WORK / "aside")
    try:
        window = Console(PROGRAM)
        window.shows("路径太长")
        window.shows("Press Enter")
        with pytest.raises(subprocess.TimeoutExpired):
            window.process.wait(1)
        window.type("\r")
        assert window.ended() == 1
    finally:
        aside.rename(longest)

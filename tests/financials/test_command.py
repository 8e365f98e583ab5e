import json
from io import BytesIO

import pypdfium2
import pytest
import xlsxwriter
from click.testing import CliRunner
from python_calamine import CalamineWorkbook

from jarvis_assets.cli.main import jarvis
from jarvis_assets.documents.pdf import pages
from jarvis_assets.documents.reading import read_pages
from jarvis_assets.financials import extraction
from tests.financials.filings import drawn, us_annual

STATEMENT = [
    ["合并利润表"], ["单位：万元"], ["项目", "2023年度", "2022年度"],
    ["营业收入", "9,120.50", "8,000.00"], ["营业成本", "5,000.00", "4,000.00"], ["净利润", "1,000.00", "900.00"],
]  # fmt: skip


def figures(*arguments):
    return CliRunner().invoke(jarvis, ["figures", *map(str, arguments)])


def revenues(path):
    found = json.loads(figures(path, "--json").stdout)["figures"]
    return {row["period_end"]: (row["value"], row["from_ocr"]) for row in found if row["metric"] == "revenue"}


def test_peers_go_to_the_screen_to_json_and_to_a_workbook(tmp_path):
    files = [tmp_path / "harbor.txt", tmp_path / "quay.txt"]
    files[0].write_text(us_annual(2023, 1200, 1000, "February 20, 2024"), encoding="utf-8")
    files[1].write_text(us_annual(2023, 700, 800, "March 1, 2024", "Quay Corp."), encoding="utf-8")
    shown = figures(*files, "--out", tmp_path / "out" / "peers.xlsx")
    assert "Peers" in shown.stdout
    assert "-12.50%" in shown.stdout
    assert "total_assets" in shown.stderr
    peers = CalamineWorkbook.from_path(tmp_path / "out" / "peers.xlsx").get_sheet_by_name("Peers").to_python()
    assert peers[1] == ["Revenue", "USD", 1_200_000_000, 700_000_000]
    document = json.loads(figures(files[0], "--json", "--ratios").stdout)
    row = next(row for row in document["figures"] if row["metric"] == "revenue")
    wanted = {
        "period_start": "2023-01-01",
        "period_end": "2023-12-31",
        "value": "1200000000",
        "currency": "USD",
        "page": 2,
    }
    assert wanted.items() <= row.items()
    assert any(ratio["name"] == "net_margin" for ratio in document["ratios"])


def test_a_second_question_parses_nothing_and_a_damaged_cache_is_read_again(tmp_path, home, monkeypatch):
    (tmp_path / "r.pdf").write_bytes(drawn([STATEMENT]))
    first = revenues(tmp_path / "r.pdf")
    assert first["2023-12-31"] == ("91205000", False)
    with monkeypatch.context() as patched:
        patched.delattr(extraction, "financials_of")
        patched.delattr(pages, "read_pdf_pages")
        assert revenues(tmp_path / "r.pdf") == first
        assert "营业收入" in read_pages(tmp_path / "r.pdf", cache=home.document_cache).pages[0].text
    for entry in home.document_cache.iterdir():
        entry.write_text("{", encoding="utf-8")
    assert revenues(tmp_path / "r.pdf") == first


@pytest.mark.parametrize(
    "content",
    [
        "单位：万元\n项目,2023年,2022年\n营业收入,9120.5,8000\n净利润,2010,1990\n".encode("gbk"),
        '\ufeff远岫电器\n\n项目;2022-12-31;2023-12-31\n营业收入（万元）;8000;"9,120.50"\n'.encode(),
        "报告期,营业收入(万元),净利润(万元)\n2023-12-31,9120.5,1000\n2022-12-31,8000,900\n".encode(),
        "项目,2023年,2022年\n营业收入,9120.5万元,0.8亿元\n".encode(),
        "单位：万元\n项目,2023年,2022年\n营业收入,9120.5万元,8000\n".encode(),
        "单位：万元\n项目,2024E,2023年,2022年\n营业收入,9900,9120.5,8000\n".encode(),
        "单位：万元\n项目,2024年预算,2023年实际,2022年实际\n营业收入,9900,9120.5,8000\n".encode(),
        "单位：万元\n打印日期：2024-03-20\n项目,2023年,2022年\n营业收入,9120.5,8000\n".encode(),
        "单位：万元\n序号,项目,2023年,2022年,备注\n1,营业收入,9120.5,8000,已审计\n".encode(),
        "利润表\n2023年度,单位：万元\n项目,行次,本期金额,上期金额\n营业收入,1,9120.5,8000\n".encode(),
        "项目,2023年,2022年\n营业收入,9120.5,8000\n注：金额单位为万元\n".encode(),
        "项目,单位,2023年,2022年\n营业收入,万元,9120.5,8000\n净利润,元,700,600\n".encode(),
        "项目,2023年,2022年,2021年\n营业收入,9120.5万元,8000,不适用\n".encode(),
        "单位：万元\n项目;2023年;2022年;2021年\n营业收入;9 120,5;8 000,0;#DIV/0!\n净利润;35,5-;1,5;2,5\n".encode(),
        b"USD in thousands\tFY2023\tFY2022\nRevenue\t91205\t80000\n",
    ],
)
def test_a_sheet_is_read_as_people_save_it(tmp_path, content):
    (tmp_path / "s.csv").write_bytes(content)
    assert revenues(tmp_path / "s.csv") == {"2023-12-31": ("91205000", False), "2022-12-31": ("80000000", False)}


def test_a_period_on_a_row_with_a_blank_cell_keeps_its_other_figures(tmp_path):
    (tmp_path / "s.csv").write_text(
        "单位：元\n年度,净利润,营业收入\n2023,,9000\n2022,70,8000\n2021,60,\n", encoding="utf-8"
    )
    assert revenues(tmp_path / "s.csv") == {"2023-12-31": ("9000", False), "2022-12-31": ("8000", False)}


def test_a_sheet_of_budgets_gives_no_actual(tmp_path):
    (tmp_path / "s.csv").write_text(
        "经营预算表\n单位：万元\n项目,2023年,2022年\n营业收入,9120.5,8000\n", encoding="utf-8"
    )
    assert not revenues(tmp_path / "s.csv")


def test_measures_and_guidance_reach_the_screen_the_json_and_the_workbook(tmp_path):
    told = "Our backlog was $2.5 billion. For 2024, we expect revenue to grow at least 5%."
    (tmp_path / "k.txt").write_text(f"{us_annual(2023, 1200, 1000, 'February 20, 2024')}\f{told}", encoding="utf-8")
    shown = figures(tmp_path / "k.txt", "--out", tmp_path / "k.xlsx").stdout
    assert "2,500,000,000" in shown
    assert "≥ 5" in shown
    assert {"Operating measures", "Guidance"} <= set(CalamineWorkbook.from_path(tmp_path / "k.xlsx").sheet_names)
    document = json.loads(figures(tmp_path / "k.txt", "--json").stdout)
    assert (document["measures"][0]["value"], document["guidance"][0]["low"]) == ("2500000000", "5")


def test_a_workbooks_blank_cell_stays_blank(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "s.xlsx") as book:
        sheet = book.add_worksheet("数据")
        for number, row in enumerate([["项目", 2023, 2022], ["营业收入", None, 2020], ["净利润", 300, 250]]):
            sheet.write_row(number, 0, row)
    assert revenues(tmp_path / "s.xlsx") == {"2022-12-31": ("2020", False)}


def test_a_scanned_statement_is_recognised_and_marked_or_else_named_as_unread(tmp_path, monkeypatch):
    image = pypdfium2.PdfDocument(drawn([STATEMENT]))[0].render(2, crop=(0, 640, 100, 30)).to_pil()
    picture = BytesIO()
    image.save(picture, "PDF", resolution=144)
    whole = pypdfium2.PdfDocument(drawn([[["远岫电器股份有限公司 2023 年年度报告"]]]))
    whole.import_pages(pypdfium2.PdfDocument(picture.getvalue()))
    whole.save(tmp_path / "scan.pdf")
    with monkeypatch.context() as patched:
        patched.setenv("JARVIS_OCR", "off")
        assert "page 2 was not read" in figures(tmp_path / "scan.pdf").stderr
    assert revenues(tmp_path / "scan.pdf")["2023-12-31"] == ("91205000", True)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "corrupt"),
        ("a.json", b'{"cik": 1, "facts": ', "not valid company facts"),
        ("a.json", b"[1, 2]", "not the SEC's company facts"),
    ],
)
def test_a_bad_file_gets_one_message_that_names_it(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    result = figures(tmp_path / name, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert name in result.stderr
    assert cause in result.stderr

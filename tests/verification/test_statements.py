import tomllib
from pathlib import Path

import pytest

from tests.verification.filings import check

CASES = tomllib.loads((Path(__file__).parent / "statements.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("files", "verdict"), [(files, verdict) for files in CASES for verdict in CASES[files]])
def test_statements_get_their_verdict(files, verdict):
    checks = [check(statement, *files.split()) for statement in CASES[files][verdict]]
    assert [(each.text, each.verdict, each.reason) for each in checks if each.verdict != verdict] == []

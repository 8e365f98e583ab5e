"""A user's own rules, through `jarvis rules` and a review."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from jarvis_assets.cli.main import jarvis
from jarvis_assets.core.records import Outcome
from jarvis_assets.tender.examples import judge_example
from jarvis_assets.tender.library import library_digest, load_library
from jarvis_assets.tender.review_records import RuleStatus

MANUAL = (Path(__file__).parents[2] / "docs" / "writing-rules.md").read_text(encoding="utf-8")
RULE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
PATTERN = "{number}分钟内{~~6}到[达场]"


def save(home, text=RULE, encoding="utf-8"):
    path = home.folder("rules") / "arrival.toml"
    path.write_bytes(text.encode(encoding))
    return path


def run(*arguments):
    return CliRunner().invoke(jarvis, ["rules", *arguments])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_the_manuals_rule_passes_its_examples_however_it_is_saved(home, encoding):
    save(home, RULE.replace("\n", "\r\n"), encoding)
    result = run("test", "own-001", "--json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, {"rules": 1, "examples": 4, "failures": []})


def test_an_own_rule_is_listed_shown_applied_and_changes_the_digest(home):
    before = library_digest(home.root)
    path = save(home)
    listed = json.loads(run("list", "--json").stdout)["rules"]
    assert [rule["id"] for rule in listed if rule["origin"] == "yours"] == ["OWN-001"]
    assert str(path) in run("show", "OWN-001").stdout
    library = load_library(home.root)
    assert before != library.digest == library_digest(home.root)
    [(point, verdict)] = judge_example("故障后１５分钟内到场。", library).findings()
    assert (point.rule_id, verdict.outcome) == ("OWN-001", Outcome.CONTESTED)


def test_an_example_that_misbehaves_is_named_and_fails_the_command(home):
    save(home, RULE.replace(PATTERN, "永不出现"))
    result = run("test", "OWN-001")
    assert result.exit_code == 1
    assert "OWN-001 should fire: 接到通知后" in result.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("severity =", "severty =", "severty"),
        ('title = "', "title = ", "not valid TOML"),
        ("OWN-001", "qual-001", "already used"),
        ("gpl-regulation#20.2", "gpl#999", "gpl#999 is not known"),
        (PATTERN, "(到场", "not a valid pattern"),
        (PATTERN, "{minutes}", "no lexicon named {minutes}"),
        (PATTERN, "到?", "matches empty text"),
        ("{words}", "{word}", "the only placeholder"),
    ],
)
def test_a_mistake_gets_one_message_with_the_file_and_the_cause(home, old, new, cause):
    path = save(home, RULE.replace(old, new))
    result = run("list")
    assert result.exit_code == 1
    assert str(path) in result.stderr
    assert cause in result.stderr


def test_an_unknown_id_gets_a_suggestion():
    result = run("show", "QUAL-01")
    assert result.exit_code == 1
    assert "did you mean" in result.stderr


def test_a_pattern_that_never_finishes_costs_only_its_own_rule(home):
    save(home, RULE.replace(PATTERN, "(分|分分)+$"))
    library = load_library(home.root)
    library = replace(library, policy=library.policy.model_copy(update={"pattern_timeout_seconds": 0.05}))
    judged = judge_example("分" * 80 + "钟\n交换机采用华为产品。", library)
    statuses = {result.rule_id: result.status for result in judged.rule_results}
    assert (statuses["OWN-001"], statuses["COMP-001"]) == (RuleStatus.NOT_EVALUABLE, RuleStatus.FIRED)

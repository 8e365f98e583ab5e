import tomllib

import pytest

from jarvis_assets.core.errors import InputError
from jarvis_assets.research.memory import apply_cards, reflect
from jarvis_assets.research.plan import Request, draft_plan, improve_plan
from jarvis_assets.research.plan_file import plan_text, with_edits
from jarvis_assets.research.records import Lesson
from jarvis_assets.research.templates import DATA, choose_template, load_templates
from resources.models.client import Models
from tests.research.studies import TODAY

TEMPLATES = load_templates()


def plan_for(subject):
    return draft_plan(Request("case", subject, TODAY), [], TEMPLATES, None)


@pytest.mark.parametrize(
    ("subject", "template"),
    [
        ("Retail Mart", "consumer"),
        ("Mountain Airways", "general"),
        ("AI tools", "internet"),
        ("动力电池行业", "manufacturing"),
        ("虚构药业", "healthcare"),
        ("消费金融行业", "finance"),
    ],
)
def test_templates_are_chosen_on_whole_words(subject, template):
    assert choose_template(TEMPLATES, subject) == template


def test_a_passing_mention_in_a_filing_chooses_nothing():
    assert choose_template(TEMPLATES, "甲", "公司使用办公软件。" * 3) == "general"
    assert choose_template(TEMPLATES, "甲", "不良贷款、净息差、资本充足率。" * 10) == "finance"


@pytest.mark.parametrize(
    ("subject", "kind", "market", "language"),
    [
        ("光伏行业", "industry", "unknown", "zh"),
        ("flow sensor market", "industry", "unknown", "en"),
        ("Larkspur Industries", "company", "unknown", "en"),
        ("虚构药业", "company", "unknown", "zh"),
        ("６００９９９", "company", "a_share", "en"),
        ("9999.HK", "company", "hong_kong", "en"),
    ],
)
def test_the_subject_is_profiled(subject, kind, market, language):
    plan = plan_for(subject)
    assert (plan.kind, plan.market, plan.language) == (kind, market, language)


def test_the_model_adds_peers_and_dimensions_and_sees_only_the_name(home, model):
    added = [{"key": "water_bills", "title": "Utility budgets", "query": "water capex"}]
    unsound = [{"key": "claim", "title": "Sales rose 90%", "query": "x"}]
    model.script(
        "SubjectProfile", {"kind": "company", "market": "private", "peers": ["Rival"], "dimensions": unsound + added}
    )
    plan = improve_plan(
        plan_for("Larkspur"), Request("case", "Larkspur", TODAY), TEMPLATES, Models.load(home), profiled=False
    )
    assert [each.key for each in plan.dimensions] == [
        "growth",
        "funding",
        "proxies",
        "competition",
        "outlook",
        "water_bills",
    ]
    assert (plan.peers, plan.made_by) == (("Rival",), "scripted")
    assert set(model.asked[0].material) == {"subject", "as_of", "language", "templates", "dimensions_already_planned"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_an_edited_plan_is_read_however_it_was_saved(tmp_path, encoding):
    draft, path = plan_for('虚构"引号"公司'), tmp_path / "plan.toml"
    text = plan_text(draft, list(TEMPLATES))
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert with_edits(draft, path, list(TEMPLATES)) == draft
    path.write_text(text.replace("peers = []", 'peers = ["乙公司"]'), encoding=encoding)
    edited = with_edits(draft, path, list(TEMPLATES))
    assert (edited.peers, edited.made_by) == (("乙公司",), "user")


@pytest.mark.parametrize(
    ("old", "new"), [('"general"', '"mining"'), ("peers", "pears"), ('"funding"', '"growth"'), ("= 3", "= 99")]
)
def test_a_faulty_edit_names_the_file(tmp_path, old, new):
    draft, path = plan_for("Larkspur"), tmp_path / "plan.toml"
    path.write_text(plan_text(draft, list(TEMPLATES)).replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=r"plan\.toml"):
        with_edits(draft, path, list(TEMPLATES))


def test_a_users_file_adds_to_a_template_or_makes_a_new_one(home):
    folder = home.folder("industries")
    (folder / "consumer.toml").write_text('keywords = ["florist"]', encoding="utf-8")
    (folder / "Mining.toml").write_text('keywords = ["colliery"]', encoding="utf-8")
    templates = load_templates(home.root)
    assert [choose_template(templates, name) for name in ("A Florist", "A Colliery", "A Store")] == [
        "consumer",
        "mining",
        "consumer",
    ]


def test_only_what_repeats_becomes_a_card_and_a_plan_names_the_cards_it_applies():
    def lesson(case, kind, key, template="general", **more):
        return Lesson(case_id=case, template=template, kind=kind, key=key, language="en", **more)

    lessons = [lesson(case, "lacked", key) for case in "ab" for key in ("uncovered.funding", "short_history")]
    lessons += [lesson(case, "added", "patents", title="Patents", query="patents granted") for case in "ab"]
    lessons += [
        lesson("a", "lacked", "thin"),
        lesson("a", "lacked", "thin"),
        *(lesson(c, "lacked", "thin", "finance") for c in "ab"),
    ]
    plan = apply_cards(plan_for("Fernhollow"), reflect(lessons, retired={"general.short_history"}))
    assert plan.cards == ("general.added.patents", "general.uncovered.funding")
    assert [each.key for each in plan.dimensions if each.thorough] == ["funding"]
    assert (plan.dimensions[-1].title, plan.history_years) == ("Patents", 3)


def test_both_languages_have_the_same_wording_keys():
    def keys(language):
        sections = tomllib.loads((DATA / "wording" / f"{language}.toml").read_text(encoding="utf-8"))
        return {(section, key) for section, entries in sections.items() for key in entries}

    assert keys("zh") == keys("en")

"""The tasks as plain functions, with a model that is a function of the question."""

import io
import json
from dataclasses import replace

import pytest
from docx.shared import Pt
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from jarvis_assets.core.records import Outcome
from jarvis_assets.tender.enhanced.guards import Discarded, checked_prose
from jarvis_assets.tender.enhanced.policy import policy, prompt
from jarvis_assets.tender.enhanced.records import TaskStatus
from jarvis_assets.tender.enhanced.rows import traits_by_attribute
from jarvis_assets.tender.enhanced.tasks import TASKS, carry_out
from jarvis_assets.tender.enhanced.weighing import carried, weigh
from jarvis_assets.tender.lines import tidy
from resources.models.client import Models
from resources.models.records import Answer, ModelFailure, Role
from tests.documents.samples import paragraph, png, printed, word_document
from tests.servers.model import ModelServer, within_context
from tests.tender.enhanced.replies import (
    DIVING,
    LOOSE,
    NEED,
    allegation,
    nothing,
    objecting,
    quoted,
    reading,
    shown,
    views,
)
from tests.tender.reports.reviews import CAPITAL, review_files, review_text, tender_lines

DEPOT = "昆明缺个落脚的门脸，就别来。"


class Model:
    def __init__(self, evidence_characters=24_000, roles=tuple(Role), **replies):
        self.evidence_characters, self.roles, self.replies, self.questions = evidence_characters, roles, replies, []

    def model_for(self, role):
        return "fictional" if role in self.roles else None

    def ask_all(self, questions):
        self.questions += questions
        return [self._answer(question, json.loads(question.material)) for question in questions]

    def _answer(self, question, material):
        name = question.schema.__name__
        reply = self.replies[name](material) if name in self.replies else nothing(name, material)
        return reply if isinstance(reply, ModelFailure) else Answer(question.schema.model_validate(reply), "fictional")


def run(name, review, model, earlier=(), originals=None):
    return carry_out(next(task for task in TASKS if task.name == name), review, earlier, model, originals or {})


def alleging(words=DIVING, **changes):
    def reply(material):
        return {"rows": [], "findings": [allegation(material, words, **changes)]}

    return Model(Allegations=reply, Readings=reply)


def reads(*words, **changes):
    return Model(Readings=lambda material: {"rows": [reading(material, *words, **changes)], "findings": []})


def sent(model):
    return [text for question in model.questions for text in shown(json.loads(question.material)).values()]


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    lines = [*tender_lines([CAPITAL, DIVING, LOOSE, DEPOT]), "第四章 投标文件格式", "我方声明持有＿＿证书。"]
    return review_text(tmp_path_factory.mktemp("tender"), lines)


def test_all_unread_criteria_are_sent_and_the_likeliest_of_the_rest(tmp_path):
    criteria = [
        f"第{number}位送货司机须会演奏钢琴，并且能够背诵课文，还要懂得天文地理和各地的风俗" for number in range(300)
    ]
    ordinary = [f"第{number}项设备安全耐用，便于日常清洁和维护保养" for number in range(600)]
    likely = "★讲台须由校长亲属的工厂生产"
    lines = [*tender_lines([CAPITAL, *criteria], [*ordinary, likely]), "第四章 投标文件格式", "我方声明持有＿＿证书。"]
    task = run("clause_supplement", review_text(tmp_path, lines), model := Model())
    assert {*map(tidy, criteria), likely} <= set(sent(model))
    assert 0 < sum(len(text) for text in sent(model) if "安全耐用" in text) <= policy().limits.unread_characters
    assert not any(words in text for text in sent(model) for words in ("我方声明", "注册资本"))
    assert max(len(question.material) for question in model.questions) <= model.evidence_characters
    assert {each.reason for each in task.unseen} == {"no_room", "not_binding"}


def test_a_row_is_judged_by_the_rule_for_its_attribute_and_is_never_upheld(review):
    task = run("clause_supplement", review, reads())
    ((row,), (addition,)) = task.requirements, task.additions
    assert (row.read_by, row.value, row.unit) == ("model", 8_000_000, "CNY")
    assert addition.statement == review.library.rules["QUAL-001"].title
    assert [verdict.outcome for verdict in weigh(review, [task]).verdicts] == [Outcome.CONTESTED]


def test_a_row_that_breaks_no_rule_adds_nothing(review):
    task = run("clause_supplement", review, reads(party="third_party"))
    assert (len(task.requirements), task.additions) == (1, ())


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"quote": "本钱少说也得九百万元"}, "quote"),
        ({"quote": "须持有潜水员证"}, "quote"),
        ({"amount": "九百万元"}, "number"),
        ({"place": "昆明"}, "place"),
        ({"attribute": "wealth"}, "attribute"),
        ({"attribute": "unknown"}, "attribute"),
        ({"passage": "999"}, "reference"),
    ],
)
def test_a_row_that_its_sentence_does_not_bear_out_is_discarded(review, changes, why):
    task = run("clause_supplement", review, reads(**changes))
    assert (task.requirements, task.additions, task.discarded) == ((), (), (why,))


@pytest.mark.parametrize("vouched", [True, False])
def test_a_rules_word_condition_is_met_by_a_model_that_vouches_for_it(review, vouched):
    traits = traits_by_attribute(review.library)["premises"] if vouched else ["虚构的特征"]
    row = {"attribute": "premises", "amount": None, "comparator": None, "place": "昆明", "timing": "unstated"}
    model = reads("昆明缺个落脚的门脸", **row, traits=traits)
    titles = [addition.statement for addition in run("clause_supplement", review, model).additions]
    assert titles == [review.library.rules["QUAL-005"].title] * vouched


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"quotes": []}, "quote"),
        ({"quotes": [{"passage": "1", "quote": "送货司机须持有飞行员证"}]}, "quote"),
        ({"quotes": [{"passage": "1", "quote": "我方声明持有＿＿证书"}]}, "quote"),
        ({"authorities": [NEED, "gpl#999"]}, "authority"),
        ({"authorities": ["shenzhen-rules#34"]}, "authority"),
        ({"reason": "该条件违反《潜水员管理条例》。"}, "authority"),
        ({"reason": "该条件违反第九十九条。"}, "authority"),
        ({"reason": "该条件违反了潜水作业法的规定。"}, "authority"),
        ({"reason": "全国只有37家供应商满足。"}, "number"),
        ({"reason": "办证需花费五十万元。"}, "number"),
        ({"reason": "条款要求“深海作业经验”。"}, "quote"),
        ({"reason": "It is supported."}, "unreadable"),
        ({"title": ""}, "unreadable"),
    ],
)
def test_what_code_cannot_find_is_discarded(review, changes, why):
    task = run("clause_supplement", review, alleging(**changes))
    assert (task.additions, task.discarded) == ((), (why,))


def test_a_sentence_with_an_invented_number_goes_and_the_finding_stays(review):
    model = alleging(reason="条款要求“潜水员证”，与送货无关。全国只有37家满足。", suggestion="改为驾龄满5年。")
    (addition,) = run("clause_supplement", review, model).additions
    assert addition.reason == "条款要求“潜水员证”，与送货无关。"
    assert "5" not in addition.suggestion


@given(st.text("甲乙12.，。“”《》第条法 \n\x00", max_size=40))
def test_checked_prose_holds_no_number_that_the_evidence_lacks(text):
    try:
        kept = checked_prose(text, ["甲乙1"], [])
    except Discarded:
        return
    assert "2" not in kept
    assert kept.isprintable()


@pytest.mark.parametrize(
    ("changes", "second_review", "usable"),
    [
        ({}, Model(), True),
        ({}, None, False),
        ({}, Model(Views=lambda material: {"views": []}), False),
        ({}, Model(Views=lambda material: views(material, objecting)), False),
        ({"depends_on": "是否需要水下送货"}, Model(), False),
        ({"authorities": []}, Model(), False),
    ],
)
def test_an_addition_is_usable_only_if_nothing_stands_against_it_and_is_never_upheld(
    review, changes, second_review, usable
):
    tasks = [run("clause_supplement", review, alleging(**changes))]
    tasks += [run("second_review", review, second_review, tasks)] if second_review else []
    look = weigh(review, tasks)
    assert [addition.usable for addition in look.additions] == [usable]
    assert {verdict.outcome for verdict in look.verdicts} == {Outcome.CONTESTED}


def test_a_fault_that_is_both_read_and_alleged_is_raised_once(review):
    def twice(material):
        again = allegation(material, LOOSE, family="sme", authorities=["order-87#17"])
        return {"rows": [reading(material)], "findings": [again]}

    look = weigh(review, [run("clause_supplement", review, Model(Readings=twice))])
    assert [verdict.outcome for verdict in look.verdicts] == [Outcome.CONTESTED, Outcome.REFUTED]


def test_an_objection_needs_a_real_quote(review):
    def invented(point):
        return objecting(point) | {"quote": {"passage": "1", "quote": "本条仅供参考，不作要求"}}

    task = run("point_review", review, Model(Views=lambda material: views(material, invented)))
    assert (task.objections, task.examined, set(task.discarded)) == ((), (), {"quote"})
    assert weigh(review, [task]).verdicts == []


def test_a_conflict_quotes_both_sides(review):
    def conflict(material):
        both = [quoted(material, "须持有潜水员证"), quoted(material, "缺个落脚的门脸")]
        return {"rows": [], "findings": [allegation(material, "", quotes=both, family="consistency", authorities=[])]}

    (addition,) = run("clause_supplement", review, Model(Readings=conflict)).additions
    assert [review.tender.quote(citation) for citation in addition.citations] == ["须持有潜水员证", "缺个落脚的门脸"]


@pytest.mark.parametrize(
    ("wording", "kept"),
    [
        ("送货司机须持有有效的驾驶证。", True),
        ("投标人须为国有企业。", False),
        ("司机驾龄须满3年。", False),
        (DIVING, False),
    ],
)
def test_suggested_wording_is_itself_reviewed(review, wording, kept):
    def rewrite(material):
        (point,) = (point["point"] for point in material["points"] if "潜水" in point["quote"])
        return {"rewrites": [{"point": point, "wording": wording}]}

    task = run("wording", review, Model(Rewrites=rewrite), [run("clause_supplement", review, alleging())])
    assert [remark.text for remark in task.remarks] == [wording] * kept


@pytest.mark.parametrize(
    ("failure", "status"), [("m: HTTP 500", TaskStatus.FAILED), ("spent (JARVIS_LLM_BUDGET_SECONDS)", "timed_out")]
)
def test_a_task_keeps_what_its_other_requests_gave(review, failure, status):
    def partly(material):
        if "潜水员" in str(shown(material)):
            return {"rows": [], "findings": [allegation(material, DIVING)]}
        return ModelFailure(failure)

    task = run("clause_supplement", review, Model(evidence_characters=500, Readings=partly))
    assert (task.status, len(weigh(review, [task]).additions)) == (status, 1)
    assert "no_answer" in {each.reason for each in task.unseen}


def test_a_decided_addition_whose_words_are_read_differently_is_kept_without_its_place(review):
    (addition,) = run("clause_supplement", review, alleging()).additions
    reread = replace(review.tender, chunks=[chunk for chunk in review.tender.chunks if chunk.text != DIVING])
    (kept,) = carried([addition], reread, review.library)
    assert (kept.claim_id, kept.citations, bool(kept.missing)) == (addition.claim_id, (), True)
    assert carried([addition.model_copy(update={"case_id": "earlier"})], reread, review.library) == []


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.png"])
def test_what_a_vision_model_reads_and_code_cannot_locate_only_points_to_the_picture(tmp_path, name):
    picture, path = printed(DIVING, DIVING, DIVING), tmp_path / name
    if name == "a.docx":
        document = word_document(paragraph("要求见下图。"))
        document.add_picture(io.BytesIO(png(picture)), width=Pt(300))
        document.save(path)
    else:
        picture.save(path)
    (tmp_path / "main.txt").write_text("\n".join(tender_lines()), encoding="utf-8")
    review, model = review_files(tmp_path / "main.txt", path), alleging()

    task = run("picture_review", review, model, originals={name: path})
    ((sent,),) = (question.images for question in model.questions)
    assert Image.open(io.BytesIO(sent)).format == "JPEG"
    assert [(flag.file, flag.place) for flag in task.flags] == [(name, "图片1" if name == "a.docx" else "第1页")]
    assert "潜水" not in task.model_dump_json()

    blind = run("picture_review", review, Model(roles=[Role.REVIEWER]), originals={name: path})
    assert (blind.status, [each.reason for each in blind.unseen]) == ("skipped", ["no_vision"])

    path.unlink()
    lost = run("picture_review", review, alleging(), originals={name: path})
    assert (lost.status, [each.reason for each in lost.unseen]) == ("skipped", ["no_picture"])


def test_what_a_vision_model_and_ocr_both_read_is_an_addition(tmp_path, review):
    printed(DIVING).save(path := tmp_path / "a.png")
    (scan,) = review_files(path).tender.sources
    read = {"source_id": scan.source_id, "from_ocr": True, "locator": "文首 › 第1页"}
    chunks = [chunk.model_copy(update=read) if chunk.text == DIVING else chunk for chunk in review.tender.chunks]
    review = replace(review, tender=replace(review.tender, sources=[*review.tender.sources, scan], chunks=chunks))
    task = run("picture_review", review, alleging(), originals={"a.png": path})
    assert (len(task.additions), task.flags) == (1, ())


def test_every_task_has_a_prompt_and_a_name():
    names = [task.name for task in TASKS]
    assert [prompt(name).stage for name in names] == names
    assert set(names) <= policy().names["task"].keys()


@pytest.mark.parametrize(("context", "status"), [(4096, TaskStatus.COMPLETED), (1100, TaskStatus.FAILED)])
def test_what_a_short_context_cuts_is_asked_again_in_parts_or_fails(home, monkeypatch, tmp_path, context, status):
    clauses = [f"第{number}项设备应当安全耐用，便于日常清洁和维护保养。" for number in range(100)]
    review = review_text(tmp_path, tender_lines(technical=clauses))
    with ModelServer() as server:
        server.use(monkeypatch)
        server.script("*", within_context(lambda asked: {"rows": [], "findings": []}, context, kept=context))
        task = run("clause_supplement", review, Models.load(home))
    assert task.status == status
    if status == TaskStatus.FAILED:
        assert "超出了模型的上下文长度" in task.detail
    else:
        short = [asked for asked in server.asked if len(str(asked.material)) < context * 1.5]
        assert {tidy(clause).rstrip("。") for clause in clauses} <= {
            text for asked in short for text in shown(asked.material).values()
        }

from evals.research_golden import golden_cases, judged, pages_of, self_check
from resources.models.client import Models
from tests.servers.model import ModelServer


def test_the_nine_golden_cases_are_traceable_and_the_scorer_can_fail(tmp_path):
    cases = golden_cases()
    assert len(cases) == 9
    assert [fault for case in cases for fault in self_check(case, pages_of(case, tmp_path))] == []
    unproved = cases[0].model_copy(update={"answers": (cases[0].answers[0].model_copy(update={"quote": "not there"}),)})
    assert self_check(unproved, pages_of(unproved, tmp_path))


def test_the_judge_counts_only_a_full_set_of_marks(home, monkeypatch):
    case = next(case for case in golden_cases() if len(case.answers) == 2)
    with ModelServer() as model:
        model.use(monkeypatch)
        model.script("Judgement", {"answered": [True, False]}, {"answered": [True]})
        assert [judged(case, {"insights": []}, Models.load(home)) for _ in range(2)] == [0.5, None]

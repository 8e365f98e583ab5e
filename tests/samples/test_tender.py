import pytest

from jarvis_assets.samples.tender import write_tender_samples
from jarvis_assets.tender.findings import Standing
from tests.tender.reports.reviews import following, review_files

PLANTED = {
    "注册资本不低于1000万元",
    "成立满5年",
    "云杉市内注册",
    "制造商针对本项目的授权书",
    "云杉市内完成",
    "营业收入达到5000万元",
    "岚石",
    "德国原装进口",
    "质量监督检验中心",
    "赠送笔记本电脑",
    "优得12分",
    "25",
    "6%",
    "须为男性",
    "100,000元",
    "合同金额的15%",
    "90日内",
    "质量保证金",
    "本项目接受联合体",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_tender_samples(tmp_path_factory.mktemp("samples"))


@pytest.fixture(scope="module")
def faulty(files):
    return review_files(files[0], case="faulty")


def test_every_planted_fault_is_found_and_nothing_else_is_formal(faulty):
    def planted_in(finding):
        return {words for words in PLANTED if any(words in place.quote for place in finding.places)}

    assert {words for finding in faulty.reported for words in planted_in(finding)} == PLANTED
    assert [each.point.statement for each in faulty.standing(Standing.FORMAL) if not planted_in(each)] == []


def test_the_corrected_twin_fixes_every_finding(files, faulty):
    corrected = following(review_files(files[1], case="corrected"), faulty)
    assert [finding.point.statement for finding in corrected.reported] == []
    assert corrected.conclusion == "clear"
    assert len(corrected.changes.fixed) == len(faulty.reported)


def test_the_sample_is_marked_fictional_and_its_bytes_never_change(files, faulty, tmp_path):
    assert "虚构" in faulty.tender.profile.project_name
    assert [path.read_bytes() for path in write_tender_samples(tmp_path)] == [path.read_bytes() for path in files]

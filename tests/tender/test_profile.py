from datetime import date

import pytest

from jarvis_assets.core.errors import InputError
from jarvis_assets.tender.regions import parse_region
from tests.tender.cases import TODAY, example, review_files

ARTICLES = "\n".join(f"第{number}条 供应商应当遵守本办法，不得串通。" for number in "一二三四")


@pytest.mark.parametrize(
    ("text", "file_type"),
    [
        ("示例股份有限公司\n2024年年度报告\n前五名供应商应付账款为3亿元，本项目进展顺利。", "other"),
        ("第一章 雨夜\n他推开门。\n第二章 合同\n“签吧。”她说。", "other"),
        ("求职意向：采购经理\n负责审核技术参数，收取投标保证金。", "other"),
        (f"示例省采购管理办法\n{ARTICLES}", "other"),
        (ARTICLES, "other"),
        ("一份标书惹争议\n记者获悉，文件要求投标人须具有本地业绩。", "other"),
        ("示例项目中标公告\n项目编号：SL-001\n中标人应在30日内签约。", "other"),
        ("政府采购招标文件\n第一章 招标公告\n欢迎投标。", "tender"),
        ("投标人注册资本不低于500万元。", "tender"),
        ("采购需求说明书\n服务器内存≥64G", "requirements"),
        ("示例设备竞争性磋商公告\n项目编号：SL-002", "notice"),
        ("评分办法\n有同类业绩得5分", "scoring"),
        ("甲方：示例局\n乙方：\n第一条 乙方应向甲方供货。\n第二条 甲方在验收合格后向乙方付款。", "contract"),
    ],
)
def test_a_file_is_known_by_what_it_does_not_by_its_topic(tmp_path, text, file_type):
    assert review_files(tmp_path, {"a.txt": text}).tender.profile.file_type == file_type


@pytest.mark.parametrize(
    ("line", "dated_on", "dated_in", "law_date"),
    [
        ("[front] 二〇二四年三月五日", date(2024, 3, 5), None, date(2024, 3, 5)),
        ("[notice] 获取招标文件时间：2023年6月1日至2023年6月8日", date(2023, 6, 1), None, date(2023, 6, 1)),
        ("[front] 编制时间：2024年2月", None, "2024年2月", date(2024, 2, 29)),
        ("[front] 项目编号：SL2022-017", None, "2022年", date(2022, 12, 31)),
        ("[scoring] 2019年1月1日以来的业绩得2分。", None, None, TODAY),
        ("[notice] 依据2015年3月1日施行的条例。", None, None, TODAY),
    ],
)
def test_the_law_is_that_of_the_tenders_own_date(line, dated_on, dated_in, law_date):
    profile = example(line).tender.profile
    assert (profile.dated_on, profile.dated_in, profile.law_date) == (dated_on, dated_in, law_date)


def test_the_region_is_the_buyers_not_one_demanded_of_bidders():
    judged = example("[front] 采购人：泉州市示例小学", "[qualification] 投标人须在深圳市设有分公司。")
    assert judged.tender.profile.region == "福建省泉州市"
    assert example("[qualification] 投标人须在深圳市设有分公司。").tender.profile.region is None


def test_a_case_shares_one_profile_and_the_user_has_the_last_word(tmp_path):
    files = {
        "a.txt": "竞争性磋商文件\n项目名称：示例大楼物业管理服务\n采购人：杭州市示例局\n2024年3月5日",
        "b.txt": "评分办法\n方案完整得5分",
    }
    profiles = review_files(tmp_path, files, region="Shenzhen", as_of=date(2022, 1, 4)).tender.profiles
    assert [profile.file_type for profile in profiles] == ["tender", "scoring"]
    for profile in profiles:
        assert (profile.method, profile.project_type, profile.region) == ("consultation", "services", "广东省深圳市")
        assert (profile.dated_on, profile.law_date) == (date(2024, 3, 5), date(2022, 1, 4))
        assert "property" in profile.domains


@pytest.mark.parametrize(
    "typed", ["深圳", " 深圳市 ", "Shenzhen", "SHENZHEN City", "广东深圳", "深圳市南山区", "Shenzhen, Guangdong"]
)
def test_a_region_is_understood_as_people_type_it(typed):
    assert parse_region(typed) == "广东省深圳市"


@pytest.mark.parametrize("typed", ["", "火星", "Sydney", "浙江深圳", "深圳,北京"])
def test_an_unknown_or_double_region_is_refused(typed):
    with pytest.raises(InputError, match="not a known region"):
        parse_region(typed)


@pytest.mark.parametrize(
    ("above", "name"), [("示例区图书馆保洁服务", "示例区图书馆保洁服务"), ("示例省省级政府采购", None)]
)
def test_an_unlabelled_name_is_read_from_the_cover(tmp_path, above, name):
    text = f"{above}\n\n公开招标文件\n\n第一章 招标公告\n\n欢迎投标。"
    assert review_files(tmp_path, {"a.txt": text}).tender.profile.project_name == name

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jarvis_assets.core.records import EvidenceChunk
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.lines import Line, readable
from jarvis_assets.tender.review_records import Section


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("本项目【□接受、☑不接受】联合体", "本项目不接受联合体"),
        ("本项目☑接受 □不接受联合体", "本项目接受联合体"),
        ("■不收取\n□收取，要求如下：\n金额5000元", "不收取\n"),
        ("本项目þ不接受/¨接受联合体", "本项目不接受/联合体"),
        ("R收取\n£不收取\nVR设备限价£500", "收取\n\nVR设备限价£500"),
        ("R角不小于5毫米", "R角不小于5毫米"),
        ("□√是 □否", "是"),
        ("期限：一年。指引：最长三年。", "期限:一年。"),
        ("预算 |  |  | ５ 万元", "预算|5万元"),
        ("符合 GB 3976 标 准", "符合GB 3976标准"),
    ],
)
def test_only_what_was_chosen_is_read(written, meant):
    assert readable(written) == meant


@given(st.text("甲乙1Ａ ☑□【】|\n是否", max_size=30), st.data())
def test_any_span_of_the_readable_text_cites_its_own_characters(written, data):
    chunk = EvidenceChunk(case_id="c", chunk_id="k", source_id="s", file="f", position=0, text=written, locator="")
    line = Line(chunk, Section.NOTICE, None, readable(written))
    if line.text:
        start = data.draw(st.integers(0, len(line.text) - 1))
        end = data.draw(st.integers(start + 1, len(line.text)))
        quote = fold_width(line.cite(start, end).quote(chunk))
        assert (quote[0], quote[-1]) == (line.text[start], line.text[end - 1])

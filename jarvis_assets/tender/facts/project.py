"""What the project is called, and how bids are judged."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from jarvis_assets.core.quantities import whole_number
from jarvis_assets.core.text import fold_width
from jarvis_assets.tender.facts.fields import fields
from jarvis_assets.tender.facts.readings import IS, Reading, is_conditional
from jarvis_assets.tender.lines import Found, Lines, compiled, says
from jarvis_assets.tender.review_records import Section

COVER_LINES = 12
_HEADS = r"(?P<heads>\d{1,2}|[一二三四五六七八九十]{1,2})[人名]"


def read_identity(lines: Lines) -> Iterator[Reading]:
    names = list(_project_names(lines))
    # A cover can break the name over two lines, so the fullest form of the first one is taken.
    whole = [found for found in names if found["value"].startswith(names[0]["value"])]
    if named := next((found for found in whole if says("项目|\\)$", found["value"][-4:])), whole[0] if whole else None):
        # The name is printed as a title, so it gets back the full-width marks that it was written with.
        marks = {ord(fold_width(mark)): mark for mark in "（），" if mark in named.line.chunk.text}
        yield Reading("project_name", named, word=named["value"].translate(marks))
    for field in fields(
        lines, "project_number", r"[^\W\d_A-Za-z]{0,8}[-\[(〔]?[A-Za-z\d][-\[\]()〔〕A-Za-z\d/]{5,50}号?"
    ):
        if says(r"\d{3}", field.value) and says("[:|]$", field.label):
            # The agency's and the platform's numbers are other series.
            yield Reading(
                "project_number", field.found, word=field.value.rstrip("()"), rank=int("项目" not in field.label)
            )


def _project_names(lines: Lines) -> Iterator[Found]:
    """What is labelled as the name, else what the cover prints above the kind of document."""
    for field in fields(lines, "project_name", r"[^|。;\n:]{4,80}(?![^|。;\n])"):
        chunk = field.found.line.chunk
        is_header = chunk.row == 1 and len(list(filter(None, chunk.cells))) > 2
        is_name = not says(r"详见|^见|^[\W\dX]*$|^\(|编号|金额|数量|预算|单位$", field.value)
        if is_name and not is_header and says("[:|]$", field.label):
            yield field.found
    name = compiled(r"(?P<value>[^|。;\n:]{6,60}(?:项目|服务|工程|(?<!政府)采购))$")
    for line, below in pairwise(lines.within(Section.FRONT).all[:COVER_LINES]):
        titled = says(r"^\w{0,4}(?:招标|采购|磋商|谈判|询价)文件$", below.text[below.own :])
        if titled and (match := name.match(line.text, line.own)):
            yield Found(line, match)


def read_evaluation(lines: Lines) -> Iterator[Reading]:
    method = r"(?P<method>综合评分法?|综合评估法|最低评标价法|最低价法)(?![/、或]|的|时|,?是指)"
    pattern = rf"(?:评[标审](?:方法|办法){IS}|本(?:项目|次\w{{2}})\w{{0,4}}?(?:采用|使用)|包\d{{1,2}}:){method}"
    for found in lines.find("综合评 最低评标价 最低价法", pattern):
        if not is_conditional(found) and not says("^[^,]{0,12}(?:最低|综合)", found.after):
            yield Reading("evaluation_method", found, word="scored" if "综合" in found["method"] else "lowest_price")


def read_panel(lines: Lines) -> Iterator[Reading]:
    size = rf"{_HEADS}(?P<more>\(?含?\)?[及或]?以上)?"
    panel = r"(?:评[标审]委员会|(?:磋商|谈判|询价)小组)(?![(、/或)])[^。;\n\d]{0,36}?"
    for pattern in (rf"{panel}(?:由|共计?){size}的?(?:单数)?(?:组成|构成)", rf"{panel}人数(?:应当?)?为?:?{size}(?!或)"):
        for found in lines.find("委员会 小组", pattern):
            if not says("(?:专家|代表)的?人数|其中|万元|以上的|之一的|候选|推荐", found.before[-16:] + found[0]):
                heads = Decimal(whole_number(found["heads"]))
                yield Reading("panel_size", found, heads, "person", word="at_least" if found["more"] else None)


def read_core_product(lines: Lines) -> Iterator[Reading]:
    for found in lines.find("核心产品", r"核心产品(?:名称)?(?:[为是]:?|[:|])(?P<product>[^。;,|\n]{2,40})"):
        if (
            not says(r"[*X×]{2}|^[准否\W]|不涉及|不适用|详见", found["product"])
            and found.line.section != Section.SCORING
        ):
            yield Reading("core_product", found, word=found["product"])

"""Rebuilds a tender's lists: the goods with their specifications, and the credentials that bidders must hold."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from jarvis_assets.tender.lines import Found, Line, Lines, compiled, readable, says
from jarvis_assets.tender.review_records import Section

LONGEST_ITEM_NAME = 30
_NAME_TITLE = r"^(?:采购)?(?:货物|产品|设备|标的|物品|商品|品目)?名称|^品名|^采购标的$"
_CREDENTIAL = (
    r"(?:具[有备]|持有|取得|获得|提供|颁发的|核发的|[或及和、《“])(?:合法|有效期内|有效|的)*《?"
    r"(?P<name>(?:(?![或及的]|具[有备]|提供|取得)[\w/]){2,20}?(?:许可证|资质|资格证|认证|备案凭证|注册证))"
)
_BOILERPLATE = "^(?:相[关应]|其他|上述|以上|投标人|供应商|同类|有效|企业|法人|特定|合法)|要求|涉及|符合|联合体"


def specified_items(lines: Lines) -> dict[tuple[str | None, str], list[Line]]:
    """The rows of each item in the requirements' tables, by lot and name. An item can run over several rows."""
    items = defaultdict(list)
    rows = (line for line in lines.within(Section.TECHNICAL, Section.NOTICE).all if line.chunk.cells and not line.span)
    for _, group in groupby(rows, key=lambda row: (row.chunk.source_id, row.chunk.table)):
        header, *body = group
        titles = [readable(cell).replace("\n", "") for cell in header.chunk.cells]
        column, name = next((at for at, title in enumerate(titles) if says(_NAME_TITLE, title)), None), ""
        for row in body if column is not None else ():
            if column is not None and column < len(row.chunk.cells) and column not in row.chunk.merged_above:
                name = readable(row.chunk.cells[column]).replace("\n", "")
            if 0 < len(name) <= LONGEST_ITEM_NAME and not says("^(?:合计|总计|小计|备注)", name):
                items[row.lot, name].append(row)
    return items


def required_credentials(lines: Lines) -> Iterator[Found]:
    """Each licence or certificate in the qualification list. The match's `name` group is its name."""
    for found in lines.within(Section.QUALIFICATION).find("许可证 资质 资格证 认证 备案凭证 注册证", _CREDENTIAL):
        if not compiled(_BOILERPLATE).search(found["name"]) and not says("吊销|不得|无需|不要求", found.before[-12:]):
            yield found

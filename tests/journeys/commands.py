"""The command line in this process, and a small fictional tender to give it."""

import json

from click.testing import CliRunner

from jarvis_assets.cli.main import jarvis as command_line

CAPITAL = "投标人注册资本不低于500万元。"
LOCAL_RECORD = "投标人须具有云南省内同类项目业绩。"


def jarvis(*arguments, status=0):
    result = CliRunner().invoke(command_line, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def jarvis_json(*arguments):
    return json.loads(jarvis(*arguments, "--json").stdout)


def rows(query):
    return jarvis_json("sql", query)["rows"]


def statuses():
    return {case["id"]: case["status"] for case in jarvis_json("cases")["cases"]}


def write_tender(path, *conditions, project="虚构学校课桌椅采购项目"):
    lines = [
        "政府采购招标文件（虚构示例）",
        f"项目名称：{project}",
        "采购方式：公开招标",
        "第一章 招标公告",
        "一、项目基本情况",
        "预算金额：120万元",
        "二、申请人的资格要求",
        "满足《中华人民共和国政府采购法》第二十二条规定。",
        *conditions,
        "第二章 投标人须知",
        "投标人应当在截止时间前递交投标文件。",
        "第三章 采购需求",
        "课桌桌面厚度不小于18毫米。",
        "第四章 评标办法",
        "本项目采用综合评分法。",
        "第五章 合同条款",
        "合同一式两份，双方各执一份。",
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def quotes(review, tier="formal"):
    return [finding["quote"] for finding in review["findings"] if finding["tier"] == tier]


def finding_on(review, words):
    (finding,) = (finding for finding in review["findings"] if words in finding["quote"])
    return finding

"""Replies for the scripted model, and fictional clauses that no rule catches."""

DIVING = "投标人的送货司机须持有潜水员证。"
PIANO = "投标人的法定代表人须会演奏钢琴。"
NEED = "gpl-regulation#20.2"
_NOTHING = {
    "Allegations": {"findings": []},
    "Checks": {"checks": []},
    "Roles": {"changes": []},
    "Themes": {"themes": []},
    "Rewrites": {"rewrites": []},
}


def shown(material):
    return {number: text for group in material.get("passages", []) for number, text in group["text"].items()}


def quoted(material, words):
    number = next((number for number, text in shown(material).items() if words in text), "0")
    return {"passage": number, "quote": words}


def allegation(material, words, **changes):
    return {
        "quotes": [quoted(material, words)],
        "title": "要求与履约无关的条件",
        "family": "qualification",
        "severity": "high",
        "authorities": [NEED],
        "reason": "该条件与供应课桌椅无关，排斥不具备该条件的供应商。",
        "suggestion": "删除该条件。",
    } | changes


def views(material, objection=lambda point: None):
    return {"views": [{"point": point["point"], "objection": objection(point)} for point in material["points"]]}


def objecting(point, reason="该条款可能出于项目的实际需要，应当核实。"):
    return {"ground": "applicability", "quote": point["quotes"][0], "reason": reason}


def nothing(schema, material):
    return _NOTHING.get(schema) or views(material)

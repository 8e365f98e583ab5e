"""A letter's complaints: by their labels if it has any, else by its numbering, else by its paragraphs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from jarvis_assets.core.quantities import whole_number
from jarvis_assets.core.sentences import Span, sentence_spans
from jarvis_assets.tender.protests.records import Complaint, Stage
from jarvis_assets.tender.protests.words import folded, words

_NUMERALS = "一二三四五六七八九十"
_N = rf"(?P<n>\d{{1,2}}|[{_NUMERALS}]{{1,3}})"
_ITEM = rf"(?:\(?(?:\d{{1,2}}|[{_NUMERALS}]{{1,3}})[、.)] *)?"
_OPENS = r"(?:^|(?<=[。;:]))[ *#【]*"
_LABEL_END = r"[】*]* *(?:[:|]|$)"
_NUMBERINGS = (
    rf"^ *(?P<n>[{_NUMERALS}]{{1,3}})[、. ]",
    rf"^ *\((?P<n>[{_NUMERALS}]{{1,3}})\)",
    r"^ *(?P<n>\d{1,2})(?:[、) ]|\.(?!\d))",
    r"^ *\((?P<n>\d{1,2})\)",
    r"^ *(?P<n>[①-⑳])",
    rf"{_OPENS}(?:第|其){_N}(?:点|个问题)?[,、:是]",
    rf"{_OPENS}{_N}是",
)
QUOTATION = re.compile(r'“(?:[^“”]|“[^“”]*”)+”|"[^"\n]+"|「[^「」]+」')
_FEWEST_QUOTED = 6
_SHORT_LINE = 30


class Parts(NamedTuple):
    complaints: tuple[Complaint, ...]
    request: str
    body: Span
    """Where the complaints stand. The letter's own particulars are outside it."""


def split_letter(text: str) -> Parts:
    seen = folded(text)
    heads = _labelled(seen)
    start = heads[0][0] if heads else _body_start(seen)
    pleaded = _pleading(seen, start if heads else len(seen))
    if pleaded:
        start = max(start, pleaded[1])
    closing = _closing(seen, heads[-1][1] if heads else start)
    end = _requests(seen, heads, start, closing)
    # A chapter of law, as against a complaint's own label, serves them all.
    chapters = [] if heads else _find(rf"^ *[{_NUMERALS}]、 *(?:{words().law}){_LABEL_END}", seen, start, end)
    stop, law = (chapters[0].start(), _trimmed(text[chapters[0].end() : end])) if len(chapters) == 1 else (end, "")
    heads = heads or _numbered(seen, start, stop) or _paragraphs(seen, start, stop)
    spans = [(head[1], following[0]) for head, following in pairwise([*heads, (stop, stop)])]
    complaints = [_complaint(text, seen, span, law) for span in spans]
    label = re.match(rf"(?:\s*{_ITEM}(?:{words().request}){_LABEL_END})*", seen[end:closing], re.MULTILINE)
    request = text[slice(*pleaded[0])] if pleaded else text[end + (label.end() if label else 0) : closing]
    body = (heads[0][0] if heads else end, end)
    return Parts(tuple(each for each in complaints if each.matter), _trimmed(request), body)


def _pleading(seen: str, end: int) -> tuple[Span, int] | None:
    """The requests and the start of the complaints, if they come in that order, as in a court pleading."""
    known = words()
    requests = _find(rf"^ *{_ITEM}(?:{known.request}){_LABEL_END}", seen, 0, end)
    grounds = _find(rf"^ *{_ITEM}(?:{known.facts}|{known.matter}){_LABEL_END}", seen, 0, end)
    if len(requests) != 1 or not grounds or grounds[0].start() < requests[0].end():
        return None
    return (requests[0].end(), grounds[0].start()), grounds[0].end()


def _find(pattern: str, seen: str, start: int = 0, end: int | None = None) -> list[re.Match[str]]:
    return list(re.compile(pattern, re.MULTILINE).finditer(seen, start, len(seen) if end is None else end))


def _labelled(seen: str) -> list[Span]:
    """质疑事项1, 问题二 and the like, or one label repeated without numbers."""
    head = rf"{_OPENS}{_ITEM}(?:{words().head}) *\(?{_N}\)?(?:[】*]* *[:、.,|]|[】* ]|$|(?<=\)))"
    if counted := _in_sequence(_find(head, seen)):
        return counted
    repeated = _find(rf"^ *{_ITEM}(?:{words().matter}) *[:|](?= *\S)", seen)
    return [found.span() for found in repeated] if len(repeated) > 1 else []


def _in_sequence(matches: list[re.Match[str]], *, gaps: bool = True) -> list[Span]:
    """Rising from 1, which leaves out a list inside a complaint and a later mention of an earlier one."""
    spans, last = [], 0
    for match in matches:
        number = _value(match["n"])
        if number == last + 1 or (gaps and number > last):
            spans.append(match.span())
            last = number
    return spans


def _value(numeral: str) -> int:
    return ord(numeral) - ord("①") + 1 if "①" <= numeral <= "⑳" else whole_number(numeral)


def _body_start(seen: str) -> int:
    """After the heading of the complaints, or else after the last heading of the letter's particulars."""
    headings = _find(rf"^ *{_ITEM}(?:{words().matter}){_LABEL_END}", seen)[:1]
    headings = headings or _find(rf"^ *{_ITEM}(?:{words().other_section}){_LABEL_END}", seen)
    return headings[-1].end() if headings else 0


def _closing(seen: str, start: int) -> int:
    """Where the courtesies, the list of annexes or the signature begin. None of them comes before a sentence."""
    known = words()
    first_sentence = re.compile(r"[。;!?]|[^\n:|]{30}").search(seen, start)
    seal, day = r"(?:\([^()]*\))? *", r"[\d〇○零一二三四五六七八九十 ]{4,6}[年./-][^,。\n]{3,10}"
    labelled = rf"(?:{known.fields['supplier']}|{known.dated}){seal}[:|]"
    closing = rf"^ *(?:{known.closing}|{labelled}|\w{{2,30}}{known.company}{seal}(?:{day})?$|{day}$)"
    ends = _find(closing, seen, first_sentence.end() if first_sentence else start)
    return ends[0].start() if ends else len(seen)


def _requests(seen: str, heads: list[Span], start: int, end: int) -> int:
    """Where the requests of the whole letter begin. If each complaint has its own, the last is not the letter's."""
    known = words()
    labels = _find(rf"^[ *#【]*{_ITEM}(?:{known.request}){_LABEL_END}", seen, start, end)
    last_head = heads[-1][1] if heads else start
    own = [label for label in labels if label.start() < last_head] if heads else labels[:-1]
    general = [label for label in labels if label.start() >= last_head]
    if own and heads:
        general = general[1:]
    elif any(seen[one.end() : other.start()].strip() for one, other in pairwise(labels)) and not heads:
        general = []
    if general:
        return general[0].start()
    lines = _find(r"^.+$", seen, max([last_head, *(each.end() for each in labels)]), end)[1:]
    while lines and not re.search(known.asks, lines[-1][0]) and len(lines[-1][0]) < _SHORT_LINE:
        lines.pop()
    summaries = [line for line in lines if re.match(rf" *(?:{known.summing_up})", line[0])]
    summaries = summaries or [line for line in lines[-1:] if re.match(rf" *.{{0,6}}?(?:{known.asks})", line[0])]
    return summaries[-1].start() if summaries and re.search(known.asks, seen[summaries[-1].start() : end]) else end


def _numbered(seen: str, start: int, end: int) -> list[Span]:
    """The outermost list. One that begins after a 事实依据 label lists the grounds of a single complaint."""
    grounds = _find(rf"{_OPENS}{_ITEM}(?:{words().facts}|{words().law}){_LABEL_END}", seen, start, end)
    quoted = [match.span() for match in QUOTATION.finditer(seen, start, end)]
    lists = []
    for numbering in _NUMBERINGS:
        marks = [
            mark
            for mark in _find(numbering, seen, start, end)
            if not any(first < mark.end() < last for first, last in quoted)
            and not any(label.start() <= mark.start() < label.end() for label in grounds)
        ]
        if len(spans := _in_sequence(marks, gaps=False)) > 1:
            lists.append(spans)
    outermost = min(lists, default=[])
    if start and grounds and not (outermost and outermost[0][0] < grounds[0].start()):
        return [(start, start)]
    return outermost


def _paragraphs(seen: str, start: int, end: int) -> list[Span]:
    """After the writer's introduction, each paragraph is a complaint unless it carries on the one before."""
    known = words()
    # A long line that ends in the middle of a sentence was only wrapped.
    breaks = _find(rf"^(?<![^\n]{{{_SHORT_LINE - 10}}}[\w,、]\n)|(?<=[。;])(?=(?:{known.moving_on}))", seen, start, end)
    heads: list[Span] = []
    for first, last in pairwise([*sorted({start, *(each.start() for each in breaks)}), end]):
        passage = re.sub(rf"(?:{known.cites_law})[^。]*", "", seen[first:last]).strip()
        quotes = re.search(rf"(?:{known.documents}|{known.tender_part}).*[“\"「].{{{_FEWEST_QUOTED}}}", passage)
        particular = re.search(known.tender_part, passage) or re.search(known.award, passage)
        objects = re.search(known.grievance, passage)
        is_prose = re.search("[,。;?!]", passage) and not re.match(r"[\w()]{2,10}[:|]", passage)
        if heads:
            carries_on = re.match(known.carrying_on, seen[first:last].strip()) and not (particular and objects)
            opens = quotes or re.match(known.moving_on, passage) or (is_prose and not carries_on)
        else:
            introduces = re.search(rf"{known.obtained}|{known.subject}|[如以]下|参[加与]", passage)
            opens = (
                (particular and (objects or quotes)) if introduces else (is_prose and (objects or particular or quotes))
            )
        if opens and not re.search(r"[如以]下.{0,8}$", passage):
            heads.append((first, first))
    return heads


def _complaint(text: str, seen: str, span: Span, common_law: str) -> Complaint:
    known = words()
    label = (
        rf"(?:{_OPENS}|(?<=[ |])){_ITEM}(?:(?P<facts>{known.facts})|(?P<law>{known.law})|(?P<request>{known.request}))"
    )
    labels = _find(rf"{label} *\d?{_LABEL_END}", seen, *span)
    starts = [("matter", span[0]), *((str(each.lastgroup), each.end()) for each in labels)]
    parts: dict[str, str] = {}
    for (name, first), last in zip(starts, [*(each.start() for each in labels), span[1]], strict=True):
        parts[name] = _trimmed(f"{parts.get(name, '')}\n{_trimmed(text[first:last])}")
    parts["matter"] = parts["matter"] or parts.get("facts", "")
    alleged = folded(f"{parts['matter']}\n{parts.get('facts', '')}")
    # A quoted statute or clause may speak of the award without the letter doing so.
    own_words = re.sub(rf"(?:{known.cites_law})[^。]*", "", QUOTATION.sub("", alleged))
    stage = Stage.AWARD if re.search(known.award, own_words) else Stage.DOCUMENTS
    return Complaint.model_validate({"law": common_law, **parts, "stage": stage})


def _trimmed(text: str) -> str:
    """Without the marks of a form's blanks and cells."""
    return text.strip(" \n\u3000|:：_＿*…")


def sentences_with(pattern: str, text: str) -> Iterator[str]:
    seen = folded(text)
    return (text[start:end] for start, end in sentence_spans(seen, lines=True) if re.search(pattern, seen[start:end]))

"""Text as the eye takes it. A file may spell 人 with the radical ⼈, or put characters that do not show inside 15%."""

import re
import unicodedata

_INVISIBLE = (
    r"\0-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200a-\u200f\u202a-\u202e"
    r"\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# Not all of NFKC, which would also turn m² into m2 and ①5年 into 15年.
_LOOK_ALIKE = (
    r"\u2e80-\u2fd5\u3038-\u303a\u3192-\u319f\u31d0\uf900-\ufaff\U0002f800-\U0002fa1d\U0001d400-\U0001d7ff"
    r"\ufe50-\ufe5c\ufe5f-\ufe6b\u2000-\u2009\u2010\u2011\u202f\u205f"
)
_SEVERAL_IN_ONE = r"\u2474-\u2487\u3220-\u3229\u32c0-\u32cb\u33e0-\u33fe\ufb00-\ufb06"
_WITHOUT_DECOMPOSITION = dict(
    zip(
        "⺁⺇⺎⺏⺐⺒⺓⺛⺜⺝⺞⺠⺧⺩⺫⺮⺯⺰⺶⺼⺽⻁⻂⻃⻄⻅⻆⻇⻈⻉⻊⻋⻐⻑⻒⻓⻔⻗⻘⻙⻚⻛⻜⻝⻞⻟⻠⻡⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲㇐\u2010\u2011",
        "厂几兀尣尢巳幺旡日月歺民牛王目竹糹纟羊月臼虎衤覀西见角角讠贝足车钅長镸长门雨青韦页风飞食食飠饣首马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀一--",
        strict=True,
    )
)
_ODD = re.compile(f"([{_INVISIBLE}])|[{_LOOK_ALIKE}{_SEVERAL_IN_ONE}]")
_ANY_ODD = re.compile(f"[{_INVISIBLE}{_LOOK_ALIKE}{_SEVERAL_IN_ONE}]")
_ONE_FOR_ONE = re.compile(f"[{_LOOK_ALIKE}]")


def as_seen(text: str) -> str:
    """Without the characters that do not show, and with the usual character for each that only looks like it."""
    is_plain = (text.isascii() and text.isprintable()) or not _ANY_ODD.search(text)
    return text if is_plain else _ODD.sub(lambda odd: "" if odd[1] else _usual(odd), text)


def fold_look_alikes(text: str) -> str:
    """The part of `as_seen` that keeps every character in its place."""
    return _ONE_FOR_ONE.sub(_usual, text)


def written_span(seen: str, written: str, start: int, end: int) -> tuple[int, int]:
    """Where a span of the text as seen lies in the text as written, which may also have more white space."""
    if not written or not seen[start:end]:
        return start, end
    signs = ((index, sign) for index, character in enumerate(written) for sign in as_seen(character))
    places = [next(index for index, sign in signs if sign == wanted) for wanted in seen[:end]]
    return places[start], places[-1] + 1


def _usual(odd: re.Match[str]) -> str:
    return _WITHOUT_DECOMPOSITION.get(odd[0]) or unicodedata.normalize("NFKC", odd[0])

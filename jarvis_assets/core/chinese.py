"""Traditional and simplified Chinese."""

from functools import cache
from typing import Any


def simplified(text: str) -> str:
    return _converter().convert(text.encode("utf-8", "replace").decode())


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")

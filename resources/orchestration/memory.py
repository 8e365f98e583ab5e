"""Garbage collection for processes that review. A review makes a million objects, and few die before it ends."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

_BLOCKS_TO_A_FULL_COLLECTION = 8
_blocks = count()


def collect_seldom() -> None:
    gc.set_threshold(3_000_000, 20, 20)


@contextmanager
def collected_afterwards() -> Iterator[None]:
    """What outlives the first such block is modules and rules, and is never looked through again."""
    collect_seldom()
    try:
        yield
    finally:
        # Caches make up the oldest generation, and going through them after every review would double this cost.
        gc.collect(1 if next(_blocks) % _BLOCKS_TO_A_FULL_COLLECTION else 2)
        if not gc.get_freeze_count():
            gc.freeze()
        gc.set_threshold(200_000, 20, 20)


def give_back_memory() -> None:
    """Before standing idle. glibc keeps what was freed in the middle of its heap until it is asked."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)

"""Ids that follow from content, so that changed text gets a new id."""

import hashlib


def content_id(*parts: object) -> str:
    """Callers pass the workflow, the case and whatever makes the record what it is."""
    joined = "\x1f".join(map(str, parts))
    return hashlib.blake2b(joined.encode("utf-8", "replace"), digest_size=8).hexdigest()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

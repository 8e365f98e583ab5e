"""Failures outside the program that the user can act on."""


class ResourceError(Exception):
    """A database, folder or service that cannot be used. The message says which and why, and never holds a key."""

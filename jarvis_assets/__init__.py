"""Conclusions that can be traced to their evidence and have survived an attempt to knock them down."""

__version__ = "0.1.0"

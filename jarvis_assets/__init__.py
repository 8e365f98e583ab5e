"""Conclusions that can be traced to their evidence and have survived an attempt to knock them down."""

"""Typed report blocks and their renderers."""

"""The tender graph."""

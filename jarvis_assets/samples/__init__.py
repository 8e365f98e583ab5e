"""Fictional inputs for `jarvis demo`."""

"""The research graph."""

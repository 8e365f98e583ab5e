"""Passages, their ranking, and context packs that record why each chunk is in or out."""

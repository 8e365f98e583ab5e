"""The FX watch, which follows the clock, and the briefs, which are cases."""

"""Schedules ask for runs by job name and do no work."""

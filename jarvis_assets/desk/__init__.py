"""The desk: pages for people who never open Dagster. It starts the same jobs and reads the same tables."""

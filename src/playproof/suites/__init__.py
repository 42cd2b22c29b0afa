"""Suites of checks, and their verdicts."""

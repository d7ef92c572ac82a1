"""Checks repairs by running the programs. See scripts/execution-test."""

"""Benchmarks. Each is one command, prints a Markdown table, and is no part of the test suite."""

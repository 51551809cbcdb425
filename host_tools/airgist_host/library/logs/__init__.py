"""Keeps the logs that the library itself writes, and repairs a log from a second copy."""

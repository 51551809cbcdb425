"""Reads a run from the library's files: its words as the owner has revised them, its times and its audio."""

"""Turns the files that a user names into recordings."""

"""Tells speech from music and noise."""

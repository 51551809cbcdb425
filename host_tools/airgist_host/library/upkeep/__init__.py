"""Keeps the library sound from pull to pull: checks, repairs, dates and the expiry of audio."""

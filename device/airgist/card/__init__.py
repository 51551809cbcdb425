"""Reads and writes the card's files, on any system. `docs/card.md` is the specification."""

"""Carries out what the owner does to the library: adding, pinning, marking, and recognising again."""

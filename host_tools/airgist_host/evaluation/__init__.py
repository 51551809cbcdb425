"""Scores words, summaries, key words, partitions and retrieval against references."""

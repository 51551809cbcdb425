"""Samples in; words and segments out."""

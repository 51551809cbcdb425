"""Builds the reader's encoder, and trains its heads."""

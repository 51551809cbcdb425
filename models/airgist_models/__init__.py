"""Fetches, converts, quantises and trains the models that the box loads."""

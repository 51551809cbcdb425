"""The recorder's process, which puts the input on the card and never waits for recognition."""

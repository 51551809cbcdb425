"""Turns a Whisper checkpoint into the int8 graphs that `airgist.recognition.whisper` runs."""

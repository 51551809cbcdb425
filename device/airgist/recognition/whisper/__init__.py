"""Whisper on onnxruntime, in int8. `docs/recogniser.md` explains each step and what it saves."""

"""Which kind of input a setting names."""

from pathlib import Path

SOUND_CARD, COMMAND, STREAM, FILE = "sound card", "command", "stream", "file"


def kind_of(source: str) -> str:
    if source.startswith("command:"):
        return COMMAND
    if "://" in source:
        return STREAM
    return FILE if source.startswith(("/", "./", "../")) or (source and Path(source).is_file()) else SOUND_CARD

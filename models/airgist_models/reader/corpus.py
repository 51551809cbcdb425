"""Reads the text sets, and says which of their documents shipped weights may learn from."""

import gzip
import json
import zlib
from pathlib import Path
from typing import NamedTuple

TRAINABLE = ("chapters", "interviews", "meetings", "wikinews")
_UNCLEAR_LICENCE = ("education_", "covid_")  # the parliaments' meetings
_HELD_OUT_ONE_IN = 4


class Document(NamedTuple):
    id: str
    title: str | None
    sentences: list[str]
    summary: list[str]
    keywords: list[str]
    speakers: list[str] | None = None  # these three have an entry for each sentence
    advert: list[int] | None = None
    starts: list[float] | None = None
    chapters: list[tuple[int, str]] | None = None  # each one's first sentence and heading


def read_set(texts: Path, name: str) -> list[Document]:
    """Return every document of a set, for measuring."""
    with gzip.open(texts / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [Document(**json.loads(line)) for line in lines]


def is_held_out(identity: str) -> bool:
    """Tell whether a document is among the quarter that no head may learn from."""
    return zlib.crc32(identity.encode()) % _HELD_OUT_ONE_IN == 0


def training_set(texts: Path, name: str) -> list[Document]:
    """Return the documents of a set that the heads may learn from."""
    if name not in TRAINABLE:
        raise ValueError(f"the licence of {name} does not allow shipping what is trained on it")
    return [d for d in read_set(texts, name) if not is_held_out(d.id) and not d.id.startswith(_UNCLEAR_LICENCE)]


def held_out_set(texts: Path, name: str) -> list[Document]:
    """Return the documents of a set that are kept for measuring the heads."""
    return [document for document in read_set(texts, name) if is_held_out(document.id)]

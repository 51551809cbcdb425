"""Reads a folder of text files for the relevance models to learn from."""

from pathlib import Path

from airgist.analysis.ranking.ranker import Archive
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan
from airgist.errors import AirgistError
from airgist_host.inputs.transcripts import formats

_MOST_BYTES = 60_000_000  # about ten million words
_DOCUMENT_WORDS = 1500  # a longer file is about many things, and counts as several documents


def read_archive(folder: Path) -> Archive:
    paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in formats.SUFFIXES)
    paths = [path for path in paths if path.stat().st_size]
    if not paths:
        raise AirgistError(f"{folder}: is not a folder with text files ({', '.join(sorted(formats.SUFFIXES))}).")
    if sum(path.stat().st_size for path in paths) > _MOST_BYTES:
        raise AirgistError(f"{folder}: is over the limit of {_MOST_BYTES // 10**6} MB for a collection. Use a part.")
    documents = []
    for path in paths:
        transcript = formats.read_transcript(path).transcript
        for first in range(0, len(transcript), _DOCUMENT_WORDS):
            documents.append(Story(transcript, [WordSpan(first, min(len(transcript), first + _DOCUMENT_WORDS))]))
    return Archive(documents)

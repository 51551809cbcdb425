"""Reads documents with their references, from a JSON Lines file or a folder of files that share names."""

import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

from airgist.analysis.choices import Choices
from airgist.core.text.words import Transcript
from airgist.errors import AirgistError
from airgist_host.inputs.loader import Loader
from airgist_host.inputs.recording import Recording
from airgist_host.inputs.transcripts import formats, plain

_REFERENCES = ("summary", "title", "keywords")


class _Line(TypedDict):
    """Each line of a JSON Lines file has these fields."""

    sentences: str | list[str]
    summary: NotRequired[str | list[str]]
    title: NotRequired[str | list[str]]
    keywords: NotRequired[list[str]]


class Document(NamedTuple):
    name: str
    source: Path | str  # a file to read or recognise, or the text itself
    summary: str
    title: str
    keywords: list[str]

    def recording(self, loader: Loader, choices: Choices | None = None) -> Recording:
        if isinstance(self.source, Path):
            return loader.read(self.source, choices)
        return Recording(Path(self.name), Transcript(plain.parse(self.source)))


def read_documents(path: Path, *needed: str) -> list[Document]:
    """Return the documents that have any of the `needed` references."""
    documents = _in_folder(path) if path.is_dir() else _in_lines(path)
    found = [document for document in documents if any(getattr(document, name) for name in needed)]
    if not found:
        where = f"a file NAME.{needed[0]}.txt" if path.is_dir() else f'a field "{needed[0]}"'
        raise AirgistError(f"{path}: no document has {where}.")
    return found


def _in_folder(folder: Path) -> Iterator[Document]:
    """NAME.summary.txt, NAME.title.txt and NAME.keywords.txt go with NAME.*. Audio is preferred to its script."""
    sources: dict[str, Path] = {}
    references: dict[str, dict[str, str]] = {}
    for path in sorted(folder.glob("[!.]*"), key=lambda path: (path.suffix.lower() not in formats.SUFFIXES, path)):
        name, _, kind = path.stem.rpartition(".")
        if kind.lower() in _REFERENCES:
            references.setdefault(name, {})[kind.lower()] = formats.read_text(path).strip()
        elif path.is_file():
            sources[path.stem] = path
    for name, given in sorted(references.items()):
        if name not in sources:
            raise AirgistError(f"{folder}: {name}.{min(given)}.txt has no recording or text named {name}.")
        phrases = [phrase.strip() for phrase in re.split(r"[\r\n,;\t]", given.get("keywords", "")) if phrase.strip()]
        yield Document(name, sources[name], given.get("summary", ""), given.get("title", ""), phrases)


def _in_lines(path: Path) -> Iterator[Document]:
    open_text = gzip.open if path.suffix == ".gz" else open
    try:
        with open_text(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    yield _document(json.loads(line), f"{path}:{number}")
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, gzip.BadGzipFile) as error:
        form = '{"sentences": [...], "summary": [...], "title": "...", "keywords": [...]}'
        raise AirgistError(f"{path}: each line should read {form}, in UTF-8 ({error!r}).") from error


def _document(fields: _Line, name: str) -> Document:
    text, summary, title = (
        value if isinstance(value, str) else " ".join(value or ())
        for value in (fields["sentences"], fields.get("summary"), fields.get("title"))
    )
    return Document(name, text, summary, title, [phrase.strip() for phrase in fields.get("keywords") or ()])

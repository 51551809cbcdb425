"""Gathers examples of each kind of talk: items written for the purpose, and excerpts of the open text sets."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.kinds import Kind
from airgist_models.reader.corpus import Document, training_set

HERE = Path(__file__).parent
# Excerpts drawn from each set, and their kind.
_EXCERPTS = {
    "chapters": (900, Kind.TALK),
    "interviews": (500, Kind.TALK),
    "meetings": (150, Kind.TALK),
    "wikinews": (450, Kind.NEWS),
}
_EXCERPT_SENTENCES = (4, 24)
_LONGEST_ARTICLE = 60  # in sentences; Wikinews's longer pieces are interviews
# Talk near these may be a sponsor's reading or patter that has no label, so no excerpt is taken there.
_DOUBTFUL = re.compile(
    r"sponsor|coupon|slash|shameless|plug\b|fresh ?books|log ?rocket|sentry|century|sanity|prismic|"
    r"good (morning|afternoon|evening)|take a (\w+ )?break|go ahead please|for your (time|call)|welcome to|tuning in",
    re.IGNORECASE,
)
_DOUBTFUL_REACH = 6  # in sentences
_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\bDr\.)(?<!\bSt\.)(?<!\bMr\.)\s+(?=[A-Z0-9$£])")


class Example(NamedTuple):
    sentences: list[str]
    kind: Kind
    source: str  # the file of items, or the set
    group: str  # examples of one group stay on one side of any split

    @property
    def is_written(self) -> bool:
        return self.source not in _EXCERPTS


def split_sentences(item: str) -> list[str]:
    return _SENTENCE_END.split(item)


def written_items() -> list[Example]:
    """Return the items under `items/`, one a line. A file's name begins with their kind."""
    return [
        Example(split_sentences(line), Kind(path.stem.partition("-")[0]), path.stem, line)
        for path in sorted((HERE / "items").glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
    ]


def real_excerpts(texts: Path, rng: np.random.Generator) -> list[Example]:
    """Return the passages that `labels.tsv` names, and random ones of ordinary news and talk."""
    sets = {name: {document.id: document for document in training_set(texts, name)} for name in _EXCERPTS}
    examples = []
    with (HERE / "labels.tsv").open() as file:
        for name, identity, first, stop, kind in list(csv.reader(file, delimiter="\t"))[1:]:
            sentences = sets[name][identity].sentences[int(first) : int(stop)]
            examples.append(Example(sentences, Kind(kind), name, identity))
    for name, (n_excerpts, kind) in _EXCERPTS.items():
        documents = [d for d in sets[name].values() if kind != Kind.NEWS or len(d.sentences) <= _LONGEST_ARTICLE]
        excerpts = [Example(part, kind, name, d.id) for d in documents for part in _plain_parts(d, rng)]
        examples += [excerpts[i] for i in rng.permutation(len(excerpts))[:n_excerpts]]
    return examples


def _plain_parts(document: Document, rng: np.random.Generator) -> Iterator[list[str]]:
    """Cut the document into parts, and yield those that are well clear of any sign of an advert or patter."""
    is_doubtful = [bool(_DOUBTFUL.search(sentence)) for sentence in document.sentences]
    first = 0
    while first < len(document.sentences):
        stop = first + int(rng.integers(*_EXCERPT_SENTENCES))
        if not any(is_doubtful[max(0, first - _DOUBTFUL_REACH) : stop + _DOUBTFUL_REACH]):
            yield document.sentences[first:stop]
        first = stop

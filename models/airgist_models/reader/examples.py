"""Gathers examples of each kind of talk: items written for the purpose, and excerpts of the open text sets."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.kinds import ADVERT, ANECDOTE, CLASSES, TAG, TRAILER, WARNING, Kind, count_words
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
# The class of each file's items, then that of their closing sentences and the fewest words in those.
_SHAPES = {
    "advert-anecdotes": (ANECDOTE, ADVERT, 20),
    "advert-trailers": (TRAILER, TAG, 10),
    "news-warnings": (WARNING, WARNING, 0),
}
_MISHEARD_WORD, _MISHEARD_NAME, _LOST_STOP, _FALSE_STOP = 0.03, 0.25, 0.25, 0.02  # chances, for a word or a stop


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


def classes_of(example: Example) -> list[int]:
    """Return the class that each sentence is to be learnt as."""
    if example.source not in _SHAPES:
        return [CLASSES.index(example.kind)] * len(example.sentences)
    body, close, n_closing = _SHAPES[example.source]
    n_words = count_words(example.sentences)
    return [close if n_after < n_closing else body for n_after in n_words.sum() - n_words.cumsum()]


def garbled(items: list[Example], rng: np.random.Generator) -> list[Example]:
    """Return the items as a recogniser might give them, with wrong words and wrong ends of sentences."""
    vocabulary = sorted({word for item in items for word in re.findall(r"\b[a-z]{3,}\b", item.group)})

    def garble(sentence: str) -> Iterator[str]:
        for place, word in enumerate(sentence.rstrip(".?!").split()):
            is_name = place > 0 and word.istitle()
            is_misheard = rng.random() < (_MISHEARD_NAME if is_name else _MISHEARD_WORD)
            yield vocabulary[rng.integers(len(vocabulary))] if is_misheard else word
            yield ".\n" if rng.random() < _FALSE_STOP else " "
        yield " " if rng.random() < _LOST_STOP else f"{sentence[-1]}\n"

    texts = ("".join(piece for sentence in item.sentences for piece in garble(sentence)) for item in items)
    return [
        item._replace(sentences=re.findall(r"\w.*", re.sub(r" (?=[.?!])", "", text)))
        for item, text in zip(items, texts, strict=True)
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

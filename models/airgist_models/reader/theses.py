"""Trains the head that finds a story's thesis, on stories whose sentences are model-labelled."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from airgist.analysis.reader import thesis
from airgist.analysis.reader.clauses import trimmed
from airgist.analysis.reader.encoder import Encoder
from airgist.analysis.reader.heads import probability
from airgist.analysis.reader.point import point_scores
from airgist.analysis.reader.quoting import choose_quotes
from airgist.analysis.reader.sentence import Sentence
from airgist.audio import Floats
from airgist.core.text.words import NEWS
from airgist_models.reader.corpus import TRAINABLE, training_set
from airgist_models.reader.material import layer, sentences_of

_LABELS = Path(__file__).with_name("story_labels.tsv")
_WRITTEN = Path(__file__).with_name("quote_stories.txt")
_POINT = 2  # a grade
_WRITTEN_WEIGHT = 2.0  # the sets have no report that comes late to its point
_PENALTY = 1.0


class GradedStory(NamedTuple):
    sentences: list[Sentence]
    grades: dict[int, int]  # of the sentences that were read: 0 is no quote, 1 a fair one, and 2 states the point
    weight: float


def graded_stories(texts: Path, encoder: Encoder) -> list[GradedStory]:
    documents = {(name, document.id): document for name in TRAINABLE for document in training_set(texts, name)}
    stories = []
    for name, identity, first, stop, *groups in (line.split("\t") for line in _body(_LABELS).splitlines()):
        said = documents[name, identity].sentences[int(first) : int(stop)]
        grades = {int(i) - int(first): g for g, group in enumerate(groups) for i in group.split(",") if i != "-"}
        stories.append(GradedStory(_story(said, name == "wikinews", encoder), grades, 1.0))
    for kind, *lines in (block.splitlines() for block in _body(_WRITTEN).split("\n\n")):
        sentences = _story([line[2:] for line in lines], kind == "news", encoder)
        stories.append(GradedStory(sentences, {k: int(line[0]) for k, line in enumerate(lines)}, _WRITTEN_WEIGHT))
    return stories


def fit_thesis(stories: list[GradedStory]) -> Floats:
    """Make the sentences that state each story's point its likeliest. Standing counts, but is left out of the head."""
    usable = [story for story in stories if _POINT in story.grades.values()]
    tables = [_rows(story.sentences) for story in usable]
    points = [[k for k, grade in story.grades.items() if grade == _POINT] for story in usable]

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, gradient = _PENALTY * weights @ weights / 2, _PENALTY * weights
        for story, rows, chosen in zip(usable, tables, points, strict=True):
            chances = softmax(rows @ weights)
            total -= story.weight * np.log(chances[chosen]).mean()
            gradient += story.weight * (chances @ rows - rows[chosen].mean(axis=0))
        return float(total), gradient

    weights = minimize(loss, np.zeros(tables[0].shape[1]), jac=True).x
    return layer(weights[1:], 0.0)


def _rows(story: list[Sentence]) -> Floats:
    standings = probability(np.array([choice.odds for choice in choose_quotes(story)]))
    return np.column_stack([standings, thesis.features(story, point_scores([trimmed(each) for each in story]))])


def _story(said: list[str], is_news: bool, encoder: Encoder) -> list[Sentence]:
    sentences = sentences_of(said, encoder)
    if is_news:
        flags = sentences[0].transcript.flags
        for i in range(len(flags)):
            flags[i] |= NEWS
    return sentences


def _body(path: Path) -> str:
    return "\n".join(line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))

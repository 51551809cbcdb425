"""A linear SVM over lexical, acoustic and relevance features. `svm.md` is the card of the weights that ship."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from airgist.analysis.ranking.arrays import Reals
from airgist.analysis.ranking.features import RELEVANCE, features
from airgist.analysis.ranking.resources import Resources
from airgist.core.summary.methods.settings import COMBINATIONS, Settings
from airgist.core.summary.story import Story
from airgist.errors import AirgistError

SHIPPED = Path(__file__).with_name("svm.json")
_MIX = 0.25  # of the relevance score, when it is mixed with the SVM's rather than given to it
_PENALTY = 0.01  # for a sentence on the wrong side. It is small, since the references are few and rough


def svm(story: Story, settings: Settings, resources: Resources) -> Reals:
    weights, found = _load(resources.svm_weights or SHIPPED)[settings.combine], features(story, settings, resources)
    decision = np.sum([weights.get(name, 0.0) * values for name, values in found.items()], axis=0)
    if settings.combine == "feature":
        return decision
    # Both scores are logarithms, near enough, so their weighted sum is a log-linear mix.
    return (1 - _MIX) * decision / (decision.std() + 1e-9) + _MIX * found[RELEVANCE]


def train(stories: list[dict[str, Reals]], wanted: list[list[bool]]) -> dict[str, dict[str, float]]:
    """Fit weights for both ways of combining, from each story's features and which of its sentences to choose."""
    from sklearn.svm import LinearSVC

    trained = {}
    for combine in COMBINATIONS:
        names = sorted({name for found in stories for name in found})
        if combine == "mix":
            names.remove(RELEVANCE)
        rows = np.vstack(
            [np.column_stack([found.get(name, np.zeros_like(found[RELEVANCE])) for name in names]) for found in stories]
        )
        machine = LinearSVC(C=_PENALTY, class_weight="balanced", dual=False).fit(rows, np.concatenate(wanted))
        trained[combine] = dict(zip(names, machine.coef_[0].round(4).tolist(), strict=True))
    return trained


@cache
def _load(path: Path) -> dict[str, dict[str, float]]:
    try:
        stored = json.loads(path.read_bytes())
        return {way: {name: float(weight) for name, weight in stored[way].items()} for way in COMBINATIONS}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AirgistError(f"{path}: does not hold SVM weights. Make them with `airgist train`.") from error

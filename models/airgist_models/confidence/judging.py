"""Judges which recognised words are right, and how well a confidence tells."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, islice

import jiwer
import numpy as np
from whisper_normalizer.english import EnglishTextNormalizer

_normalise = EnglishTextNormalizer()
_OF_A_FIGURE = ("percent", "dollars", "point")
_N_BINS = 10


def verdicts(reference: str, texts: list[str]) -> list[bool | None]:
    """Say whether each word is right, or None for a filler. The words of one figure stand or fall together."""
    groups = [part for is_figure, run in groupby(texts, _is_figure) for part in _grouped(list(run), is_figure)]
    tokens = [_normalised(" ".join(group)) for group in groups]
    hypothesis = " ".join(token for some in tokens for token in some)
    runs = jiwer.process_words(_normalise(reference), hypothesis).alignments[0] if hypothesis else []
    right = iter(run.type == "equal" for run in runs for _ in range(run.hyp_start_idx, run.hyp_end_idx))
    judged = [sum(islice(right, len(some))) == len(some) if some else None for some in tokens]
    return [verdict for group, verdict in zip(groups, judged, strict=True) for _ in group]


def separation_and_error(confidences: Sequence[float], right: Sequence[bool]) -> tuple[float, float]:
    """Return the area under the ROC curve, and the expected calibration error over ten equal bins."""
    from sklearn.metrics import roc_auc_score

    bins = np.minimum(np.multiply(confidences, _N_BINS).astype(int), _N_BINS - 1)
    gaps = np.bincount(bins, np.subtract(confidences, np.asarray(right, float)))
    return float(roc_auc_score(right, confidences)), float(np.abs(gaps).sum() / len(bins))


@lru_cache(maxsize=50_000)
def _normalised(text: str) -> list[str]:
    return list(_normalise(text).split())


def _is_figure(text: str) -> bool:
    return any(token in _OF_A_FIGURE or token[-1].isdigit() or token[0].isdigit() for token in _normalised(text))


def _grouped(run: list[str], together: bool) -> list[list[str]]:
    return [run] if together else [[text] for text in run]

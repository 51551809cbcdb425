"""Selection by acoustic confidence and inverse frequency (Valenza, Robinson, Hickey and Tucker, 1999)."""

from array import array

from airgist.core.confidence import log_confidence
from airgist.core.frequency import inverse_frequencies
from airgist.core.selection import best_first, by_quota, by_ratio
from airgist.core.sentences import sentences
from airgist.core.words import ADVERT, Transcript

MOST_NGRAM = 200
_LEAST_WORDS = 12  # a mean over fewer flatters a fragment, so a shorter sentence is scored as if padded


class Controls:
    """What a user can set. With `ngram`, passages are runs of that many words instead of sentences."""

    def __init__(
        self,
        per_minute: float = 1.0,
        ratio: float | None = None,
        ngram: int | None = None,
        frequency_weight: float = 0.3,
        confidence_weight: float = 1.0,
        min_score: float | None = None,
    ) -> None:
        self.per_minute = per_minute
        self.ratio = ratio  # of the words; replaces the quota per minute
        self.ngram = ngram
        self.frequency_weight = frequency_weight
        self.confidence_weight = confidence_weight
        self.min_score = min_score


def word_scores(transcript: Transcript, controls: Controls) -> "array[float]":
    """weight · IF(w) + alpha · CM(w)."""
    ratios = inverse_frequencies(transcript)
    scores = array("f")
    for i, stem in enumerate(transcript.stems):
        importance = ratios[stem] if transcript.is_content(i) else 0.0
        scores.append(
            controls.frequency_weight * importance + controls.confidence_weight * log_confidence(transcript, i)
        )
    return scores


def summarise(transcript: Transcript, controls: Controls) -> list[tuple[int, int]]:
    """The chosen passages, best first, each as its first word and the word after its last."""
    if not len(transcript):
        return []
    words = word_scores(transcript, controls)
    if controls.ngram:
        n = min(controls.ngram, len(transcript))
        spans = [(first, first + n) for first in range(len(transcript) - n + 1)]
        scores = [sum(words[first:stop]) / n for first, stop in spans]
    else:
        spans = sentences(transcript)
        scores = [sum(words[first:stop]) / max(stop - first, _LEAST_WORDS) for first, stop in spans]
    ranked = [spans[i] for i in best_first(scores) if controls.min_score is None or scores[i] >= controls.min_score]
    ranked = [(first, stop) for first, stop in ranked if not any(f & ADVERT for f in transcript.flags[first:stop])]
    if controls.ratio is None:
        return by_quota(transcript, ranked, controls.per_minute)
    return by_ratio(ranked, controls.ratio * len(transcript))

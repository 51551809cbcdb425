"""How likely a word is to be right, from the recogniser's posteriors."""

from math import exp, log

from airgist.core.text.words import FILLER, UNKNOWN, Transcript

_LEAST = 1e-4  # keeps one hopeless word from outweighing a whole sentence


def from_tokens(log_posteriors: "tuple[float, ...] | list[float]") -> float:
    """Return the product of the posteriors, since a word is right only if all its tokens are."""
    return exp(sum(log_posteriors))


def from_frames(log_posteriors: "tuple[float, ...] | list[float]") -> float:
    """Return the geometric mean over the frames aligned to a word (Valenza and others, 1999)."""
    return exp(sum(log_posteriors) / len(log_posteriors))


def log_confidence(transcript: Transcript, i: int) -> float:
    """Return the confidence measure CM(w). A word with no confidence is taken as right."""
    confidence = transcript.confidences[i]
    return 0.0 if confidence == UNKNOWN else log(max(confidence, _LEAST))


def of_passage(transcript: Transcript, first: int, stop: int) -> float | None:
    """Return the mean over its words, or None if they have none."""
    known = [
        transcript.confidences[i]
        for i in range(first, stop)
        if transcript.confidences[i] != UNKNOWN and not transcript.flags[i] & FILLER
    ]
    return sum(known) / len(known) if known else None

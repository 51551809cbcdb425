"""Key words: the content words and short phrases that are frequent here, rare elsewhere and well heard."""

from airgist.core.confidence import log_confidence
from airgist.core.frequency import inverse_frequencies
from airgist.core.words import Transcript, bare


def keywords(transcript: Transcript, n_wanted: int = 10) -> list[str]:
    """Best first."""
    ratios = inverse_frequencies(transcript)
    scores: dict[str, float] = {}
    spellings: dict[str, str] = {}
    for i, stem in enumerate(transcript.stems):
        if transcript.is_content(i):
            scores[stem] = scores.get(stem, 0.0) + max(0.0, ratios[stem] + log_confidence(transcript, i))
            spellings.setdefault(stem, bare(transcript.texts[i]))
    return [spellings[stem] for stem in sorted(scores, key=lambda stem: (-scores[stem], stem))[:n_wanted]]

"""Headlines: the phrase or clause of about ten words that best tells what a story is about.

The weights are round numbers, chosen by reading.
"""

from airgist.core.summary.keywords import key_stems
from airgist.core.summary.methods.gist import sentence_worth
from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.phrases import phrases
from airgist.core.summary.selection import best_first
from airgist.core.summary.story import Story
from airgist.core.text.confidence import log_confidence
from airgist.core.text.sentences import is_initials
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import (
    CAPITAL,
    CONJUNCTION,
    Transcript,
)

SUBJECT, SENTENCE, DOUBT = 1.6, 1.0, 1.0  # holding the key stems; being in a good sentence; the mean log confidence
_SENTENCES_TRIED = 16
_SENTENCE_WORDS = 14
TERM, _ENOUGH_TERMS = 0.2, 4  # for each key stem that is no name: names alone say who, but not what
_KEY_STEMS = 4  # a span that holds this many of the best stems has the whole subject
_QUOTATION_MARKS = '"“”'


def headline(story: Story) -> WordSpan:
    """Return a span within one of the story's sentences."""
    transcript = story.transcript
    weights = {stem: weight * weight for stem, weight in key_stems([story]).items()}  # so that the best stand out
    full = sum(sorted(weights.values())[-_KEY_STEMS:]) or 1.0
    worths = sentence_worth(story, Settings(), _SENTENCE_WORDS, is_alone=True)

    def score(span: WordSpan) -> float:
        held = [weights[stem] for stem in sorted(set(transcript.stems[span.first : span.stop])) if stem in weights]
        n_terms = sum(1 for i in range(*span) if transcript.stems[i] in weights and not transcript.flags[i] & CAPITAL)
        sureness = sum(log_confidence(transcript, i) for i in range(*span)) / (span.stop - span.first)
        return SUBJECT * sum(held) / full + TERM * min(n_terms, _ENOUGH_TERMS) + DOUBT * sureness

    return min(
        (cost - score(span) - SENTENCE * worths[k], span)
        for k in best_first(worths)[:_SENTENCES_TRIED]
        for span, cost in phrases(transcript, story.spans[k])
    )[1]


def headline_text(transcript: Transcript, span: WordSpan) -> str:
    """Return a headline as it is shown: capitalised, and without fillers, a closing mark or a lone quotation mark."""
    text = transcript.quote(*span)
    if text.partition(" ")[0].islower():  # "iPhone" stays as it is
        text = text[0].upper() + text[1:]
    if sum(text.count(mark) for mark in _QUOTATION_MARKS) % 2:
        text = "".join(letter for letter in text if letter not in _QUOTATION_MARKS)
    if text.endswith(".") and is_initials(text.split()[-1]):
        return text
    is_question = transcript.flags[span.first] & (CAPITAL | CONJUNCTION)  # a part of one is not
    return text.rstrip(",;:.- " if is_question else ",;:.- ?")

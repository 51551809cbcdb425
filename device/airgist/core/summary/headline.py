"""Headlines: the phrase or clause of about ten words that best tells what a story is about.

The weights are round numbers, chosen by reading.
"""

from airgist.core.summary.keywords import key_stems
from airgist.core.summary.methods.gist import sentence_worth
from airgist.core.summary.methods.settings import Settings
from airgist.core.summary.selection import best_first
from airgist.core.summary.story import Story
from airgist.core.text.confidence import log_confidence
from airgist.core.text.sentences import is_initials
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import (
    AUXILIARY,
    CAPITAL,
    CONJUNCTION,
    DETERMINER,
    FACT,
    FILLER,
    FUNCTION,
    LINK,
    NEGATION,
    NOT_A_NOUN,
    PERSONAL,
    POINTS_BACK,
    PREPOSITION,
    VAGUE,
    VERB,
    Transcript,
    bare,
)

FEWEST_WORDS, MOST_WORDS = 4, 15
_BEST_WORDS = (8, 11)
_SENTENCES_TRIED = 12
_SENTENCE_WORDS = 14
_KEY_STEMS = 4  # a span that holds this many of the best stems scores 1
SUBJECT, SENTENCE, STATEMENT = 1.3, 0.9, 0.35
SHORT, LONG, DOUBT = 0.06, 0.07, 1.0  # for each word too few or too many, and for the mean log confidence
PRONOUN, SPEAKER, STUMBLE, COMMA = 0.3, 0.12, 0.25, 0.12
# What it costs to start or stop at each kind of place.
_AT_A_CLAUSE, _AT_A_PHRASE, _AT_AN_OBJECT, _AT_A_POOR_PLACE = 0.1, 0.25, 0.5, 0.7
_UNASSERTED, _ANYWHERE = 0.8, 2.0
_MARKS = ',;:.!?-–—…"”'
_REPORTING = ("say", "said", "think", "believ", "mean", "know", "show", "found", "warn")


def headline(story: Story) -> WordSpan:
    """Return a span within one of the story's sentences."""
    weights = {stem: weight * weight for stem, weight in key_stems([story]).items()}  # so that the best stand out
    full = sum(sorted(weights.values())[-_KEY_STEMS:]) or 1.0
    worths = sentence_worth(story, Settings(), _SENTENCE_WORDS)
    best, best_score = None, 0.0
    for k in best_first(worths)[:_SENTENCES_TRIED]:
        for span, cost in _phrases(story.transcript, story.spans[k]):
            stems = sorted(set(story.transcript.stems[span.first : span.stop]))
            subject = sum(weights.get(stem, 0.0) for stem in stems) / full
            score = SUBJECT * subject + SENTENCE * worths[k] - cost
            if best is None or score > best_score:
                best, best_score = span, score
    assert best
    return best


def headline_text(transcript: Transcript, span: WordSpan) -> str:
    """Return a headline's words as they are shown: without fillers, a closing comma or full stop, or a lone quotation mark."""
    text = transcript.quote(*span)
    if (text.count('"') + text.count("“") + text.count("”")) % 2:
        text = "".join(letter for letter in text if letter not in '"“”')
    last = text.split()[-1] if text else ""
    return text if is_initials(last) and last.endswith(".") else text.rstrip(",;:.- ")


def _phrases(transcript: Transcript, sentence: WordSpan) -> list[tuple[WordSpan, float]]:
    """Return the sentence's spans that might be headlines, each with the cost of its faults. There is at least one."""
    opening = WordSpan(sentence.first, min(sentence.stop, sentence.first + _BEST_WORDS[1]))
    found = [(opening, _ANYWHERE + _faults(transcript, opening))]
    stop_costs = [_stop_cost(transcript, i + 1, sentence) for i in range(*sentence)]
    for first in range(*sentence):
        is_object = first > sentence.first and _takes_an_object(transcript, first - 1)
        start_cost = _start_cost(transcript, first, sentence)
        if start_cost is None:
            continue
        for stop in range(first + FEWEST_WORDS, min(sentence.stop, first + MOST_WORDS) + 1):
            stop_cost = stop_costs[stop - 1 - sentence.first]
            if stop_cost is not None:
                span = WordSpan(first, stop)
                cost = start_cost + stop_cost + _faults(transcript, span)
                found.append((span, cost + _AT_A_POOR_PLACE if is_object and _runs_on(transcript, span) else cost))
    return found


def _takes_an_object(transcript: Transcript, i: int) -> bool:
    is_open = not _is_marked(transcript, i) and transcript.stems[i] not in _REPORTING
    return is_open and bool(transcript.flags[i] & (PREPOSITION | AUXILIARY | VERB))


def _runs_on(transcript: Transcript, span: WordSpan) -> bool:
    """Tell whether a span that starts at an object goes past it, into a clause that it is not the subject of."""
    for i in range(span.first, span.stop - 1):
        if transcript.stems[i] in ("that", "who", "which"):
            return False
        if _is_marked(transcript, i) or transcript.flags[i] & AUXILIARY:
            return True
    return False


def _start_cost(transcript: Transcript, i: int, sentence: WordSpan) -> float | None:
    """Return the cost of starting at word i, or None where no phrase starts."""
    flags = transcript.flags
    if flags[i] & (LINK | CONJUNCTION | FILLER | VERB) or not transcript.stems[i]:
        return None
    if flags[i] & AUXILIARY and not flags[i] & PERSONAL:
        return None
    if all(flags[j] & (LINK | FILLER) for j in range(sentence.first, i)):
        return _AT_A_PHRASE if flags[i] & PREPOSITION else 0.0
    if flags[i] & PREPOSITION or (flags[i] & FUNCTION and not flags[i] & (DETERMINER | PERSONAL)):
        return None
    if transcript.stems[i - 1] in ("why", "how", "what", "which", "who"):
        cost = _AT_A_POOR_PLACE
    elif _is_marked(transcript, i - 1) or transcript.stems[i - 1] in _REPORTING or transcript.stems[i - 1] == "that":
        cost = _AT_A_CLAUSE if flags[i] & (DETERMINER | PERSONAL) or flags[i - 1] & (VERB | FUNCTION) else _AT_A_PHRASE
    elif flags[i - 1] & CONJUNCTION and flags[i] & (DETERMINER | PERSONAL | CAPITAL):
        cost = _AT_A_PHRASE
    elif flags[i] & DETERMINER or (flags[i - 1] & (PREPOSITION | AUXILIARY | VERB) and transcript.stems[i - 1] != "to"):
        cost = _AT_AN_OBJECT
    else:
        return None
    while i > sentence.first and not _is_marked(transcript, i - 1):
        i -= 1
        if flags[i] & NEGATION:
            return cost + _UNASSERTED
    return cost


def _stop_cost(transcript: Transcript, stop: int, sentence: WordSpan) -> float | None:
    """Return the cost of stopping before this word, or None where no phrase ends."""
    last = transcript.flags[stop - 1]
    if stop == sentence.stop:
        return _AT_A_POOR_PLACE if last & (DETERMINER | CONJUNCTION | PREPOSITION) else 0.0
    if not transcript.is_content(stop - 1):
        return None
    after = transcript.flags[stop]
    if last & VERB:
        return _AT_A_PHRASE if _is_marked(transcript, stop - 1) else None
    if _is_marked(transcript, stop - 1):
        return _AT_A_CLAUSE / 2
    if transcript.stems[stop] == "of" or (last & (NOT_A_NOUN | VAGUE) and not last & FACT):
        return _AT_A_POOR_PLACE if after & (PREPOSITION | CONJUNCTION) else None
    if transcript.stems[stop] in ("and", "or", "to", "than"):
        return _AT_A_CLAUSE + _AT_A_PHRASE
    if after & (PREPOSITION | CONJUNCTION):
        return _AT_A_CLAUSE
    if after & (AUXILIARY | VERB) or (after & FACT and after & VAGUE):
        return _AT_A_PHRASE
    return _AT_A_POOR_PLACE if after & FUNCTION else None


def _faults(transcript: Transcript, span: WordSpan) -> float:
    first, stop = span
    flags, n_words = transcript.flags, stop - first
    cost = SHORT * max(0, _BEST_WORDS[0] - n_words) + LONG * max(0, n_words - _BEST_WORDS[1])
    cost -= DOUBT * sum(log_confidence(transcript, i) for i in range(first, stop)) / n_words
    has_subject = has_verb = False
    for i in range(first, stop):
        if flags[i] & POINTS_BACK and not has_subject:
            cost += PRONOUN
        if flags[i] & PERSONAL:
            cost += SPEAKER
        if flags[i] & FILLER or (i > first and transcript.stems[i] == transcript.stems[i - 1]):
            cost += STUMBLE
        if i < stop - 1 and _is_marked(transcript, i):
            cost += COMMA
        has_verb = has_verb or bool(
            flags[i] & (AUXILIARY | VERB) and i > first and not bare(transcript.texts[i]).endswith("ing")
        )
        has_subject = has_subject or (transcript.is_content(i) and not flags[i] & (VAGUE | VERB))
    return cost if has_verb else cost + STATEMENT


def _is_marked(transcript: Transcript, i: int) -> bool:
    """Tell whether a comma or the like follows word i. The full stop of "Dr." or "U.S." is none."""
    text = transcript.texts[i]
    return text[-1] in _MARKS and text != bare(text) + "."

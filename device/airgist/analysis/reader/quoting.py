"""Chooses what to quote of each sentence: all of it, a clause, or it with the question or sentence that it needs."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.sentence import Sentence
from airgist.analysis.reader.standing import standing_odds
from airgist.core.text import words as flag
from airgist.core.text.sentences import ending
from airgist.core.text.spans import WordSpan
from airgist.lexicon.words import fold

# What a speaker says on the way into a sentence. The second kind means something else unless a subject follows.
_RUN_UPS = ("and", "but", "yeah", "oh", "okay", "ok", "alright", "anyway", "i mean", "you know,", "you see,")
_DOUBTFUL_RUN_UPS = ("so", "well", "now", "look", "like", "right", "then", "also", "however", "meanwhile", "again")
_SUBJECT = flag.DETERMINER | flag.PERSONAL | flag.POINTS_BACK | flag.CAPITAL
_DEGREES = ("many", "much", "far")  # "so many"
_COORDINATORS = ("and", "but", "so")
_TRAILERS = ("which", "because", "you", "like", "right", "i")  # after a comma, these open what can be left off
_RAMBLING_WORDS, _RAMBLING_NEWS_WORDS = 30, 55
_FEWEST_CLAUSE_WORDS = 9
_MOST_PAIR_WORDS = 50
_CLAUSE_COST, _PAIR_COST, _QUESTION_COST = 0.5, 0.7, 1.0  # in log odds: a whole sentence is the safest quote


class Choice(NamedTuple):
    span: WordSpan
    odds: float  # the log odds that it stands alone and says something


def choose_quotes(story: Sequence[Sentence]) -> list[Choice]:
    """Return the best quote for each sentence of one story."""
    alone = [_best_part(sentence) for sentence in story]
    in_context = standing_odds([trimmed(sentence) for sentence in story], has_context=True)
    chosen = alone[:1]
    for k in range(1, len(story)):
        pair = _with_context(story[k - 1], alone[k - 1], story[k], float(in_context[k]))
        chosen.append(pair if pair and pair.odds > alone[k].odds else alone[k])
    return chosen


def trimmed(sentence: Sentence) -> Sentence:
    """Return the sentence without its run-up: "Well, I mean, prices rose" gives "prices rose"."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    while stop - first > 2:
        word, after = fold(transcript.texts[first]), transcript.texts[first + 1].lower()
        has_subject = transcript.texts[first].endswith(",") or transcript.flags[first + 1] & _SUBJECT
        if f"{word} {after}" in _RUN_UPS or f"{word} {fold(after)}" in _RUN_UPS:
            first += 2
        elif word in _RUN_UPS or transcript.flags[first] & flag.FILLER or not transcript.stems[first]:
            first += 1
        elif word in _DOUBTFUL_RUN_UPS and (has_subject or word == "so") and after not in _DEGREES:
            if word in ("like", "look") and not transcript.texts[first].endswith(","):
                break
            first += 1
        else:
            break
    return sentence._replace(span=WordSpan(first, stop))


def _best_part(sentence: Sentence) -> Choice:
    parts = [trimmed(sentence), *_clauses(sentence)]
    odds = standing_odds([part for part in parts])
    odds[1:] -= _CLAUSE_COST
    best = int(np.argmax(odds))
    return Choice(parts[best].span, float(odds[best]))


def _clauses(sentence: Sentence) -> list[Sentence]:
    """Return the runs of whole clauses in a rambling sentence."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    if sentence.n_words <= (_RAMBLING_NEWS_WORDS if transcript.flags[first] & flag.NEWS else _RAMBLING_WORDS):
        return []
    starts, stops = {first}, {stop}
    for i in range(first + 1, stop - 1):
        word, is_marked = fold(transcript.texts[i]), transcript.texts[i - 1][-1] in ",;-–—"
        opens_clause = transcript.flags[i + 1] & (flag.PERSONAL | flag.POINTS_BACK) and not (
            transcript.flags[i + 1] & flag.DETERMINER
        )
        if word in _COORDINATORS and (opens_clause or (is_marked and word != "and")):
            starts.add(i)
            stops.add(i)
        elif is_marked and word in _TRAILERS and not transcript.flags[i - 1] & flag.FUNCTION:
            stops.add(i)
    spans = [WordSpan(a, b) for a, b in combinations(sorted(starts | stops), 2) if a in starts and b in stops]
    clauses = [trimmed(sentence._replace(span=span)) for span in spans if span != sentence.span]
    return [clause for clause in clauses if clause.n_words >= _FEWEST_CLAUSE_WORDS and _is_complete(clause)]


def _is_complete(clause: Sentence) -> bool:
    """Tell whether it has a verb, and no condition whose outcome may have been cut off."""
    transcript, (first, stop) = clause.transcript, clause.span
    has_verb = any(transcript.flags[i] & (flag.AUXILIARY | flag.VERB) for i in range(first, stop))
    is_conditional = any(stem in ("if", "when", "unless") for stem in transcript.stems[first:stop])
    return has_verb and not (is_conditional and not ending(transcript.texts[stop - 1]))


def _with_context(before: Sentence, its_quote: Choice, sentence: Sentence, odds: float) -> Choice | None:
    """Return the sentence together with the one before. `odds` are its own, once its pronouns are known."""
    span = WordSpan(trimmed(before).span.first, sentence.span.stop)
    if before.span.stop != sentence.span.first or span.stop - span.first > _MOST_PAIR_WORDS:
        return None
    transcript = sentence.transcript
    if ending(transcript.texts[before.span.stop - 1]) != "?":
        is_whole = its_quote.span == trimmed(before).span
        return Choice(span, min(odds, its_quote.odds) - _PAIR_COST) if is_whole else None
    question = range(span.first, before.span.stop)
    if any(transcript.flags[i] & flag.POINTS_BACK for i in question) or len(transcript.content(*before.span)) < 2:
        return None
    return Choice(span, odds - _QUESTION_COST)

"""Finds the parts of a spoken sentence that can be quoted by themselves, and the words that keep one from it."""

from itertools import combinations

from airgist.analysis.reader.sentence import Sentence
from airgist.core.text import words as flag
from airgist.core.text.sentences import ending
from airgist.core.text.spans import WordSpan
from airgist.lexicon.words import fold

# What a speaker says on the way into a sentence. The second kind means something else unless a subject follows.
_RUN_UPS = ("and", "but", "yeah", "oh", "okay", "ok", "alright", "anyway", "plus", "i mean", "you know,", "you see,")
_DOUBTFUL_RUN_UPS = ("so", "well", "now", "look", "like", "right", "then", "also", "however", "meanwhile", "again")
_SUBJECT = flag.DETERMINER | flag.PERSONAL | flag.POINTS_BACK | flag.CAPITAL
_DEGREES = ("many", "much", "far")  # "so many"
_COORDINATORS = ("and", "but", "so")
_TRAILERS = ("which", "because", "you", "like", "right", "i")  # after a comma, these open what can be left off
_RAMBLING_WORDS, _RAMBLING_NEWS_WORDS = 30, 45
_FEWEST_CLAUSE_WORDS = 9
_CONDITIONS = ("if", "when", "unless", "while", "although", "long")  # the last as in "as long as"
_MOST_PREAMBLE_WORDS = 6
_TIMES = frozenset(("morning", "afternoon", "evening", "night", "week", "weekend", "month", "quarter", "year", "years"))
_AT_HAND = _TIMES | {"country", "state", "city", "town", "season", "summer", "winter", "days", "who"}  # after "this"
_DEMONSTRATIVES = ("this", "these", "those", "that", "such")
_ENOUGH_SUBJECTS = 6  # after so many, a demonstrative points to one of them
_THIRD_PERSONS = ("he", "she", "him", "his", "her", "they", "them", "their")


def trimmed(sentence: Sentence) -> Sentence:
    """Return the sentence without its run-up: "Well, I mean, prices rose" gives "prices rose"."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    while stop - first > 2:
        word, after = fold(transcript.texts[first]), transcript.texts[first + 1].lower()
        is_before_subject = transcript.flags[first + 1] & _SUBJECT and word not in ("like", "look")
        is_run_up = transcript.texts[first].endswith(",") or is_before_subject or word in ("so", "then")
        if f"{word} {after}" in _RUN_UPS or f"{word} {fold(after)}" in _RUN_UPS:
            first += 2
        elif (
            word in _RUN_UPS
            or transcript.flags[first] & flag.FILLER
            or not transcript.stems[first]
            or (word in _DOUBTFUL_RUN_UPS and is_run_up and after not in _DEGREES)
        ):
            first += 1
        elif end := _preamble_stop(sentence._replace(span=WordSpan(first, stop))):
            first = end
        else:
            break
    return sentence._replace(span=WordSpan(first, stop))


def _preamble_stop(sentence: Sentence) -> int | None:
    """Return where an opening phrase that says nothing ends, such as "In addition to that," or "First of all,"."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    for i in range(first, min(first + _MOST_PREAMBLE_WORDS, stop - _FEWEST_CLAUSE_WORDS)):
        flags, word = transcript.flags[i], fold(transcript.texts[i])
        is_empty = flags & (flag.FUNCTION | flag.VAGUE) or word in ("addition", "finally", "secondly", "obviously")
        if not is_empty or word in _TIMES or flags & (flag.VERB | flag.AUXILIARY | flag.NEGATION | flag.FACT):
            return None
        if transcript.texts[i].endswith(","):
            opens_subject = transcript.flags[first] & (flag.DETERMINER | flag.PERSONAL | flag.POINTS_BACK)
            return None if opens_subject else i + 1
    return None


def dangles(quote: Sentence) -> bool:
    """Tell whether it points to something outside itself: "they" before anyone is named, or "these changes"."""
    transcript, (first, stop) = quote.transcript, quote.span
    if fold(transcript.texts[first]) in ("because", "also", "which", "who", "or"):
        return True
    subjects: list[str] = []
    for i in range(first, stop):
        word = fold(transcript.texts[i]).partition("'")[0]
        if word in _THIRD_PERSONS and not subjects:
            return True
        if word in _DEMONSTRATIVES and i + 1 < stop and fold(transcript.texts[i + 1]) not in _AT_HAND | {"as"}:
            opens_clause = word == "that" and i > first and not transcript.flags[i - 1] & flag.PREPOSITION
            if not opens_clause and transcript.stems[i + 1] not in subjects and len(subjects) < _ENOUGH_SUBJECTS:
                return True
        if transcript.is_content(i) and not transcript.flags[i] & (flag.VERB | flag.NOT_A_NOUN | flag.ADJECTIVE):
            subjects.append(transcript.stems[i])
    return False


def rambling_words(sentence: Sentence) -> int:
    return _RAMBLING_NEWS_WORDS if sentence.transcript.flags[sentence.span.first] & flag.NEWS else _RAMBLING_WORDS


def clauses_of(sentence: Sentence) -> list[Sentence]:
    """Return the runs of whole clauses in a rambling sentence."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    if sentence.n_words <= rambling_words(sentence):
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
    is_conditional = any(stem in _CONDITIONS for stem in transcript.stems[first:stop])
    return has_verb and not (is_conditional and not ending(transcript.texts[stop - 1]))

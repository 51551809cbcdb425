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
_AFTER_EMPTY_IT = frozenset(("to", "that", "since", "if", "when", "whether"))  # "it is hard to say"
_SUBORDINATORS = ("that", "which", "who", "where", "when", "if", "because", "while", "although", "how")
_SUBJECT_PRONOUNS = ("i", "we", "you", "he", "she", "they")
_NOT_FINITE = ("be", "been")
_SAYING = ("said", "say", "mention", "discuss", "note", "see", "know", "heard", "recal", "indic")  # stems
_FRAMES = ("first", "second", "third", "thing", "point", "fact", "matter", "truth", "realiti", "say")  # stems
_LINKING = ("addition", "finally", "secondly", "obviously", "example", "importantly", "lastly", "closing", "actually")
_MOST_HAND_OVER_WORDS = 9
_REPORTERS = ("correspondent", "reporter", "reports")


def trimmed(sentence: Sentence) -> Sentence:
    """Return the sentence without its run-up or hand-over: "Well, I mean, prices rose" gives "prices rose"."""
    transcript, first, stop = sentence.transcript, sentence.span.first, _hand_over_start(sentence)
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


def _hand_over_start(sentence: Sentence) -> int:
    """Return where a closing hand-over starts, as in ", here's our reporter Ann Lee", or else the sentence's stop."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    for i in range(max(first + _FEWEST_CLAUSE_WORDS, stop - _MOST_HAND_OVER_WORDS), stop - 2):
        words = [fold(text) for text in transcript.texts[i:stop]]
        is_presented = words[0] == "here's" or words[:2] == ["here", "is"]
        is_named = transcript.flags[stop - 1] & flag.CAPITAL or any(word in _REPORTERS for word in words)
        is_credited = words[-1] in ("reports", "explains") or words[-2:] == ["has", "more"]
        if transcript.texts[i - 1].endswith(",") and ((is_presented and is_named) or is_credited):
            return i
    return stop


def _aside_stop(sentence: Sentence) -> int | None:
    """Return where an opening aside ends, such as "As Ann mentioned," or "As you can see on the slide,"."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    commas = [i + 1 for i in range(first, stop - _FEWEST_CLAUSE_WORDS) if transcript.texts[i].endswith(",")]
    if transcript.stems[first] != "as" or not commas or commas[0] - first > 2 * _MOST_PREAMBLE_WORDS:
        return None
    return commas[0] if any(stem in _SAYING for stem in transcript.stems[first : min(commas[0], first + 4)]) else None


def _frame_stop(sentence: Sentence) -> int | None:
    """Return where an opening frame ends, such as "The other thing is that" or "What I would say is that"."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    for i in range(first, min(first + _MOST_PREAMBLE_WORDS, stop - _FEWEST_CLAUSE_WORDS - 2)):
        if transcript.stems[i] in _FRAMES and transcript.texts[i + 1 : i + 3] == ["is", "that"]:
            return i + 3
        if not transcript.flags[i] & (flag.FUNCTION | flag.VAGUE) or transcript.flags[i] & flag.NEGATION:
            return None
    return None


def _preamble_stop(sentence: Sentence) -> int | None:
    """Return where an opening phrase that says nothing ends, such as "In addition to that," or "First of all,"."""
    transcript, (first, stop) = sentence.transcript, sentence.span
    if end := _aside_stop(sentence) or _frame_stop(sentence):
        return end
    for i in range(first, min(first + _MOST_PREAMBLE_WORDS, stop - _FEWEST_CLAUSE_WORDS)):
        flags, word = transcript.flags[i], fold(transcript.texts[i])
        is_empty = flags & (flag.FUNCTION | flag.VAGUE) or word in _LINKING
        if not is_empty or word in _TIMES or flags & (flag.VERB | flag.AUXILIARY | flag.NEGATION | flag.FACT):
            return None
        if transcript.texts[i].endswith(","):
            opens_subject = transcript.flags[first] & (flag.DETERMINER | flag.PERSONAL | flag.POINTS_BACK)
            return None if opens_subject else i + 1
    return None


def dangles(quote: Sentence) -> bool:
    """Tell whether it points to something outside itself: "they" before anyone is named, or "these changes"."""
    transcript, (first, stop) = quote.transcript, quote.span
    if fold(transcript.texts[first]) in ("because", "also", "which", "who", "or") or _has_pronoun_subject(quote):
        return True
    subjects: list[str] = []
    for i in range(first, stop):
        word = fold(transcript.texts[i]).partition("'")[0]
        if word in _THIRD_PERSONS and not subjects:
            return True
        if word in _DEMONSTRATIVES and i + 1 < stop and fold(transcript.texts[i + 1]) not in _AT_HAND | {"as"}:
            opens_clause = word == "that" and i > first and not transcript.flags[i - 1] & flag.PREPOSITION
            opens_clause = opens_clause and bool(subjects or not transcript.flags[i + 1] & flag.AUXILIARY)
            is_explained = i + 2 < stop and transcript.stems[i + 2] == "of"  # "this package of reforms"
            is_known = is_explained or transcript.stems[i + 1] in subjects or len(subjects) >= _ENOUGH_SUBJECTS
            if not opens_clause and not is_known:
                return True
        if transcript.is_content(i) and not transcript.flags[i] & (flag.VERB | flag.NOT_A_NOUN | flag.ADJECTIVE):
            subjects.append(transcript.stems[i])
    return False


def _has_pronoun_subject(quote: Sentence) -> bool:
    """Tell whether it is about an unnamed "it", or a "she" that follows only a phrase such as "In April,"."""
    transcript, (first, stop) = quote.transcript, quote.span
    words = [fold(text).partition("'")[0] for text in transcript.texts[first:stop]]
    if words[0] == "it":
        return _AFTER_EMPTY_IT.isdisjoint(words)
    comma = next((i for i in range(first, stop - 1) if transcript.texts[i].endswith(",")), None)
    is_fronted = transcript.flags[first] & flag.PREPOSITION
    return bool(is_fronted) and comma is not None and words[comma + 1 - first] in ("he", "she", "they")


def is_introduction(quote: Sentence) -> bool:
    """Tell whether it only says who someone is: "Ann Lee is a professor at Leeds University"."""
    transcript, (first, stop) = quote.transcript, quote.span
    verb = next((i for i in range(first, stop) if not transcript.flags[i] & flag.CAPITAL), first)
    if verb - first < 2 or transcript.flags[first] & flag.FUNCTION or transcript.texts[verb] != "is":
        return False
    has_more = any(each & (flag.AUXILIARY | flag.VERB | flag.FACT) for each in transcript.flags[verb + 1 : stop])
    return not has_more and bool(transcript.flags[stop - 1] & flag.CAPITAL)


def has_main_verb(quote: Sentence) -> bool:
    """Tell "A plan that will cut costs failed" from "A plan that will cut costs", as far as the verbs are known."""
    transcript, (first, stop) = quote.transcript, quote.span
    is_inner = in_verbs = False
    for i in range(first, stop):
        word, is_verb = fold(transcript.texts[i]), bool(transcript.flags[i] & (flag.AUXILIARY | flag.VERB))
        is_after_noun = i > first and transcript.is_content(i - 1) and not transcript.texts[i - 1].endswith(",")
        is_finite = not word.endswith("ing") and word not in _NOT_FINITE and transcript.stems[i - 1] != "to"
        if (word in _SUBORDINATORS and (i > first or word != "that")) or (word in _SUBJECT_PRONOUNS and is_after_noun):
            is_inner = True
        elif is_verb and not in_verbs and is_finite:
            if not is_inner:
                return True
            is_inner = False
        in_verbs = is_verb or (in_verbs and bool(transcript.flags[i] & flag.NEGATION))
    return False


def is_fragment(quote: Sentence) -> bool:
    """Tell whether it is only a phrase: "A new fund to build roads", or "Driven by higher costs".

    Many verbs are also nouns and cannot be known, so the way that it opens must say so too.
    """
    transcript, (first, stop) = quote.transcript, quote.span
    word, flags = fold(transcript.texts[first]), transcript.flags[first]
    has_comma = any(text.endswith(",") for text in transcript.texts[first : stop - 1])
    if flags & flag.VERB and not word.endswith("ing") and not has_comma:
        return bool(transcript.flags[min(first + 1, stop - 1)] & flag.PREPOSITION)
    opens_phrase = word in ("a", "an") or word.endswith("ing") or flags & (flag.PREPOSITION | flag.CONJUNCTION)
    return bool(opens_phrase) and not has_main_verb(quote)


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

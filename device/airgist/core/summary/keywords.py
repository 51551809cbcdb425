"""Key words: the names, phrases and words that are frequent here, rare elsewhere, and were recognised right."""

from array import array
from math import log

from airgist.core.summary.story import Story
from airgist.core.text.sentences import is_initials
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import (
    ABBREVIATION,
    ADJECTIVE,
    AUXILIARY,
    CAPITAL,
    DEGREE,
    DETERMINER,
    FACT,
    FUNCTION,
    LINK,
    NOT_A_NOUN,
    PERSONAL,
    UNKNOWN,
    VAGUE,
    VERB,
    Transcript,
    bare,
)

SURE = 0.6  # a key word must have been recognised at least once with this confidence
# Chosen on every second document of the key phrase set, and by reading.
NAME = 1.15  # how much more a name counts
EARLY = 0.5  # and a word that comes at the start of its story
VERBAL = 0.5  # how much less one that is seldom a noun
ACTOR = 0.6  # and, in a headline, the name of someone who speaks or acts
PHRASE_SHARE = 0.6  # a word gives way to a phrase that holds this share of its uses
NAME_SHARE = 0.34  # and a surname to the full name
RARITY = 6.0  # nats of background log probability between the commonest content words and the rare ones
_COMMONEST, _COMMON, _UNCOMMON = -4, -9, -11  # background log probabilities
_LEAST_RARITY = 0.1
_LONGEST_NAME = 3  # words
_OF_A_PLACE, _SHORTEST_PLACE = ("n", "an", "ian", "i", "es"), 4  # endings of stems, and letters
_SCORE_STEPS = 10000
_OPENING_SPELLING, _VERBAL_SPELLING = 0.4, 0.5  # the vote on spelling of a sentence's first word, and of a verb


class _Uses:
    """Where each candidate stem comes, as chains through one array: a list for each would fill a small heap."""

    def __init__(self, stories: list[Story]) -> None:
        transcript = stories[0].transcript
        self._offset = stories[0].span.first
        self._before = array("i", bytes(4 * (stories[-1].span.stop - self._offset)))
        self._percent = bytearray(len(self._before))  # of the way through its story
        self.last: dict[str, int] = {}
        for story in stories:
            start, end = story.span.first, story.span.stop
            for span in story.spans:
                for i in range(*span):
                    if _may_be_key(transcript, i) and not _is_address(transcript, i, span):
                        self._before[i - self._offset] = self.last.get(transcript.stems[i], -1)
                        self._percent[i - self._offset] = 100 * (i - start) // (end - start)
                        self.last[transcript.stems[i]] = i

    def places(self, last: int) -> list[int]:
        found = [last]
        while self._before[found[-1] - self._offset] >= 0:
            found.append(self._before[found[-1] - self._offset])
        return found[::-1]

    def position(self, i: int) -> float:
        return self._percent[i - self._offset] / 100


def keywords(stories: list[Story], n_wanted: int = 10) -> list[str]:
    """Return the key words, best first. No two share a word."""
    if not stories:
        return []
    transcript = stories[0].transcript
    openers = {first for story in stories for first, _ in story.spans}
    uses = _Uses(stories)
    # Each is one integer, for its memory and so that equal scores fall in order of time on any interpreter.
    ranked = sorted(
        -int(_SCORE_STEPS * _score(transcript, uses, last, openers)) * len(transcript) + last
        for last in uses.last.values()
    )
    chosen: list[str] = []
    used: set[str] = set()
    for entry in ranked:
        if len(chosen) == n_wanted or entry >= 0:
            break
        spans = _usual_phrase(transcript, uses.places(entry % len(transcript)), openers)
        stems = transcript.stems[spans[0].first : spans[0].stop]
        is_taken = any(_is_akin(part, other) for part in stems for other in used)
        if not is_taken and _names_a_subject(transcript, spans, openers):
            used.update(stems)
            chosen.append(_spelling(transcript, spans, openers))
    return chosen


def key_stems(stories: list[Story]) -> dict[str, float]:
    """Return how much each stem tells of the subject. A name that mostly says or does things tells less."""
    transcript, uses = stories[0].transcript, _Uses(stories)
    openers = {first for story in stories for first, _ in story.spans}
    weights = {}
    for stem, last in uses.last.items():
        places = uses.places(last)
        weights[stem] = _score(transcript, uses, last, openers)
        if _is_name(transcript, places, openers):
            acts = [i for i in places if i + 1 < len(transcript) and transcript.flags[i + 1] & (VERB | AUXILIARY)]
            weights[stem] *= 1 - ACTOR * len(acts) / len(places)
    return weights


def _is_akin(a: str, b: str) -> bool:
    """Tell whether two stems are one, or differ as "Brazil" and "Brazilian" do."""
    short, long = (a, b) if len(a) < len(b) else (b, a)
    return a == b or (long.startswith(short) and long[len(short) :] in _OF_A_PLACE and len(short) >= _SHORTEST_PLACE)


def _names_a_subject(transcript: Transcript, spans: list[WordSpan], openers: set[int]) -> bool:
    """Tell whether a word or phrase is a name, or is used as a noun at least as often as not."""
    ends = [span.stop - 1 for span in spans]
    if _is_name(transcript, ends, openers):
        return True
    n_nouns = sum(1 for i in ends if _is_noun(transcript, i, openers))
    return 2 * n_nouns >= len(ends)


def _is_noun(transcript: Transcript, i: int, openers: set[int]) -> bool:
    """Judge by the word's class and its neighbours': "the love" and "love is" hold a noun, "we love" a verb."""
    flags = transcript.flags
    before = flags[i - 1] if _joined(transcript, i, openers) else 0
    after = flags[i + 1] if _joined(transcript, i + 1, openers) else 0
    if flags[i] & (VERB | NOT_A_NOUN | ADJECTIVE):
        return False
    if before & DETERMINER:
        return True
    return not (before & (PERSONAL | AUXILIARY | DEGREE) or after & DETERMINER)


def _may_be_key(transcript: Transcript, i: int) -> bool:
    stem = transcript.stems[i]
    is_figure = transcript.flags[i] & FACT and (
        stem[:1].isdigit() or (stem[1:2].isdigit() and not transcript.flags[i] & CAPITAL)
    )
    is_vague = transcript.flags[i] & VAGUE and not _is_in_a_name(transcript, i)
    return (
        transcript.is_content(i) and len(stem) > 1 and not (is_figure or is_vague or transcript.flags[i] & ABBREVIATION)
    )


def _is_address(transcript: Transcript, i: int, sentence: WordSpan) -> bool:
    """Tell whether a word names whoever is spoken to, as in "Well, Prime Minister, you said so"."""
    flags, texts = transcript.flags, transcript.texts
    if not flags[i] & CAPITAL or not any(flags[j] & PERSONAL for j in range(*sentence)):
        return False
    for first, stop in ((i, i + 1), (i - 1, i + 1), (i, i + 2)):
        if sentence.first <= first and stop <= sentence.stop and flags[first] & flags[stop - 1] & CAPITAL:
            opens = first == sentence.first or texts[first - 1].endswith(",") or flags[first - 1] & LINK
            if opens and (stop == sentence.stop or texts[stop - 1].endswith(",")):
                return True
    return False


def _is_in_a_name(transcript: Transcript, i: int) -> bool:
    """Tell whether a word and a neighbour both have capitals, as "New" has in "New York"."""
    flags = transcript.flags
    beside = [j for j in (i - 1, i + 1) if _joined(transcript, max(i, j), set())]
    return bool(flags[i] & CAPITAL) and any(flags[j] & (CAPITAL | FUNCTION | VAGUE) == CAPITAL for j in beside)


def _sureness(transcript: Transcript, i: int) -> float:
    return 1.0 if transcript.confidences[i] == UNKNOWN else transcript.confidences[i]


def _score(transcript: Transcript, uses: _Uses, last: int, openers: set[int]) -> float:
    places = uses.places(last)
    sure = [_sureness(transcript, i) for i in places]
    if max(sure) < SURE:
        return 0.0
    rarity = min(1.0, max(_LEAST_RARITY, (_COMMONEST - transcript.backgrounds[last]) / RARITY))
    verbal = sum(1 for i in places if transcript.flags[i] & (NOT_A_NOUN | VERB)) / len(places)
    form = NAME if _is_name(transcript, places, openers) else 1.0
    return log(1 + sum(sure)) * rarity * form * (1 - VERBAL * verbal) * (1 + EARLY * (1 - uses.position(places[0])))


def _is_name(transcript: Transcript, places: list[int], openers: set[int]) -> bool:
    inner = [i for i in places if i not in openers]
    return 2 * sum(1 for i in inner if transcript.flags[i] & CAPITAL) > len(inner)


def _usual_phrase(transcript: Transcript, places: list[int], openers: set[int]) -> list[WordSpan]:
    """Return every use of the name or phrase that a word mostly comes in, or else of the word alone."""
    is_name = _is_name(transcript, places, openers)
    uses: dict[tuple[str, ...], list[WordSpan]] = {}
    for i in places:
        around = [_name_around(transcript, i, openers)] if is_name else _phrases_around(transcript, i, openers)
        for first, stop in around:
            stems = tuple(transcript.stems[first:stop])
            if len(stems) > 1:
                uses.setdefault(stems, []).append(WordSpan(first, stop))
    least = len(places) * NAME_SHARE if is_name else max(2, len(places) * PHRASE_SHARE)
    fitting = [spans for spans in uses.values() if len(spans) >= least]
    if not fitting:
        return [WordSpan(i, i + 1) for i in places]
    return max(fitting, key=lambda spans: (len(spans), spans[0].stop - spans[0].first, -spans[0].first))


def _joined(transcript: Transcript, i: int, openers: set[int]) -> bool:
    """Tell whether word i follows the one before with no mark between."""
    if not 0 < i < len(transcript) or i in openers:
        return False
    before, text = transcript.texts[i - 1], transcript.texts[i]
    return before.endswith(bare(before)) and text.startswith(bare(text)) and not before.endswith(("'s", "’s"))


def _name_around(transcript: Transcript, i: int, openers: set[int]) -> WordSpan:
    def in_name(j: int) -> bool:
        capital = transcript.flags[j] & (CAPITAL | NOT_A_NOUN | FACT) in (CAPITAL, CAPITAL | NOT_A_NOUN)
        return capital and _may_be_key(transcript, j) and _sureness(transcript, j) >= SURE / 2

    first, stop = i, i + 1
    while _joined(transcript, first, openers) and in_name(first - 1):
        first -= 1
    while _joined(transcript, stop, openers) and in_name(stop):
        stop += 1
    if first < i and first in openers and transcript.backgrounds[first] > _COMMON and stop - first > 2:
        first += 1  # a common word that has its capital from opening the sentence
    if stop - first > _LONGEST_NAME:  # titles and a name run together: keep the nearest neighbour
        ends_a_pair = i > first and (stop - i) % 2 == 1
        return WordSpan(i - 1, i + 1) if ends_a_pair else WordSpan(i, i + 2)
    return WordSpan(first, stop)


def _phrases_around(transcript: Transcript, i: int, openers: set[int]) -> list[WordSpan]:
    return [
        WordSpan(first, stop)
        for first, stop in ((i - 1, i + 1), (i, i + 2), (i - 2, i + 1), (i - 1, i + 2), (i, i + 3))
        if all(_joined(transcript, j, openers) for j in range(first + 1, stop))
        and all(_may_be_key(transcript, j) for j in range(first, stop))
        and not transcript.flags[stop - 1] & (NOT_A_NOUN | VERB | CAPITAL)
        and not transcript.flags[first] & (NOT_A_NOUN | VERB)
    ]


def _spelling(transcript: Transcript, spans: list[WordSpan], openers: set[int]) -> str:
    """Return the commonest spelling, from inside a sentence if it can be, since there a capital means a name."""
    counts: dict[str, float] = {}
    for first, stop in spans:
        text = " ".join(_plain(text) for text in transcript.texts[first:stop])
        if first in openers and transcript.backgrounds[first] > _UNCOMMON and text[1:] == text[1:].lower():
            text = text[0].lower() + text[1:]
        weight = _OPENING_SPELLING if first in openers else 1.0
        if transcript.flags[stop - 1] & NOT_A_NOUN:
            weight *= _VERBAL_SPELLING
        counts[text] = counts.get(text, 0.0) + weight
    return min(counts, key=lambda text: (-counts[text], len(text), text))


def _plain(text: str) -> str:
    word = bare(text)
    if word.endswith(("'s", "’s")):
        return word[:-2]
    return word + "." if is_initials(word) and "." in word else word

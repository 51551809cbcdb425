"""The default: sentences that carry their story's recurring words, stand alone, were heard right and differ.

The weights are round numbers, chosen by ROUGE-2 on documents other than those reported, and by reading.
"""

from math import exp, log

from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.methods.vectors import greedy
from airgist.core.summary.story import Story, dot
from airgist.core.text.confidence import log_confidence
from airgist.core.text.sentences import ending
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import CAPITAL, FACT, FILLER, FUNCTION, LINK, PERSONAL, POINTS_BACK, Finding, Transcript

TOPIC = 1.0  # words that recur, the rarer the better
PHRASES = 1.2  # pairs of words that recur
OPENING = 1.6  # being the first to use such words
LEAD = 0.55  # coming early
FACTS = 0.12  # figures, days and names
LEANING = 0.15  # needing the sentence before
SIZE = 0.1  # being in a long story
DOUBT = 12.0  # about the least that leaves a summary of noisy news a third of its transcript's errors
# These count where the reader has read the story.
NEWS_OPENING = 0.9  # being the opening of a news item, and standing alone
POINT, STANDING_AMONG_OTHERS = 0.3, 0.25  # in a share of the text: stating the point; standing alone
THESIS, STANDING = 0.2, 0.7  # in a quote that is read by itself: being the story's thesis; standing alone
COUNTED = 0.2  # the share of the counted score that such a quote keeps
REDUNDANCY = 0.35
REPETITION, _SAID_AGAIN = 4, 0.6  # the further cost of sharing more than this share of terms with a sentence taken
# Scores are means over a sentence's words, but not over fewer than this. When sentences are counted
# rather than words, a short one takes a whole place, and must be worth it.
_LEAST_WORDS, _LEAST_WORDS_BY_COUNT = 14, 24
_LONGEST_WORDS = 45
_LEAD_WORDS = 150
_ITEM_WORDS = 250  # a shorter news story is an item of a bulletin, whose opening always tells the most
# In a brief item too few words recur to go by, and its first sentence is nearly always its point.
_FEWEST_SENTENCES, _BRIEF_LEAD_WORDS = 8, 25
_SUBJECTS = ("he", "she", "they")  # before any name, these leave the reader asking who
RELATED = 0.05  # cosine
_MOST_ITEM_WORDS = 20_000
_MOST_HOLDERS = 20  # bounds the search for a like sentence; only rare words can find one anyway
_COMMONEST, _RARITY, _LEAST_RARITY = -4, 7, 0.1  # a term counts fully this many nats below the commonest
_FUNCTION_PAIR = 0.25
_LEAST_ORDER = 0.3
# The faults of a sentence that is read alone.
_WHO_FAULT, _OPENING_FAULT, _INNER_FAULT = 2.0, 1.0, 0.25  # of a word that points back
_SUBJECT_WORDS, _OPENING_WORDS = 8, 2
_LINK_FAULT, _PERSONAL_FAULT, _FILLER_FAULT = 0.5, 0.3, 0.1
_NO_STATEMENT_FAULT, _OPEN_QUOTATION_FAULT, _LOWER_CASE_FAULT = 1.0, 0.5, 0.5
_MOST_FAULTS = 3.0
_SHORTEST_WORDS, _EXTRA_WORDS_PER_FAULT = 7, 15


def gist(stories: list[Story], settings: Settings, length: Length) -> list[list[float]]:
    """Return scores that compare across the stories."""
    least_words = _LEAST_WORDS_BY_COUNT if length.ratio is None else _LEAST_WORDS
    places = [(story, span) for story in stories for span in story.spans]
    worth = [
        score for item in _items(stories) for score in sentence_worth(item, settings, least_words, length.ratio is None)
    ]
    holders: dict[str, list[int]] = {}

    def gain(i: int) -> float:
        bag = places[i][0].bag(places[i][1])
        shared: dict[int, int] = {}
        for term in bag:
            for j in holders.get(term, ()):
                shared[j] = shared.get(j, 0) + 1
        overlap = max(shared.values()) / len(bag) if shared else 0.0
        return worth[i] - REDUNDANCY * overlap - REPETITION * max(0.0, overlap - _SAID_AGAIN)

    def take(i: int) -> None:
        for term in places[i][0].bag(places[i][1]):
            if len(holders.setdefault(term, [])) < _MOST_HOLDERS:
                holders[term].append(i)

    scores = iter(greedy(len(places), gain, take))
    return [[next(scores) for _ in story.spans] for story in stories]


def _items(stories: list[Story]) -> list[Story]:
    """Neighbouring stories on one subject, such as the parts of a long interview, are weighed as one."""
    items = [stories[0]]
    for story in stories[1:]:
        last = items[-1]
        if last.n_words < _MOST_ITEM_WORDS and dot(story.vector(story.counts), last.vector(last.counts)) > RELATED:
            items[-1] = Story(story.transcript, last.spans + story.spans, story.subwords)
        else:
            items.append(story)
    return items


def sentence_worth(story: Story, settings: Settings, least_words: int, is_alone: bool) -> list[float]:
    """Score each sentence. `is_alone` says that it will be read by itself, rather than in a share of the text."""
    transcript = story.transcript
    spread: dict[str, int] = {}  # in how many sentences each term comes
    for span in story.spans:
        for term in story.bag(span):
            spread[term] = spread.get(term, 0) + 1
    lead_words = _LEAD_WORDS if len(story.spans) >= _FEWEST_SENTENCES else _BRIEF_LEAD_WORDS
    order, seen, scores = _order_matters(story), set(), []
    for span, phrases in zip(story.spans, _phrase_weights(story)):
        first, stop = span
        topic = opening = 0.0
        for term in story.bag(span):
            weight = log(spread[term]) * min(
                1.0, max(_LEAST_RARITY, (_COMMONEST - log(story.background[term])) / _RARITY)
            )
            topic += weight
            if term not in seen:
                opening += weight
            seen.add(term)
        content = (TOPIC * topic + PHRASES * phrases + OPENING * order * opening) / max(stop - first, least_words)
        early = LEAD * order * exp((story.span.first - first) / lead_words)
        form = FACTS * _facts(transcript, first, stop) - LEANING * leaning(transcript, first, stop)
        scores.append(
            _with_reading(story, span, content + early + form, is_alone)
            + SIZE * log(story.n_words / _LEAD_WORDS)
            - DOUBT * settings.confidence_weight * doubt(story, span, story.quote_of(span) if is_alone else span)
        )
    return scores


def _with_reading(story: Story, span: WordSpan, counted: float, is_alone: bool) -> float:
    """Return a sentence's counted score together with what the reader found in it."""
    finding = story.finding(span)
    if not finding:
        return counted
    opening = NEWS_OPENING * finding.standing**0.5 if opens_item(story, finding) else 0.0
    if is_alone:
        return COUNTED * counted + THESIS * finding.thesis + STANDING * finding.standing + opening
    return counted + POINT * finding.worth + STANDING_AMONG_OTHERS * finding.standing + opening


def opens_item(story: Story, finding: Finding) -> bool:
    """Tell whether a sentence is the opening of an item of a bulletin."""
    return finding.is_lead and story.n_words < _ITEM_WORDS


def doubt(story: Story, span: WordSpan, quote: WordSpan) -> float:
    """Return minus the mean log confidence of what would be quoted for a sentence.

    Names are left out of it in a news item's opening: they are its rarest words, and it is lost without them.
    """
    transcript, (first, stop) = story.transcript, quote
    words = list(range(first, stop))
    finding = story.finding(span)
    if finding and finding.is_lead:
        words = [i for i in words if transcript.flags[i] & (CAPITAL | FUNCTION) != CAPITAL]
    return -sum(log_confidence(transcript, i) for i in words) / (stop - first)


def leaning(transcript: Transcript, first: int, stop: int) -> float:
    """Return how badly a sentence reads alone: 0 for a plain statement, about 1 for each fault."""
    flags, n_words = transcript.flags[first:stop], stop - first
    named = False
    faults = _LINK_FAULT if flags[0] & LINK else 0.0
    for i, flag in enumerate(flags):
        named = named or bool(flag & CAPITAL and not flag & FUNCTION)
        if flag & POINTS_BACK and not named:
            if transcript.stems[first + i] in _SUBJECTS and i < _SUBJECT_WORDS:
                faults += _WHO_FAULT
            else:
                faults += _OPENING_FAULT if i < _OPENING_WORDS else _INNER_FAULT
        if flag & PERSONAL:
            faults += _PERSONAL_FAULT
        if flag & FILLER:
            faults += _FILLER_FAULT
    text = " ".join(transcript.texts[first:stop])
    if (text.count('"') + text.count("“") + text.count("”")) % 2:
        faults += _OPEN_QUOTATION_FAULT
    if ending(transcript.texts[stop - 1]) in ("?", ""):
        faults += _NO_STATEMENT_FAULT
    if not flags[0] & (CAPITAL | FACT):
        faults += _LOWER_CASE_FAULT
    length_faults = max(0, _SHORTEST_WORDS - n_words) + max(0, n_words - _LONGEST_WORDS) / _EXTRA_WORDS_PER_FAULT
    return min(faults, _MOST_FAULTS) + length_faults


def _facts(transcript: Transcript, first: int, stop: int) -> float:
    flags = transcript.flags[first + 1 : stop]
    names = sum(1 for flag in flags if flag & CAPITAL and not flag & FUNCTION)
    return min(2, sum(1 for flag in flags if flag & FACT)) ** 0.5 + names / max(stop - first, _LEAST_WORDS)


def _phrase_weights(story: Story) -> list[float]:
    """Return how much each sentence's pairs of words recur. A pair with a function word counts for less."""
    transcript = story.transcript
    numbers: dict[str, int] = {}  # a pair is kept as one small integer, which takes no memory of its own

    def pairs(span: WordSpan) -> dict[int, float]:
        said = [i for i in range(*span) if not transcript.flags[i] & FILLER]
        ids = [numbers.setdefault(transcript.stems[i], len(numbers)) for i in said]
        content = [transcript.is_content(i) for i in said]
        places = [k for k in range(len(said) - 1) if ids[k] != ids[k + 1]]
        return {ids[k] << 14 | ids[k + 1]: 1.0 if content[k] and content[k + 1] else _FUNCTION_PAIR for k in places}

    spread: dict[int, int] = {}
    for span in story.spans:
        for pair in pairs(span):
            spread[pair] = spread.get(pair, 0) + 1
    return [sum(weight * log(spread[pair]) for pair, weight in pairs(span).items()) for span in story.spans]


def _order_matters(story: Story) -> float:
    """Return how much position counts in this story, up to 1.

    In a report, neighbouring sentences share more words than distant ones, and the opening tells the most.
    In a round-up or a jumble they do not, and position says little.
    """
    n = len(story.spans)
    if n < _FEWEST_SENTENCES:
        return 1.0

    steps = (1, 2, n // 2, n // 3, n // 4 + 1)
    totals = [0.0] * len(steps)
    for i, span in enumerate(story.spans):
        own = set(story.terms(span))
        for k, step in enumerate(steps):
            other = set(story.terms(story.spans[(i + step) % n]))
            totals[k] += len(own & other) / (1 + (len(own) * len(other)) ** 0.5)
    likeness = [total / n + 0.01 for total in totals]
    near, far = (2 * likeness[0] + likeness[1]) / 3, sum(likeness[2:]) / 3
    return min(1.0, max(_LEAST_ORDER, 2 * (near / far - 1)))

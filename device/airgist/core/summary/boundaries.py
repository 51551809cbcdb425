"""Cuts a stream of sentences into stories, looking only a bounded way ahead.

Each story is taken to have words of its own: the more often it has used one, the likelier it is to use
it again. The cuts that make the words likeliest, given a price for each cut, are found by a beam search.
"""

from math import exp, log

from airgist.core.text.spans import WordSpan
from airgist.core.text.words import ADVERT, BREAK, LINK, PATTER, POINTS_BACK, Transcript
from airgist.core.units import to_samples, to_seconds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

LOOK_AHEAD_WORDS = 300
READER_LOOK_AHEAD_WORDS = 450  # the reader waits longer, to see whether talk comes back to its subject
MOST_WORDS = 4000  # half an hour of talk; a story is cut there whatever its words say
_LONGEST_PAUSE = to_samples(120)  # no story goes on across more
FEWEST_WORDS = 18
_BEAM = 10
# In nats, chosen on joined Wikinews articles and on news recordings other than those measured on.
PRIOR_WORDS = 100.0  # how many of its own words a story needs before they count as much as the language's
CUT_COST = 6.0
EAGER_PRIOR_WORDS, EAGER_CUT_COST = 15.0, 2.0
LEANING_COST = 5.0  # a story seldom opens with "but" or "he"
PATTER_GAIN = 4.0
BREAK_GAIN = 2.0
PAUSE_GAIN = 7.0
_SHORT_PAUSE_COST = 1.0
_SILENCE_GAIN_PER_S, _MOST_SILENCE_GAIN = 4.0, 10.0
_BREATH, _LONG_PAUSE = to_samples(0.3), to_samples(2.5)
_PAUSE_ADAPTATION = 0.2  # how far each pause moves the usual one
_CONTENT_SHARE = 0.5  # of running words; backgrounds are shares of all words, and a story counts only these
_OPENING_WORDS = 3


class _Open:
    """One way of cutting the sentences so far, and the last story that it leaves open."""

    def __init__(self, cuts: list[int], score: float) -> None:
        self.cuts = cuts  # the first word of each story not yet given out
        self.score = score
        self.counts: dict[str, int] = {}
        self.n_terms = 0

    def add(self, terms: list[tuple[str, float]], prior_words: float) -> None:
        """Score and count the stems. Each has the count at which the story's use weighs as much as the language's."""
        counts, score, n_terms = self.counts, self.score, self.n_terms
        for stem, expected in terms:
            count = counts.get(stem, 0)
            score += log((1 + count / expected) / (1 + n_terms / prior_words))
            counts[stem] = count + 1
            n_terms += 1
        self.score, self.n_terms = score, n_terms


class StoryCutter:
    def __init__(self, first: int = 0, eager: bool = False) -> None:
        """An `eager` one cuts wherever a story might end, for a caller that can join the pieces again."""
        self._prior_words, self._cost = (EAGER_PRIOR_WORDS, EAGER_CUT_COST) if eager else (PRIOR_WORDS, CUT_COST)
        self._beam = [_Open([first], 0.0)]
        self._usual_pause = 0.0
        self._end: int | None = None

    def feed(self, transcript: Transcript, span: WordSpan, evidence: float = 0.0) -> list[int]:
        """Take the next sentence, with any evidence, in nats, from the voice that a story starts there.

        Return the first words of the stories that are now certain to have started.
        """
        first, stop = span
        beam, pause = self._beam, max(0, transcript.starts[first] - self._end) if self._end is not None else 0
        self._end = transcript.ends[stop - 1]  # so an advert, which is not fed, counts as a pause
        long_enough = [way for way in beam if first - way.cuts[-1] >= FEWEST_WORDS]
        if pause > _LONGEST_PAUSE:
            beam = [_Open(beam[0].cuts + [first], beam[0].score)]
        elif long_enough:
            gain = (
                evidence
                + pause_evidence(pause, self._usual_pause)
                + _wording_evidence(transcript, first, stop)
                - self._cost
            )
            beam = [way for way in beam if stop - way.cuts[-1] <= MOST_WORDS]
            beam.append(_Open(long_enough[0].cuts + [first], long_enough[0].score + gain))
        adaptation = _PAUSE_ADAPTATION if self._usual_pause else 1
        self._usual_pause += (min(pause, _LONG_PAUSE) - self._usual_pause) * adaptation
        prior, terms = self._prior_words, []
        for i in transcript.content(first, stop):
            terms.append((transcript.stems[i], prior / _CONTENT_SHARE * exp(transcript.backgrounds[i])))
        for way in beam:
            way.add(terms, prior)
        beam.sort(key=lambda way: (-way.score, way.cuts[-1]))
        # A story that has just opened has had no time to pay for its cut, so it is judged apart.
        young = [way for way in beam[_BEAM:] if stop - way.cuts[-1] < LOOK_AHEAD_WORDS // 2][:_BEAM]
        self._beam = beam[:_BEAM] + young
        return self._settle(stop - LOOK_AHEAD_WORDS)

    def flush(self) -> list[int]:
        return self._beam[0].cuts[1:]

    def _settle(self, before: int) -> list[int]:
        """Give out the best way's cuts before this word, and drop the ways that disagree."""
        best = self._beam[0]
        settled, lead = [cut for cut in best.cuts[1:] if cut < before], best.score
        self._beam = [way for way in self._beam if [cut for cut in way.cuts[1:] if cut < before] == settled]
        for way in self._beam:
            way.cuts, way.score = way.cuts[len(settled) :], way.score - lead
        return settled


def _wording_evidence(transcript: Transcript, first: int, stop: int) -> float:
    flags = transcript.flags
    leans = flags[first] & LINK or any(flags[i] & POINTS_BACK for i in range(first, min(stop, first + _OPENING_WORDS)))
    evidence = -LEANING_COST if leans else 0.0
    if flags[first - 1] & PATTER and not flags[first] & PATTER:
        evidence += PATTER_GAIN
    if flags[first] & BREAK:
        evidence += BREAK_GAIN
    return evidence


def pause_evidence(pause: int, usual_pause: float) -> float:
    """Return the evidence, in nats, that a story starts after this pause.

    A presenter pauses longer between items than between sentences, and seconds of silence or a jingle end one.
    """
    if not usual_pause:
        return 0.0
    longer = min(PAUSE_GAIN, max(-_SHORT_PAUSE_COST, PAUSE_GAIN * log((pause + _BREATH) / (usual_pause + _BREATH))))
    return longer + min(_MOST_SILENCE_GAIN, _SILENCE_GAIN_PER_S * max(0.0, to_seconds(pause - _LONG_PAUSE)))


def counted_cuts(
    transcript: Transcript, sentences: list[WordSpan], voice_evidence: "Callable[[int], float] | None"
) -> set[int]:
    """Return the first word of each story after the first, as counting finds them."""
    cutter, cuts = StoryCutter(), set()
    for span in sentences:
        if not transcript.flags[span.first] & ADVERT:
            cuts.update(cutter.feed(transcript, span, voice_evidence(span.first) if voice_evidence else 0.0))
    cuts.update(cutter.flush())
    return cuts

"""Reads and writes what `words.log` holds: words, segments, labels, stories and their revisions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple, cast

from airgist.card.layout import Card, Place, Reel
from airgist.card.logs import read_records, read_typed
from airgist.card.records import AdvertRow, PackedWords, StepRecord, WordsRecord
from airgist.card.steps import TICK_SAMPLES, joined_steps
from airgist.core.text.segments import Segment, flag_adverts, tidy, with_adverts
from airgist.core.text.spans import SampleSpan
from airgist.core.text.words import REFINED, UNKNOWN, UNTIMED, Transcript, Word
from airgist.core.units import to_samples

GAP = "gap"
TOTALS = ("speech", "music", "noise", GAP)
REVISED_REELS = 2  # a second pass adds only to the last so many logs of words
LONGEST_STEP = to_samples(700)  # a step is logged in the reel where it starts, and can reach this far into the next


class Revision(NamedTuple):
    """Words that stand for those within a span."""

    start: int
    end: int
    words: list[Word]


def pack_words(words: list[Word], origin: int, language: str) -> PackedWords:
    """Pack words by column, each time as a step from the one before, which deflates to about eight bytes a word."""
    ticks = [0, *((position - origin) // TICK_SAMPLES for word in words for position in (word.start, word.end))]
    steps = [b - a for a, b in pairwise(ticks)]
    packed = PackedWords(
        start=origin,
        text=" ".join(word.text for word in words),
        pauses=steps[::2],
        lengths=steps[1::2],
        confidence=[None if word.confidence == UNKNOWN else round(100 * word.confidence) for word in words],
    )
    if language != "en":
        packed["language"] = language
    if any(word.flags & UNTIMED for word in words):
        packed["timed"] = False
    return packed


def unpack_words(chunk: PackedWords) -> Iterator[Word]:
    from airgist.lexicon.words import make_word  # the recorder and the supervisor read logs too, and stay small

    steps = (step for pair in zip(chunk["pauses"], chunk["lengths"], strict=True) for step in pair)
    times = [chunk["start"] + TICK_SAMPLES * tick for tick in accumulate(steps)]
    for text, start, end, percent in zip(
        chunk["text"].split(" "), times[::2], times[1::2], chunk["confidence"], strict=True
    ):
        word = make_word(text, start, end, UNKNOWN if percent is None else percent / 100, chunk.get("language", "en"))
        if not chunk.get("timed", True):
            word.flags |= UNTIMED
        yield word


def middle(word: Word) -> int:
    return (word.start + word.end) // 2


def replaced(transcript: Transcript, revisions: Iterable[Revision], by_middle: bool = False) -> Transcript:
    """Return the transcript with each revision made in turn.

    A revision replaces the words that start within it. One made `by_middle` replaces those whose middle is within it,
    and since its edges may cut into the words beside it, its own are moved clear of them.
    """
    words = [transcript[i] for i in range(len(transcript))]
    position_of = middle if by_middle else attrgetter("start")
    for start, end, new in revisions:
        first, stop = (bisect_left(words, position, key=position_of) for position in (start, end))
        if by_middle:
            _fit(new, words[first - 1] if first else None, words[stop] if stop < len(words) else None)
        words[first:stop] = new
    return Transcript(words)


def _fit(words: list[Word], before: Word | None, after: Word | None) -> None:
    for word in words:
        if before:
            word.start, word.end = max(word.start, before.end), max(word.end, before.end)
        if after:
            word.start, word.end = min(word.start, after.start), min(word.end, after.start)


def latest(card: Card) -> StepRecord | None:
    """Return the last step, which says how far recognition has come. A recovered one lies before that."""
    for reel in reversed(card.reels()):
        if steps := [step for step in read_typed(reel.words_log, StepRecord) if "recovered" not in step]:
            return steps[-1]
    return None


def place_after(step: StepRecord | None) -> Place | None:
    return Place(step["run"], step["end"]) if step else None


def read_words_log(reel: Reel) -> list[WordsRecord]:
    return cast(list[WordsRecord], read_records(reel.words_log))


def adverts_in(records: Iterable[WordsRecord]) -> list[AdvertRow]:
    """Return the adverts that some records label, which may lie in earlier reels."""
    labelling = (record for record in records if record["type"] == "labels" or record["type"] == "heard")
    return [row for record in labelling for row in record.get("adverts", ())]


class RunText:
    """The words, segments and stories of some reels of one run, with the adverts labelled."""

    def __init__(
        self, run: str, records: list[WordsRecord], adverts: list[SampleSpan], within: SampleSpan | None = None
    ) -> None:
        """With `within`, only the words that start there are kept."""
        steps = joined_steps(record for record in records if record["type"] == "heard")
        self.run, self._within = run, within
        self._revisions = [record for record in records if record["type"] == "again"]
        self._chunks = [chunk for step in steps for chunk in step["chunks"]]
        hits = [hit for step in steps for hit in step.get("hits", ())]
        hits += [hit for revision in self._revisions for hit in revision.get("hits", ())]
        self.hits = sorted(hits, key=lambda hit: hit["start"])
        latest_stories = {record["start"]: record for record in records if record["type"] == "story"}
        self.stories = [latest_stories[start] for start in sorted(latest_stories)]
        self.labels = [record for record in records if record["type"] == "labels"]
        self.segments = tidy(with_adverts([Segment(*row) for step in steps for row in step["segments"]], adverts))

    @cached_property
    def transcript(self) -> Transcript:
        """The words are unpacked only when they are wanted, since that is most of the work."""
        transcript = Transcript(word for chunk in self._chunks for word in unpack_words(chunk))
        if self._revisions:
            revisions = (Revision(r["start"], r["end"], _refined_words(r["chunks"])) for r in self._revisions)
            transcript = replaced(transcript, revisions)
        flag_adverts(transcript, self.segments)
        return _between(transcript, *self._within) if self._within else transcript

    def language_at(self, position: int) -> str:
        i = bisect_right(self._chunks, position, key=lambda chunk: chunk["start"])
        return self._chunks[max(0, i - 1)].get("language", "en") if self._chunks else "en"

    def text_between(self, start: int, end: int) -> str:
        """Return the words that start within a span, without unpacking any others."""
        if "transcript" in vars(self):  # it may hold the owner's changes
            return " ".join(self.words_between(start, end).texts)
        first, stop = (bisect_right(self._chunks, at, key=lambda chunk: chunk["start"]) for at in (start, end))
        words = (word for chunk in self._chunks[max(0, first - 1) : stop] for word in unpack_words(chunk))
        return " ".join(word.text for word in words if start <= word.start < end)

    def words_between(self, start: int, end: int) -> Transcript:
        return _between(self.transcript, start, end)


def _between(words: Transcript, start: int, end: int) -> Transcript:
    first, stop = bisect_left(words.starts, start), bisect_left(words.starts, end)
    return words if stop - first == len(words) else Transcript(words[i] for i in range(first, stop))


def _refined_words(chunks: list[PackedWords]) -> list[Word]:
    words = [word for chunk in chunks for word in unpack_words(chunk)]
    for word in words:
        word.flags |= REFINED
    return words


def read_text(reels: Iterable[Reel]) -> list[RunText]:
    """Return the text of each run that has records in these reels."""
    records: dict[str, list[WordsRecord]] = {}
    for reel in reels:
        if some := read_words_log(reel):
            records.setdefault(reel.run, []).extend(some)
    adverts = [row for some in records.values() for row in adverts_in(some)]
    return [
        RunText(run, some, [SampleSpan(start, end) for other, start, end in adverts if other == run])
        for run, some in records.items()
    ]

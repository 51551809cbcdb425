"""The records of `words.log`. One `heard` record is one step of the worker: it is there whole, or not at all."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import Any, cast

from airgist.card.layout import Card, Place, Reel
from airgist.card.logs import Record, read_records, read_typed
from airgist.card.records import RevisionRecord, StepRecord
from airgist.card.steps import TICK_SAMPLES as TICK_SAMPLES
from airgist.card.steps import joined_steps
from airgist.core.text.segments import TELEPHONE, Segment, flag_adverts, tidy, with_adverts
from airgist.core.text.words import REFINED, UNKNOWN, UNTIMED, Transcript, Word
from airgist.core.units import to_samples

GAP = "gap"
TOTALS = ("speech", "music", "noise", GAP)
REVISED_REELS = 2  # a second pass adds only to the last so many logs of words
LONGEST_STEP = to_samples(700)  # a step is logged in the reel where it starts, and can reach this far into the next


def pack_words(words: list[Word], origin: int, language: str) -> dict[str, Any]:
    """Pack words by column, each time as a step from the one before, which deflates to about eight bytes a word."""
    ticks = [0, *((position - origin) // TICK_SAMPLES for word in words for position in (word.start, word.end))]
    steps = [b - a for a, b in pairwise(ticks)]
    percents = [None if word.confidence == UNKNOWN else round(100 * word.confidence) for word in words]
    unusual = {"language": language} if language != "en" else {}
    return (
        unusual
        | ({"timed": False} if any(word.flags & UNTIMED for word in words) else {})
        | {
            "start": origin,
            "text": " ".join(word.text for word in words),
            "pauses": steps[::2],
            "lengths": steps[1::2],
            "confidence": percents,
        }
    )


def unpack_words(chunk: Mapping[str, Any]) -> Iterator[Word]:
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


def heard_again(record: Mapping[str, Any], flags: int = 0) -> list[Word]:
    words = [word for chunk in record["chunks"] for word in unpack_words(chunk)]
    for word in words:
        word.flags |= flags
    return words


def replaced(transcript: Transcript, revisions: list[tuple[int, int, list[Word]]]) -> Transcript:
    """Each revision's words stand for those that start within its span. The latest wins."""
    words = [transcript[i] for i in range(len(transcript))]
    for start, end, new in revisions:
        first, stop = (bisect_left(words, position, key=lambda word: word.start) for position in (start, end))
        words[first:stop] = new
    return Transcript(words)


def latest(card: Card) -> StepRecord | None:
    """Return the last step, which says how far recognition has come. A recovered one lies before that."""
    for reel in reversed(card.reels()):
        if steps := [step for step in read_typed(reel.words_log, StepRecord) if "recovered" not in step]:
            return steps[-1]
    return None


def place_after(step: StepRecord | None) -> Place | None:
    return Place(step["run"], step["end"]) if step else None


class RunText:
    """The words, segments and stories of some reels of one run, with the adverts labelled."""

    def __init__(self, run: str, records: list[Record], adverts: list[tuple[int, int]]) -> None:
        steps = joined_steps(cast(StepRecord, record) for record in records if record["type"] == "heard")
        revisions = [cast(RevisionRecord, record) for record in records if record["type"] == "again"]
        self.run = run
        hits = (hit for record in (*steps, *revisions) for hit in record.get("hits", ()))
        self.hits = sorted(hits, key=lambda hit: hit["start"])
        latest_stories = {record["start"]: record for record in records if record["type"] == "story"}
        self.stories = [latest_stories[start] for start in sorted(latest_stories)]
        self._chunks = [chunk for record in steps for chunk in record["chunks"]]
        self.transcript = Transcript(word for chunk in self._chunks for word in unpack_words(chunk))
        if revisions:
            self.transcript = replaced(
                self.transcript, [(r["start"], r["end"], heard_again(r, REFINED)) for r in revisions]
            )
        self.segments = tidy(with_adverts([Segment(*row) for record in steps for row in record["segments"]], adverts))
        flag_adverts(self.transcript, self.segments)

    @property
    def calls(self) -> list[tuple[int, int]]:
        return [(segment.start, segment.end) for segment in self.segments if segment.kind == TELEPHONE]

    def language_at(self, position: int) -> str:
        return next((c.get("language", "en") for c in reversed(self._chunks) if c["start"] <= position), "en")

    def words_between(self, start: int, end: int) -> Transcript:
        words = self.transcript
        return Transcript(words[i] for i in range(bisect_left(words.starts, start), bisect_left(words.starts, end)))

    def summary(self, story: Record) -> list[tuple[int, int]]:
        """Return where each of its passages starts and ends, the best first."""
        starts = (story["start"] + TICK_SAMPLES * offset for offset, _, _ in story["summary"])
        return [(start, start + TICK_SAMPLES * row[1]) for start, row in zip(starts, story["summary"], strict=True)]

    def quote(self, start: int, end: int) -> str:
        return self.transcript.quote(*(bisect_left(self.transcript.starts, position) for position in (start, end)))


def read_text(reels: Iterable[Reel]) -> list[RunText]:
    records: dict[str, list[Record]] = {}
    adverts: dict[str, list[tuple[int, int]]] = {}
    for reel in reels:
        for record in read_records(reel.words_log):
            records.setdefault(reel.run, []).append(record)
            for run, start, end in record.get("adverts", ()):
                adverts.setdefault(run, []).append((start, end))
    return [RunText(run, some, adverts.get(run, [])) for run, some in records.items()]

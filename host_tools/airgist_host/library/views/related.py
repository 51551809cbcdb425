"""Finds the stories that are about what a search means, whatever words they use."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.core.summary.story import MEANING_LENGTH
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import CAPITAL, Transcript
from airgist.lexicon.words import RAREST, UNCOMMON, make_word, stem_frequencies
from airgist.recognition.catalogue import READER, companion_folder
from airgist_host.library.finding.wording import sides_of
from airgist_host.library.library import Library
from airgist_host.library.rows import StoryRow, Within
from airgist_host.library.runs.passages import Moment, moment
from airgist_host.library.views.search import Found, Query, within_of

if TYPE_CHECKING:
    from airgist.analysis.reader.encoder import Encoder

_LEAST_LIKENESS = 0.26  # a cosine, below which a day of news articles gave mostly other subjects
_SAME_STORY = 0.9  # likewise: two airings of one story are listed as one
_MOST_STORIES, _MOST_TRIED = 10, 1000
_LOGGED_WITHIN_MS = 3600_000  # of a story's start
_LONGEST_SENTENCE_MS = 60_000


class RelatedStory(Moment):
    run: str
    start: int
    end: int
    headline: str
    likeness: float


def related_stories(library: Library, query: Query, hits: Sequence[Found] = ()) -> list[RelatedStory]:
    """Return the nearest stories that hold none of the hits, the nearest first. A name or a speaker has none."""
    sides = sides_of(query.text)
    subjects = list(filter(_is_subject, (Transcript(map(make_word, " ".join(side).split())) for side in sides)))
    within = within_of(library, query)
    if not (subjects and within and not within.speakers and companion_folder(READER).exists()):
        return []
    import numpy as np

    stories: list[RelatedStory] = []
    passed = np.zeros((0, 0), np.float32)  # the meanings of the stories that have been listed, or that hold a hit
    for run, row, likeness in _nearest(library, subjects, within):
        meaning = np.frombuffer(row.meaning, np.int8) / np.float32(MEANING_LENGTH)
        if len(passed) and (passed @ meaning).max() > _SAME_STORY:
            continue
        if not any(hit["run"] == run and row.start <= hit["start"] < row.end for hit in hits):
            if not (story := _story(library, run, row, likeness, within)):
                continue
            stories.append(story)
        passed = np.vstack([*passed, meaning])
        if len(stories) == _MOST_STORIES:
            break
    return stories


def _is_subject(words: Transcript) -> bool:
    """Tell a subject from a name, of which the reader would know nothing but its spelling."""
    content = [words[i] for i in words.content(0, len(words)) if words.stems[i][0].isalpha()]
    shares = [stem_frequencies().get(word.stem, RAREST) for word in content]
    may_be_name = all(word.flags & CAPITAL or share <= RAREST for word, share in zip(content, shares, strict=True))
    return bool(content) and not (may_be_name and (len(content) > 1 or shares[0] < 2 * UNCOMMON))


def _nearest(library: Library, subjects: list[Transcript], within: Within) -> Iterator[tuple[str, StoryRow, float]]:
    """Yield the run, the row and the likeness of each story that is near enough, the nearest first."""
    import numpy as np

    from airgist.analysis.reader.encoder import WIDTH
    from airgist.analysis.reader.meaning import subject_vectors
    from airgist.analysis.reader.sentence import Sentence
    from airgist.audio.vectors import unit

    if not (reels := library.index.meanings.of_reels(within, _LOGGED_WITHIN_MS)):
        return
    vectors = _encoder(companion_folder(READER)).encode([" ".join(words.texts) for words in subjects])
    sentences = [Sentence(w, WordSpan(0, len(w)), vector) for w, vector in zip(subjects, vectors, strict=True)]
    meanings = np.frombuffer(b"".join(reel.meanings for reel in reels), np.int8).reshape(-1, WIDTH)
    wanted = unit(subject_vectors(sentences)).astype(np.float32) / MEANING_LENGTH
    likenesses = np.einsum("ij,kj->ki", meanings, wanted).max(axis=0)  # which makes no copy of them all as floats
    firsts = list(accumulate((len(reel.meanings) // WIDTH for reel in reels), initial=0))
    near = np.flatnonzero(likenesses >= _LEAST_LIKENESS)[::-1]
    for i in near[np.argsort(-likenesses[near], kind="stable")[:_MOST_TRIED]]:
        number = bisect_right(firsts, i) - 1
        place = json.loads(reels[number].places)[i - firsts[number]]
        yield reels[number].run, StoryRow._make([*place, meanings[i].tobytes()]), float(likenesses[i])


def _story(library: Library, run: str, row: StoryRow, likeness: float, within: Within) -> RelatedStory | None:
    """Return a story with its headline as it now reads, unless it is out of the search or is now an advert."""
    when, headline_ms = moment(library, run, row.start), moment(library, run, row.headline_start)["utc_ms"]
    is_in_span = within.span.start_ms <= when["utc_ms"] < within.span.end_ms
    if not is_in_span or (within.stations and when["station"] not in within.stations):
        return None
    near = library.index.sentences.stored_between(
        headline_ms - _LONGEST_SENTENCE_MS, headline_ms + _LONGEST_SENTENCE_MS
    )
    headline = " ".join(
        text
        for sentence in near
        if sentence.run == run and not sentence.advert
        for text, start in zip(sentence.text.split(" "), sentence.words().starts, strict=True)
        if row.headline_start <= start < row.headline_end
    )
    if not headline:
        return None
    return RelatedStory(**when, run=run, start=row.start, end=row.end, headline=headline, likeness=round(likeness, 2))


@cache
def _encoder(folder: Path) -> "Encoder":
    from airgist.analysis.reader.encoder import Encoder

    return Encoder(folder)

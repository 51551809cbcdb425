"""The second pass on the box: over the latest stories, in idle time, where memory and time allow."""

from itertools import islice
from typing import cast

import numpy as np

from airgist.analysis.ranking.ranker import Context
from airgist.analysis.second_pass.candidates import Candidate, candidates
from airgist.analysis.second_pass.recognise import hear_again
from airgist.audio import Floats
from airgist.box.settings import Settings
from airgist.box.worker.stories import story_record
from airgist.box.worker.watching import Watcher, is_among
from airgist.card import queue
from airgist.card.layout import Card, Place, Reel
from airgist.card.logs import Record, read_records
from airgist.card.records import Hit, PackedWords, RevisionRecord
from airgist.card.sound import samples_of
from airgist.card.steps import read_steps
from airgist.card.words_log import LONGEST_STEP, REVISED_REELS, RunText, pack_words, read_text
from airgist.core.summary.methods import settings as ranking
from airgist.core.summary.story import Story
from airgist.core.text.sentences import sentences
from airgist.core.text.words import ADVERT, PATTER, Word
from airgist.core.units import to_samples
from airgist.lexicon.words import mark_patter
from airgist.recognition.catalogue import MODELS, model_folder, second_pass_share
from airgist.recognition.engine import Engine

_MOST_LOAD = 0.4  # of real time that the first pass may take, since the second takes as much again
_SPARE_MB = 80
_CONTEXT = to_samples(5)
_MOST_STORIES = 3  # at a time, so that live words are not held up for long


def larger_model(model: str, load: float, available_mb: float) -> str | None:
    """Return the model for a second pass, if it is there and the board can afford it."""
    larger = MODELS[model].larger if model in MODELS else None
    if not larger or load > _MOST_LOAD or not model_folder(larger).exists():
        return None
    return larger if available_mb + MODELS[model].memory_mb >= MODELS[larger].memory_mb + _SPARE_MB else None


def unrefined(card: Card) -> list[tuple[Reel, Record]]:
    """Return the latest stories that have had no second pass, each with the reel that logs it."""
    reels = list(islice((reel for reel in reversed(card.reels()) if reel.words_log.exists()), REVISED_REELS))[::-1]
    opening = next((step["start"] for reel in reels[:1] for step in read_steps(reel)), 0)
    found = {(reel.run, r["start"]): (reel, r) for reel in reels for r in read_records(reel.words_log, "story")}
    return [
        (reel, story)
        for reel, story in found.values()
        if "refined" not in story and (reel.run != reels[0].run or story["start"] >= opening)
    ][-_MOST_STORIES:]


def refine(
    card: Card, reel: Reel, record: Record, settings: Settings, model: str, engine: Engine, watcher: Watcher
) -> None:
    """Recognise parts of a story again. Its record is written last, so a stop leaves it to be done again."""
    first_place = Place(reel.run, max(0, record["start"] - LONGEST_STEP))
    reels = [other for other in card.reels(first_place) if other.run == reel.run]
    if story := _story(text := read_text(reels)[0], record):
        length, method = ranking.Length(settings.per_minute), ranking.Settings(settings.method)
        chosen = candidates([story], length, method, Context().rank, settings.watch, second_pass_share(model))
        reaches = [(other, step["end"]) for other in reels for step in read_steps(other)[-1:]]
        known_hits = list(text.hits)
        excerpts = ((candidate, _samples(card, reel.run, candidate)) for candidate in chosen)
        for candidate, words in hear_again(engine, excerpts, text.calls):
            start, end = candidate.reach
            chunk = cast(PackedWords, {"model": engine.name} | pack_words(words, start, text.language_at(start)))
            revision = RevisionRecord(type="again", run=reel.run, start=start, end=end, chunks=[chunk])
            hits = [hit for hit in _hits_in(text, start, end, words, settings) if not is_among(hit, known_hits)]
            known_hits += hits
            watcher.pin(reel.run, hits)
            if hits:
                revision["hits"] = hits
            # With the step that holds its words, which is the first whose log reaches them.
            card.append(next(other for other, reach in reaches if reach > start).words_log, revision)
            watcher.announce(reel.run, hits, settings)
        story = _story(read_text(reels)[0], record)
    revised = story_record(story, settings, Context(), record["start"]) if story else {}
    card.append(reel.words_log, record | revised | {"end": record["end"], "refined": True})


def _hits_in(text: RunText, start: int, end: int, words: list[Word], settings: Settings) -> list[Hit]:
    """Return the hits that touch the new words of a span. A phrase may run on into the words around them."""
    before, after = text.words_between(start - _CONTEXT, start), text.words_between(end, end + _CONTEXT)
    joined = [*(before[i] for i in range(len(before))), *words, *(after[i] for i in range(len(after)))]
    return [hit for hit in Watcher.hits_in(joined, settings, len(before)) if hit["start"] < end]


def _story(text: RunText, record: Record) -> Story | None:
    words = text.words_between(record["start"], record["end"])
    mark_patter(words, spans := sentences(words))
    spans = [span for span in spans if not words.flags[span[0]] & (ADVERT | PATTER) and words.quote(*span)]
    return Story(words, spans) if spans else None


def _samples(card: Card, run: str, candidate: Candidate) -> Floats:
    """Return the excerpt's samples, stopping at the first gap."""
    start, end = candidate.excerpt
    parts = [np.zeros(0, np.float32)]
    for event in queue.events(card, Place(run, start)):
        if not isinstance(event, queue.Audio) or event.run != run or event.start >= end:
            break
        parts.append(samples_of(event)[max(0, start - event.start) : end - event.start])
    return np.concatenate(parts)

"""Hands on what the owner has taught: what they call an advert, and how they spell names."""

import json
import os
from contextlib import suppress
from datetime import date
from functools import cache

from airgist.analysis.analyst import Analyst
from airgist.card.examples import MOST_EXAMPLE_LETTERS, MOST_EXAMPLES
from airgist.card.records import Example
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Word
from airgist.lexicon.languages import ENGLISH
from airgist_host.library.library import Library
from airgist_host.library.logs.notes import AdvertNote
from airgist_host.library.runs.passages import read_span
from airgist_host.messages import complain

_MOST_OF_ONE_MARK = 20  # sentences, so that one long mark does not push out all the others
_complain_once = cache(complain)  # each day and each story has an analyst of its own


def owners_examples(library: Library) -> list[Example]:
    """Return the sentences of the latest marks, the oldest first."""
    verdicts: dict[str, bool] = {}
    for note in reversed(library.notes_of(AdvertNote)):
        if len(verdicts) >= MOST_EXAMPLES:
            break
        words = read_span(library, note["run"], note["start"], note["end"]).transcript
        for first, stop in sentences(words)[:_MOST_OF_ONE_MARK]:
            verdicts.setdefault(" ".join(words.texts[first:stop])[:MOST_EXAMPLE_LETTERS], note["advert"])
    return [Example(text=text, advert=advert) for text, advert in list(verdicts.items())[:MOST_EXAMPLES]][::-1]


def taught_analyst(library: Library) -> Analyst:
    """Return an analyst that knows the owner's marks. They are read only if it comes to need its reader."""
    return Analyst(lambda: owners_examples(library), _complain_once, n_threads=os.cpu_count() or 1)


def watched_phrases(library: Library, day: date) -> list[str]:
    """Return the boxes' watch lists, as they stood on that day or as near before it as is known."""
    phrases: list[str] = []
    for folder in library.card_folders():
        earlier = [path for path in sorted(folder.glob("digests/[0-9]*.json")) if path.name[:10] <= day.isoformat()]
        with suppress(ValueError, KeyError, TypeError, IndexError):  # there is no digest, or it is damaged
            phrases += map(str, json.loads(earlier[-1].read_bytes())["watch"])
    return phrases


def spelt_as_taught(library: Library, words: list[Word], language: str) -> list[Word]:
    """Return newly recognised words, with the names that the owner watches or has corrected spelt the owner's way."""
    from airgist.analysis.respelling import respelt  # reading the library need not wait for numpy

    if language != ENGLISH:
        return words
    return respelt(words, watched_phrases(library, date.today()), library.index.spellings.corrected())

"""Turns the owner's marks into examples, from which the reader learns what this owner calls an advert."""

from functools import cache

from airgist.analysis.analyst import Analyst
from airgist.card.examples import MOST_EXAMPLE_LETTERS, MOST_EXAMPLES
from airgist.card.records import Example
from airgist.core.text.sentences import sentences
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
    return Analyst(lambda: owners_examples(library), _complain_once)

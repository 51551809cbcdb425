"""A day's digest as plain values, for the box's nightly file and the desktop's page alike."""

from collections.abc import Callable
from typing import Any

from airgist.analysis.stories import find_stories
from airgist.core.summary.adverts import flag_by_wording
from airgist.core.summary.digest import digest
from airgist.core.summary.entry import Quote
from airgist.core.text import confidence
from airgist.core.text.words import Transcript


def day_entries(
    runs: list[tuple[str, Transcript]], on_day: Callable[[str, int], bool], when: Callable[[str, int], dict[str, Any]]
) -> list[dict[str, Any]]:
    """Both functions take a run and a position. `when` gives the fields that say its time."""
    flag_by_wording([words for _, words in runs])
    found = [
        (run, story)
        for run, words in runs
        for story in find_stories(words)
        if on_day(run, words.starts[story.spans[0][0]])
    ]

    def placed(quote: Quote) -> dict[str, Any]:
        run, words = found[quote.story][0], found[quote.story][1].transcript
        start = words.starts[quote.span[0]]
        return {"run": run, "start": start, "end": words.ends[quote.span[1] - 1]} | when(run, start)

    def quoted(quote: Quote) -> dict[str, Any]:
        words = found[quote.story][1].transcript
        sure = confidence.of_passage(words, *quote.span)
        return placed(quote) | {"text": words.quote(*quote.span), "confidence": sure and round(sure, 2)}

    return [
        {"keywords": entry.keywords, "heard": list(map(placed, entry.airings))}
        | {"summary": list(map(quoted, entry.summary)), "later": list(map(quoted, entry.later))}
        for entry in digest([story for _, story in found])
    ]

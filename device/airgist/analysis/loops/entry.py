"""Finds the stories of a day that are a looped forecast, and makes one entry of each station's."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from airgist.analysis.blocks import QUIET
from airgist.analysis.loops.changes import changes_in
from airgist.analysis.loops.rounds import Rounds
from airgist.analysis.loops.script import Script
from airgist.analysis.loops.stations import by_station
from airgist.analysis.restoring import Placed
from airgist.core.summary.entry import Entry, Quote
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan

_KIND = "weather"
_LEAST_WEATHER = 0.5  # of a stretch's words. The rest is the station's name, hazards, tides and the like
_LEAST_REPEATED = 0.3  # a round and a half
_N_QUOTES, _MOST_CHANGES = 2, 8  # the changes are of each sort


class Loop(NamedTuple):
    numbers: set[int]  # of its stories, among the day's
    entry: Entry


def find_loops(placed: list[Placed]) -> list[Loop]:
    """Return each station's looped forecast. A retune or a restart does not make one two."""
    stories = [each.summary.story for each in placed]
    stretches = [looped for stretch in _unbroken(placed) if (looped := _looped(stories, stretch))]
    return [_loop(placed, stories, numbers) for numbers in by_station(placed, stretches)]


def _loop(placed: list[Placed], stories: list[Story], numbers: list[int]) -> Loop:
    script = Script(stories, numbers)
    rounds = Rounds(script)
    lead = min((i for i in numbers if stories[i].kind == _KIND), key=lambda i: not placed[i].summary.quotes)
    entry = Entry(list(_airings(script, rounds)), lead, stories[lead], 0.0)
    entry.later = _changed(script, rounds)
    entry.summary = _first_said(script, rounds, lead, placed[lead].summary.quotes or placed[lead].spares)
    return Loop(set(numbers), entry)


def _unbroken(placed: list[Placed]) -> list[list[int]]:
    """Return the numbers of the stories in each stretch of one source and station that has no long silence."""
    stretches: list[list[int]] = []
    latest: dict[tuple[str, str], list[int]] = {}
    for number, story in enumerate(placed):
        stretch = latest.get((story.source, story.station))
        if not stretch or story.span.start - placed[stretch[-1]].span.end > QUIET:
            stretches.append(stretch := [])
        stretch.append(number)
        latest[story.source, story.station] = stretch
    return stretches


def _looped(stories: list[Story], stretch: list[int]) -> list[int]:
    """Return those of a stretch's stories that are a looped forecast. Other talk, said once, is no part of it."""
    n_weather = sum(stories[i].n_words for i in stretch if stories[i].kind == _KIND)
    if n_weather < _LEAST_WEATHER * sum(stories[i].n_words for i in stretch):
        return []
    script = Script(stories, stretch)
    rounds = Rounds(script)
    if rounds.repeated_share < _LEAST_REPEATED:
        return []
    n_terms, n_recurring = Counter[int](), Counter[int]()
    for at, term in enumerate(script.terms):
        n_terms[script.sentences[term.sentence].story] += 1
        if rounds.recurs(at):
            n_recurring[script.sentences[term.sentence].story] += 1
    return [i for i in stretch if stories[i].kind == _KIND or n_recurring[i] >= _LEAST_REPEATED * n_terms[i]]


def _airings(script: Script, rounds: Rounds) -> Iterator[Quote]:
    """Yield each time round. One ends where the script comes back to something that was said within it."""
    first = 0
    for k in range(1, len(script.sentences) + 1):
        is_last = k == len(script.sentences) or script.transcript_of(k) is not script.transcript_of(first)
        if is_last or ((lag := rounds.lags[k]) and script.bounds[k] - lag >= script.bounds[first] - 1):
            opening, closing = script.sentences[first], script.sentences[k - 1]
            yield Quote(opening.story, WordSpan(opening.span.first, closing.span.stop))
            first = k


def _changed(script: Script, rounds: Rounds) -> list[Quote]:
    """Return the latest sentences with new wording, and the latest with new figures."""
    changes, sentences = changes_in(script, rounds), set[int]()
    for is_figure in (False, True):
        sentences.update(sorted({each.sentence for each in changes if each.is_figure == is_figure})[-_MOST_CHANGES:])
    return [script.sentences[k] for k in sorted(sentences)]


def _first_said(script: Script, rounds: Rounds, lead: int, quotes: list[WordSpan]) -> list[Quote]:
    """Return the best of a story's quotes, each from its first round, which comes before any change."""
    chosen: list[int] = []
    for quote in quotes:
        own = (k for k, each in enumerate(script.sentences) if each.story == lead and quote.first < each.span.stop)
        k = next(own, 0)
        while (lag := rounds.lags[k]) and script.bounds[k] < script.bounds[k + 1]:
            k = min(k - 1, script.terms[max(0, (script.bounds[k] + script.bounds[k + 1]) // 2 - lag)].sentence)
        chosen.append(k)
    return [script.sentences[k] for k in sorted(list(dict.fromkeys(chosen or [0]))[:_N_QUOTES])]

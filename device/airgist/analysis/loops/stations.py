"""Sorts stretches of looped forecast by the station that read them."""

from typing import NamedTuple

from airgist.analysis.restoring import Placed
from airgist.core.summary.story import Story
from airgist.core.text.words import CAPITAL, FACT

_LEAST_SHARED = 0.5  # of the shorter list of names. Neighbours share a few towns, and the weather service's name


class _Signature(NamedTuple):
    station: str
    source: str
    names: set[str]  # the stems of the places that it speaks of, and of its call sign


def by_station(placed: list[Placed], stretches: list[list[int]]) -> list[list[int]]:
    """Join the stretches of each station. A stretch is the numbers of its stories."""
    groups: list[tuple[list[_Signature], list[int]]] = []
    for stretch in stretches:
        first = placed[stretch[0]]
        names = {name for number in stretch for name in _names(placed[number].summary.story)}
        own = _Signature(first.station, first.source, names)
        for signatures, numbers in groups:
            stations = {each.station for each in (own, *signatures) if each.station}
            if len(stations) <= 1 and any(_is_one_station(own, other) for other in signatures):
                signatures.append(own)
                numbers.extend(stretch)
                break
        else:
            groups.append(([own], list(stretch)))
    return [numbers for _, numbers in groups]


def _is_one_station(one: _Signature, other: _Signature) -> bool:
    """Go by the stations' names or, without both, by their places: all forecasts have much the same other words."""
    if one.station and other.station:
        return one.station == other.station
    n_shared = len(one.names & other.names)
    return one.source == other.source or n_shared >= _LEAST_SHARED * min(len(one.names), len(other.names))


def _names(story: Story) -> set[str]:
    """Return the stems that have a capital within a sentence, other than days."""
    words = story.transcript
    within = (i for first, stop in story.spans for i in words.content(first + 1, stop))
    return {words.stems[i] for i in within if words.flags[i] & (CAPITAL | FACT) == CAPITAL}

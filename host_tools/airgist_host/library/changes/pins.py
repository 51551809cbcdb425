"""Tells which audio is kept for ever: what the owner pinned, here or by the button, and what the box did."""

from typing import NamedTuple

from airgist.card.logs import read_typed
from airgist.card.records import PinRecord
from airgist.core.units import to_samples
from airgist_host.library.library import Library
from airgist_host.library.logs.notes import PinNote

_MARGINS = to_samples(1)  # neighbouring stories overlap by less than this


class Pin(NamedTuple):
    run: str
    start: int
    end: int


def owner_pins(library: Library) -> list[Pin]:
    stands = dict.fromkeys(_from_cards(library, by_owner=True), True)
    stands |= {Pin(note["run"], note["start"], note["end"]): note["pinned"] for note in library.notes_of(PinNote)}
    return [each for each, pinned in stands.items() if pinned]


def all_pins(library: Library) -> list[Pin]:
    return owner_pins(library) + _from_cards(library, by_owner=False)


def pin(library: Library, run: str, start: int, end: int) -> None:
    _note(library, Pin(run, start, end), pinned=True)


def is_pinned(library: Library, run: str, start: int, end: int) -> bool:
    """Say whether the owner has pinned more of the span than the margin that it shares with a neighbour."""
    return bool(_pins_on(library, Pin(run, start, end)))


def unpin(library: Library, run: str, start: int, end: int) -> None:
    """Release the span. Whatever a pin holds beyond it stays pinned."""
    for each in _pins_on(library, Pin(run, start, end)):
        for rest in (Pin(run, each.start, start), Pin(run, end, each.end)):
            if rest.end - rest.start > _MARGINS:
                _note(library, rest, pinned=True)
        _note(library, each, pinned=False)


def _pins_on(library: Library, span: Pin) -> list[Pin]:
    def is_on(each: Pin) -> bool:
        overlap = min(each.end, span.end) - max(each.start, span.start)
        shorter = min(each.end - each.start, span.end - span.start)
        return each.run == span.run and overlap >= min(_MARGINS, shorter)

    return list(filter(is_on, owner_pins(library)))


def _from_cards(library: Library, by_owner: bool) -> list[Pin]:
    records = (record for folder in library.card_folders() for record in read_typed(folder / "pins.log", PinRecord))
    return [Pin(record["run"], record["start"], record["end"]) for record in records if record["owner"] == by_owner]


def _note(library: Library, span: Pin, pinned: bool) -> None:
    library.note(PinNote(type="pin", run=span.run, start=span.start, end=span.end, pinned=pinned))

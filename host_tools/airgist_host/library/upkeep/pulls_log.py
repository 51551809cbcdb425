"""Reads `pulls.log`, which has a record for each pull that reached its end."""

from typing import Literal, NotRequired, TypedDict

from airgist.card.logs import read_typed
from airgist_host.library.library import Library


class PullRecord(TypedDict):
    type: Literal["pull"]
    card: str
    utc_ms: int
    heard_ms: int | None  # where the card's words ended
    faults: list[str]  # of the box
    ran_ms: NotRequired[int]  # the length of all the card's runs


def last_pulls(library: Library) -> list[PullRecord]:
    """Return the latest pull of each card."""
    return list({pull["card"]: pull for pull in read_pulls(library)}.values())


def read_pulls(library: Library) -> list[PullRecord]:
    return read_typed(library.pulls_log, PullRecord)

"""Each model's network for `core.text.calibration`. `calibration.md` is their card."""

import json
from functools import cache
from pathlib import Path
from typing import TypedDict

from airgist.core.text.calibration import probability

FOLDER = Path(__file__).parent


class Network(TypedDict):
    """The weights, as a model's JSON file holds them."""

    hidden: list[list[float]]
    output: list[float]


def calibrated(model: str, rows: list[list[float]]) -> list[float] | None:
    """Return the probability that each word is right, or None for a model that has no network."""
    network = _network(model)
    if not network or any(len(row) + 1 != len(network["hidden"][0]) for row in rows):  # another's, by the same name
        return None
    return [probability(network["hidden"], network["output"], row) for row in rows]


@cache
def _network(model: str) -> Network | None:
    path = FOLDER / f"{model}.json"
    return json.loads(path.read_bytes()) if path.is_file() else None

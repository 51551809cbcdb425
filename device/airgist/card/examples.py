"""Keeps the sentences that the owner has marked, which a pull hands to the box so that its reader learns."""

import json

from airgist.card.layout import Card
from airgist.card.logs import FORMAT, read_if_there
from airgist.card.records import Example
from airgist.errors import AirgistError

MOST_EXAMPLES, MOST_EXAMPLE_LETTERS = 400, 300  # as JSON they fit in one message of the link


def read_examples(card: Card) -> list[Example]:
    """Return the examples, or none if the file is missing or damaged, since the next pull writes it again."""
    try:
        return _checked(json.loads(read_if_there(card.examples))["examples"])
    except (AirgistError, ValueError, KeyError, TypeError):
        return []


def save_examples(card: Card, examples: list[Example]) -> None:
    if _checked(examples) != read_examples(card):
        card.disk.seal(card.examples, json.dumps({"format": FORMAT, "examples": _checked(examples)}).encode())


def _checked(examples: list[Example]) -> list[Example]:
    if len(examples) > MOST_EXAMPLES:
        raise AirgistError(f"a box takes at most {MOST_EXAMPLES} marked sentences")
    return [Example(text=str(each["text"])[:MOST_EXAMPLE_LETTERS], advert=bool(each["advert"])) for each in examples]

"""Reads NIST's reference formats: `trn`, an utterance a line, and `stm`, with times, speakers and conditions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from airgist_host.evaluation.alignment import Slot
from airgist_host.inputs.transcripts.faults import BadLine

_UTTERANCE = re.compile(r"(.*)\(([^()\s]+)\)\s*")
_IGNORED = "ignoretimesegmentinscoring"


class Turn(NamedTuple):
    recording: str
    channel: str
    start_s: float
    end_s: float
    conditions: tuple[str, ...]
    text: str | None  # None where the reference says not to score


def utterances(text: str) -> dict[str, str]:
    """Return the utterances by id, which is folded to lower case."""
    found: dict[str, str] = {}
    for number, line in _lines(text):
        if not (parts := _UTTERANCE.fullmatch(line)):
            raise BadLine(number, line, "should end with its id in brackets")
        if parts[2].lower() in found:
            raise BadLine(number, line, "has the same id as an earlier one")
        found[parts[2].lower()] = parts[1]
    return found


def turns(text: str) -> Iterator[Turn]:
    for number, line in _lines(text):
        try:
            recording, channel, _, start, end, *words = line.split()
            start_s, end_s = (float(value.replace(",", ".")) for value in (start, end))
        except ValueError:
            raise BadLine(number, line, "should read: recording channel speaker start end [<labels>] words") from None
        labels = words.pop(0) if words and words[0].startswith("<") and words[0].endswith(">") else "<>"
        conditions = tuple(filter(None, labels[1:-1].upper().split(",")))
        said = " ".join(words)
        yield Turn(
            recording.lower(),
            channel.lower(),
            start_s,
            end_s,
            conditions,
            None if said.lower().replace("_", "") == _IGNORED else said,
        )


def slots(text: str) -> list[Slot]:
    """Read a reference. `{ a / b c / @ }` lists alternatives, where `@` is nothing. A semicolon starts a tag."""
    found: list[Slot] = []
    for alternatives, word in re.findall(r"\{([^{}]*)\}|(\S+)", text):
        ways = alternatives.split("/") if alternatives else [word]
        found.append(tuple(tuple(untagged(w) for w in way.split() if w != "@") for way in ways))
    return found


def untagged(word: str) -> str:
    return re.split(r"(?<!\\);", word)[0].replace("\\;", ";").lower() or ";"


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((n, line) for n, line in enumerate(text.splitlines(), 1) if line.strip() and not line.startswith(";;"))

"""Word error rates of a transcript and of its summary, by the conditions that the reference labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from airgist_host.evaluation import nist
from airgist_host.evaluation.alignment import CORRECT, DELETED, INSERTED, SUBSTITUTED, Slot, align, plain

OVERALL = "all"


class Heard(NamedTuple):
    """A recognised word."""

    text: str
    middle_s: float = 0.0
    passage: int | None = None  # the rank of the summary's passage that holds it
    alternative: tuple[int, int] = (0, 0)  # as in a CTM file


class Pair(NamedTuple):
    reference: str
    heard: list[Heard]
    conditions: tuple[str, ...] = ()


class Errors(Counter[str]):
    @property
    def n_words(self) -> int:
        return self[CORRECT] + self[SUBSTITUTED] + self[DELETED]

    @property
    def percent(self) -> float | None:
        wrong = self[SUBSTITUTED] + self[DELETED] + self[INSERTED]
        return round(100 * wrong / self.n_words, 2) if self.n_words else None


def count_errors(pairs: Iterable[Pair], exact: bool) -> dict[str, tuple[Errors, Errors]]:
    """For each condition, the errors of the transcript and those inside the summary's passages.

    Unless `exact`, both sides first have their spelling, numbers and punctuation made alike.
    """
    counts: dict[str, tuple[Errors, Errors]] = defaultdict(lambda: (Errors(), Errors()))
    for reference, heard, conditions in pairs:
        slots = _slots(reference, exact)
        words, passages = _tokens(_best_ways(slots, heard, exact), exact)
        for verdict, i in align(slots, words):
            dropped_inside = 0 < i < len(words) and passages[i - 1] == passages[i]
            in_summary = (verdict != DELETED or dropped_inside) and passages[i] is not None
            for condition in (OVERALL, *conditions):
                counts[condition][0][verdict] += 1
                counts[condition][1][verdict] += in_summary
    return dict(counts)


@cache
def normaliser() -> Any:
    from whisper_normalizer.english import EnglishTextNormalizer

    return EnglishTextNormalizer()


def _best_ways(slots: list[Slot], heard: list[Heard], exact: bool) -> list[Heard]:
    """Where the recogniser offers alternatives, each group in turn keeps the one with the fewest errors."""

    def errors(some: list[Heard]) -> int:
        return sum(step.verdict != CORRECT for step in align(slots, _tokens(some, exact)[0]))

    ways = {word.alternative for word in heard}
    for group in sorted({group for group, _ in ways} - {0}):
        others = [w for w in heard if w.alternative[0] <= group or not w.alternative[1]]
        tries = {
            way: errors([w for w in others if w.alternative[0] != group or w.alternative == way])
            for way in sorted(ways)
            if way[0] == group
        }
        best = min(tries, key=tries.__getitem__)
        heard = [w for w in heard if w.alternative[0] != group or w.alternative == best]
    return heard


def _slots(reference: str, exact: bool) -> list[Slot]:
    if exact:
        return nist.slots(reference)
    found: list[Slot] = []
    for i, piece in enumerate(reference.replace("}", "{").split("{")):
        ways = [tuple(normaliser()(way).split()) for way in piece.split("/")] if i % 2 else []
        found += [tuple(ways)] if ways else plain(normaliser()(piece).split())
    return found


def _tokens(heard: list[Heard], exact: bool) -> tuple[list[str], list[int | None]]:
    words: list[str] = []
    passages: list[int | None] = []
    for passage, run in groupby(heard, lambda word: word.passage):
        texts = [word.text for word in run]
        tokens = (
            [nist.untagged(text) for text in texts if text != "@"] if exact else normaliser()(" ".join(texts)).split()
        )
        words += tokens
        passages += [passage] * len(tokens)
    return words, passages

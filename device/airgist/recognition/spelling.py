"""Joins tokens into words. Tokens are bytes, a space opens a word, and one character can span several."""

from itertools import pairwise
from math import exp, log
from typing import NamedTuple

from airgist.core.text.calibration import squashed
from airgist.recognition.engine import DecodedWord


class Token(NamedTuple):
    spelling: bytes
    start: int
    end: int
    log_posterior: float | None = None
    # What a decoder knows beyond that.
    alike: float | None = None  # the posterior, with those of rivals that would make the same word
    rival: float = 0.0  # the posterior of the best that would make another
    entropy: float = 0.0
    focus: float = 0.0  # how much of its attention fell within its own time


def spell_words(tokens: list[Token]) -> list[DecodedWord]:
    firsts = [i for i, token in enumerate(tokens) if i == 0 or token.spelling.startswith(b" ")]
    words: list[DecodedWord] = []
    for first, stop in pairwise([*firsts, len(tokens)]):
        text = b"".join(token.spelling for token in tokens[first:stop]).decode(errors="ignore").strip()
        # A mark says nothing of whether its word is right, and its time is the pause after the word.
        if spoken := [token for token in tokens[first:stop] if text and _is_spoken(token.spelling)]:
            posteriors = tuple(token.log_posterior for token in spoken if token.log_posterior is not None)
            evidence = _evidence(spoken, tokens[stop - 1 : stop + 1]) if spoken[0].alike is not None else ()
            words.append(DecodedWord(text, spoken[0].start, spoken[-1].end, posteriors or None, evidence))
        elif words and text.strip("-"):  # a lone dash marks a change of speaker
            words[-1] = words[-1]._replace(text=words[-1].text + text)
    return words


def _evidence(spoken: list[Token], after: list[Token]) -> tuple[float, ...]:
    """Measure a word for its calibration.

    `after` is the word's last token and the next. A doubt there may be whether the word goes on.
    """
    return (
        squashed(exp(sum(log((token.alike or 0) + 1e-12) for token in spoken))),
        squashed(max(token.rival for token in spoken)),
        squashed(spoken[0].alike or 0),
        log(max(token.entropy for token in spoken) + 1e-3),
        min(token.focus for token in spoken),
        sum(token.focus for token in spoken) / len(spoken),
        squashed(max(token.rival for token in after)),
    )


def _is_spoken(spelling: bytes) -> bool:
    """Say whether the token is more than marks. A piece of a character counts as a letter."""
    return any(c.isalnum() or c in "%$£€&\ufffd" for c in spelling.decode(errors="replace"))

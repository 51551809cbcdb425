"""Gives case and sentence marks to English words that have none, by a small head over the encoder's token states."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.encoder import MOST_TOKENS, Encoder
from airgist.audio import Flags, Floats
from airgist.core.text.sentences import ending
from airgist.core.text.words import bare


class Head(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats


WEIGHTS = Path(__file__).with_name("punctuation.npz")
N_OUTPUTS = 5
END, QUESTION, COMMA, CAPITAL, ALL_CAPITALS = range(N_OUTPUTS)  # the head's outputs, each in log odds
LONGEST_RUN = 45  # in words; no longer one is left without a sentence's end

_N_LAYERS = 3  # of the encoder; the later ones know less of grammar, and did worse
_MARGIN = 20  # tokens that are read only as context, on each side of a piece
_STEP = MOST_TOKENS - 2 * _MARGIN
_WORD_TOKENS = 6  # no more of a word is read
_SHORTEST_CUT = 5  # in words, that cutting a long run may leave
_END_ODDS = -0.5  # the threshold that gave the best F1 on training documents
_COMMA_ODDS = -0.8  # the best was -1.2, but a wrong comma reads worse than a missing one
_PAUSES_S, _PAUSE_ODDS = (0.05, 0.25, 0.6, 1.5), (-0.7, 0.3, 1.8, 3.0)  # for an end; set by judgement


def punctuate(encoder: Encoder, words: Sequence[str], pauses_s: Sequence[float] | None = None) -> list[str]:
    """Return the words, one for one, with case and marks in place of any that they had.

    `pauses_s` has the pause before each word. The last word ends a sentence.
    """
    plain = [bare(word).lower() or word for word in words]
    odds = _log_odds(encoder, plain, pauses_s)
    ends = _ends(odds)
    marked = []
    for i, word in enumerate(plain):
        if odds[i, ALL_CAPITALS] > 0:
            word = word.upper()
        elif i == 0 or ends[i - 1] or odds[i, CAPITAL] > 0 or word.partition("'")[0] == "i":
            word = _capitalised(word)
        if ends[i]:
            word += _end_mark(odds[i])
        elif odds[i, COMMA] > _COMMA_ODDS:
            word += ","
        marked.append(word)
    return marked


def cut_long_runs(encoder: Encoder, words: Sequence[str], pauses_s: Sequence[float] | None = None) -> list[str]:
    """Return punctuated words, one for one, with sentence ends put into each run of over `LONGEST_RUN` without one.

    Only those runs are read, and nothing else is changed.
    """
    marked = list(words)
    for first, stop in _long_runs([bool(ending(word)) for word in words]):
        odds = _log_odds(encoder, words[first:stop], None if pauses_s is None else pauses_s[first:stop])
        for i in np.flatnonzero(_ends(odds)[:-1]):
            marked[first + i] = marked[first + i].rstrip(",;:") + _end_mark(odds[i])
            marked[first + i + 1] = _capitalised(marked[first + i + 1])
    return marked


def word_features(encoder: Encoder, words: Sequence[str]) -> Iterator[Floats]:
    """Yield, a piece at a time, a row for each word: the states of its first token and of the tokens beside it."""
    spellings = [(encoder.tokens(bare(word)) or encoder.tokens("-"))[:_WORD_TOKENS] for word in words]
    tokens = [token for spelling in spellings for token in spelling]
    edges = np.cumsum([0, *map(len, spellings)])
    for at in range(0, len(tokens), _STEP):
        first, stop = np.searchsorted(edges[:-1], (at, at + _STEP))
        origin = max(0, at - _MARGIN)
        states = encoder.states(tokens[origin : at + _STEP + _MARGIN], _N_LAYERS)
        places = edges[first : stop + 1] - origin + 1  # the opening token comes first
        yield np.hstack([states[places[:-1] - 1], states[places[:-1]], states[places[1:]]])


@cache
def _shipped_head() -> Head:
    with np.load(WEIGHTS) as arrays:
        return Head(*(arrays[name].astype(np.float32) for name in Head._fields))


def _log_odds(encoder: Encoder, words: Sequence[str], pauses_s: Sequence[float] | None) -> Floats:
    head = _shipped_head()
    pieces = [
        np.maximum(rows @ head.hidden + head.hidden_bias, 0) @ head.output for rows in word_features(encoder, words)
    ]
    odds = np.concatenate([np.zeros((0, N_OUTPUTS), np.float32), *pieces]) + head.output_bias
    # From here on, the question's column is positive where an end is more likely a question than not.
    odds[:, QUESTION] = np.log(2) + np.logaddexp(0, -odds[:, END]) - np.logaddexp(0, -odds[:, QUESTION])
    if pauses_s is not None:
        odds[:-1, END] += np.interp(pauses_s[1:], _PAUSES_S, _PAUSE_ODDS)
    return odds


def _ends(odds: Floats) -> Flags:
    """Return which words end a sentence. A run that is still too long is cut where an end is likeliest."""
    ends = odds[:, END] > _END_ODDS
    ends[-1:] = True
    for first, stop in _long_runs(ends.tolist()):
        while stop - first > LONGEST_RUN:
            earliest, latest = first + _SHORTEST_CUT, min(first + LONGEST_RUN, stop - _SHORTEST_CUT)
            first = earliest + int(odds[earliest - 1 : latest, END].argmax())
            ends[first - 1] = True
    return ends


def _long_runs(ends: Sequence[bool]) -> Iterator[tuple[int, int]]:
    first = 0
    for stop, is_end in enumerate(ends, 1):
        if is_end or stop == len(ends):
            if stop - first > LONGEST_RUN:
                yield first, stop
            first = stop


def _end_mark(odds: Floats) -> str:
    return "?" if odds[QUESTION] > 0 else "."


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]

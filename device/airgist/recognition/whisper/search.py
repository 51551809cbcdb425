"""Chooses a window's tokens: greedily, but going back to a rival where the tokens after the best one came hard.

A rival can win only if it alone is likelier than the best token and its followers together, which is seldom. So this
finds most of what a beam does, for a few steps in a hundred.
"""

from collections.abc import Callable, Generator, Iterator
from itertools import islice
from math import log
from typing import NamedTuple

from airgist.audio import Floats
from airgist.recognition.spelling import Token
from airgist.recognition.whisper.shortlist import Posteriors
from airgist.recognition.whisper.vocabulary import Vocabulary

_N_COMPARED = 3  # tokens: the doubtful one and its followers. Each one more costs 5% more steps, and gains little
_MOST_RIVALS = 3
_LEAST_RIVAL = 0.02


class Outlook(NamedTuple):
    """What the decoder made of the place after a path."""

    posteriors: Posteriors
    attention: Floats  # that the alignment heads paid to each frame


class Choice(NamedTuple):
    """A token that was taken, and how the decoder's belief was shared out. See `Token`."""

    token: int
    log_posterior: float
    alike: float
    rival: float
    outlook: Outlook

    def placed(self, vocabulary: Vocabulary, start: int, end: int, focus: float) -> Token:
        spelling, entropy = vocabulary.spelling(self.token), self.outlook.posteriors.entropy
        return Token(spelling, start, end, self.log_posterior, self.alike, self.rival, entropy, focus)


TokenPath = list[Choice]
# It yields a path, is sent the outlook after that, and returns the best.
Search = Generator[TokenPath, Outlook, TokenPath]


def search(vocabulary: Vocabulary, is_finished: Callable[[TokenPath], bool]) -> Search:
    def extended(path: TokenPath, first: int, to_beat: float | None = None) -> Search:
        """Go on greedily until the tokens from `first` can be compared, or can no longer win."""
        while len(path) < first + _N_COMPARED and not is_finished(path):
            if to_beat is not None and _score(path[first:]) <= to_beat:
                break
            path = [*path, _choice((yield path), 0, vocabulary)]
        return path

    best: TokenPath = []
    first = 0
    while first < len(best := (yield from extended(best, first))):
        for rival in islice(_rivals(best[first], vocabulary), _MOST_RIVALS):
            to_beat = _score(best[first:])
            other = yield from extended([*best[:first], rival], first, to_beat)
            if _score(other[first:]) > to_beat:
                best = other
        first += 1
    return best


def _score(choices: TokenPath) -> float:
    return sum(log(choice.alike) for choice in choices)


def _rivals(best: Choice, vocabulary: Vocabulary) -> Iterator[Choice]:
    """Yield the tokens that would make another word. A doubt about a mark, or about the end, is not followed up."""
    posteriors, seen = best.outlook.posteriors, {b"", vocabulary.letters(best.token)}
    for place, (token, share) in enumerate(zip(posteriors.tokens, posteriors.shares, strict=True)):
        if share < _LEAST_RIVAL or not vocabulary.letters(best.token):
            return
        if (letters := vocabulary.letters(token)) not in seen:
            seen.add(letters)
            yield _choice(best.outlook, place, vocabulary)


def _choice(outlook: Outlook, place: int, vocabulary: Vocabulary) -> Choice:
    """Take a listed token. One that differs only in case or marks casts no doubt, so its share goes to the best."""
    tokens, shares = outlook.posteriors.tokens, outlook.posteriors.shares
    own, alike, rival = vocabulary.letters(tokens[place]), 0.0, 0.0
    for token, share in zip(tokens, shares, strict=True):
        letters = vocabulary.letters(token)
        if letters == own or not (letters or place):
            alike += share
        elif letters:
            rival = max(rival, share)
    return Choice(tokens[place], log(shares[place]), min(1.0, alike), rival, outlook)

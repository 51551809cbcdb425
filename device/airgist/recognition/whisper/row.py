"""One window on its way through the decoder: its prompt, the path that it is on, and what comes of the best."""

from collections.abc import Hashable
from itertools import pairwise
from math import ceil

import numpy as np

from airgist.audio import Floats
from airgist.core.units import to_seconds
from airgist.recognition.engine import Hypothesis
from airgist.recognition.spelling import spell_words
from airgist.recognition.whisper.decoder import MOST_TOKENS
from airgist.recognition.whisper.manifest import FRAME_SAMPLES
from airgist.recognition.whisper.search import Outlook, TokenPath, search
from airgist.recognition.whisper.shortlist import Posteriors
from airgist.recognition.whisper.timing import align
from airgist.recognition.whisper.vocabulary import Vocabulary

_LONGEST_LOOP = 16  # tokens
_MOST_TOKENS_PER_SECOND = 15  # twice a fast talker's; more is a loop
_SPARE_TOKENS = 16  # beyond that rate, for a short window
_LOOP_REPEATS, _FEWEST_LOOP_TOKENS = 5, 24
# Whisper sometimes settles into writing no punctuation. A row that ends with none starts again behind a punctuated
# context, which sets the style. A context can make it skip words, so a mere long run is left to the reader.
_FEWEST_PUNCTUATED = 3  # tokens, with the end


class Row:
    def __init__(
        self, key: Hashable, n_samples: int, sizes: Floats, vocabulary: Vocabulary, context: list[int]
    ) -> None:
        """`context` comes before the prompt, as if it had been said before the window."""
        self.key, self.n_samples = key, n_samples
        self.language = "en"
        self._sizes, self._vocabulary, self._manifest = sizes, vocabulary, vocabulary.manifest
        self._no_speech = self._music = 0.0
        self._is_restarted = False
        self._begin(context)

    def _begin(self, context: list[int]) -> None:
        self.position = 0  # of the next token. The decoder holds the keys and values of those before it
        self._n_context = len(context)
        self._given = [*context, *self._manifest.prompt]
        most_said = _SPARE_TOKENS + to_seconds(self.n_samples) * _MOST_TOKENS_PER_SECOND
        self._room = min(MOST_TOKENS - len(self._given), most_said)
        self._search = search(self._vocabulary, self._is_finished)
        self._path = next(self._search)

    @property
    def next_token(self) -> int:
        n_taken = self.position - len(self._given)
        return self._given[self.position] if n_taken < 0 else self._path[n_taken].token

    @property
    def is_opening(self) -> bool:
        """Say whether the next posteriors are those of the languages, and of there being no speech."""
        return self.position == self._n_context

    def speak(self, language: str) -> None:
        self.language, self._given[self._n_context + 1] = language, self._manifest.languages[language]

    def advance(self, posteriors: Posteriors, attention: Floats) -> bool:
        """Take in a step's results, and return whether the row is finished."""
        if self.is_opening and not self._is_restarted:
            self._no_speech = float(posteriors.of([self._manifest.no_speech_token])[0])
        self.position += 1
        if self.position < len(self._given) + len(self._path):
            return False
        if not self._path and not self._is_restarted:
            self._music = float(posteriors.of(self._vocabulary.notes).sum())
        try:
            self._turn_to(self._search.send(Outlook(posteriors, attention[:, : len(self._sizes)].copy())))
        except StopIteration as search_end:
            self._path = search_end.value
            if not self._has_lost_punctuation():
                return True
            self._is_restarted = True
            self._begin(self._vocabulary.punctuated_context)
        return False

    def hypothesis(self) -> Hypothesis:
        attention = np.stack([choice.outlook.attention for choice in self._path])
        frames, focus = align(attention, self._sizes, ceil(self.n_samples / FRAME_SAMPLES))
        starts = [min(frame * FRAME_SAMPLES, self.n_samples) for frame in frames]
        tokens = [
            choice.placed(self._vocabulary, start, end, own_focus)
            for choice, (start, end), own_focus in zip(self._path, pairwise(starts), focus, strict=False)
        ]
        complete = self._path[-1].token == self._manifest.end_token
        return Hypothesis(spell_words(tokens), complete, self._no_speech, self._music, self.language)

    def _turn_to(self, path: TokenPath) -> None:
        """Go on from where a path parts from the last one."""
        n_shared = min(len(self._path), len(path) - 1)
        while n_shared and self._path[n_shared - 1] is not path[n_shared - 1]:
            n_shared -= 1
        self.position, self._path = len(self._given) + n_shared, path

    def _is_finished(self, path: TokenPath) -> bool:
        is_ended = bool(path) and path[-1].token == self._manifest.end_token
        return is_ended or len(path) >= self._room or _is_looping(path)

    def _has_lost_punctuation(self) -> bool:
        may_restart = self.language == "en" and not self._n_context and len(self._path) >= _FEWEST_PUNCTUATED
        return may_restart and not any(self._vocabulary.is_mark(choice.token) for choice in self._path)


def _is_looping(path: TokenPath) -> bool:
    """Say whether the last tokens are one phrase over and over. The window will then be split anyway."""
    for period in range(1, min(_LONGEST_LOOP, len(path) // _LOOP_REPEATS) + 1):
        if path[-1].token != path[-1 - period].token:
            continue
        n = max(_FEWEST_LOOP_TOKENS, _LOOP_REPEATS * period)
        tokens = [choice.token for choice in path[-n:]]
        if len(tokens) == n and tokens[period:] == tokens[:-period]:
            return True
    return False

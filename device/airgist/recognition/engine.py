"""The interface between the pipeline and any recogniser."""

from typing import NamedTuple, Protocol

from airgist.audio import Floats


class HeardWord(NamedTuple):
    text: str  # with any case and punctuation that the engine gives
    start: int  # samples from the start of the window
    end: int
    log_posteriors: tuple[float, ...] | None  # of its tokens, or of its frames; None if the engine has none


class Hypothesis(NamedTuple):
    """What an engine made of one window."""

    words: list[HeardWord]
    complete: bool = True  # False when decoding had to be stopped: it looped, or ran out of room
    no_speech: float = 0.0  # the engine's own probability that nobody speaks
    music: float = 0.0  # and that what it hears is sung or played

    @property
    def mean_log_posterior(self) -> float:
        posteriors = [p for word in self.words for p in word.log_posteriors or ()]
        return sum(posteriors) / len(posteriors) if posteriors else 0.0


class Engine(Protocol):
    """An engine may hold windows back to decode them together, and finish them in any order."""

    name: str

    def submit(self, key: int, samples: Floats) -> dict[int, Hypothesis]:
        """Take a window of at most 30 s. Returns whichever windows are now finished, by key."""

    def drain(self) -> dict[int, Hypothesis]:
        """Finish every window that is held."""

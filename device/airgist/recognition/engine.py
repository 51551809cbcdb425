"""The interface between the pipeline and any recogniser."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from airgist.audio import Floats
from airgist.errors import AirgistError


class DecodedWord(NamedTuple):
    text: str  # with any case and punctuation that the engine gives
    start: int  # samples from the start of the window
    end: int
    log_posteriors: tuple[float, ...] | None  # of its tokens, or of its frames; None if the engine has none
    evidence: tuple[float, ...] = ()  # whatever else the engine measures of every word, for its calibration


class Hypothesis(NamedTuple):
    """What an engine made of one window."""

    words: list[DecodedWord]
    complete: bool = True  # False when decoding had to be stopped: it looped, or ran out of room
    no_speech: float = 0.0  # the engine's own probability that nobody speaks
    music: float = 0.0  # and that the sound is sung or played
    language: str = "en"
    by_frame: bool = False  # whether the posteriors are of frames rather than tokens
    timed: bool = True  # False if the engine gives no times, so that the words' are good only for their order

    @property
    def mean_log_posterior(self) -> float:
        posteriors = [p for word in self.words for p in word.log_posteriors or ()]
        return sum(posteriors) / len(posteriors) if posteriors else 0.0


class Engine(Protocol):
    """An engine may hold windows back to decode them together, and finish them in any order."""

    name: str

    def submit(self, key: Hashable, samples: Floats, names: Sequence[str] = ()) -> dict[Hashable, Hypothesis]:
        """Take a window of at most 30 s, and names that it may hold. Return whichever are now finished, by key."""

    def drain(self) -> dict[Hashable, Hypothesis]:
        """Finish every window that is held."""


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Name a model's file in whatever goes wrong with it."""
    try:
        yield path
    except Exception as error:  # the runtimes' errors share no narrower base
        raise AirgistError(
            f"{path} is missing or damaged. Fetch it again; for a model by name, run `airgist models --rebuild NAME`."
        ) from error

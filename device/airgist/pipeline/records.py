"""What comes out of the pipeline. Positions are samples from the start of the input."""

from typing import Any, NamedTuple

from airgist.audio import Floats
from airgist.audio.condition import Condition
from airgist.card.words_log import pack_words
from airgist.core.text.segments import Segment
from airgist.core.text.words import Word


class Chunk(NamedTuple):
    """The words of one window."""

    start: int
    end: int
    words: list[Word]
    model: str | None  # None if the words were taken from an earlier airing
    condition: Condition
    sound: Floats  # a row for each word; see `airgist.audio.prosody`
    language: str

    def packed(self) -> dict[str, Any]:
        """As the card holds it."""
        level_dbfs, _, band, snr_db, voice = self.condition
        about = {"model": self.model, "level_dbfs": round(level_dbfs), "snr_db": round(snr_db)}
        return about | {"band": band, "voice": voice} | pack_words(self.words, self.start, self.language)


class Advert(NamedTuple):
    """A label that comes late: most adverts are known as such only when they are heard again."""

    start: int
    end: int
    inputs_ago: int = 0  # above 0, it lies in an earlier input that shared the pipeline's memory


Record = Chunk | Segment | Advert


def step_record(run: str, start: int, end: int, records: list[Record], adverts: list[list[Any]]) -> dict[str, Any]:
    """A `heard` record of the card. `adverts` are rows of run, start and end."""
    segments = [_row(r) for r in records if isinstance(r, Segment)]
    chunks = [r.packed() for r in records if isinstance(r, Chunk)]
    step = {"type": "heard", "run": run, "start": start, "end": end, "segments": segments, "chunks": chunks}
    return step | ({"adverts": adverts} if adverts else {})


def _row(segment: Segment) -> list[int | str]:
    row: list[int | str] = [segment.start, segment.end, segment.kind, segment.repeat]
    return [*row, True] if segment.unclear else row

"""One input, once it has been recognised or read."""

from dataclasses import dataclass, field
from pathlib import Path

from airgist.core.segments import Segment
from airgist.core.words import Transcript


@dataclass
class Recording:
    path: Path
    transcript: Transcript = field(default_factory=Transcript)
    segments: list[Segment] = field(default_factory=list)
    n_samples: int | None = None  # None for plain text
    model: str | None = None
    level_dbfs: float | None = None  # of its speech
    clipped: float | None = None  # share of its speech samples
    fault: str | None = None  # why part of it could not be read

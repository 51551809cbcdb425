"""Holds one input, once it has been recognised or read."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import TYPE_CHECKING

from airgist.analysis.speech import Speech
from airgist.core.text.segments import Segment
from airgist.core.text.words import Transcript

if TYPE_CHECKING:
    from airgist.audio import Floats
    from airgist.pipeline.records import Chunk


@dataclass
class Recording:
    path: Path
    transcript: Transcript = field(default_factory=Transcript)
    segments: list[Segment] = field(default_factory=list)
    n_samples: int | None = None  # None for plain text
    chunks: list["Chunk"] = field(default_factory=list)  # without their words, which are in the transcript
    sound: "Floats | None" = None  # a row for each word; see `airgist.audio.prosody`
    language: str = "en"  # of most of its speech
    fault: str | None = None  # why part of it could not be read
    unread: list[str] = field(default_factory=list)  # a sentence for each sound track that was left out

    def find_language(self) -> None:
        by_language = Counter[str]()
        for chunk in self.chunks:
            by_language[chunk.language] += chunk.end - chunk.start
        self.language = max(by_language, key=by_language.__getitem__, default=self.language)

    @property
    def speech(self) -> Speech:
        return Speech(self.transcript, self.segments, self.sound, self.language)

    @property
    def level_dbfs(self) -> float | None:
        """Return the median level of its speech."""
        return round(median(chunk.condition.level_dbfs for chunk in self.chunks), 1) if self.chunks else None

    @property
    def clipped(self) -> float | None:
        return round(fmean(chunk.condition.clipped for chunk in self.chunks), 4) if self.chunks else None

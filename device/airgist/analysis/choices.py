"""What a user can set about summaries, on the command line or in the box's settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.analysis.ranking.ranker import Context
from airgist.analysis.ranking.resources import Archive
from airgist.core.summary.methods.settings import Length, Settings

if TYPE_CHECKING:
    from airgist.audio import Floats
    from airgist.core.summary.summarise import Rank


@dataclass
class Choices:
    length: Length = field(default_factory=Length)
    settings: Settings = field(default_factory=Settings)
    archive: Archive = field(default_factory=lambda: Archive([]))
    svm_weights: Path | None = None
    n_keywords: int = 10
    refine: bool = False
    names: list[str] = field(default_factory=list)  # that a second pass should expect

    def ranker(self, sound: "Floats | None" = None) -> "Rank":
        """Return the chosen method. `sound` has a row for each word of the transcript that it will be given."""
        return Context(self.archive, sound, self.svm_weights).rank

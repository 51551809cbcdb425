"""Gathers what a pull has to tell its owner."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from airgist.card.disk import Disk
from airgist.card.logs import read_if_there
from airgist.errors import AirgistError
from airgist_host.library.index import IndexUnusable
from airgist_host.link.sources import LinkLost


@dataclass
class Pulled:
    n_bytes: int = 0
    n_segments: int = 0
    faults: list[str] = field(default_factory=list)  # a loss is given once, and a failure every time
    notes: list[str] = field(default_factory=list)


class Report:
    def __init__(self, missed: Path) -> None:
        """`missed` is the file of the card's losses that have been told, a line each."""
        self.pulled = Pulled()
        self.troubled: set[str] = set()  # reels that the next pull must look at again
        self.repaired: list[Path] = []
        self.losses: list[str] = []  # that are new
        self._missed = missed
        self._told = read_if_there(missed).decode(errors="replace").splitlines()

    def lose(self, loss: str) -> None:
        if loss not in self._told:
            self.losses.append(loss)

    @contextmanager
    def trying(self, name: str, reel: str = "") -> Iterator[None]:
        """Report what fails in the block, so that the rest is still copied."""
        try:
            yield
        except (LinkLost, IndexUnusable):
            raise
        except AirgistError as error:
            self.pulled.faults.append(f"{name}: failed: {str(error).rstrip('.')}.")
            self.troubled.add(reel)

    def finish(self, disk: Disk) -> Pulled:
        if self.losses:
            disk.seal(self._missed, "".join(f"{line}\n" for line in self._told + self.losses).encode())
        self.pulled.faults = list(dict.fromkeys(self.losses + self.pulled.faults))
        self.pulled.notes += [f"{path}: was damaged or missing, and has been repaired." for path in self.repaired]
        return self.pulled

"""Opens a library, with its index ready."""

from pathlib import Path

from platformdirs import user_data_path

from airgist.errors import AirgistError
from airgist_host.library.store import Store


def usual_folder() -> Path:
    return user_data_path("airgist", appauthor=False) / "library"


class Library(Store):
    def __init__(self, root: Path | None = None, create: bool = False) -> None:
        """Open the library, and build its index if that is missing or unfinished."""
        root = root or usual_folder()
        if (root / "settings.toml").exists():
            raise AirgistError(f"{root}: is a card. Pull it into a library: airgist pull {root}")
        if create:
            (root / "reels").mkdir(parents=True, exist_ok=True)
        if not (root / "reels").is_dir():
            raise AirgistError(f"{root}: has no library yet. Run `airgist pull` or `airgist add` first.")
        super().__init__(root, lambda: self._build_index(afresh=True))
        if not self.index.is_complete():
            self._build_index(afresh=False)

    def _build_index(self, afresh: bool) -> None:
        from airgist_host.library.indexing import index_reels  # it is slow to import

        index_reels(self, afresh=afresh)

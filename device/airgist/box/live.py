"""What the processes tell each other of the present. It is kept off the card, which may be the thing that failed."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from airgist.drivers.clock import Clock

_SERVICE_FOLDER = Path("/run/airgist")  # made by systemd


class Live:
    def __init__(self, card_root: Path) -> None:
        usual = _SERVICE_FOLDER if _SERVICE_FOLDER.is_dir() else user_cache_path("airgist") / "live"
        base = Path(os.environ.get("RUNTIME_DIRECTORY") or usual)
        self._folder = base / hashlib.sha256(os.fsencode(card_root.resolve())).hexdigest()[:12]

    def clock(self) -> Clock:
        return Clock(self._folder / "time")

    def write(self, name: str, state: dict[str, Any]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / f"{name}.part").write_text(json.dumps(state))
        (self._folder / f"{name}.part").replace(self._folder / name)

    def read(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads((self._folder / name).read_bytes()))
        except (OSError, ValueError):
            return {}

"""Acts on the watch list: a hit pins its clip, goes to the display, and can run the owner's command."""

import json
import logging
import subprocess
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from airgist.box.settings import Settings
from airgist.card.layout import Card, Place
from airgist.core.device.timeline import utc_at
from airgist.core.text.words import UNKNOWN, Word
from airgist.core.units import to_samples
from airgist.lexicon.watch import find_hits

_CLIP_MARGIN = to_samples(15)
_CONTEXT_WORDS = 12
_COMMAND_S = 30
_MOST_WAITING_COMMANDS = 20
_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, card: Card) -> None:
        self.latest: deque[dict[str, Any]] = deque(maxlen=20)
        self._card = card
        self._run, self._before = "", list[Word]()  # the last words, in which a phrase may have begun
        self._commands = ThreadPoolExecutor(1)
        self._waiting: deque[Any] = deque()

    def find(self, run: str, new: list[Word], settings: Settings) -> list[dict[str, Any]]:
        """The clips are pinned before the step is written, so a hit on the card always has its pin."""
        before = self._before if run == self._run else []
        words, hits = before + new, []
        for phrase, first, stop, exact in find_hits(settings.watch, words):
            if stop > len(before):
                start, end = words[first].start, words[stop - 1].end
                around = " ".join(word.text for word in words[max(0, first - _CONTEXT_WORDS) : stop + _CONTEXT_WORDS])
                sure = min(word.confidence for word in words[first:stop])
                hit = {"phrase": phrase, "start": start, "end": end, "exact": exact, "text": around}
                hits.append(hit | {"confidence": None if sure == UNKNOWN else round(sure, 2)})
                self._card.pin(run, max(0, start - _CLIP_MARGIN), end + _CLIP_MARGIN, by_owner=False)
        self._run, self._before = run, words[-_CONTEXT_WORDS:]
        return hits

    def announce(self, run: str, hits: list[dict[str, Any]], settings: Settings) -> None:
        for hit in hits:
            utc_ms, known = utc_at(self._card.reel_at(Place(run, hit["start"])).anchors(), run, hit["start"])
            self.latest.append(hit | {"run": run, "utc_ms": utc_ms, "time_known": known, "station": settings.station})
            while self._waiting and self._waiting[0].done():
                self._waiting.popleft()
            if settings.watch_command and len(self._waiting) < _MOST_WAITING_COMMANDS:
                self._waiting.append(self._commands.submit(_run, settings.watch_command, self.latest[-1]))

    def close(self) -> None:
        self._commands.shutdown()


def _run(command: list[str], hit: dict[str, Any]) -> None:
    """Broadcast text reaches the command only as data: no shell, no argument and no variable holds it."""
    try:
        subprocess.run(command, input=json.dumps(hit) + "\n", text=True, timeout=_COMMAND_S, check=True)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        _log.warning("the watch command failed: %s", error)

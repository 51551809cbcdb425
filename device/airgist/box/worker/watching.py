"""Acts on the watch list: a hit pins its clip, goes to the display, and can run the owner's command."""

import json
import logging
import subprocess
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from airgist.box.live import Alert
from airgist.box.settings import Settings
from airgist.card.capture_log import read_anchors
from airgist.card.layout import Card, Place
from airgist.card.records import Hit
from airgist.core.device.timeline import utc_at
from airgist.core.text.words import UNKNOWN, Word
from airgist.core.units import to_samples
from airgist.lexicon.watch import find_hits

_CLIP_MARGIN = to_samples(15)
_CONTEXT_WORDS = 12
_LATEST_HITS = 20
_COMMAND_S = 30
_MOST_WAITING_COMMANDS = 1000
_SAME_HIT = to_samples(2)  # two passes may time one word differently
_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, card: Card) -> None:
        self.latest: deque[Alert] = deque(maxlen=_LATEST_HITS)
        self._card = card
        self._run, self._before = "", list[Word]()  # the last words, in which a phrase may have begun
        self._commands = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()

    def follow(self, run: str, new: list[Word], settings: Settings) -> list[Hit]:
        """Return the hits that end among the run's next words."""
        before = self._before if run == self._run else []
        self._run, self._before = run, (before + new)[-_CONTEXT_WORDS:]
        return self.hits_in(before + new, settings, len(before))

    @staticmethod
    def hits_in(words: list[Word], settings: Settings, n_searched: int = 0) -> list[Hit]:
        """Return the hits that end after the first `n_searched` words."""
        hits = []
        for phrase, first, stop, exact in find_hits(settings.watch, words):
            if stop > n_searched:
                start, end = words[first].start, words[stop - 1].end
                around = " ".join(word.text for word in words[max(0, first - _CONTEXT_WORDS) : stop + _CONTEXT_WORDS])
                sure = min(word.confidence for word in words[first:stop])
                confidence = None if sure == UNKNOWN else round(sure, 2)
                hits.append(Hit(phrase=phrase, start=start, end=end, exact=exact, text=around, confidence=confidence))
        return hits

    def pin(self, run: str, hits: list[Hit]) -> None:
        """Pin the clips. This comes before their record is written, so that a hit on the card always has its pin."""
        for hit in hits:
            self._card.pin(run, max(0, hit["start"] - _CLIP_MARGIN), hit["end"] + _CLIP_MARGIN, by_owner=False)

    def announce(self, run: str, hits: list[Hit], settings: Settings) -> None:
        for hit in hits:
            utc_ms, known = utc_at(read_anchors(self._card.reel_at(Place(run, hit["start"]))), run, hit["start"])
            self.latest.append(Alert(**hit, run=run, utc_ms=utc_ms, time_known=known, station=settings.station))
            while self._waiting and self._waiting[0].done():
                self._waiting.popleft()
            if len(self._waiting) >= _MOST_WAITING_COMMANDS:
                _log.warning("the watch command is too far behind to be run for %r", hit["phrase"])
            elif settings.watch_command:
                self._waiting.append(self._commands.submit(_run, settings.watch_command, self.latest[-1]))

    def close(self) -> None:
        self._commands.shutdown()


def is_among(hit: Hit, others: list[Hit]) -> bool:
    return any(o["phrase"] == hit["phrase"] and abs(o["start"] - hit["start"]) < _SAME_HIT for o in others)


def _run(command: list[str], hit: Alert) -> None:
    """Run the command. Broadcast text reaches it only as data: no shell, argument or variable holds it."""
    try:
        subprocess.run(command, input=json.dumps(hit) + "\n", text=True, timeout=_COMMAND_S, check=True)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        _log.warning("the watch command failed: %s", error)

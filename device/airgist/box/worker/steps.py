"""Writes what the pipeline gives to the card, one whole step at a time."""

from airgist.box.settings import Settings
from airgist.box.worker.watching import Watcher
from airgist.card import words_log
from airgist.card.account import Lost
from airgist.card.layout import Card, Place
from airgist.core.text.segments import SPOKEN_KINDS, Segment
from airgist.pipeline.records import Advert, Chunk, Record, step_record


class StepWriter:
    def __init__(self, card: Card, watcher: Watcher) -> None:
        last = words_log.latest(card)
        self.done = words_log.place_after(last)
        self.runs: list[str] = []  # that the pipeline's memory has served, in order
        self._card = card
        self._watcher = watcher
        self._totals: dict[str, int] = last["totals"] if last else dict.fromkeys(words_log.TOTALS, 0)
        self._before: Lost | None = None

    def note_break(self, before: Lost) -> None:
        """It is counted with the first step of its run."""
        self._before = before if self._before is None else self._joined(self._before, before)

    def write(self, run: str, end: int, records: list[Record], settings: Settings, gap: Lost | None = None) -> None:
        """From where the last step ended to `end`. A `gap` is the last part of that."""
        start = self.done.position if self.done and self.done.run == run else 0
        adverts = [
            [self.runs[-1 - r.inputs_ago], r.start, r.end]
            for r in records
            if isinstance(r, Advert) and r.inputs_ago < len(self.runs)
        ]
        if end == start and not (adverts and start):
            return
        records = records + ([Segment(gap.start or 0, end, words_log.GAP)] if gap else [])
        totals = dict(self._totals)
        for segment in (record for record in records if isinstance(record, Segment)):
            totals["speech" if segment.kind in SPOKEN_KINDS else segment.kind] += segment.end - segment.start
        totals[words_log.GAP] += (self._before and self._before.n_samples) or 0
        for lost in filter(None, (self._before, gap)):
            self._card.append(
                self._card.gaps_log,
                {"type": "gap", "run": lost.run, "start": lost.start, "samples": lost.n_samples, "cause": lost.cause},
            )
        hits = self._watcher.find(run, [word for r in records if isinstance(r, Chunk) for word in r.words], settings)
        step = step_record(run, start, end, records, adverts) | {"totals": totals} | ({"hits": hits} if hits else {})
        self._card.append(self._card.reel_at(Place(run, min(start, end - 1))).words_log, step)
        self.done, self._totals, self._before = Place(run, end), totals, None
        self._watcher.announce(run, hits, settings)

    @staticmethod
    def _joined(first: Lost, second: Lost) -> Lost:
        """The breaks on each side of a run that captured nothing."""
        known = first.n_samples is not None and second.n_samples is not None
        return Lost(second.run, None, (first.n_samples or 0) + (second.n_samples or 0) if known else None, first.cause)

"""Writes the digest of each local day once that day's audio has been recognised."""

import json
from datetime import date
from typing import Any

from airgist.analysis.daily import day_entries
from airgist.box.settings import Settings
from airgist.card.capture_log import read_anchors
from airgist.card.layout import Card, Place, Reel
from airgist.card.logs import FORMAT
from airgist.card.steps import read_steps
from airgist.card.words_log import GAP, read_text
from airgist.core.device.timeline import Anchor, utc_at
from airgist.core.units import to_seconds

_DAY_REELS = 200  # a day is 25 reels at most, and one more for each restart


def day_of(card: Card, place: Place, settings: Settings) -> date:
    anchors = read_anchors(card.reel_at(Place(place.run, max(0, place.position - 1))))
    return settings.local(utc_at(anchors, *place)[0]).date()


def write_digest(card: Card, day: date, done: Place, settings: Settings) -> None:
    """A later digest of the same day is a revision. With nothing heard since the last, none is written."""
    reels = [reel for reel in card.reels() if reel <= card.reel_at(done)][-_DAY_REELS:]
    by_reel = {reel: read_anchors(reel) for reel in reels}
    anchors: list[Anchor] = [anchor for some in by_reel.values() for anchor in some]

    def on_day(run: str, position: int) -> bool:
        return settings.local(utc_at(anchors, run, position)[0]).date() == day

    def touches_day(reel: Reel) -> bool:
        steps = read_steps(reel)
        return bool(by_reel[reel] and steps) and (
            on_day(reel.run, steps[0]["start"]) or on_day(reel.run, steps[-1]["end"])
        )

    texts = read_text(filter(touches_day, reels))

    def when(run: str, position: int) -> dict[str, Any]:
        return dict(zip(("utc_ms", "time_known"), utc_at(anchors, run, position), strict=True))

    entries = day_entries([(text.run, text.transcript) for text in texts], on_day, when)
    spans = [(s.kind == GAP, s.end - s.start) for text in texts for s in text.segments if on_day(text.run, s.start)]
    seconds = {
        name: to_seconds(sum(n for is_gap, n in spans if is_gap == wanted))
        for name, wanted in (("heard_s", False), ("gap_s", True))
    }
    data = json.dumps(
        {"format": FORMAT, "day": day.isoformat(), **seconds, "stories": entries}, separators=(",", ":")
    ).encode()
    earlier = sorted(card.digests.glob(f"{day}.*.json"))
    if not earlier or earlier[-1].read_bytes() != data:
        card.disk.seal(card.digests / f"{day}.{len(earlier) + 1:03}.json", data)

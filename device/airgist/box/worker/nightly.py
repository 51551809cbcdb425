"""Writes the digest of each local day once that day's audio has been recognised."""

from datetime import date

from airgist.analysis.analyst import Analyst
from airgist.analysis.digest import digest_of, seconds_covered
from airgist.analysis.restoring import Placed, Restorer, stored_choices
from airgist.box.settings import Settings
from airgist.box.worker.steps import StepWriter
from airgist.box.worker.stories import StoryWriter
from airgist.card.capture_log import clock_at, read_anchors
from airgist.card.digests import DigestFile, places_in, save_digest
from airgist.card.layout import Card, Place, Reel
from airgist.card.logs import FORMAT
from airgist.card.steps import read_steps
from airgist.card.words_log import read_text
from airgist.core.device.timeline import utc_at

_DAY_REELS = 200  # a day is 25 reels at most, and one more for each restart


class DigestWriter:
    """Follows the worker's steps and stories, and keeps track of the day whose digest is owed."""

    def __init__(
        self, card: Card, steps: StepWriter, stories: StoryWriter, analyst: Analyst, settings: Settings
    ) -> None:
        self._card, self._steps, self._stories, self._analyst = card, steps, stories, analyst
        self.owed: date | None = None
        if steps.done:  # the power may have gone between a day's last block and its digest
            self.owed = self._open_day(settings, stories.last_block_start)

    def turn_day(self, settings: Settings) -> None:
        """Write the digest that is owed, if the worker has come so far that no more stories can come for its day."""
        if (day := self._open_day(settings)) != self.owed:
            self.close(settings)
            self.owed = day

    def close_if_past(self, utc_ms: int, settings: Settings) -> None:
        """Write the digest that is owed, if its day is over and no word waits for its story."""
        if self.owed and self.owed < settings.local(utc_ms).date() and self._stories.waiting_since is None:
            self.close(settings)

    def close(self, settings: Settings) -> None:
        if self.owed:
            self._write(self.owed, settings)
        self.owed = None

    def revise(self, places: list[Place], settings: Settings) -> None:
        """Write again the digests that were written before better words came at these places."""
        for day in sorted({self._day_of(place, settings) for place in places} - {self.owed}):
            self._write(day, settings)

    def _open_day(self, settings: Settings, since: int | None = None) -> date:
        """Return the day of a position in the present run: by default, the earliest day that may still get stories."""
        done, position = self._steps.done, self._stories.waiting_since if since is None else since
        assert done
        return self._day_of(done if position is None else Place(done.run, position + 1), settings)

    def _day_of(self, place: Place, settings: Settings) -> date:
        anchors = read_anchors(self._card.reel_at(Place(place.run, max(0, place.position - 1))))
        return settings.local(utc_at(anchors, *place)[0]).date()

    def _write(self, day: date, settings: Settings) -> None:
        assert self._steps.done
        write_digest(self._card, day, self._steps.done, settings, self._analyst)


def write_digest(card: Card, day: date, done: Place, settings: Settings, analyst: Analyst) -> None:
    """Write the day's digest from its stories' records. A later digest of the same day is a revision."""
    reels = [reel for reel in card.reels() if reel <= card.reel_at(done)][-_DAY_REELS:]
    anchors = {reel: read_anchors(reel) for reel in reels}
    all_anchors = [anchor for some in anchors.values() for anchor in some]

    def on_day(run: str, position: int) -> bool:
        return settings.local(utc_at(all_anchors, run, position)[0]).date() == day

    def touches_day(reel: Reel) -> bool:
        steps = read_steps(reel) if anchors[reel] else []
        return bool(steps) and (on_day(reel.run, steps[0]["start"]) or on_day(reel.run, steps[-1]["end"]))

    def with_station(placed: Placed) -> Placed:
        clock = clock_at(card, Place(placed.source, placed.span.start))
        return placed._replace(station=clock["station"] if clock else "")

    own = set(filter(touches_day, reels))
    following = {reel._replace(number=reel.number + 1) for reel in own}  # which may hold the last stories' records
    texts = read_text(sorted(own | following))
    stories = [placed for text in texts for placed in Restorer(text, analyst).stories_of_day(on_day)]
    entries = digest_of(list(map(with_station, stories)), stored_choices(texts))
    for place in places_in(entries):
        place["utc_ms"], place["time_known"] = utc_at(all_anchors, place["run"], place["start"])
    recorded_s, gap_s = seconds_covered(texts, on_day)
    digest = DigestFile(
        format=FORMAT, day=str(day), heard_s=recorded_s, gap_s=gap_s, stories=entries, watch=settings.watch
    )
    save_digest(card, digest)

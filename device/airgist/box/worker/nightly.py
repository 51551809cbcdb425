"""Writes the digest of each local day once that day's audio has been recognised."""

from datetime import date

from airgist.analysis.analyst import Analyst
from airgist.analysis.digest import digest_of, seconds_covered
from airgist.analysis.restoring import Restorer, stored_choices
from airgist.box.settings import Settings
from airgist.card.capture_log import read_anchors
from airgist.card.digests import DigestFile, places_in, save_digest
from airgist.card.layout import Card, Place, Reel
from airgist.card.logs import FORMAT
from airgist.card.steps import read_steps
from airgist.card.words_log import read_text
from airgist.core.device.timeline import utc_at

_DAY_REELS = 200  # a day is 25 reels at most, and one more for each restart


def day_of(card: Card, place: Place, settings: Settings) -> date:
    anchors = read_anchors(card.reel_at(Place(place.run, max(0, place.position - 1))))
    return settings.local(utc_at(anchors, *place)[0]).date()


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

    own = set(filter(touches_day, reels))
    following = {reel._replace(number=reel.number + 1) for reel in own}  # which may hold the last stories' records
    texts = read_text(sorted(own | following))
    stories = [placed for text in texts for placed in Restorer(text, analyst).stories_of_day(on_day)]
    entries = digest_of(stories, stored_choices(texts))
    for place in places_in(entries):
        place["utc_ms"], place["time_known"] = utc_at(all_anchors, place["run"], place["start"])
    recorded_s, gap_s = seconds_covered(texts, on_day)
    digest = DigestFile(
        format=FORMAT, day=str(day), heard_s=recorded_s, gap_s=gap_s, stories=entries, watch=settings.watch
    )
    save_digest(card, digest)

"""The digest of a day: each story once, the most prominent first, within a reading time."""

from airgist.core.summary.clustering import alike, clusters
from airgist.core.summary.entry import Entry, Offer, counted_entry, latest_entry, read_entry
from airgist.core.summary.methods.gist import gist
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import SERVICES, Story
from airgist.core.summary.summarise import summarise
from airgist.core.text.spans import WordSpan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from airgist.core.summary.summarise import Rank

READING_WORDS_PER_MINUTE = 220
_HEADING_WORDS = 12  # what a headline and its times cost a reader
_DEPTH_COST = 2  # a story's second quote is worth a third of its first, so breadth comes before depth
_FEWEST_TERMS = 7  # with fewer, a scrap of talk is no story
_FEWEST_UNQUOTED_TERMS = 30  # nor with fewer than this, if the reader found nothing in it to quote


def digest(
    stories: list[Story],
    minutes: float = 5,
    settings: Settings | None = None,
    rank: "Rank" = gist,
    length: Length | None = None,
    summaries: list[list[WordSpan]] | None = None,
) -> list[Entry]:
    """Return the entries for stories that are in order of time, and may come from several transcripts.

    `length` sets how much each entry asks for, and `minutes` how much they get in all. With the reader, an entry
    quotes from its stories' `summaries`, each best first; if none are given, each story is summarised by itself.
    `rank` is given stories of any of the transcripts, or copies, so it must not look in one recording's sound.
    """
    entries: list[Entry] = []
    bids = []
    for entry, offers in _entries(stories, settings or Settings(), rank, length or Length(), summaries):
        for k, offer in enumerate(offers):
            bids.append((entry.kind not in SERVICES, -entry.prominence / (1 + _DEPTH_COST * k), len(entries), k, offer))
        entries.append(entry)
    words_left = minutes * READING_WORDS_PER_MINUTE
    for _, _, number, k, offer in sorted(bids, key=lambda bid: bid[:4]):
        entry = entries[number]
        cost = offer.n_words if k else offer.n_words + _HEADING_WORDS
        if cost <= words_left and (k == 0 or entry.summary):
            words_left -= cost
            quotes = entry.later if offer.is_later else entry.summary
            quotes.append(offer.quote)
    for entry in entries:
        for quotes in (entry.summary, entry.later):
            quotes.sort(key=lambda quote: (quote.story, quote.span))
    return sorted(
        entries, key=lambda entry: (not entry.summary, -entry.prominence, entry.airings[0].story, entry.airings[0].span)
    )


def _entries(
    stories: list[Story], settings: Settings, rank: "Rank", length: Length, summaries: list[list[WordSpan]] | None
) -> "Iterator[tuple[Entry, list[Offer]]]":
    def summary_of(number: int) -> list[WordSpan]:
        return summaries[number] if summaries else summarise([stories[number]], length, settings, rank)

    numbered = list(enumerate(stories))
    for kind in SERVICES:
        reports = [(i, story) for i, story in numbered if story.kind == kind]
        if reports:
            yield latest_entry(reports, summary_of)
    read = [(i, story) for i, story in numbered if story.kind not in SERVICES and story.meaning]
    for group in alike([story for _, story in read]):
        entry, offers = read_entry([read[k] for k in group], summary_of, length)
        if sum(read[k][1].n_terms for k in group) >= (_FEWEST_TERMS if offers else _FEWEST_UNQUOTED_TERMS):
            yield entry, offers
    unread = [(i, story) for i, story in numbered if story.kind not in SERVICES and not story.meaning]
    for cluster in clusters([story for _, story in unread]):
        if sum(piece.n_terms for _, piece in cluster) >= _FEWEST_TERMS:
            yield counted_entry([(unread[k][0], piece) for k, piece in cluster], settings, rank, length)

"""The day is the box's digest wherever that tells of all of it, and the owner's changes amend it in place."""

from datetime import date

import numpy as np
import pytest

from airgist.analysis.digest import seconds_covered
from airgist.card.capture import RunWriter
from airgist.card.digests import save_digest
from airgist.card.layout import SEGMENT_SAMPLES, Card, Place
from airgist.card.sound import read_audio
from airgist.card.words_log import RunText, pack_words
from airgist.core.text.spans import SampleSpan
from airgist.core.units import to_samples
from airgist.lexicon.words import make_word
from airgist_host.library.calendar import day_span
from airgist_host.library.indexing import index_reels, index_span
from airgist_host.library.library import Library
from airgist_host.library.views.days import day_view, note_change

RUN, DAY = "000001-00000000", date(2026, 6, 2)
HOUR = to_samples(3600)
FLOOD = "Millbrook bridge is closed by floods tonight. Engineers will inspect its damaged piers on Monday."
BAKERY = "The harbour bakery has won a national prize. Its owners plan a second shop beside the station."


def spoken(text, start):
    return [make_word(word, start + 8000 * i, start + 8000 * i + 6400, 0.9) for i, word in enumerate(text.split())]


def entry(words, headline, keywords):
    def place(some):
        return {"run": RUN, "start": some[0].start, "end": some[-1].end}

    quote = words[: next(i for i, word in enumerate(words, 1) if word.text.endswith("."))]
    summary = [place(quote) | {"text": " ".join(word.text for word in quote), "confidence": 0.9}]
    about = {"id": f"{RUN}-{words[0].start}", "headline": headline, "kind": "news", "keywords": keywords}
    return about | {"heard": [place(words)], "summary": summary, "later": []}


FLOOD_WORDS, BAKERY_WORDS = spoken(FLOOD, HOUR + HOUR // 2), spoken(BAKERY, 2 * HOUR + HOUR // 2)
ENTRIES = [
    entry(BAKERY_WORDS, "Harbour bakery has won", ["bakery"]),
    entry(FLOOD_WORDS, "Millbrook bridge is closed", ["Millbrook"]),
]


def library_with(folder, heard_s, entries=ENTRIES):
    """Three hours from 23:00, with talk over midnight, and a digest of the two that are on the day."""
    library = Library(folder, create=True)
    rows = [[(0, HOUR, "speech")], [(HOUR, HOUR + HOUR // 4, "speech"), (HOUR + HOUR // 4, 2 * HOUR, "telephone")]]
    for hour, (words, segments) in enumerate(
        zip([spoken(BAKERY, 0), FLOOD_WORDS, BAKERY_WORDS], [*rows, [(2 * HOUR, 3 * HOUR, "speech")]], strict=True)
    ):
        reel, ms = library.card.reel_at(Place(RUN, hour * HOUR)), 3600_000 * hour
        clock = {"utc_ms": day_span(DAY).start_ms - 3600_000 + ms, "trusted": True, "boot": "a", "uptime_ms": ms}
        library.card.append(reel.capture_log, {"type": "clock", "at": reel.origin, "station": ""} | clock)
        library.card.append(reel.capture_log, {"type": "stop", "at": reel.origin + HOUR, "cause": ""})
        step = {"type": "heard", "run": RUN, "start": reel.origin, "end": reel.origin + HOUR}
        step |= {"segments": [[*row, False] for row in segments], "chunks": [pack_words(words, words[0].start, "en")]}
        library.card.append(reel.words_log, step)
    digest = {"format": 1, "day": str(DAY), "heard_s": heard_s, "gap_s": 0, "stories": entries}
    save_digest(Card(folder / "cards/a"), digest)
    assert index_reels(library) == []
    return library


def headlines(library):
    return [story["headline"] for story in day_view(library, DAY)["stories"]]


def note(kind, words, **fields):
    return {"type": kind, "run": RUN, "start": words[0].start, "end": words[-1].end, **fields}


def test_a_segment_over_midnight_counts_for_each_day_its_own_part():
    step = {"type": "heard", "run": RUN, "start": 0, "end": 30 * HOUR, "chunks": []}
    text = RunText(RUN, [step | {"segments": [[0, 30 * HOUR, "gap", False]]}], [])
    assert seconds_covered([text], lambda _, at: HOUR // 2 <= at < 24 * HOUR + HOUR // 2) == (0, 86400)


@pytest.mark.parametrize("heard_s", [7200, 6300], ids=["from midnight", "from its first whole segment"])
def test_the_boxs_digest_is_shown_though_talk_runs_over_midnight(tmp_path, heard_s):
    assert headlines(library_with(tmp_path, heard_s)) == [each["headline"] for each in ENTRIES]


def test_a_digest_of_part_of_the_day_or_of_another_zones_day_is_not_shown(tmp_path):
    odd = [ENTRIES[0] | {"headline": "Only in the digest"}]
    assert "Only in the digest" not in headlines(library_with(tmp_path / "grown", 3600, odd))
    odd.append(entry(spoken(BAKERY, 0), "The day before", ["bakery"]))
    assert "Only in the digest" not in headlines(library_with(tmp_path / "zone", 7200, odd))


def test_a_correction_amends_its_own_entry_and_no_other(tmp_path):
    library = library_with(tmp_path, 7200)
    before = day_view(library, DAY)["stories"]
    note_change(library, note("correction", FLOOD_WORDS[:1], text="Kilmorrach"))
    bakery, flood = day_view(library, DAY)["stories"]
    assert bakery == before[0]
    assert [quote["text"] for quote in flood["summary"]] == ["Kilmorrach bridge is closed by floods tonight."]
    assert "Millbrook" not in str(flood)


def test_a_correction_reaches_a_quote_that_lies_beyond_its_entrys_listed_airing(tmp_path):
    airing = {"run": RUN, "start": FLOOD_WORDS[0].start, "end": FLOOD_WORDS[6].end}
    library = library_with(tmp_path, 7200, [entry(FLOOD_WORDS[7:], "Millbrook", ["piers"]) | {"heard": [airing]}])
    note_change(library, note("correction", FLOOD_WORDS[7:8], text="Divers"))
    (flood,) = day_view(library, DAY)["stories"]
    assert (flood["summary"][0]["text"].split()[0], flood["keywords"]) == ("Divers", ["piers"])


def test_an_entry_marked_as_an_advert_goes_and_comes_back_when_the_mark_is_taken_back(tmp_path):
    library = library_with(tmp_path, 7200)
    before = day_view(library, DAY)["stories"]
    note_change(library, note("advert", BAKERY_WORDS, advert=True))
    assert day_view(library, DAY)["stories"] == before[1:]
    note_change(library, note("advert", BAKERY_WORDS, advert=False))
    assert headlines(library) == [each["headline"] for each in before]
    kept = day_view(library, DAY)
    index_span(library, RUN, HOUR, 3 * HOUR)
    assert day_view(library, DAY) == kept


def test_audio_is_read_only_as_far_as_the_first_damage(tmp_path):
    card, samples = Card(tmp_path), np.zeros(SEGMENT_SAMPLES + 16000, np.float32)
    writer, span = RunWriter(card, RUN), SampleSpan(SEGMENT_SAMPLES - 160_000, SEGMENT_SAMPLES + 16000)
    while len(samples):
        samples = writer.add(samples)
    writer.seal()
    assert len(read_audio(card, RUN, span)) == span.end - span.start
    path = card.reels()[0].audio(0)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 5 // 6])
    assert len(read_audio(card, RUN, span)) == pytest.approx(80_000, abs=10_000)

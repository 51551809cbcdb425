"""What the owner changes on the page, and how speech without words is shown there."""

import numpy as np
import pytest
from playwright.sync_api import expect

from airgist.core.units import to_samples
from airgist_host.library.indexing import index_span
from airgist_host.library.views.search import Query, search
from airgist_host.web.app import make_app
from tests.box.rig import until
from tests.desktop.browser import browsing, needs_browser
from tests.desktop.test_export import export
from tests.desktop.test_recognise_again import NOON, timed
from tests.desktop.written import empty_library, record
from tests.inputs import DAY, silence, speak, tune


def with_unclear(folder, seconds):
    library, edges = empty_library(folder), [to_samples(at_s) for at_s in (0, 5, 5 + seconds, 10 + seconds)]
    segments = [[*edges[0:2], "speech", False], [*edges[1:3], "speech", False, True], [*edges[2:4], "speech", False]]
    words = timed("The minister then said") + timed("That was the minister.", 6 + seconds)
    return library, record(library, NOON, silence(10 + seconds), words, segments)


def open_span(page, run, start, end):
    page.goto(f"{page.url.partition('#')[0]}#story?run={run}&start={start}&end={end}")


@needs_browser
def test_unclear_speech_is_in_the_notices_the_strip_and_the_transcript_where_it_plays(tmp_path):
    library, run = with_unclear(tmp_path, 75)
    with browsing(library.root, timezone_id="UTC") as page:
        expect(page.locator(".notice")).to_contain_text("1 min of speech was unclear, at 12:00")
        expect(page.locator(".key")).to_contain_text("unclear")
        page.locator(".strip .unclear").click()
        expect(page.locator(".transcript > *").first).to_contain_text("Unclear speech, 1 min 15 s")
        open_span(page, run, 0, to_samples(85))
        expect(page.locator(".transcript > *")).to_have_text(
            ["The minister then said", "▶ Unclear speech, 1 min 15 s, at 12:00", "That was the minister."]
        )
        page.evaluate("void (document.querySelector('audio').onplaying = (e) => (window.began = e.target.currentTime))")
        page.get_by_role("button", name="Unclear speech").click()
        assert 5 <= until(lambda: page.evaluate("window.began")) < 80


@pytest.mark.parametrize(("seconds", "is_told"), [(59, False), (60, True)])
def test_the_digests_tell_of_a_minute_of_unclear_speech(tmp_path, seconds, is_told):
    library, _ = with_unclear(tmp_path, seconds)
    for path in (tmp_path / "day.md", tmp_path / "day.html"):
        export(library, path)
        assert ("1 min of speech was unclear" in path.read_text()) == is_told


@needs_browser
def test_unclear_speech_is_recognised_again_and_that_is_undone(tmp_path):
    library, said = empty_library(tmp_path), speak(DAY[0][0].partition(". ")[0])
    samples = np.concatenate([said, tune(3, 1)])
    segments = [[0, len(said), "speech", False, True], [len(said), len(samples), "music", False]]
    run = record(library, NOON, samples, [], segments)
    with browsing(library.root) as page:
        open_span(page, run, 0, len(samples))
        expect(page.locator("h1")).to_have_text("Unclear speech")
        expect(page.get_by_role("button", name="Undo")).to_have_count(0)
        with page.expect_response("**/api/again*", timeout=120_000):
            page.get_by_role("button", name="Recognise again").click()
        expect(page.locator(".transcript .word").nth(5)).to_be_visible()
        expect(page.locator(".transcript .unclear")).to_have_count(0)
        query = Query(max(page.locator(".transcript .word").all_inner_texts(), key=len))
        assert search(library, query)
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".transcript .unclear")).to_have_count(1)
        expect(page.locator(".transcript .word")).to_have_count(0)
    assert (search(library, query), [note["type"] for note in library.notes()]) == ([], ["again", "undo"])


@needs_browser
def test_unpin_leaves_the_pin_of_a_neighbour_whose_margin_overlaps(tmp_path):
    library = empty_library(tmp_path)
    run = record(library, NOON, silence(20), timed("First story.") + timed("Second story.", 11))
    spans = {"First": (0, to_samples(10.3)), "Second": (to_samples(9.7), to_samples(20))}
    steps = [
        ("First", "Pin", "Unpin"),
        ("Second", "Pin", "Unpin"),
        ("First", "Unpin", "Pin"),
        ("Second", "Unpin", "Pin"),
    ]
    with browsing(library.root) as page:
        for story, pressed, then in steps:
            open_span(page, run, *spans[story])
            expect(page.locator(".transcript")).to_contain_text(story)
            page.get_by_role("button", name=pressed, exact=True).click()
            expect(page.get_by_role("button", name=then, exact=True)).to_be_visible()


def test_a_lone_surrogate_is_refused_and_one_already_in_the_log_harms_nothing(tmp_path):
    library = empty_library(tmp_path)
    span = {"run": record(library, NOON, silence(5), timed("The road is shut.")), "start": 16_000, "end": 22_400}
    client = make_app(library.root, "secret", lambda language: None).test_client()
    client.get("/?key=secret")
    for value in ("Our \ud83d", None, ["Our"]):
        assert "correction" in client.post("/api/correction", json=span | {"value": value}).json["error"]
    assert library.notes() == []
    assert client.post("/api/correction", json=span | {"value": "A \N{GRINNING FACE}"}).status_code == 200
    library.note({"type": "correction", "text": "Our \ud83d"} | span)
    index_span(library, *span.values())
    assert search(library, Query("road"))[0]["text"] == "Our \ufffd road is shut."
    assert client.get("/api/story", query_string=span).json["words"][1][0] == "\ufffd"

import io
import re
import sys
import wave
from urllib.parse import parse_qs, urlsplit

import numpy as np
from playwright.sync_api import expect

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import resample
from airgist_host.library.changes.pins import owner_pins
from airgist_host.library.views.search import Query, search
from airgist_host.web.app import make_app
from tests.box.rig import firmware, status, until
from tests.desktop.browser import browsing, needs_browser
from tests.desktop.cable import cable
from tests.desktop.test_library import AWKWARD, correct_first_cocaine_sentence
from tests.inputs import airgist, run_pipeline, text_of, tune

AUDIO = "document.querySelector('audio')"


@needs_browser
def test_record_pull_while_recording_read_search_and_play_a_word(tmp_path, bulletin, engine):
    programme = np.concatenate([tune(8, 1), bulletin, tune(90, 2)])
    (tmp_path / "radio.raw").write_bytes((resample(programme, SAMPLE_RATE, 32000) * 32767).astype("<i2").tobytes())
    radio = f"import os, shutil, sys, time\nshutil.copyfileobj(open('{tmp_path}/radio.raw', 'rb'), sys.stdout.buffer)\n"
    (tmp_path / "radio.py").write_text(radio + "while 1: os.write(1, os.urandom(6400)); time.sleep(0.1)")
    card, library, source = tmp_path / "card", tmp_path / "library", f"command:{sys.executable} {tmp_path}/radio.py"
    with cable() as (box, port), firmware(card, "--input", source, "--link", box, "--display", "none"):
        until(lambda: (card / "reels").exists() and status(card)["seconds"]["speech"] > 85)
        assert airgist("pull", port, "--library", library).returncode == 0
        assert '["flood"]' in airgist("config", "--port", port, "--watch", "flood", "station=Valley FM").stdout
        assert "# A label for" in (card / "settings.toml").read_text()
        assert re.search(r"ok +clock", airgist("status", "--port", port).stdout)
        assert status(card)["running"]

    with browsing(library) as page:
        expect(page.locator("article h2").first).to_contain_text("flood warning")
        expect(page.locator(".notice").first).to_contain_text("Last good pull")
        page.keyboard.press("/")
        page.keyboard.type("beaches\n")
        page.locator(".quote.wide").click()
        page.evaluate(f"void ({AUDIO}.onplaying = (event) => (window.began = event.target.currentTime))")
        page.locator(".word", has_text=re.compile("^Visitors$")).click()
        began_s = until(lambda: page.evaluate("window.began"))
        expect(page.locator(".word.now")).not_to_have_text("Visitors")  # it follows the words
        wav = bytes(page.evaluate(f"fetch({AUDIO}.src).then((r) => r.bytes()).then((b) => Array.from(b))"))
    with wave.open(io.BytesIO(wav)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")[int(began_s * SAMPLE_RATE) :] / 32768
    assert text_of(run_pipeline(engine, samples[: 3 * SAMPLE_RATE])).startswith("Visitors are asked")


@needs_browser
def test_the_panes_are_linked_and_the_owner_can_change_pin_correct_copy_and_relabel(library):
    with browsing(library.root) as page:
        page.get_by_role("button", name="Not an advert").first.click()
        expect(page.get_by_role("button", name="Not an advert")).to_have_count(2)
        page.locator("article", has_text="cocaine").locator("a.quote").first.click()
        page.locator(".keywords button", has_text="cocaine").click()
        expect(page.locator(".word.lit").first).to_contain_text("cocaine")
        page.locator(".word", has_text="cocaine").first.click()
        expect(page.locator(".keywords button.lit", has_text="cocaine")).to_have_count(1)
        page.get_by_role("button", name="Pause").click()
        page.get_by_role("button", name="Copy quote").click()
        assert re.search(
            r"cocaine.*” \(Valley FM, .* 07:00\)", until(lambda: page.evaluate("navigator.clipboard.readText()"))
        )

        n_sentences = page.locator(".summary button").count()
        page.get_by_label("Length").fill("10")
        until(lambda: page.locator(".summary button").count() > n_sentences)
        page.get_by_role("button", name="Play summary").click()
        until(lambda: page.evaluate(f"!{AUDIO}.paused"))
        page.get_by_role("button", name="Pin").click()
        expect(page.get_by_role("button", name="Unpin")).to_be_visible()
        page.once("dialog", lambda dialog: dialog.accept("plantains"))
        page.locator(".word", has_text="bananas").dblclick()
        expect(page.locator(".transcript")).to_contain_text("plantains")
        with page.expect_response("**/api/again*") as again:
            page.get_by_role("button", name="Recognise again").click()
        assert again.value.ok
        run = parse_qs(urlsplit(page.url).fragment.partition("?")[2])["run"][0]
    assert [pin[0] for pin in owner_pins(library)] == [run]
    assert len(search(library, Query("plantains"))) == 1  # the owner's correction beats the second hearing
    assert [hit["advert"] for hit in search(library, Query("broadband"))] == [True, True, False]


@needs_browser
def test_markup_is_shown_as_text_expired_audio_is_said_to_be_and_a_narrow_dark_window_fits(library):
    correct_first_cocaine_sentence(library, AWKWARD + " <img src=x>")
    for path in library.root.rglob("*.opus"):
        path.unlink()
    with browsing(library.root, viewport={"width": 360, "height": 700}, color_scheme="dark") as page:
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.goto(page.url + "#search?q=covid")
        expect(page.locator(".quote.wide")).to_contain_text("<script>alert(1)</script>")
        page.keyboard.press("j")
        page.keyboard.press("Enter")
        expect(page.locator(".notice")).to_contain_text("expired")
        expect(page.locator(".transcript")).to_contain_text("<img src=x>")
        assert (page.locator("main img").count(), page.evaluate("document.documentElement.scrollWidth")) == (0, 360)


def test_other_sites_can_neither_read_nor_change_the_library(library):
    client = make_app(library.root, "secret", lambda language: None).test_client()
    assert client.get("/api/day").status_code == client.get("/?key=wrong").status_code == 403
    client.get("/?key=secret")
    assert client.get("/api/day").status_code == 200
    for headers in ({"Host": "rebound.example"}, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}):
        assert client.get("/api/day", headers=headers).status_code == 403
    span = {name: search(library, Query("cocaine"))[0][name] for name in ("run", "start", "end")}
    assert client.post("/api/pin", data=span | {"value": 1}).status_code == 415
    assert client.get("/api/audio", query_string=span | {"run": "../.."}).status_code == 400
    whole, part = (client.get("/api/audio", query_string=span, headers=h) for h in ({}, {"Range": "bytes=41-1000"}))
    assert (part.status_code, part.data, owner_pins(library)) == (206, whole.data[41:1001], [])

import gc
import os
import runpy
import struct
import time
import weakref

import numpy as np
import pytest
from PIL import Image

from airgist.box.settings import parse_settings
from airgist.box.supervisor.panel import Panel
from airgist.core.device.screen import Screen, View
from airgist.drivers.button import Button
from airgist.drivers.display import draw, open_display
from airgist.lexicon.watch import find_hits
from airgist.lexicon.words import make_word
from tests.box.rig import Rig, until
from tests.inputs import ROOT, silence


def test_the_manuals_picture_is_what_the_display_draws():
    drawn = runpy.run_path(ROOT / "docs/draw_screens.py")["sheet"]()
    assert np.array_equal(drawn, Image.open(ROOT / "docs/screens.png"))


def test_the_panel_is_sent_the_frames_own_pixels():
    class Bus:
        sent = ()

        def command(self, *_):
            pass

        def data(self, data):
            self.sent = bytes(data)

        def cleanup(self):
            pass

    bus, frame = Bus(), draw(Screen().marks(View(), 0))
    open_display("ssd1306", bus)(frame, False)
    pixels = np.unpackbits(np.frombuffer(bus.sent, np.uint8).reshape(8, 1, 128), axis=1, bitorder="little")
    assert np.array_equal(pixels.reshape(64, 128), np.array(frame))
    assert pixels.any()


def test_the_terminal_shows_as_many_dots_as_the_frame_has_pixels(capsys):
    frame = draw(Screen().marks(View(), 0))
    open_display("terminal")(frame, False)
    assert sum((ord(c) - 0x2800).bit_count() for c in capsys.readouterr().out if c >= "\u2800") == np.array(frame).sum()


def test_a_long_press_pins_the_last_five_minutes(tmp_path):
    os.mkfifo(tmp_path / "button")
    button, wire = Button(tmp_path / "button"), os.open(tmp_path / "button", os.O_WRONLY)
    rig = Rig(tmp_path / "card").start()
    rig.play(silence(10))
    rig.live.write("recorder", rig.recorder.state())
    panel = Panel(rig.card, rig.clock, parse_settings(b"#"), "none", button.presses)
    for seconds, down in ((1, 1), (1, 0), (5, 1), (7, 0)):
        os.write(wire, struct.pack("llHHi", seconds, 0, 1, 148, down))
    panel.update(int(time.monotonic()))
    assert until(rig.card.pins) == [(rig.recorder.run, 0, 160_000, True)]


@pytest.mark.parametrize(
    ("phrase", "text", "n_hits"),
    [
        ("art", "The party starts in part of the artery.", 0),
        ("art", "Art, and the arts.", 2),
        ("Flood Warning", "Flood warnings follow the flooding, warning drivers.", 2),
        ("flood", "The flood-hit town flooded.", 2),
        ("Millbrook", "In Mill Brook, Milbrook and Millbrook's fields.", 3),
        ("Zelenskyy", "President Zelinsky spoke.", 1),
        ("café", "The cafe closed.", 1),
        ("COVID-19", "Cases of covid 19 and Covid-19 rose.", 2),
        ("strike", "He struck a streak of luck, then had a stroke.", 0),
        ("Denver", "The diver from Dover met the driver.", 0),
        ("", "Anything at all.", 0),
    ],
)
def test_watched_phrases_match_whole_words_inflections_and_near_sounds(phrase, text, n_hits):
    assert len(find_hits([phrase], list(map(make_word, text.split())))) == n_hits


def test_looking_for_a_panel_that_is_not_there_keeps_nothing():
    class Empty:
        def command(self, *_):
            raise OSError("no device")

    bus = Empty()
    with pytest.raises(OSError):
        open_display("ssd1306", bus)
    kept = weakref.ref(bus)
    del bus
    gc.collect()
    assert kept() is None

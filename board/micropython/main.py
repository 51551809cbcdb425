"""airgist on a microcontroller: words arrive on the serial line, and their summary goes back and on the display.

Copy this file, and the package `airgist` with only its `core`, to the board. A line is one word as JSON:
[text, stem, background log probability, flags, start, end, [its tokens' log posteriors]]. An empty line
closes the story. Every line of output is JSON.
"""

import gc
import json
import sys
import time

from airgist.core.device.screen import BOX, DARK_TEXT, FILL, HEIGHT, WIDTH, Screen, View
from airgist.core.summary.headline import headline, headline_text
from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.summarise import cut_stories, summarise
from airgist.core.text import confidence
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript, Word

MOST_WORDS = 1200  # eight minutes, in a heap of 512 KB
N_KEYWORDS = 4
SCREEN_CYCLE_S = 240  # the time that the screen is given starts again after this


def open_panel():
    """Return an SSD1306 on the first I2C bus, or a frame that nobody sees."""
    import framebuf

    try:
        from machine import I2C
        from ssd1306 import SSD1306_I2C

        return SSD1306_I2C(WIDTH, HEIGHT, I2C(0))
    except (ImportError, OSError):
        return framebuf.FrameBuffer(bytearray(WIDTH * HEIGHT // 8), WIDTH, HEIGHT, framebuf.MONO_VLSB)


def show(panel, marks):
    panel.fill(0)
    for kind, x, y, what in marks:
        if kind in (BOX, FILL):
            width, height = what
            panel.rect(x, y, width, height, 1, kind == FILL)
        else:
            panel.text(what, x, y + 2, 0 if kind == DARK_TEXT else 1)
    if hasattr(panel, "show"):
        panel.show()


def close_story(transcript, view):
    stories = cut_stories(transcript, sentences(transcript))
    view.keywords = keywords(stories, N_KEYWORDS) or view.keywords
    if stories:
        view.headline = headline_text(transcript, headline(stories[-1]))
    summary = [
        [transcript.quote(*span), confidence.of_passage(transcript, *span)]
        for span in summarise(stories, Length(), Settings())
    ]
    print(json.dumps({"headline": view.headline, "keywords": view.keywords, "summary": summary}))


def main(lines, panel):
    gc.threshold(8192)  # the heap is never compacted, so words must not be strewn among garbage
    screen, view, transcript = Screen(character_width=8), View(), Transcript()
    show(panel, screen.marks(view, 0))
    for line in lines:
        if line.strip():
            try:
                text, stem, background, flags, start, end, posteriors = json.loads(line)
                word = Word(
                    str(text),
                    str(stem),
                    float(background),
                    int(flags),
                    int(start),
                    int(end),
                    confidence.from_tokens(posteriors),
                )
                if not word.text:
                    raise ValueError
            except (ValueError, TypeError, OverflowError):
                print(json.dumps({"error": "not a word: " + line.strip()[:40]}))
                continue
            transcript.append(word)
        if len(transcript) >= MOST_WORDS or (len(transcript) and not line.strip()):
            close_story(transcript, view)
            transcript = Transcript()
            show(panel, screen.marks(view, int(time.time()) % SCREEN_CYCLE_S))


if __name__ == "__main__":
    main(sys.stdin, open_panel())

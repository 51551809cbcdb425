"""The digest of a simulated day, in which 20 stories recur reworded among adverts and songs.

Eight bulletins of seven or eight stories are read by two Piper voices in turn. The stories are those of
tests/day.txt. With --cnn, the three wordings are an article's opening, its editors' highlights (which may be
about another part of it), and its first sentence with two from further on.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level
from airgist_models.radio.programme import LEVEL_DBFS, Clip, Item, broadcast, make_advert, make_item
from tests.adverts import ADVERTS
from tests.bench import corpus
from tests.bench.processes import table
from tests.bench.texts import documents
from tests.bench.voiced import voiced
from tests.inputs import DAY

VOICES = ("ljspeech", "john")


def cnn_wordings():
    fit = [
        d
        for d in documents("cnn-dev")
        if len(d["sentences"]) > 8 and all(10 < len(s.split()) < 36 for s in d["sentences"][:5])
    ]
    return [
        [" ".join(s[:3]), " ".join(line.rstrip(" .") + "." for line in d["summary"]), " ".join([s[0], *s[3:5]])]
        for d in fit[:20]
        for s in [d["sentences"]]
    ]


def hours(stories, rng):
    """For each hour, its items with their labels: a story's number, "advert", or None."""
    sources = corpus.sources()
    adverts = [make_advert(Clip(voiced(text, VOICES[i % 2])), sources.beds(40, rng)) for i, text in enumerate(ADVERTS)]
    order = [(i, wording) for wording in range(3) for i in rng.permutation(len(stories))]
    for hour, bulletin in enumerate(np.array_split(order, 8)):

        def said(text, hour=hour):
            return Item(at_level(np.pad(voiced(text, VOICES[hour % 2]), (0, SAMPLE_RATE // 4)), LEVEL_DBFS), "speech")

        items = [(said(f"Good morning. Here is the news at {hour + 4} o'clock."), None)]
        items += [(said(stories[i][wording]), int(i)) for i, wording in bulletin]
        for i in rng.choice(len(adverts), 3, replace=False):
            items += [(adverts[i], "advert")] + [(make_item("music", 60, sources, rng), None)] * (rng.random() < 0.6)
        yield items


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cnn", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the recordings")
    arguments = parser.parse_args()
    rng, labels = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as scratch:
        for hour, items in enumerate(hours(cnn_wordings() if arguments.cnn else DAY, rng)):
            aired = list(broadcast([item for item, _ in items], 3600, channels.fm(30), rng))
            path = (arguments.keep or Path(scratch)) / f"{hour + 4:02}00.flac"
            write_audio(path, np.concatenate([item.samples for item in aired]), "flac")
            labels[str(path)] = [(item.end / SAMPLE_RATE, label) for item, (_, label) in zip(aired, items, strict=True)]
        command = [sys.executable, "-m", "airgist_host", "summarize", "--digest", "--json", *labels]
        digest = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def label_at(file, seconds):
        return next(label for end, label in labels[file] if seconds < end)

    quotes = [
        [label_at(p["file"], (p["start"] + p["end"]) / 2) for p in e["summary"] + e["later"]] for e in digest["stories"]
    ]
    quotes += [[label_at(place["file"], place["start"] + 4) for place in entry["heard"]] for entry in digest["rest"]]
    subjects = Counter(Counter(some).most_common(1)[0][0] for some in quotes)
    stories = [n for label, n in subjects.items() if isinstance(label, int)]
    row = [len(digest["stories"]), len(digest["rest"]), len(stories), sum(n > 1 for n in stories)]
    row += [sum("advert" in some for some in quotes), sum(len(set(some)) > 1 for some in quotes)]
    table(["entries", "listed in a line", "of 20 stories", "twice", "with an advert", "mixing two stories"], [row])


if __name__ == "__main__":
    main()

"""Makes a two-hour day of real talk, news, calls and songs, with voiced interviews and adverts, for judging a digest.

It writes the recording, what was aired when, and the digest and the transcript as `summarize` gives them.
"""

import argparse
import json
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level
from airgist_models.radio.programme import LEVEL_DBFS, Clip, Item, broadcast, make_advert
from airgist_models.reader.corpus import held_out_set, read_set
from tests.bench import corpus
from tests.bench.voiced import voiced
from tests.inputs import DATA

VOICES = ("john", "ljspeech")
REAL = {
    "talk/*.opus": 1,
    "programmes/newscast*": 1,
    "programmes/this-is-america*": 1,
    "news/*.opus": 8,
    "calls/*.opus": 3,
    "music/sung/*.opus": 7,
}
N_INTERVIEWS, INTERVIEW_WORDS = 3, 900
N_ADVERTS, ADVERT_WORDS = 8, range(50, 160)


def drawn(some, n, rng):
    return [some[i] for i in rng.permutation(len(some))[:n]]


def real_items(rng):
    for pattern, n in REAL.items():
        kind = "music" if pattern.startswith("music") else "speech"
        for path in drawn(corpus.recordings(pattern), n, rng):
            yield Item(at_level(corpus.samples_of(path), LEVEL_DBFS), kind, f"{path.parent.name}/{path.name}")


def interviews(rng):
    """The openings of interviews that training never saw, with one voice for the host and one for the rest."""
    fit = [d for d in held_out_set(DATA / "text", "interviews") if len(" ".join(d.sentences).split()) > INTERVIEW_WORDS]
    for document in drawn(fit, N_INTERVIEWS, rng):
        n_sentences = np.searchsorted(np.cumsum([len(s.split()) for s in document.sentences]), INTERVIEW_WORDS)
        said = list(zip(document.speakers, document.sentences, strict=True))[:n_sentences]
        turns = [
            voiced(" ".join(sentence for _, sentence in turn), VOICES[is_host])
            for is_host, turn in groupby(said, key=lambda each: each[0] == document.speakers[0])
        ]
        yield Item(at_level(np.concatenate(turns), LEVEL_DBFS), "speech", "an interview")


def adverts(rng):
    """Real advertisers' words. Every second one is read without music."""
    texts = [
        " ".join(sentence for _, sentence in run)
        for document in read_set(DATA / "text", "adverts")
        for is_advert, run in groupby(zip(document.advert, document.sentences, strict=True), key=lambda each: each[0])
        if is_advert
    ]
    for i, text in enumerate(drawn([text for text in texts if len(text.split()) in ADVERT_WORDS], N_ADVERTS, rng)):
        voice = at_level(voiced(text, VOICES[i // 2 % 2]), LEVEL_DBFS)
        item = make_advert(Clip(voice), corpus.sources().beds(90, rng)) if i % 2 else Item(voice, "speech")
        yield item._replace(text="an advert")


def minutes(seconds):
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def record(folder, rng):
    items = [*real_items(rng), *interviews(rng), *adverts(rng)]
    aired = list(broadcast(drawn(items, len(items), rng), 3 * 3600, channels.fm(35), rng))
    write_audio(folder / "day.flac", np.concatenate([item.samples for item in aired]), "flac")
    (folder / "aired.txt").write_text("".join(f"{minutes(item.start / SAMPLE_RATE)} {item.text}\n" for item in aired))


def summarize(*arguments):
    command = [sys.executable, "-m", "airgist_host", "summarize", *arguments]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    record(folder, np.random.default_rng(arguments.seed))
    (folder / "digest.txt").write_text(summarize("--digest", folder / "day.flac"))
    words = json.loads(summarize("--json", folder / "day.flac"))["words"]
    lines = groupby(words, key=lambda word: word["start"] // 15 * 15)
    text = "".join(f"{minutes(start)} {' '.join(word['text'] for word in line)}\n" for start, line in lines)
    (folder / "transcript.txt").write_text(text)


if __name__ == "__main__":
    main()

"""The measurement recordings as material for the radio simulator. None of them was trained on."""

import json
import shutil
from functools import cache
from itertools import count, pairwise

import jiwer
import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.encoding import write_audio
from airgist.recognition.catalogue import DEFAULT_MODEL, open_engine
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level, at_speed
from airgist_models.radio.programme import Clip, Sources, excerpts, over_bed
from tests.inputs import DATA, ROOT, normalise, read_samples, run_pipeline, words_of

CACHE = ROOT / ".tools/bench"
CONDITIONS = {
    "AM, 5 dB": lambda samples, rng: channels.am(5)(samples, -23, rng),
    "fast": lambda samples, _: at_speed(samples, 1.25),
    "over music": lambda samples, rng: over_bed(
        samples, excerpts(_pieces("music/instrumental/*.opus"))(len(samples) / SAMPLE_RATE + 1, rng), 8
    ),
}


def recordings(pattern):
    return sorted((DATA / "audio").glob(pattern))


@cache
def samples_of(path):
    cached = CACHE / f"{path.stem}.npy"
    if not cached.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(cached, read_samples(path))
    return np.asarray(np.load(cached, mmap_mode="r"))


@cache
def engine(model=DEFAULT_MODEL):
    return open_engine(model, 1)


@cache
def sentences(path):
    """A news story as clips with their reference text, cut where the recogniser agrees on a sentence's end."""
    cached = CACHE / f"{path.stem}.json"
    samples = samples_of(path)
    if not cached.exists():
        words, reference = words_of(run_pipeline(engine(), samples)), path.with_suffix(".txt").read_text().split()
        plain = [
            " ".join(normalise(w).replace(" ", "") or "-" for w in side)
            for side in (reference, [w.text for w in words])
        ]
        cuts = [(0, 0)]
        for run in jiwer.process_words(*plain).alignments[0]:
            for i in range(run.ref_start_idx, run.ref_end_idx - 1) if run.type == "equal" else ():
                word, following = words[i - run.ref_start_idx + run.hyp_start_idx :][:2]
                if reference[i].endswith(".") and following.start - word.end > 0.4 * SAMPLE_RATE:
                    cuts.append((i + 1, (word.end + following.start) // 2))
        cuts.append((len(reference), len(samples)))
        cached.write_text(json.dumps([(a, b, " ".join(reference[i:j])) for (i, a), (j, b) in pairwise(cuts)]))
    return [Clip(samples[start:end], text) for start, end, text in json.loads(cached.read_text())]


def joined(clips):
    return Clip(np.concatenate([clip.samples for clip in clips]), " ".join(clip.text for clip in clips))


def read_clips():
    return [Clip(samples_of(path), path.with_suffix(".txt").read_text()) for path in recordings("read/*.flac")]


def degraded(paths, condition, seed=0):
    """Copies in one folder, each with its reference."""
    folder = CACHE / f"{condition} {seed}"
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if not (reference := folder / f"{path.stem}.txt").exists():
            rng = np.random.default_rng([seed, *path.name.encode()])
            samples = CONDITIONS[condition](at_level(samples_of(path), -23), rng)
            write_audio(reference.with_suffix(".flac"), np.clip(samples, -1, 1), "flac")
            shutil.copyfile(path.with_suffix(".txt"), reference)
    return [folder / f"{path.stem}.flac" for path in paths]


def _speeds():
    return (1 + 0.04 * ((i + 1) // 2) * (-1) ** i for i in count())


def _without_repeats(turns):
    """Draws clips in order from a random turn. Once all are used, it goes round again at another speed."""
    left, speeds, speed = [], _speeds(), 1

    def draw(seconds, rng):
        nonlocal speed
        if not left:
            left.extend(map(list, turns))
            speed = next(speeds)
        turn = left[i := rng.integers(len(left))]
        taken = [turn.pop(0)]
        while turn and sum(len(clip.samples) for clip in taken) < (seconds - 3) * SAMPLE_RATE:
            taken.append(turn.pop(0))
        if not turn:
            del left[i]
        clip = joined(taken)
        return clip if speed == 1 else clip._replace(samples=at_speed(clip.samples, speed))

    return draw


def _pieces(pattern):
    """Without lead-in and fade-out, which are silence under the label of music."""
    tracks = [samples_of(path)[2 * SAMPLE_RATE : -3 * SAMPLE_RATE] for path in recordings(pattern)]
    return [track for track in tracks if len(track) > 15 * SAMPLE_RATE]


def sources():
    """Speech and music never recur by chance. The few beds do, under other talk, as on a real station."""
    readers = read_clips()
    turns = [readers[i : i + 10] for i in range(0, len(readers), 10)] + [
        sentences(p) for p in recordings("news/*.opus")
    ]
    songs = _without_repeats([[Clip(track)] for track in _pieces("music/*/*.opus")])
    beds = excerpts([at_speed(track, 1.02) for track in _pieces("music/instrumental/*.opus")])
    return Sources(_without_repeats(turns), lambda s, rng: excerpts([songs(s, rng).samples])(s, rng), beds)

"""How many repeats the fingerprints find at 15 dB signal-to-noise, and how many they invent."""

import argparse
from collections import Counter

import numpy as np

from airgist.audio import SAMPLE_RATE
from airgist.audio.frames import analyse
from airgist.audio.repeats.index import RepeatIndex
from airgist.pipeline.pipeline import Pipeline
from airgist.recognition.engine import Hypothesis
from airgist_models.radio import channels
from airgist_models.radio.effects import rms
from airgist_models.radio.programme import broadcast, make_item, schedule
from tests.bench import corpus
from tests.bench.processes import table
from tests.inputs import run_pipeline, words_of

KINDS = ("speech", "telephone", "speech_over_music", "music")


class Deaf:
    name = "deaf"

    def submit(self, key, samples, names):
        return {key: Hypothesis([], no_speech=1.0)}

    def drain(self):
        return {}


def per_item(reception):
    """Sets the noise against each item's own level, so that every airing has the stated ratio."""
    return lambda samples, _, rng: reception(samples, 20 * np.log10(rms(samples)), rng)


def changed_words(reception, rng):
    """Replays of ten seconds in which one word is overwritten by another of the same speaker: is it noticed?"""
    noticed = []
    for path in corpus.recordings("news/*.opus")[::2]:
        samples = corpus.samples_of(path)[: 40 * SAMPLE_RATE]
        words = [w for w in words_of(run_pipeline(corpus.engine(), samples)) if w.end - w.start > 0.3 * SAMPLE_RATE]
        for old, new in zip(words[12:30:2], words[13:31:2], strict=False):
            first = max(0, old.start - 5 * SAMPLE_RATE)
            original = samples[first : old.end + 5 * SAMPLE_RATE]
            changed, index = original.copy(), RepeatIndex(hours=0.1)
            changed[old.start - first : old.end - first] = samples[new.start : new.start + old.end - old.start]
            for airing in (original, changed):
                matches = index.match_and_add(analyse(per_item(reception)(airing, None, rng)), True)
            noticed.append(not any(m.start <= old.start - first and old.end - first <= m.end for m in matches))
    return f"{sum(noticed)} of {len(noticed)}"


def run(hours, reception, rng):
    sources = corpus.sources()
    recurring = [make_item(kind, rng.uniform(12, 30), sources, rng) for kind in KINDS * 6]
    pipeline, items, segments = Pipeline(Deaf()), [], []
    for item in broadcast(schedule(sources, rng, recurring=recurring), 3600 * hours, per_item(reception), rng):
        items.append((item.start, item.end, item.repeat))
        segments += pipeline.feed(item.samples)
    found = np.zeros(items[-1][1] // 1600 + 1, bool)  # by tenths of a second
    for segment in segments + pipeline.flush():
        found[segment.start // 1600 : segment.end // 1600] = segment.repeat
    counts, true = Counter(), np.zeros_like(found)
    for start, end, repeat in items:
        true[start // 1600 : end // 1600] |= repeat
        if repeat and end - start >= 10 * SAMPLE_RATE:
            share = found[start // 1600 : end // 1600].mean()
            counts.update({"repeats": 1, "found": int(share > 0.5), "covered": share})
    runs = np.flatnonzero(np.diff(found, prepend=False, append=False)).reshape(-1, 2)
    counts["false"] = sum(np.count_nonzero(~true[a:b]) > 20 for a, b in runs)
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=6, help="of each programme")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rows = []
    for name, reception in (("FM", channels.fm(15)), ("AM, fading", channels.am(15, 2))):
        counts = run(arguments.hours, reception, np.random.default_rng([arguments.seed, len(rows)]))
        shares = (f"{100 * counts[key] / counts['repeats']:.1f}" for key in ("found", "covered"))
        rows.append(
            [
                f"{name}, {arguments.hours:g} h",
                counts["repeats"],
                *shares,
                counts["false"],
                changed_words(reception, np.random.default_rng(0)),
            ]
        )
    table(["reception", "repeats", "found, %", "of their length, %", "false matches", "changed words noticed"], rows)


if __name__ == "__main__":
    main()

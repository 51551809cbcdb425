"""The kinds of talk, on shows, stations and articles that training never saw.

Recordings are recognised first, unless `--recognised` names a folder with their `summarize --json` lines, as
`talk.jsonl`, `news.jsonl` and `calls.jsonl`.
"""

import argparse
import csv
import json
from functools import cache
from itertools import cycle, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from airgist.analysis.reader.kinds import Evidence, Kind, count_words, judge
from airgist.core.text.segments import MUSIC, SPEECH_OVER_MUSIC
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript
from airgist.core.units import to_samples, to_seconds
from airgist.lexicon.words import make_word
from airgist_models.reader.cache import CachedEncoder
from airgist_models.reader.corpus import held_out_set, read_set
from airgist_models.reader.examples import split_sentences
from tests.bench.processes import summarize, table
from tests.inputs import DATA

TEXTS = DATA / "text"
STRETCH_WORDS, MARGIN_WORDS = 600, 150
REPORTS = Path(__file__).with_name("reports.txt")  # model-written warnings, recalls and reports on companies
MOST_STRAY_WORDS = 15  # of an advert; more could make a quote
NEIGHBOUR_SENTENCES = 15
encoder = cache(CachedEncoder)


class Spoken(NamedTuple):
    sentences: list[str]
    evidence: list[Evidence]
    times_s: np.ndarray  # of the middle of each word


def kinds_of_words(texts, evidence=None):
    return np.repeat(judge(texts, encoder().encode(texts), evidence), count_words(texts).astype(int))


def kinds_in_stretches(texts):
    """Judge a few hundred words at a time, as the box does, and keep the middle of each stretch."""
    n_words, vectors = count_words(texts).astype(int), encoder().encode(texts)
    starts, step, found = np.cumsum(n_words) - n_words, STRETCH_WORDS - 2 * MARGIN_WORDS, []
    for at in range(0, n_words.sum(), step):
        first, kept, kept_stop, stop = np.searchsorted(
            starts, at + np.array([-MARGIN_WORDS, 0, step, step + MARGIN_WORDS])
        )
        found += judge(texts[first:stop], vectors[first:stop])[kept - first : kept_stop - first]
    return np.repeat(found, n_words)


def percent(flags):
    return f"{100 * np.mean(flags):.1f}"


def is_filler(kinds):
    return np.isin(kinds, (Kind.ADVERT, Kind.PATTER))


def show_of(document):
    return document.id.partition("-")[2].rpartition("-")[0]


def halves():
    documents = read_set(TEXTS, "adverts")
    tuning = sorted(set(map(show_of, documents)))[::2]
    return [d for d in documents if show_of(d) in tuning], [d for d in documents if show_of(d) not in tuning]


def podcast_rows(tuning, other):
    documents = tuning + other
    for name, chosen, find in (
        ("the half that chose the constants", tuning, kinds_of_words),
        ("the other half", other, kinds_of_words),
        ("all", documents, kinds_of_words),
        (f"all, {STRETCH_WORDS} words at a time", documents, kinds_in_stretches),
    ):
        found = np.concatenate([find(d.sentences) for d in chosen])
        truth = np.concatenate([np.repeat(d.advert, count_words(d.sentences).astype(int)) for d in chosen]) == 1
        yield name, *(percent(found[side] == kind) for kind in (Kind.ADVERT, Kind.PATTER) for side in (truth, ~truth))


def breaks_in(documents):
    """Return each run of advert sentences that is long enough to be quoted from."""
    runs = [
        [sentence for sentence, _ in run]
        for d in documents
        for is_advert, run in groupby(zip(d.sentences, d.advert, strict=True), lambda pair: pair[1])
        if is_advert
    ]
    return [run for run in runs if count_words(run).sum() > MOST_STRAY_WORDS]


def marked_between(items, neighbours, sound=None):
    """Put each item between the next two neighbours, and yield which of its words are marked."""
    neighbours = cycle(neighbours)
    for item in items:
        before, after = next(neighbours), next(neighbours)
        texts = before + item + after
        found = is_filler(kinds_of_words(texts, sound and [sound] * len(texts)))
        yield found[int(count_words(before).sum()) :][: int(count_words(item).sum())]


def break_rows(tuning, other):
    for name in ("wikinews", "interviews"):
        passages = [d.sentences[: 2 * NEIGHBOUR_SENTENCES][-NEIGHBOUR_SENTENCES:] for d in held_out_set(TEXTS, name)]
        for half, documents in (("the half that chose the constants", tuning), ("the other half", other)):
            marked = list(marked_between(breaks_in(documents), passages))
            strays = [np.sum(~flags) > MOST_STRAY_WORDS for flags in marked]
            missed = [np.mean(flags) < 0.5 for flags in marked]
            yield f"in {name}, {half}", len(marked), percent(strays), percent(missed), percent(np.concatenate(marked))


def report_rows(adverts):
    reports = [split_sentences(line) for line in REPORTS.read_text().splitlines()]
    for place, neighbours in (("alone", [[]]), ("between adverts", adverts)):
        for name, sound in ((place, None), (f"{place}, repeated over music", Evidence(0, 1, 1))):
            marked = list(marked_between(reports, neighbours, sound))
            n_whole, n_touched = sum(map(np.all, marked)), sum(map(np.any, marked))
            yield name, len(marked), n_whole, n_touched - n_whole, percent(np.concatenate(marked))


def results_of(name, folder):
    if folder:
        return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]
    return summarize(sorted((DATA / "audio" / name).glob("*.opus"))).results


def recognised(name, folder):
    return [spoken(result) for result in results_of(name, folder)]


def spoken(result):
    words = Transcript(make_word(w["text"], to_samples(w["start"]), to_samples(w["end"])) for w in result["words"])
    times_s = np.array([(word["start"] + word["end"]) / 2 for word in result["words"]])
    segments = [result["segments"][i] for i in np.searchsorted([s["start"] for s in result["segments"]], times_s) - 1]
    music = [segment["kind"] in (MUSIC, SPEECH_OVER_MUSIC) for segment in segments]
    repeats = [segment.get("repeat", False) for segment in segments]
    spans = sentences(words)
    evidence = [
        Evidence(to_seconds(words.pause_before(a)), np.mean(music[a:b]), np.mean(repeats[a:b])) for a, b in spans
    ]
    return Spoken([" ".join(words.texts[a:b]) for a, b in spans], evidence, times_s)


def station_rows(folder):
    (talk,) = recognised("talk", folder)
    with (DATA / "audio/talk/klif.tsv").open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    at = np.searchsorted([float(label["start"]) for label in labels], talk.times_s) - 1
    truth = np.array([label["kind"] for label in labels])[at]
    for name, evidence in (("with its sound", talk.evidence), ("as plain text", None)):
        marked = is_filler(kinds_of_words(talk.sentences, evidence))
        sides = [truth != "programme", *(truth == kind for kind in ("advert", "promo", "patter", "programme"))]
        yield name, *(percent(marked[side]) for side in sides)


def programme_rows(folder):
    found = {
        f"{name}, held out": [kinds_of_words(d.sentences) for d in held_out_set(TEXTS, name)[:80]]
        for name in ("wikinews", "interviews")
    }
    for name in ("news", "calls"):
        found[f"{name}/"] = [kinds_of_words(talk.sentences, talk.evidence) for talk in recognised(name, folder)]
        scripts = [path for path in sorted((DATA / "audio" / name).glob("*.txt")) if len(path.suffixes) == 1]
        found[f"{name}/, as typed"] = [kinds_of_words(typed_sentences(path)) for path in scripts]
    for name, parts in found.items():
        yield name, *(percent(np.concatenate(parts) == kind) for kind in Kind)


def typed_sentences(path):
    words = Transcript(map(make_word, path.read_text().split()))
    return [" ".join(words.texts[first:stop]) for first, stop in sentences(words)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recognised", type=Path, metavar="FOLDER")
    folder = parser.parse_args().recognised
    tuning, other = halves()
    table(
        ["% of words in `adverts`", "adverts as advert", "rest as advert", "adverts as patter", "rest as patter"],
        podcast_rows(tuning, other),
    )
    table(
        [
            "breaks of `adverts`",
            "items",
            f"% with over {MOST_STRAY_WORDS} words left",
            "% mostly left",
            "% of words marked",
        ],
        break_rows(tuning, other),
    )
    table(["warnings and reports", "items", "hidden whole", "in part", "% of words"], report_rows(breaks_in(tuning)))
    table(["% of words marked in `talk/`", "all three", "advert", "promo", "patter", "programme"], station_rows(folder))
    table(["% of words", *Kind], programme_rows(folder))


if __name__ == "__main__":
    main()

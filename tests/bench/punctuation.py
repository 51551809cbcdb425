"""Case and sentence marks, restored to text that training never saw, and to recognised speech with its pauses."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from airgist.analysis.reader.encoder import open_encoder
from airgist.analysis.reader.punctuation import punctuate
from airgist.core.text.sentences import ending
from airgist.core.text.words import bare
from airgist_models.reader.corpus import held_out_set, read_set
from tests.bench.kinds import TEXTS, results_of
from tests.bench.processes import table

N_DOCUMENTS, N_SENTENCES = 20, 60


def marks_of(words):
    return np.array([(bool(ending(w)), ending(w) == "?", w[-1] in ",;:", bare(w)[:1].isupper()) for w in words])


def scores(encoder, passages):
    """Each passage is its words, and their pauses or None."""
    truth, found = [], []
    for words, pauses_s in passages:
        truth.append(marks_of(words)[:-1])
        found.append(marks_of(punctuate(encoder, words, pauses_s))[:-1])
    return [
        f"{f1:.2f}" for f1 in f1_score(np.concatenate(truth), np.concatenate(found), average=None, zero_division=np.nan)
    ]


def rows(folder):
    encoder = open_encoder()
    sets = {f"{name}, held out": held_out_set(TEXTS, name) for name in ("interviews", "wikinews")}
    for name, documents in (sets | {name: read_set(TEXTS, name) for name in ("podcasts", "cnn-dev")}).items():
        passages = [(" ".join(d.sentences[:N_SENTENCES]).split(), None) for d in documents[:N_DOCUMENTS]]
        yield name, *scores(encoder, passages)
    for name in ("news", "calls", "talk"):
        timed = [result["words"] for result in results_of(name, folder)]
        texts = [[word["text"] for word in words] for words in timed]
        pauses = [
            [w["start"] - before["end"] for before, w in zip(words[:1] + words, words, strict=False)] for words in timed
        ]
        yield f"{name}/, against Whisper's", *scores(encoder, [(words, None) for words in texts])
        yield "the same, with pauses", *scores(encoder, zip(texts, pauses, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recognised", type=Path, metavar="FOLDER", help="as for tests.bench.kinds")
    table(["F1", "sentence end", "question", "comma", "capital"], rows(parser.parse_args().recognised))


if __name__ == "__main__":
    main()

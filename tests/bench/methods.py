"""Every method's ROUGE, and its time after the reader's, on true text and on text recognised through a bad channel."""

import random
import time

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.ranking.ranker import METHODS, Archive
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.text.spans import WordSpan
from airgist_host.evaluation.summaries import rouge, within_budget
from airgist_host.results import summarise_recording
from airgist_models.radio import channels
from airgist_models.radio.effects import at_level
from tests.bench import corpus
from tests.bench.processes import table
from tests.bench.texts import documents
from tests.bench.voiced import voiced
from tests.inputs import error_rate, gather, run_pipeline, typed

VARIANTS = [{"method": name} for name in METHODS] + [
    {"method": "klm", "clarity": "forward"},
    {"method": "klm", "clarity": "reverse"},
    {"method": "rm", "clarity": "forward"},
    {"method": "svm", "combine": "feature"},
    {"method": "svm", "prosody": False},
    {"method": "klm", "index": "subword"},
    {"method": "klm", "index": "fused"},
    {"method": "gist", "confidence_weight": 0},
]
N_ARTICLES, N_MEETINGS, N_VOICED = 100, 30, 30


class Remembering(Analyst):
    """Reads each text once. That is the same for every method, and takes far longer than most."""

    def __init__(self):
        super().__init__()
        self._kept = {}

    def read(self, speech, is_final=True):
        key = tuple(speech.transcript.texts), is_final
        if key not in self._kept:
            self._kept[key] = super().read(speech, is_final)
        return self._kept[key]


ANALYST = Remembering()


def shuffled(sentences):
    sentences = list(sentences)
    random.Random(0).shuffle(sentences)
    return sentences


def short_articles():
    return [d for d in documents("cnn-dev") if 200 < len(" ".join(d["sentences"]).split()) < 330][:N_VOICED]


def recognised(document, number):
    samples = at_level(voiced(" ".join(document["sentences"]), ("ljspeech", "john")[number % 2]), -23)
    return gather(run_pipeline(corpus.engine(), channels.am(5, 2)(samples, -23, np.random.default_rng(number))))


def scores(cases, settings, archive):
    """Mean ROUGE-1, -2 and -L, and the milliseconds for each thousand words."""
    totals, seconds = [], 0.0
    for recording, document, n_words in cases:
        budget = n_words or int(len(recording.transcript) / 10)
        choices = Choices(Length(ratio=max(0.1, budget / len(recording.transcript))), settings, archive)
        start = time.process_time()
        result = summarise_recording(recording, choices, ANALYST)
        seconds += time.process_time() - start
        totals.append(rouge(" ".join(document["summary"]), within_budget(result, budget)))
    return np.mean(totals, axis=0), 1e6 * seconds / sum(len(case[0].transcript) for case in cases)


def main():
    news, short = documents("cnn-dev", N_ARTICLES), short_articles()
    heard = [recognised(document, i) for i, document in enumerate(short)]
    wrong = error_rate(
        " ".join(s for d in short for s in d["sentences"]), " ".join(w for r in heard for w in r.transcript.texts)
    )
    print(f"The recognised text has {wrong:.1%} word errors.\n")
    sets = {
        "news": [(typed(d["sentences"]), d, None) for d in news],
        "shuffled": [(typed(shuffled(d["sentences"])), d, None) for d in news],
        "meetings": [(typed(d["sentences"]), d, 250) for d in documents("meetings", N_MEETINGS)],
        "short, true": [(typed(d["sentences"]), d, None) for d in short],
        "short, recognised": [(recording, d, None) for recording, d in zip(heard, short, strict=True)],
    }
    background = [typed(d["sentences"]).transcript for d in documents("cnn-background", 500)]
    archive = Archive([Story(transcript, [WordSpan(0, len(transcript))]) for transcript in background])

    for cases in sets.values():
        scores(cases, Settings(), archive)

    def row(variant):
        results = [scores(cases, Settings(**variant), archive) for cases in sets.values()]
        options = [
            f"--no-{k}" if v is False else f"--{k.replace('_', '-')} {v}" for k, v in variant.items() if k != "method"
        ]
        rouges = ("/".join(f"{value:.1f}" for value in means) for means, _ in results)
        return [f"`{' '.join([variant['method'], *options])}`", *rouges, f"{results[1][1]:.0f}", f"{results[4][1]:.0f}"]

    table(["method", *sets, "ms, true", "ms, recognised"], map(row, VARIANTS))


if __name__ == "__main__":
    main()

"""Confidence, and the summaries that it chooses, on the stories and readers that fitting never saw."""

import argparse
from statistics import fmean

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.text.words import REFINED
from airgist.recognition.catalogue import DEFAULT_MODEL
from airgist_host.evaluation.pairing import pairs
from airgist_host.evaluation.summaries import rouge, within_budget
from airgist_host.evaluation.words import OVERALL, count_errors
from airgist_host.inputs.loader import Loader
from airgist_host.results import summarise_recording
from airgist_models.confidence.judging import separation_and_error, verdicts
from airgist_models.confidence.material import recordings
from tests.bench.corpus import degraded
from tests.bench.processes import summarize, table
from tests.inputs import DATA

ANALYST = Analyst()


def judged(heard, flag=0):
    """AUC, calibration error and the number of wrong words."""
    rows = [
        (words.confidences[i], verdict)
        for words, path in ((recording.transcript, recording.path) for recording in heard)
        for i, verdict in enumerate(verdicts(path.with_suffix(".txt").read_text(), words.texts))
        if verdict is not None and words.flags[i] & flag == flag
    ]
    area, error = separation_and_error(*zip(*rows, strict=True))
    return [len(rows), sum(not right for _, right in rows), f"{area:.3f}", f"{error:.3f}"]


def error_rates(results):
    """Of the transcripts, and of the summaries."""
    by_path = {result.recording.path: result for result in results}
    whole, summary = count_errors(pairs(next(iter(by_path)).parent, list(by_path), by_path.get), False)[OVERALL]
    return whole.percent, summary.percent


def rouge_kept(results):
    """Against as many words chosen with no regard to confidence."""
    ours, theirs = [], []
    for result in results:
        reference = (DATA / "audio/news" / result.recording.path.name).with_suffix(".summary.txt").read_text()
        blind = summarise_recording(result.recording, Choices(settings=Settings(confidence_weight=0)), ANALYST)
        n_words = min(sum(len(passage.text.split()) for passage in some.passages) for some in (result, blind))
        for scores, some in ((ours, result), (theirs, blind)):
            scores.append(rouge(reference, within_budget(some, n_words))[1])
    return fmean(ours), fmean(theirs)


def summary_rows(first, refined):
    transcript = error_rates([summarise_recording(recording, Choices(), ANALYST) for recording in first])[0]
    yield ["transcript", transcript, "", ""]
    for name, heard, choices in [
        ("a sentence a minute, confidence ignored", first, Choices(settings=Settings(confidence_weight=0))),
        ("a sentence a minute", first, Choices()),
        ("the same with `--refine`", refined, Choices()),
        *(
            (f"{passage} a minute, frequency weight {weight}", first, Choices(length, Settings("confidence", weight)))
            for weight in (0.3, 0.03)
            for passage, length in (
                ("an utterance", Length()),
                ("a 30-gram", Length(ngram=30)),
                ("a 10-gram", Length(ngram=10)),
            )
        ),
    ]:
        results = [summarise_recording(recording, choices, ANALYST) for recording in heard]
        percent = error_rates(results)[1]
        kept = "{:.1f} against {:.1f}".format(*rouge_kept(results)) if name == "a sentence a minute" else ""
        yield [name, percent, f"{percent / transcript:.2f}×", kept]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--seed", type=int, default=1, help="of the noise")
    arguments = parser.parse_args()
    news, read = recordings(DATA / "audio", fitted=False)
    reader = Loader(arguments.model, None)
    noisy_news, noisy_read = (degraded(some, "AM, 5 dB", arguments.seed) for some in (news, read))
    sets = {"read": read, "read, AM at 5 dB": noisy_read, "news": news, "news, AM at 5 dB": noisy_news}
    heard = {name: list(reader.read_all(paths)) for name, paths in sets.items()}
    refined = list(reader.read_all(noisy_news, Choices(refine=True)))
    rows = [[name, *judged(some)] for name, some in heard.items()]
    rows.append(["the same, words heard twice", *judged(refined, REFINED)])
    table(["set", "words", "wrong", "AUC", "calibration error"], rows)
    table(["", "word errors, %", "of the transcript's", "ROUGE-2"], summary_rows(heard["news, AM at 5 dB"], refined))
    runs = (summarize(noisy_news, "--model", arguments.model, *option) for option in ([], ["--refine"]))
    seconds, peaks = np.array([run[:2] for run in runs]).T
    print(f"--refine: {seconds[1]:.1f} s against {seconds[0]:.1f} s, and {peaks[1]:.0f} MB against {peaks[0]:.0f} MB")


if __name__ == "__main__":
    main()

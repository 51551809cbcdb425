"""Every model and engine on the stories and readers that fitting never saw, and what a Pi might make of Whisper."""

import argparse
import tempfile
from pathlib import Path

from airgist.recognition.catalogue import MODELS, obtain
from airgist.recognition.whisper.encoder import kept_shares
from airgist.recognition.whisper.manifest import WINDOW_FRAMES, Manifest
from airgist_models.confidence.judging import separation_and_error, verdicts
from airgist_models.confidence.material import recordings
from tests.bench.peers import run_peer
from tests.bench.processes import summarize, table
from tests.bench.recogniser import errors, percent
from tests.inputs import DATA
from tests.models import sherpa_layouts

SHERPA_ON_A_PI_4 = 0.39  # its makers' real-time factor for int8 tiny.en
TOKENS_PER_SECOND = 3.3  # at a newsreader's pace
# Arithmetic against a Pi 4's, guessed from clocks and instructions, and memory bandwidth in MB/s.
BOARDS = {"Zero 2 W": (0.35, 1300), "Pi 4": (1, 2500), "Pi 5": (3.5, 4600)}


def area(run):
    pairs = [
        (word["confidence"], verdict)
        for result in run.results
        for reference in [Path(result["file"]).with_suffix(".txt").read_text()]
        for word, verdict in zip(
            result["words"], verdicts(reference, [w["text"] for w in result["words"]]), strict=True
        )
        if verdict is not None and word["confidence"] is not None
    ]
    return "{:.3f} / {:.3f}".format(*separation_and_error(*zip(*pairs, strict=True))) if pairs else "none"


def token_mb(model, n_rows):
    """The decoder's weights, shared among the rows, and a window's keys and values."""
    manifest = Manifest.load(obtain(model))
    frames = 2 * manifest.n_decoder_layers * manifest.width * WINDOW_FRAMES * kept_shares(manifest.n_encoder_layers)[-1]
    return (manifest.file_sizes["step.weights"] / n_rows + frames) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=2)
    arguments = parser.parse_args()
    news, read = recordings(DATA / "audio", fitted=False)
    files, seconds = news[: arguments.stories] + read, {}

    def row(name, model):
        run = summarize(files, "--model", model)
        seconds[name] = run.seconds
        parts = (run._replace(results=some) for some in (run.results[: -len(read)], run.results[-len(read) :]))
        speed = sum(result["duration"] for result in run.results) / run.seconds
        return [name, *(percent(errors(part)) for part in parts), area(run), f"{speed:.0f}×", f"{run.peak_mb:.0f}"]

    with tempfile.TemporaryDirectory() as scratch:
        models = {f"`{name}`": obtain(name) and name for name in MODELS} | {
            "sherpa, CTC, wav2vec 2.0": sherpa_layouts.export_ctc(Path(scratch, "ctc")),
            "sherpa, Whisper tiny.en": sherpa_layouts.export_whisper(Path(scratch, "whisper"), "tiny.en"),
        }
        header = ["model", "news, % wrong", "read, % wrong", "AUC / calibration error", "real time", "peak MB"]
        table(header, (row(*pair) for pair in models.items()))
    sherpa_s = run_peer("sherpa_onnx", files, "tiny.en").seconds

    def estimates(model):
        arithmetic = SHERPA_ON_A_PI_4 * seconds[f"`{model}`"] / sherpa_s
        reading = token_mb(model, 1) * TOKENS_PER_SECOND
        factors = (f"{arithmetic / speed + reading / bandwidth:.2f}" for speed, bandwidth in BOARDS.values())
        return [f"`{model}`", *(f"{token_mb(model, n_rows):.0f}" for n_rows in (1, 8)), *factors]

    table(["model", "MB a token, live", "in a batch of 8", *BOARDS], map(estimates, ("tiny.en", "base.en", "small.en")))


if __name__ == "__main__":
    main()

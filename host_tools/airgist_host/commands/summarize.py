"""`airgist summarize`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from airgist.core.summary import MOST_NGRAM, Controls
from airgist.errors import AirgistError
from airgist.recognition.catalogue import DEFAULT_MODEL
from airgist_host.commands import complain

_DEFAULTS = Controls()


def summarize(
    files: Annotated[
        list[Path],
        typer.Argument(help="Audio, video, or transcripts (.txt, .srt, .vtt, .ctm).", readable=False),
    ],
    as_json: Annotated[bool, Option("--json", help="One line of JSON for each file.")] = False,
    model: Annotated[str, Option(metavar="NAME_OR_FOLDER", help="See `airgist models`.")] = DEFAULT_MODEL,
    threads: Annotated[int | None, Option(min=1, max=256, help="[default: all cores]")] = None,
    per_minute: Annotated[float, Option(min=0.001, max=60, help="Passages for each minute of talk.")] = 1.0,
    ratio: Annotated[float | None, Option(min=0.001, max=1, help="Take this share of the words instead.")] = None,
    ngram: Annotated[int | None, Option(min=1, max=MOST_NGRAM, help="Runs of N words, not sentences.")] = None,
    frequency_weight: Annotated[
        float, Option(min=0, max=100, help="Weight of a word's importance.")
    ] = _DEFAULTS.frequency_weight,
    confidence_weight: Annotated[
        float, Option(min=0, max=100, help="Weight of its confidence.")
    ] = _DEFAULTS.confidence_weight,
    min_score: Annotated[float | None, Option(help="Leave out passages that score less.")] = None,
    n_keywords: Annotated[int, Option("--keywords", min=0, max=1000, help="How many key words.")] = 10,
    repeats: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the index of repeats here, between runs.")
    ] = None,
) -> None:
    """Print the key words and the summary of each file."""
    from airgist_host.reading import Reader
    from airgist_host.result import summarise_recording, write_json
    from airgist_host.terminal import progress_bar, show

    controls = Controls(per_minute, ratio, ngram, frequency_weight, confidence_weight, min_score)
    for name, value in vars(controls).items():
        if value != value:  # "nan" passes every range check
            raise typer.BadParameter("not a number", param_hint=f"--{name.replace('_', '-')}")
    memory = None
    if repeats:
        from airgist.pipeline.memory import Memory

        memory = Memory.load(repeats)
    reader = Reader(model, threads, memory)
    failed = False
    for file in files:
        try:
            recording = reader.read(file, progress_bar)
        except (AirgistError, OSError) as error:
            complain(error)
            failed = True
            continue
        result = summarise_recording(recording, controls, n_keywords)
        if as_json:
            write_json(result, sys.stdout)
        else:
            show(result)
        if recording.fault:
            complain(recording.fault)
            failed = True
    if repeats and memory:
        memory.save(repeats)
    raise typer.Exit(int(failed))

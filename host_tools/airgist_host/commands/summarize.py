"""`airgist summarize` prints the summaries of files, or one digest of them all."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from airgist_host.commands.options import AsJson, with_shared_options
from airgist_host.messages import complain

if TYPE_CHECKING:
    from airgist.analysis.choices import Choices
    from airgist_host.inputs.loader import Loader
    from airgist_host.inputs.recording import Recording


@with_shared_options
def summarize(
    loader: "Loader",
    choices: "Choices",
    files: Annotated[
        list[Path], typer.Argument(help="Audio, video, or transcripts (.txt, .srt, .vtt, .ctm).", readable=False)
    ],
    as_json: AsJson = False,
    digest: Annotated[bool, Option("--digest", help="One digest of all the files, given in order of time.")] = False,
    minutes: Annotated[int, Option(min=1, max=600, metavar="N", help="The digest's reading time.")] = 5,
    repeats: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the index of repeats here, between runs.")
    ] = None,
) -> None:
    """Print the key words and the summary of each file."""
    from airgist_host.output import json_output, terminal
    from airgist_host.results import digest_recordings, summarise_recording

    faults: list[object] = []
    with loader.remembering(repeats, across_files=digest):
        recordings = _read(loader, choices, files, faults)
        if digest:
            day = digest_recordings(list(recordings), choices, loader.analyst, minutes)
            if as_json:
                json_output.write_digest(day, sys.stdout)
            else:
                terminal.show_digest(day)
        else:
            for recording in recordings:
                result = summarise_recording(recording, choices, loader.analyst)
                if as_json:
                    json_output.write_result(result, sys.stdout)
                else:
                    terminal.show(result)
    raise typer.Exit(1 if faults else 0)


def _read(loader: "Loader", choices: "Choices", files: list[Path], faults: list[object]) -> Iterator["Recording"]:
    """Yield the recordings and report their faults. One bad file does not stop the others."""
    for recording in loader.read_all(files, choices):
        if isinstance(recording, Exception):
            faults.append(recording)
            complain(recording)
            continue
        yield recording
        for line in recording.unread:
            complain(line)
        if recording.fault:
            faults.append(recording.fault)
            complain(recording.fault)

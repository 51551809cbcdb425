"""`airgist export` writes a day, or a span of one, to a file."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from airgist.errors import AirgistError
from airgist_host.commands.library import chosen_day, open_library
from airgist_host.commands.options import LibraryFolder
from airgist_host.messages import complain

_DIGESTS = (".md", ".html")
_SUFFIXES = (*_DIGESTS, ".json", ".csv", ".srt", ".vtt", ".mp3", ".m4a", ".opus", ".flac", ".wav")


def export(
    file: Annotated[Path, Argument(help=f"Its suffix chooses the form: {', '.join(_SUFFIXES)}.")],
    day: Annotated[str | None, Option(metavar="DAY", help="[default: the latest]")] = None,
    start: Annotated[
        str | None, Option("--from", metavar="TIME", help="With --to, a span of the day, such as 07:00:30.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="TIME", help="24:00 is the end of the day.")] = None,
    station: Annotated[str, Option(metavar="NAME", help="Only this station. Part of its name will do.")] = "",
    force: Annotated[bool, Option("--force", help="Replace the file even if it is not an earlier export.")] = False,
    folder: LibraryFolder = None,
) -> None:
    """Write a day's digest, its sentences, or a clip of its audio to a file."""
    from airgist_host.library.calendar import day_span, spans_between
    from airgist_host.library.runs.takes import stations_called
    from airgist_host.output.export import forms
    from airgist_host.output.export.replacing import write_export

    if file.suffix.lower() not in _SUFFIXES:
        raise AirgistError(f"{file}: its name must end in one of {', '.join(_SUFFIXES)}.")
    if bool(start) != bool(end) or (start and file.suffix.lower() in _DIGESTS):
        raise AirgistError("--from and --to go together, and give a clip or sentences rather than a digest.")
    library = open_library(folder)
    chosen = chosen_day(library, day)
    stations = stations_called(library, station, day_span(chosen)) if station else None
    source = forms.Source(library, stations, complain)
    if start and end:
        write = partial(forms.write_span, source, forms.recorded_span(source, spans_between(chosen, start, end)))
    else:
        write = partial(forms.write_day, source, chosen)
    write_export(library, file, write, force)

"""`airgist add`: recognises recordings and puts them into the library."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from airgist.errors import AirgistError
from airgist_host.commands.options import LibraryFolder, with_shared_options
from airgist_host.output.messages import complain, printable

if TYPE_CHECKING:
    from airgist_host.inputs.loader import Loader


@with_shared_options
def add(
    loader: "Loader",
    files: Annotated[list[Path], Argument(help="Audio or video.", readable=False)],
    folder: LibraryFolder = None,
    station: Annotated[str | None, Option(metavar="NAME", help="[default: the file's name]")] = None,
    at: Annotated[
        datetime | None,
        Option(
            formats=["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M", "%Y-%m-%d"],
            metavar="TIME",
            help="When it began, as 2027-01-31 07:00. [default: estimated from the file's date]",
        ),
    ] = None,
) -> None:
    """Recognise recordings and put them into the library."""
    from airgist.audio.files import AudioFile
    from airgist_host.library import adding
    from airgist_host.library.indexing import index_reels
    from airgist_host.library.library import Library
    from airgist_host.output.progress import progress_bar

    library, failed = Library(folder, create=True), False
    for file in files:
        try:
            run = adding.run_of(file)
            if (library.root / "reels" / f"{run}-00000").exists():
                print(printable(f"{file}: is already in the library."))
                continue
            with AudioFile(file) as audio, progress_bar(file.name, audio.stated_s) as advance:
                start_s = at.timestamp() if at else file.stat().st_mtime - (audio.stated_s or 0)
                adding.add(
                    library,
                    audio,
                    run,
                    loader.engine_for(file),
                    round(1000 * start_s),
                    bool(at),
                    station or file.stem,
                    advance,
                )
            print(printable(f"{file}: added."))
            if audio.fault:
                raise AirgistError(audio.fault)
        except (AirgistError, OSError) as error:
            complain(error)
            failed = True
    index_reels(library)
    raise typer.Exit(int(failed))

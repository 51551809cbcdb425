"""`airgist demo` plays a recording through the firmware, a pull and the page."""

import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from airgist.errors import AirgistError
from airgist.recognition.catalogue import DEFAULT_MODEL, obtain
from airgist_host.commands.box import pull_one
from airgist_host.commands.library import browse


def demo(
    file: Annotated[Path | None, Argument(help="What the radio plays. [default: a short bulletin]")] = None,
    opening: Annotated[bool, Option("--open/--no-open", help="Whether to start a browser.")] = True,
) -> None:
    """Try the whole box with no hardware: its display, a pull and the page. Nothing is kept."""
    if sys.platform != "linux":
        raise AirgistError("the firmware runs only on Linux. Here, try `airgist add FILE` and `airgist browse`.")
    source = file.absolute() if file else Path(str(files("airgist") / "box/speech.opus"))
    source.stat()  # a missing file is reported before any model is fetched
    obtain(DEFAULT_MODEL)
    with tempfile.TemporaryDirectory() as scratch:
        card, library = Path(scratch, "card"), Path(scratch, "library")
        options = ["--card", str(card), "--input", str(source), "--display", "terminal"]
        if subprocess.run([sys.executable, "-P", "-m", "airgist.box", "run", *options]).returncode:
            raise AirgistError(f"{source}: the box could not play it.")
        pull_one(library, str(card))
        browse(library, opening=opening)

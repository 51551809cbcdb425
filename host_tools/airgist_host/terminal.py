"""Results and progress as a person sees them. Words go in as `Text`, so none is read as markup."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from airgist.core.clock import to_seconds
from airgist_host.commands import printable
from airgist_host.recording import Recording
from airgist_host.result import Passage, Result

_LONG_S = 60  # anything shorter is done before a bar could be read
_QUIET_DBFS = -40
_CLIPPED = 0.005
_CONFIDENCE_STYLES = ((0.9, "green"), (0.75, "yellow"), (0.0, "red"))


@contextmanager
def progress_bar(name: str, total_s: float | None) -> Iterator[Callable[[float], None]]:
    if not sys.stderr.isatty() or (total_s and total_s < _LONG_S):
        yield lambda _: None
        return
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as progress:
        task = progress.add_task(escape(printable(name)), total=total_s)
        yield lambda done_s: progress.update(task, completed=done_s)


def show(result: Result) -> None:
    console = Console(highlight=False)
    console.width = min(console.width, 110)
    recording = result.recording
    console.print(Text.assemble((printable(str(recording.path)), "bold"), "  ", (_extent(recording), "dim")))
    for note in _notes(recording):
        console.print(Text(note, "yellow"))
    if result.keywords:
        console.print(Text.assemble(("Key words: ", "dim"), (printable(", ".join(result.keywords)), "cyan")))
    for story in result.stories:
        console.print()
        console.print(_passages(story.summary))
    console.print()


def clock(seconds: float) -> str:
    minutes, whole = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{whole:02}" if minutes >= 60 else f"{minutes}:{whole:02}"


def _extent(recording: Recording) -> str:
    words = f"{len(recording.transcript):,} words"
    return words if recording.n_samples is None else f"{clock(to_seconds(recording.n_samples))}, {words}"


def _notes(recording: Recording) -> Iterator[str]:
    if not len(recording.transcript):
        yield "No speech was heard."
    if recording.level_dbfs is not None and recording.level_dbfs < _QUIET_DBFS:
        yield f"The speech is very quiet ({recording.level_dbfs:.0f} dBFS). Turn the source up for fewer errors."
    if recording.clipped is not None and recording.clipped > _CLIPPED:
        yield f"The speech is clipped ({recording.clipped:.1%} of samples). Turn the source down for fewer errors."


def _passages(passages: list[Passage]) -> Table:
    table = Table.grid(padding=(0, 2))
    for passage in passages:
        cells = [Text("•" if passage.start is None else clock(passage.start), "dim", justify="right")]
        if passages[0].confidence is not None:
            sure = passage.confidence or 0.0
            style = next(style for least, style in _CONFIDENCE_STYLES if sure >= least)
            cells.append(Text(f"{sure:.0%}", style, justify="right"))
        table.add_row(*cells, Text(printable(passage.text), overflow="fold"))
    return table

"""Draws a progress bar on standard error, when a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from airgist_host.messages import printable

_LONG_S = 60  # anything shorter is done before a bar could be read


@contextmanager
def progress_bar(name: str, total_s: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the seconds done."""
    if not sys.stderr.isatty() or (total_s and total_s < _LONG_S):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as progress:
        task = progress.add_task(escape(printable(name)), total=total_s)
        yield lambda done_s: progress.update(task, completed=done_s)

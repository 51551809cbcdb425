"""The `airgist` command."""

import io
import os
import sys

import typer

from airgist.errors import AirgistError
from airgist_host.commands import add, box, demo, evaluate, export, library, models, summarize, train
from airgist_host.messages import complain

app = typer.Typer(
    help="Offline radio summaries: the sentences that matter and were heard right.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(summarize.summarize)
for command in (
    box.pull,
    library.browse,
    library.search,
    library.digest,
    export.export,
    add.add,
    box.status,
    box.config,
):
    app.command()(command)
app.command()(models.models)
app.add_typer(evaluate.app, name="evaluate")
app.command()(train.train)
app.command()(demo.demo)


def main() -> None:
    # numpy's matrices are small here; its own threads would only fight the recogniser's.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a letter is no reason to stop
    try:
        app(prog_name="airgist")
    except (AirgistError, OSError) as error:
        complain(error)
        sys.exit(1)

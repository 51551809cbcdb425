"""Results as a person sees them. Words go in as `Text`, so none is read as markup."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from airgist.core.text.words import UNKNOWN, UNTIMED
from airgist.core.units import to_seconds
from airgist_host.analysis import Passage, Result
from airgist_host.daily import Item, Place
from airgist_host.inputs.recording import Recording
from airgist_host.output.messages import printable

_MOST_PLACES = 6
_QUIET_DBFS = -40
_CLIPPED = 0.005
_CONFIDENCE_STYLES = ((0.9, "green"), (0.75, "yellow"), (0.0, "red"))


def show(result: Result) -> None:
    console, recording = _console(), result.recording
    console.print(Text.assemble((printable(str(recording.path)), "bold"), "  ", (_extent(recording), "dim")))
    for note in _notes(recording):
        console.print(Text(note, "yellow"))
    if result.keywords:
        console.print(Text.assemble(("Key words: ", "dim"), (printable(", ".join(result.keywords)), "cyan")))
    for story in result.stories:
        console.print()
        if len(result.stories) > 1:
            span = "" if story.start is None or story.end is None else f"  {clock(story.start)}–{clock(story.end)}"
            console.print(Text.assemble((printable(", ".join(story.keywords[:4])), "bold"), (span, "dim")))
        if story.summary:
            console.print(_passages([(Place("", passage.start), passage) for passage in story.summary]))
    console.print()


def show_digest(items: list[Item]) -> None:
    console = _console()
    several_files = len({place.file for item in items for place in item.heard}) > 1

    def where(file: str, start: float | None) -> Place:
        return Place(Path(file).stem if several_files else "", start)

    def heard(item: Item) -> str:
        places = [label for place in item.heard if (label := _label(where(*place)))]
        shown = places if len(places) <= _MOST_PLACES else [*places[: _MOST_PLACES - 2], "…", places[-1]]
        return (
            ("Heard " if len(item.heard) == 1 else f"Heard {len(item.heard)} times: ") + ", ".join(shown)
            if shown
            else ""
        )

    if not items:
        console.print("No stories were heard.")
    for item in (item for item in items if item.summary):
        console.print(Text(printable(", ".join(item.keywords)), "bold"), Text(heard(item), "dim"), sep="\n")
        console.print(
            _passages([(where(file, p.start), p) for file, p in item.summary + item.later], len(item.summary))
        )
        console.print()
    if rest := [item for item in items if not item.summary]:
        console.print(Text("Also heard", "bold"))
    for item in rest:
        console.print(Text.assemble(printable(", ".join(item.keywords)), "  ", (heard(item), "dim")))


def _console() -> Console:
    console = Console(highlight=False)
    console.width = min(console.width, 110)
    return console


def clock(seconds: float) -> str:
    minutes, whole = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{whole:02}" if minutes >= 60 else f"{minutes}:{whole:02}"


def _extent(recording: Recording) -> str:
    words = f"{len(recording.transcript):,} words"
    return words if recording.n_samples is None else f"{clock(to_seconds(recording.n_samples))}, {words}"


def _notes(recording: Recording) -> Iterator[str]:
    if unclear := [segment for segment in recording.segments if segment.unclear]:
        length = clock(to_seconds(sum(segment.end - segment.start for segment in unclear)))
        yield (
            f"{length} of speech, from {clock(to_seconds(unclear[0].start))}, gave no words that can be believed. "
            "If it is in another language, give --language."
        )
    elif not len(recording.transcript):
        yield "No speech was heard."
    if recording.chunks and recording.transcript.flags[0] & UNTIMED:
        yield "This model gives no word times. Each time is the start of the window that holds the sentence."
    if recording.chunks and len(recording.transcript) and recording.transcript.confidences[0] == UNKNOWN:
        yield "This model gives no posteriors, so there is no confidence, and wrong words cannot be avoided."
    if recording.level_dbfs is not None and recording.level_dbfs < _QUIET_DBFS:
        yield f"The speech is very quiet ({recording.level_dbfs:.0f} dBFS). Turn the source up for fewer errors."
    if recording.clipped is not None and recording.clipped > _CLIPPED:
        yield f"The speech is clipped ({recording.clipped:.1%} of samples). Turn the source down for fewer errors."


def _label(place: Place) -> str:
    return printable(f"{place.file} {'' if place.start is None else clock(place.start)}".strip())


def _passages(passages: list[tuple[Place, Passage]], later_from: int | None = None) -> Table:
    table = Table.grid(padding=(0, 2))
    any_confidence = any(passage.confidence is not None for _, passage in passages)
    for i, (place, passage) in enumerate(passages):
        sure = passage.confidence
        style = next(style for least, style in _CONFIDENCE_STYLES if (sure or 0.0) >= least)
        cells = [Text(_label(place) or "•", "dim", justify="right")]
        cells += [Text("" if sure is None else f"{sure:.0%}", style, justify="right")] * any_confidence
        lead_in = "Later: " if later_from is not None and i >= later_from else ""
        table.add_row(*cells, Text.assemble((lead_in, "magenta"), printable(passage.text), overflow="fold"))
    return table

"""`airgist export`."""

import json
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from airgist.core.units import SAMPLE_RATE
from airgist.errors import AirgistError
from airgist_host.commands.library import chosen_day, open_library
from airgist_host.commands.options import LibraryFolder

if TYPE_CHECKING:
    from airgist_host.library.library import Library

_TEXT = (".md", ".html", ".json", ".csv", ".srt", ".vtt")


def export(
    file: Annotated[
        Path, Argument(help="Its suffix chooses the form: " + ", ".join(_TEXT) + ", .mp3, .m4a, .opus, .flac or .wav.")
    ],
    day: Annotated[str | None, Option(metavar="DAY", help="[default: the latest]")] = None,
    start: Annotated[
        str | None, Option("--from", metavar="TIME", help="With --to, a span of the day, such as 07:00:30.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="TIME")] = None,
    station: Annotated[
        str, Option(metavar="NAME", help="For a clip or sentences, if several were recorded at once.")
    ] = "",
    folder: LibraryFolder = None,
) -> None:
    """Write a day's digest, its sentences, or a clip of its audio to a file."""
    from airgist_host.library.calendar import day_span
    from airgist_host.library.days import day_view
    from airgist_host.library.sound import clip
    from airgist_host.output.export import audio, text

    suffix = file.suffix.lower()
    if suffix not in (*_TEXT, *audio.CODECS):
        raise AirgistError(f"{file}: its name must end in one of {', '.join((*_TEXT, *audio.CODECS))}.")
    library = open_library(folder)
    chosen = chosen_day(library, day)
    span = day_span(chosen)
    if start or end:
        if not (start and end) or suffix in (".md", ".html"):
            raise AirgistError("--from and --to go together, and give a clip or sentences rather than a digest.")
        first_ms, last_ms = (round(1000 * datetime.combine(chosen, _time(given)).timestamp()) for given in (start, end))
        if last_ms <= first_ms:
            raise AirgistError("--to must be later in the day than --from.")
        span = first_ms, last_ms
    if suffix in audio.CODECS:
        blocks = (
            clip(library, *_place(library, *span, station))
            if start
            else audio.spoken_digest(library, day_view(library, chosen))
        )
        if (first := next(blocks, None)) is None:
            raise AirgistError(f"{chosen} has no digest with audio.")
        audio.save(file, (block for part in ([first], blocks) for block in part))
        return
    sentences = partial(_sentences, library, *span, station)
    content = {
        ".md": lambda: text.markdown(day_view(library, chosen)),
        ".html": lambda: text.page(day_view(library, chosen), partial(audio.data_address, library)),
        ".json": lambda: json.dumps(({} if start else day_view(library, chosen)) | {"sentences": sentences()}),
        ".csv": lambda: "\ufeff" + text.table(sentences()),  # the mark tells Excel that it is UTF-8
        ".srt": lambda: text.subtitles(sentences(), span[0], web=False),
        ".vtt": lambda: text.subtitles(sentences(), span[0], web=True),
    }[suffix]()
    file.write_bytes(content.encode())


def _time(given: str) -> time:
    try:
        return time(*map(int, given.replace(".", ":").split(":")[:3]))  # type: ignore[arg-type]
    except ValueError:
        raise AirgistError(f"{given!r} is not a time. Write it as 19:05 or 19:05:30.") from None


def _sentences(library: "Library", start_ms: int, end_ms: int, station: str) -> list[dict[str, Any]]:
    found = library.index.sentences_between(start_ms, end_ms)
    return [sentence._asdict() for sentence in found if station.casefold() in sentence.station.casefold()]


def _place(library: "Library", start_ms: int, end_ms: int, station: str) -> tuple[str, int, int]:
    from airgist.card.layout import origin_of
    from airgist_host.library.passages import moment

    places = {}
    for name, run, *_ in reversed(library.index.reels_between(start_ms + 1, end_ms)):
        origin = origin_of(name)
        when = moment(library, run, origin)
        if station.casefold() in when["station"].casefold():
            first, last = (max(0, origin + (ms - when["utc_ms"]) * SAMPLE_RATE // 1000) for ms in (start_ms, end_ms))
            places[run] = run, first, last
    if len(places) != 1:
        raise AirgistError(
            "that span has several recordings. Narrow it, or give --station."
            if places
            else "nothing was recorded then."
        )
    return places.popitem()[1]

"""Writes the digest as Markdown or HTML, and sentences as CSV or subtitles."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from airgist.card.digests import DigestEntry, DigestPlace, DigestQuote
from airgist.core.units import to_seconds
from airgist_host.library.calendar import local, shown
from airgist_host.library.rows import Sentence
from airgist_host.library.views.shapes import DayView
from airgist_host.messages import printable
from airgist_host.output.quotes import shown_quote, titled

TITLE = "Radio digest"
COLUMNS = ("time", "seconds", "station", "advert", "text")
PAGE_OPENING = (
    '<!doctype html><html lang="en"><meta charset="utf-8">\n'
    '<meta http-equiv="Content-Security-Policy" '
    """content="default-src 'none'; media-src data:; style-src 'unsafe-inline'">\n"""
    '<meta name="viewport" content="width=device-width">\n'
    f"<title>{TITLE}, "
)
_MOST_TIMES, _FIRST_TIMES = 8, 6  # a story aired more often is listed by its first times and its last
_STYLE = (
    "body{font:17px/1.5 Georgia,serif;max-width:42em;margin:2em auto;padding:0 1em;color-scheme:light dark}"
    "small,aside{font:14px system-ui;opacity:.75}audio{display:block;height:2em;margin:.3em 0}"
)


class Cue(NamedTuple):
    start_ms: int
    end_ms: int
    text: str


class Sound(NamedTuple):
    """Holds a quote's audio as the page embeds it."""

    address: str | None  # a data address; None if there is nothing to play
    fault: str | None  # what is wrong with it, such as "expired"


def _time(place: DigestPlace) -> str:
    return shown(place["utc_ms"], place["time_known"], "%H:%M")


def _airings(entry: DigestEntry) -> str:
    stations = ", ".join(dict.fromkeys(filter(None, (place["station"] for place in entry["heard"]))))
    times = [_time(place) for place in entry["heard"]]
    if len(times) > _MOST_TIMES:
        times = [*times[:_FIRST_TIMES], "…", times[-1]]
    return f"Heard {', '.join(times)} on {stations}" if stations else f"Heard {', '.join(times)}"


def _title(entry: DigestEntry) -> str:
    return titled(entry["headline"], entry["kind"])


def _text(quote: DigestQuote) -> str:
    return shown_quote(quote["text"], quote.get("doubtful", []))


def _quotes(entry: DigestEntry) -> list[tuple[str, DigestQuote]]:
    return [(_time(q), q) for q in entry["summary"]] + [(f"Later, {_time(q)}", q) for q in entry["later"]]


def markdown(view: DayView) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&#])", r"\\\1", printable(text))

    lines = [f"# {TITLE}, {view['day']}", *(f"> {plain(notice)}" for notice in view["notices"])]
    for entry in (entry for entry in view["stories"] if entry["summary"]):
        lines += [f"## {plain(_title(entry))}", f"*{plain(_airings(entry))}*"]
        lines.append("\n".join(f"- **{label}** {plain(_text(quote))}" for label, quote in _quotes(entry)))
    if rest := [entry for entry in view["stories"] if not entry["summary"]]:
        items = (f"- {plain(_title(entry))} ({plain(_airings(entry))})" for entry in rest)
        lines += ["## Also heard", "\n".join(items)]
    if not view["stories"]:
        lines.append("No stories were heard.")
    return "\n\n".join(lines) + "\n"


def page(view: DayView, sound_of: Callable[[DigestQuote], Sound]) -> str:
    """Return the digest as one file that holds each quote's audio."""
    parts = [
        f"{PAGE_OPENING}{view['day']}</title><style>{_STYLE}</style>",
        f"<h1>{TITLE}, {view['day']}</h1>",
        *(f"<aside>{html.escape(notice)}</aside>" for notice in view["notices"]),
    ]
    for entry in view["stories"]:
        tag = "h2" if entry["summary"] else "h4"
        parts.append(f"<{tag}>{html.escape(_title(entry))}</{tag}><small>{html.escape(_airings(entry))}</small>")
        for label, quote in _quotes(entry):
            sound = sound_of(quote)
            remark = f" <small>(audio {sound.fault})</small>" if sound.fault else ""
            player = f'<audio controls preload="none" src="{sound.address}"></audio>' if sound.address else ""
            parts.append(f"<p><small>{label}</small> {html.escape(_text(quote))}{remark}{player}</p>")
    return "\n".join(parts) + "\n"


def table(sentences: Iterable[Sentence]) -> str:
    out = io.StringIO()
    out.write("\ufeff")  # the mark tells Excel that it is UTF-8
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for s in sentences:
        when = local(s.utc_ms).astimezone().isoformat(timespec="seconds")
        writer.writerow([when, to_seconds(s.end - s.start), _cell(s.station), int(s.advert), _cell(s.text)])
    return out.getvalue()


def _cell(text: str) -> str:
    """Return text that a spreadsheet will not run as a formula."""
    return f"'{printable(text)}" if text.lstrip().startswith(("=", "+", "-", "@")) else printable(text)


def subtitles(cues: Iterable[Cue], web: bool) -> str:
    """Return WebVTT, or else SubRip."""

    def stamp(ms: int) -> str:
        return f"{ms // 3600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{'.' if web else ','}{ms % 1000:03}"

    blocks = ["WEBVTT\n"] if web else []
    for number, cue in enumerate(cues, 1):
        blocks.append(f"{number}\n{stamp(cue.start_ms)} --> {stamp(cue.end_ms)}\n{cue_text(cue.text, web)}\n")
    return "\n".join(blocks)


def cue_text(text: str, web: bool) -> str:
    """Escape a cue's words. SubRip has no escapes, so there the marks that could start a tag are replaced."""
    if web:
        return html.escape(printable(text), quote=False)
    return printable(text).translate(str.maketrans("<>{}", "\u2039\u203a()"))

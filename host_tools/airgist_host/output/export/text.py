"""The digest as Markdown or HTML, and a day's sentences as CSV or subtitles."""

import csv
import html
import io
import re
from collections.abc import Callable, Iterable
from typing import Any

from airgist.core.units import to_seconds
from airgist_host.library.calendar import local, shown
from airgist_host.output.messages import printable

Row = dict[str, Any]
_STYLE = (
    "body{font:17px/1.5 Georgia,serif;max-width:42em;margin:2em auto;padding:0 1em;color-scheme:light dark}"
    "small,aside{font:14px system-ui;opacity:.75}audio{display:block;height:2em;margin:.3em 0}"
)


def _time(place: Row) -> str:
    return shown(place["utc_ms"], place["time_known"], "%H:%M")


def _heard(entry: Row) -> str:
    stations = ", ".join(dict.fromkeys(filter(None, (place["station"] for place in entry["heard"]))))
    times = [_time(place) for place in entry["heard"]]
    return (
        "Heard "
        + ", ".join(times if len(times) < 9 else [*times[:6], "…", times[-1]])
        + f" on {stations}" * bool(stations)
    )


def _quotes(entry: Row) -> list[tuple[str, Row]]:
    return [(_time(q), q) for q in entry["summary"]] + [(f"Later, {_time(q)}", q) for q in entry["later"]]


def markdown(view: Row) -> str:
    def plain(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|~&#])", r"\\\1", printable(text))

    lines = [f"# Radio digest, {view['day']}", *(f"> {plain(notice)}" for notice in view["notices"])]
    for entry in (entry for entry in view["stories"] if entry["summary"]):
        lines += [f"## {plain(', '.join(entry['keywords']))}", f"*{plain(_heard(entry))}*"]
        lines.append("\n".join(f"- **{label}** {plain(quote['text'])}" for label, quote in _quotes(entry)))
    if rest := [entry for entry in view["stories"] if not entry["summary"]]:
        lines += ["## Also heard", "\n".join(f"- {plain(', '.join(e['keywords']))} ({plain(_heard(e))})" for e in rest)]
    return "\n\n".join(lines + ["No stories were heard."] * (not view["stories"])) + "\n"


def page(view: Row, clip_address: Callable[[Row], str | None]) -> str:
    """One file. `clip_address` gives a quote's audio as a data address, or None if it has expired."""
    policy = "default-src 'none'; media-src data:; style-src 'unsafe-inline'"
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>Radio digest, {view['day']}</title><style>{_STYLE}</style>",
        f"<h1>Radio digest, {view['day']}</h1>",
        *(f"<aside>{html.escape(notice)}</aside>" for notice in view["notices"]),
    ]
    for entry in view["stories"]:
        tag = "h2" if entry["summary"] else "h4"
        parts.append(
            f"<{tag}>{html.escape(', '.join(entry['keywords']))}</{tag}><small>{html.escape(_heard(entry))}</small>"
        )
        for label, quote in _quotes(entry):
            address = clip_address(quote)
            sound = (
                f'<audio controls preload="none" src="{address}"></audio>'
                if address
                else " <small>(audio expired)</small>"
            )
            parts.append(f"<p><small>{label}</small> {html.escape(quote['text'])}{sound}</p>")
    return "\n".join(parts) + "\n"


def table(sentences: Iterable[Row]) -> str:
    def cell(text: str) -> str:
        """A spreadsheet would run a cell that starts like a formula."""
        return "'" * text.lstrip().startswith(("=", "+", "-", "@")) + printable(text)

    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["time", "seconds", "station", "advert", "text"])
    for s in sentences:
        when = local(s["utc_ms"]).astimezone().isoformat(timespec="seconds")
        writer.writerow(
            [when, to_seconds(s["end"] - s["start"]), cell(s["station"]), int(s["advert"]), cell(s["text"])]
        )
    return out.getvalue()


def subtitles(sentences: Iterable[Row], origin_ms: int, web: bool) -> str:
    """WebVTT, or else SubRip, which has no escapes: there, marks that could start a tag are replaced."""

    def stamp(ms: int) -> str:
        return f"{ms // 3600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{'.' if web else ','}{ms % 1000:03}"

    cues = ["WEBVTT\n"] * web
    for number, s in enumerate(sentences, 1):
        start_ms, text = max(0, s["utc_ms"] - origin_ms), printable(s["text"])
        text = html.escape(text, quote=False) if web else text.translate(str.maketrans("<>{}", "\u2039\u203a()"))
        end_ms = start_ms + round(1000 * to_seconds(s["end"] - s["start"]))
        cues.append(f"{number}\n{stamp(start_ms)} --> {stamp(end_ms)}\n{text}\n")
    return "\n".join(cues)

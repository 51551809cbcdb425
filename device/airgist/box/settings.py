"""Reads the settings file, and falls back on the last good one after a mistake."""

import difflib
import io
import re
import tomllib
import unicodedata
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from airgist.analysis.ranking.ranker import METHODS
from airgist.card.layout import Card
from airgist.drivers.source import SOUND_CARD, STREAM, kind_of
from airgist.errors import AirgistError
from airgist.lexicon.languages import DETECT, LANGUAGES, language_code
from airgist.recognition.catalogue import MODELS, for_language, model_folder

TEMPLATE = Path(__file__).with_name("settings.toml")  # which also holds the defaults
_MOST_BYTES = 100_000
_MOST_WATCHED = 500
_MOST_KEEP_DAYS = 3650
_CHOICES = ("model", "language", "method", "display")
_HOURS = re.compile(r"\s*([01]?\d|2[0-4])(?:[:.]([0-5]\d))?\s*[-–]\s*([01]?\d|2[0-4])(?:[:.]([0-5]\d))?\s*")

_NOON = 12


class Settings(NamedTuple):
    input: str
    command_rate: int
    station: str
    time_zone: str
    hours: list[str]
    model: str
    language: str
    refine: bool
    method: str
    per_minute: float
    watch: list[str]
    watch_command: list[str]
    keep_days: float
    display: str

    def recogniser(self, model: str | None = None) -> tuple[str, str | None]:
        """Return the model to open, and its language. `model` overrides the settings'."""
        return for_language(model or self.model, language := language_code(self.language)), language

    def local(self, utc_ms: int) -> datetime:
        return datetime.fromtimestamp(utc_ms / 1000, ZoneInfo(self.time_zone) if self.time_zone else None)

    def records_at(self, utc_ms: int) -> bool:
        now = self.local(utc_ms)
        for parts in filter(None, map(_HOURS.fullmatch, self.hours)):
            start, end = (60 * int(parts[i]) + int(parts[i + 1] or 0) for i in (1, 3))
            if (60 * now.hour + now.minute - start) % 1440 < ((end - start) % 1440 or 1440):
                return True
        return not self.hours


class _AmbiguousHours(AirgistError):
    """The file's only mistake is hours that can be read in two ways. `usable` is the rest, recording always."""

    def __init__(self, message: str, usable: Settings) -> None:
        super().__init__(message)
        self.usable = usable


def _ambiguity(span: str) -> str | None:
    """Say how to write a span such as "9-5", which may end in the afternoon or the next morning."""
    parts = _HOURS.fullmatch(span)
    assert parts
    start, end = ((int(parts[i]), int(parts[i + 1] or 0)) for i in (1, 3))
    if start < end or start[0] > _NOON or parts[3].startswith("0") or start[0] == 0:
        return None
    first, last = (f"{hour:02}:{minute:02}" for hour, minute in (start, end))
    by_day = f"{first}-{end[0] % _NOON + _NOON}:{end[1]:02}"
    overnight = f'"{first}-{last}"' if last.startswith("0") else f'"{first}-24:00", "00:00-{last}"'
    return f'"{span}" can be read in two ways. Write "{by_day}", or to run overnight {overnight}'


def _is_zone(name: str) -> bool:
    try:
        return not name or bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


def _between(least: float, most: float) -> tuple[Callable[[Any], bool], str]:
    return lambda value: least <= value <= most, f"from {least:g} to {most:g}"


_CHECKS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "command_rate": (
        lambda rate: isinstance(rate, int) and 8000 <= rate <= 384_000,
        "a whole number from 8000 to 384000",
    ),
    "time_zone": (_is_zone, 'a zone such as "Europe/London"'),
    "hours": (lambda spans: all(map(_HOURS.fullmatch, spans)), 'like ["06:00-22:00"]'),
    "model": (
        lambda name: name in MODELS or Path(name).is_absolute(),
        f"{', '.join(MODELS)}, or a folder's whole path",
    ),
    "language": (lambda code: code in (DETECT, *LANGUAGES), f"{DETECT}, or one of {', '.join(LANGUAGES)}"),
    "method": (METHODS.__contains__, f"one of {', '.join(METHODS)}"),
    "per_minute": _between(0.01, 10),
    "watch": (lambda phrases: len(phrases) <= _MOST_WATCHED, f"at most {_MOST_WATCHED} phrases"),
    "keep_days": _between(0, _MOST_KEEP_DAYS),
    "display": (("ssd1306", "sh1106", "none").__contains__, "ssd1306, sh1106 or none"),
}


def parse_settings(data: bytes) -> Settings:
    """Return the settings of a file. An error starts with the line of the mistake."""
    values = tomllib.loads(TEMPLATE.read_text())
    if not data.strip(b"\0 \r\n"):
        raise AirgistError("line 1: the file is empty, as a failed save leaves it.")
    if len(data) > _MOST_BYTES:
        raise AirgistError(f"line 1: the file is over the limit of {_MOST_BYTES // 1000} KB.")
    try:
        text = _text_of(data)
        given = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise AirgistError(f"line {len(data[: error.start + 1].splitlines())}: save the file as UTF-8.") from error
    except RecursionError as error:
        raise AirgistError("line 1: the file has lists within lists.") from error
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        line = re.search(r"\d+", where)
        number = int(line[0]) if line else len(text.splitlines())
        has_curly_quotes = any(c in "“”‘’" for c in "".join(text.splitlines()[number - 1 : number]))
        hint = ' Use straight quotes: "like this".' if has_curly_quotes else ""
        raise AirgistError(f"line {number}: {problem}.{hint}") from error
    for key, value in given.items():
        name = key.lower().replace("-", "_")
        if name in _CHOICES and isinstance(value, str) and not Path(value).is_absolute():
            value = value.strip().lower()
        if wrong := _mistake(name, value, values):
            raise AirgistError(f"line {_line_of(key, text)}: {key} {wrong}.")
        values[name] = value
    settings = Settings(**values)
    if wrong := next(filter(None, map(_ambiguity, settings.hours)), None):
        raise _AmbiguousHours(f"line {_line_of('hours', text)}: hours {wrong}.", settings._replace(hours=[]))
    return settings


def _line_of(key: str, text: str) -> int:
    starts = (line.lstrip(" \t[\"'").lower().startswith(key.lower()) for line in text.splitlines())
    return next((number for number, found in enumerate(starts, 1) if found), 1)


def _usable_settings(data: bytes) -> tuple[Settings, str]:
    """Return the settings of a file, and any mistake that leaves them usable."""
    try:
        return parse_settings(data), ""
    except _AmbiguousHours as error:
        return error.usable, f"Settings, {error} Until then the box records all day."


def _text_of(data: bytes) -> str:
    """Decode the file with plain spaces, letters and line ends, whatever editor saved it."""
    return unicodedata.normalize("NFKC", io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read())


def _mistake(name: str, value: Any, defaults: dict[str, Any]) -> str | None:
    if name not in defaults:
        return "is not a setting" + "".join(f"; try {near}" for near in difflib.get_close_matches(name, defaults, 1))
    if isinstance(defaults[name], list):
        if not (isinstance(value, list) and all(isinstance(item, str) for item in value)):
            return 'must be a list like ["one", "two"]'
    elif isinstance(defaults[name], str):
        if not isinstance(value, str):
            return "must be in quotes"
    elif isinstance(defaults[name], bool):
        if not isinstance(value, bool):
            return "must be true or false, without quotes"
    elif type(value) not in (int, float):
        return "must be a number, without quotes"
    check, wanted = _CHECKS.get(name, (lambda _: True, ""))
    return None if check(value) else f"must be {wanted}"


def load_settings(card: Card) -> tuple[Settings, str]:
    """Return the settings to use, and what is wrong with the file, if anything is."""
    mistake = ""
    for path in (card.settings, card.good_settings):
        try:
            settings, ambiguity = _usable_settings(path.read_bytes())
            return settings, mistake or ambiguity
        except AirgistError as error:
            mistake = mistake or f"Settings, {error}"
        except OSError:
            continue
    defaults = parse_settings(TEMPLATE.read_bytes())
    # The file that cannot be read may ask for audio to be kept longer.
    return defaults._replace(keep_days=_MOST_KEEP_DAYS) if mistake else defaults, mistake


def wrong_rate_advice(measured_rate: int) -> str:
    return f"The command gives {measured_rate} samples a second. Set command_rate = {measured_rate}."


def keep_settings(card: Card) -> None:
    """Give a new card its file, and copy a good file to fall back on."""
    last_good = card.good_settings.read_bytes() if card.good_settings.exists() else None
    if not card.settings.exists():
        card.disk.seal(card.settings, last_good or TEMPLATE.read_bytes())
    if (data := card.settings.read_bytes()) != last_good:
        try:
            _usable_settings(data)
        except AirgistError:
            return
        card.disk.seal(card.good_settings, data)


def change_settings(card: Card, changes: dict[str, Any]) -> None:
    """Change settings for the link, which may set nothing that runs a command or names a file. Comments are kept."""
    import tomlkit

    for name, value in changes.items():
        if name not in Settings._fields:
            raise AirgistError(f"{name} is not a setting.")
        is_local_input = name == "input" and (
            kind_of(value) not in (SOUND_CARD, STREAM) or value.lower().startswith("file:")
        )
        if name == "watch_command" or is_local_input or (name == "model" and value not in MODELS):
            raise AirgistError(f"{name} can be set to that only on the box itself, in {card.settings}.")
    stored = (card.settings if card.settings.exists() else TEMPLATE).read_bytes()
    try:
        _usable_settings(stored)
    except AirgistError as error:
        raise AirgistError(f"Settings, {error} Correct that on the box first.") from error
    document = tomlkit.parse(_text_of(stored))
    spellings = {key.lower().replace("-", "_"): key for key in document}
    document.update({spellings.get(name, name): value for name, value in changes.items()})
    data = tomlkit.dumps(document).encode()
    settings = parse_settings(data) if "hours" in changes else _usable_settings(data)[0]
    model = settings.recogniser()[0]
    if changes.keys() & {"model", "language"} and not model_folder(model).exists():
        raise AirgistError(f"that needs the model {model}, which is not installed on the box.")
    card.disk.seal(card.settings, data)

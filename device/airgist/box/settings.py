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
_CHOICES = ("model", "language", "method", "display")
_HOURS = re.compile(r"\s*([01]?\d|2[0-4])(?:[:.]([0-5]\d))?\s*[-–]\s*([01]?\d|2[0-4])(?:[:.]([0-5]\d))?\s*")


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
        """The model to open, and its language. `model` overrides the settings'."""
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
    "keep_days": _between(0, 3650),
    "display": (("ssd1306", "sh1106", "none").__contains__, "ssd1306, sh1106 or none"),
}


def parse_settings(data: bytes) -> Settings:
    """An error starts with the line of the mistake."""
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
        hint = ' Use straight quotes: "like this".' * any(
            c in "“”‘’" for c in "".join(text.splitlines()[number - 1 : number])
        )
        raise AirgistError(f"line {number}: {problem}.{hint}") from error
    for key, value in given.items():
        name = key.lower().replace("-", "_")
        if name in _CHOICES and isinstance(value, str) and not Path(value).is_absolute():
            value = value.strip().lower()
        if wrong := _mistake(name, value, values):
            lines = (n for n, line in enumerate(text.splitlines(), 1) if line.lstrip(" \t[\"'").startswith(key))
            raise AirgistError(f"line {next(lines, 1)}: {key} {wrong}.")
        values[name] = value
    return Settings(**values)


def _text_of(data: bytes) -> str:
    """With plain spaces, letters and line ends, whatever editor saved it."""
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
    """The settings to use, and what is wrong with the file, if anything is."""
    mistake = ""
    for path in (card.settings, card.good_settings):
        try:
            return parse_settings(path.read_bytes()), mistake
        except AirgistError as error:
            mistake = mistake or f"Settings, {error}"
        except OSError:
            continue
    return parse_settings(TEMPLATE.read_bytes()), mistake


def keep_settings(card: Card) -> None:
    """Give a new card its file, and copy a good file to fall back on."""
    last_good = card.good_settings.read_bytes() if card.good_settings.exists() else None
    if not card.settings.exists():
        card.disk.seal(card.settings, last_good or TEMPLATE.read_bytes())
    if (data := card.settings.read_bytes()) != last_good:
        try:
            parse_settings(data)
        except AirgistError:
            return
        card.disk.seal(card.good_settings, data)


def change_settings(card: Card, changes: dict[str, Any]) -> None:
    """For the link, which may change nothing that runs a command or names a file. Comments are kept."""
    import tomlkit

    for name, value in changes.items():
        if name not in Settings._fields:
            raise AirgistError(f"{name} is not a setting.")
        is_local_input = name == "input" and (
            kind_of(value) not in (SOUND_CARD, STREAM) or value.lower().startswith("file:")
        )
        if name == "watch_command" or is_local_input or (name == "model" and value not in MODELS):
            raise AirgistError(f"{name} can be set to that only on the box itself, in {card.settings}.")
    if mistake := load_settings(card)[1]:
        raise AirgistError(f"{mistake} Correct that on the box first.")
    document = tomlkit.parse(_text_of((card.settings if card.settings.exists() else TEMPLATE).read_bytes()))
    spellings = {key.lower().replace("-", "_"): key for key in document}
    document.update({spellings.get(name, name): value for name, value in changes.items()})
    data = tomlkit.dumps(document).encode()
    model = parse_settings(data).recogniser()[0]
    if changes.keys() & {"model", "language"} and not model_folder(model).exists():
        raise AirgistError(f"that needs the model {model}, which is not installed on the box.")
    card.disk.seal(card.settings, data)

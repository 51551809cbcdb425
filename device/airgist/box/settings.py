"""Reads the settings file, and falls back on the last good one after a mistake."""

import difflib
import io
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from voluptuous import Invalid, Schema

from airgist.analysis.ranking.ranker import WITH_SCIPY
from airgist.box.hours import TimeOfDay, ambiguity, parse_hours
from airgist.box.settings_rules import MOST_KEEP_DAYS, RULES
from airgist.card.layout import Card
from airgist.drivers.source import SOUND_CARD, STREAM, kind_of
from airgist.errors import AirgistError
from airgist.lexicon.languages import language_code
from airgist.recognition.catalogue import MODELS, for_language, model_folder

TEMPLATE = Path(__file__).with_name("settings.toml")  # which also holds the defaults
_MOST_BYTES = 100_000
_STAND_IN_METHOD = "gist"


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
        return not self.hours or any(parse_hours(span).holds(TimeOfDay(now.hour, now.minute)) for span in self.hours)


class _Flaw(NamedTuple):
    """A mistake that leaves the rest of the file usable."""

    name: str
    message: str
    meanwhile: str  # what the box does until it is corrected


def parse_settings(data: bytes) -> Settings:
    """Return the settings of a file. An error starts with the line of the mistake."""
    settings, flaws = _without_flaws(data)
    if flaws:
        raise AirgistError(flaws[0].message)
    return settings


def settings_as_written(data: bytes) -> Settings:
    """Return what the file asks for, whether or not this box can do it."""
    values, text = tomllib.loads(TEMPLATE.read_text()), _text_of(data)
    for key, value in _table_of(text).items():
        name = _name_of(key)
        if name not in RULES:
            hint = "".join(f"; try {near}" for near in difflib.get_close_matches(name, RULES, 1))
            raise AirgistError(f"line {_line_of(key, text)}: {key} is not a setting{hint}.")
        try:
            values[name] = Schema(RULES[name])(value)
        except Invalid as error:
            raise AirgistError(f"line {_line_of(key, text)}: {key} must be {error.msg}.") from error
    return Settings(**values)


def _without_flaws(data: bytes) -> tuple[Settings, list[_Flaw]]:
    """Return the settings with a safe value in place of each flawed one, and the flaws."""
    settings, flaws = settings_as_written(data), list[_Flaw]()

    def note(name: str, problem: str, meanwhile: str) -> None:
        flaws.append(_Flaw(name, f"line {_line_of(name, _text_of(data))}: {name} {problem}.", meanwhile))

    if problem := next(filter(None, map(ambiguity, settings.hours)), None):
        note("hours", problem, "records all day")
        settings = settings._replace(hours=[])
    if settings.method in WITH_SCIPY and not find_spec("scipy"):
        problem = f"{settings.method} needs scipy. Run the box's installer again, with --with scipy"
        note("method", problem, f"uses {_STAND_IN_METHOD}")
        settings = settings._replace(method=_STAND_IN_METHOD)
    return settings, flaws


def _text_of(data: bytes) -> str:
    """Decode the file with plain spaces, letters and line ends, whatever editor saved it."""
    if not data.strip(b"\0 \r\n"):
        raise AirgistError("line 1: the file is empty, as a failed save leaves it.")
    if len(data) > _MOST_BYTES:
        raise AirgistError(f"line 1: the file is over the limit of {_MOST_BYTES // 1000} KB.")
    try:
        return unicodedata.normalize("NFKC", io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read())
    except UnicodeDecodeError as error:
        raise AirgistError(f"line {len(data[: error.start + 1].splitlines())}: save the file as UTF-8.") from error


def _table_of(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text)
    except RecursionError as error:
        raise AirgistError("line 1: the file has lists within lists.") from error
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).partition(" (at ")
        line = re.search(r"\d+", where)
        number = int(line[0]) if line else len(text.splitlines())
        has_curly_quotes = any(c in "“”‘’" for c in "".join(text.splitlines()[number - 1 : number]))
        hint = ' Use straight quotes: "like this".' if has_curly_quotes else ""
        raise AirgistError(f"line {number}: {problem}.{hint}") from error


def _name_of(key: str) -> str:
    return key.lower().replace("-", "_")


def _line_of(key: str, text: str) -> int:
    starts = (line.lstrip(" \t[\"'").lower().startswith(key.lower()) for line in text.splitlines())
    return next((number for number, found in enumerate(starts, 1) if found), 1)


def load_settings(card: Card) -> tuple[Settings, str]:
    """Return the settings to use, and what is wrong with the file, if anything is."""
    mistake = ""
    for path in (card.settings, card.good_settings):
        try:
            settings, flaws = _without_flaws(path.read_bytes())
            notices = (f"Settings, {flaw.message} Until then the box {flaw.meanwhile}." for flaw in flaws)
            return settings, mistake or " ".join(notices)
        except AirgistError as error:
            mistake = mistake or f"Settings, {error}"
        except OSError:
            continue
    defaults = parse_settings(TEMPLATE.read_bytes())
    # The file that cannot be read may ask for audio to be kept longer.
    return defaults._replace(keep_days=MOST_KEEP_DAYS) if mistake else defaults, mistake


def wrong_rate_advice(measured_rate: int) -> str:
    return f"The command gives {measured_rate} samples a second. Set command_rate = {measured_rate}."


def keep_settings(card: Card) -> None:
    """Give a new card its file, and copy a good file to fall back on."""
    last_good = card.good_settings.read_bytes() if card.good_settings.exists() else None
    if not card.settings.exists():
        card.disk.seal(card.settings, last_good or TEMPLATE.read_bytes())
    if (data := card.settings.read_bytes()) != last_good:
        try:
            settings_as_written(data)
        except AirgistError:
            return
        card.disk.seal(card.good_settings, data)


def change_settings(card: Card, changes: Mapping[str, object]) -> None:
    """Change settings for the link, which may set nothing that runs a command or names a file. Comments are kept."""
    import tomlkit

    for name, value in changes.items():
        if name not in Settings._fields:
            raise AirgistError(f"{name} is not a setting.")
        if _runs_or_names_a_file(name, value):
            raise AirgistError(f"{name} can be set to that only on the box itself, in {card.settings}.")
    stored = (card.settings if card.settings.exists() else TEMPLATE).read_bytes()
    try:
        settings_as_written(stored)
    except AirgistError as error:
        raise AirgistError(f"Settings, {error} Correct that on the box first.") from error
    document = tomlkit.parse(_text_of(stored))
    spellings = {_name_of(key): key for key in document}
    document.update({spellings.get(name, name): value for name, value in changes.items()})
    data = tomlkit.dumps(document).encode()
    settings, flaws = _without_flaws(data)
    for flaw in flaws:
        if flaw.name in changes:
            raise AirgistError(flaw.message)
    model = settings.recogniser()[0]
    if changes.keys() & {"model", "language"} and not model_folder(model).exists():
        raise AirgistError(f"that needs the model {model}, which is not installed on the box.")
    card.disk.seal(card.settings, data)


def _runs_or_names_a_file(name: str, value: object) -> bool:
    if name == "input" and isinstance(value, str):
        return kind_of(value) not in (SOUND_CARD, STREAM) or value.lower().startswith("file:")
    return name == "watch_command" or (name == "model" and str(value) not in MODELS)

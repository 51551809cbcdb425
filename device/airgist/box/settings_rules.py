"""What each setting may be, and what to say when it is not."""

from pathlib import Path
from zoneinfo import ZoneInfo

from voluptuous import All, In, Length, Msg, Range, truth

from airgist.analysis.ranking.ranker import METHODS
from airgist.box.hours import parse_hours
from airgist.lexicon.languages import DETECT, LANGUAGES
from airgist.recognition.catalogue import MODELS

MOST_KEEP_DAYS = 3650
_MOST_WATCHED = 500


def _is_zone(name: str) -> bool:
    try:
        return not name or bool(ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        return False


def _is_model(name: str) -> bool:
    return name in MODELS or Path(name).is_absolute()


def _plain_choice(name: str) -> str:
    return name if Path(name).is_absolute() else name.strip().lower()


def _number(least: float, most: float) -> All:
    return All(_NUMBER, Range(least, most, msg=f"from {least:g} to {most:g}"))


_TEXT = Msg(str, "in quotes")
_CHOICE = All(_TEXT, _plain_choice)
_TEXTS = Msg([str], 'a list like ["one", "two"]')
_NUMBER = Msg(truth(lambda value: type(value) in (int, float)), "a number, without quotes")  # `true` is not 1

# Each message follows "must be".
RULES = {
    "input": _TEXT,
    "command_rate": All(_NUMBER, Msg(All(int, Range(8000, 384_000)), "a whole number from 8000 to 384000")),
    "station": _TEXT,
    "time_zone": All(_TEXT, Msg(truth(_is_zone), 'a zone such as "Europe/London"')),
    "hours": All(_TEXTS, Msg([truth(parse_hours)], 'like ["06:00-22:00"]')),
    "model": All(_CHOICE, Msg(truth(_is_model), f"{', '.join(MODELS)}, or a folder's whole path")),
    "language": All(_CHOICE, In((DETECT, *LANGUAGES), f"{DETECT}, or one of {', '.join(LANGUAGES)}")),
    "refine": Msg(bool, "true or false, without quotes"),
    "method": All(_CHOICE, In(METHODS, f"one of {', '.join(METHODS)}")),
    "per_minute": _number(0.01, 10),
    "watch": All(_TEXTS, Length(max=_MOST_WATCHED, msg=f"at most {_MOST_WATCHED} phrases")),
    "watch_command": _TEXTS,
    "keep_days": _number(0, MOST_KEEP_DAYS),
    "display": All(_CHOICE, In(("ssd1306", "sh1106", "none"), "ssd1306, sh1106 or none")),
}

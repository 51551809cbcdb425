"""Lists the ways in which a phrase may be written and still be the same: joined, split, or letter by letter."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile, zip_longest

from airgist.core.text.words import bare
from airgist.lexicon.english import FUNCTION_WORDS
from airgist.lexicon.matching.parts import CURRENCIES, SCALES, Part, parts_of, term_of
from airgist.lexicon.words import stem_of, word_frequencies

Form = tuple[str, ...]  # terms

_MOST_FORMS = 48
_SHORTEST_HALF = 3  # letters, unless it is listed
_MOST_INITIALS = 5
_LONGEST_COMPOUND = 30  # letters
_OPENERS = {"e", "x", "t", "co", "ex", "re", "wi", "on", "up", "per", "off", "out", "over", "under", "down", "back"}
_CLOSERS = {"fi", "up", "off", "out", "over", "down", "back", "away"}
_NAME_ENDINGS = {"man", "men", "son", "ton"}  # Goodman is no good man
_MONTHS = [
    term_of(month)
    for month in "january february march april may june july august september october november december".split()  # noqa: SIM905
]
_PARTICLES = {"de", "di", "du", "la", "le", "mc", "mac", "o"}  # that open a surname
_TITLES = {"dr": "doctor", "st": "saint", "mt": "mount", "ft": "fort"}
_TITLES |= {long: short for short, long in _TITLES.items()}
_HUMPS = re.compile("([A-Z][a-z]+|O(?=['’]))['’]?([A-Z][a-z]+)")  # "YouTube", "O'Brien"
_TIME = re.compile(r"([01]?\d|2[0-3])[.:]([0-5]\d)")
_HOUR = re.compile(r"[01]?\d|2[0-4]")
_NO_MINUTES = "00"
_ON_THE_HOUR = (_NO_MINUTES, term_of("o'clock"))
_TIMES_OF_DAY = "am, pm, a m, p m, o clock, in the morning, in the afternoon, in the evening, at night"
# After a number, each of these makes it a time.
_HOUR_ENDINGS: list[Form] = [(term,) for term in _ON_THE_HOUR]
_HOUR_ENDINGS += [tuple(map(term_of, words.split())) for words in _TIMES_OF_DAY.split(",")]
_FEWEST_DIGITS, _FEWEST_TO_DIAL, _MOST_TO_DIAL = 3, 7, 12  # of a number that is read out digit by digit
_LAST_PLAIN_ORDINAL = 12  # "third" is seldom written 3, but "twenty-first" is often written 21


def forms_of(texts: list[str]) -> list[Form]:
    """Return the forms of a phrase's words, the plainest first. There are none if it has no letters or digits."""
    parts = parts_of(texts)
    onward: dict[int, list[Form]] = {len(parts): [()]}  # the forms of the parts from each on
    for i in reversed(range(len(parts))):
        ways = ([way + rest for rest in onward[stop]] for way, stop in _choices(parts, i, texts))
        # Each way has its turn, so that a long phrase keeps some forms of every part.
        in_turn = filter(None, chain.from_iterable(zip_longest(*ways)))
        onward[i] = list(islice(dict.fromkeys(in_turn), _MOST_FORMS))
    return onward[0] if parts else []


def _choices(parts: list[Part], i: int, texts: list[str]) -> Iterator[tuple[Form, int]]:
    """Yield each way to write one part or more from the i-th on, and the stop of those parts."""
    part, text = parts[i], texts[parts[i].first]
    yield (part.term,), i + 1
    if part.spelling in CURRENCIES and parts[i - 1].term not in SCALES:
        yield from (((scale, part.term), i + 1) for scale in SCALES)
    elif part.term[0].isdigit():
        yield from ((way, i + 1) for way in _dates(parts, i))
        yield from _times(parts, i, text)
        yield from _hours(parts, i)
        yield from _digits(parts, i, text)
    elif part.spelling in _TITLES and i + 1 < len(parts):
        yield (term_of(_TITLES[part.spelling]),), i + 1
    elif humps := _HUMPS.fullmatch(bare(text)):
        yield tuple(map(term_of, humps.groups())), i + 1
    elif part.spelling in _PARTICLES and i + 1 < len(parts) and texts[parts[i + 1].first].istitle():
        yield (term_of(part.spelling.title() + parts[i + 1].spelling),), i + 2
    if part.spelling.isalpha() and len(part.spelling) <= _LONGEST_COMPOUND:
        if text.islower():  # whoever types no capitals may mean them
            yield from (((term_of(cased),), i + 1) for cased in (part.spelling.upper(), part.spelling.title()))
        if 1 < len(part.spelling) <= _MOST_INITIALS and (text.isupper() or part.spelling not in word_frequencies()):
            yield tuple(part.spelling), i + 1
        yield from ((halves, i + 1) for halves in _halves(part.spelling, is_name=not text.islower()))
        yield from _joined(parts, i)


def _dates(parts: list[Part], i: int) -> Iterator[Form]:
    """Yield a cardinal for an ordinal and the reverse, where either may be written."""
    figures = parts[i].term.removesuffix("th")
    is_dated = any(part.term in _MONTHS for part in parts[max(0, i - 2) : i + 3])
    if figures == parts[i].term:
        if is_dated:
            yield (figures + "th",)
    elif is_dated or (figures.isdecimal() and float(figures) > _LAST_PLAIN_ORDINAL):
        yield (figures,)


def _times(parts: list[Part], i: int, text: str) -> Iterator[tuple[Form, int]]:
    """Yield 7:05, 7.05 and "seven oh five", which reads as 705, for each other. But 1.25 is never 125."""
    term, is_said = parts[i].term, parts[i].spelling.isalpha()
    is_said_in_pairs = is_said and not re.search("hundred|thousand", parts[i].spelling)
    if time := _TIME.fullmatch(f"{term[:-2]}:{term[-2:]}" if is_said_in_pairs else term):
        yield from ((way, i + 1) for way in (time.groups(), (".".join(time.groups()),)))
    time = _TIME.fullmatch(":".join(part.term for part in parts[i : i + 2]))
    if time and ":" in time[0] and time[2] != _NO_MINUTES and (is_said or time[0] in text):
        yield from (((mark.join(time.groups()),), i + 2) for mark in (".", ""))


def _hours(parts: list[Part], i: int) -> Iterator[tuple[Form, int]]:
    """Yield the ways to give 7:00 or "seven o'clock". A bare seven is one only if the words after it make it a time."""
    if not _HOUR.fullmatch(parts[i].term) or i + 1 == len(parts):
        return
    hour = int(parts[i].term)
    if parts[i + 1].term in _ON_THE_HOUR:
        yield from (((str(hour), *ending), i + 2) for ending in _HOUR_ENDINGS)
        yield (f"{hour:02}", _NO_MINUTES), i + 2
        if any(ending == tuple(part.term for part in parts[i + 2 : i + 2 + len(ending)]) for ending in _HOUR_ENDINGS):
            yield (str(hour),), i + 2
    elif not parts[i + 1].term[0].isdigit():  # "7 pm" finds 7:00 pm
        yield (parts[i].term, _NO_MINUTES), i + 1


def _digits(parts: list[Part], i: int, text: str) -> Iterator[tuple[Form, int]]:
    """Yield a number digit by digit, and as one the digits or the groups of one that is dialled."""
    if parts[i].spelling.isdecimal() and _FEWEST_DIGITS <= len(parts[i].spelling) <= _MOST_TO_DIAL:
        yield tuple(parts[i].spelling), i + 1
    run = [part.term for part in takewhile(lambda part: part.term.isdecimal(), parts[i : i + _MOST_TO_DIAL])]
    whole, stop = "".join(run), i + len(run)
    are_digits = len(run) == len(whole) >= _FEWEST_DIGITS
    if are_digits or ("-" in text and _FEWEST_TO_DIAL <= len(whole) <= _MOST_TO_DIAL):
        yield (whole,), stop
    if are_digits and len(whole) >= _FEWEST_TO_DIAL:
        yield tuple(filter(None, (whole[:-10], whole[-10:-7], whole[-7:-4], whole[-4:]))), stop  # 1-800-555-1234


def _halves(spelling: str, is_name: bool) -> Iterator[Form]:
    known = word_frequencies()
    for cut in range(1, len(spelling) - 1):
        head, tail = spelling[:cut], spelling[cut:]
        is_plural = head.endswith("s") and not stem_of(head).endswith("s")  # Carson is not "car son"
        is_ending = is_name and tail in _NAME_ENDINGS
        if head in known and tail in known and _may_join(head, tail) and not (is_plural or is_ending):
            yield term_of(head), term_of(tail)


def _joined(parts: list[Part], i: int) -> Iterator[tuple[Form, int]]:
    """Yield the i-th part as one with those after it: the rest of its word, the next word, or more initials."""
    for stop in range(i + 2, min(len(parts), i + _MOST_INITIALS) + 1):
        spellings = [part.spelling for part in parts[i:stop]]
        if all(len(spelling) == 1 and spelling.isalpha() for spelling in spellings):
            yield (term_of("".join(spellings).upper()),), stop
        elif parts[stop - 1].first == parts[i].first or (len(spellings) == 2 and _may_join(*spellings)):
            yield (term_of("".join(spellings)),), stop


def _may_join(head: str, tail: str) -> bool:
    """Tell whether two words could be a compound. "The rapist" and "not able" could not."""

    def is_half(word: str) -> bool:
        return len(word) >= _SHORTEST_HALF and word not in FUNCTION_WORDS

    if tail in _CLOSERS:
        return len(head) >= _SHORTEST_HALF or head in _OPENERS
    return (head in _OPENERS or is_half(head)) and is_half(tail)

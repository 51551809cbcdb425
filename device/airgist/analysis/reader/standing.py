"""Judges whether a span of words stands alone and says something, from its wording and its sentence's vector."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

import numpy as np

from airgist.analysis.reader.clauses import dangles, has_main_verb
from airgist.analysis.reader.heads import head
from airgist.analysis.reader.sentence import Sentence
from airgist.audio import Floats
from airgist.core.text import words as flag
from airgist.core.text.sentences import ending
from airgist.lexicon.words import fold

# Words that are counted by group, in three places: first, among the next few, and later.
_GROUPS = (
    "he she him his her he's she's he'd she'd he'll she'll",
    "they them their they're they've they'd they'll",
    "it its it's it'd it'll",
    "this these those such",
    "that that's that'll",
    "i me my i'm i've i'd i'll",
    "we us our we're we've we'd we'll",
    "you your you're you've you'll you'd",
    "the",
    "a an",
    "there there's",
    "here here's let let's",
    "one ones other others another both same else either",
    "also too again then instead however though still",
    "thing things stuff something anything whatever kind sort bit lot",
    "like just really actually pretty know mean guess maybe probably",
    "yes yeah no oh okay ok right well hey thanks thank please sorry",
    "what how why who where when",
    "because which or whereas",
    "if",
    "said says say told according reported announced",
    "talk talking question ask call show episode today morning next",
    "will would should must need",
    "has have had",
    "was were",
    "is are",
    "more most less than",
)
_GROUP_OF = {word: number for number, group in enumerate(_GROUPS) for word in group.split()}
_POINTING_GROUPS = range(5)
_TIMES = ("morn", "afternoon", "even", "week", "weekend", "month", "year", "summer", "winter", "countri")  # stems
_EARLY_WORDS = 5
_CLASSES = (flag.PREPOSITION, flag.CONJUNCTION, flag.AUXILIARY, flag.VERB, flag.VAGUE, flag.FUNCTION, flag.FACT)
_SHORT_WORDS, _LONG_WORDS = 9, 32
_UNCOMMON = -9.5  # a background log probability


def standing_odds(rows: Sequence[Floats]) -> Floats:
    """Return the log odds for each quote's `features`."""
    return head("standing")(np.array(rows))


def features(quote: Sentence, is_clause: bool = False, sequel: int | None = None) -> Floats:
    """Describe a quote.

    A clause needs no full stop. If the quote is two sentences, `sequel` is the first word of the second, which may
    point back to the first or answer it.
    """
    return np.concatenate([_grouped(quote, sequel), _form(quote, is_clause, sequel), quote.vector], dtype=np.float32)


def _grouped(quote: Sentence, sequel: int | None) -> Floats:
    transcript, found = quote.transcript, np.zeros((3, len(_GROUPS)), np.float32)
    said = [i for i in range(*quote.span) if not transcript.flags[i] & flag.FILLER]
    for place, i in enumerate(said):
        group = _GROUP_OF.get(fold(transcript.texts[i]))
        is_known = sequel is not None and i >= sequel and group in _POINTING_GROUPS
        is_time = transcript.stems[i] == "this" and i + 1 < quote.span.stop and transcript.stems[i + 1] in _TIMES
        if group is not None and not is_known and not is_time:
            found[min(place, 1) if place < _EARLY_WORDS else 2, group] += 1
    return np.sqrt(found.ravel())


def _form(quote: Sentence, is_clause: bool, sequel: int | None) -> list[float]:
    transcript, (first, stop), n_words = quote.transcript, quote.span, quote.n_words
    flags, stems, texts = transcript.flags[first:stop], transcript.stems[first:stop], transcript.texts[first:stop]
    subjects = [i for i in transcript.content(first, stop) if not transcript.flags[i] & (flag.VAGUE | flag.VERB)]
    n_names = sum(1 for each in flags[1:] if each & (flag.CAPITAL | flag.FUNCTION) == flag.CAPITAL)
    pairs = list(pairwise(stems))
    return [
        log(n_words),
        max(0, _SHORT_WORDS - n_words) / 3,
        max(0, n_words - _LONG_WORDS) / 10,
        log(1 + len(subjects)),
        4 * len(subjects) / n_words,
        log(1 + sum(1 for i in subjects if transcript.backgrounds[i] < _UNCOMMON)),
        log(1 + sum(1 for i in subjects if i < first + _EARLY_WORDS)),
        log(1 + n_names),
        2 * float("?" in map(ending, transcript.texts[sequel or first : stop])),
        float(not (is_clause or ending(texts[-1])) or texts[-1].endswith(("..", "…"))),
        float(bool(flags[-1] & flag.FUNCTION)),
        float(not any(each & (flag.AUXILIARY | flag.VERB) for each in flags)),
        float(has_main_verb(quote)),
        float(dangles(quote)),
        float(stems[0] == "the" and any(_ends_bare_subject(quote, k) for k in (1, 2))),
        float(fold(texts[0]).endswith("ing")),
        float(any(each & flag.FACT for each in flags)),
        float(sum(text.count('"') + text.count("“") + text.count("”") for text in texts) % 2),
        10 * sum(1 for text in texts if text.endswith(",")) / n_words,
        log(1 + sum(1 for each in flags if each & flag.FILLER)),
        log(1 + sum(1 for a, b in pairs if a == b) + len(pairs) - len(set(pairs))),  # a speaker starts again
        log(1 + len(subjects) - len({transcript.stems[i] for i in subjects})),
        log(1 + sum(1 for each in flags if each & flag.CONJUNCTION)),
        log(1 + stems.count("to")),
        float(bool(flags[-1] & flag.PREPOSITION)),
        *(float(bool(flags[0] & each)) for each in _CLASSES),
    ]


def _ends_bare_subject(quote: Sentence, place: int) -> bool:
    """Tell whether the subject stops at this word with no name in it: "The show," or "The two men said"."""
    transcript, first, last = quote.transcript, quote.span.first, quote.span.first + place
    if last + 1 >= quote.span.stop or any(each & flag.CAPITAL for each in transcript.flags[first + 1 : last + 1]):
        return False
    return bool(transcript.flags[last + 1] & (flag.AUXILIARY | flag.VERB)) or transcript.texts[last].endswith(",")

"""Cuts a transcript into sentences, by punctuation and by pauses."""

from airgist.core.text.words import ABBREVIATION, BREAK, CAPITAL, FUNCTION, Transcript, bare
from airgist.core.units import to_samples

_ENDINGS = ".!?…。!?\u061f\u0964\u037e"  # the last are Arabic, Hindi and Greek
_CLOSERS = "\"')]”’»"
_PAUSE = to_samples(0.5)  # ends a sentence where there is no punctuation (Liu and others, 2015)
_LONG_PAUSE = to_samples(2.5)  # ends one whatever the punctuation says
MOST_WORDS = 80  # a longer run has lost its punctuation
_RUN_ON_WORDS = 30  # what such a run is cut down to: about one spoken sentence


def sentences(transcript: Transcript) -> list[tuple[int, int]]:
    """Each sentence's first word, and the word after its last. Together they cover the transcript."""
    n_words = len(transcript)
    punctuated = any(ending(text) for text in transcript.texts)
    spans, first = [], 0
    for stop in range(1, n_words + 1):
        if stop == n_words or _starts_sentence(transcript, stop):
            if punctuated and stop - first <= MOST_WORDS:
                spans.append((first, stop))
            else:
                spans.extend(_cut_run(transcript, first, stop))
            first = stop
    return spans


def ending(text: str) -> str:
    """The mark with which this word could end a sentence, or an empty string."""
    i = len(text) - 1
    while i > 0 and text[i] in _CLOSERS:
        i -= 1
    return text[i] if text and text[i] in _ENDINGS else ""


def is_initials(text: str) -> bool:
    """Like "J.", "U.S." or "p.m.", and unlike "3.5." or the pronoun in "so do I."."""
    letters = bare(text).split(".")
    return letters != ["I"] and all(len(letter) == 1 and letter.isalpha() for letter in letters)


def _starts_sentence(transcript: Transcript, i: int) -> bool:
    flags, before = transcript.flags[i], transcript.texts[i - 1]
    if flags & BREAK or transcript.pause_before(i) > _LONG_PAUSE:
        return True
    mark = ending(before)
    if not mark or not transcript.stems[i] or transcript.flags[i - 1] & ABBREVIATION:
        return False
    if before.endswith(".") and is_initials(before):
        # "in the U.S. The vote" ends there; "the U.S. Senate" and "J. A. Smith" do not.
        return bool(flags & CAPITAL and flags & FUNCTION) and not is_initials(transcript.texts[i])
    if bare(before) == "No" and transcript.stems[i][0].isdigit():
        return False
    # A quotation or a trailing off can be followed by the rest of its sentence: "Why?" she asked.
    may_go_on = before[-1] != mark or mark == "…" or before.endswith("..") or bare(before) == "etc"
    return bool(flags & CAPITAL) or not may_go_on


def _cut_run(transcript: Transcript, first: int, stop: int) -> list[tuple[int, int]]:
    """At every pause; failing that at a comma, so that no piece is too long to be a summary."""
    spans = []
    while stop - first > 1:
        reach = min(stop, first + _RUN_ON_WORDS + 1)
        cuts = [i for i in range(first + 1, reach) if transcript.pause_before(i) > _PAUSE]
        if not cuts and reach == stop:
            break
        cut = cuts[0] if cuts else max(range(first + _RUN_ON_WORDS // 3, reach), key=lambda i: _seam(transcript, i))
        spans.append((first, cut))
        first = cut
    return spans + [(first, stop)]


def _seam(transcript: Transcript, i: int) -> tuple[bool, int, int]:
    return transcript.texts[i - 1][-1] in ",;:", transcript.pause_before(i), i

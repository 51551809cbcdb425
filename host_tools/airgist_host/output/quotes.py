"""Puts headlines and quotes into plain text, for the terminal and for exports alike."""

import re

from airgist.core.summary.story import SERVICES

DOUBT_MARK = "[?]"


def titled(headline: str, kind: str) -> str:
    return f"{kind.title()}: {headline}" if kind in SERVICES else headline


def shown_quote(text: str, doubtful: list[int]) -> str:
    """Return a quote with a mark after each run of doubtful words, as transcribers do. A clause becomes a sentence."""
    words = re.sub("[,;:]$", ".", text).split(" ")
    if words[0].islower():
        words[0] = words[0].capitalize()
    return " ".join(w + DOUBT_MARK if i in doubtful and i + 1 not in doubtful else w for i, w in enumerate(words))

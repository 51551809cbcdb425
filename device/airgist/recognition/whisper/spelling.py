"""Joins tokens into words. Tokens are bytes, and one character can span several."""

from itertools import pairwise

from airgist.recognition.engine import HeardWord


def spell_words(spellings: list[bytes], log_posteriors: list[float], starts: list[int]) -> list[HeardWord]:
    """`starts` has one more entry than `spellings`: where the last token ends."""
    # A mark says nothing of whether its word was heard right, and its time is the pause after the word.
    spoken = [_is_spoken(spelling) for spelling in spellings]
    firsts = [i for i, spelling in enumerate(spellings) if i == 0 or spelling.startswith(b" ")]
    words: list[HeardWord] = []
    for first, stop in pairwise([*firsts, len(spellings)]):
        text = b"".join(spellings[first:stop]).decode(errors="ignore").strip()
        if tokens := [i for i in range(first, stop) if spoken[i] and text]:
            posteriors = tuple(log_posteriors[i] for i in tokens)
            words.append(HeardWord(text, starts[tokens[0]], starts[tokens[-1] + 1], posteriors))
        elif words and text.strip("-"):  # a lone dash marks a change of speaker
            words[-1] = words[-1]._replace(text=words[-1].text + text)
    return words


def _is_spoken(spelling: bytes) -> bool:
    """A piece of a character counts as a letter."""
    return any(c.isalnum() or c in "%$£€&\ufffd" for c in spelling.decode(errors="replace"))

"""The subword index: overlapping runs of four letters, which a misheard word shares with the right one."""

from collections import defaultdict
from functools import cache, lru_cache

from airgist.lexicon.words import stem_frequencies

_LETTERS = 4  # about a syllable and a half; English has no syllable pairs to match Mandarin's
_RAREST = 1e-6


@lru_cache(maxsize=20_000)
def subwords(stem: str) -> list[tuple[str, float]]:
    """Return each piece of the stem, with its probability in the language at large."""
    return [(piece, max(_frequencies().get(piece, 0.0), _RAREST)) for piece in _pieces(stem)]


def _pieces(stem: str) -> list[str]:
    marked = f"_{stem}_"
    return [marked[i : i + _LETTERS] for i in range(max(1, len(marked) - _LETTERS + 1))]


@cache
def _frequencies() -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for stem, frequency in stem_frequencies().items():
        for piece in _pieces(stem):
            counts[piece] += frequency
    total = sum(counts.values())
    return {piece: count / total for piece, count in counts.items()}

"""Spoils good quotes in the ways that speech does, so that a head learns that content alone does not make one."""

import numpy as np

from airgist.core.text.words import AUXILIARY, PREPOSITION, VERB
from airgist.lexicon.words import make_word

_FEWEST_WORDS = 8


def spoilt(text: str, other: str, rng: np.random.Generator) -> list[str]:
    """Return versions of a sentence that no longer stand alone. One of them runs on into `other`."""
    words = text.split()
    if len(words) < _FEWEST_WORDS:
        return []
    middle = int(rng.integers(3, len(words) - 3))
    versions = [
        words[:middle],  # broken off
        words[:middle] + words[middle - 2 :][:2] + words[middle - 1 : middle + 2] + words[middle:],  # started again
        [*words[:-1], *other.lower().split()[middle:], *other.split()[:middle]],
    ]
    if prepositions := [k for k in range(_FEWEST_WORDS, len(words)) if make_word(words[k]).flags & PREPOSITION]:
        versions.append([*words[: prepositions[-1]], words[prepositions[-1]] + "."])  # ended too soon
    if articles := [k for k, word in enumerate(words[:-1]) if word.lower() == "the" and words[k + 1].islower()]:
        k = rng.choice(articles)
        versions.append([*words[:k], rng.choice(["this", "these", "those", "such"]), *words[k + 1 :]])
    verb = next((k for k, word in enumerate(words) if make_word(word).flags & (AUXILIARY | VERB)), 0)
    if verb > 1:
        versions += [
            words[verb:],
            [rng.choice(["He", "She", "They", "It", "That", "This"]), *words[verb:]],
            [*words[:verb], rng.choice(["that", "which"]), *words[verb:]],
            [*words[:verb], "to", "be", *words[verb + 1 :]],
        ]
    return [" ".join(version) for version in versions]

"""Finds the voices that the owner has named among the turns of another recording."""

from collections.abc import Sequence

import numpy as np

from airgist.audio.voices.prints import Print, likeness, pooled

# With these, about one in a hundred of other people's turns gets a name; see `docs/figures.md`.
_KNOWN = 0.73  # the likeness of a whole voice
_KNOWN_TURN = 0.45  # and of each of its turns, one of which may be another's
_LEAD = 0.05  # over a voice with another name
LEAST_S = 2.0  # of speech in a print that gives a name or takes one


def known_voices(
    speakers: Sequence[str], turns: Sequence[Print], names: Sequence[str], named: Sequence[Print]
) -> list[int | None]:
    """Return for each turn its place among the named voices, or None: no name is better than a wrong one."""
    found: list[int | None] = [None] * len(turns)
    for speaker in set(speakers) if named else ():
        own = [k for k, each in enumerate(speakers) if each == speaker]
        voice = pooled(turns[k] for k in own)
        (scores,) = likeness([voice], list(named))
        best = int(scores.argmax())
        rival = np.max(scores, initial=-1, where=np.array(names) != names[best])
        if voice.seconds >= LEAST_S and scores[best] >= max(_KNOWN, rival + _LEAD):
            for k in own:
                if likeness([turns[k]], [named[best]])[0, 0] >= _KNOWN_TURN:
                    found[k] = best
    return found

"""The second pass over a file."""

from collections.abc import Iterator

import numpy as np

from airgist.analysis.ranking.ranker import Context
from airgist.analysis.second_pass.candidates import Candidate, candidates
from airgist.analysis.second_pass.recognise import hear_again
from airgist.audio import Floats
from airgist.audio.files import AudioFile
from airgist.card.words_log import replaced
from airgist.recognition.engine import Engine
from airgist_host.analysis import Choices, stories_of
from airgist_host.inputs.recording import Recording


def refine(recording: Recording, engine: Engine, share: float, choices: Choices) -> None:
    """Its words are replaced where they were heard again, which is in at most `share` of its talk."""
    old, sound = recording.transcript, recording.sound
    rank = Context(choices.archive, sound, choices.svm_weights).rank
    chosen = candidates(stories_of(recording), choices.length, choices.settings, rank, choices.names, share)
    if not chosen or sound is None:
        return
    calls = [(chunk.start, chunk.end) for chunk in recording.chunks if chunk.condition.band == "telephone"]
    with AudioFile(recording.path) as audio:
        revisions = [(*c.reach, words) for c, words in hear_again(engine, _excerpts(audio, chosen), calls)]
    recording.transcript = transcript = replaced(old, revisions)
    recording.sound = sound[np.maximum(0, np.searchsorted(old.starts, transcript.starts, "right") - 1)]


def _excerpts(audio: AudioFile, chosen: list[Candidate]) -> Iterator[tuple[Candidate, Floats]]:
    """By decoding from the start, since seeking is not exact in every format."""
    blocks, held, position = audio.blocks(), np.zeros(0, np.float32), 0
    for candidate in chosen:
        start, end = candidate.excerpt
        while position + len(held) < end and (block := next(blocks, None)) is not None:
            n_passed = min(len(held), max(0, start - position))
            held, position = np.concatenate([held[n_passed:], block]), position + n_passed
        yield candidate, held[start - position : end - position]

"""The second pass over a file."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from airgist.analysis.ranking.ranker import Context
from airgist.analysis.second_pass.candidates import Candidate, candidates
from airgist.analysis.second_pass.recognise import hear_again
from airgist.audio import Floats
from airgist.audio.files import AudioFile
from airgist.audio.track import Piece
from airgist.card.words_log import replaced
from airgist.recognition.engine import Engine
from airgist_host.analysis import Choices, stories_of
from airgist_host.inputs.audio import Lane
from airgist_host.inputs.recording import Recording


def refine(recording: Recording, lane: Lane, engine: Engine, share: float, choices: Choices) -> None:
    """Recognise again at most `share` of one lane's talk, and replace its words there."""
    old, sound = recording.transcript, recording.sound
    rank = Context(choices.archive, sound, choices.svm_weights).rank
    chosen = candidates(stories_of(recording), choices.length, choices.settings, rank, choices.names, share)
    if not chosen or sound is None:
        return
    calls = [(chunk.start, chunk.end) for chunk in recording.chunks if chunk.condition.band == "telephone"]
    with AudioFile(recording.path) as audio:
        excerpts = _excerpts(audio, lane, chosen)
        revisions = [(*c.reach, words) for c, words in hear_again(engine, excerpts, calls)]
    recording.transcript = transcript = replaced(old, revisions)
    recording.sound = sound[np.maximum(0, np.searchsorted(old.starts, transcript.starts, "right") - 1)]


def _excerpts(audio: AudioFile, lane: Lane, chosen: list[Candidate]) -> Iterator[tuple[Candidate, Floats]]:
    """Yield each candidate's samples, by decoding from the start, since seeking is not exact in every format."""
    pieces = (piece for piece in audio.pieces() if piece.track == lane.track and lane.side < len(piece.lanes))
    held: deque[Piece] = deque()
    for candidate in chosen:
        start, end = candidate.excerpt
        while not (held and held[-1].end >= end) and (piece := next(pieces, None)):
            held.append(piece)
            while held and held[0].end <= start:
                held.popleft()
        samples = np.zeros(end - start, np.float32)
        for piece in held:
            first, stop = max(start, piece.start), min(end, piece.end)
            if first < stop:
                samples[first - start : stop - start] = piece.lanes[lane.side][first - piece.start : stop - piece.start]
        yield candidate, samples

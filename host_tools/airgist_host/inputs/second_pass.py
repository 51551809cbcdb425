"""Makes the second pass over a file."""

from collections import deque

import numpy as np

from airgist.analysis.analyst import Analyst
from airgist.analysis.choices import Choices
from airgist.analysis.second_pass.recognise import second_pass
from airgist.analysis.summaries import analyse
from airgist.audio import Floats
from airgist.audio.files import AudioFile
from airgist.audio.track import Piece
from airgist.card.words_log import replaced
from airgist.core.text.spans import SampleSpan
from airgist.recognition.engine import Engine
from airgist_host.inputs.audio import Lane
from airgist_host.inputs.recording import Recording


def refine(recording: Recording, lane: Lane, engine: Engine, share: float, choices: Choices, analyst: Analyst) -> None:
    """Recognise again at most `share` of one lane's talk, and replace its words there."""
    old, sound = recording.transcript, recording.sound
    assert sound is not None
    stories = [summary.story for summary in analyse(recording.speech, analyst, choices).summaries]
    with AudioFile(recording.path) as audio:
        revisions = second_pass(recording.speech, stories, choices, engine, share, _LaneAudio(audio, lane).read)
        recording.transcript = new = replaced(old, revisions)
    # Each new word takes the sound of the last old one that had begun by then.
    recording.sound = sound[np.maximum(0, np.searchsorted(old.starts, new.starts, "right") - 1)]


class _LaneAudio:
    """Gives spans in order of time by decoding from the start, since seeking is not exact in every format."""

    def __init__(self, audio: AudioFile, lane: Lane) -> None:
        self._side = lane.side
        self._pieces = (piece for piece in audio.pieces() if piece.track == lane.track and lane.side < len(piece.lanes))
        self._held: deque[Piece] = deque()

    def read(self, span: SampleSpan) -> Floats:
        held, (start, end) = self._held, span
        while not (held and held[-1].end >= end) and (piece := next(self._pieces, None)):
            held.append(piece)
            while held and held[0].end <= start:
                held.popleft()
        samples = np.zeros(end - start, np.float32)
        for piece in held:
            first, stop = max(start, piece.start), min(end, piece.end)
            if first < stop:
                own = piece.lanes[self._side]
                samples[first - start : stop - start] = own[first - piece.start : stop - piece.start]
        return samples

"""The reader as the analysis uses it: one pass of the encoder over each sentence serves all its heads."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from airgist.analysis.labels import flag_kind
from airgist.analysis.reader.encoder import WIDTH, Encoder
from airgist.analysis.reader.kinds import Evidence, Marks, judge
from airgist.analysis.reader.reading import with_findings
from airgist.analysis.speech import Speech, samples_of
from airgist.audio import Floats
from airgist.card.records import Example
from airgist.core.text.segments import SPEECH_OVER_MUSIC
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Transcript, Word
from airgist.core.units import to_seconds

_KEPT_VECTORS = 1500  # an unfinished story is read several times, and its sentences are encoded only once


class Reader:
    def __init__(self, folder: Path, examples: Sequence[Example]) -> None:
        self._encoder = encoder = Encoder(folder)
        self._vector = lru_cache(_KEPT_VECTORS)(lambda text: encoder.encode([text])[0])
        verdicts = np.array([example["advert"] for example in examples], bool)
        self._marks = Marks(encoder.encode([example["text"] for example in examples]), verdicts)

    def read(self, speech: Speech, sentences: list[WordSpan], voice: Callable[[int], float] | None) -> Transcript:
        """Flag each sentence of the speech with its kind, and return its words with their findings."""
        words = speech.transcript
        texts = [" ".join(words.texts[first:stop]) for first, stop in sentences]
        vectors: Floats = np.array([self._vector(text) for text in texts], np.float32).reshape(-1, WIDTH)
        evidence = [_evidence(speech, span) for span in sentences]
        for span, kind in zip(sentences, judge(texts, vectors, evidence, self._marks), strict=True):
            flag_kind(words, span, kind)
        return with_findings(words, sentences, vectors, voice)

    def punctuate(self, words: list[Word]) -> list[Word]:
        return words


def _evidence(speech: Speech, sentence: WordSpan) -> Evidence:
    start, end = span = samples_of(speech.transcript, sentence)
    shares = [(s, (min(end, s.end) - max(start, s.start)) / (end - start)) for s in speech.segments_in(span)]
    return Evidence(
        pause_s=to_seconds(speech.transcript.pause_before(sentence.first)),
        music_share=sum(share for segment, share in shares if segment.kind == SPEECH_OVER_MUSIC),
        repeat_share=sum(share for segment, share in shares if segment.repeat),
    )

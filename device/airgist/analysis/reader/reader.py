"""The reader as the analysis uses it: one pass of the encoder over each sentence serves all its heads."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from airgist.analysis.labels import flag_kind
from airgist.analysis.reader.encoder import WIDTH, Encoder
from airgist.analysis.reader.kinds import Evidence, Marks, judge
from airgist.analysis.reader.punctuation import cut_long_runs, punctuate
from airgist.analysis.reader.reading import with_findings
from airgist.analysis.speech import Speech, samples_of
from airgist.audio import Floats
from airgist.card.records import Example
from airgist.core.text.segments import SPEECH_OVER_MUSIC
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import UNTIMED, Transcript, Word, bare
from airgist.core.units import to_seconds
from airgist.lexicon.words import make_word

_LAST_FEW = 8  # sentences
_KEPT_VECTORS = 1500  # an unfinished story is read several times, and its sentences are encoded only once


class Reader:
    def __init__(self, folder: Path, examples: Sequence[Example], n_threads: int = 1) -> None:
        self._encoder = encoder = Encoder(folder, n_threads)
        self._kept: dict[str, Floats] = {}  # by sentence, the latest last
        verdicts = np.array([example["advert"] for example in examples], bool)
        self._marks = Marks(encoder.encode([example["text"] for example in examples]), verdicts)

    def read(
        self, speech: Speech, sentences: list[WordSpan], voice: Callable[[int], float] | None, is_final: bool
    ) -> Transcript:
        """Flag each sentence of the speech with its kind, and return its words with their findings."""
        words = speech.transcript
        texts = [" ".join(words.texts[first:stop]) for first, stop in sentences]
        vectors = self._vectors(texts)
        evidence = [_evidence(speech, span, sentences[max(0, k - _LAST_FEW) : k]) for k, span in enumerate(sentences)]
        for span, kind in zip(sentences, judge(texts, vectors, evidence, self._marks), strict=True):
            flag_kind(words, span, kind)
        return with_findings(words, sentences, vectors, voice, is_final)

    def punctuate(self, words: list[Word]) -> list[Word]:
        """Give case and marks to words that have none, or else end any sentence that runs on too long."""
        texts = [word.text for word in words]
        pauses_s = [0.0, *(to_seconds(max(0, b.start - a.end)) for a, b in pairwise(words))][: len(words)]
        is_bare = all(text == bare(text).lower() for text in texts)
        marked = (punctuate if is_bare else cut_long_runs)(self._encoder, texts, pauses_s)
        return [word if text == word.text else _respelt(word, text) for word, text in zip(words, marked, strict=True)]

    def _vectors(self, texts: list[str]) -> Floats:
        own = {text: self._kept.pop(text) for text in texts if text in self._kept}
        new = [text for text in dict.fromkeys(texts) if text not in own]
        own.update(zip(new, self._encoder.encode(new), strict=True))
        self._kept = dict([*self._kept.items(), *own.items()][-_KEPT_VECTORS:])
        return np.array([own[text] for text in texts], np.float32).reshape(-1, WIDTH)


def _respelt(word: Word, text: str) -> Word:
    new = make_word(text, word.start, word.end, word.confidence)
    new.flags |= word.flags & UNTIMED
    return new


def _evidence(speech: Speech, sentence: WordSpan, before: list[WordSpan]) -> Evidence:
    speakers = speech.transcript.speakers
    is_new_voice = all(speakers[span.first] != speakers[sentence.first] for span in before)
    start, end = span = samples_of(speech.transcript, sentence)
    shares = [(s, (min(end, s.end) - max(start, s.start)) / (end - start)) for s in speech.segments_in(span)]
    return Evidence(
        pause_s=to_seconds(speech.transcript.pause_before(sentence.first)),
        music_share=sum(share for segment, share in shares if segment.kind == SPEECH_OVER_MUSIC),
        repeat_share=sum(share for segment, share in shares if segment.repeat),
        is_new_voice=is_new_voice and speech.transcript.changes_speaker(sentence.first),
    )

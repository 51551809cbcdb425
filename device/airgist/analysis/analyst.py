"""Labels the sentences of some speech and finds its stories, with the reader if there is one, or else by counting."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from airgist.analysis.speech import Speech
from airgist.card.records import Example
from airgist.core.summary.story import Story, is_programme
from airgist.core.summary.summarise import cut_stories
from airgist.core.text.sentences import sentences
from airgist.core.text.spans import WordSpan
from airgist.core.text.words import Word
from airgist.errors import AirgistError
from airgist.lexicon.languages import ENGLISH
from airgist.recognition.catalogue import READER, companion_folder, obtain_companion

if TYPE_CHECKING:
    from airgist.analysis.reader.reader import Reader


class Analyst:
    """An analyst opens the reader only when English first comes, since the reader is slow to import."""

    def __init__(
        self,
        examples: Callable[[], Sequence[Example]] = list,
        on_fault: Callable[[str], None] = lambda _: None,
        may_fetch: bool = True,
        n_threads: int = 1,
    ) -> None:
        """`examples` gives what the owner has marked. `on_fault` is told once if the reader cannot be had."""
        self._examples, self._on_fault, self._may_fetch = examples, on_fault, may_fetch
        self._n_threads = n_threads

    def read(self, speech: Speech, is_final: bool = True) -> tuple[Speech, list[Story]]:
        """Return a labelled copy of the speech, and the stories in that copy.

        If more words will follow, only the stories that `n_settled` counts can be summarised.
        """
        speech = speech.part(WordSpan(0, len(speech.transcript)))
        spans, voice = sentences(speech.transcript), _voice_evidence(speech)
        if spans and speech.language == ENGLISH and self._reader:
            speech = speech._replace(transcript=self._reader.read(speech, spans, voice, is_final))
        return speech, cut_stories(speech.transcript, spans, voice)

    def read_as_one(self, speech: Speech) -> Story | None:
        """Return all the speech, less its adverts and patter, as one story."""
        words = self.read(speech)[0].transcript
        spans = [span for span in sentences(words) if is_programme(words, span)]
        return Story(words, spans) if spans else None

    def punctuate(self, words: list[Word], language: str) -> list[Word]:
        """Return a window's words with case and sentence marks wherever their engine gave none."""
        return self._reader.punctuate(words) if words and language == ENGLISH and self._reader else words

    def learn_again(self) -> None:
        """Take the owner's examples afresh when the reader is next needed."""
        if vars(self).get("_reader"):
            del self._reader

    @cached_property
    def _reader(self) -> "Reader | None":
        from airgist.analysis.reader.reader import Reader

        folder = companion_folder(READER)
        try:
            if self._may_fetch and not folder.exists() and (failure := _fetch_once(folder)):
                raise failure
            return Reader(folder, self._examples(), self._n_threads)
        except AirgistError as error:
            self._on_fault(
                f"{error} Without the reader, summaries are made by counting and adverts are not marked. "
                f"Run `airgist models {READER}` with a network."
            )
            return None


@cache
def _fetch_once(folder: Path) -> AirgistError | None:
    """Try for the reader, and return why that failed. A process that is offline tries only once for each `folder`."""
    try:
        obtain_companion(READER)
    except AirgistError as error:
        return error
    return None


def _voice_evidence(speech: Speech) -> Callable[[int], float] | None:
    if speech.sound is None:
        return None
    from airgist.audio.prosody import voice_evidence  # counting alone needs no numpy

    return partial(voice_evidence, speech.sound)

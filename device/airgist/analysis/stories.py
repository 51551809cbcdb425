"""From a transcript, and its sound where there is one, to its stories."""

from functools import partial
from typing import TYPE_CHECKING

from airgist.core.summary.story import Story
from airgist.core.summary.summarise import cut_stories
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript
from airgist.lexicon.words import mark_patter

if TYPE_CHECKING:
    from airgist.audio import Floats


def find_stories(transcript: Transcript, sound: "Floats | None" = None) -> list[Story]:
    spans = sentences(transcript)
    mark_patter(transcript, spans)
    if sound is None:
        return cut_stories(transcript, spans)
    from airgist.audio.prosody import voice_evidence  # text alone needs no numpy

    return cut_stories(transcript, spans, partial(voice_evidence, sound))

"""Runs the reader on a benchmark's text. The kind of talk is given, so that the figures are of stories and quotes alone."""

from functools import cache

from airgist.analysis.reader.reading import with_findings
from airgist.core.summary.summarise import cut_stories
from airgist.core.text.sentences import sentences
from airgist_models.reader.cache import CachedEncoder

encoder = cache(CachedEncoder)


def flag(transcript, kind, first=0, stop=None):
    for i in range(first, len(transcript) if stop is None else stop):
        transcript.flags[i] |= kind
    return transcript


def stories_in(transcript, with_reader=True, voice_evidence=None):
    spans = sentences(transcript)
    if with_reader:
        vectors = encoder().encode([transcript.quote(*span) for span in spans])
        transcript = with_findings(transcript, spans, vectors, voice_evidence)
    return cut_stories(transcript, spans, voice_evidence)

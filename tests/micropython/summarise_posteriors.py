"""Summarises recorded posteriors, a word a line. Runs under both interpreters."""

import gc
import json
import sys

from airgist.core.summary.keywords import keywords
from airgist.core.summary.methods.settings import Length, Settings
from airgist.core.summary.story import Story
from airgist.core.summary.summarise import cut_stories, summarise
from airgist.core.text import confidence
from airgist.core.text.sentences import sentences
from airgist.core.text.words import Transcript, Word

if sys.implementation.name == "micropython":
    gc.threshold(8192)  # its heap is never compacted, so words must not be strewn among garbage

transcript = Transcript()
with open(sys.argv[1]) as lines:
    for line in lines:
        text, stem, background, flags, start, end, log_posteriors = json.loads(line)
        transcript.append(Word(text, stem, background, flags, start, end, confidence.from_tokens(log_posteriors)))
spans = sentences(transcript)
for whole in (False, True):
    stories = None  # frees the last before the next is made
    stories = [Story(transcript, spans)] if whole else cut_stories(transcript, spans)
    print(len(transcript), [story.spans[0][0] for story in stories], ", ".join(keywords(stories)))
    for length in (Length(), Length(ratio=0.1), Length(ngram=30)):
        for first, stop in summarise(stories, length, Settings()):
            print(first, round(100 * confidence.of_passage(transcript, first, stop)), transcript.quote(first, stop))

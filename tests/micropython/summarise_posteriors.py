"""Summarises recorded posteriors, a word a line. Runs under both interpreters."""

import gc
import json
import sys

from airgist.core import confidence
from airgist.core.keywords import keywords
from airgist.core.summary import Controls, summarise
from airgist.core.words import Transcript, Word

if sys.implementation.name == "micropython":
    gc.threshold(8192)  # its heap is never compacted, so words must not be strewn among garbage

transcript = Transcript()
with open(sys.argv[1]) as lines:
    for line in lines:
        text, stem, background, flags, start, end, log_posteriors = json.loads(line)
        transcript.append(Word(text, stem, background, flags, start, end, confidence.from_tokens(log_posteriors)))
print(len(transcript), ", ".join(keywords(transcript)))
for controls in (Controls(), Controls(ratio=0.1), Controls(ngram=30)):
    for first, stop in summarise(transcript, controls):
        print(first, round(100 * confidence.of_passage(transcript, first, stop)), transcript.quote(first, stop))

"""The peer, at its fastest word-timed setting. Runs in an environment of its own.

Usage: peer_faster_whisper.py MODEL_FOLDER THREADS FILE...   Prints one line of JSON for each file.
"""

import json
import sys

# CTranslate2 imports these whenever they are installed, though only its converter needs them.
sys.modules["torch"] = sys.modules["transformers"] = None

from faster_whisper import BatchedInferencePipeline, WhisperModel  # noqa: E402

folder, threads, *files = sys.argv[1:]
pipeline = BatchedInferencePipeline(WhisperModel(folder, compute_type="int8", cpu_threads=int(threads)))
for file in files:
    segments, info = pipeline.transcribe(file, language="en", batch_size=8, beam_size=1, word_timestamps=True)
    words = [
        {"text": word.word, "start": word.start, "end": word.end, "confidence": word.probability}
        for segment in segments
        for word in segment.words
    ]
    text = "".join(word["text"] for word in words)
    print(json.dumps({"file": file, "duration": info.duration, "words": words, "text": text}), flush=True)

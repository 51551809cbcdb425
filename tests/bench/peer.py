"""The peers, each at its fastest setting. Runs in an environment of its own.

Usage: peer.py PEER MODEL_FOLDER THREADS FILE...   Prints one line of JSON for each file.
"""

import json
import sys
from pathlib import Path

# CTranslate2 imports these whenever they are installed, though only its converter needs them.
sys.modules["torch"] = sys.modules["transformers"] = None


def faster_whisper(folder, n_threads):
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    pipeline = BatchedInferencePipeline(WhisperModel(str(folder), compute_type="int8", cpu_threads=n_threads))

    def transcribe(file):
        segments, _ = pipeline.transcribe(file, language="en", batch_size=8, beam_size=1, word_timestamps=True)
        words = (word for segment in segments for word in segment.words)
        return [{"text": word.word, "start": word.start, "end": word.end} for word in words]

    return transcribe


def whisper_cpp(folder, n_threads):
    from pywhispercpp.model import Model

    options = {"token_timestamps": True, "no_context": True, "temperature_inc": 0.0, "print_progress": False}
    model = Model(str(folder / "q8.bin"), n_threads=n_threads, redirect_whispercpp_logs_to=None, **options)
    return lambda file: " ".join(segment.text for segment in model.transcribe(samples_of(file)))


def sherpa_onnx(folder, n_threads):
    """It takes at most 30 s at a time, and gives no word times."""
    from sherpa_onnx import OfflineRecognizer

    files = (str(next(folder.glob(f"*-{part}.*"))) for part in ("encoder", "decoder", "tokens"))
    recogniser = OfflineRecognizer.from_whisper(*files, num_threads=n_threads)

    def transcribe(file):
        samples, texts = samples_of(file), []
        while len(samples):
            tenths = abs(samples[: 290 * 1600]).reshape(-1, 1600).sum(axis=1) if len(samples) > 290 * 1600 else None
            cut = len(samples) if tenths is None else 1600 * (240 + int(tenths[240:].argmin()))
            stream = recogniser.create_stream()
            stream.accept_waveform(16_000, samples[:cut])
            recogniser.decode_stream(stream)
            texts.append(stream.result.text)
            samples = samples[cut:]
        return " ".join(texts)

    return transcribe


def samples_of(file):
    from faster_whisper.audio import decode_audio

    return decode_audio(file)


peer, model_folder, threads, *paths = sys.argv[1:]
run = globals()[peer](Path(model_folder), int(threads))
for path in paths:
    heard = run(path)
    fields = {"text": heard} if isinstance(heard, str) else {"text": "".join(w["text"] for w in heard), "words": heard}
    print(json.dumps({"file": path} | fields), flush=True)

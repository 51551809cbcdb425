"""Records what the original float models make of the bulletin's opening, for the parity test.

Run it in the benchmark's peer environment, which has torch and transformers.
"""

import json
from pathlib import Path

import torch
from faster_whisper import decode_audio
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration

here = Path(__file__).parent
samples = decode_audio(str(here / "../../docs/demo/bulletin.opus"))
reference = {}
for name, seconds in (("tiny.en", 6), ("tiny.en", 30), ("base.en", 30), ("small.en", 30)):
    clip = samples[: seconds * 16000]
    features = WhisperFeatureExtractor()(clip, sampling_rate=16000, return_tensors="pt").input_features
    model = WhisperForConditionalGeneration.from_pretrained(f"openai/whisper-{name}")
    prompt = [model.generation_config.decoder_start_token_id, model.generation_config.no_timestamps_token_id]
    tokens = prompt + model.generate(features)[0].tolist()
    with torch.no_grad():
        logits = model(features, decoder_input_ids=torch.tensor([tokens])).logits[0]
    end = model.generation_config.eos_token_id
    logits[:, [token for token in model.generation_config.suppress_tokens if token < end]] = -torch.inf
    best = logits[:, : end + 1].softmax(-1).topk(2)  # of the tokens that may be written
    reference[f"{name} {seconds}"] = {
        "tokens": tokens,
        "best": best.indices.tolist(),
        "posteriors": best.values.double().round(decimals=3).tolist(),
    }
(here / "reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")

"""Writes `tones/`, an int8 TFLite CTC model that hears each of a few tones as a letter. Needs the `train` extra."""

import json
from pathlib import Path

import numpy as np

TOKENS = {"<pad>": 0, "|": 1, "A": 2, "B": 3, "C": 4}
N_SAMPLES, FRAME = 32_000, 320


def tones(text):
    """A tenth of a second for each letter or space, and a short silence after it."""
    t = np.arange(1600) / 16_000
    sounds = (np.sin(2 * np.pi * 500 * TOKENS[letter] * t) for letter in text.upper().replace(" ", "|"))
    return np.concatenate([np.pad(sound, (0, 2 * FRAME)) for sound in sounds]).astype(np.float32)


def main():
    import tensorflow as tf

    phases = 2 * np.pi * 500 * np.outer(np.arange(FRAME) / 16_000, np.arange(1, len(TOKENS)))
    waves = np.hstack([np.sin(phases), np.cos(phases)]).astype(np.float32) / FRAME
    summing = np.pad(np.tile(np.eye(len(TOKENS) - 1, dtype=np.float32), (2, 1)), ((0, 0), (1, 0)))

    @tf.function(input_signature=[tf.TensorSpec([1, N_SAMPLES])])
    def logits(samples):
        strengths = tf.abs(tf.reshape(samples, [-1, FRAME]) @ waves) @ summing
        return tf.reshape(10 * strengths + np.float32([3, 0, 0, 0, 0]), [1, -1, len(TOKENS)])

    converter = tf.lite.TFLiteConverter.from_concrete_functions([logits.get_concrete_function()], logits)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([2 * np.resize(tones("abc ")[i:], (1, N_SAMPLES))] for i in range(9))
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    converter._experimental_disable_per_channel_quantization_for_dense_layers = True
    folder = Path(__file__).with_name("tones")
    (folder / "model.tflite").write_bytes(converter.convert())
    (folder / "vocab.json").write_text(json.dumps(TOKENS) + "\n")


if __name__ == "__main__":
    main()

"""Defines the network, trains it, and converts it to int8 TFLite."""

from collections.abc import Iterator

import keras
import numpy as np
import tensorflow as tf

from airgist.audio import Array
from airgist.audio.frames import N_MELS
from airgist.audio.partition.network import INPUT_FRAMES, N_FEATURES
from airgist.core.text.segments import KINDS
from airgist_models.partition.examples import Examples

_CHANNELS = 64
_BATCH = 32
_CALIBRATING_EXAMPLES = 200  # from which the int8 ranges are taken


def network() -> keras.Model:
    """Build three strided convolutions over time, then four dilated residual ones."""

    def block(x: keras.KerasTensor, width: int, stride: int = 1, dilation: int = 1) -> keras.KerasTensor:
        convolution = keras.layers.Conv2D(
            _CHANNELS, (1, width), (1, stride), "same", dilation_rate=(1, dilation), use_bias=False
        )
        return keras.layers.ReLU()(keras.layers.BatchNormalization(momentum=0.95)(convolution(x)))

    x = inputs = keras.Input((1, INPUT_FRAMES, N_FEATURES))
    for _ in range(3):
        x = block(x, 4, stride=2)
    for dilation in (1, 2, 4, 8):
        x = x + block(keras.layers.SpatialDropout2D(0.05)(x), 3, dilation=dilation)
    return keras.Model(inputs, keras.layers.Conv2D(len(KINDS), 1)(x))


def train(training: Examples, validation: Examples, n_epochs: int, seed: int) -> bytes:
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    model, n_steps = network(), len(training.inputs) // _BATCH
    rate = keras.optimizers.schedules.CosineDecay(1e-4, n_epochs * n_steps, warmup_target=4e-3, warmup_steps=100)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.05), loss, metrics=["accuracy"], jit_compile=False)
    model.fit(
        _batches(*training, np.random.default_rng(seed)),
        steps_per_epoch=n_steps,
        epochs=n_epochs,
        validation_data=(validation.inputs[:, None].astype(np.float32), validation.classes[:, None].astype(np.int32)),
        verbose=2,
    )
    return _quantised(model, training.inputs[:_CALIBRATING_EXAMPLES])


def _batches(inputs: Array, classes: Array, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    while True:
        for chosen in rng.permutation(len(inputs))[: len(inputs) // _BATCH * _BATCH].reshape(-1, _BATCH):
            batch = inputs[chosen][:, None].astype(np.float32)
            # A fresh colour each time, so that no example is known by its spectrum.
            batch[..., :N_MELS] += rng.normal(0, 0.08, (_BATCH, 1, 1, N_MELS)).astype(np.float32)
            yield batch, classes[chosen][:, None].astype(np.int32)


def _quantised(model: keras.Model, inputs: Array) -> bytes:
    fixed = keras.Input((1, INPUT_FRAMES, N_FEATURES), batch_size=1)
    converter = tf.lite.TFLiteConverter.from_keras_model(keras.Model(fixed, model(fixed)))
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: ([example[None, None].astype(np.float32)] for example in inputs)
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    return bytes(converter.convert())

"""Whisper's layers in torch, in floats, with frames merged as in the engine, so that gradients can be taken."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from airgist.audio import Floats
from airgist.recognition.whisper.manifest import Manifest
from airgist.recognition.whisper.merging import choose_runs
from airgist_models.layers import HEAD_WIDTH, Weights
from airgist_models.whisper.tuning.measures import narrowable


class Attention(NamedTuple):
    """Each is heads × rows × a head's width, except the keys' log sizes."""

    queries: Tensor
    keys: Tensor
    values: Tensor
    log_sizes: Tensor | None
    attended: Tensor


class Trace(NamedTuple):
    """What a window passed through. `frames`, `narrowable` and each `attended` keep their gradients."""

    frames: list[tuple[Tensor, Tensor]]  # before each merge, with their sizes
    encoder: list[Attention]
    own: list[Attention]  # the decoder's self-attention
    cross: list[Attention]
    narrowable: dict[str, Tensor]  # the outputs that `narrowable` names


def attend(queries: Tensor, keys: Tensor, values: Tensor, log_sizes: Tensor | None) -> Tensor:
    """With no sizes, attention is causal."""
    mask = None if log_sizes is None else log_sizes.unsqueeze(-2)
    operands = (x[None] for x in (queries, keys, values))
    return functional.scaled_dot_product_attention(*operands, mask, is_causal=mask is None)[0]


def normalised(frames: Tensor) -> Tensor:
    return functional.layer_norm(frames, frames.shape[1:])


class Original:
    def __init__(self, weights: Weights, manifest: Manifest) -> None:
        self._weights, self._manifest = weights, manifest
        self._tensors: dict[str, Tensor] = {}

    def run(self, frames: Floats, sizes: Floats, counts: list[int], tokens: list[int]) -> tuple[Tensor, Trace]:
        """Return the logits that follow each token, given the encoder's first frames."""
        trace = self._trace = Trace([], [], [], [], {})
        x, n = torch.tensor(frames, requires_grad=True), torch.tensor(sizes)
        for layer in range(self._manifest.n_encoder_layers):
            x, n = _merged(x, n, counts[layer], trace)
            x = self._attention(x, f"encoder.layers.{layer}.self_attn", None, n.log(), trace.encoder)
            x = self._feed_forward(x, f"encoder.layers.{layer}")
        x, n = _merged(x, n, counts[-1], trace)
        memory, embeddings = self._normalise(x, "encoder.layer_norm"), self._tensor("decoder.embed_tokens.weight")
        x = (embeddings[tokens] + self._tensor("decoder.embed_positions.weight")[: len(tokens)]).requires_grad_()
        for layer in range(self._manifest.n_decoder_layers):
            x = self._attention(x, f"decoder.layers.{layer}.self_attn", None, None, trace.own)
            x = self._attention(x, f"decoder.layers.{layer}.encoder_attn", memory, n.log(), trace.cross)
            x = self._feed_forward(x, f"decoder.layers.{layer}")
        return self._normalise(x, "decoder.layer_norm") @ embeddings.T, trace

    def _attention(
        self, x: Tensor, name: str, memory: Tensor | None, log_sizes: Tensor | None, seen: list[Attention]
    ) -> Tensor:
        own = self._normalise(x, f"{name}_layer_norm")
        source = own if memory is None else memory
        q, k, v = (
            self._linear(rows, f"{name}.{part}_proj").unflatten(1, (-1, HEAD_WIDTH)).transpose(0, 1)
            for part, rows in zip("qkv", (own, source, source), strict=True)
        )
        attended = attend(q, k, v, log_sizes)
        attended.retain_grad()
        seen.append(Attention(q, k, v, log_sizes, attended))
        return x + self._linear(attended.transpose(0, 1).flatten(1), f"{name}.out_proj")

    def _feed_forward(self, x: Tensor, name: str) -> Tensor:
        hidden = self._linear(self._normalise(x, f"{name}.final_layer_norm"), f"{name}.fc1")
        return x + self._linear(functional.gelu(hidden), f"{name}.fc2")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        bias = None if name.endswith("k_proj") else self._tensor(f"{name}.bias")
        return functional.linear(x, self._tensor(f"{name}.weight"), bias)

    def _normalise(self, x: Tensor, name: str) -> Tensor:
        output = normalised(x) * self._tensor(f"{name}.weight") + self._tensor(f"{name}.bias")
        if name in narrowable(self._manifest):
            output.retain_grad()
            self._trace.narrowable[name] = output
        return output

    def _tensor(self, name: str) -> Tensor:
        if name not in self._tensors:
            self._tensors[name] = torch.tensor(self._weights[name])
        return self._tensors[name]


def _merged(frames: Tensor, sizes: Tensor, n_kept: int, trace: Trace) -> tuple[Tensor, Tensor]:
    """Merge by plain distance, since the marks are yet to be measured."""
    frames.retain_grad()
    trace.frames.append((frames, sizes))
    marks = functional.pad(normalised(frames.detach()), (0, 1)).numpy()
    firsts = choose_runs(marks, sizes.numpy(), n_kept)
    runs = torch.tensor(np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(frames))))
    totals = torch.zeros(len(firsts)).index_add(0, runs, sizes)
    sums = torch.zeros(len(firsts), frames.shape[1]).index_add(0, runs, frames * sizes[:, None])
    return sums / totals[:, None], totals

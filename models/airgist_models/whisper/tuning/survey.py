"""Gathers, window by window, how much the decoder's posteriors depend on each part of a Whisper.

Noise is sent back from the logits, with their Fisher information as its covariance. Half the square of a gradient
times a change is then an estimate of the divergence that the change would cause.
"""

import numpy as np
import torch
from torch import Tensor

from airgist.recognition.whisper.encoder import near_blocks
from airgist.recognition.whisper.manifest import Manifest
from airgist_models.layers import Linear
from airgist_models.whisper.tuning.bottlenecks import Activation, evened_products
from airgist_models.whisper.tuning.measures import NEAR, STRIDES, Measures, multiplication_price, narrowable
from airgist_models.whisper.tuning.original import Attention, Trace, attend, normalised

_N_DIRECTIONS = 127  # of the marks. They hold three quarters of the gradients' power
_LEAST_POWER = 0.01  # of a frame's gradient, against its window's mean
_RIDGE = 300.0
_TRUST = 0.5  # in the estimate of how much a frame matters; with more, too many that seem idle are lost


class Survey:
    def __init__(self, manifest: Manifest) -> None:
        n_encoder, n_decoder, width = manifest.n_encoder_layers, manifest.n_decoder_layers, manifest.width
        self._n_tokens = self._n_windows = 0
        self._price = multiplication_price(manifest)
        self._activations = {name: Activation(width, n_outputs) for name, n_outputs in narrowable(manifest).items()}
        self._extremes: list[Tensor] = []  # of each window
        self._gradient_products = torch.zeros(n_encoder + 1, width, width)
        self._frame_products = torch.zeros(n_encoder + 1, width, width)
        self._frames_by_power = torch.zeros(n_encoder + 1, width)
        self._stride_harms = torch.zeros(n_encoder, len(STRIDES), manifest.n_heads)
        self._cache_peaks = torch.zeros(n_decoder, 2, width)
        self._cross: list[tuple[Tensor, Tensor]] = []  # each window's outputs and gradients, by layer

    def add(self, logits: Tensor, trace: Trace) -> None:
        posteriors = logits.detach().softmax(1)
        noise = torch.randn_like(posteriors) * posteriors.sqrt()
        logits.backward(noise - posteriors * noise.sum(1, keepdim=True))
        self._n_tokens += len(logits)
        self._n_windows += 1
        with torch.no_grad():
            for name, output in trace.narrowable.items():
                self._activations[name].add(output, output.grad)
            self._extremes.append(torch.stack([_extremes(seen) for seen in trace.encoder + trace.cross]))
            for layer, (frames, sizes) in enumerate(trace.frames):
                self._add_frames(layer, frames, sizes)
            for layer, seen in enumerate(trace.encoder):
                for i, stride in enumerate(STRIDES):
                    self._stride_harms[layer, i] += _harm(_strided(seen, stride) - seen.attended, seen.attended.grad)
            peaks = [torch.stack([seen.keys, seen.values]).abs().amax(2).flatten(1) for seen in trace.own]
            self._cache_peaks = torch.maximum(self._cache_peaks, torch.stack(peaks))
            outputs = [seen.attended for seen in trace.cross]
            self._cross.append((torch.stack(outputs), torch.stack([output.grad for output in outputs])))

    def measures(self, fingerprint: int) -> Measures:
        codes, scales = zip(
            *(self._marks(layer).quantised() for layer in range(len(self._frame_products))), strict=True
        )
        means = torch.cat([outputs for outputs, _ in self._cross], dim=2).mean(2, keepdim=True)
        cross_harms = torch.stack([_harm(outputs - means, gradients) for outputs, gradients in self._cross]).sum(0)
        price = self._price * self._n_tokens / self._n_windows
        downs, ups = zip(*(activation.bottleneck(price) for activation in self._activations.values()), strict=True)
        down_codes, down_scales = zip(*(down.quantised() for down in downs), strict=True)
        up_codes, up_scales = zip(*(up.quantised() for up in ups), strict=True)
        extremes = torch.stack(self._extremes)
        return Measures(
            fingerprint=np.array(fingerprint, np.uint32),
            mark_codes=np.stack(codes),
            mark_scales=np.stack(scales),
            stride_harms=(self._stride_harms / self._n_tokens).numpy(),
            cross_harms=(cross_harms / self._n_tokens).numpy(),
            cross_means=means.flatten(1).numpy(),
            cache_peaks=self._cache_peaks.numpy(),
            ranges=torch.stack([extremes.amin(0)[:, :, 0], extremes.amax(0)[:, :, 1]], 2).numpy(),
            ranks=np.array([len(up.weight) for up in ups]),
            means=np.stack([up.bias for up in ups]),
            down_codes=np.hstack(down_codes),
            down_scales=np.hstack(down_scales),
            up_codes=np.vstack(up_codes),
            up_scales=np.stack(up_scales),
        )

    def _add_frames(self, layer: int, frames: Tensor, sizes: Tensor) -> None:
        """Take the gradient for each original frame, with respect to the normalised frames that marks are made of."""
        gradients = frames.grad * frames.std(1, keepdim=True) / sizes[:, None]
        power = gradients.square().sum(1)
        self._gradient_products[layer] += evened_products(gradients)
        x, log_power = normalised(frames), (power / power.mean() + _LEAST_POWER).log()
        x = x - x.mean(0)
        self._frame_products[layer] += x.T @ x
        self._frames_by_power[layer] += log_power @ x

    def _marks(self, layer: int) -> Linear:
        """Return the directions that matter most, each at its own weight, and a regression of a frame's log power."""
        powers, directions = torch.linalg.eigh(self._gradient_products[layer])
        metric = (directions * (powers / powers.sum()).clamp(min=0).sqrt())[:, -_N_DIRECTIONS:]
        products = self._frame_products[layer] + _RIDGE * torch.eye(len(metric))
        log_power = torch.linalg.solve(products, self._frames_by_power[layer])
        return Linear(torch.column_stack([metric, _TRUST * log_power]).numpy(), np.zeros(0, np.float32))


def _extremes(seen: Attention) -> Tensor:
    """Return the least and the greatest of each channel, for the keys and then for the values."""
    return torch.stack([torch.stack(x.aminmax(dim=1)).flatten(1) for x in (seen.keys, seen.values)])


def _strided(seen: Attention, stride: int) -> Tensor:
    """Return what the heads would give with only some of their keys."""
    queries, keys, values, log_sizes, attended = seen
    assert log_sizes is not None
    if stride == 1:
        return attended
    if stride != NEAR:
        return attend(queries, keys[:, ::stride], values[:, ::stride], log_sizes[::stride])
    blocks = [
        attend(queries[:, own], keys[:, near], values[:, near], log_sizes[near])
        for own, near in zip(*near_blocks(len(log_sizes)), strict=True)
    ]
    return torch.cat(blocks, dim=1)[:, : len(log_sizes)]


def _harm(changes: Tensor, gradients: Tensor) -> Tensor:
    """Return each head's harm, halfway between that if the effects on a window's rows add up and if they do not."""
    effects = (changes * gradients).sum(-1)
    return (effects.square().sum(-1) + effects.sum(-1).square()) / 4

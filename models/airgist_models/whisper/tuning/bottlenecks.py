"""Finds the few directions of an activation that the words depend on, so that the layers after it can be low-rank."""

import numpy as np
import torch
from torch import Tensor

from airgist_models.layers import Linear
from airgist_models.whisper.tuning.measures import Bottleneck

_RANK_STEP = 32
_RIDGE = 1e-5  # of a covariance's mean diagonal, for directions that the survey's speech did not reach
_REQUANTISING = 48  # the cost of quantising one more channel, in multiplications


class Activation:
    """Gathers the moments of one activation, a frame a row, and those of its gradients."""

    def __init__(self, width: int, n_outputs: int) -> None:
        """`n_outputs` is that of the layers that take it."""
        self._n_outputs, self._n_frames = n_outputs, 0
        self._sums = torch.zeros(width)
        self._products, self._gradient_products, self._evened_products = torch.zeros(3, width, width)

    def add(self, frames: Tensor, gradients: Tensor) -> None:
        self._n_frames += len(frames)
        self._sums += frames.sum(0)
        self._products += frames.T @ frames
        self._gradient_products += gradients.T @ gradients
        self._evened_products += evened_products(gradients)

    @property
    def mean(self) -> Tensor:
        return self._sums / self._n_frames

    def bottleneck(self, price: float) -> Bottleneck:
        """Return the layers down and up again, of the rank at which harm and cost are least together. It may be 0.

        `price` is the harm that is accepted for one multiplication less in all that was surveyed.
        """
        covariance = (self._products / self._n_frames - torch.outer(self.mean, self.mean)).double()
        variances, axes = torch.linalg.eigh(_with_ridge(covariance))
        colouring, whitening = axes * variances.sqrt(), axes / variances.sqrt()
        worths, directions = torch.linalg.eigh(colouring.T @ _with_ridge(self._evened_products.double()) @ colouring)
        worths, directions = worths.flip(0), directions.flip(1)
        changes = colouring @ directions
        rank = self._best_rank((changes * (self._gradient_products.double() @ changes)).sum(0) / 2, price)
        # Scaled so and then mixed, the directions lose least to eight bits, in the weights and in the frames alike.
        mixing = torch.linalg.qr(torch.randn(rank, rank, dtype=torch.double)).Q
        ideal = (whitening @ directions[:, :rank] * (worths[:rank] / worths[0]) ** 0.25) @ mixing
        codes, scales = Linear(ideal.float().numpy(), np.zeros(0, np.float32)).quantised()
        down = torch.tensor(codes * scales).double()
        up = torch.linalg.solve(down.T @ covariance @ down, down.T @ covariance)  # which makes up for the rounding
        down, up = down.float(), up.float()
        return Bottleneck(Linear(down.numpy(), (-self.mean @ down).numpy()), Linear(up.numpy(), self.mean.numpy()))

    def _best_rank(self, harms: Tensor, price: float) -> int:
        width = len(harms)
        rank_price = price * self._n_frames * (width + _REQUANTISING + self._n_outputs)
        totals = {rank: float(harms[rank:].sum()) + rank * rank_price for rank in range(_RANK_STEP, width, _RANK_STEP)}
        totals[0] = price * self._n_frames * width * self._n_outputs
        return min(totals, key=totals.__getitem__)


def evened_products(gradients: Tensor) -> Tensor:
    """Return the gradients' products with the large ones shrunk, or a few doubtful words would settle it all."""
    evened = gradients / (gradients.square().sum(1, keepdim=True) ** 0.25 + 1e-12)
    return evened.T @ evened


def _with_ridge(matrix: Tensor) -> Tensor:
    return matrix + _RIDGE * matrix.diagonal().mean() * torch.eye(len(matrix))

"""Builds the encoder's projections, through a bottleneck and with fixed scales where those were measured."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from airgist.audio import Floats
from airgist_models.graph import Tensor
from airgist_models.layers import Linear, Weights, apply, centre, quantise
from airgist_models.whisper.tuning.measures import Bottleneck


class Entrance(NamedTuple):
    """Normalised frames in eight bits, for several layers to share."""

    quantised: Sequence[Tensor]
    up: Linear | None  # from a bottleneck's channels to the model's

    def project(self, layer: Linear, gains: Tensor | None = None) -> Tensor:
        return apply(self.quantised, self.up.then(layer) if self.up else layer, gains)

    def centred(self, layer: Linear, extremes: Floats | None, peak: Tensor) -> tuple[Tensor, Tensor, Tensor | Floats]:
        """Project and `centre`. With each channel's least and greatest output known, that takes one pass."""
        if extremes is None:
            return centre(self.project(layer), peak)
        g, middles = peak.graph, extremes.mean(axis=0)
        scale = g.Div(extremes[1] - middles + 1e-9, peak)
        codes = self.project(layer._replace(bias=layer.bias - middles), g.Reciprocal(scale))
        return g.QuantizeLinear(codes, 1.0, np.int8(0)), scale, middles


def enter(weights: Weights, x: Tensor, name: str, narrow: Bottleneck | None) -> Entrance:
    """Apply the normalisation with this name, and go down into its bottleneck if it has one."""
    quantised = quantise(weights.normalise(x, name))
    return Entrance(quantise(apply(quantised, narrow.down)), narrow.up) if narrow else Entrance(quantised, None)

"""Chooses the model by the backlog: a faster one while it grows, and the owner's again once it is gone."""

from airgist.core.health import BEHIND_S
from airgist.recognition.catalogue import MODELS, model_folder, smaller_models

_CAUGHT_UP_S = 60


class Pace:
    def __init__(self, may_change: bool = True) -> None:
        self._may_change = may_change
        self._steps_down = 0
        self._limit_s = float(BEHIND_S)

    def choose(self, wanted: str, backlog_s: float) -> str:
        faster = smaller_models(wanted) if wanted in MODELS else ["tiny.en"]
        ladder = [wanted, *(name for name in faster if model_folder(name).exists())]
        if backlog_s < _CAUGHT_UP_S:
            self._steps_down, self._limit_s = 0, BEHIND_S
        elif backlog_s > self._limit_s and self._may_change:
            self._steps_down, self._limit_s = self._steps_down + 1, backlog_s + BEHIND_S
        return ladder[min(self._steps_down, len(ladder) - 1)]

"""Viterbi decoding of a stream, with one cost for any change of class."""


class Viterbi:
    def __init__(self, n_classes: int, switch_cost: float, longest_lag: int) -> None:
        self._switch_cost = switch_cost
        self._longest_lag = longest_lag
        self._totals = [0.0] * n_classes
        self._came_from: list[list[int]] = []

    def feed(self, scores: list[list[float]], final: bool = False) -> list[int]:
        """Return the classes of the steps on which all paths now agree, or that can wait no longer."""
        classes = range(len(self._totals))
        for step in scores:
            best = max(self._totals)
            leader = self._totals.index(best)
            behind = [total - best for total in self._totals]
            self._came_from.append([i if behind[i] >= -self._switch_cost else leader for i in classes])
            self._totals = [max(behind[i], -self._switch_cost) + step[i] for i in classes]
        path, n_agreed = self._trace()
        n_decided = len(path) if final else max(n_agreed, len(path) - self._longest_lag)
        del self._came_from[:n_decided]
        return path[:n_decided]

    def _trace(self) -> tuple[list[int], int]:
        """Return the best path, and how many of its steps every other path shares."""
        state, rivals = self._totals.index(max(self._totals)), set(range(len(self._totals)))
        path, n_agreed = [], 0
        for came_from in reversed(self._came_from):
            path.append(state)
            if len(rivals) == 1:
                n_agreed += 1
            state, rivals = came_from[state], {came_from[rival] for rival in rivals}
        return path[::-1], n_agreed

"""Logistic regression that learns from one example at a time."""

import base64
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

_MIN_CURVATURE = 0.05
_FORGETTING = 2e-4  # of the prior's variance, for each example: a long crawl keeps adapting
_HELD_BACK = 32  # updates that are applied to the covariance together, which is far cheaper


class OnlineLogistic:
    """Keeps a Gaussian belief about the weights and updates it as an extended Kalman filter does.

    Each example then counts as much as in a batch fit, where gradient descent would need
    hundreds of pages to move, and the prior holds wherever the crawl has shown nothing.
    """

    def __init__(self, weights: Array, variances: Array) -> None:
        self._weights = weights.astype(np.float32)
        self._prior_variances = variances.astype(np.float32)
        self._covariance = np.diag(self._prior_variances)
        self._steps = np.zeros((_HELD_BACK, len(weights)), np.float32)
        self._held = 0
        self._lessons: list[tuple[Array, float, float]] = []

    @property
    def weights(self) -> Array:
        self._learn()
        return self._weights

    def update(self, features: Array, target: float, trust: float) -> None:
        """It is put off until the weights are asked for: several share a pass over the matrix."""
        self._lessons.append((features, target, trust))
        if self._held + len(self._lessons) == _HELD_BACK:
            self._learn()

    def state(self) -> dict[str, str]:
        self._learn()
        self._catch_up()
        return {"weights": encode(self.weights), "covariance": encode(self._covariance)}

    def restore(self, state: dict[str, str], places: Sequence[int]) -> None:
        """Into an untaught model. `places` are the saved weights'; any others keep their priors."""
        covariance = decode(state["covariance"]).reshape(len(places), -1)
        self._weights[places] = decode(state["weights"])
        self._covariance[np.ix_(places, places)] = covariance

    def _learn(self) -> None:
        if not self._lessons:
            return
        spreads = np.array([lesson[0] for lesson in self._lessons]) @ self._covariance.T
        for lesson, spread in zip(self._lessons, spreads, strict=True):
            self._step(*lesson, spread)
        self._lessons.clear()
        if self._held == _HELD_BACK:
            self._catch_up()

    def _step(self, features: Array, target: float, trust: float, spread: Array) -> None:
        predicted = 1 / (1 + math.exp(-max(-30.0, float(features @ self._weights))))
        curvature = trust * max(predicted * (1 - predicted), _MIN_CURVATURE)
        steps = self._steps[: self._held]
        spread -= (steps @ features) @ steps
        gain = 1 / (1 + curvature * float(features @ spread))
        self._weights += spread * (gain * trust * (target - predicted))
        self._steps[self._held] = spread * math.sqrt(curvature * gain)
        self._held += 1

    def _catch_up(self) -> None:
        steps = self._steps[: self._held]
        self._covariance -= steps.T @ steps
        diagonal = np.einsum("ii->i", self._covariance)
        diagonal += self._held * _FORGETTING * np.maximum(0, self._prior_variances - diagonal)
        self._held = 0


def encode(array: Array) -> str:
    return base64.b64encode(array.astype("<f4").tobytes()).decode("ascii")


def decode(text: str) -> Array:
    return np.frombuffer(base64.b64decode(text), "<f4").astype(np.float32)

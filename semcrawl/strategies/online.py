"""Logistic regression that learns from one example at a time."""

import base64
import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

_LEAST_CURVATURE = 0.05
_FORGETTING = 2e-4  # of the prior's variance, for each example: a long crawl keeps adapting


class OnlineLogistic:
    """Keeps a Gaussian belief about the weights and updates it as an extended Kalman filter does.

    Each example then counts as much as in a batch fit, where gradient descent would need
    hundreds of pages to move, and the prior holds wherever the crawl has shown nothing.
    """

    def __init__(self, weights: Array, variances: Array) -> None:
        self.weights = weights.astype(np.float32)
        self._prior_variances = variances.astype(np.float32)
        self._covariance = np.diag(self._prior_variances)

    def update(self, features: Array, target: float, trust: float) -> None:
        predicted = 1 / (1 + math.exp(-max(-30.0, float(features @ self.weights))))
        curvature = trust * max(predicted * (1 - predicted), _LEAST_CURVATURE)
        spread = self._covariance @ features
        gain = 1 / (1 + curvature * float(features @ spread))
        self.weights += spread * (gain * trust * (target - predicted))
        step = spread * math.sqrt(curvature * gain)
        self._covariance -= np.outer(step, step)
        diagonal = np.einsum("ii->i", self._covariance)
        diagonal += _FORGETTING * np.maximum(0, self._prior_variances - diagonal)

    def state(self) -> dict[str, str]:
        return {"weights": _encode(self.weights), "covariance": _encode(self._covariance)}

    def restore(self, state: dict[str, str]) -> None:
        self.weights = _decode(state["weights"])
        self._covariance = _decode(state["covariance"]).reshape(self._covariance.shape)


def _encode(array: Array) -> str:
    return base64.b64encode(array.astype("<f4").tobytes()).decode("ascii")


def _decode(text: str) -> Array:
    return np.frombuffer(base64.b64decode(text), "<f4").astype(np.float32)

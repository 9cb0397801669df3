"""Small dense least squares with inequalities, for a problem that is solved several times with one Jacobian."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array

MAX_PASSES = 40


class BoundedLeastSquares:
    """Finds the step x that minimises ½ xᵀ H x + gᵀ x + ½ · firmness · |min(r + C x, 0)|².

    H is the `hessian` and C the `rules`' Jacobian. The rules are elastic, so there is always a solution. Each pass
    holds the rules that were broken or pressed on in the last, until that set stays the same.
    """

    def __init__(self, hessian: Array, rules: Array, firmness: float) -> None:
        self._inverse, self._rules = np.linalg.inv(hessian), rules
        self._response = self._inverse @ rules.T  # how x moves when a rule is pressed
        self._give = 1 / firmness
        self._held = np.zeros(len(rules), bool)

    def step(self, gradient: Array, rules_now: Array) -> Array:
        """x, given g and r."""
        free = -self._inverse @ gradient
        margins = rules_now + self._rules @ free
        for _ in range(MAX_PASSES):
            held = self._held
            coupling = self._rules[held] @ self._response[:, held] + self._give * np.eye(held.sum())
            step = free - self._response[:, held] @ np.linalg.solve(coupling, margins[held])
            self._held = rules_now + self._rules @ step < 0
            if np.array_equal(held, self._held):
                break
        return step

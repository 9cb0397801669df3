"""Small dense least squares with inequalities, for problems that are solved several times with one Jacobian."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array

MAX_PASSES = 40
SMALL = 32  # rows of a matrix that LAPACK inverts as fast as products do


class BoundedLeastSquares:
    """Finds the step x that minimises ½ xᵀ H x + gᵀ x + ½ · firmness · |min(r + C x, 0)|², for many problems at once.

    H is the `hessian` and C the `rules`' Jacobian. Their first axis is the problem; with a length of 1, all share it.
    The rules are elastic, so there is always a solution. Each pass holds the rules that were broken or pressed on in
    the last, until that set stays the same.
    """

    def __init__(self, hessian: Array, rules: Array, firmness: float) -> None:
        self._inverse, self._rules = _inverse(hessian), rules
        self._response = rules @ self._inverse  # (problem, rule, unknown): how x moves when a rule is pressed
        self._give = 1 / firmness
        self._held: Array | None = None

    def step(self, gradient: Array, rules_now: Array) -> Array:
        """x (problem, unknown), given g and r."""
        free = -(self._inverse @ gradient[..., None])[..., 0]
        margins = rules_now + (self._rules @ free[..., None])[..., 0]
        held = self._held = np.zeros(margins.shape, bool) if self._held is None else self._held
        step, unsettled = free.copy(), np.arange(len(free))
        for _ in range(MAX_PASSES):
            # Each problem's held rules come first. Those that hold fewer than the most are padded with idle ones.
            chosen = np.argsort(~held[unsettled], axis=1)[:, : held[unsettled].sum(axis=1).max()]
            rows = unsettled[:, None], chosen
            own, real = (rows[0] % len(self._rules), chosen), held[rows][..., None]
            response = self._response[own] * real
            coupling = self._rules[own] * real @ response.swapaxes(1, 2) + self._give * np.eye(chosen.shape[1])
            presses = np.linalg.solve(coupling, margins[rows][..., None] * real)
            step[unsettled] = free[unsettled] - (presses.swapaxes(1, 2) @ response)[:, 0]
            broken = rules_now + (self._rules @ step[..., None])[..., 0] < 0
            unsettled = np.flatnonzero((broken != held).any(axis=1))
            held[:] = broken
            if not len(unsettled):
                break
        return step


def _inverse(matrices: Array) -> Array:
    """Of symmetric, positive definite matrices, by halves and Schur's complement. That takes half of LAPACK's work."""
    if matrices.shape[-1] <= SMALL:
        return np.linalg.inv(matrices)
    half, inverse = matrices.shape[-1] // 2, np.empty_like(matrices)
    first, across = _inverse(matrices[:, :half, :half]), matrices[:, half:, :half]
    carried = across @ first
    inverse[:, half:, half:] = second = _inverse(matrices[:, half:, half:] - carried @ across.swapaxes(1, 2))
    inverse[:, half:, :half] = corner = -second @ carried
    inverse[:, :half, half:] = corner.swapaxes(1, 2)
    inverse[:, :half, :half] = first - carried.swapaxes(1, 2) @ corner
    return inverse

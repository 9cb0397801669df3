"""Turns about axes that never change, for which most of the work can be done once."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array, cross_matrix


class Hinges:
    """Turns about unit `axes` (..., 3), by Rodrigues' formula: R = I + sin θ · K + (1 − cos θ) · K²."""

    def __init__(self, axes: Array) -> None:
        cross = cross_matrix(axes)
        terms = np.broadcast_arrays(np.eye(3), cross, cross @ cross)
        self._terms = np.stack(terms, axis=-3).reshape(*axes.shape[:-1], 3, 9)

    def turns(self, angles: Array) -> Array:
        """(..., 3, 3) from radians (...), which may have more leading axes than the axes have."""
        weights = np.ones((*angles.shape, 1, 3))
        weights[..., 0, 1], weights[..., 0, 2] = np.sin(angles), 1 - np.cos(angles)
        turns = weights @ self._terms
        return turns.reshape(*turns.shape[:-2], 3, 3)

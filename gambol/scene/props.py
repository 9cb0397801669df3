"""Obstacles as shapes to draw, and the fading of trees that stand between the camera and its subject."""

from __future__ import annotations

import numpy as np

from gaits.terrain import Ground
from gambol.model.obstacles import Setting, crown, shapes
from puppets.easing import smoothstep
from puppets.rotations import Array
from puppets.vectors import unit

FAINTEST = 0.25  # the opacity of a tree that is in the way


class Props:
    """The shapes of all of a setting's obstacles. `owners` has the number of the obstacle that each belongs to."""

    def __init__(self, setting: Setting, ground: Ground) -> None:
        parts = [shapes(obstacle, ground) for obstacle in setting.obstacles]
        self.shapes = [shape for part in parts for shape in part]
        self.owners = np.repeat(np.arange(len(parts)), np.array([len(part) for part in parts], int))
        self._is_tree = np.array([each.kind == "tree" for each in setting.obstacles], bool)
        self._crowns = np.reshape([crown(each, ground) for each in setting.obstacles if each.kind == "tree"], (-1, 4))

    def opacities(self, eye: Array, target: Array) -> Array:
        """(obstacle,): 1, but a tree fades to `FAINTEST` just before it crosses the line of sight."""
        middles, radii, ahead = self._crowns[:, :3] - eye, self._crowns[:, 3], unit(target - eye)
        along = np.clip(middles @ ahead, 0, np.maximum(np.linalg.norm(target - eye) - radii, 0))
        off = np.linalg.norm(middles - along[:, None] * ahead, axis=1) / radii
        opacities = np.ones(len(self._is_tree))
        opacities[self._is_tree] -= (1 - FAINTEST) * smoothstep((1.8 - off) / 0.6)
        return opacities

"""Which trees stand between the camera and its subject."""

from __future__ import annotations

import numpy as np

from gaits.terrain import Ground
from gambol.model.obstacles import Setting, crown
from puppets.easing import smoothstep
from puppets.rotations import Array, unit


class Foliage:
    def __init__(self, setting: Setting, ground: Ground) -> None:
        self._is_tree = np.array([each.kind == "tree" for each in setting.obstacles], bool)
        self._crowns = np.reshape([crown(each, ground) for each in setting.obstacles if each.kind == "tree"], (-1, 4))

    def in_the_way(self, eye: Array, target: Array) -> Array:
        """(obstacle,): 0, but for a tree near the line of sight, where it rises to 1 just before the tree is on it."""
        middles, radii, ahead = self._crowns[:, :3] - eye, self._crowns[:, 3], unit(target - eye)
        along = np.clip(middles @ ahead, 0, np.maximum(np.linalg.norm(target - eye) - radii, 0))
        off = np.linalg.norm(middles - along[:, None] * ahead, axis=1) / radii
        blocking = np.zeros(len(self._is_tree))
        blocking[self._is_tree] = smoothstep((1.8 - off) / 0.6)
        return blocking

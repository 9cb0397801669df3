"""The skin of a model's feet. It sags below a rigid sole where it follows the shin, or is rounder than a hoof."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.rigs.posture import PosedModel
from puppets import Puppet, foot_lock
from puppets.rotations import Array, Y

LOW = 0.25  # of the leg's length: skin that stands higher does not touch the ground
MOST_POINTS = 500  # for each foot
GIVES = 0.004  # of the model's height: how far skin may press into the ground


@dataclass(frozen=True, eq=False)
class SoleSkin:
    """Points are rows (point, joint × 4), which give their heights when multiplied by the Y rows of a pose's frames."""

    skins: list[Array]  # of each leg
    soles: list[Array]  # each leg's toe and heel, as the gaits know them
    legs: Array  # (leg, joint) 1 for the joints of each
    gives: float  # metres

    @classmethod
    def of(cls, puppet: Puppet, posture: PosedModel, carriers: Array) -> SoleSkin:
        """`carriers` are the puppet's joints for each of the `posture`'s."""
        mesh, count, heights = posture.mesh, len(puppet.joints), posture.vertices()[:, Y]
        joints = carriers[posture.owners]
        skins, soles = [], []
        for leg, (x, z) in zip(puppet.legs, foot_lock.soles(puppet).middles, strict=True):
            is_own = (mesh.weights * puppet.carries[leg.chain[0]][joints]).sum(axis=1) > 0.5
            low = np.flatnonzero(is_own & (heights < LOW * puppet.leg_length))
            low = low[:: len(low) // MOST_POINTS + 1]
            places = np.insert(posture.held(low) - puppet.places[joints[low]], 3, 1, axis=-1)
            skin = np.zeros((len(low), count, 4))
            np.add.at(skin, (np.arange(len(low))[:, None], joints[low]), places * mesh.weights[low, :, None])
            sole = np.zeros((2, count, 4))
            heel = 2 * np.array([x, 0, z]) - puppet.places[leg.toe]
            sole[0, leg.toe, 3], sole[1, leg.chain[-1]] = 1, [*(heel - puppet.places[leg.chain[-1]]), 1]
            skins.append(skin.reshape(len(low), 4 * count))
            soles.append(sole.reshape(2, -1))
        return cls(skins, soles, puppet.carries[[leg.chain[0] for leg in puppet.legs]] * 1.0, GIVES * heights.max())

    def lifted(self, frames: Array) -> Array:
        """A pose's `frames` (..., joint, 4, 4), with each leg raised by as much as its skin hangs below its sole."""
        rows = frames[..., Y, :].reshape(*frames.shape[:-3], -1)
        sags = [
            (rows @ sole.T).min(axis=-1) - (rows @ skin.T).min(axis=-1, initial=np.inf)
            for skin, sole in zip(self.skins, self.soles, strict=True)
        ]
        frames = frames.copy()
        frames[..., Y, 3] += np.maximum(np.stack(sags, axis=-1) - self.gives, 0) @ self.legs
        return frames

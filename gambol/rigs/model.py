"""A user's rigged model, as the puppet that was grown from it sees it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gambol.formats.gltf import Gltf
from gambol.rigs.sole_skin import SoleSkin
from puppets import Pose
from puppets.rotations import Array
from puppets.skin.meshes import Mesh


@dataclass(frozen=True, eq=False)
class Model:
    """Each of the file's bones is carried rigidly by one of the puppet's joints, or else stays where it is."""

    file: Gltf
    mesh: Mesh  # in the puppet's rest pose, and bound to its joints
    to_file: Array  # (4, 4) from our world to the file's
    carriers: Array  # (bone,) the joint that carries each; -1 for those that stay, such as the ones above the pelvis
    held: Array  # (bone, 4, 4) each bone in its carrier's frame
    soles: SoleSkin
    remarks: str = ""  # a line that says what was found and guessed

    @cached_property
    def driven(self) -> Array:
        """The numbers of the bones that move against their parents, or that stand otherwise than in the file."""
        skinned = self.file.skinned
        parents = np.asarray(skinned.parents)
        is_carried = self.carriers >= 0
        moves = self.held @ np.linalg.pinv(skinned.rest)
        follows = (parents >= 0) & (self.carriers == self.carriers[parents])
        follows &= np.abs(moves - moves[parents]).max(axis=(1, 2)) < 1e-6 * np.abs(moves).max()
        return np.flatnonzero(is_carried & ~follows)

    def bones(self, pose: Pose) -> Array:
        """(..., bone, 4, 4): each bone's matrix in the file's world."""
        carried = (self.to_file @ self.soles.lifted(pose.frames))[..., self.carriers, :, :] @ self.held
        return np.where(self.carriers[:, None, None] >= 0, carried, self.file.skinned.rest)

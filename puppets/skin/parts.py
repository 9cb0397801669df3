"""A puppet as the mesher sees it: ellipsoids in the rest figure, each in the trunk or in one limb."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skeleton import Puppet

TRUNK = 0
FILLET = 0.5  # the width of a melt, against the blob's least radius


@dataclass(frozen=True, eq=False)
class Part:
    centre: Array
    radii: Array
    rotation: Array
    joint: int
    colour: Colour | None
    fillet: float  # metres over which it melts into its neighbours
    limb: int  # the limb's first joint, or TRUNK
    free: bool  # in the far half of a limb, which never melts into the trunk

    @property
    def reach(self) -> Array:
        """Half the sides of the box around it."""
        return np.linalg.norm(self.rotation * self.radii, axis=1)

    def distance(self, x: Array, y: Array, z: Array) -> Array:
        """About how far outside it points lie; negative inside. The coordinates broadcast."""
        x, y, z = (value - centre for value, centre in zip((x, y, z), self.centre.tolist(), strict=True))
        squares = [np.square(a * x + b * y + c * z) for a, b, c in (self.rotation / self.radii).T.tolist()]
        level = np.sqrt(sum(squares))
        slope = np.sqrt(sum(square / radius**2 for square, radius in zip(squares, self.radii.tolist(), strict=True)))
        # The level's excess over its gradient. The small terms make the centre as deep as the least radius.
        return (level - 1) * (level + 1e-6) / (slope + 1e-6 / float(self.radii.min()))


def limbs(puppet: Puppet) -> tuple[Array, Array]:
    """For each joint, its limb and whether it is free. A limb is a leg, an arm or any branch with a side."""
    chains = [leg.chain for leg in puppet.legs] + [arm.chain for arm in puppet.arms]
    tops, middles = {chain[0] for chain in chains}, {chain[len(chain) // 2] for chain in chains}
    limb, free = np.full(len(puppet.joints), TRUNK), np.zeros(len(puppet.joints), bool)
    for number, joint in enumerate(puppet.joints[1:], 1):
        starts = number in tops or joint.name.startswith(("left_", "right_"))
        limb[number] = number if starts and limb[joint.parent] == TRUNK else limb[joint.parent]
        free[number] = limb[number] != TRUNK and (free[joint.parent] or number in middles)
    return limb, free


def parts_of(puppet: Puppet) -> list[Part]:
    limb, free = limbs(puppet)
    return [
        Part(
            centre=puppet.places[blob.joint] + blob.centre,
            radii=blob.radii,
            rotation=blob.rotation,
            joint=blob.joint,
            colour=blob.colour,
            fillet=FILLET * blob.melt * float(blob.radii.min()),
            limb=int(limb[blob.joint]),
            free=bool(free[blob.joint]),
        )
        for blob in puppet.blobs
    ]


def distances(parts: list[Part], points: Array) -> Array:
    """(point, part): how far outside each part each point lies."""
    return np.stack([part.distance(*points.T) for part in parts], axis=1)

"""A pose's blobs as ellipsoids in the world. Our own page does the same in `page/assets/bodies.js`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from puppets import Pose, Puppet
from puppets.rotations import Array, apply, length
from puppets.skin.fillets import drawn_blobs


@dataclass(frozen=True, eq=False)
class BlobTable:
    """A row for each of `drawn_blobs`, in its joint's frame."""

    joints: Array  # (blob,)
    centres: Array  # (blob, 3)
    radii: Array  # (blob, 3), the longest first
    directions: Array  # (blob, 3, 3): its columns are those of the radii
    below: Array  # (blob,) the next joint down the leg, or -1


@lru_cache(maxsize=128)
def _table(puppet: Puppet) -> BlobTable:
    blobs = drawn_blobs(puppet)
    joints = np.array([blob.joint for blob in blobs], int)
    orders = [np.roll([0, 1, 2], -blob.radii.argmax()) for blob in blobs]
    return BlobTable(
        joints,
        np.reshape([blob.centre for blob in blobs], (-1, 3)),
        np.reshape([blob.radii[order] for blob, order in zip(blobs, orders, strict=True)], (-1, 3)),
        np.reshape([blob.rotation[:, order] for blob, order in zip(blobs, orders, strict=True)], (-1, 3, 3)),
        next_down_the_leg(puppet)[joints],
    )


def next_down_the_leg(puppet: Puppet) -> Array:
    """(joint,): the joint whose distance stretches this one's blobs, or -1."""
    below = np.full(len(puppet.joints), -1)
    for leg in puppet.legs:
        below[list(leg.chain[:-1])] = leg.chain[1:]
    return below


def ellipsoids(pose: Pose) -> tuple[Array, Array, Array]:
    """The centres (blob, 3), radii (blob, 3) and directions (blob, 3, 3) of `drawn_blobs`, in the world.

    Where the pose lengthens a leg's bone, its blobs are drawn out along it, so that the leg stays in one piece.
    """
    table = _table(pose.puppet)
    centres, radii = table.centres, table.radii
    if pose.shifts is not None:
        bones = pose.puppet.offsets[table.below]
        stretches = (table.below >= 0) & (length(bones) > 0)
        at_rest = np.where(stretches, length(bones), 1)
        gains = (stretches * (length(bones + pose.shifts[table.below]) / at_rest - 1))[:, None]
        along = bones / at_rest[:, None]
        centres = centres + gains * along * np.vecdot(along, centres)[:, None]
        radii = radii * (1 + gains * apply(table.directions.swapaxes(1, 2), along) ** 2)
    turns = pose.rotations[table.joints]
    return pose.positions[table.joints] + pose.size * apply(turns, centres), pose.size * radii, turns @ table.directions

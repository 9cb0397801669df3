"""What lies on the ground: footprints, and the soft shade that shows how near a foot or a body is to it."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from gaits.terrain import Ground
from gambol.model.snapshot import PRINT_SECONDS, Snapshot
from gambol.scene.feet import Foot, foot_of
from gambol.scene.look import Look
from puppets.rotations import Array

SHADE = 0  # the other kinds of mark are those of `Foot`


def marks(snapshot: Snapshot, look: Look, origin: Array) -> Array:
    """(n, 11): the middle, counted from `origin`; half the width and half the length, as vectors; strength; kind."""
    rows = [_shade(snapshot)]
    if look.prints and not snapshot.setting.paved:
        rows += _prints(snapshot)
    x, z, heading, half, strength, kind = np.concatenate(rows).T
    return _laid(snapshot.ground, x, z, heading, half, origin, strength, kind)[strength > 0.004]


def _shade(snapshot: Snapshot) -> Array:
    rows = [np.zeros((0, 6))]
    for figure in snapshot.figures:
        puppet = figure.pose.puppet
        feet = [joint for leg in puppet.legs for joint in (leg.toe, leg.chain[-1])]
        x, y, z = figure.pose.positions[feet].T
        size = 0.11 * puppet.hip_height
        above = np.clip((y - snapshot.ground.height(x, z)) / size, 0, 2)
        rows.append(_columns(x, z, 0, size * (1 + 0.3 * above), 0.3 * (1 - above / 2) ** 2, SHADE))
    return np.concatenate(rows)


def _prints(snapshot: Snapshot) -> list[Array]:
    falls = [fall for fall in snapshot.footfalls if snapshot.time - fall.time < PRINT_SECONDS]
    if not falls:
        return []
    kinds = {name: foot_of(snapshot.puppet_of(name)) for name in {fall.actor for fall in falls}}
    x, _, z = np.array([fall.place for fall in falls]).T
    time, heading, size, kind = np.array([(f.time, f.heading, f.size, kinds.get(f.actor, Foot.HOOF)) for f in falls]).T
    strength = 0.6 * np.clip(2 * (1 - (snapshot.time - time) / PRINT_SECONDS), 0, 1)
    return [_columns(x, z, np.radians(heading), 0.62 * size, strength, kind)]


def _columns(*values: ArrayLike) -> Array:
    return np.column_stack(np.broadcast_arrays(*values))


def _laid(ground: Ground, x: Array, z: Array, heading: Array, half: Array, origin: Array, *look: Array) -> Array:
    east, north = ground.gradient(x, z)
    sin, cos = half * np.sin(heading), half * np.cos(heading)
    middle = x - origin[0], ground.height(x, z) - origin[1], z - origin[2]
    return _columns(*middle, cos, cos * east - sin * north, -sin, sin, sin * east + cos * north, cos, *look)

"""The reins and stirrups that hang from a fitted saddle and bridle. Lengths are for a riding horse, in metres."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import ActorState
from gambol.scene import rods
from puppets import Pose
from puppets.rotations import Array
from puppets.skin.tack import DARK_LEATHER, LEATHER, MIRROR, REIN, SIDES, STEEL, Tack

IRON = np.array([[0, 0.125], [0.045, 0.095], [0.062, 0.04], [0.06, 0], [-0.06, 0], [-0.062, 0.04], [-0.045, 0.095]])


def hanging(tack: Tack, mount: ActorState, rider: ActorState | None) -> Array:
    """Rods for the stirrups, which go with the rider's feet when those are near, and for the reins."""
    pose, size = mount.pose, tack.size
    seat = pose.puppet.seats[0]
    left, up, _ = pose.rotations[seat.joint].T
    home = pose.puppet.places[seat.joint]

    treads = _carried(pose, seat.joint, (home + seat.stirrup) * MIRROR)
    feet = [] if rider is None else [leg.ball or leg.toe for leg in rider.pose.puppet.legs]
    if rider is not None and len(feet) == 2:
        soles = rider.pose.positions[feet] - up * 0.026 * size
        soles = soles[np.argsort(-soles @ left)]
        away = np.linalg.norm(soles - treads, axis=1, keepdims=True) / size
        treads = treads + (soles - treads) * np.clip((0.5 - away) / 0.15, 0, 1)
    irons = treads[:, None] + size * IRON[[*range(len(IRON)), 0]] @ np.array([left, up])
    leathers = rods.rods(_carried(pose, seat.joint, tack.bars), irons[:, 0], 0.009 * size, DARK_LEATHER)

    if rider is not None and rider.reins is not None:
        hands, bits, sag = rider.reins[:, :1], rider.reins[:, 1:], 0.04
    else:
        hands, sag = _carried(pose, seat.joint, tack.withers)[:, None], 0.17
        bits = _carried(pose, seat.bit_joint, (pose.puppet.places[seat.bit_joint] + seat.bit) * MIRROR)[:, None]
    out = SIDES[:, None, None] * left * (tack.bow + 0.35 * (sag - 0.04) * size)
    belly = 4 * REIN * (1 - REIN)
    reins = hands * (1 - REIN) + bits * REIN + out * belly**0.7 - belly * [0, sag * size, 0]
    return np.concatenate([leathers, rods.line(irons, 0.007 * size, STEEL), rods.line(reins, 0.0065 * size, LEATHER)])


def _carried(pose: Pose, joint: int, points: Array) -> Array:
    return pose.positions[joint] + (points - pose.puppet.places[joint]) @ pose.rotations[joint].T

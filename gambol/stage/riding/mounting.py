"""Climbing into the saddle."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gaits.terrain import Ground
from gambol.stage.riding.body import SIDES, Posture
from gambol.stage.riding.key_player import KeyPlayer
from gambol.stage.riding.saddle import Saddle
from puppets import Pose
from puppets.attach import into
from puppets.posing import yaw
from puppets.rotations import Array

Way = Sequence[float] | Array


def mounting_spot(saddle: Saddle) -> tuple[Array, float]:
    """Where to stand, in the frame of the seat's joint, and which way to face."""
    seat = saddle.seat
    return np.array([seat.stirrup[0] + 0.32 * saddle.body.size, 0, seat.place[2]]), -65.0


def climbing(saddle: Saddle, frame: Array, standing: Pose, seated: Pose, ground: Ground) -> KeyPlayer:
    """Foot in the stirrup, hands on the saddle, up, the other leg over the croup, and down into the seat.

    `frame` is that of the seat's joint. Played backwards, it is the way down.
    """
    body, top = saddle.body, saddle.seat.place
    stand, sit = (body.posture(into(frame, pose), near) for pose, near in ((standing, -65), (seated, 0)))
    size, width = body.size, saddle.seat.stirrup[0]
    iron = np.array([width + 0.12 * size, *sit.ends[0, 1:]])

    def at(x: float, y: float, z: float) -> Array:
        return by(top, x, y, z)

    def key(hips: Array, turn: float, lean: float, ends: list[Array], knees: list[Way], feet: list[Way]) -> Posture:
        poles = np.concatenate([knees, ([0.7, -0.4, -0.6] * SIDES) @ yaw(turn).T])
        back, wrist = np.array([0.45 * lean, 0, -0.5 * lean]), np.interp(lean, [15, 50], [15, -60])
        pelvis, tips = np.array([turn, 0.55 * lean, 0]), np.array([0, 0, wrist, wrist])
        return Posture(hips, pelvis, back, np.array(ends), poles, np.array(feet, float), tips)

    def by(point: Array, x: float, y: float, z: float) -> Array:
        return point + size * np.array([x, y, z])

    aside = np.array([width, 0, 0])
    up = max(iron[1] + 0.76 * size, top[1] + 0.12 * size)
    # A stirrup that is as high as his hip is reached only in the spring.
    toehold = np.array([iron[0], min(iron[1], stand.hips[1] - 0.16 * size), iron[2] + 0.12 * size])
    withers, seat, pommel = at(0.14, 0.2, 0.33), at(0.16, 0.15, -0.08), at(-0.08, 0.21, 0.24)
    reach = np.array([width, min(top[1] + 0.08 * size, stand.hips[1] + 0.7 * size), top[2]])
    foot, ahead, inward = stand.feet[1], [-0.3, 0.1, 0.9], [-0.9, 0, 0.4]
    raised = by(stand.hips, -0.1, 0.25, 0.32), by(stand.hips, -0.28, 0.25, -0.12)
    behind, beyond = by(top + aside, 0.2, 0.05, -0.74), by(top - aside, -0.16, -0.1, -0.48)
    keys = [
        key(
            by(stand.hips, 0.02, -0.01, -0.03), -65, 3,
            [(stand.ends[0] + toehold) / 2, stand.ends[1], *raised],
            [[-0.5, 0.2, 0.8], inward], [[-45, 10, 0], foot],
        ),
        key(
            by(stand.hips, 0.03, -0.02, -0.06), -60, 12,
            [toehold, stand.ends[1], by(reach, -0.08, 0, 0.3), by(reach, -0.1, 0, -0.1)],
            [[-0.1, 0.6, 0.8], inward], [[-25, 0, 0], foot],
        ),
        key(
            np.array([width + 0.16 * size, up, top[2] - 0.03 * size]), -55, 50,
            [iron, by(iron, 0.1, 0.04, -0.34), withers, seat],
            [ahead, [-0.4, -0.2, 0.9]], [[-20, 0, 0], [-50, 35, 0]],
        ),
        key(
            np.array([width + 0.03 * size, up + 0.06 * size, top[2]]), -45, 72,
            [iron, behind, withers, at(0.04, 0.23, 0.08)],
            [ahead, [-0.3, -0.9, 0.3]], [[-15, 5, 0], [-45, 90, 0]],
        ),
        key(
            np.array([0.55 * width, up + 0.1 * size, top[2] + 0.03 * size]), -30, 85,
            [iron, at(0.08, 0.44, -0.72), withers, pommel],
            [[0.2, 0.3, 0.9], [-0.6, -0.75, 0.2]], [[-5, 10, 0], [-40, 110, 0]],
        ),
        key(
            at(0.07, 0.27, 0.02), -4, 48,
            [by(sit.ends[0], 0.08, 0, 0), beyond, by(withers, 0, 0.04, 0), by(pommel, 0, 0.04, 0.05)],
            [[0.8, 0.4, 0.7], [-0.75, -0.3, 0.55]], [[10, 5, 0], [-35, 60, 0]],
        ),
    ]  # fmt: skip
    return KeyPlayer(frame, ground, standing, keys, seated, (0, 0.5, 1.0, 1.7, 2.05, 2.4, 2.9, 3.6))

"""Climbing into the saddle: where to stand, and the places on this mount from which `keys/mount.toml` counts."""

from __future__ import annotations

import numpy as np

from gaits.terrain import Ground
from gambol.stage.riding.key_player import KeyPlayer
from gambol.stage.riding.person_keys import person_keys, standing_anchors
from gambol.stage.riding.saddle import Saddle
from puppets import Pose
from puppets.attach import into
from puppets.rotations import Array

# Lengths are metres for a grown man.
FACING, STAND_OFF = -65.0, 0.32  # degrees from the mount's heading at which he stands, and how far from the stirrup
STIRRUP_OUT = 0.12  # how far he pulls the stirrup out from the flank, and forward to put his toe in
FOOT_BELOW_HIPS, HAND_ABOVE_HIPS = 0.16, 0.7  # the highest that he can put each while he stands
LEG, HIPS_OVER_SEAT, HAND_OVER_SEAT = 0.76, 0.12, 0.08  # his straight leg in the stirrup; room above the saddle


def mounting_spot(saddle: Saddle) -> tuple[Array, float]:
    """Where to stand, in the frame of the seat's joint, and which way to face."""
    return np.array([saddle.seat.stirrup[0] + STAND_OFF * saddle.body.size, 0, saddle.seat.place[2]]), FACING


def climbing(saddle: Saddle, frame: Array, standing: Pose, seated: Pose, ground: Ground) -> KeyPlayer:
    """The way up. `frame` is that of the seat's joint. Played backwards, it is the way down."""
    body, top, size, width = saddle.body, saddle.seat.place, saddle.body.size, saddle.seat.stirrup[0]
    stand, sit = body.posture(into(frame, standing), FACING), body.posture(into(frame, seated), 0)
    x, y, z = stirrup = np.array([width + STIRRUP_OUT * size, *sit.ends[0, 1:]])
    toehold = np.array([x, min(y, stand.hips[1] - FOOT_BELOW_HIPS * size), z + STIRRUP_OUT * size])
    hips = max(y + LEG * size, top[1] + HIPS_OVER_SEAT * size)
    hand = min(top[1] + HAND_OVER_SEAT * size, stand.hips[1] + HAND_ABOVE_HIPS * size)
    anchors = standing_anchors(stand) | {
        "saddle": top,
        "left_flank": top + np.array([width, 0, 0]),
        "right_flank": top - [width, 0, 0],
        "stirrup": stirrup,
        "seated_ankle": sit.ends[0],
        "toehold": toehold,
        "half_way": (stand.ends[0] + toehold) / 2,
        "handhold": np.array([width, hand, top[2]]),
        "over_stirrup": np.array([width, hips, top[2]]),
        "over_flank": np.array([0.55 * width, hips, top[2]]),
    }
    return person_keys("mount", frame, ground, anchors, standing, seated)

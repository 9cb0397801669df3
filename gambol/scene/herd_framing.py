"""How much of the herds a camera keeps in the picture. No measure jumps as members come and go."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import ActorState, Snapshot
from puppets.easing import smoothstep
from puppets.rotations import Array

AHEAD = 18.0  # degrees by which a camera swings towards the subject's nose, to have the depth of the herd in view
CENTRED = 0.28  # of the way from the middle of what it frames to the subject, who would else be at the edge
ROOM = 1.35  # the picture's size over that of what it frames
STEADY = 3.0  # times the usual lag with which it turns after its subject
WIDE, CLOSE = 11.0, 2.5  # hip heights within which members count: round a single actor, and round a member
LEAST_WIDE = 13.0  # metres
RING = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(8) * np.pi / 4])


def lift(subject: ActorState) -> float:
    """Degrees by which a camera rises to see over the herd: the more, the smaller its subject."""
    return float(np.interp(subject.pose.puppet.hip_height, [0.5, 1.2], [15, 5]))


def around(snapshot: Snapshot, subject: ActorState, origin: Array, selected: int) -> Array:
    """(n, 3) from `origin`: points on an oval round the members near `subject`, which is actor number `selected`."""
    points, hip = [np.zeros((0, 3))], subject.pose.puppet.hip_height
    reach = CLOSE * hip if selected >= max(len(snapshot.figures), 1) else max(WIDE * hip, LEAST_WIDE)
    for herd in snapshot.herds:
        places = herd.places[:, ::2] - origin[::2]
        away = np.sqrt(places[:, 0] ** 2 + places[:, 1] ** 2) / reach
        weights = 1 / (1 + (away * away * away) ** 2)
        weights /= weights.sum()
        middle = weights @ places
        variances, axes = np.linalg.eigh((places - middle).T * weights @ (places - middle))
        ring = middle + 1.4 * RING @ (axes * np.sqrt(np.maximum(variances, 0)) @ axes.T)
        far = np.hypot(*ring.T)[:, None] / (2 * reach) + 1e-9
        x, z = (ring * np.tanh(far) / far * smoothstep((6 - weights @ away) / 3)).T
        floor = snapshot.ground.ramp(x + origin[0], z + origin[2]) - origin[1]
        points += [np.column_stack([x, floor + up, z]) for up in (0, 1.3 * herd.puppet.hip_height)]
    return np.concatenate(points)

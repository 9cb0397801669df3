"""Inverse kinematics of the whole body by damped least squares, for each frame by itself.

With J the points' Jacobian, W their weights, e their misses and K the stiffness, each round takes the step

    (Jᵀ W J + K)⁻¹ (Jᵀ W e + K (start − now))

and leaves out any joint that is pulled against its limit.
"""

from __future__ import annotations

import numpy as np

from puppets.dynamics.body import Body, Configuration
from puppets.dynamics.momentum import Points
from puppets.rotations import Array, apply

LONGEST_STEP = 0.3  # radians or body sizes in one round
LOCKED = 1e9  # the stiffness of a joint at its limit


def reach(
    body: Body,
    start: Array,
    points: Points,
    targets: Array,
    weights: Array,
    stiffness: Array,
    rounds: int,
    mixes: Array | None = None,
    guess: Array | None = None,
) -> Array:
    """The coordinates nearest to `start`, by `stiffness` (..., free, free), that bring `points` to `targets`.

    `weights` are those of the squared misses in sizes, shaped like `targets` (frame, goal, 3). With `mixes`
    (goal, point), each goal is that weighted sum of the points, such as a centre of mass. The search begins at any
    `guess`.
    """
    rows, (low, high) = (start if guess is None else guess).copy(), body.limits[body.free].T
    frames, width = len(rows), len(body.free)
    scale = np.sqrt(np.broadcast_to(weights, targets.shape)).reshape(frames, -1) / body.size
    for _ in range(rounds):
        shape, free = Configuration(body, rows), rows[:, body.free]
        places, jacobian = shape.places(points), shape.jacobian(points)
        if mixes is not None:
            places, jacobian = mixes @ places, mixes @ jacobian.reshape(frames, len(points.joints), -1)
        jacobian = jacobian.reshape(frames, -1, width) * scale[..., None]
        pull = (((targets - places).reshape(frames, -1) * scale)[:, None] @ jacobian)[:, 0]
        pull += apply(stiffness, start[:, body.free] - free)
        stopped = ((free <= low) & (pull < 0)) | ((free >= high) & (pull > 0))
        normal = jacobian.swapaxes(1, 2) @ jacobian + stiffness
        np.einsum("nii->ni", normal)[:] += LOCKED * stopped
        step = np.linalg.solve(normal, pull[..., None])[..., 0]
        step /= np.maximum(np.abs(step / body.units).max(axis=1, keepdims=True) / LONGEST_STEP, 1)
        rows[:, body.free] = (free + step).clip(low, high)
    return rows

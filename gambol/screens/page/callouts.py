"""Joint names, set in a column on each side of the skeleton, as on an anatomical plate."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import ActorState
from gambol.scene.camera import View
from puppets.rotations import Array, Y, about
from puppets.skeleton import other_side

MOST = 90  # names; more do not fit on a screen


def callouts(figure: ActorState, view: View, aspect: float) -> list[tuple[str, float, float, float]]:
    """Each name with its joint's x and y in the picture and its column's x, from 0 to 1; each column top down.

    Of a left and a right joint only the nearer is named. The columns are laid out from the rest pose, so that the
    names keep still as the legs swing.
    """
    pose, puppet = figure.pose, figure.pose.puppet
    turn = about(Y, np.radians(figure.heading))
    far = "right_" if (view.eye - pose.root) @ turn[:, 0] > 0 else "left_"
    named = [
        n for n, name in enumerate(puppet.names) if not (name.startswith(far) and other_side(name) in puppet.names)
    ]
    named = named[:MOST]
    back = (view.eye - view.target) / np.linalg.norm(view.eye - view.target)
    axes = np.array([np.cross(view.up, back), view.up, back])

    def project(points: Array) -> Array:
        seen = (points - view.eye) @ axes.T
        depth = np.maximum(-seen[:, 2:], 1e-3) * np.tan(np.radians(view.fov) / 2)
        return (0.5 + seen[:, :2] / depth / [2 * aspect, -2]).round(4)

    under = np.array([view.target[0], view.target[1] - puppet.hip_height, view.target[2]])
    rest, now = project(puppet.places[named] @ turn.T + under), project(pose.positions[named])
    shift = now[0, 0] - rest[0, 0]
    edges = np.round([rest[:, 0].min() + shift - 0.06, rest[:, 0].max() + shift + 0.06], 3)
    rows = []
    for half, edge in zip(np.array_split(np.argsort(rest[:, 0], kind="stable"), 2), edges, strict=True):
        for row in half[np.argsort(rest[half, 1], kind="stable")]:
            rows.append((puppet.names[named[row]], float(now[row, 0]), float(now[row, 1]), float(edge)))
    return rows

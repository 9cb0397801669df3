"""The names of a skeleton's joints."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.model.snapshot import ActorState
from puppets.rotations import Array, Y, about
from puppets.skeleton import other_side

MOST = 90  # names; more do not fit on a screen


@dataclass(frozen=True, eq=False)
class Labels:
    """Texts for points of the world, the most wanted first."""

    texts: list[str]
    places: Array  # (n, 3)
    anchors: Array  # (n, 3): where the points would be at rest, for a layout that keeps still as they swing


def joint_labels(figure: ActorState, eye: Array, target: Array) -> Labels:
    """The trunk's joints come first. Of a left and a right joint, only the one nearer to `eye` is named."""
    pose, puppet, names = figure.pose, figure.pose.puppet, figure.pose.puppet.names
    turn = about(Y, np.radians(figure.heading))
    far = "right_" if (eye - pose.root) @ turn[:, 0] > 0 else "left_"
    named = [joint for joint, name in enumerate(names) if not (name.startswith(far) and other_side(name) in names)]
    named = sorted(named, key=lambda joint: names[joint].startswith(("left_", "right_")))[:MOST]
    anchors = puppet.places[named] @ turn.T + target - [0, puppet.hip_height, 0]
    return Labels([names[joint] for joint in named], pose.positions[named], anchors)

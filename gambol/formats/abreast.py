"""Lanes in one scene. Each has moved in a world of its own, from the origin; a file has one world for them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from gambol.formats.ensemble import CastMember, Ensemble, Keys
from gambol.model.snapshot import Snapshot
from puppets.bounds import bounds
from puppets.rotations import Array

GAP = 0.5  # metres between the ground that one lane covers and the next


def abreast(made: Ensemble, first: Snapshot, in_place: bool) -> Ensemble:
    """`made`, whose lanes are those of `first`, with each moved along +X until it never touches the one before.

    In place, the first actor of each lane stays on its spot.
    """
    (animation,) = made.animations
    keys, edge = list(animation.keys), None
    for number, lane in enumerate(first.lanes):
        rows = [row for row, member in enumerate(made.members) if first.lane_of(member.name) == number]
        x, _, z = (keys[rows[0]].places[0] * made.members[rows[0]].size).T
        shift = -np.column_stack([x, lane.ground.ramp(x, z), z]) * in_place
        low, high = _span([(made.members[row], keys[row]) for row in rows], shift[:, 0])
        aside = 0.0 if edge is None else edge + GAP - low
        shift[:, 0] += aside
        edge = high + aside
        for row in rows:
            root = keys[row].places[0] + shift / made.members[row].size
            keys[row] = replace(keys[row], places=keys[row].places | {0: root})
    return replace(made, animations=[replace(animation, keys=keys)])


def _span(actors: Sequence[tuple[CastMember, Keys]], shift: Array) -> tuple[float, float]:
    """The least and greatest x that the boxes round those actors reach, if each frame is moved by `shift`."""
    reached = []
    for member, keys in actors:
        corners = np.array(list(product(*bounds(member.puppet).T))) - member.puppet.places[0] * [0, 1, 0]
        x, y, z, w = keys.turns[:, 0].T  # the root's quaternion, and the first row of its matrix
        along = np.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)])
        places = (keys.places[0][:, :1] + along @ corners.T) * member.size + shift[:, None]
        reached += [float(places.min()), float(places.max())]
    return min(reached), max(reached)

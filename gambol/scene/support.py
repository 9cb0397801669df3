"""The polygon of support: the convex hull, seen from above, of those parts of the soles that are on the ground.

A body that stands still can balance only while the point under its centre of mass is inside it.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from gaits.terrain import Ground
from gambol.model.feet import sole
from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene import framing, rods, terrain
from puppets import Puppet
from puppets.colours import Colour
from puppets.foot_lock import soles
from puppets.rotations import Array, apply

MEMBERS = 6  # of a herd, that have theirs drawn
THINNEST = 0.0026  # the outline's least radius, against the camera's distance, so that a small animal shows its own
DOT, PLUMB = 2.6, 0.3  # the radii of the point under the centre of mass and of its line, against the outline's
# In hip heights:
LINE = 0.011  # the outline's radius
TOUCHING = 0.015  # above a sole's lowest point, within which the rest of it is on the ground too
MARGIN = 0.025  # by which the outline is drawn outside the polygon, or a foot would hide it
SHORTEST_SOLE = 0.05
DRAPE = 0.04  # between the points at which the outline is laid on the ground
# A sole's outline, across and along it, from -1 to 1. The first half is the heel's, and the second the toes'.
OUTLINE = np.array([(-1, -0.5), (-0.45, -1), (0.45, -1), (1, -0.5), (1, 0.45), (0.45, 1), (-0.45, 1), (-1, 0.45)])
_ANGLES = np.radians(np.arange(360) + 0.5)
DIRECTIONS = np.array([np.sin(_ANGLES), np.cos(_ANGLES)])


def polygon(figure: ActorState, ground: Ground) -> Array:
    """(corner, 2): x and z, in order round it. It has no corners while no foot is down."""
    if not any(figure.contacts):
        return np.zeros((0, 2))
    pose, down = figure.pose, np.array(figure.contacts)
    joints, offsets = (each[down] for each in _outlines(pose.puppet))
    points = pose.positions[joints] + apply(pose.rotations[joints], offsets)
    # A sole may overhang the edge of a step, so its points are measured against the slope under its middle.
    middles = points.mean(axis=1, keepdims=True)
    _, east, north = terrain.tangent(ground, middles[..., 0], middles[..., 2])
    heights = points[..., 1] - east * points[..., 0] - north * points[..., 2]
    touching = points[heights <= heights.min(axis=1, keepdims=True) + TOUCHING * pose.puppet.hip_height][:, ::2]
    return _hull(touching)


def _hull(points: Array) -> Array:
    """Those of `points` (n, 2) that lie furthest in some direction, in order."""
    return points[list(dict.fromkeys((points @ DIRECTIONS).argmax(axis=0).tolist()))]


def centre_of_mass(snapshot: Snapshot, figure: ActorState) -> Array:
    """Of all that its feet carry: itself and any riders."""
    load = [figure, *(each for each in snapshot.figures if each.rides and framing.carrier(snapshot, each) is figure)]
    poses = [each.pose for each in load if each.pose.puppet.mass]
    return np.average([pose.centre_of_mass for pose in poses], 0, [pose.puppet.mass for pose in poses])


def shown(snapshot: Snapshot, target: Array, distance: float, colour: Colour) -> Array:
    """Rods for every figure, and for those members of each herd that are nearest to `target`.

    The camera is `distance` metres from there.
    """
    figures = list(snapshot.figures)
    for herd in snapshot.herds:
        figures += map(herd.figure, np.linalg.norm(herd.places - target, axis=1).argsort()[:MEMBERS].tolist())
    return np.concatenate([rods.NONE, *(_of_figure(snapshot, figure, distance, colour) for figure in figures)])


def _of_figure(snapshot: Snapshot, figure: ActorState, distance: float, colour: Colour) -> Array:
    """The outline, laid on the ground, and a plumb line from the centre of mass to a dot."""
    puppet, ground = figure.pose.puppet, snapshot.ground
    if figure.rides is not None or not puppet.legs:
        return rods.NONE
    size, corners, parts = puppet.hip_height, polygon(figure, ground), [rods.NONE]
    line = max(LINE * size, THINNEST * distance)
    if len(corners):
        around = _hull((corners[:, None] + MARGIN * size * OUTLINE).reshape(-1, 2))
        parts.append(rods.line(_draped(around, ground, DRAPE * size), line, colour))
    if puppet.mass:
        x, _, z = centre = centre_of_mass(snapshot, figure)
        under = np.array([x, ground.height(x, z), z])
        parts.append(rods.rods(centre, under, PLUMB * line, rods.WEIGHT))
        parts.append(rods.rods(under, under, DOT * line, rods.WEIGHT))
    return np.concatenate(parts)


@lru_cache(maxsize=128)
def _outlines(puppet: Puppet) -> tuple[Array, Array]:
    """For each leg and each point of its sole's outline: the joint that carries it, and its offset from that."""
    feet = soles(puppet)
    half = np.maximum(np.abs(feet.half_length), SHORTEST_SOLE * puppet.hip_height / 2)[:, None, None]
    widths = [sole(puppet, leg).width for leg in range(len(puppet.legs))]
    around = np.insert(half * OUTLINE * [[(min(width, 1 / width), 1)] for width in widths], 1, 0, axis=-1)
    if feet.frames is not None:
        around = apply(feet.frames[:, None], around)
    points = np.insert(feet.middles, 1, 0, axis=-1)[:, None] + around
    carriers = [(leg.chain[-1], leg.chain[-1] if leg.ball is None else leg.ball) for leg in puppet.legs]
    joints = np.repeat(carriers, len(OUTLINE) // 2, axis=1)
    return joints, points - puppet.places[joints]


def _draped(corners: Array, ground: Ground, spacing: float) -> Array:
    """(n, 3): a closed line through `corners`, with more points between them wherever the ground bends."""
    ring = np.concatenate([corners, corners[:1]])
    along = np.append(0, np.linalg.norm(np.diff(ring, axis=0), axis=1).cumsum())
    stops = np.union1d(along, np.arange(0, along[-1], spacing))
    x, z = (np.interp(stops, along, each) for each in ring.T)
    y = ground.height(x, z)
    bends = np.abs(np.diff(np.diff(y) / np.diff(stops))) > 1e-3
    kept = np.isin(stops, along)
    kept[1:-1] |= bends
    return np.column_stack([x, y, z])[kept]

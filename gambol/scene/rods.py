"""Rods: capsules between points of the world. Skeletons, reins, stirrups and guides are made of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from gambol.model.snapshot import ActorState
from gambol.scene.colours import side_colours
from puppets.bounds import size
from puppets.colours import Colour
from puppets.rotations import Array, length

NONE = np.zeros((0, 12))
PUSH, WEIGHT = (1.0, 0.78, 0.1), (0.75, 0.1, 0.6)  # the colours of the ground's forces, and of the centre of mass
ARROW = 0.7  # hip heights of arrow for one body weight
LEAST_FORCE = 0.02  # body weights


def rods(start: Array, end: Array, radius: ArrayLike, colour: ArrayLike, end_radius: ArrayLike | None = None) -> Array:
    """(n, 12): start and radius, end and radius, colour and opacity; from points (..., 3)."""
    rows = np.ones((*start.shape[:-1], 12))
    rows[..., :3], rows[..., 3] = start, radius
    rows[..., 4:7], rows[..., 7] = end, radius if end_radius is None else end_radius
    rows[..., 8:11] = colour
    return rows.reshape(-1, 12)


def line(points: Array, radius: float, colour: Colour) -> Array:
    """Rods through points (..., n, 3)."""
    return rods(points[..., :-1, :], points[..., 1:, :], radius, colour)


def skeleton(figure: ActorState, colour: Colour, hidden: list[int]) -> Array:
    """Tapering bones, with the legs coloured by side, and a ball of the coat's colour at each joint.

    The joints numbered `hidden` are left out, with the bones that lead to them.
    """
    puppet, places = figure.pose.puppet, figure.pose.positions
    thick = 0.007 * size(puppet)
    colours = np.array([side or colour for side in side_colours(puppet)])
    parents = puppet.parents[1:]
    bones = rods(places[parents], places[1:], thick, colours[parents], 0.5 * thick)
    # A toe is a point on the ground, and a ball around it would be half buried.
    radii = np.where(np.isin(np.arange(len(places)), parents), 1.4, 0.55) * thick
    shown = ~np.isin(np.arange(len(places)), hidden)
    return np.concatenate([bones[shown[1:]], rods(places, places, radii, figure.colour)[shown]])


def arrows(start: Array, end: Array, radius: float, colour: Colour) -> Array:
    """From points (n, 3). `radius` is that of the shaft; the head shrinks on an arrow too short for it."""
    reach = length(end - start)
    head = np.minimum(7 * radius, reach / 2)
    neck = end + (start - end) * (head / reach)[:, None]
    return np.concatenate([rods(start, neck, head / 7, colour), rods(neck, end, head / 2.8, colour, 0)])


def forces(figure: ActorState) -> Array:
    """An arrow for the ground's force on each foot, and a ball at the centre of mass with an arrow for its weight."""
    pose, puppet = figure.pose, figure.pose.puppet
    if not puppet.mass:
        return NONE
    scale, radius, middle = ARROW * (puppet.hip_height or size(puppet)), 0.008 * size(puppet), pose.centre_of_mass[None]
    bearing = length(figure.forces) > LEAST_FORCE
    feet = pose.positions[[leg.toe for leg in puppet.legs]][bearing]
    return np.concatenate(
        [
            arrows(feet, feet + scale * figure.forces[bearing], radius, PUSH),
            arrows(middle, middle - [0, scale, 0], radius, WEIGHT),
            rods(middle, middle, 4 * radius, WEIGHT),
        ]
    )

"""Rods: capsules between points of the world. Skeletons, reins, stirrups and guides are made of them."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from gambol.model.snapshot import ActorState
from gambol.scene.colours import side_colours
from puppets.bounds import size
from puppets.colours import Colour
from puppets.rotations import Array

NONE = np.zeros((0, 12))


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

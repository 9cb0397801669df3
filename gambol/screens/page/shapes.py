"""VPython's ellipsoids, cylinders and cones, and the rods, prints and props of a draw list as those."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gambol.scene.marks import SHADE, Marks
from gambol.scene.props import Props
from puppets.rotations import Array, length
from puppets.vectors import unit

SAND = np.array([0.87, 0.83, 0.73])  # the floor's colour in assets/room.glsl
LEAST_OPACITY = 0.4
MOST_PRINTS = 160
PRINT_THICKNESS = 0.004  # metres; a later print is up to twice as thick, so that both show where they overlap


class Shapes(NamedTuple):
    """A row for each. A cylinder or a cone runs along the last of its half axes."""

    middles: Array  # (n, 3) in the world
    halves: Array  # (n, 3, 3): the half axes, as columns
    colours: Array  # (n, 3)

    def only(self, rows: Array) -> Shapes:
        return Shapes(*(each[rows] for each in self))


def joined(parts: list[Shapes]) -> Shapes:
    none = Shapes(np.zeros((0, 3)), np.zeros((0, 3, 3)), np.zeros((0, 3)))
    return Shapes(*map(np.concatenate, zip(none, *parts, strict=True)))


def attributes(shapes: Shapes, kind: str, origin: Array) -> dict[str, Array]:
    """As VPython has them. Its shapes run along their x, and the place of any but an ellipsoid is its base."""
    halves = shapes.halves.swapaxes(1, 2)[:, [2, 0, 1]]  # as rows
    places, axes = shapes.middles - origin - halves[:, 0] * (kind != "ellipsoid"), unit(halves)
    return {"pos": places, "size": 2 * length(halves), "axis": axes[:, 0], "up": axes[:, 1], "color": shapes.colours}


def of_rods(rods: Array) -> dict[str, Shapes]:
    """By kind. An even rod is a cylinder, and a pointed one a cone. Any other, or a ball, is an ellipsoid."""
    starts, radii, ends, end_radii = rods[:, :3], rods[:, 3], rods[:, 4:7], rods[:, 7]
    reach = length(ends - starts) / 2
    along = np.where(reach[:, None] > 1e-6, unit(ends - starts), [0, 1, 0])
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)]))
    cone, cylinder = end_radii == 0, (end_radii == radii) & (reach > 1e-6)
    ellipsoid = ~(cone | cylinder)
    sizes = np.column_stack([radii, radii, np.maximum(reach, radii * ellipsoid)])
    halves = np.stack([across, np.cross(along, across), along], axis=-1) * sizes[:, None]
    shapes = Shapes((starts + ends) / 2, halves, rods[:, 8:11])
    return {"ellipsoid": shapes.only(ellipsoid), "cylinder": shapes.only(cylinder & ~cone), "cone": shapes.only(cone)}


def of_prints(marks: Marks) -> Shapes:
    """The latest prints as oval discs, which fade by taking the floor's colour. The page has its own shade."""
    rows = np.flatnonzero(marks.shapes != SHADE)[-MOST_PRINTS:]
    along, across, colours = 0.8 * marks.along[rows], 0.8 * marks.across[rows], marks.colours[rows]
    across *= np.minimum(0.9, 0.3 + 0.035 / length(across))[:, None]  # a hoof is round, and a longer foot is slimmer
    up = unit(np.cross(along, across)) * PRINT_THICKNESS / 2 * np.linspace(1, 2, len(rows))[:, None]
    faded = SAND + (colours[:, :3] - SAND) * colours[:, 3:]
    return Shapes(marks.middles[rows] + up, np.stack([along, across, up], axis=-1), faded)


def of_props(props: Props, opacities: Array) -> dict[str, Shapes]:
    """By kind. The page draws nothing see-through, so it hides a tree that has faded far."""
    shapes, kinds = _arrays(props)
    shown = opacities[props.owners] > LEAST_OPACITY
    return {kind: shapes.only(shown & (kinds == kind)) for kind in ("ellipsoid", "cylinder")}


@lru_cache(maxsize=1)
def _arrays(props: Props) -> tuple[Shapes, Array]:
    rows = [Shapes(shape.middle[None], shape.halves[None], np.array([shape.colour])) for shape in props.shapes]
    return joined(rows), np.array([shape.kind for shape in props.shapes], str)

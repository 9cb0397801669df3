"""Triangles over the field: few where the skin is flat, and with an edge along every border of colour."""

from __future__ import annotations

from collections.abc import Callable

import fast_simplification  # type: ignore[import-untyped]
import numpy as np
from skimage.measure import marching_cubes

from puppets.rotations import Array
from puppets.skin.field import Field
from puppets.skin.meshes import edges_of, split_edges

LONGEST = 2.8  # against the mean edge; a longer one would show as a corner when a joint bends
BORDER = 0.04  # the width of a border of colour, against the edges that it crosses


def _without_fins(vertices: Array, triangles: Array) -> tuple[Array, Array]:
    """Drop pairs of triangles that lie back to back, which is what thinning leaves of a tiny hollow or speck."""
    _, kinds, counts = np.unique(np.sort(triangles, axis=1), axis=0, return_inverse=True, return_counts=True)
    used, renumbered = np.unique(triangles[counts[kinds.ravel()] == 1], return_inverse=True)
    return vertices[used], renumbered.reshape(-1, 3)


def contour(field: Field, count: int) -> tuple[Array, Array]:
    """The skin in about `count` triangles. It is meshed finely and then thinned, so that thin parts survive."""
    # A value of nearly zero would put several vertices at one point of the grid.
    least = field.cell / 100
    values = np.where(np.abs(field.values) < least, least, field.values)
    vertices, triangles, _, _ = marching_cubes(values, 0.0)
    longest = LONGEST * field.cell * max(len(triangles) / count, 1) ** 0.5
    for aggression in (5, 7, 9):  # a gentle pass keeps the shape best, but may stop short of the count
        if len(triangles) > count:
            vertices, triangles = fast_simplification.simplify(vertices, triangles, target_count=count, agg=aggression)
    return refined(field, *_without_fins(field.corner + vertices.astype(float) * field.cell, triangles), longest)


def refined(field: Field, vertices: Array, triangles: Array, longest: float) -> tuple[Array, Array]:
    """Halve the edges that are longer than `longest`, up to three times."""
    for _ in range(3):
        edges, sides = edges_of(triangles)
        ends = vertices[edges]
        long = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) > longest
        vertices, triangles = split_edges(vertices, triangles, sides, long, field.settle(ends[long].mean(axis=1)))
    return vertices, triangles


def paint(vertices: Array, triangles: Array, paint_at: Callable[[Array], Array]) -> tuple[Array, Array, Array]:
    """Give each vertex the number of its paint, and lay a row of new vertices on each side of every border."""
    paints = paint_at(vertices)
    for side in (0, 1):
        edges, sides = edges_of(triangles)
        cut = paints[edges[:, 0]] != paints[edges[:, 1]]
        crossing = np.take_along_axis(edges[cut], np.argsort(paints[edges[cut]], axis=1), axis=1)
        start, span = vertices[crossing[:, 0]], vertices[crossing[:, 1]] - vertices[crossing[:, 0]]
        share = np.full((len(start), 1), BORDER if side else 0.5)
        for step in () if side else 0.5 ** np.arange(2, 7):
            share += np.where(paint_at(start + share * span) == paints[crossing[:, 0]], step, -step)[:, None]
        vertices, triangles = split_edges(vertices, triangles, sides, cut, start + share * span)
        paints = np.concatenate([paints, paints[crossing[:, side]]])
    return vertices, triangles, paints

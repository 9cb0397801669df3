"""From blobs to a skin: melt, contour, paint and bind."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from puppets.loading import spots
from puppets.rotations import Array
from puppets.skeleton import Puppet
from puppets.skin import surface
from puppets.skin.binding import bind
from puppets.skin.field import Field, cell_for, melt
from puppets.skin.meshes import NOTHING, Mesh, ellipsoid, join
from puppets.skin.parts import Part, distances, parts_of

TRIANGLES_A_BLOB = 120
FEWEST, MOST = 2000, 14000  # triangles, before long edges and borders of colour are cut
THINNEST = 0.9  # cells; the grid would leave holes in a blob of less radius, so that stays crisp
LANE, SPREAD = 0.24, 0.6  # against a spot's radius: the coat left between patches, and how far beyond it one may reach


def make(puppet: Puppet) -> Mesh:
    parts, pieces = parts_of(puppet), [NOTHING]
    cell = cell_for(parts) if parts else 0
    soft = [part for part in parts if part.fillet > 0 and part.radii.min() >= THINNEST * cell]
    # Limbs that lie in one another cut each other away. Then nothing melts, and every blob stays crisp.
    if soft and (field := melt(soft, cell)).values.min() <= -cell / 10:
        pieces.append(_melted(puppet, soft, field))
        parts = [replace(part, centre=_lifted(part, soft, field)) for part in parts if part not in soft]
    for part in parts:
        rounds, paint = 3 if np.median(part.radii) > 4 * cell else 2, part.colour or puppet.colour
        pieces.append(ellipsoid(part.centre, part.rotation * part.radii, rounds, part.joint, paint, not part.colour))
    types = {"triangles": np.uint32, "joints": np.int32}
    return Mesh(**{name: array.astype(types.get(name, np.float32)) for name, array in vars(join(pieces)).items()})


def _melted(puppet: Puppet, parts: list[Part], field: Field) -> Mesh:
    palette = list(dict.fromkeys(part.colour for part in parts))
    paint_of = np.array([palette.index(part.colour) for part in parts])
    vertices, triangles = surface.contour(field, min(max(TRIANGLES_A_BLOB * len(parts), FEWEST), MOST))
    if puppet.spots:
        palette.append(puppet.spots[0].colour)
        # Paint finds only borders that cross an edge once, so the lanes between patches must be wider than an edge.
        lane = LANE * float(spots.discs(puppet)[1].max())
        vertices, triangles = surface.refined(field, vertices, triangles, max(2.2 * lane, 2 * field.cell))

    def paint_at(points: Array) -> Array:
        paints = paint_of[distances(parts, points).argmin(1)]
        if puppet.spots and None in palette:
            paints[(paints == palette.index(None)) & _in_patch(puppet, points, lane)] = len(palette) - 1
        return paints

    vertices, triangles, paints = surface.paint(vertices, triangles, paint_at)
    normals = field.normals(vertices)
    joints, weights = bind(puppet, parts, vertices, triangles)
    # Melting swells a sole, which must not sink into the ground.
    vertices[:, 1] = np.maximum(vertices[:, 1], min(0, *(part.centre[1] - part.reach[1] for part in parts)))
    colours, coat = np.array([each or puppet.colour for each in palette]), np.array([not each for each in palette])
    return Mesh(vertices, normals, colours[paints], coat[paints], joints, weights, triangles)


def _in_patch(puppet: Puppet, points: Array, lane: float) -> Array:
    """Each spot spreads until a lane is left between it and the next, as on a giraffe."""
    middles, radii = spots.discs(puppet)
    gaps = np.pad(cdist(points, middles) - radii, ((0, 0), (0, 1)), constant_values=np.inf)
    first, second = np.partition(gaps, 1, axis=1)[:, :2].T
    return (second - first > 2 * lane) & (first < SPREAD * radii[gaps.argmin(axis=1)])


def _lifted(part: Part, soft: list[Part], field: Field) -> Array:
    """The centre of a crisp blob, moved out as far as melting has swollen the flesh, which would bury an eye."""
    at = part.centre[None]
    bare = distances(soft, at).min()
    if not -part.radii.max() < bare < 2 * field.cell:
        return part.centre
    return part.centre + field.normals(at)[0] * np.clip(bare - field.at(at)[0], 0, part.radii.max())

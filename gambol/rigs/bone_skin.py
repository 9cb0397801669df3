"""What a mesh says of its bones: which carry skin, how much, and where a last bone's flesh ends."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from puppets.rotations import Array, length
from puppets.skin.meshes import Mesh
from puppets.vectors import unit

MOST_TRIANGLES = 12000  # a finer mesh is sampled
HELD = 0.05  # a bone carries skin if it has this share of some vertex
END = 0.1  # the last share of a bone's flesh, along its length, whose middle is its tip


@dataclass(frozen=True, eq=False)
class BoneSkin:
    """The corners of a mesh's triangles, three to a triangle, and the bones that move them."""

    points: Array  # (corner, 3)
    areas: Array  # (corner,): a third of its triangle's
    weights: Array  # (corner, bone)
    sampled: int  # one triangle in so many is here

    @classmethod
    def of(cls, mesh: Mesh, bones: int) -> BoneSkin:
        sampled = len(mesh.triangles) // MOST_TRIANGLES + 1
        corners = mesh.triangles[::sampled].ravel()
        a, b, c = (mesh.vertices[corners[n::3]].astype(float) for n in range(3))
        weights = np.zeros((len(corners), bones), np.float32)
        np.add.at(weights, (np.arange(len(corners))[:, None], mesh.joints[corners]), mesh.weights[corners])
        areas = np.repeat(length(np.cross(b - a, c - a)) / 6, 3)
        return cls(mesh.vertices[corners].astype(float), areas, weights, sampled)

    def merged(self, carriers: Array, count: int) -> BoneSkin:
        """With each bone's share given to its carrier, which is one of `count`, or to none if that is -1."""
        return replace(self, weights=self.weights @ (carriers[:, None] == np.arange(count)).astype(np.float32))

    @cached_property
    def centre(self) -> Array:
        return np.average(self.points, axis=0, weights=self.areas)

    @cached_property
    def size(self) -> float:
        """About its length, whichever way it is turned."""
        return 2 * float(length(self.points - self.centre).max())

    @cached_property
    def bulk(self) -> Array:
        """(bone,): the area of its skin."""
        return self.areas @ self.weights

    @cached_property
    def middles(self) -> Array:
        """(bone, 3): of its skin."""
        return self.weights.T @ (self.areas[:, None] * self.points) / np.maximum(self.bulk, 1e-300)[:, None]

    @cached_property
    def is_held(self) -> Array:
        """(bone,) bool: it carries skin."""
        return (self.weights.max(axis=0) >= HELD) & (self.bulk > 0)

    def holds(self, place: Array) -> bool:
        """Whether a place is inside the mesh, by its winding number, which forgives holes."""
        a, b, c = (unit(self.points[n::3] - place) for n in range(3))
        angles = 2 * np.arctan2((a * np.cross(b, c)).sum(axis=1), 1 + (a * b + b * c + c * a).sum(axis=1))
        return bool(abs(angles.sum()) * self.sampled > np.pi)

    def flesh(self, bone: int) -> Array:
        """(point, 3): the points that follow the bone most."""
        weights = self.weights[:, bone]
        return self.points[weights > 0.45 * weights.max()]

    def lowest(self, bones: Sequence[int], up: Array) -> float:
        """The height of the lowest point that mostly follows these bones."""
        weights = self.weights[:, bones].sum(axis=1)
        return float((self.points[weights >= 0.5 * weights.max()] @ up).min())

    def gaps(self, places: Array, bone: int) -> Array:
        """(place,): the distance to the bone's flesh."""
        flesh = self.flesh(bone)
        return length(places[:, None] - flesh[:: len(flesh) // 300 + 1]).min(axis=1, initial=self.size)

    def tip(self, bone: int, place: Array) -> Array:
        """Where the flesh of a bone that starts at `place` ends."""
        flesh = self.flesh(bone)
        along = (flesh - place) @ unit(self.middles[bone] - place)
        end = flesh[along >= along.max() - END * np.ptp(along)]
        return np.average(end, axis=0)

    def girth(self, bone: int, way: Array) -> float:
        """The mean radius of its flesh about a line along the unit vector `way`."""
        radii = length(np.cross(self.points - self.middles[bone], way))
        return float((self.areas * radii) @ self.weights[:, bone] / (self.bulk[bone] or 1))

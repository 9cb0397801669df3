"""The ground as collision shapes for a ragdoll, built from `height(x, z)` alone.

Each blob has a plane of its own, tangent to the ground under it, and a block for each of the nearest kerbs. The
plane lies at the foot of those kerbs, and the blocks stand on it. A kerb may run in any direction.
"""

from __future__ import annotations

import numpy as np

from gaits import STEP
from gambol.physics.engine import HEALING, Engine
from gambol.physics.model import FAR, KERBS, quaternion
from puppets.rotations import Array, phasor
from puppets.solids import Height

# Points on the map are complex numbers, x + iz. Lengths are metres.
STRAY, SIGHT = 0.15, 0.25  # how far a blob may go before the ground is laid again; how far round it kerbs are sought
PLANE, SMOOTH = 1e-9, 0.005  # the most that each kind of ground bends, from one point of a survey to the next
STEEP = 1.5  # rise per metre, beyond which the ground is a kerb's face and not a slope
NUDGE = 0.001  # over which a slope is measured, and by which a block stands proud
INSET = 0.02  # from a kerb's edge to where its top is measured
SURVEY, RAYS, RING = np.linspace(-2, 2, 41), phasor(np.arange(8) * np.pi / 4), phasor(np.arange(256) * np.pi / 128)


class Floor:
    def __init__(self, engine: Engine, height: Height) -> None:
        self._model, self._plan, self._ground = engine.model, engine.plan, height
        self._laid_at = np.full((len(engine.plan.soles), 3), np.inf)
        self._normals = np.tile([0.0, 1, 0], (len(engine.plan.soles), 1))
        self._surveyed_at, self._bend = complex(np.inf), np.inf
        self._has_kerbs = False
        self.lowered = 0.0  # by as much as the pose that was handed over had sunk

    def nearing(self, soles: Array, travel: Array) -> float:
        """How far into the ground any blob might go in a step, at its `travel` (sole, 3) in the last one."""
        if self._has_kerbs:  # one may be met at full speed
            return float(np.abs(travel).max())
        model, plan = self._model, self._plan
        sinking = -(travel * self._normals).sum(1)
        heights = ((soles - model.geom_pos[plan.planes]) * self._normals).sum(1) - model.geom_rbound[plan.soles]
        return float(sinking[heights < 1.5 * sinking].max(initial=0))

    def lay(self, soles: Array) -> None:
        """Move the planes and blocks under the blobs at `soles` (sole, 3). A single plane is laid only once."""
        model, plan, was_plane = self._model, self._plan, self._bend < PLANE
        if abs(complex(*soles[0, ::2].tolist()) - self._surveyed_at) > 0.5 * plan.reach:
            self._survey(complex(*soles[0, ::2].tolist()))
        if not self.lowered and ((was_plane and self._bend < PLANE) or np.abs(soles - self._laid_at).max() < STRAY):
            return
        self._laid_at, self.lowered = soles, max(self.lowered - HEALING * STEP, 0.0)
        spots = soles[:, 0] + 1j * soles[:, 2]
        levels, self._normals = self._tangent(spots)
        model.geom_pos[plan.blocks], self._has_kerbs = [0, -FAR, 0], False
        if self._bend > SMOOTH:
            levels -= self._lay_kerbs(spots, model.geom_rbound[plan.soles] + SIGHT)
        model.geom_pos[plan.planes] = np.column_stack([soles[:, 0], levels, soles[:, 2]])
        x, y, z = self._normals.T
        turns = np.column_stack([1 + z, -y, x, 0 * x])  # the quaternions that turn +Z onto the normals
        model.geom_quat[plan.planes] = turns / np.sqrt((turns * turns).sum(1, keepdims=True))

    def _height(self, spots: Array) -> Array:
        return self._ground(spots.real, spots.imag)

    def _survey(self, middle: complex) -> None:
        """Find how much the ground bends, as far around `middle` as the body may come before the next survey."""
        grid = self._height(middle + 1.3 * self._plan.reach * (SURVEY + 1j * SURVEY[:, None]))
        self._surveyed_at, self._bend = middle, max(np.abs(np.diff(grid, 2, axis)).max() for axis in (0, 1))

    def _tangent(self, spots: Array) -> tuple[Array, Array]:
        """The ground's heights and normals. On the face of a kerb it is taken to be level."""
        here, east, north = self._height(spots + NUDGE * np.array([[0], [1], [1j]]))
        normals = np.column_stack([here - east, np.full(len(spots), NUDGE), here - north])
        normals[np.abs(normals).max(1) > STEEP * NUDGE] = 0, 1, 0
        return here - self.lowered, normals / np.sqrt((normals * normals).sum(1, keepdims=True))

    def _lay_kerbs(self, spots: Array, sight: Array) -> Array:
        """Set blocks at the kerbs within `sight` of each blob. Returns how far its plane must drop, to their foot."""
        shares = np.linspace(0, 1, 48)
        rays = spots[:, None, None] + sight[:, None, None] * RAYS[:, None] * shares  # (sole, ray, sample)
        rises = np.diff(self._height(rays))
        steep = np.abs(rises) > STEEP * shares[1] * sight[:, None, None]
        first = np.where(steep.any(-1), steep.argmax(-1), len(shares))  # (sole, ray): the sample before its kerb
        drops = np.zeros(len(spots))
        for slot in range(KERBS):
            soles = np.flatnonzero(first.min(1) < len(shares))
            if not len(soles):
                break
            ray, sample = first[soles].argmin(1), first[soles].min(1)
            edge, inward = self._edge(rays[soles, ray, sample], rays[soles, ray, sample + 1])
            self._lay_blocks(self._plan.blocks[soles, slot], edge, inward, 2 * sight[soles])
            drops[soles] = np.maximum(drops[soles], -rises[soles, ray, sample])
            # Rays that met this same kerb are done with.
            hits = np.take_along_axis(rays[soles], np.minimum(first[soles], len(shares) - 1)[..., None], -1)[..., 0]
            same = np.abs(((hits - edge[:, None]) / inward[:, None]).real) < INSET + shares[1] * sight[soles, None]
            first[soles], self._has_kerbs = np.where(same, len(shares), first[soles]), True
        return drops

    def _edge(self, before: Array, after: Array) -> tuple[Array, Array]:
        """Where a kerb's edge lies between those spots, and the unit direction across it to its high side."""
        line = np.linspace(before, after, 33)
        edge = line[np.abs(np.diff(self._height(line), axis=0)).argmax(0), np.arange(len(before))]
        around = self._height(edge[:, None] + INSET / 2 * RING)
        inward = (2 * around > around.min(1, keepdims=True) + around.max(1, keepdims=True)) @ RING
        return edge, phasor(np.angle(inward))

    def _lay_blocks(self, blocks: Array, edge: Array, inward: Array, most: Array) -> None:
        """Each block reaches in from its edge, and both ways along it, until the ground falls away or `most`."""
        inside, ways = edge + INSET * inward, inward * np.array([[1], [1j], [-1j]])
        top, up = self._tangent(inside)
        steps = ways * most * np.linspace(0, 1, 64)[:, None, None]  # (sample, way, block)
        sag = top - (steps.real * up[:, 0] + steps.imag * up[:, 2]) / up[:, 1] - self._height(inside + steps)
        deep, left, right = (np.abs(steps) * np.logical_and.accumulate(sag < INSET)).max(0) + NUDGE
        middle = inward * (deep - INSET - NUDGE + 1j * (left - right)) / 2
        along = np.cross(up, np.column_stack([inward.real, 0 * top, inward.imag]))
        along /= np.linalg.norm(along, axis=1, keepdims=True)
        rise = -(middle.real * up[:, 0] + middle.imag * up[:, 2]) / up[:, 1]
        half = np.column_stack([left + right, most, deep + INSET + NUDGE]) / 2
        face = np.column_stack([(inside + middle).real, top + rise, (inside + middle).imag])  # the middle of its top
        model = self._model
        model.geom_size[blocks], model.geom_rbound[blocks] = half, np.linalg.norm(half, axis=1)
        model.geom_pos[blocks] = face - up * half[:, 1:2]
        model.geom_quat[blocks] = quaternion(np.stack([along, up, np.cross(along, up)], axis=-1))

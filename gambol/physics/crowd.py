"""A ragdoll's collisions with other puppets. Only their nearest blobs are in its model."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

import mujoco
import numpy as np

from gaits import STEP
from gambol.physics.engine import HEALING, Engine
from gambol.physics.model import FAR, STAND_INS
from gambol.physics.shapes import SLIGHT
from puppets import Pose, Puppet
from puppets.rotations import Array, inverse
from puppets.solids import Solids, at_rest

Others = Mapping[str, Callable[[float], Pose]]  # by name, each one's pose so many seconds into the coming step
CLOSE = 0.08  # of the ragdoll's reach: the gap within which another's blob is in the model
SURPRISE = 2.0  # m/s by which two bodies may close faster than they were seen to move


class Crowd:
    """The nearest blobs of other puppets, each copied to a stand-in: a very heavy body with its place and speed."""

    def __init__(self, engine: Engine) -> None:
        plan = engine.plan
        self._engine = engine
        self._places = engine.data.qpos[plan.nq :].reshape(STAND_INS, 7)
        self._rates = engine.data.qvel[plan.nv :].reshape(STAND_INS, 6)
        self._away = self._places.copy()
        girth, half = engine.model.geom_size[plan.capsules, :2].T
        self._girths, self._halves = np.concatenate([girth, girth]), 0.7 * half[:, None]
        self.shrunk = 0.0  # by as much as the pose that was handed over overlapped them
        self.gap = np.inf  # roughly, to the nearest
        self.velocities: dict[str, Array] = {}  # of their roots, when last seen
        self._seen: dict[str, tuple[int, Pose]] = {}  # at the start of which step
        self._due: dict[str, int] = {}  # the step before which each cannot have come near

    def gather(self, others: Others, step: int, travel: Array, stir: float) -> None:
        """Place the stand-ins for `step`, in which the ragdoll moves by `travel`, no part faster than `stir` m/s."""
        watched = [name for name in others if self._due.get(name, 0) <= step]
        if not watched and self.gap == np.inf:
            return
        data, capsules, close = self._engine.data, self._engine.plan.capsules, CLOSE * self._engine.plan.reach
        self._places[:], self._rates[:], self.gap = self._away, 0, np.inf
        middles, along = data.geom_xpos[capsules] + travel, data.geom_xmat[capsules, 2::3] * self._halves
        beads, found = np.concatenate([middles - along, middles + along]), []
        for name in watched:
            when, now = self._seen.get(name, (None, None))
            now, later = now if now and when == step else others[name](0.0), others[name](STEP)
            self._seen[name], self.velocities[name] = (step + 1, later), (later.root - now.root) / STEP
            gaps, joints, radii, frames = self._nearest(later, beads)
            speed = np.abs(later.positions - now.positions).max() / STEP + stir + SURPRISE
            self._due[name] = step + int((gaps.min(initial=FAR) - close / 2) / (speed * STEP))
            near = gaps < close
            joints, frames = joints[near], frames[near]
            found.append((gaps[near], radii[near], now.frames[joints] @ frames, later.frames[joints] @ frames))
        if found:
            gaps, *blobs = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
            self.gap, order = gaps.min(initial=np.inf), np.argsort(gaps)[:STAND_INS]
            self._play(*(part[order] for part in blobs))
        self.shrunk = max(self.shrunk - HEALING * STEP, 0.0)

    def _nearest(self, pose: Pose, beads: Array) -> tuple[Array, Array, Array, Array]:
        """The likeliest few blobs of `pose`: their gaps, joints, radii, and frames in those of their joints."""
        joints, radii, frames, bounds = bulk(pose.puppet)
        centres = (pose.frames[joints] @ frames[..., 3:])[:, :3, 0] - beads[0]
        own = beads - beads[0]
        apart = ((centres * centres).sum(1)[:, None] - 2 * centres @ own.T + (own * own).sum(1)).min(1)
        few = np.argsort(np.sqrt(np.abs(apart)) - bounds)[: 2 * STAND_INS]
        joints, radii, frames = joints[few], radii[few], frames[few]
        world = pose.frames[joints] @ frames
        gaps = Solids(joints, radii, world[:, :3, 3], world[:, :3, :3]).distances(beads) - self._girths
        return gaps.min(-1), joints, radii, frames

    def _play(self, radii: Array, first: Array, last: Array) -> None:
        """Set going a stand-in for each blob, from the frames `first` to `last` (blob, 4, 4)."""
        model, count = self._engine.model, len(radii)
        geoms, turns = self._engine.plan.stand_ins[:count], inverse(first[:, :3, :3]) @ last[:, :3, :3]
        model.geom_size[geoms], model.geom_rbound[geoms] = np.maximum(radii - self.shrunk, 0.1 * radii), radii.max(1)
        self._places[:count, :3], self._rates[:count, :3] = first[:, :3, 3], (last - first)[:, :3, 3] / STEP
        self._rates[:count, 3:] = (turns - inverse(turns)).reshape(count, 9).take([7, 2, 3], 1) / (2 * STEP)
        for slot, turn in enumerate(first[:, :3, :3].reshape(count, 9)):
            mujoco.mju_mat2Quat(self._places[slot, 3:], turn)


@lru_cache(maxsize=64)
def bulk(puppet: Puppet) -> tuple[Array, Array, Array, Array]:
    """The joints, radii, frames and rough sizes of the blobs that are worth colliding with: not ears or a mane."""
    blobs = at_rest(puppet)
    blobs = blobs.only(puppet.masses[blobs.joints] >= 0.3 * SLIGHT * puppet.mass)
    frames = np.tile(np.eye(4), (len(blobs.joints), 1, 1))
    frames[:, :3, :3], frames[:, :3, 3] = blobs.axes * np.sign(np.linalg.det(blobs.axes))[:, None, None], blobs.centres
    return blobs.joints, blobs.radii, frames, blobs.radii.mean(1)

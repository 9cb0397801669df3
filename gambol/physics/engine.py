"""A running copy of a puppet's model, with muscles. It works a step ahead, so any time in that step can be shown."""

from __future__ import annotations

import copy

import mujoco
import numpy as np

from gaits import STEP
from gambol.physics.model import Blueprint
from puppets.rotations import Array

SAMPLES = 4  # states kept in each step
FINEST = 12  # time steps from one to the next
TOO_DEEP, TOO_FAR = 0.01, 0.05  # of the puppet's reach; radians
BRACED = 12.0  # a braced joint's stiffness per radian, against the weight that it holds: it sags by 5°
DAMPED = 0.55  # of critical damping
HEALING = 0.15  # metres or radians a second by which the tolerance for overlaps in the starting pose shrinks


class Engine:
    """MuJoCo's state for one body. A step is the stage's `STEP`, and holds many of MuJoCo's time steps."""

    def __init__(self, plan: Blueprint, coordinates: Array) -> None:
        if mujoco.get_mju_user_warning() is None:
            mujoco.set_mju_user_warning(lambda _: None)  # or it writes a log into the working directory
        self.plan, self.model = plan, copy.copy(plan.model)
        self.data = mujoco.MjData(self.model)
        self.place, self.rate = self.data.qpos[: plan.nq], self.data.qvel[: plan.nv]  # views of its own state
        self.place[:] = coordinates
        self.samples = np.tile(coordinates, (SAMPLES + 1, 1))
        self.hinges = slice(1, plan.nq - 6)  # among the model's joints
        self._swing = np.sqrt(plan.moment * (plan.inertia + plan.armature))
        self._tissue = 0.15 * self._swing + 30 / plan.beat * plan.armature
        # Stiffer than this, a spring would be unstable at the longest time step.
        self._stiffest = plan.armature * (SAMPLES / STEP) ** 2
        self._beyond = np.maximum((coordinates[7:, None] - plan.limits) * [-1, 1], 0) + 1e-6
        self._warnings = self.data.warning.number
        self._is_floor = np.isin(np.arange(self.model.ngeom), plan.floors)
        self._overlap = 0.0
        self._healed = False

    def forgive(self) -> None:
        """Tolerate the overlaps of the starting pose for a while, as MuJoCo would fling those parts apart."""
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_collision(self.model, self.data)
        self._overlap = self.depth(self.plan.capsules, self.plan.capsules)

    def depth(self, first: Array, second: Array) -> float:
        """The deepest overlap of any of the geoms `first` with any of `second`."""
        contact = self.data.contact
        among = np.isin(contact.geom, first).any(1) & np.isin(contact.geom, second).any(1)
        among &= np.isin(contact.geom, np.concatenate([first, second])).all(1)
        return float(-contact.dist[among].min(initial=0))

    def flex(self, target: Array, tone: Array, thickness: Array | float = 1.0) -> None:
        """Pull each hinge towards `target` with `tone` from 0 to 1. `thickness` multiplies the flesh's own damping."""
        plan, model = self.plan, self.model
        stiffness = np.minimum(BRACED * tone * tone * plan.moment, self._stiffest)
        model.jnt_stiffness[self.hinges] = stiffness
        model.qpos_spring[7 : plan.nq] = target
        model.dof_damping[6 : plan.nv] = thickness * self._tissue + 2 * DAMPED * BRACED**0.5 * tone * self._swing

    def advance(self, fineness: int = 1, wary: bool = False) -> None:
        """Go on by a step, with `fineness` time steps from each sample to the next.

        If `wary`, a step that sinks too deep or passes a joint limit is done again with shorter time steps.
        """
        model, data = self.model, self.data
        if not self._healed:
            model.pair_margin[self.plan.own_pairs] = -self._overlap
            model.pair_gap[self.plan.own_pairs] = self._overlap
            model.jnt_range[self.hinges] = self.plan.limits + self._beyond * [-1, 1]
            self._healed = not self._overlap and self._beyond.max(initial=0) <= 1e-6
            self._overlap = max(self._overlap - HEALING * STEP, 0.0)
            self._beyond = np.maximum(self._beyond - 5 * HEALING * STEP, 1e-6)
        before = data.qpos.copy(), data.qvel.copy()
        if self._run(fineness, wary) and fineness < FINEST:
            data.qpos[:], data.qvel[:] = before
            self._run(min(4 * fineness, FINEST), False)
        if self._warnings.any():
            # The engine has reset itself, as it may for a puppet of absurd proportions; stop dead instead.
            mujoco.mj_resetData(model, data)
            self.place[:] = self.samples[:] = self.samples[0].copy()
            mujoco.mj_forward(model, data)

    def _run(self, fineness: int, wary: bool) -> bool:
        """Simulate one step. Returns whether a `wary` run found a joint too far past its limit, or a blob sunk."""
        model, data, samples = self.model, self.data, self.samples
        model.opt.timestep, data.time = STEP / SAMPLES / fineness, 0.0
        samples[0], deepest = self.place, 0.0
        for number in range(1, SAMPLES + 1):
            mujoco.mj_step(model, data, fineness)
            samples[number] = self.place
            if wary and number > 1:  # contacts are those that the last time step began with
                deepest = max(deepest, self._sunk())
        mujoco.mj_kinematics(model, data)
        if not wary:
            return False
        mujoco.mj_collision(model, data)
        (low, high), angles = model.jnt_range[self.hinges].T, samples[1:, 7:]
        past = np.maximum(low - angles, angles - high).max(initial=0)
        return bool(past > TOO_FAR or max(deepest, self._sunk()) > TOO_DEEP * self.plan.reach)

    def _sunk(self) -> float:
        contact = self.data.contact
        depths = contact.dist
        if min(depths.tolist(), default=0) > -TOO_DEEP * self.plan.reach:
            return 0.0
        return float(-depths[self._is_floor[contact.geom].any(axis=1)].min(initial=0))

    @property
    def grounded(self) -> bool:
        return bool(self._is_floor.take(self.data.contact.geom).any())

    def at(self, share: float) -> Array:
        """The coordinates `share` of the way through the step last worked out."""
        along = min(max(share, 0.0), 1.01) * SAMPLES  # a little beyond, for a velocity at its end
        number = min(int(along), SAMPLES - 1)
        return self.samples[number] + (along - number) * (self.samples[number + 1] - self.samples[number])

"""A fall: what pushes a ragdoll over, what its muscles do on the way down, and when it lies still."""

from __future__ import annotations

from typing import Any

import numpy as np

from gaits import STEP
from gaits.terrain import Ground
from gambol.model.body_plan import chest
from gambol.physics.crowd import Others
from gambol.physics.ragdoll import Ragdoll
from gambol.physics.reflexes import Push, reflexes
from puppets import Pose
from puppets.rotations import Array
from puppets.skeleton import GRAVITY

# Seconds and speeds are a grown man's, and go with the square root of size.
STILL, STILL_FOR = 0.03, 0.1  # the fastest part's speed, and for how long
RELAXING = 0.9  # from landing until he is slack
FLINCH, BRACE_AT, BRACING, SLACKENING = 0.18, 0.45, 0.35, 0.5  # into each reflex shape, and when the second begins
CALM = 1.0  # the speed below which he begins to slacken, once he is down
TENSE, LANDED, SLACK, LANDING = 1.3, 0.8, 0.3, 0.3  # times his tone in the air, on landing and at last; how soon
GAIN_SECONDS, HARDEST = 0.1, 1.1  # off a mount: the push makes up what he lacks in this time, with at most this many g
PATIENCE = 2.6  # after this long, whatever still stirs on the ground is slowed more and more


class Fall:
    """A motion that is worked out a step at a time. It starts in the pose `now`, which would next have been `soon`."""

    def __init__(self, now: Pose, soon: Pose, ground: Ground, push: Push, others: Others) -> None:
        self.doll = doll = Ragdoll(now, soon, ground, others)
        self.push, self.is_still = push, False
        plan = doll.plan
        self._first = doll.engine.place[7:].copy()
        self._off, self._braced, self._slack = map(plan.hinges, reflexes(plan.puppet, push))
        self._chest = chest(plan.puppet)
        self._landed = self._calm = self._quiet = 0.0  # for how long each has been so
        self._clear = 0.0

    @property
    def seconds(self) -> float:
        """How much of it has been worked out so far."""
        return self.doll.steps * STEP

    def contacts(self, time: float) -> tuple[bool, ...]:
        return (False,) * len(self.doll.plan.puppet.legs)

    def at(self, time: float) -> Pose:
        return self.doll.pose(time)

    def step(self, tone: Array, others: Others) -> None:
        """Work out the next step, with this `tone` (joint,)."""
        doll, plan = self.doll, self.doll.plan
        tick = STEP / plan.beat
        time = (doll.steps + 0.5) * tick
        is_down = doll.engine.grounded and time > self.push.seconds
        self._landed += tick * (is_down or self._landed > 0)
        self._calm += tick * (is_down and float(doll.velocity @ doll.velocity) < (CALM * plan.beat) ** 2)

        target = _toward(self._first, self._off, time / FLINCH)
        target = _toward(target, self._braced, (time - BRACE_AT) / BRACING)
        target = _toward(target, self._slack, self._calm / SLACKENING)
        firmness = _toward(TENSE, LANDED, self._landed / LANDING) * _toward(1.0, SLACK, self._calm / RELAXING)
        overdue = max(time - PATIENCE, self._calm - 1.2 * RELAXING, 0) * is_down
        thickness = _toward(1.0, 1.5, self._calm / RELAXING) * 40 ** min(overdue, 2)
        doll.engine.flex(target, np.minimum(tone[plan.joints] * firmness, 1), thickness)
        drag = 20 * min(overdue, 2) ** 2 * plan.puppet.mass / plan.beat
        doll.engine.model.dof_damping[:3], doll.engine.model.dof_damping[3:6] = drag, drag * (0.2 * plan.reach) ** 2

        doll.step(others, self._tip(time))
        self._quiet = self._quiet + tick if doll.stir < STILL * plan.beat and is_down else 0.0
        self.is_still = self._quiet >= STILL_FOR

    def _tip(self, time: float) -> Array | None:
        """Apply the push, horizontally so that flight stays ballistic. Returns the lift from a rider's fading grip."""
        doll, push, plan = self.doll, self.push, self.doll.plan
        if push.mount is None:
            if time < push.seconds:
                force = np.sin(np.pi * time / push.seconds) ** 2 * 2 / (push.seconds * plan.beat)
                doll.push(self._chest, push.velocity * force * plan.puppet.mass)
            return None
        # A rider is pushed harder and harder until he is clear of his mount.
        self._clear += (
            STEP / plan.beat * (time > push.grip and (doll.crowd.gap > 0.03 * plan.reach or self._landed > 0))
        )
        if self._clear < 0.05:
            drift = doll.crowd.velocities.get(push.mount, 0.0)
            wanted = push.velocity * max(1, time / 0.8) + drift
            lacking = (wanted - doll.velocity) * [1, 0, 1] / (GAIN_SECONDS * plan.beat)
            most = HARDEST * GRAVITY * _toward(0.0, 1.0, time / push.seconds)
            force = lacking * min(1, most / (np.linalg.norm(lacking) + 1e-9)) * plan.puppet.mass
            doll.push(self._chest, push.high * force)
            doll.push(0, (1 - push.high) * force)
        if time >= push.grip:
            return None
        bounce = 2 * push.bounce / push.grip * np.sin(np.pi * time / push.grip) ** 2
        return np.array([0, GRAVITY * _toward(1.0, 0.0, 2 * time / push.grip - 1) + bounce, 0])


def _toward(start: Any, end: Any, share: float) -> Any:
    if not 0 < share < 1:
        return start if share <= 0 else end
    return start + (end - start) * (share * share * (3 - 2 * share))

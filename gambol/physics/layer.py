"""Physics as a layer over an animation: trunk, neck, arms and tail give way, while the legs go on as they were.

Each joint follows the animation's changes in proportion to its tone, and a spring pulls it towards the animated
angle. So at the usual tone or more, with nothing pushing, the layer adds exactly nothing; a limp part just hangs.
"""

from __future__ import annotations

import mujoco
import numpy as np

from gaits import STEP
from gambol.model.body_plan import bearing, neck
from gambol.model.tone import USUAL
from gambol.physics.engine import Engine
from gambol.physics.model import FAR, IMMOVABLE, blueprint, quaternion
from puppets import Pose
from puppets.easing import smoothstep
from puppets.posing import joint_angles, limited
from puppets.rotations import Array
from puppets.skeleton import GRAVITY

NECK_FIRMNESS, ARM_FIRMNESS = 1.7, 0.55  # times their tone: a head is kept up, and arms are let fly


class Layer:
    def __init__(self, pose: Pose) -> None:
        self.plan = plan = blueprint(pose.puppet)
        self.engine = engine = Engine(plan, plan.coordinates(pose))
        self._free = ~bearing(pose.puppet)[plan.joints]
        heavy = IMMOVABLE * pose.puppet.mass * max(plan.reach**2, 1)
        engine.model.dof_armature[: plan.nv][np.append(np.ones(6, bool), ~self._free)] = heavy
        engine.model.geom_pos[plan.floors] = [0, -FAR, 0]
        engine.model.geom_quat[plan.floors] = [0.5**0.5, -(0.5**0.5), 0, 0]
        engine.model.jnt_limited[engine.hinges] = self._free
        engine.forgive()
        self._firmness = np.ones(len(pose.puppet.joints))
        for arm in pose.puppet.arms:
            self._firmness[pose.puppet.below(arm.chain[0])] = ARM_FIRMNESS
        self._firmness[neck(pose.puppet)] = NECK_FIRMNESS
        self._support = np.ones(len(plan.joints))
        self._animated = engine.place[7:].copy()  # at the start of the step
        self._change = np.zeros(len(plan.joints))  # of the animation, through that step
        self._velocity: Array | None = None

    def step(self, now: Pose, later: Pose, tone: Array, joint: int, force: Array) -> None:
        """Work out the step in which the animation goes from `now` to `later`, with `force` on the segment `joint`."""
        plan, engine, model, data = self.plan, self.engine, self.engine.model, self.engine.data
        animated, tones = plan.hinges(joint_angles(now)), np.where(self._free, tone[plan.joints], 0.0)
        hinges = engine.place[7:] + self._support * (animated - self._animated)
        self._animated, self._support = animated, np.where(self._free, smoothstep(tones / USUAL), 1.0)
        velocity = (later.root - now.root) / STEP
        jolt = 0.0 if self._velocity is None else np.clip((velocity - self._velocity) / STEP, -3 * GRAVITY, 3 * GRAVITY)
        self._velocity = velocity

        # It is worked out with the root held still, so the root's acceleration is felt as weight.
        rate = engine.rate[6:] * self._free
        model.opt.gravity[:] = np.array([0, -GRAVITY, 0]) - jolt
        engine.place[:3], engine.place[3:7], engine.place[7:], engine.rate[:] = 0, quaternion(now.local[0]), animated, 0
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_fwdVelocity(model, data)
        data.qfrc_applied[: plan.nv] = data.qfrc_bias[: plan.nv] * np.append(np.ones(6), self._support)
        engine.place[7:], engine.rate[6:] = np.where(self._free, hinges, animated), rate
        engine.flex(animated, np.minimum(tones * self._firmness[plan.joints], 1), 2.5 - 2 * self._support)
        data.xfrc_applied[plan.bodies[joint], :3] = force
        engine.advance(2)

    def over(self, pose: Pose, share: float, weight: float = 1.0) -> Pose:
        """The animation's `pose`, `share` of the way through the step last worked out, with the layer on it."""
        plan, puppet, angles = self.plan, pose.puppet, joint_angles(pose)
        animated = plan.hinges(angles)
        hinges = self.engine.at(share)[7:] + self._support * (animated - self._animated)
        bent = angles + plan.angles((hinges - animated) * self._free * weight)
        allowed = np.clip(bent, np.minimum(angles, limited(puppet, bent)), np.maximum(angles, limited(puppet, bent)))
        local = np.where(bearing(puppet)[:, None, None], pose.local, puppet.rotations_from(allowed))
        return Pose(puppet, local, pose.root, pose.shifts)

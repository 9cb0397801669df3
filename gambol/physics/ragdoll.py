"""A puppet that physics has taken over, with the pose and the velocities that it had."""

from __future__ import annotations

import math

import mujoco
import numpy as np

from gaits import STEP
from gaits.terrain import Ground
from gambol.physics import INSTANT
from gambol.physics.crowd import Crowd, Others
from gambol.physics.engine import FINEST, SAMPLES, Engine
from gambol.physics.floor import Floor
from gambol.physics.model import blueprint
from puppets import Pose
from puppets.blend import inertialize, offset
from puppets.rotations import Array, inverse, to_vector

LUNGE, WHIP = 0.012, math.radians(2.2)  # the most that a blob may sink, or a joint turn, in one time step
MERGE = 0.3  # seconds in which what hinges cannot do, such as a stretched leg, fades from the pose


class Ragdoll:
    """Starts in the pose `now`, which `INSTANT` later would have been `soon`. Each `step` works out the next."""

    def __init__(self, now: Pose, soon: Pose, ground: Ground, others: Others) -> None:
        self.plan = plan = blueprint(now.puppet)
        self.engine = engine = Engine(plan, plan.coordinates(now))
        self.steps = 0
        engine.rate[:3] = (soon.root - now.root) / INSTANT
        engine.rate[3:6] = to_vector(inverse(now.local[0]) @ soon.local[0]) / INSTANT
        turns = (plan.coordinates(soon) - engine.place + math.pi)[7:] % (2 * math.pi) - math.pi
        engine.rate[6:] = np.clip(turns / INSTANT, -60 / plan.beat, 60 / plan.beat)
        self._seam = offset(plan.pose(engine.place), now)

        self._floor, self.crowd = Floor(engine, ground.height), Crowd(engine)
        mujoco.mj_kinematics(engine.model, engine.data)
        self._soles = engine.data.geom_xpos[plan.soles]
        self._floor.lay(self._soles)
        self.crowd.gather(others, 0, np.zeros(3), 1e9)
        engine.forgive()
        self._floor.lowered = engine.depth(plan.soles, plan.floors)
        self.crowd.shrunk = engine.depth(plan.capsules, plan.stand_ins)
        self.velocity = (soon.centre_of_mass - now.centre_of_mass) / INSTANT  # of the centre of mass
        self._centre = now.centre_of_mass
        self._travel = np.tile(self.velocity * STEP, (len(plan.soles), 1))
        self.stir = float(np.linalg.norm(self.velocity))  # the speed of its fastest part
        self._own = engine.model.body_rootid == plan.bodies[0]

    def push(self, joint: int, force: Array) -> None:
        """In the world, on the segment of `joint`, through the next step."""
        self.engine.data.xfrc_applied[self.plan.bodies[joint], :3] += force

    def step(self, others: Others, lift: Array | None = None) -> None:
        """`lift` is an acceleration that all of it is given besides gravity."""
        engine, plan, data = self.engine, self.plan, self.engine.data
        self._floor.lay(self._soles + self._travel / 2)
        self.crowd.gather(others, self.steps, self.velocity * STEP, self.stir)
        if lift is not None:
            data.xfrc_applied[self._own, :3] += np.outer(engine.model.body_mass[self._own], lift)
        engine.advance(self._fineness(), wary=self.stir > 2.5 * plan.beat)
        data.xfrc_applied[:] = 0
        mujoco.mj_comPos(engine.model, data)
        soles, centre = data.geom_xpos[plan.soles], data.subtree_com[plan.bodies[0]].copy()
        self._soles, self._travel = soles, soles - self._soles
        self._centre, self.velocity = centre, (centre - self._centre) / STEP
        self.stir = math.sqrt((self._travel * self._travel).sum(1).max()) / STEP
        self.steps += 1

    def pose(self, time: float) -> Pose:
        """`time` seconds after the hand-over, which must lie in the step last worked out."""
        pose = self.plan.pose(self.engine.at(time / STEP - self.steps + 1))
        return inertialize(pose, self._seam, time, MERGE)

    def _fineness(self) -> int:
        """How many time steps to take between samples. More cost time, and only hard impacts need them."""
        if self.stir < 0.4 * self.plan.beat:
            return 1
        sinking = self._floor.nearing(self._soles, self._travel)
        turning = np.abs(self.engine.rate[6:]).max(initial=0) * STEP
        needed = max(sinking / LUNGE, turning / WHIP) / SAMPLES + 0.1
        return min(int(needed) + 1, FINEST)

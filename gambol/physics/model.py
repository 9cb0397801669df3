"""A puppet as a MuJoCo model. Nothing here is written for one species: all comes from the puppet's own file.

A ball joint is three hinges, in the order in which the puppet's angles turn, so that its limits are the file's.
The model keeps the project's axes, with Y up.
"""

from __future__ import annotations

import math
import threading
from functools import lru_cache
from typing import Any

import mujoco
import numpy as np

from gambol.physics import shapes
from puppets import Pose, Puppet
from puppets.posing import joint_angles, posed
from puppets.rotations import Array, to_quaternion
from puppets.skeleton import GRAVITY

STAND_INS = 6  # blobs of other puppets that can be touched at once
KERBS = 2  # that one blob can touch at once
IMMOVABLE = 1e3  # times the puppet's own mass or inertia
FAR = 1e5  # metres down to where things wait that are not in use

# Friction, and the seconds in which an overlap is undone. The ground is the hardest, so a hoof cannot press one in.
GROUND, SELF, OTHERS = (0.9, 0.002), (0.0, 0.006), (0.25, 0.008)
FIRM = [0.97, 0.999, 0.002, 0.5, 2]  # MuJoCo's `solimp`

_building = threading.Lock()


def quaternion(rotation: Array) -> Array:
    """In MuJoCo's order: w, x, y, z."""
    return to_quaternion(rotation)[..., [3, 0, 1, 2]]


class Blueprint:
    """The compiled `model`, which each engine copies, and its mapping to poses. Hinges are in MuJoCo's order."""

    def __init__(self, puppet: Puppet) -> None:
        self.puppet, self.reach = puppet, shapes.reach(puppet)
        self.beat = math.sqrt(self.reach / 1.2)  # times are written for a grown man
        order = sorted(range(1, len(puppet.joints)), key=puppet.line_to)  # depth first, as MuJoCo numbers joints
        axes = [(joint, axis) for joint in order for axis in (0, 2, 1)[: len(puppet.joints[joint].limits)]]
        self.joints, self.axes = np.array(axes, int).reshape(-1, 2).T
        self.nq, self.nv = 7 + len(axes), 6 + len(axes)  # the puppet's own coordinates come first
        self.limits = np.radians(puppet.limits[self.joints, self.axes])
        self.moment, self.inertia = self._loads()
        # Light ends would whip through their limits within a step; this much inertia in each joint stops that.
        self.armature = 1e-4 * puppet.mass * self.reach**2 + 0.01 * self.inertia

        self._spec = spec = mujoco.MjSpec()
        spec.compiler.degree, spec.compiler.balanceinertia = False, True
        spec.option.gravity = [0, -GRAVITY, 0]
        spec.option.tolerance, spec.option.ccd_tolerance = 1e-3, 1e-4
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_SENSOR | mujoco.mjtDisableBit.mjDSBL_MULTICCD
        bodies = self._add_segments()
        soles = [
            self._add_geom(bodies[blob.joint], "ELLIPSOID", size=blob.radii, pos=blob.centre, quat=quaternion(turn))
            for blob in shapes.soles(puppet)
            for turn in [blob.rotation * np.sign(np.linalg.det(blob.rotation))]
        ]
        outline = shapes.capsules(puppet)
        capsules = [
            self._add_geom(bodies[each.joint], "CAPSULE", size=[each.radius, 0, 0], fromto=each.ends.ravel())
            for each in outline
        ]
        stand_ins = [self._add_stand_in(number) for number in range(STAND_INS)]
        planes = [self._add_geom(spec.worldbody, "PLANE", size=[0, 0, 1]) for _ in soles]
        blocks = [self._add_geom(spec.worldbody, "BOX", size=[1, 1, 1]) for _ in soles * KERBS]
        self._pair(list(zip(soles * (1 + KERBS), planes + blocks, strict=True)), *GROUND)
        self._pair([(capsules[a], capsules[b]) for a, b in shapes.can_touch(puppet, outline)], *SELF)
        self._pair([(own, other) for own in capsules for other in stand_ins], *OTHERS)

        self.model = spec.compile()
        self.model.stat.meaninertia = self.model.dof_M0[: self.nv].mean()  # scales the solver's tolerance
        self.bodies = np.array([bodies[shapes.segment_of(puppet, joint)].id for joint in range(len(puppet.joints))])
        self.soles, self.capsules, self.stand_ins, self.floors = (
            np.array([geom.id for geom in geoms], int) for geoms in (soles, capsules, stand_ins, planes + blocks)
        )
        self.model.geom_sameframe[self.floors] = 0  # or the engine would not heed one that is moved
        self.planes, self.blocks = self.floors[: len(soles)], self.floors[len(soles) :].reshape(KERBS, -1).T
        self.own_pairs = np.isin(self.model.pair_geom1, self.capsules) & np.isin(self.model.pair_geom2, self.capsules)

    def coordinates(self, pose: Pose) -> Array:
        """The root's place and turn, then each hinge in radians."""
        return np.concatenate([pose.root, quaternion(pose.local[0]), self.hinges(joint_angles(pose))])

    def hinges(self, angles: Array) -> Array:
        """From degrees (joint, 3) to radians (hinge,)."""
        return np.radians(angles[self.joints, self.axes])

    def angles(self, hinges: Array) -> Array:
        """The inverse of `hinges`."""
        angles = np.zeros((len(self.puppet.joints), 3))
        angles[self.joints, self.axes] = np.degrees(hinges)
        return angles

    def pose(self, coordinates: Array) -> Pose:
        turn = np.empty(9)
        mujoco.mju_quat2Mat(turn, coordinates[3:7] / np.linalg.norm(coordinates[3:7]))
        return posed(self.puppet, self.angles(coordinates[7:]), turn.reshape(3, 3), coordinates[:3].copy())

    def _loads(self) -> tuple[Array, Array]:
        """For each hinge, the greatest moment of the weight that hangs on it, and that load's inertia."""
        puppet = self.puppet
        own = np.array([np.trace(joint.inertia) / 2 for joint in puppet.joints])
        moments, inertias = np.zeros((2, len(puppet.joints)))
        for joint in np.unique(self.joints):
            load = puppet.carries[joint]
            arms = np.linalg.norm((puppet.places + puppet.centres)[load] - puppet.places[joint], axis=-1)
            moments[joint] = GRAVITY * puppet.masses[load] @ arms
            inertias[joint] = puppet.masses[load] @ arms**2 + own[load].sum()
        least = 1e-3 * puppet.mass * GRAVITY * self.reach
        return np.maximum(moments[self.joints], least), inertias[self.joints]

    def _add_segments(self) -> dict[int, Any]:
        puppet, bodies = self.puppet, {-1: self._spec.worldbody}
        for number, joint in enumerate(puppet.joints):
            bodies[number] = body = bodies[joint.parent].add_body(pos=puppet.offsets[number])
            moments, axes = np.linalg.eigh(joint.inertia)
            body.mass, body.ipos, body.explicitinertial = max(joint.mass, 1e-7 * puppet.mass), joint.centre, True
            body.inertia = np.maximum(moments, 1e-4 * body.mass * self.reach**2)
            body.iquat = quaternion(axes * np.sign(np.linalg.det(axes)))
            if not number:
                body.add_freejoint()
            for hinge in np.flatnonzero(self.joints == number):
                body.add_joint(
                    axis=joint.axes[self.axes[hinge]],
                    range=self.limits[hinge] + [-1e-6, 1e-6],
                    armature=self.armature[hinge],
                    solref_limit=[0.002, 1],
                    solimp_limit=FIRM,
                )
        return bodies

    def _add_stand_in(self, number: int) -> Any:
        """A free body too heavy to be moved. A mocap body would have no velocity, and so would rub like a wall."""
        body = self._spec.worldbody.add_body(pos=[number, -FAR, 0], ipos=[0, 0, 0], explicitinertial=True)
        body.mass = IMMOVABLE * self.puppet.mass
        body.inertia = np.full(3, body.mass * self.reach**2)
        body.add_freejoint()
        return self._add_geom(body, "ELLIPSOID", size=[0.1, 0.1, 0.1])

    def _add_geom(self, body: Any, kind: str, **shape: Any) -> Any:
        name, kind = f"geom{len(self._spec.geoms)}", getattr(mujoco.mjtGeom, f"mjGEOM_{kind}")
        return body.add_geom(name=name, type=kind, contype=0, conaffinity=0, **shape)

    def _pair(self, pairs: list[tuple[Any, Any]], friction: float, seconds: float) -> None:
        for first, second in pairs:
            self._spec.add_pair(
                geomname1=first.name,
                geomname2=second.name,
                condim=3 if friction else 1,
                friction=[friction or 1, friction or 1, 0.005, 0.0001, 0.0001],
                solref=[seconds, 1],
                solimp=FIRM if seconds == GROUND[1] else [0.9, 0.95, 0.001, 0.5, 2],
            )


def blueprint(puppet: Puppet) -> Blueprint:
    """Built once, by whichever thread first asks."""
    with _building:
        return _built(puppet)


_built = lru_cache(maxsize=64)(Blueprint)

"""A person's pose from a few things that matter: where the hips, hands and feet are, and how the trunk leans."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gambol.model.body_plan import MAN, neck
from puppets import Pose, Puppet
from puppets.hinges import Hinges
from puppets.ik.two_bone import Limbs
from puppets.posing import limited, posed, yaw
from puppets.rotations import Array, Y, about, apply, inverse
from puppets.vectors import cross

SIDES = np.array([[1.0, 1, 1], [-1, 1, 1]])  # times a point on the left: it and its mirror image


class Posture(NamedTuple):
    """Limbs come in the order left leg, right leg, left arm, right arm. Angles are degrees."""

    hips: Array  # (3,) midway between the hip joints
    pelvis: Array  # (3,) its turn to the left, its tilt forward, its lean to the left
    back: Array  # (3,) the spine's curl forward, its lean to the left, and the head's nod
    ends: Array  # (4, 3) ankles and wrists
    poles: Array  # (4, 3) where knees and elbows point
    feet: Array  # (2, 3) each foot's turn, tilt and lean
    tips: Array = np.zeros(4)  # the flexion of toes and wrists


def turned(angles: Array) -> Array:
    """The rotation for a turn, tilt and lean (3,). The tilt comes last, so that it may pass a quarter turn."""
    turn, tilt, lean = map(math.radians, angles.tolist())
    cy, cz, cx = math.cos(turn), math.cos(lean), math.cos(tilt)
    sy, sz, sx = math.sin(turn), -math.sin(lean), math.sin(tilt)
    return np.array(  # Ry · Rz · Rx
        [
            [cy * cz, sy * sx - cy * sz * cx, sy * cx + cy * sz * sx],
            [sz, cz * cx, -cz * sx],
            [-sy * cz, cy * sx + sy * sz * cx, cy * cx - sy * sz * sx],
        ]
    )


def _curled(curl: float, lean: float, joints: int) -> Array:
    """The turn of each of so many `joints` that share a `curl` forward and a `lean` to the left, in degrees."""
    angle, way = math.radians(math.hypot(curl, lean)) / max(joints, 1), math.atan2(-lean, curl)
    x, z, cos, sin = math.cos(way), math.sin(way), math.cos(angle), math.sin(angle)
    return np.array(  # about the level axis (x, 0, z)
        [
            [cos + (1 - cos) * x * x, -sin * z, (1 - cos) * x * z],
            [sin * z, cos, -sin * x],
            [(1 - cos) * x * z, sin * x, cos + (1 - cos) * z * z],
        ]
    )


class PersonRig:
    """Turns postures into poses of one puppet, and back."""

    def __init__(self, puppet: Puppet) -> None:
        self.puppet = puppet
        self.size = puppet.hip_height / MAN  # lengths here are written for a grown man
        self.limbs = Limbs(puppet, [leg.chain for leg in puppet.legs] + [arm.chain for arm in puppet.arms])
        self.hips = puppet.places[self.limbs.tops[:2]].mean(0) - puppet.places[0]
        joints = range(1, len(puppet.joints))
        self.spine = [joint for joint in joints if puppet.carries[joint][self.limbs.tops[2:]].all()]
        self.neck = neck(puppet)
        self._hinge_axes = np.array([puppet.joints[joint].axes[0] for joint in self.limbs.hinges])
        tips = [*(leg.ball for leg in puppet.legs), *self.limbs.ends[2:]]
        self._has_tip = np.array([tip is not None for tip in tips])
        self._flexed = np.array([*self.limbs.hinges, *(tip for tip in tips if tip is not None)])  # then toes and wrists
        self._flexing = Hinges(np.array([puppet.joints[joint].axes[0] for joint in self._flexed]))
        # (2, 3): from each ankle to the ball of its foot, about which the foot turns on the ground or in a stirrup.
        self.insteps = np.array(
            [puppet.places[leg.ball or leg.toe] - puppet.places[leg.chain[-1]] for leg in puppet.legs]
        )

    def trunk(self, hips: Array, pelvis: Array, back: Array) -> Pose:
        """The first three parts of a `Posture`, with the limbs as they are at rest."""
        local, (curl, lean, nod) = self.puppet.rest.local.copy(), back.tolist()
        local[0] = turned(pelvis)
        local[self.spine], local[self.neck] = _curled(curl, lean, len(self.spine)), _curled(nod, 0, len(self.neck))
        return Pose(self.puppet, local, hips - local[0] @ self.hips)

    def pose(self, posture: Posture, trunk: Pose | None = None) -> Pose:
        """The nearest that the joints' limits allow. `trunk` is that of `posture`, if it is known already."""
        puppet, limbs = self.puppet, self.limbs
        trunk = trunk or self.trunk(*posture[:3])
        local = trunk.local.copy()

        upper, flexion = limbs.solve(posture.ends - trunk.positions[limbs.tops], posture.poles)
        local[limbs.tops] = inverse(trunk.rotations[puppet.parents[limbs.tops]]) @ upper
        flexed = self._flexing.turns(np.radians(np.concatenate([flexion, posture.tips[self._has_tip]])))
        local[self._flexed] = flexed
        local[limbs.ends[:2]] = inverse(upper[:2] @ flexed[:2]) @ [turned(foot) for foot in posture.feet]

        angles = puppet.angles_from(local)
        allowed = limited(puppet, angles)
        if np.abs(allowed - angles)[1:].max() > 1e-9:
            return posed(puppet, allowed, local[0], trunk.root)
        return Pose(puppet, local, trunk.root)

    def posture(self, pose: Pose, near: float) -> Posture:
        """Roughly the inverse of `pose`, with turns taken near the heading `near`."""
        limbs = self.limbs
        frames = yaw(-near) @ pose.rotations[[0, *limbs.ends[:2]]]
        turns = np.arctan2(-frames[:, 2, 0], frames[:, 0, 0])
        level = about(Y, -turns) @ frames
        tilts, leans = np.arctan2(-level[:, 2, 1], level[:, 2, 2]), np.arctan2(level[:, 1, 0], level[:, 0, 0])
        turnings = np.degrees(np.column_stack([turns, -tilts, -leans])) + np.array([near, 0, 0])
        back = np.array([pose.angles[self.spine, 0].sum(), 0, pose.angles[self.neck, 0].sum()])
        ends = pose.positions[limbs.ends]
        poles = cross(ends - pose.positions[limbs.tops], apply(pose.rotations[limbs.tops], self._hinge_axes))
        return Posture(
            pose.positions[limbs.tops[:2]].mean(0),
            turnings[0],
            back,
            ends,
            poles / np.linalg.norm(poles, axis=-1, keepdims=True),
            turnings[1:],
        )


body_of = lru_cache(maxsize=64)(PersonRig)

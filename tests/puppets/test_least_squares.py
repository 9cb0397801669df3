"""Least-squares IK of the whole body."""

import subprocess
import sys

import numpy as np
import pytest

import puppets
from puppets.dynamics.body import Body
from puppets.dynamics.momentum import Points
from puppets.ik.least_squares import reach


def test_a_kinematic_body_lifts_a_point_and_leaves_its_root_where_it_is():
    human = puppets.load("human")
    body, rest = Body(human, kinematic=True), human.rest.pick(None)
    wrist = np.array([human.index("left_wrist")])
    points = Points.at(rest, wrist, rest.positions[:, wrist] + [0, 0, 0.05])
    targets = points.on(rest) + np.array([0, 0.15, 0])
    stiffness = np.diag(np.where(body.free < 6, 1e6, 1e-5))
    pose = body.pose(reach(body, body.coordinates(rest), points, targets, np.array([0, 1, 0]), stiffness, 20))
    assert points.on(pose)[..., 1] == pytest.approx(targets[..., 1], abs=1e-3)
    assert pose.frames[:, 0] == pytest.approx(rest.frames[:, 0], abs=1e-6)


def test_momentum_and_ik_load_no_scipy():
    code = "import sys, puppets.dynamics.momentum, puppets.ik.least_squares; sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

import numpy as np
import pytest

import puppets
from puppets.ik.two_bone import Limbs
from puppets.rotations import from_vector

HUMAN = puppets.load("human")
LIMBS = Limbs(HUMAN, [HUMAN.legs[0].chain, HUMAN.arms[1].chain])
AHEAD = np.array([[0, 0, 1.0]] * 2)


def solved(reach):
    """Where knees and ends come to, from the limbs' tops."""
    upper, flexion = LIMBS.solve(reach, AHEAD)
    axes = np.array([HUMAN.joints[joint].axes[0] for joint in LIMBS.hinges])
    lower = upper @ from_vector(axes * np.radians(flexion)[:, None])
    knees = np.einsum("lij,lj->li", upper, HUMAN.offsets[LIMBS.hinges])
    return knees, knees + np.einsum("lij,lj->li", lower, HUMAN.offsets[LIMBS.ends])


def test_a_target_in_reach_is_met_with_the_knee_towards_the_pole():
    for direction in np.random.default_rng(0).normal(size=(20, 3)) * [1, 1, 0]:
        reach = np.outer(0.7 * LIMBS.longest, direction / np.linalg.norm(direction))
        knees, ends = solved(reach)
        assert ends == pytest.approx(reach, abs=1e-9)
        assert knees[0, 2] > 0.2


def test_a_target_out_of_reach_is_pointed_at():
    assert solved(np.array([[0, -5.0, 0]] * 2))[1] == pytest.approx(np.outer(LIMBS.longest, [0, -1, 0]), abs=1e-3)


@pytest.mark.parametrize("reach", [np.zeros((2, 3)), 0.4 * AHEAD], ids=["at the top", "along the pole"])
def test_a_degenerate_target_gives_a_rotation(reach):
    upper, _ = LIMBS.solve(reach, AHEAD)
    assert np.linalg.det(upper) == pytest.approx([1, 1])

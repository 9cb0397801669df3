import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation, Slerp

from puppets import rotations

AWKWARD = [[0, 0, 0], [1e-9, 0, 0], [np.pi, 0, 0], [0, np.pi, 0], [0, 0, np.pi - 1e-7], [0, np.pi / 2, 0]]
TURNS = Rotation.concatenate([Rotation.random(200, 1), Rotation.from_rotvec(AWKWARD)])


@pytest.mark.parametrize("axis", range(3))
def test_a_turn_about_an_axis(axis):
    assert_allclose(rotations.about(axis, 0.7), Rotation.from_euler("xyz"[axis], 0.7).as_matrix(), atol=1e-12)


def test_euler_angles_agree_with_scipy():
    angles = np.random.default_rng(2).uniform(-1, 1, (100, 3)) * [3.1, 1.5, 3.1]
    matrices = Rotation.from_euler("XYZ", angles).as_matrix()
    assert_allclose(rotations.from_euler(angles), matrices, atol=1e-12)
    assert_allclose(rotations.to_euler(matrices), angles, atol=1e-9)


@pytest.mark.parametrize("middle", [np.pi / 2, -np.pi / 2, np.pi / 2 - 1e-9])
def test_euler_angles_keep_the_rotation_at_gimbal_lock(middle):
    matrix = Rotation.from_euler("XYZ", [0.4, middle, -1.1]).as_matrix()
    assert_allclose(rotations.from_euler(rotations.to_euler(matrix)), matrix, atol=1e-9)


def test_quaternions_agree_with_scipy():
    ours = rotations.to_quaternion(TURNS.as_matrix())
    assert_allclose(np.abs((ours * TURNS.as_quat()).sum(axis=1)), 1, atol=1e-12)
    assert (ours[:, 3] >= 0).all()


def test_rotation_vectors_agree_with_scipy():
    assert_allclose(rotations.from_vector(TURNS.as_rotvec()), TURNS.as_matrix(), atol=1e-12)
    back = Rotation.from_rotvec(rotations.to_vector(TURNS.as_matrix()))
    assert_allclose(back.as_matrix(), TURNS.as_matrix(), atol=1e-9)


def test_slerp_agrees_with_scipy():
    shares = np.linspace(0, 1, 9)
    for first in range(0, 20, 2):
        pair = TURNS[first : first + 2]
        assert_allclose(rotations.slerp(*pair.as_matrix(), shares), Slerp([0, 1], pair)(shares).as_matrix(), atol=1e-9)

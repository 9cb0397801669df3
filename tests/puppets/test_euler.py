from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from puppets.euler_track import EulerTrack
from puppets.rotations import from_euler

ORDERS = ["".join(order) for order in permutations("XYZ")]


@pytest.mark.parametrize("order", ORDERS)
def test_angles_agree_with_scipy(order):
    turns = Rotation.random(200, random_state=3).as_matrix()
    angles = EulerTrack(order).follow(turns)
    assert np.allclose(Rotation.from_euler(order, angles, degrees=True).as_matrix(), turns)
    assert np.allclose(from_euler(np.radians(angles), order), turns)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("pieces", [1, 7, 500])
def test_smooth_angles_come_back_unwrapped_however_they_are_cut(order, pieces):
    angles = np.outer(np.arange(500), [3.1, 1.7, -2.3])
    track = EulerTrack(order)
    turns = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    assert np.allclose(np.concatenate([track.follow(part) for part in np.array_split(turns, pieces)]), angles)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("side", [1, -1])
def test_resting_at_gimbal_lock_holds_the_angles(order, side):
    middle = side * np.concatenate([np.arange(91), np.full(40, 90), np.arange(90, 0, -1)])
    angles = np.column_stack([np.full(len(middle), 20), middle, np.full(len(middle), -35)])
    track = EulerTrack(order)
    turns = Rotation.from_euler(order, angles, degrees=True).as_matrix()
    assert np.allclose(np.concatenate([track.follow(part) for part in np.array_split(turns, 11)]), angles)

import numpy as np
import pytest

import puppets


@pytest.mark.parametrize(("length", "angle"), [(2, -45), (2.5, 0), (3, -20)])
def test_a_long_neck_grazes_without_buckling_or_bringing_the_body_down(length, angle):
    puppet = puppets.load({"based_on": "horse", "neck_length": length, "neck_angle": angle})
    poses, size = puppets.play("graze", puppet, fps=10).poses, puppet.hip_height
    muzzle = poses.position("muzzle")
    assert abs(muzzle[:, 1].min()) < 0.05 * size
    assert np.ptp(muzzle[:, 0]) < 0.25 * size
    assert np.ptp(poses.root[:, 1]) < 0.03 * size

"""A ragdoll knows the ground only by its height, so kerbs may run in any direction."""

from dataclasses import replace

import numpy as np
import pytest
from grounds import Dais, Stairs
from staging import actor, record, show

from gambol.stage.stage import Stage
from puppets.solids import clearance


@pytest.mark.parametrize(
    ("puppet", "ground", "direction"),
    [
        ("human", Stairs(37), 37),
        ("human", Stairs(110, 0.17, 0.6), -70),
        ("human", Dais(is_round=True), 150),
        ("human", Dais(is_round=False), 45),
        ("dog", Stairs(-65, 0.1, 0.9), -65),
    ],
    ids=str,
)
def test_one_who_falls_across_a_kerb_comes_to_rest_on_it(tmp_path, puppet, ground, direction):
    cue = (0, "a", f'do = "shove"\nstrength = 1.6\ndirection = {direction}')
    stage = Stage(replace(show(tmp_path, actor("a", puppet), [cue]).show, ground=ground))
    track = record(stage, 4.5, 30)[0]
    x, _, z = track.during("falling").pose.positions.T
    assert np.ptp(ground.height(x, z)) > 0.09  # it did cross one
    assert track.during("falling", "lying", "rising").sink < 0.02
    assert clearance(track.during("lying").pose, ground.height).max() < 0.005

"""A print has the shape of the foot's blobs."""

import numpy as np
import pytest

import puppets
from gambol.model.feet import Foot, sole
from gambol.scene.marks import marks
from gambol.screens.page import shapes
from gambol.stage.sources import open_source


@pytest.mark.parametrize(
    ("name", "kind", "length"),
    [("horse", Foot.HOOF, 0.13), ("dog", Foot.PAW, 0.07), ("human", Foot.SOLE, 0.25), ("trex", Foot.TOES, 0.8)],
)
def test_each_built_in_foot_has_its_kind_and_its_real_length(name, kind, length):
    found = sole(puppets.load(name), 0)
    assert found.kind == kind and found.length == pytest.approx(length, rel=0.06)


def test_a_toe_that_is_added_to_a_foot_shows_in_its_print_where_it_is(tmp_path):
    spur = '{ joint = "left_ankle", at = [0.19, 0.012, 0.05], radii = [0.06, 0.012, 0.015] }'
    (tmp_path / "spurred.toml").write_text(f'based_on = "human"\nblob = [{spur}]\n')
    now = open_source(tmp_path / "spurred.toml", speed=1.3).at(3)
    laid = marks(now, prints=True)
    discs = shapes.of_prints(laid, np.zeros(3))
    spurs = discs[np.abs(discs[:, 3]) > np.abs(discs[:, 5])]  # longer across the way than along it
    across = laid.middles[laid.ovals.any(axis=(1, 2)), 0]
    assert len(spurs) == len(across) > 4
    assert np.linalg.norm(spurs[:, 3:6], axis=1) == pytest.approx(0.06, abs=0.002)
    outward = (spurs[:, 0] - across) * np.sign(across)
    assert outward.min() > 0.02

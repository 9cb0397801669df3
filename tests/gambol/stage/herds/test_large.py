"""Herds that are posed a few rows at a time, and that plan in cohorts."""

import herd_check
import numpy as np
import pytest

from gaits import cohorts
from gambol.model import herd_state
from gambol.model.commands import Command
from gambol.stage.sources import open_source
from gambol.stage.steering import steering


@pytest.fixture(autouse=True)
def large_from_ten(monkeypatch):
    for module, name in (cohorts, "LARGE_HERD"), (steering, "LARGE_HERD"), (herd_state, "FEW"):
        monkeypatch.setattr(module, name, 10)


@pytest.mark.parametrize("style", [None, "tired"])
def test_rows_that_are_posed_later_are_as_the_whole_herd_was(style):
    stage = open_source("horse", count=30, speed=1.5, style=style)
    stage.send(Command("horse", speed=4, turn=30))
    stage.send(Command("horse_8", speed=1))
    now = stage.at(0.508).herds[0]
    whole, kept, rows = now.pose.positions, now.packed(), np.array([0, 7, 8, 19, 29])
    stage.at(1.2)
    assert np.allclose(kept.posed(rows).positions, whole[rows], atol=1e-6)
    assert np.allclose(kept.figure(19).pose.positions, whole[19], atol=1e-6)
    assert np.abs(kept.places - whole[:, 0]).max() < kept.puppet.hip_height / 2


def test_cohorts_keep_their_feet_planted_on_hills_and_their_trunks_apart(tmp_path):
    path = tmp_path / "hills.toml"
    path.write_text(
        'format = 1\nground = "hills"\n[[actor]]\nname = "horse"\npuppet = "horse"\ncount = 40\nspeed = 1.5\n'
    )
    stage = open_source(str(path))
    stage.send(Command("horse", speed=5, turn=40))
    measured = herd_check.run(stage, 4, fps=8, sampled=slice(None))
    assert len(stage.cast.herds["horse"].walker.walkers) > 2
    assert measured.slide < 0.002 and measured.gap > 0.2 and measured.stances > 200

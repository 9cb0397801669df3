import numpy as np
import pytest
from staging import actor, puppet_name, record, show, until


def dragged(track, joints):
    """The farthest that any of `joints` moves over the ground while it is on it."""
    worst = 0.0
    for x, y, z in track.pose.positions[:, joints].transpose(1, 2, 0):
        down = y - track.ground.height(x, z) < 0.006 * track.pose.puppet.hip_height
        for start, stop in np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2):
            worst = max(worst, np.hypot(x[start:stop] - x[start], z[start:stop] - z[start]).max())
    return worst


def getting_up(folder, puppet, direction, ground):
    text = f'ground = "{ground}"\n' + actor("a", puppet_name(puppet), "at = [5, 9.6]")
    stage = show(folder, text, [(0, "a", f'do = "shove"\nstrength = 1.3\ndirection = {direction}')])
    lies = until(stage, "a", "lying")
    rises = until(stage, "a", "rising", lies)
    assert rises - lies == pytest.approx(1, abs=0.02)
    lying = stage.at(rises).figures[0].pose
    return lying, record(stage, stage.actors["a"].action.seconds + 0.2, 30, rises)[0]


@pytest.mark.parametrize(
    ("puppet", "direction", "ground", "is_prone"),
    [("human", 0, "flat", True), ("human", 180, "hills", False), ("child", 0, "steps", True)],
)
def test_a_person_gets_up_from_his_front_or_his_back(tmp_path, puppet, direction, ground, is_prone):
    lying, track = getting_up(tmp_path, puppet, direction, ground)
    assert (lying.rotation("chest")[1, 2] < 0) == is_prone
    assert track.story == ["rising", "stand"]
    assert track.jolts.max() < (25 if ground == "steps" else 15) and track.accelerations.max() < 60
    assert track.sink < 0.012 and track.beyond_limits < 1
    assert (
        dragged(track, [lying.puppet.index(f"{s}_{end}") for s in ("left", "right") for end in ("toe", "hand")]) < 0.01
    )


@pytest.mark.parametrize("puppet", ["horse", "dog"])
def test_an_animal_rolls_onto_its_legs_and_rises_over_its_toes(tmp_path, puppet):
    lying, track = getting_up(tmp_path, puppet, 90, "flat")
    assert track.story == ["rising", "stand"]
    assert track.jolts.max() < 15 and track.sink < 0.012
    assert dragged(track, [leg.toe for leg in lying.puppet.legs]) < 0.015

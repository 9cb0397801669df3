import subprocess
import sys

import mujoco
import numpy as np
import pytest
from staging import actor, pair, record, show, until

import puppets
from gambol.physics.model import blueprint
from gambol.screens.player import Player
from puppets.posing import posed
from puppets.rotations import from_vector

# Its joints are not listed depth first, one has no blob, and it has no legs.
ODD = """
joint = [
  { name = "base", at = [0, 0.5, 0] },
  { name = "fore", parent = "base", at = [0, 0.6, 0.2], limits = [-40, 40] },
  { name = "aft", parent = "base", at = [0, 0.6, -0.2], limits = [[-30, 30], [-10, 10], [-20, 20]] },
  { name = "tip", parent = "fore", at = [0, 0.9, 0.3], limits = [-70, 10] },
]
blob = [
  { joint = "base", at = [0, 0.3, 0], radii = [0.1, 0.3, 0.12] },
  { joint = "tip", at = [0, 1, 0.3], radii = [0.05, 0.1, 0.05] },
  { joint = "aft", at = [0, 0.7, -0.3], radii = [0.1, 0.1, 0.1] },
]
"""
BARE = ODD[: ODD.index("blob")]
OWN = {"odd": ODD, "bare": BARE, "mouse": 'based_on = "dog"\nscale = 0.1\n'}


def named(folder, name):
    if name not in OWN:
        return name
    (folder / f"{name}.toml").write_text(OWN[name])
    return (folder / f"{name}.toml").as_posix()


@pytest.mark.parametrize("name", ["human", "horse", "odd"])
def test_the_model_has_the_puppets_masses_and_joints(tmp_path, name):
    puppet, pick = puppets.load(named(tmp_path, name)), np.random.default_rng(0)
    angles = pick.uniform(*puppet.limits.transpose(2, 0, 1))
    pose = posed(puppet, angles, from_vector(pick.normal(size=3)), pick.normal(size=3))
    plan = blueprint(puppet)
    data = mujoco.MjData(plan.model)
    data.qpos[: plan.nq] = plan.coordinates(pose)
    mujoco.mj_kinematics(plan.model, data)
    mujoco.mj_comPos(plan.model, data)
    turning = np.unique(plan.joints)
    assert data.xpos[plan.bodies[turning]] == pytest.approx(pose.positions[turning], abs=1e-9)
    assert data.subtree_com[plan.bodies[0]] == pytest.approx(pose.centre_of_mass, abs=1e-5)
    assert plan.model.body_subtreemass[plan.bodies[0]] == pytest.approx(puppet.mass, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "speed", "ground"),
    [
        ("horse", 9, '"flat"'),
        ("dog", 4, '"steps"'),
        ("trex", 2, '"hills"'),
        ("human", 6, "{ slope = -20 }"),
        ("mouse", 0.5, '"flat"'),
        ("odd", 0, '"hills"'),
        ("bare", 0, '"flat"'),
    ],
)
def test_any_puppet_falls_lies_still_and_gets_up(tmp_path, name, speed, ground):
    text = f"ground = {ground}\n" + actor("a", named(tmp_path, name), f"speed = {speed}")
    stage = show(tmp_path, text, [(0.1, "a", 'do = "fall"')])
    track = record(stage, 6.5 if name == "trex" else 5.2, 30)[0]
    lying = track.during("lying")
    assert track.story[1:3] == ["falling", "lying"]
    assert lying.pose.centre_of_mass[0, 1] - stage.show.ground.height(*lying.pose.centre_of_mass[0, ::2]) < (
        0.6 * track.pose.centre_of_mass[0, 1]
    )
    assert track.sink < 0.02 and track.beyond_limits < 5
    end = until(stage, "a", None, stage.actors["a"].now)
    assert stage.at(end).figures[0].gait == "stand"


def test_he_falls_off_the_horse_and_not_through_it_and_the_horse_goes_on_as_it_would(tmp_path):
    horse, rider = record(pair(tmp_path, 3, [(0.1, "rider", 'do = "fall"')]), 1.2, 20)
    assert rider.gaps(horse).min() > -0.05
    assert horse.pose.positions == pytest.approx(record(pair(tmp_path, 3), 1.2, 20)[0].pose.positions)


def test_a_bystander_stops_one_who_is_shoved_into_it(tmp_path):
    def flung(others):
        stage = show(tmp_path, actor("a", "human") + others, [(0, "a", 'do = "shove"\nstrength = 2\ndirection = 0')])
        return stage.at(1.5).figures[0].pose.position("head")[2]

    assert flung(actor("b", "horse", "at = [0, 0.9]\nheading = 90")) < 1.0 < 1.5 < flung("")


def test_a_mount_that_falls_lets_its_rider_go_with_his_velocity(tmp_path):
    horse, rider = record(pair(tmp_path, 6, [(0.1, "mare", 'do = "fall"')]), 0.15, 240)
    frame, speeds = rider.first("falling"), np.diff(rider.pose.centre_of_mass, axis=0) * 240
    assert frame == horse.first("falling")
    assert np.linalg.norm(speeds[frame] - speeds[frame - 1]) < 0.3


def test_stepping_back_goes_through_a_fall(tmp_path):
    player = Player(pair(tmp_path, 3))
    player.selected = 1
    player.press("g")
    seen = []
    for _ in range(40):
        player.press(".")
        seen.append(player.figure.pose.positions)
    for positions in seen[-2::-1]:
        player.press(",")
        assert player.figure.pose.positions == pytest.approx(positions, abs=1e-6)
    assert player.figure.gait == "falling"


def test_the_engine_is_loaded_ahead_of_a_throw_and_not_before(tmp_path):
    pair(tmp_path, cues=[(0.5, "mare", 'do = "rear"')])
    script = """
import sys
from gambol import physics
from gambol.stage.sources import open_source
stage = open_source(sys.argv[1])
for time in (0.3, 0.6):
    figures = stage.at(time).figures
    physics.worker().submit(int).result()
    print(figures[1].gait, "mujoco" in sys.modules)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "show.toml"], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["riding", "False", "riding", "True"]

from functools import cache

import made_models
import numpy as np
import pytest
from staging import record

import puppets
from gambol.stage.sources import open_source
from puppets import GambolError
from puppets.ground_clearance import point_heights
from puppets.move import load_move, moves_of
from puppets.performing import Performance
from puppets.stepping import flat

SQUAT = """puppet = "human"
[[key]]
at = 0.0
[[key]]
at = 0.5
move = [0, -0.24, -0.14]
tilt = 20
bend = { hip = 75, knee = 85, ankle = 30, left_elbow = 90 }
[[key]]
at = 1.0
bend = { right_knee = 80 }
"""


@cache
def played(name, on=None):
    source = open_source(name, on=on)
    return record(source, source.seconds, 40)[0]


def written(folder, text):
    (folder / "move.toml").write_text(text)
    return folder / "move.toml"


@pytest.mark.parametrize(("name", "on"), [("rear", None), ("buck", None), ("bow", None), ("rear", "dog")])
def test_supporting_feet_stay_planted_and_nothing_enters_the_ground(name, on):
    track = played(name, on)
    assert track.contacts.any(1).all() and not track.contacts.all()
    assert track.slide < 0.001
    assert track.sink < 0.005
    assert track.beyond_limits < 1
    assert track.pose.positions[-1] == pytest.approx(track.pose.puppet.rest.positions, abs=0.002)


def test_each_move_does_what_its_name_says():
    def height(name, joint):
        return played(name).pose.position(joint)[:, 1]

    assert height("rear", "left_fore_toe").max() > 1 and height("rear", "left_hind_toe").max() < 0.001
    assert height("buck", "left_hind_toe").max() > 1 and height("buck", "left_fore_toe").max() < 0.001
    assert height("bow", "left_carpus").min() < 0.15
    assert max(height("wave", "left_hand").max(), height("wave", "right_hand").max()) > 1.7


@cache
def performed(name, puppet):
    """Its poses at 20 a second, which feet are down in each, and the pose in which it is held."""
    move = load_move(name, puppet).from_rest()
    motion, times = Performance(move, puppet.rest), np.linspace(0, move.seconds, round(20 * move.seconds))
    return motion.at(times), np.array([motion.contacts(time) for time in times]), motion.at(move.times[move.held[0]])


@pytest.mark.parametrize(
    ("name", "on", "joint", "highest"),
    [
        ("graze", "horse", "muzzle", 0.05),
        ("lie_down", "horse", "spine", 0.45),
        ("eat", "dog", "muzzle", 0.05),
        ("sit", "dog", "pelvis", 0.3),
        ("lie_down", "dog", "chest", 0.45),
        ("sit", "human", "pelvis", 0.2),
        ("lie_down", "human", "head", 0.2),
        ("eat", "fox", "muzzle", 0.1),
        ("sit", "fox", "pelvis", 0.4),
    ],
)
def test_a_held_move_comes_down_to_the_ground_over_still_feet(tmp_path, name, on, joint, highest):
    puppet = puppets.load(made_models.fox(tmp_path / "fox.glb") if on == "fox" else on)
    poses, down, held = performed(name, puppet)
    size, toes = puppet.hip_height, poses.positions[:, [leg.toe for leg in puppet.legs]]
    assert held.position(joint)[1] < highest * size
    assert np.linalg.norm(np.diff(toes, axis=0), axis=-1)[down[1:] & down[:-1]].max() < 0.01 * size
    assert point_heights(poses, flat).min() > point_heights(puppet.rest, flat).min() - 0.015 * size
    assert poses.positions[-1] == pytest.approx(poses.positions[0]) and poses.root[0] == pytest.approx(puppet.places[0])


def test_a_horse_lies_down_forehand_first_and_rises_forehand_first():
    poses = performed("lie_down", puppets.load("horse"))[0]
    withers, croup = (np.flatnonzero(poses.position(joint)[:, 1] < 0.9) for joint in ("chest", "pelvis"))
    assert withers[0] < croup[0] and withers[-1] < croup[-1]


def test_a_puppet_is_offered_the_moves_that_suit_it():
    assert moves_of(puppets.load("horse")) == ("bow", "buck", "graze", "lie_down", "rear", "sit")
    assert moves_of(puppets.load("human")) == ("eat", "lie_down", "sit", "wave")
    assert moves_of(puppets.load("lamp")) == ()


def test_a_key_keeps_what_it_leaves_out_and_a_bare_name_means_both_sides(tmp_path):
    move = load_move(written(tmp_path, SQUAT))
    path, angles = move.values(1.0)
    flexion = dict(zip(move.puppet.names, angles[:, 0], strict=True))
    assert path == pytest.approx([0, -0.24, -0.14, 0, 20])
    assert [flexion[name] for name in ("left_knee", "right_knee", "left_elbow", "right_elbow")] == [85, 80, 90, 0]


def test_a_move_is_scaled_by_dynamic_similarity(tmp_path):
    (tmp_path / "pony.toml").write_text('based_on = "horse"\nscale = 0.64\n')
    full, small = load_move("rear"), load_move("rear", puppets.load(tmp_path / "pony.toml"))
    assert (small.seconds, small.throw) == pytest.approx((0.8 * full.seconds, 0.8 * full.throw))
    assert small.path[:, :3] == pytest.approx(0.64 * full.path[:, :3])


def test_a_turn_may_pass_a_full_circle(tmp_path):
    track = played(written(tmp_path, 'puppet = "human"\n[[key]]\nat = 2\nturn = 450\n'))
    headings = np.unwrap(np.arctan2(track.pose.local[:, 0, 0, 2], track.pose.local[:, 0, 2, 2]))
    assert np.degrees(headings[-1]) == pytest.approx(450, abs=1)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("left_elbow", "left_elbw", "left_elbow"),
        ("tilt =", "tlt =", "tilt"),
        ("at = 1.0", "at = 0.4", "later than the key before"),
        ("hip = 75", "pelvis = 75", "the root"),
        ("tilt = 20", 'planted = ["lft"]', "left"),
        ('"human"', '"humn"', "human"),
        ("tilt = 20", 'resting = ["pelvis"]', "planted"),
        ("knee = 85", "knee = [85, 5, 0]", "hinge"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(tmp_path, old, new, words):
    with pytest.raises(GambolError, match=rf"move\.toml.*{words}"):
        load_move(written(tmp_path, SQUAT.replace(old, new)))


def test_a_move_that_does_not_fit_is_refused():
    with pytest.raises(GambolError, match="rear is a move for horse, and does not fit human"):
        load_move("rear", puppets.load("human"))

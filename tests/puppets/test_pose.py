import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import puppets
from puppets import Clip, GambolError, Pose
from puppets.loading.build import species
from puppets.pose import stack
from puppets.skeleton import other_side


def bent(puppet, **angles):
    table = np.zeros((len(puppet.joints), 3))
    for name, value in angles.items():
        table[puppet.index(name)] = value
    return Pose(puppet, puppet.rotations_from(table), puppet.places[0])


@pytest.mark.parametrize("name", species())
def test_forward_kinematics_agrees_with_scipy(name):
    puppet, random = puppets.load(name), np.random.default_rng(3)
    count = len(puppet.joints)
    local = [Rotation.random(5, seed) for seed in range(count)]
    root, shifts = random.normal(size=(5, 3)), random.normal(size=(5, count, 3))
    pose = Pose(puppet, np.stack([turn.as_matrix() for turn in local], axis=1), root, shifts)
    turns, places = [local[0]], [root + shifts[:, 0]]
    for number, joint in enumerate(puppet.joints[1:], 1):
        offset = joint.place - puppet.joints[joint.parent].place + shifts[:, number]
        places.append(places[joint.parent] + turns[joint.parent].apply(offset))
        turns.append(turns[joint.parent] * local[number])
    assert_allclose(pose.positions, np.stack(places, axis=1), atol=1e-10)
    assert_allclose(pose.rotation("head"), turns[puppet.index("head")].as_matrix(), atol=1e-10)
    assert_allclose(pose.pick(2).positions, pose.positions[2], atol=1e-12)


@pytest.mark.parametrize("name", species())
def test_angles_read_back_and_mirror(name):
    puppet = puppets.load(name)
    angles = np.random.default_rng(4).uniform(-80, 80, (len(puppet.joints), 3))
    twins = [puppet.index(other_side(joint)) for joint in puppet.names]
    angles = (angles + angles[twins]) / 2
    angles[np.arange(len(twins)) == twins, 1:] = 0
    pose = Pose(puppet, puppet.rotations_from(angles), puppet.places[0])
    assert_allclose(pose.angles, angles, atol=1e-9)
    assert_allclose(pose.positions[twins] * [-1, 1, 1], pose.positions, atol=1e-9)


@pytest.mark.parametrize(
    ("joint", "angles", "point", "way"),
    [
        ("left_hip", (20, 0, 0), "left_knee", (0, 0, 1)),
        ("left_knee", (20, 0, 0), "left_ankle", (0, 0, -1)),
        ("left_ankle", (20, 0, 0), "left_toe", (0, 1, 0)),
        ("left_hip", (0, 20, 0), "left_toe", (1, 0, 0)),
        ("right_hip", (0, 0, 20), "right_knee", (-1, 0, 0)),
        ("spine", (20, 0, 0), "head", (0, 0, 1)),
        ("spine", (0, 0, 20), "head", (1, 0, 0)),
    ],
)
def test_which_way_a_positive_angle_goes(joint, angles, point, way):
    human = puppets.load("human")
    assert (bent(human, **{joint: angles}).position(point) - human.rest.position(point)) @ way > 0.05


def nodding(puppet, frames, fps=30):
    return Clip(stack(bent(puppet, neck=(frame, 0, 0)) for frame in range(frames)), fps)


def test_a_clip_is_a_sequence_of_poses_that_joins_end_to_end():
    horse = puppets.load("horse")
    clip = nodding(horse, 4) + nodding(puppets.load("horse"), 2)
    necks = [pose.angle("neck") for pose in clip]
    assert necks[:4] + necks[5:] == pytest.approx([0, 1, 2, 3, 1]) and 1 < necks[4] < 3
    assert (len(clip), clip.seconds, len(clip[1:3]), clip[1:3].fps) == (6, 0.2, 2, 30)
    assert clip[-3].angle("neck") == pytest.approx(3)
    with pytest.raises(IndexError):
        clip[6]


def test_joining_keeps_the_shifts_of_either_clip():
    plain = nodding(puppets.load("dog"), 1)
    poses = plain.poses
    joined = plain + Clip(Pose(poses.puppet, poses.local, poses.root, np.ones(poses.local.shape[:-1])), 30)
    assert_allclose(joined[0].positions, plain[0].positions)
    assert_allclose(joined[1].position("pelvis"), plain[0].position("pelvis") + 1)


def test_unlike_clips_do_not_join():
    horse = puppets.load("horse")
    with pytest.raises(GambolError, match="horse and dog"):
        nodding(horse, 2) + nodding(puppets.load("dog"), 2)


def test_an_unknown_joint_names_the_nearest():
    with pytest.raises(GambolError, match="did you mean 'left_hock'"):
        puppets.load("horse").rest.position("left_hok")

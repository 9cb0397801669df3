import tracemalloc
from dataclasses import replace

import bvh_reader
import numpy as np
import pytest
from made_takes import resting, take_of, writhing
from scipy.spatial.transform import Rotation

import puppets
from gambol.formats import bvh
from puppets.loading.build import species


@pytest.fixture
def written(tmp_path):
    """Write poses, check that they read back as they were, and give what was read."""

    def write(pose, fps=60, scale=1.0):
        bvh.write(take_of(pose, fps), tmp_path / "out.bvh", scale)
        found = bvh_reader.read(tmp_path / "out.bvh")
        assert np.abs(found.places(pose.puppet.names) / scale - pose.positions).max() < 1e-6
        assert np.abs(found.turns(pose.puppet.names) - pose.rotations).max() < 1e-6
        assert [path.name for path in tmp_path.iterdir()] == ["out.bvh"]
        return found

    return write


@pytest.mark.parametrize("name", species())
def test_any_pose_reads_back_under_a_header_that_all_readers_agree_on(written, name):
    puppet = puppets.load(name)
    root, *others = nodes = list(written(writhing(puppet, 300)[0]).nodes.values())
    assert {node.name for node in nodes} == set(puppet.names)
    assert not root.offset.any()
    assert root.channels[:3] == ["Xposition", "Yposition", "Zposition"]
    assert all(sorted(node.channels) == ["Xrotation", "Yrotation", "Zrotation"] for node in others)
    leaves = [node for node in nodes if all(other.parent is not node for other in others)]
    assert all(np.linalg.norm(node.tip) > 1e-3 for node in leaves)
    assert all(node.tip[1] >= 0 for node in leaves if node.name.endswith(("toe", "heel")))


def test_centimetres_scale_offsets_and_travel(written):
    found = written(writhing(puppets.load("dog"), 20)[0], scale=100)
    assert 30 < found.nodes["pelvis"].place[0, 1] < 80


def test_only_a_joint_that_shifts_gets_position_channels_however_late(written):
    human = puppets.load("human")
    shifts = np.zeros((600, len(human.joints), 3))
    shifts[-1, human.index("left_knee"), 1] = -0.1
    shifts[:, 0, 0] = 0.25
    found = written(replace(resting(human, 600), shifts=shifts))
    assert [node.name for node in found.nodes.values() if len(node.channels) == 6] == ["pelvis", "left_knee"]


@pytest.mark.parametrize("fps", [240, 29.97, 1000])
def test_the_digits_bear_second_differences(written, fps):
    pose = resting(puppets.load("human"), 200)
    pose.root[:, 2] = 1000 + np.pi * np.arange(200) / fps
    found = written(pose, fps)
    assert abs(found.step * fps - 1) < 1e-11
    assert np.abs(np.diff(found.nodes["pelvis"].place, 2, axis=0)).max() * 240**2 < 0.01


SPINS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, -1), (0.01, 0, 1), (0, 0.03, 1), (1, 1, 0), (1, 0, 1), (1, 1, 1)]


@pytest.mark.parametrize("axis", SPINS)
@pytest.mark.parametrize("heading", [0, 90, 37])
@pytest.mark.parametrize("joint", ["pelvis", "left_shoulder"])
def test_no_angle_flips_in_a_tumble(written, axis, heading, joint):
    """Two degrees a frame, four times round, through gimbal lock and close by it."""
    human = puppets.load("human")
    pose = resting(human, 721)
    spin = Rotation.from_rotvec(np.outer(np.arange(721) * 2, axis / np.linalg.norm(axis)), degrees=True)
    pose.local[:, human.index(joint)] = (Rotation.from_euler("y", heading, degrees=True) * spin).as_matrix()
    assert np.abs(np.diff(written(pose).nodes[joint].angles, axis=0)).max() < 15


def test_turns_and_somersaults_keep_one_order_for_the_whole_file(written):
    pose = resting(puppets.load("horse"), 400)
    pose.local[:, 0] = Rotation.from_euler("YZX", np.outer(np.arange(400), [2, 0.05, 3]), degrees=True).as_matrix()
    found = written(pose)
    assert {node.order for node in found.nodes.values()} == {"YZX"}
    assert found.nodes["pelvis"].angles[-1] == pytest.approx([798, 19.95, 1197])


def test_the_text_is_plain(written, tmp_path):
    written(writhing(puppets.load("human"), 1)[0])
    raw = (tmp_path / "out.bvh").read_bytes()
    assert b"\r" not in raw and b"e-" not in raw and b"-0.000000 " not in raw and raw.endswith(b"\n")


def test_memory_does_not_grow_with_the_frames(tmp_path):
    def peak(frames):
        take = take_of(writhing(puppets.load("human"), frames)[0], piece=256)
        tracemalloc.start()
        bvh.write(take, tmp_path / "out.bvh")
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(3000) < 1.2 * peak(600)

"""Our own BVH files, read back."""

import numpy as np
import pytest
from command_line import succeeds
from made_captures import foreign, saved, walked

import gaits
import puppets
from gambol.capture import load_clip
from gambol.capture.opening import Capture


def exported(folder, species, scale, units):
    """The file of a short walk, and its poses."""
    puppet = saved(folder, f'based_on = "{species}"\nscale = {scale}', "sized.toml")
    succeeds("export", puppet, "--gait", "walk", "--seconds", 1, "--fps", 10, "--units", units, "-o", folder / "a.bvh")
    return folder / "a.bvh", gaits.steady(puppets.load(puppet), np.arange(10) / 10, gait="walk").pose


def assert_true_size(path, pose, **hints):
    read = load_clip(path, **hints).poses
    apart = np.stack([read.position(name) for name in pose.puppet.names], axis=1) - pose.positions
    assert np.abs(apart).max() < 0.01 * pose.puppet.hip_height


@pytest.mark.parametrize("units", ["m", "cm"])
@pytest.mark.parametrize(("species", "scale"), [("trex", 1.6), ("trex", 20), ("dog", 0.05), ("human", 0.08)])
def test_any_size_reads_back_true(species, scale, units, tmp_path):
    path, pose = exported(tmp_path, species, scale, units)
    assert_true_size(path, pose)
    assert_true_size(path, pose, units=units)
    assert "stated by the file" in Capture(path).remarks


@pytest.mark.parametrize("flags", ["", "--units m", "--units cm"])
def test_a_conversion_keeps_the_size(flags, tmp_path):
    path, pose = exported(tmp_path, "dog", 0.05, "cm")
    succeeds("export", path, *flags.split(), "-o", tmp_path / "b.bvh")
    assert_true_size(tmp_path / "b.bvh", pose)


def test_units_that_were_given_outlast_a_conversion(tmp_path):
    path = saved(tmp_path, foreign(walked(1.5, 30, 1), unit=0.01))
    succeeds("export", path, "--file-units", 0.004, "--units", "cm", "-o", tmp_path / "child.bvh")
    heights = (load_clip(each).poses.root[:, 1] for each in (path, tmp_path / "child.bvh"))
    assert 0.4 * next(heights) == pytest.approx(next(heights), abs=0.005)


def test_given_units_override_the_files_own(tmp_path):
    path, _ = exported(tmp_path, "trex", 1.6, "m")
    assert load_clip(path, units="dm").puppet.hip_height == pytest.approx(load_clip(path).puppet.hip_height / 10)

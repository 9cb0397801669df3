"""`export FILE.bvh --loop`, and what becomes of a root bone."""

import re

import bvh_reader
import numpy as np
import pytest
from command_line import refusal, run, succeeds
from glb_reader import Glb
from made_captures import SMALL, foreign, saved, under_a_root, walked, with_values

import gaits
import puppets
from puppets.pose import join
from puppets.posing import shifted

TOES = ["LeftToeBase", "RightToeBase"]


def looped(path, name, *flags):
    """The file that is written, and the stride's length and start as printed."""
    said = succeeds("export", path, "--loop", *flags, "-o", path.with_name(name))
    length, start = re.search(r"stride of (\S+) m, .* from (\S+) s", said).groups()
    return path.with_name(name), float(length), float(start)


@pytest.mark.parametrize("on", [[], ["--on", "human"]])
@pytest.mark.parametrize("how", ["travels", "in place", "on the spot"])
def test_a_loop_is_one_stride_with_no_seam_and_no_slide(on, how, tmp_path):
    path = saved(tmp_path, foreign(walked(), noise=0.1, on_the_spot=how == "on the spot"))
    out, length, _ = looped(path, "loop.bvh", "--units", "m", *on, *["--in-place"] * (how == "in place"))
    file, truth = bvh_reader.read(out), gaits.stride(puppets.load("human"), 1.3)
    count = len(file.values)
    assert count == pytest.approx(60 * truth.seconds, abs=1.5) and length == pytest.approx(truth.length, rel=0.04)
    places = file.places(list(file.nodes))
    onward = np.array([0, 0, length])
    if how != "travels":
        assert np.abs(places[:, 0, ::2]).max() < 0.08
        places = places + np.arange(count)[:, None, None] / count * onward
    twice = np.concatenate([places, places + onward])
    jolts = np.linalg.norm(np.diff(twice, 2, axis=0), axis=-1).max(axis=1)
    assert jolts[count - 2 : count].max() < 1.3 * jolts[: count - 2].max()
    balls = [list(file.nodes).index(name) for name in (["left_ball", "right_ball"] if on else TOES)]
    source = bvh_reader.read(path).places(TOES) / 100
    source = source + np.arange(180)[:, None, None] / count * onward * (how == "on the spot")
    slid, captured = (
        np.percentile(60 * np.linalg.norm(np.diff(each, axis=0), axis=-1), 30) for each in (twice[:, balls], source)
    )
    assert slid < (0.03 if on else captured + 0.02)


def test_a_seam_is_closed_while_the_feet_swing(tmp_path):
    """The file's figure leans ever further, so that no stride ends as it began."""
    text = foreign(walked())
    text = with_values(text, lambda values: values + np.outer(np.arange(180) / 30, np.arange(values.shape[1]) == 7))
    file = bvh_reader.read(looped(saved(tmp_path, text), "loop.bvh", "--fps", 100)[0])
    speeds = np.linalg.norm(np.diff(file.places(TOES), axis=0), axis=-1)  # m/s, as the file is in centimetres
    assert np.percentile(speeds, 30, axis=0).max() < 0.01


def test_start_picks_the_stride(tmp_path):
    cut = join([walked().poses, shifted(walked(3.5).poses, (0, 0, 3 * 1.3))])  # `+` would take strides to change gait
    path = saved(tmp_path, foreign(puppets.Clip(cut, 60)))
    (_, slow, early), (_, fast, late) = (looped(path, "loop.csv", "--start", start) for start in (0.5, 3.5))
    assert (early, late) == (0.5, 3.5) and fast > 1.5 * slow
    assert "no stride from 5.8 s on" in run("export", path, "--loop", "--start", 5.8, "-o", tmp_path / "a.csv").err
    assert "lasts 6 s" in run("export", path, "--loop", "--start", 7, "-o", tmp_path / "a.csv").err
    assert "--loop" in refusal("export", path, "--start", 1, "-o", tmp_path / "a.csv")


def test_a_file_of_just_one_cycle_loops_whole(tmp_path):
    stride = gaits.loop(puppets.load("human"), 1.3, fps=30)
    count = stride.frames(30)
    clip = puppets.Clip(stride.at(np.arange(count) / 30).pose, 30)
    assert len(bvh_reader.read(looped(saved(tmp_path, foreign(clip)), "loop.bvh")[0]).values) == count


@pytest.mark.parametrize("on", [[], ["--on", "human"]])
def test_a_glb_loop_comes_round_one_stride_on(on, tmp_path):
    out, length, _ = looped(saved(tmp_path, under_a_root(foreign(walked(), noise=0.4))), "loop.glb", *on)
    glb = Glb(out)
    moved = glb.places()[-1] - glb.places()[0]
    np.testing.assert_allclose(moved, np.broadcast_to([0, 0, length], moved.shape), atol=0.02)
    assert glb.clips["captured-loop"]["extras"]["speed"] == pytest.approx(1.3, abs=0.05)


@pytest.mark.parametrize("case", ["no legs", "half a stride", "standing"])
def test_with_no_stride_there_is_one_line_and_no_file(case, tmp_path):
    text = {"no legs": SMALL, "half a stride": foreign(walked()[:35]), "standing": foreign(walked(0), noise=0.5)}[case]
    line = refusal("export", saved(tmp_path, text), "--loop", "-o", tmp_path / "loop.bvh")
    assert "made.bvh" in line and "stride" in line and not (tmp_path / "loop.bvh").exists()


@pytest.mark.parametrize("travels", [True, False])
def test_a_root_bone_stays_where_the_file_has_it(travels, tmp_path):
    path = saved(tmp_path, under_a_root(foreign(walked()[:30]), travels))
    succeeds("export", path, "-o", tmp_path / "out.glb")
    places, hips = Glb(tmp_path / "out.glb").places(), walked()[:30].poses.root
    np.testing.assert_allclose(places[:, 0], hips * [0, 0, travels], atol=1e-4)
    np.testing.assert_allclose(places[:, 1], hips, atol=0.015)

"""MPEG-4 body animation parameters, read here with no code of the product's."""

import numpy as np
import pytest
from command_line import refusal, run

import gaits
from gambol.stage.descriptions import describe
from gambol.stage.sources import open_source

L_HIP, R_KNEE, L_SHOULDER_OUT, VT6_TILT, VERTICAL, FRONTAL, TURN = 4, 11, 34, 89, 181, 183, 184


def parameters(path):
    header, *lines = path.read_text().splitlines()
    frames = []
    for masks, values in zip(lines[::2], lines[1::2], strict=True):
        numbers = [number for number, mask in enumerate(masks.split(), 1) if mask == "1"]
        assert len(masks.split()) == 295
        assert int(values.split()[0]) == len(frames)
        frames.append(dict(zip(numbers, map(int, values.split()[1:]), strict=True)))
    return header, frames


def written(path, *frames, ending="\n"):
    lines = [f"2.1 made by a test 25 {len(frames)}"]
    for number, values in frames:
        lines.append(" ".join("01"[n in values] for n in range(1, 187)))
        lines.append(" ".join(map(str, [number, *(values[n] for n in sorted(values))])))
    path.write_bytes(ending.join(lines).encode())
    return path


def pose_at(path, time):
    return open_source(path).at(time).figures[0].pose


def test_a_walk_has_the_formats_rate_units_and_signs(tmp_path):
    run("export", "human", "--speed", "1.3", "--seconds", "2", "-o", tmp_path / "walk.bap")
    header, frames = parameters(tmp_path / "walk.bap")
    walk = gaits.walk("human", speed=1.3, seconds=2, fps=25).poses
    assert header == "2.1 human 25 50"
    assert np.allclose([frame[FRONTAL] for frame in frames], 1000 * walk.root[:, 2], atol=0.51)
    assert all(-100 < frame[VERTICAL] < 10 for frame in frames)
    assert np.allclose([np.degrees(frame[R_KNEE] * 1e-5) for frame in frames], walk.angle("right_knee"), atol=0.01)
    assert np.allclose([np.degrees(frame[L_HIP] * -1e-5) for frame in frames], walk.angle("left_hip"), atol=1.5)


@pytest.mark.parametrize("flags", [("--gait", "run", "--circle", "4"), ("--style", "strut")])
def test_it_plays_as_it_was_written_and_converts(tmp_path, flags):
    run("export", "human", *flags, "--seconds", "3", "-o", tmp_path / "a.bap")
    run("export", "human", *flags, "--seconds", "3", "--fps", "25", "-o", tmp_path / "a.bvh")
    run("export", tmp_path / "a.bap", "-o", tmp_path / "b.bvh")
    run("export", tmp_path / "a.bvh", "-o", tmp_path / "b.bap")
    for time in (0.4, 1.2, 2.4):
        true = pose_at(tmp_path / "a.bvh", time)
        for name in ("a.bap", "b.bvh", "b.bap"):
            pose = pose_at(tmp_path / name, time)
            for joint in ("crown", "left_hand", "right_hand", "left_toe", "right_heel"):
                assert np.linalg.norm(pose.position(joint) - true.position(joint)) < 0.005


def test_info_names_the_format_and_nothing_of_it_is_guessed(tmp_path):
    path = written(tmp_path / "other.bap", (0, {}), (9, {TURN: 1000}))
    assert next(describe(path)[1]).startswith("other: MPEG-4 body parameters")
    assert "takes no --like" in refusal("info", path, "--like", "dog")


def test_another_programs_file_holds_what_it_leaves_out(tmp_path):
    first = {L_SHOULDER_OUT: 157080, VT6_TILT: 20000}
    path = written(tmp_path / "other.bap", (7, first), (8, {}), (30, {TURN: 1000}), ending="\r\n")
    pose = pose_at(path, 0.5)
    assert pose.angle("chest") == pytest.approx(np.degrees(0.2), abs=0.1)
    assert pose.position("left_hand")[0] > 0.85


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "line 1: does not start like"),
        ("2.1 x 30 1\n1\n0 5", "line 1: its rate should be 25"),
        ("2.1 x 25 1\n", "no frames follow"),
        ("2.1 x 25 1\n1 2\n0 5", "line 2: expected at most"),
        ("2.1 x 25 1\n1 1\n0 5", "line 3: expected a frame's number and 2 values"),
        ("2.1 x 25 1\n1 1\n", "the file ends"),
        ("2.1 x 25 1\n1\n0 nan", "line 3: 'nan' should be a whole number"),
        ("2.1 x 25 2\n1\n4 5\n1\n3 5", "line 5: frame 3 comes after frame 4"),
        ("2.1 x 25 2\n1\n0 5\n1\n999999999 5", "more frames than the limit"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, cause):
    (tmp_path / "bad.bap").write_text(text)
    assert cause in refusal("info", tmp_path / "bad.bap")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["horse"], "holds a person"),
        (["human", "--fps", "60"], "always has 25"),
        (["human", "--units", "cm"], "--units"),
    ],
)
def test_what_the_format_cannot_hold_is_refused(tmp_path, words, cause):
    assert cause in refusal("export", *words, "-o", tmp_path / "out.bap")
    assert not list(tmp_path.iterdir())

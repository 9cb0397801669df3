import re
import subprocess

import bvh_reader
import numpy as np
import pytest
from command_line import GAMBOL, refusal, succeeds

import gaits
import puppets
from gambol.stage.sources import open_source

HILL = """
ground = { slope = 10 }
[[actor]]
name = "mare"
puppet = "horse"
speed = 1.5
[[actor]]
name = "=Médor"
puppet = "dog"
speed = 1
at = [3, 0]
[[cue]]
at = 0.2
actor = "=Médor"
turn = 200
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hill.toml").write_text(HILL, encoding="utf-8")


@pytest.fixture
def export(tmp_path):
    def export(line):
        said = succeeds("export", *line.split(), "-o", "out.bvh")
        return bvh_reader.read(tmp_path / "out.bvh"), said

    return export


@pytest.mark.parametrize(("name", "speed"), [("horse", 1.5), ("dog", 7.3), ("human", 3.1), ("trex", 2.2)])
def test_frame_i_is_the_steady_gait_at_i_over_fps(export, name, speed):
    found, said = export(f"{name} --speed {speed} --seconds 1.5 --fps 240")
    puppet = puppets.load(name)
    wanted = gaits.steady(puppet, np.arange(360) / 240, speed)
    assert np.abs(found.places(puppet.names) - wanted.pose.positions).max() < 1e-6
    assert found.step == pytest.approx(1 / 240, rel=1e-11)
    assert "360 frames" in said and wanted.gait[0] in said


def test_units_and_froude(export):
    metres, _ = export(f"dog --speed {gaits.speed_at_froude(puppets.load('dog'), 0.8)!r} --seconds 0.5")
    centimetres, _ = export("dog --froude 0.8 --seconds 0.5 --units cm")
    assert np.allclose(centimetres.places(metres.nodes), 100 * metres.places(metres.nodes), atol=1e-4)


@pytest.mark.parametrize("fps", [15, 29.97, 60])
@pytest.mark.parametrize("line", ["horse --gait canter", "human --speed 1.3", "horse --gait back"])
def test_a_loop_is_one_stride_with_no_repeated_frame_at_the_speed_reported(export, line, fps):
    loop, said = export(f"{line} --loop --fps {fps}")
    gait, length, speed = re.search(r"one (\w+) stride of ([\d.]+) m, at ([\d.]+) m/s", said).groups()
    frames = len(loop.values)
    assert float(speed) * frames / fps == pytest.approx(float(length), abs=2e-3)
    puppet = puppets.load(line.split()[0])
    places = loop.places(puppet.names)
    assert frames == round(fps / gaits.stride(puppet, 1.3 if "1.3" in line else None, gait).hz)
    following = gaits.loop(puppet, 1.3 if "1.3" in line else None, gait, fps).at([frames / fps]).pose.positions[0]
    assert np.abs(np.abs(following - places[0]) - [0, 0, float(length)]).max() < 1e-3
    # On the spot, a planted toe goes backwards at the speed reported.
    toe = export(f"{line} --loop --in-place --fps {fps}")[0].nodes[puppet.names[puppet.legs[0].toe]].place
    planted = (toe[1:, 1] < 1e-6) & (toe[:-1, 1] < 1e-6)
    assert planted.any() and np.abs(np.diff(toe[:, 2])[planted]) * fps == pytest.approx(float(speed), rel=1e-3)


@pytest.mark.parametrize(("gait", "way"), [("gallop", 1), ("back", -1)])
def test_in_place_takes_away_the_mean_travel_only(export, gait, way):
    going, _ = export(f"horse --gait {gait} --seconds 5 --fps 30")
    staying, _ = export(f"horse --gait {gait} --seconds 5 --fps 30 --in-place")
    travel = np.outer(np.arange(150) / 30, [0, 0, way * gaits.stride(puppets.load("horse"), gait=gait).speed])
    assert np.allclose(staying.places(going.nodes) + travel[:, None], going.places(going.nodes), atol=1e-5)


@pytest.mark.parametrize("flags", ["--loop", "--in-place --seconds 0.001"])
def test_a_standing_puppet_exports(export, flags):
    found, said = export(f"human --speed 0 {flags}")
    assert "stands" in said and abs(found.nodes["left_toe"].place[:, 1]).max() < 1e-3


def test_a_show_gives_its_first_actor_and_names_the_others(export):
    found, said = export("horsewalk --seconds 0.2")
    assert "left_fore_toe" in found.nodes
    assert "first of 2 actors" in said and "--actor picks another: rider" in said


def test_an_actor_is_as_the_show_plays_it_with_no_flip_in_a_half_turn(export):
    found, said = export("hill.toml --actor =Médor --seconds 6.5 --fps 40")
    source = open_source("hill.toml")
    poses = [source.at(frame / 40).figures[1].pose for frame in range(260)]
    assert np.abs(found.places(poses[0].puppet.names) - [pose.positions for pose in poses]).max() < 1e-6
    assert "actors" not in said
    turn = found.nodes["pelvis"].angles[:, 0]
    assert np.abs(np.diff(turn)).max() < 20 and turn[-1] == pytest.approx(200, abs=15)


def test_in_place_takes_the_climb_away_too(export):
    root = export("hill.toml --in-place --seconds 2 --fps 10")[0].nodes["pelvis"].place
    assert not root[:, ::2].any() and np.ptp(root[:, 1]) < 0.15


def test_a_move_lasts_its_own_time_on_the_puppet_asked_for(export):
    found, _ = export("rear --on dog --fps 20")
    assert len(found.values) == round(20 * open_source("rear", on="dog").seconds)
    assert found.nodes["left_fore_paw"].place[:, 1].max() > 0.2


def test_csv_and_bvh_tell_one_story(export, tmp_path):
    found, _ = export("human --speed 1.3 --seconds 2")
    succeeds("export", "human", "--speed", 1.3, "--seconds", 2, "-o", "OUT.CSV")
    table = np.genfromtxt(tmp_path / "OUT.CSV", delimiter=",", names=True)
    assert table["time"] == pytest.approx(np.arange(120) / 60, abs=1e-8)
    hip, knee, ankle, heel, toe = (
        found.nodes[f"left_{part}"].place for part in ("hip", "knee", "ankle", "heel", "toe")
    )
    thigh, shank = ((a - b) / np.linalg.norm(a - b, axis=1)[:, None] for a, b in ((knee, hip), (ankle, knee)))
    bend = np.degrees(np.arccos(np.clip((thigh * shank).sum(axis=1), -1, 1)))
    assert table["left_knee_flexion"] == pytest.approx(bend, abs=1.5)
    down = table["left_contact"] == 1
    assert 0.5 < down.mean() < 0.75 and np.minimum(heel, toe)[down, 1].max() < 1e-3


def test_another_run_writes_the_same_bytes(tmp_path):
    words = ["export", "horsewalk", "--actor", "rider", "--seconds", "0.5", "-o"]
    succeeds(*words, "a.bvh")
    subprocess.run([*GAMBOL, *words, "b.bvh"], check=True, capture_output=True)
    assert (tmp_path / "a.bvh").read_bytes() == (tmp_path / "b.bvh").read_bytes()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("horsewalk --actor ridr", "did you mean 'rider'?"),
        ("horse --actor rider", "did you mean 'horse'?"),
        ("horsewalk --loop", "one stride of a puppet alone"),
        ("horse --on dog", "--on does not go with a puppet"),
    ],
)
def test_a_refusal_keeps_the_old_file(tmp_path, line, words):
    (tmp_path / "out.bvh").write_text("old")
    assert words in refusal("export", *line.split(), "-o", "out.bvh")
    assert (tmp_path / "out.bvh").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2

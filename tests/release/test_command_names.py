"""Every command, flag, value and built-in name in the released manual, and the names in what the commands write."""

import csv
import json
import re
import shutil
from pathlib import Path

import av
import bvh_reader
import pytest
from command_line import run, succeeds
from glb_reader import Glb
from PIL import Image
from pytest import approx

SMALL = "--size 64x48"
CAPTURE = "bones.bvh --on human --map names.toml --file-units cm --file-up y"
BUILT_IN = """
    horse human dog trex horsewalk compare herd sheepdog stampede crowd rear buck bow wave
    bouncy lame limp march sneak strut tired bar_swing broad_jump fence half_turn hop lamp_hop skater somersault
"""


def gambol(line):
    done = run(*line.split())
    assert done.status == 0, done.err
    return done.out


def table(path):
    with open(path, encoding="utf-8") as file:
        return [{name: float(value) for name, value in row.items()} for row in csv.DictReader(file)]


def test_help_lists_the_commands():
    assert {"export", "film", "chart", "refine", "info", "lab", "new"} <= set(re.findall(r"\w+", succeeds("--help")))


def test_built_in_names():
    assert set(BUILT_IN.split()) <= set(re.findall(r"\w+", succeeds("info")))


@pytest.mark.parametrize(
    "line",
    [
        "missing.toml --screen vpython --no-browser --port 8765 --speed 1.4 --gait walk --style sneak --count 5",
        "missing.toml --screen window --size 640x360 --stereo anaglyph --on dog --refine",
        "missing.toml --screen cave --walls room.toml --stereo side-by-side --froude 0.3",
        "missing.bvh --on human --map names.toml --file-units cm --file-up=-z",
        "lab missing.toml --style lame --gait trot --speed 3 --fps 24 --size 1280x800",
        "refine missing.toml",
    ],
)
def test_the_screens_take_their_flags(line):
    """A line that is not understood ends with 2. These get as far as looking for their file."""
    done = run(*line.split())
    assert done.status == 1 and "missing." in done.err


def test_exit_statuses():
    assert [run("info", "hrose").status, run("export", "horse", "--no-such-flag").status] == [1, 2]
    assert run("export", "horse", "--fps", "1001", "-o", "out.bvh").status == 2


def test_info_as_json():
    horse = json.loads(gambol("info horse --json --speed 3.5 --fps 24"))
    assert (horse["name"], horse["mass"], horse["hip_height"]) == ("horse", approx(540), approx(1.27))
    assert horse["gaits"]["trot"][0] < 3.5 < horse["gaits"]["trot"][1]
    root, *rest = horse["joints"]
    assert (root["name"], root["parent"], len(root["centre"]), len(root["inertia"])) == ("pelvis", None, 3, 3)
    assert {len(joint["limits"]) for joint in rest} == {0, 1, 3}
    assert sum(joint["mass"] for joint in horse["joints"]) == approx(540)
    stride = horse["stride"]
    assert (stride["gait"], stride["speed"], stride["length"] * stride["hz"]) == ("trot", 3.5, approx(3.5))
    assert stride["fps"] == 24 and stride["frames"] * stride["offset"] == approx(stride["length"], rel=0.05)
    assert 0.3 < stride["duty"] < 0.6
    assert stride["phases"].keys() == {"left_hind", "left_fore", "right_hind", "right_fore"}
    assert json.loads(gambol("info horse --json --froude 0.35 --gait walk"))["stride"]["speed"] == approx(2.09, 0.01)


@pytest.mark.parametrize(
    ("line", "frames"),
    [
        ("horse --speed 1.5 --seconds 0.1 --fps 240 --units m", 24),
        ("human --froude 0.2 --style sneak --seconds 0.1", 6),
        ("strut --on dog --gait trot --seconds 0.1 --in-place", 6),
        ("compare --speed 1.4 --seconds 0.1", 6),
        ("horsewalk --actor rider --style natural --seconds 0.1", 6),
        ("herd --count 3 --actor horses_3 --seconds 0.1", 6),
        ("rear --on dog --seconds 0.1", 6),
        ("glide.toml --refine --fps 10", 5),
        ("bones.bvh --units cm --y-up --fps 40 --in-place --seconds 0.25", 10),
        (CAPTURE, 10),
    ],
)
def test_export_flags(line, frames):
    gambol(f"export {line} -o out.bvh")
    assert len(bvh_reader.read(Path("out.bvh")).values) == frames


@pytest.mark.parametrize(
    ("unit", "metres"),
    {"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "dm": 0.1, "cmu": 0.0564, "0.02": 0.02}.items(),
)
def test_file_units(unit, metres):
    gambol(f"export bones.bvh --file-units {unit} --units m -o out.bvh")
    before, after = (bvh_reader.read(Path(name)).nodes["bone_1"].offset for name in ("bones.bvh", "out.bvh"))
    assert after == approx(before * metres, rel=0.001, abs=1e-6)


@pytest.mark.parametrize(("up", "axis", "sign"), [("y", 1, 1), ("z", 2, 1), ("x", 0, 1), ("-z", 2, -1)])
def test_file_up(up, axis, sign):
    gambol(f"export bones.bvh --file-up={up} --y-up -o out.bvh")
    before, after = (bvh_reader.read(Path(name)).places(["bone_0", "bone_4"]) for name in ("bones.bvh", "out.bvh"))
    assert (after[:, 1] - after[:, 0])[:, 1] == approx(sign * (before[:, 1] - before[:, 0])[:, axis], abs=0.001)


def test_csv_columns():
    gambol("export human --speed 1.3 --loop --units cm -o out.csv")
    first = table("out.csv")[0]
    names = "time left_contact right_contact x y z turn tilt roll left_knee_flexion left_hip_twist left_hip_side_bend"
    assert set(names.split()) <= set(first) and first["time"] == 0 and 80 < first["y"] < 110
    gambol("export horse --seconds 0.1 --speed 0 -o out.csv")
    assert table("out.csv")[0]["left_hind_contact"] == 1
    gambol("export bones.bvh -o out.csv")
    assert {"time", "bone_0_Xposition", "bone_1_Yrotation"} <= set(table("out.csv")[0])


def test_gltf_clips_and_their_extras():
    gambol("export human --gait all --in-place --fps 30 -o out.glb")
    glb = Glb(Path("out.glb"))
    assert {"stand-loop", "walk-loop", "run-loop"} <= set(glb.clips)
    assert {"human", "pelvis", "left_knee"} <= {node.get("name") for node in glb.json["nodes"]}
    assert any(material["name"].startswith("coat_") for material in glb.json["materials"])
    extras = glb.clips["walk-loop"]["extras"]
    assert [extras[key] for key in ("gait", "lead", "fps", "loop", "in_place")] == ["walk", None, 30, True, True]
    assert extras["velocity"] == approx([0, 0, extras["speed"]])
    assert extras["stride_length"] / extras["stride_seconds"] == approx(extras["speed"], rel=0.001)
    assert extras["footfalls"].keys() == extras["liftoffs"].keys() == {"left", "right"}


def test_h_anim_names():
    gambol("export human --speed 1.3 --seconds 0.1 -o out.x3d")
    names = """humanoid_root sacroiliac vl5 vt10 vc7 skullbase l_sternoclavicular l_shoulder l_elbow l_radiocarpal
        l_hip l_knee l_talocrural l_calcaneocuboid l_metatarsophalangeal_2 l_tarsal_distal_interphalangeal_2
        skull_vertex l_dactylion"""
    found = {name.removesuffix("_pt") for name in re.findall(r'name="(\w+)"', Path("out.x3d").read_text())}
    assert set(names.split()) <= found


@pytest.mark.parametrize(
    "line",
    [
        "human --view follow --look skin --sides --speed 1 --style tired --start 0.1",
        "human --view side --look skeleton --readout --froude 0.2",
        "human --view top --look blobs --count 2 --actor human_2 --stereo anaglyph",
        "human --view rider --gait run --stereo side-by-side",
        "human --screen cave",
        "glide.toml --refine --view front",
        f"{CAPTURE} --view orbit",
    ],
)
def test_film_flags(line):
    gambol(f"film {line} {SMALL} -o out.png")
    picture = Image.open("out.png")
    assert picture.size == (64, 48) and len(picture.getcolors(64 * 48)) > 10


def test_kinds_of_film():
    gambol(f"film human --gait run --loop --fps 10 {SMALL} -o out.gif")
    assert 5 <= Image.open("out.gif").n_frames <= 9
    gambol(f"film human --seconds 0.2 --fps 10 {SMALL} -o out.mp4")
    with av.open("out.mp4") as film:
        assert len(list(film.decode(video=0))) == 2
    gambol("film human --gait run --sheet 2 -o out.png")
    assert Image.open("out.png").width <= 1600


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("human --froude 0.2 --gait walk", "walk"),
        ("human --speed 0.5 1 --speed 1.5,2.5,3", "duty"),
        ("horsewalk --actor rider --seconds 0.2", "rider"),
        ("glide.toml --refine", "momentum"),
        (CAPTURE, "knee"),
    ],
)
def test_chart_flags(line, word):
    gambol(f"chart {line} -o out.svg")
    assert word in Path("out.svg").read_text(encoding="utf-8").lower()


def test_refine_flags():
    gambol("refine hop --on human --fps 10 --units cm -o out.csv --suggest out.toml")
    assert table("out.csv")[0]["y"] > 80 and json.loads(gambol("info out.toml --json"))["puppet"] == "human"
    shutil.rmtree("data")
    gambol("refine --learn jump.toml")
    assert "jump" in Path("data/examples.toml").read_text()
    sketch = Path("out.toml").read_text()
    gambol("refine out.toml --suggest")
    (backup,) = Path().glob("out*.bak")
    assert backup.read_text() == sketch


def test_new():
    gambol("new giraffe")
    assert json.loads(gambol("info giraffe.toml --json"))["mass"] == approx(540)
    assert run("new", "giraffe", "--from", "dog").status == 1
    gambol("new giraffe --from strider.toml --force")
    assert json.loads(gambol("info giraffe.toml --json"))["mass"] == approx(80)

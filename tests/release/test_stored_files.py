"""Files as release 0.1.0 saved or documented them open whole."""

import json
import tomllib
from pathlib import Path

import bvh_reader
import numpy as np
import pytest
from command_line import run
from glb_reader import Glb
from PIL import Image
from pressing import press_until_written
from pytest import approx

import gaits
import puppets
from puppets.skin import skin


def gambol(line):
    done = run(*line.split())
    assert done.status == 0, done.err
    return done.out


def info(line):
    return json.loads(gambol(f"info {line} --json"))


def exported(line):
    gambol(f"export {line} -o out.bvh")
    return bvh_reader.read(Path("out.bvh")).nodes


def length(puppet, one, other):
    return np.linalg.norm(puppet.rest.position(one) - puppet.rest.position(other))


def test_a_puppet_from_nothing():
    described = info("strider.toml --speed 1")
    joints = {joint["name"]: joint for joint in described["joints"]}
    assert (len(joints), described["mass"], described["hip_height"]) == (20, approx(80), approx(0.95))
    assert joints["pelvis"]["mass"] == approx(40) and described["stride"]["gait"] == "walk"
    assert (joints["right_knee"]["parent"], joints["right_knee"]["limits"]) == ("right_hip", [[-35, 110]])
    strider = puppets.load("strider.toml")
    assert strider.rest.position("right_toe") == approx([-0.12, 0, 0.2])
    assert puppets.bendjoint(strider.rest, ["hip"], [30])[-1].position("left_ankle")[2] > 0.4  # about -x: forward

    mesh = skin(strider)
    red, blue, black = (mesh.vertices[np.abs(mesh.colours - rgb).max(1) < 0.05] for rgb in ([1, 0, 0], [0, 0, 1], 0))
    assert np.ptp(red[:, 2]) > 1.5 * np.ptp(red[:, 0]) and blue[:, 1].max() < 0.15
    assert [black[:, 0].min(), black[:, 0].max()] == approx([-0.11, 0.11], abs=0.01)

    Path("seated.toml").write_text(
        'actor = [{ name = "a", puppet = "strider.toml" }, { name = "b", puppet = "human", rides = "a" }]'
    )
    assert exported("seated.toml --actor b --seconds 0.1")["pelvis"].place[0] == approx([0, 1.45, -0.1], abs=0.15)


def test_puppets_based_on_others():
    horse, pony, foal = (puppets.load(name) for name in ("horse", "pony.toml", "foal.toml"))
    assert foal.rest.positions == approx(horse.rest.positions) and foal.mass == approx(540)
    assert info("pony.toml")["hip_height"] == approx(1.27 * 0.7 * 0.9)
    assert length(pony, "head", "muzzle") == approx(0.7 * 1.2 * length(horse, "head", "muzzle"))
    assert length(pony, "neck", "head") == approx(0.7 * 1.5 * length(horse, "neck", "head"), rel=0.02)
    assert length(pony, "tail_1", "tail_tip") == approx(0.7 * 0.5 * length(horse, "tail_1", "tail_tip"), rel=0.02)
    assert "amble" in gaits.ranges(pony)
    assert [joint["mass"] for joint in info("pony.toml")["joints"] if joint["name"].endswith("_ear")] == [0, 0]
    assert (np.abs(skin(pony).colours - [0, 1, 0]).max(1) < 0.05).any()
    ape, human = puppets.load("ape.toml"), puppets.load("human")
    assert length(ape, "left_shoulder", "left_wrist") == approx(1.5 * length(human, "left_shoulder", "left_wrist"))


def test_a_gait_table():
    described = info("ambler.toml --speed 5")
    stride = described["stride"]
    assert described["gaits"].keys() == {"stand", "walk", "amble", "lope", "reverse"}
    assert described["gaits"]["amble"] == approx([1.6, 5])
    assert (stride["gait"], stride["hz"], stride["duty"]) == ("amble", approx(1.85), approx(0.38, abs=0.01))
    assert stride["phases"] == approx({"left_hind": 0, "left_fore": 0.2, "right_hind": 0.5, "right_fore": 0.7})
    ambler = puppets.load("ambler.toml")
    assert [gaits.stride(ambler, speed).gait for speed in (1.9, 2.1)] == ["walk", "amble"]
    assert info("ambler.toml --gait amble")["stride"]["speed"] == approx(3.5)
    assert gaits.walk(ambler, gait="amble", seconds=1).poses.angle("neck").mean() == approx(16, abs=2)
    assert gaits.walk(ambler, speed=0, seconds=1).poses.angle("neck").mean() == approx(12, abs=2)
    assert gaits.walk(ambler, gait="reverse", seconds=2)[-1].root[2] - ambler.rest.root[2] == approx(-1, abs=0.1)
    assert gaits.stride(ambler, 6, "lope").hz == approx(1.8)


def test_a_move():
    assert {"puppet": "human", "seconds": 1, "keys": [0, 0.5, 1], "throw": 1}.items() <= info("squat.toml").items()
    gambol("export squat.toml --fps 10 -o out.csv")
    rows = np.genfromtxt("out.csv", delimiter=",", names=True)
    start, low = rows[0], rows[5]
    assert [low[axis] - start[axis] for axis in "xyz"] == approx([0, -0.24, -0.14], abs=0.01)
    names = "turn tilt left_elbow_flexion right_shoulder_flexion right_shoulder_twist right_shoulder_side_bend"
    assert [low[name] for name in names.split()] == approx([10, 20, 90, 30, 10, 20], abs=0.1)
    assert rows["left_contact"].all() and rows["right_contact"].all()


def test_a_sketch_and_learned_examples():
    gambol("refine jump.toml --report out.json")
    report = json.loads(Path("out.json").read_text())
    assert [stage["kind"] for stage in report["stages"]] == ["ground", "flight", "ground"]
    assert [report["stages"][1][key] for key in ("start", "end")] == approx([0.8, 1.3], abs=0.05)
    ends = {(each["part"].split("_")[0], round(each["end"], 1)) for each in report["constraints"]}
    assert {("left", 0.7), ("right", 1.8)} <= ends and report["residuals"]
    assert {name for each in report["suggestions"] for name in each["examples"]} == {"jump.toml"}

    gambol("refine glide.toml --report glide.json")
    assert [each["slides"] for each in json.loads(Path("glide.json").read_text())["constraints"]] == ["line", "line"]


def test_a_sketch_with_suggested_keys():
    times = [key["at"] for key in tomllib.loads(Path("suggested.toml").read_text())["key"]]
    assert len(times) > 5 and info("suggested.toml")["keys"] == times


def test_a_show():
    show = info("ride.toml")
    assert show["ground"] == {"slope": 10} and show["actors"][2]["style"] == "weary"
    assert show["cues"] == tomllib.loads(Path("ride.toml").read_text())["cue"]
    mare, rider = (exported(f"ride.toml --actor {name} --seconds 0.5")["pelvis"].place for name in ("mare", "rider"))
    assert mare[-1] - mare[0] == approx([1.45, 0, 0], abs=0.15) and mare[0, [0, 2]] == approx([5, 2], abs=0.8)
    assert np.linalg.norm(rider - mare, axis=1).max() < 1 and (rider[:, 1] > mare[:, 1]).all()
    assert np.ptp(exported("ride.toml --actor man --seconds 1 --fps 10")["pelvis"].place[:, 1]) > 0.15


@pytest.mark.parametrize("ground", ["flat", "hills", "steps"])
def test_each_ground(ground):
    Path("show.toml").write_text(f'ground = "{ground}"\nactor = [{{ name = "a", puppet = "human", at = [0, 8] }}]')
    assert (exported("show.toml --seconds 0.1")["left_toe"].place[0, 1] > 0.3) == (ground != "flat")


def test_a_show_with_herds():
    counts = {actor["name"]: actor.get("count", 1) for actor in info("field.toml")["actors"]}
    assert counts == {"leader": 1, "pups": 3, "horses": 2, "hunter": 1, "drover": 1, "jumper": 1}
    pup = exported("field.toml --actor pups_3 --seconds 1.5 --fps 10")
    assert 0.2 < pup["left_hip"].place[0, 1] < 0.33 and np.ptp(pup["pelvis"].place[:, 2]) > 0.2


def test_a_map_and_a_show_that_plays_a_capture():
    walked = bvh_reader.read(Path("bones.bvh")).nodes
    names = tomllib.loads(Path("names.toml").read_text())["joints"]
    played = exported("captured.toml --seconds 0.25 --fps 20")
    assert played["pelvis"].place[0, 0] == approx(3, abs=0.1)
    for joint in ("head", "left_knee", "right_wrist"):
        captured = (walked[names[joint]].place - walked[names["pelvis"]].place)[:5] / 100
        assert played[joint].place - played["pelvis"].place == approx(captured, abs=0.05)


def test_a_style():
    read = tomllib.loads(gaits.styles.dumps(gaits.styles.load("weary.toml")))
    assert read["about"] == "A weary sneak with a stiff left knee." and read["stretch"] is True
    described = info("weary.toml")
    assert described["name"] == "dog"
    own = {
        "shoulders.amplitude": -10,
        "left.stance": 0.85,
        "right.toes_out": 5,
        "fore.step_width": 2,
        "hind.knees_out": 3,
        "left_fore.step_height": 4,
        "left_hind.tiptoe": 7,
        "neck.centre": 25,
    }
    values = described["stride"]["style"]["values"]
    assert own.items() <= values.items() and values["cadence"] == approx(1.16, abs=0.1)
    assert read["biped"]["head"]["centre"] == 6


def test_a_saved_style_with_every_control():
    saved = tomllib.loads(Path("saved_style.toml").read_text())
    assert saved.pop("puppet") == info("saved_style.toml")["name"] == "horse"
    assert tomllib.loads(gaits.styles.dumps(gaits.styles.load("saved_style.toml"))) == saved


def test_walls():
    gambol("film human --screen cave --walls room.toml --size 256x96 -o out.png")
    picture = np.asarray(Image.open("out.png").convert("RGB"), int)
    assert picture.shape == (96, 256, 3)
    left, front = picture[:, :128], picture[:, 128:]
    assert left.std() > 10 and np.abs(left - front).max() > 30 and np.median(np.abs(left[:, -1] - front[:, 0])) < 10


def test_the_lab_brings_back_a_draft():
    """The draft is of a march with a cadence of 1.75. The loop that the lab exports shows it."""
    press_until_written(["lab", "--speed", "1.3"], "ctrl+e", Path("human-walk-march.glb"))
    natural = gaits.stride(puppets.load("human"), 1.3)
    assert Glb(Path("human-walk-march.glb")).times()[-1] == approx(1 / (1.75 * natural.hz), abs=1 / 24)

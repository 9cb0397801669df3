"""Our files in Khronos's validator, three.js and Blender. `.ci/run` installs them in tests/outside."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import made_models
import numpy as np
import pytest
from command_line import succeeds
from glb_reader import Glb
from made_captures import chain
from made_takes import take_of, writhing

import gaits
import puppets
from gambol import formats
from gambol.capture import load_clip
from gambol.formats import gltf
from gambol.stage.sources import open_source
from puppets.loading.build import species

OUTSIDE = Path(__file__).parents[2] / "outside"
FPS = 30


def stretchy():
    """Every joint sweeps its range, the body turns head over heels, and a shank grows."""
    pose, _ = writhing(puppets.load("human"), 60)
    pose.local[:, 0] = puppets.rotations.from_vector(np.linspace(0, 7, 60)[:, None] * [0.48, 0.6, 0.64])
    shifts = np.zeros((60, len(pose.puppet.joints), 3))
    shifts[:, pose.puppet.index("left_ankle"), 1] = np.linspace(0, -0.2, 60)
    return replace(pose, shifts=shifts)


def in_node(script, *arguments):
    if not shutil.which("node") or not (OUTSIDE / "node_modules").is_dir():
        pytest.skip("needs Node.js and `npm ci --prefix tests/outside`")
    done = subprocess.run(["node", OUTSIDE / script, *map(str, arguments)], capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return json.loads(done.stdout)


def in_blender(*paths):
    python = shutil.which("python", path=os.pathsep.join(str(OUTSIDE / ".venv" / each) for each in ("bin", "Scripts")))
    if python is None:
        pytest.skip("needs `uv sync --project tests/outside --group blender`")
    done = subprocess.run([python, OUTSIDE / "in_blender.py", "seen.json", str(FPS), *paths], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(Path("seen.json").read_text())


def test_the_validator_finds_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bare.toml").write_text('joint = [{ name = "root", at = [0, 1, 0] }]')
    lines = [f"{name} --gait all --fps 12" for name in species()]
    lines += ["horsewalk --seconds 1", "compare --seconds 0.2 --in-place", "rear --fps 10 --units cm", "bare.toml"]
    lines += ["dog --seconds 0.001", "dog --loop --fps 1 --in-place", "crowd --count 4 --seconds 0.1"]
    for number, line in enumerate(lines):
        succeeds("export", *line.split(), "-o", f"{number}.glb")
    formats.writer(".glb")(take_of(stretchy()), Path("stretchy.glb"), 1.0)
    Path("broken.glb").write_bytes(Path("0.glb").read_bytes().replace(b'"count":', b'"cOunt":', 1))

    paths = ["broken.glb", "stretchy.glb", *(f"{number}.glb" for number in range(len(lines)))]
    broken, *reports = in_node("validate_gltf.js", *paths)
    assert broken["issues"]["numErrors"]
    for line, report in zip(["stretchy", *lines], reports, strict=True):
        assert report["issues"]["numErrors"] == report["issues"]["numWarnings"] == 0, (line, report["issues"])


def test_three_js_puts_every_joint_within_a_millimetre(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    times, wanted = np.arange(6) / FPS, {}
    # Names that three.js takes for one another's, or for those of joints, skins and meshes.
    alike = ["a b", "a_b", "a.b", "ab", "ab_1", "ab_neck", "ab_skin", "horse_mesh_1", "alike", "é/[1]"]
    actor = '[[actor]]\nname = "{}"\npuppet = "horse"\nspeed = {}\nat = [{}, 0]\n'
    Path("alike.toml").write_text("".join(actor.format(name, n, 2 * n) for n, name in enumerate(alike)), "utf-8")
    Path("herd.toml").write_text('[[actor]]\nname = "pack"\npuppet = "horse"\ncount = 4\nspeed = 3\n')
    for show in ("horsewalk", "compare", "alike.toml", "herd.toml"):
        succeeds("export", show, "--seconds", len(times) / FPS, "--fps", FPS, "-o", f"{show}.glb")
        moments = list(map(open_source(show).at, times))
        wanted[f"{show}.glb"] = {
            name: [moment.actor(number).pose.positions for moment in moments]
            for number, name in enumerate(moments[0].names)
        }
    for name in species():
        gait = gaits.natural(puppets.load(name))[-1]
        succeeds("export", name, "--gait", gait, "--seconds", 1, "--fps", FPS, "-o", f"{name}.glb")
        wanted[f"{name}.glb"] = {name: gaits.steady(puppets.load(name), times, gait=gait).pose.positions}
    # A lone figure whose joints are numbered after its own name.
    numbers = iter(["", "_1", "_2", ".3", "3", "3_1"])
    bones = re.sub(r"(ROOT|JOINT) \S+", lambda line: f"{line[1]} bone{next(numbers)}", chain(6, len(times)))
    Path("bone.bvh").write_text(re.sub(r"Frame Time: \S+", f"Frame Time: {1 / FPS}", bones))
    succeeds("export", "bone.bvh", "-o", "bone.glb")
    wanted["bone.glb"] = {"bone": load_clip("bone.bvh").poses.positions}

    for (path, actors), seen in zip(wanted.items(), in_node("in_three.mjs", FPS, len(times), *wanted), strict=True):
        assert seen["places"].keys() == actors.keys()
        for name, places in actors.items():
            misses = np.subtract(seen["places"][name], places)
            if path == "compare.glb":  # each lane is moved aside as a whole
                misses[..., 0] -= misses[0, 0, 0]
            assert np.linalg.norm(misses, axis=-1).max() < 1e-3, (path, name)
        nodes = [re.sub(r"[][.:/]", "", node["name"].replace(" ", "_")) for node in Glb(Path(path)).json["nodes"]]
        assert len(set(nodes)) == len(nodes) and all(seen["names"].count(node) == 1 for node in nodes), path


def test_blender_shows_each_clips_speed_and_footfalls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    succeeds("export", "dog", "--gait", "all", "--in-place", "--fps", FPS, "-o", "dog.glb")
    (seen,) = in_blender("dog.glb")
    clips = {name: clip["extras"] for name, clip in Glb(Path("dog.glb")).clips.items()}
    assert seen["clips"] == {"dog": clips} and sorted(seen["actions"]) == sorted(clips)
    assert clips["trot-loop"]["speed"] > 1 and len(clips["trot-loop"]["footfalls"]) == 4


def test_blender_puts_every_joint_within_a_millimetre(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    times, wanted = np.arange(FPS) / FPS, {}
    for suffix in (".glb", ".bvh"):
        for name in species():
            puppet = puppets.load(name)
            gait = gaits.natural(puppet)[-1]
            succeeds("export", name, "--gait", gait, "--seconds", 1, "--fps", FPS, "-o", name + suffix)
            wanted[name + suffix] = {name: gaits.steady(puppet, times, gait=gait).pose}
        formats.writer(suffix)(take_of(stretchy(), FPS), Path(f"stretchy{suffix}"), 1)
        wanted[f"stretchy{suffix}"] = {"human" if suffix == ".glb" else "stretchy": stretchy()}
    succeeds("export", "horsewalk", "--seconds", 1, "--fps", FPS, "-o", "show.glb")
    source = open_source("horsewalk")
    actors = zip(*(source.at(time).figures for time in times), strict=True)
    wanted["show.glb"] = {each[0].name: puppets.pose.stack(figure.pose for figure in each) for each in actors}

    worst = 0
    for (path, poses), seen in zip(wanted.items(), in_blender(*wanted), strict=True):
        assert seen["joints"].keys() == poses.keys()
        for number, (actor, pose) in enumerate(poses.items()):
            prefix = f"{actor}_" * (len(poses) > 1)
            places = np.stack([seen["joints"][actor][prefix + name] for name in pose.puppet.names], axis=1)
            worst = max(worst, np.linalg.norm(places - pose.positions, axis=-1).max())
            assert worst < 1e-3, path
            if path.endswith(".glb") and pose.puppet.blobs:
                skin = Glb(Path(path)).vertices(number, key=-1)
                assert np.abs(np.subtract(seen["boxes"][actor], [skin.min(0), skin.max(0)])).max() < 1e-3
    print(f"The worst joint is {1000 * worst:.3f} mm off.")


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    """A model under a turned and scaled armature, and its game clips."""
    folder, made = tmp_path_factory.mktemp("fox"), made_models.model(made_models.FOX, ik_feet=True, z_up=True)
    (armature,) = (node for node in made.json["nodes"] if node["name"] == "Armature")
    armature.update(rotation=[-(0.5**0.5), 0, 0, 0.5**0.5], scale=[0.01] * 3)
    made.save(folder / "fox.glb")
    succeeds("export", folder / "fox.glb", "--clips", "game", "-o", folder / "game.glb")
    return folder / "fox.glb", folder / "game.glb"


def test_the_validator_finds_nothing_new_in_a_model(fox, tmp_path):
    succeeds("export", fox[0], "dog", "--seconds", 0.1, "-o", tmp_path / "pair.glb")
    reports = in_node("validate_gltf.js", *fox, tmp_path / "pair.glb")
    before, after, pair = (Counter(each["code"] for each in report["issues"]["messages"]) for report in reports)
    assert not after - before and not pair


def test_blender_has_a_models_root_as_a_bone_and_plays_its_clip(fox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = gltf.read(fox[1]).builder()
    made.json["animations"] = [clip for clip in made.json["animations"] if clip["name"] == "walk_left-loop"]
    made.save(Path("one.glb"))
    (seen,), skinned = in_blender("one.glb"), gltf.read(Path("one.glb")).skinned
    (joints,) = seen["joints"].values()
    wanted = skinned.clips["walk_left-loop"].at(np.arange(len(joints["root"])) / FPS)[..., :3, 3]
    for name, places in joints.items():
        assert np.abs(places - wanted[:, skinned.names.index(name)]).max() < 1e-3, name


def test_the_example_controller_steers_changes_gait_and_jumps(fox):
    speeds = {name: clip.get("extras", {}).get("speed") for name, clip in Glb(fox[1]).clips.items()}
    brisk = (speeds["walk-loop"] + speeds["walk_fast-loop"]) / 2
    steps = [
        {"seconds": 1, "steer": 1},
        {"seconds": 4, "speed": brisk},
        {"seconds": 6, "speed": speeds["canter-loop"], "steer": -0.5},
        {"seconds": 6, "speed": speeds["canter-loop"], "perform": ["jump"]},
        {"seconds": 20, "perform": ["fall", "get_up"]},
    ]
    feet = [f"{side}_{end}" for side in ("left", "right") for end in ("foot", "hand")]
    turn, walk, canter, jump, fall = in_node("play_game.mjs", fox[1], json.dumps({"bones": feet, "steps": steps}))

    def played(frames):
        return [name for name, _ in groupby(frame["clip"] for frame in frames)]

    assert played(turn) == ["turn_left-loop"] and turn[-1]["heading"] > 0.3
    assert np.linalg.norm(turn[-1]["at"]) < 0.02
    assert played(walk) == ["start", "walk-loop"]
    assert np.linalg.norm(np.subtract(walk[-1]["at"], walk[-61]["at"])) == pytest.approx(brisk, rel=0.03)
    assert played(canter) == ["walk-loop", "walk_to_trot", "trot_to_canter", "canter-loop"]
    assert np.diff(np.unwrap([frame["heading"] for frame in canter[-60:]])).max() < 0
    assert played(jump) == ["canter-loop", "jump", "canter-loop"]
    assert played(fall)[-4:] == ["stop", "fall", "get_up", "idle-loop"]

    # Through the blend of two walks, a foot that is low hardly moves over the ground.
    places = np.array([frame["places"] for frame in walk])
    is_low = places[1:, :, 1] < places[..., 1].min(axis=0) + 0.003
    assert np.median(np.linalg.norm(np.diff(places, axis=0), axis=-1)[is_low]) * 60 < 0.1 * brisk
    # And nothing pops where one clip follows another.
    places = np.array([frame["places"] for frame in walk + canter + jump + fall])
    assert np.linalg.norm(np.diff(places, axis=0), axis=-1).max() * 60 < 4 * speeds["canter-loop"]

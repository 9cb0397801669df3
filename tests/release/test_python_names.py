"""Every Python name, attribute and keyword in the released manual."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gaits
import puppets
import viewer

GAITS = {
    "horse": "walk trot canter gallop tolt pace back",
    "dog": "walk trot canter gallop",
    "human": "walk run",
    "trex": "walk",
}
TRUNK = "pelvis spine chest neck head"
QUADRUPED = "lumbar neck_2 muzzle tail_1 tail_2 tail_3 tail_4 tail_tip"
FOUR_LEGS = "ear scapula shoulder elbow carpus fore_toe hip stifle hock hind_toe"
JOINTS = {  # on the midline, and on each side
    "horse": (
        f"{TRUNK} {QUADRUPED} neck_3 mane_1 mane_2 mane_3 tail_5",
        f"{FOUR_LEGS} fore_fetlock fore_coffin hind_fetlock hind_coffin",
    ),
    "dog": (f"{TRUNK} {QUADRUPED}", f"{FOUR_LEGS} fore_paw hind_paw"),
    "human": (f"{TRUNK} crown", "clavicle shoulder elbow wrist hand hip knee ankle heel ball toe"),
    "trex": (
        f"{TRUNK} neck_2 muzzle jaw tail_1 tail_2 tail_3 tail_4 tail_5 tail_6 tail_tip",
        "shoulder elbow wrist hand hip knee ankle ball toe",
    ),
}


@pytest.fixture(scope="module")
def horse():
    return puppets.load("horse")


def test_the_public_modules_export_their_names():
    assert {"Clip", "Frame", "GambolError", "Pose", "Puppet", "bendjoint", "load"} <= set(puppets.__all__)
    names = "STEP Landing Sample Stride Style Walker loop natural ranges speed_at_froude steady stride styles walk"
    assert set(names.split()) <= set(gaits.__all__)
    assert {"main", "show"} <= set(viewer.__all__)
    for module in (puppets, gaits, viewer):
        assert all(hasattr(module, name) for name in module.__all__)


@pytest.mark.parametrize(("name", "mass"), [("horse", 540), ("human", 73), ("dog", 28), ("trex", 8000)])
def test_each_species_keeps_its_joints_and_gaits(name, mass):
    puppet = puppets.load(name)
    middle, sided = (names.split() for names in JOINTS[name])
    assert isinstance(puppet, puppets.Puppet) and puppet.mass == approx(mass)
    assert {*middle, *(f"{side}_{joint}" for side in ("left", "right") for joint in sided)} <= set(puppet.names)
    assert set(GAITS[name].split()) <= set(gaits.ranges(puppet))


def test_a_faulty_call_raises_gambol_error():
    with pytest.raises(puppets.GambolError, match="horse"):
        puppets.load("hrose")


def test_a_pose(horse):
    pose, count = horse.rest, len(horse.names)
    assert isinstance(pose, puppets.Pose) and pose.position("left_fore_toe")[1] == approx(0)
    assert pose.rotation("head") == approx(np.eye(3)) and pose.angle("neck") == approx(0)
    assert (pose.positions.shape, pose.rotations.shape, len(pose.angles)) == ((count, 3), (count, 3, 3), count)
    assert pose.root == approx(pose.position("pelvis")) and pose.centre_of_mass[0] == approx(0, abs=0.001)


def test_bendjoint_and_clips(horse):
    nod = puppets.bendjoint(
        pose=horse.rest, joints=["neck", "head"], angles=[30, -15], frames=24, move=(0, 0, 0.5), ease=False, fps=60
    )
    assert isinstance(nod, puppets.Clip) and (len(nod), nod.fps, nod.puppet.names) == (24, 60, horse.names)
    assert nod[-1].angle("neck") == approx(30) and nod[-1].root - horse.rest.root == approx([0, 0, 0.5])
    both = nod + puppets.bendjoint(nod[-1], ["neck", "head"], [-30, 15], frames=12, ease=True)
    assert both.seconds == 0.6 and both.poses.position("muzzle").shape == (36, 3)
    assert both[-1].positions == approx(horse.rest.positions + np.array([0, 0, 0.5]), abs=1e-6)
    assert isinstance(both[:6], puppets.Clip) and len(both[:6]) == 6
    (bent,) = puppets.bendjoint(horse.rest, ["hip"], [(10, 5, 5)])
    assert [bent.angle("left_hip"), bent.angle("right_hip")] == approx([10, 10])


def test_attaching(horse):
    mare, man = puppets.Frame(horse.rest), puppets.Frame(puppets.load("human").rest)
    man.attach(mare, "spine")
    mare.pose = puppets.bendjoint(horse.rest, ["neck"], [0], move=(0, 0, 0.5))[-1]
    man.detach()
    mare.pose = horse.rest
    assert man.pose.root[2] == approx(0.5)


def test_steady_gaits(horse):
    stride = gaits.stride(horse, speed=3.2)
    assert isinstance(stride, gaits.Stride) and stride.gait == "trot" and stride.hz * stride.length == approx(3.2)
    assert stride.frames(24) == round(24 / stride.hz) and stride.offset(24) == approx(3.2 / 24, rel=0.05)
    assert gaits.stride(puppet=horse, speed=6, gait="canter", lead="right", style="natural").gait == "canter"
    trot = gaits.walk(puppet=horse, speed=3.2, seconds=1, fps=30, gait="trot", lead="left", style="lame")
    assert len(trot) == 30 and trot[-1].root[2] - trot[0].root[2] == approx(3.1, abs=0.15)
    loop = gaits.loop(puppet=horse, speed=3.2, gait="trot", fps=24, lead="left", style=Path("quick.toml"))
    assert 24 / loop.hz == approx(loop.frames(24))
    steady = gaits.steady(horse, [0, 0.1], speed=3.2, style="lame")
    assert isinstance(steady, gaits.Sample) and steady.gait == ["trot", "trot"]
    slowest, fastest = gaits.ranges(puppet=horse)["trot"]
    assert slowest < 3.2 < fastest
    assert [name for name in gaits.natural(puppet=horse) if name != "stand"] == ["walk", "trot", "canter", "gallop"]
    assert gaits.speed_at_froude(horse, 0.35) == approx(2.09, abs=0.01)
    assert [len(clip) for clip in gaits.walk(horse, np.array([1, 3.0]), seconds=0.1, fps=30)] == [3, 3]


def test_walkers(horse):
    walker = gaits.Walker(horse, speed=1.5)
    walker.ask(speed=3.5)
    walker.turn(90)
    for _ in range(round(4 / gaits.STEP)):
        walker.step()
    now = walker.sample()
    assert now.gait == ["trot"] and now.heading[0] > 45

    three = gaits.Walker(horse, 1.5, at=[[0, 0], [3, 0], [6, 0]], size=np.array([0.7, 1, 1.1]), style="tired")
    three.drive(speed=np.array([1, 3, 6]), heading=np.array([0, 20, 40]))
    three.step()
    heads = three.sample().pose.position("head")
    assert heads[:, 0] == approx([0, 3, 6], abs=0.2) and heads[0, 1] < heads[1, 1] < heads[2, 1]


def test_styles():
    assert {"bouncy", "lame", "limp", "march", "sneak", "strut", "tired"} <= set(gaits.styles.names())
    mine = gaits.Style({("", "cadence"): 1.2, ("left", "stance"): 0.8})
    Path("mine.toml").write_text(gaits.styles.dumps(mine))
    assert gaits.styles.dumps(gaits.styles.load("mine.toml")) == gaits.styles.dumps(mine)
    assert "cadence = 1.1\n" in gaits.styles.dumps(gaits.styles.blend({"mine.toml": 0.5}))
    one, same, other = (gaits.styles.dumps(gaits.styles.random(seed=seed)) for seed in (1, 1, 2))
    assert one == same != other


def test_the_skin():
    from puppets.skin import skin

    mesh = skin(puppets.load("strider.toml"))
    count = len(mesh.vertices)
    assert mesh.vertices.shape == mesh.normals.shape == mesh.colours.shape == (count, 3)
    assert mesh.joints.shape == mesh.weights.shape == (count, 4) and mesh.weights.sum(1) == approx(1, abs=1e-4)
    assert mesh.triangles.max() == count - 1 and mesh.coat.max() == 1


def test_load_clip():
    from gambol.capture import load_clip

    clip = load_clip("bones.bvh", on=puppets.load("human"), units="cm", up="y", map="names.toml")
    assert isinstance(clip, puppets.Clip) and len(clip) == 10 and clip.fps == approx(20)
    assert clip[-1].root[2] - clip[0].root[2] == approx(1.3 * 0.45, abs=0.05)


def test_the_calls_that_show():
    from gambol import cave

    inspect.signature(viewer.show).bind("horse", speed=1, gait="walk", screen="window", port=0, browser=False)
    with pytest.raises(puppets.GambolError, match="missing"):
        viewer.show("missing.toml", speed=1, gait="walk", screen="vpython", browser=False)
    with pytest.raises(puppets.GambolError, match="missing"):
        cave.show("missing.toml", eye=lambda: (0, 1.6, 0), walls="room.toml", stereo="anaglyph")


def test_viewer_py_is_the_command_and_gambol_cache_names_the_cache():
    words = [sys.executable, viewer.__file__, "export", "strider.toml", "--speed", "1", "--loop", "-o", "out.csv"]
    subprocess.run(words, env=os.environ | {"GAMBOL_CACHE": "cache"}, check=True, capture_output=True)
    assert Path("out.csv").exists() and any(path.is_file() for path in Path("cache").rglob("*"))

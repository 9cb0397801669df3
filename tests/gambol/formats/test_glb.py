import os
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from command_line import GAMBOL, refusal, succeeds
from glb_reader import Glb
from made_takes import resting, take_of, writhing

import gaits
import puppets
from gambol import formats
from gambol.formats import ensemble, gltf
from gambol.model.game_clips import GameClip
from gambol.stage.sources import open_source
from puppets import rotations
from puppets.pose import moved
from puppets.posing import yaw
from puppets.skin import skin

PAIR = """
[[actor]]
name = 'a "<dog>" é'
puppet = "dog"
colour = "#ff8000"
speed = 1
[[actor]]
name = "b"
puppet = "dog"
speed = 1
at = [2, 0]
"""


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pair.toml").write_text(PAIR, encoding="utf-8")

    def export(line):
        succeeds("export", *line.split(), "-o", "out.glb")
        return Glb(tmp_path / "out.glb")

    return export


@pytest.mark.parametrize("scale", [1, 100])
def test_turns_and_shifts_come_back(tmp_path, scale):
    pose, _ = writhing(puppets.load("human"), 100)
    shifts = np.zeros((100, len(pose.puppet.joints), 3))
    shifts[60:, pose.puppet.index("left_knee"), 1] = -0.1  # it begins in a later piece
    pose = replace(pose, shifts=shifts)
    formats.writer(".glb")(take_of(pose, fps=24), tmp_path / "a.glb", scale)
    found = Glb(tmp_path / "a.glb")
    assert np.abs(found.places() / scale - pose.positions).max() < 1e-5
    assert found.times() == pytest.approx(np.arange(100) / 24)
    assert sum(path == "translation" for _, path in found.tracks()) == 2
    assert np.ptp(found.vertices(key=50), axis=0).max() / scale < 2.5


def test_no_quaternion_changes_sides_in_five_somersaults(tmp_path):
    pose = resting(puppets.load("human"), 200)
    pose.local[:, 0] = rotations.from_vector(np.linspace(0, 10 * np.pi, 200)[:, None] * [0.6, 0, 0.8])
    formats.writer(".glb")(take_of(pose), tmp_path / "a.glb", 1.0)
    for (_, path), keys in Glb(tmp_path / "a.glb").tracks().items():
        assert path == "translation" or (keys[1:] * keys[:-1]).sum(axis=1).min() > 0.99


def test_the_mesh_is_the_whole_skin_bent_by_its_bones(export):
    found, dog = export("dog --gait gallop --seconds 0.3"), puppets.load("dog")
    mesh, pose = skin(dog), gaits.steady(dog, [0.2], gait="gallop").pose.pick(0)
    arms = mesh.vertices[:, None] - dog.places[mesh.joints]
    carried = pose.positions[mesh.joints] + rotations.apply(pose.rotations[mesh.joints], arms)
    wanted, got = (carried * mesh.weights[..., None]).sum(axis=1), found.vertices(key=12)
    assert np.abs([got.min(0) - wanted.min(0), got.max(0) - wanted.max(0)]).max() < 1e-4
    assert sum(len(found.array(each["indices"])) for each in found.primitives()) == mesh.triangles.size


@pytest.mark.parametrize("fps", [1, 7, 29.97, 240])
@pytest.mark.parametrize("flag", ["", "--in-place"])
def test_a_loop_closes_on_its_first_key(export, fps, flag):
    found = export(f"dog --gait trot --loop --fps {fps} {flag}")
    stride, facts = gaits.loop(puppets.load("dog"), None, "trot", fps), found.clips["trot-loop"]["extras"]
    assert found.times() == pytest.approx(np.arange(stride.frames(fps) + 1) / fps)
    for (_, path), keys in found.tracks().items():
        assert path == "translation" or (keys[0] == keys[-1]).all()
    places = found.places()
    assert np.abs(places[-1] - places[0] - [0, 0, 0 if flag else stride.length]).max() < 1e-5
    assert facts["speed"] * found.times()[-1] == pytest.approx(stride.length, abs=1e-4)


def test_every_gait_is_a_loop_whose_facts_are_those_of_its_feet(export):
    found, dog = export("dog --gait all --fps 120"), puppets.load("dog")
    assert list(found.clips) == [f"{gait}-loop" for gait in gaits.ranges(dog)]
    for number, clip in list(enumerate(found.clips.values()))[1:]:
        facts, places, times = clip["extras"], found.places(clip=number), found.times(number)
        assert found.tracks(number).keys() == found.tracks(0).keys()
        assert (places[-1, 0] - places[0, 0]) / times[-1] == pytest.approx(facts["velocity"], abs=1e-3)
        assert facts["footfalls"]["left_hind"] == 0
        for leg in dog.legs:
            down, up = facts["footfalls"][leg.name], facts["liftoffs"][leg.name]
            since, stance = (times - down) % times[-1], (up - down) % times[-1]
            toe = places[:, leg.toe, 1]
            assert toe[(since > 0.3 * stance) & (since < stance - 0.002)].max() < 1e-3
            assert toe[(since > stance + 0.04) & (since < times[-1] - 0.04)].min() > 1e-4


def test_with_no_rate_asked_a_planted_toe_stays_put_between_keys(export):
    found, horse = export("horse --gait gallop --loop"), puppets.load("horse")
    stride, times = gaits.loop(horse, gait="gallop"), found.times()
    assert times == pytest.approx(np.arange(len(times)) / found.clips["gallop-loop"]["extras"]["fps"])
    assert times[-1] == pytest.approx(stride.seconds)
    between, skinned = (times[1:] + times[:-1]) / 2, gltf.read(Path("out.glb")).skinned
    toes, true = [leg.toe for leg in horse.legs], stride.at(between)
    played = skinned.clips["gallop-loop"].at(between)[..., :3, 3]
    played = played[:, [skinned.names.index(horse.names[toe]) for toe in toes]]
    assert np.linalg.norm(played - true.pose.positions[:, toes], axis=-1)[true.contacts].max() < 0.005


@pytest.mark.parametrize("in_place", [False, True])
def test_game_clips_travel_on_a_root_bone_and_the_rider_goes_with_it(tmp_path, in_place):
    horse, human = puppets.load("horse"), puppets.load("human")
    times = np.arange(40) / 20
    path = np.column_stack([np.sin(times), times, 200 * times])  # it turns by more than a full circle
    turn, ground = yaw(path[:, 2]), np.insert(path[:, :2], 1, 0, axis=1)
    own = [writhing(puppet, 40)[0] for puppet in (horse, human)]
    clip = GameClip("spin", times, tuple(moved(pose, turn, ground) for pose in own), path)
    formats.module(".glb").write_all(ensemble.of_game_clips([clip], in_place, 10_000), tmp_path / "a.glb")

    found, nodes = Glb(tmp_path / "a.glb"), Glb(tmp_path / "a.glb").json["nodes"]
    *_, root, saddle = found.json["skins"][0]["joints"]
    assert [nodes[each]["name"] for each in (root, saddle, *nodes[root]["children"])] == [
        "root",
        "saddle",
        "pelvis",
        "rider",
    ]
    frames, (mount, rider) = found.frames(), own if in_place else clip.poses
    assert np.abs(frames[:, :-2] - mount.frames).max() < 1e-5 and np.abs(found.frames(1) - rider.frames).max() < 1e-5
    assert np.abs(frames[:, -2, :3] - (np.eye(4)[:3] if in_place else np.dstack([turn, ground]))).max() < 1e-5
    assert np.abs(frames[:, -1, :, 3] - mount.frames[:, horse.seats[0].joint] @ [*horse.seats[0].place, 1]).max() < 1e-5
    assert all(
        (keys[1:] * keys[:-1]).sum(axis=1).min() > 0 for (_, what), keys in found.tracks().items() if what == "rotation"
    )
    assert found.clips["spin"]["extras"]["turn_rate"] == 200


def test_a_show_has_every_actor_as_it_plays_and_the_mount_is_saddled(export):
    found, source = export("horsewalk --seconds 1 --fps 10"), open_source("horsewalk")
    moments = [source.at(frame / 10).figures for frame in range(10)]
    for number, figure in enumerate(moments[0]):
        assert found.json["skins"][number]["name"] == figure.name
        assert np.abs(found.places(number) - [each[number].pose.positions for each in moments]).max() < 1e-5
    assert len(found.vertices()) > len(export("horse --seconds 0.1").vertices()) + 500
    assert [each["name"] for each in export("horsewalk --actor rider --seconds 0.1").json["skins"]] == ["rider"]


def test_actors_share_a_mesh_but_not_a_coat_and_stay_apart_in_place(export):
    found = export("pair.toml --seconds 1 --fps 10 --in-place")
    assert found.json["skins"][0]["name"] == 'a "<dog>" é'
    first, second = found.primitives(0), found.primitives(1)
    assert [each["attributes"] for each in first] == [each["attributes"] for each in second]
    assert [a["material"] == b["material"] for a, b in zip(first, second, strict=True)][:2] == [False, True]
    coat = found.json["materials"][first[0]["material"]]["pbrMetallicRoughness"]["baseColorFactor"]
    assert coat == pytest.approx([1, 0.21586, 0, 1], abs=1e-4)  # glTF's colours are linear
    assert not found.places(0)[:, 0, ::2].any()
    assert np.abs(found.places(1)[:, 0, ::2] - [2, 0]).max() < 0.1


def test_joints_have_their_actors_name_unless_it_is_alone(export):
    def joints(found, actor):
        return [found.json["nodes"][node]["name"] for node in found.json["skins"][actor]["joints"]]

    names = list(puppets.load("dog").names)
    assert joints(export("pair.toml --seconds 0.1"), 1) == [f"b_{name}" for name in names]
    assert joints(export("pair.toml --seconds 0.1 --actor B"), 0) == names


def test_the_actors_node_repeats_the_facts_of_its_clips(export):
    found = export("dog --speed 2 --seconds 0.1")
    (node,) = (node for node in found.json["nodes"] if node["name"] == "dog")
    assert node["extras"] == {"clips": {"trot": found.clips["trot"]["extras"]}}
    assert node["extras"]["clips"]["trot"]["speed"] == 2


def test_a_run_that_meshes_afresh_writes_the_same_bytes(export, tmp_path):
    export("human --gait all")
    fresh = os.environ | {"GAMBOL_CACHE": str(tmp_path / "cache")}
    subprocess.run([*GAMBOL, "export", "human", "--gait", "all", "-o", "b.glb"], check=True, env=fresh)
    assert (tmp_path / "out.glb").read_bytes() == (tmp_path / "b.glb").read_bytes()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("dog --gait all -o a.bvh", "needs a .glb file"),
        ("dog --gait all -o a.x3d", "needs a .glb file"),
        ("dog --gait all --speed 2 -o a.glb", "takes no --speed"),
        ("dog --gait all --seconds 2 -o a.glb", "takes no --seconds"),
        ("dog --clips game -o a.bvh", "needs a .glb file"),
        ("dog --clips game -o a.html", "--clips"),
        ("dog --clips game --gait all -o a.glb", "takes no --gait"),
        ("dog:trot --clips game -o a.glb", "takes no --gait"),
        ("dog --clips game --speed 0 -o a.glb", "takes no --speed"),
        ("dog --clips game --loop -o a.glb", "takes no --loop"),
        ("dog --clips game --seconds 2 -o a.glb", "takes no --seconds"),
        ("dog --clips game --circle 9 -o a.glb", "takes no --circle"),
        ("dog horse --clips game -o a.glb", "pick dog or horse with --actor"),
        ("horsewalk --clips game -o a.glb", "is no puppet"),
        ("horsewalk --gait all -o a.glb", "is no puppet"),
        ("horsewalk --actor ridr -o a.glb", "did you mean 'rider'?"),
        ("horsewalk --seconds 3600 --fps 240 -o a.glb", "limit of 20,000,000 keys"),
        ("dog --seconds 3600 -o a.x3d", "limit of 2,000,000 keys"),
    ],
)
def test_refusals(tmp_path, monkeypatch, line, words):
    monkeypatch.chdir(tmp_path)
    assert words in refusal("export", *line.split())
    assert not list(tmp_path.iterdir())

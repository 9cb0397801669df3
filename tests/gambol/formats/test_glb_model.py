"""A model's export is its own file with clips added."""

import json
from pathlib import Path

import made_models
import numpy as np
import pytest
from command_line import refusal, succeeds
from glb_reader import Glb

import gaits
import puppets
from gambol.formats import gltf
from gambol.formats.gltf.nodes import matrix

WALK = "--gait walk --loop --fps 20"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(line, output="out.glb"):
    succeeds("export", *line.split(), "-o", output)
    return gltf.read(Path(output))


def node(file, name):
    (found,) = (each for each in file.json["nodes"] if each.get("name") == name)
    return found


def bones(file, clip, times, names):
    skinned = file.skinned
    return skinned.clips[clip].at(np.asarray(times))[:, [skinned.names.index(name) for name in names]]


def as_it_is(file):
    pass


def turned_and_scaled_armature(file):
    node(file, "Armature").update(rotation=[0, 0.6, 0, 0.8], scale=[0.01] * 3)


def mirrored_armature(file):
    node(file, "Armature").update(scale=[-1, 1, 1])


def matrices(file):
    for each in file.json["nodes"]:
        if "rotation" in each and each["extras"]["role"] != "neck":
            local = matrix(np.array(each.pop("translation")), np.array(each.pop("rotation")), np.ones(3))
            each["matrix"] = local.T.ravel().tolist()


def far_from_its_origin(file):
    file.json["nodes"][0]["translation"] = np.add(file.json["nodes"][0]["translation"], [300, -40, 0]).tolist()


def no_armature(file):
    file.json["scenes"][0]["nodes"][0] = node(file, "Armature").pop("children")[0]


def armature_called_root(file):
    node(file, "Armature")["name"] = "root"


def pelvis_called_root(file):
    file.json["nodes"][0]["name"] = "root"


@pytest.mark.parametrize(
    ("options", "change", "added"),
    [
        ({"root": "root", "turn": 90}, as_it_is, []),
        ({"ik_feet": True, "z_up": True}, as_it_is, ["root"]),
        ({}, turned_and_scaled_armature, ["root"]),
        ({}, mirrored_armature, ["root"]),
        ({}, matrices, ["root"]),
        ({}, far_from_its_origin, ["root", "root_offset"]),
        ({}, no_armature, ["root"]),
        ({}, armature_called_root, []),
        ({}, pelvis_called_root, ["root_motion"]),
    ],
)
def test_a_clip_is_added_on_a_root_bone_and_nothing_is_lost(options, change, added):
    made = made_models.model(made_models.FOX, **options)
    change(made)
    made.save(Path("in.glb"))
    before, after, puppet = gltf.read(Path("in.glb")), export(f"in.glb {WALK}"), puppets.load("in.glb")
    names, model, root = before.skinned.names, puppet.model, (added or ["root"])[0]

    for kind in ("meshes", "materials", "textures", "images", "asset"):
        assert after.json[kind] == before.json[kind]
    assert [each["name"] for each in after.json["nodes"]] == [
        *(n["name"] for n in before.json["nodes"]),
        *added,
        "gambol_clips",
    ]
    assert after.json["animations"][0] == before.json["animations"][0]
    near = 1e-5 * np.abs(before.skinned.mesh.vertices).max()
    assert np.abs(after.skinned.mesh.vertices - before.skinned.mesh.vertices).max() < near
    assert np.abs(bones(after, "Nod", [0.3], names) - bones(before, "Nod", [0.3], names)).max() < near

    stride = gaits.loop(puppet, gait="walk", fps=20)
    times = np.arange(stride.frames(20) + 1) / 20
    joints = np.flatnonzero(model.carriers >= 0)
    wanted = model.bones(stride.at(times).pose)[:, joints]
    assert np.abs(bones(after, "walk-loop", times, [names[joint] for joint in joints]) - wanted).max() < 10 * near

    assert after.skinned.nodes[after.skinned.names.index(root)] in after.json["skins"][0]["joints"]
    way, facts = bones(after, "walk-loop", times, [root])[:, 0, :, 3], after.json["animations"][1]["extras"]
    assert np.abs(way[:, :3] - way[0, :3] - np.outer(times, facts["velocity"])).max() < 10 * near
    assert np.linalg.norm(facts["velocity"]) == pytest.approx(facts["speed"], rel=1e-4)
    assert np.abs(np.linalg.solve(model.to_file, way.T)[1]).max() < 0.01
    assert node(after, "gambol_clips")["extras"] == {"clips": {"walk-loop": facts}}


def test_our_own_output_keeps_its_clips_and_gets_no_second_root():
    made_models.fox(Path("fox.glb"))
    first = export(f"fox.glb {WALK}", "first.glb")
    assert "so ours is walk_gambol-loop" in succeeds("export", "first.glb", *WALK.split(), "--in-place", "-o", "b.glb")
    last = export(f"b.glb {WALK}")
    assert list(last.skinned.clips) == ["Nod", "walk-loop", "walk_gambol-loop", "walk_gambol_2-loop"]
    assert len(last.json["nodes"]) == len(first.json["nodes"]) and last.json["skins"] == first.json["skins"]
    still = bones(last, "walk_gambol-loop", [0, 0.2, 0.4], ["root"])
    assert np.ptp(still, axis=0).max() == 0
    assert last.json["animations"][2]["extras"]["velocity"][2] > 10  # centimetres a second


def test_what_only_the_artists_clips_move_is_keyed_at_rest():
    made = made_models.model(made_models.FOX, helpers=True)
    prop, clip = made.json["nodes"].index(node(made, "prop")), made.json["animations"][0]
    clip["samplers"].append(clip["samplers"][0] | {"output": made.array(np.array([[1.0] * 3, [2] * 3, [3] * 3]))})
    clip["channels"].append({"sampler": 1, "target": {"node": prop, "path": "scale"}})
    made.save(Path("in.glb"))
    export(f"in.glb {WALK}")
    tracks = Glb(Path("out.glb")).tracks(1)
    assert tracks[prop, "scale"].tolist() == [[1, 1, 1]] * 2
    assert all((keys[1:] * keys[:-1]).sum(axis=1).min() > 0 for (_, path), keys in tracks.items() if path == "rotation")


def test_a_bone_that_is_hidden_by_a_scale_of_zero_gets_finite_keys():
    made = made_models.model(made_models.FOX)
    node(made, "head")["scale"] = [0, 0, 0]
    made.save(Path("in.glb"))
    succeeds("export", "in.glb", *WALK.split(), "-o", "out.glb")
    assert all(np.isfinite(keys).all() for keys in Glb(Path("out.glb")).tracks(1).values())


def test_a_lone_actor_of_a_show_travels_on_the_root_bone_too():
    made_models.man(Path("man.glb"))
    Path("step.toml").write_text('[[actor]]\nname = "he"\npuppet = "man.glb"\nspeed = 1\nheading = 90\n')
    found = export("step.toml --seconds 2 --fps 10")
    (clip,) = found.skinned.clips.keys() - {"Nod"}
    first, last = bones(found, clip, [0, 1.9], ["root"])[:, 0]
    assert last[:3, 3] - first[:3, 3] == pytest.approx([1.9, 0, 0], abs=0.1)
    assert last[:3, 2] == pytest.approx([1, 0, 0], abs=0.1)
    still = bones(export("step.toml --seconds 2 --fps 10 --in-place"), clip, [0, 1.9], ["root"])
    assert np.abs(still - np.eye(4)).max() < 1e-6


def test_beside_others_a_model_has_its_picture_and_other_formats_its_puppet():
    made_models.fox(Path("fox.glb"))
    both, own = export("fox.glb dog --seconds 0.1"), gltf.read(Path("fox.glb")).skinned.mesh
    assert [skin["name"] for skin in both.json["skins"]] == ["fox", "dog"]
    mesh = both.skinned.mesh
    on_fox = np.array([material.picture == own.materials[0].picture for material in mesh.materials])[mesh.material]
    assert sorted(mesh.uv[on_fox].tolist()) == sorted(own.uv[np.unique(own.triangles)].tolist())
    for suffix in ("bvh", "csv", "x3d"):
        assert "joints of the puppet" in succeeds("export", "fox.glb", "--seconds", 0.1, "-o", f"fox.{suffix}")
    assert "pelvis" in Path("fox.bvh").read_text() and Path("fox.x3d").read_text().count("diffuseColor") == 2


def test_neither_the_model_nor_a_file_that_it_names_is_replaced():
    made = made_models.model(made_models.FOX)
    made.save(Path("fox.glb"))
    Path("data.glb").write_bytes(made.buffer)
    Path("fox.gltf").write_text(
        json.dumps(made.json | {"buffers": [{"byteLength": len(made.buffer), "uri": "data.glb"}]})
    )
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for what, output in [("fox.glb", "fox.glb"), ("fox.gltf", "data.glb")] * 2:  # the second time, they are cached
        assert "this is the input file" in refusal("export", what, *WALK.split(), "-o", output)
    assert "takes no --units" in refusal("export", "fox.glb", *WALK.split(), "--units", "cm", "-o", "a.glb")
    assert "already" in refusal("export", "fox.glb:clip=Nod", "-o", "a.glb")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert list(export(f"fox.gltf {WALK}").skinned.clips) == ["Nod", "walk-loop"]

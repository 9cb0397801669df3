"""Reading rigged models in every form that glTF allows, refusing broken ones, and saving them unchanged."""

import base64
import copy
import io
import json
import random
import struct

import made_models
import numpy as np
import pytest
from PIL import Image

from gambol import atomic
from gambol.formats import gltf
from gambol.formats.gltf import reading
from puppets import watching
from puppets.errors import GambolError
from puppets.rotations import about

POINTS = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]])
QUARTER = [0, 0, 0.5**0.5, 0.5**0.5]  # a quarter turn about Z


class Square(gltf.Builder):
    """A unit square that faces +Z. Its lower edge is on the bone `low`, and its upper on `high`, 1 above."""

    def __init__(self):
        super().__init__()
        self.attributes = {
            "POSITION": self.array(POINTS, bounded=True),
            "NORMAL": self.array(np.tile([0, 0, 1], (4, 1))),
            "TEXCOORD_0": self.array(POINTS[:, :2]),
            "JOINTS_0": self.array(np.outer([0, 0, 1, 1], [1, 0, 0, 0]), "u1"),
            "WEIGHTS_0": self.array(np.tile([1, 0, 0, 0], (4, 1))),
        }
        corners = self.array(np.array([0, 1, 2, 1, 3, 2]), "<u2")
        self.primitive = {"attributes": self.attributes, "indices": corners, "material": 0}
        self.low, self.high = {"name": "low", "children": [1]}, {"name": "high", "translation": [0, 1, 0]}
        binds = np.tile(np.eye(4), (2, 1, 1))
        binds[1, 3, 1] = -1
        self.surface = {"baseColorTexture": {"index": 0}}
        self.json |= {
            "nodes": [self.low, self.high, {"mesh": 0, "skin": 0}],
            "scenes": [{"nodes": [0, 2]}],
            "skins": [{"joints": [0, 1], "inverseBindMatrices": self.array(binds)}],
            "meshes": [{"primitives": [self.primitive]}],
            "materials": [{"pbrMetallicRoughness": self.surface}],
            "textures": [{"source": 0}],
            "images": [{"bufferView": self.view(made_models.picture()), "mimeType": "image/png"}],
        }

    def animate(self, path, times, values, interpolation="LINEAR"):
        keys = {"input": self.array(np.array(times)), "output": self.array(np.array(values))}
        channel = {"sampler": 0, "target": {"node": 1, "path": path}}
        self.add("animations", {"samplers": [keys | {"interpolation": interpolation}], "channels": [channel]})

    def as_text(self, path, uri="square.bin"):
        """Save as a .gltf, with the buffer in `square.bin` beside it."""
        (path.parent / "square.bin").write_bytes(self.buffer)
        buffers = [{"uri": uri, "byteLength": len(self.buffer)}, *self.json.get("buffers", [])]
        path.write_text(json.dumps(self.json | {"buffers": buffers}, ensure_ascii=False), "utf-8")
        return path


@pytest.fixture
def square():
    return Square()


@pytest.fixture
def skinned(tmp_path):
    def saved_and_read(file):
        file.save(tmp_path / "model.glb")
        return gltf.read(tmp_path / "model.glb").skinned

    return saved_and_read


def refusal(path):
    with pytest.raises(GambolError) as caught:
        assert not gltf.read(path).skinned
    line = str(caught.value)
    assert line.startswith(str(path)) and line.isprintable()
    return line


def facing(mesh):
    a, b, c = mesh.vertices[mesh.triangles].swapaxes(0, 1)
    return np.cross(b - a, c - a)


def test_a_made_model_reads_alike_however_it_is_turned_and_scaled(tmp_path):
    plain = gltf.read(made_models.fox(tmp_path / "plain.glb"))
    turned = gltf.read(made_models.fox(tmp_path / "turned.glb", turn=37, z_up=True, scale=0.01)).skinned
    turn, model = about(0, np.pi / 2) @ about(1, np.radians(37)), plain.skinned
    assert (model.parents < np.arange(len(model.names))).all()
    assert model.names[0] == "Armature" and len(model.names) == 23
    assert model.rest[made_models.roles(plain).index("left_hand"), :3, 3] == pytest.approx([6, 6, 18])
    assert turned.mesh.vertices == pytest.approx(model.mesh.vertices @ turn.T / 100, abs=1e-6)
    assert turned.mesh.normals == pytest.approx(model.mesh.normals @ turn.T, abs=1e-5)
    assert model.mesh.seen_colours[model.mesh.vertices[:, 1].argmin()] * 255 == pytest.approx(made_models.SOCKS)


def test_the_mesh_stands_where_its_bones_rest_and_not_where_it_was_bound(square, skinned):
    square.attributes["JOINTS_0"] = square.array(np.tile([0, 1, 0, 0], (4, 1)), "u1")
    square.attributes["WEIGHTS_0"] = square.array(np.outer([1, 1, 0, 0.5], [1, -1, 0, 0]) + np.eye(4)[1])
    square.high["rotation"] = QUARTER
    square.json["nodes"][2]["translation"] = [9, 9, 9]  # a skinned mesh's own node does not move it
    square.animate("rotation", [0], [[0, 0, 0, 1]])
    model = skinned(square)
    assert model.mesh.vertices[3] == pytest.approx([0.5, 1.5, 0])
    assert model.vertices(model.rest) == pytest.approx(model.mesh.vertices)
    assert model.vertices(model.clips["clip_0"].at([0]))[0] == pytest.approx(POINTS)


@pytest.mark.parametrize("scale", [(2, 3, 4), (-1, 1, 1), (1, 1, -2)])
def test_a_matrix_may_stretch_or_mirror_and_the_faces_still_point_out(square, skinned, scale):
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([np.diag(scale) @ about(1, 0.5), [5, 6, 7]])
    square.low["matrix"] = matrix.T.ravel().tolist()
    square.animate("translation", [0], [[0, 1, 0]])
    model = skinned(square)
    assert model.mesh.vertices == pytest.approx(POINTS @ matrix[:3, :3].T + [5, 6, 7])
    outward = np.linalg.inv(matrix[:3, :3])[2]
    for normal in (*model.mesh.normals, *facing(model.mesh)):
        assert normal / np.linalg.norm(normal) == pytest.approx(outward / np.linalg.norm(outward))
    assert model.clips["clip_0"].at([0])[0] == pytest.approx(model.rest)


def test_a_bone_hidden_by_a_scale_of_zero_still_has_an_inverse(square, skinned):
    square.high["scale"] = [0, 0, 0]
    model = skinned(square)
    assert model.mesh.vertices[3] == pytest.approx([0, 1, 0], abs=1e-5)
    assert np.isfinite(np.linalg.inv(model.rest)).all()


def test_quantized_strided_and_sparse_accessors(square, skinned):
    rows = np.zeros((4, 6), "<i2")
    rows[:, 2:5] = POINTS * [-32768, 32767, 0]
    view = square.view(rows.tobytes())
    square.json["bufferViews"][view]["byteStride"] = 12
    points = {"bufferView": view, "byteOffset": 4, "componentType": 5122, "normalized": True}
    sparse = {"count": 1, "indices": {"bufferView": square.view(b"\3"), "componentType": 5121}}
    sparse["values"] = {"bufferView": square.view(struct.pack("<3h", 0, 0, 32767))}
    square.attributes["POSITION"] = square.add("accessors", points | {"count": 4, "type": "VEC3", "sparse": sparse})
    square.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    assert skinned(square).mesh.vertices.tolist() == [[0, 0, 0], [-1, 0, 0], [0, 1, 0], [0, 0, 1]]

    target = square.add("accessors", {"componentType": 5122, "count": 4, "type": "VEC3", "sparse": sparse})
    square.primitive["targets"], square.json["meshes"][0]["weights"] = [{"POSITION": target}], [2 / 32767]
    assert skinned(square).mesh.vertices[3] == pytest.approx([0, 0, 3])


def test_a_second_set_of_weights_counts_and_the_heaviest_four_are_kept(square, skinned):
    square.attributes["JOINTS_0"] = square.array(np.tile([0, 0, 0, 200], (4, 1)), "u1")
    square.attributes["WEIGHTS_0"] = square.array(np.tile([2, 1, 1, 0], (4, 1)))
    square.attributes["JOINTS_1"] = square.array(np.tile([1, 1, 0, 0], (4, 1)), "u1")
    square.attributes["WEIGHTS_1"] = square.array(np.tile([1, 5, 0, 0], (4, 1)))
    del square.json["skins"][0]["inverseBindMatrices"]
    mesh = skinned(square).mesh
    assert mesh.vertices == pytest.approx(np.add(POINTS, [0, 0.6, 0]))
    assert mesh.joints[0].tolist() == [1, 0, 0, 0] and mesh.weights[0] * 9 == pytest.approx([5, 2, 1, 1])


@pytest.mark.parametrize(("mode", "corners"), [(5, None), (6, [0, 1, 3, 2])])
def test_strips_and_fans_with_no_normals(square, skinned, mode, corners):
    del square.attributes["NORMAL"], square.primitive["indices"]
    square.primitive |= {"mode": mode} | ({"indices": square.array(np.array(corners), "u1")} if corners else {})
    square.json["meshes"][0]["primitives"].append({"attributes": square.attributes, "mode": 1})  # lines
    mesh = skinned(square).mesh
    assert facing(mesh).tolist() == [[0, 0, 1]] * 2 and mesh.normals.tolist() == [[0, 0, 1]] * 4


def test_the_model_is_its_scenes_skins_and_what_hangs_on_their_bones(square, skinned):
    hat = square.add("nodes", {"mesh": 0, "translation": [0, 0, 2]})
    square.high["children"] = [hat, square.add("nodes", {"name": "high"}), square.add("nodes", {})]
    cape = square.add("nodes", {"mesh": 0, "skin": square.add("skins", {"joints": [5, 4]})})
    floor, elsewhere = square.add("nodes", {"mesh": 0}), square.add("nodes", {"mesh": 0, "skin": 0})
    square.json["scenes"] = [{"nodes": []}, {"nodes": [0, 2, cape, floor]}, {"nodes": [elsewhere]}]
    model = skinned(square)
    assert (model.scene, model.names) == (1, ("low", "high", "high_2", "node_5"))
    assert model.mesh.joints[:, 0].tolist() == [0, 0, 1, 1, 1, 1, 1, 1, 3, 3, 2, 2]
    assert model.mesh.vertices[4:8] == pytest.approx(np.add(POINTS, [0, 1, 2]))


def test_clips_step_slerp_and_follow_splines(square, skinned):
    square.animate("translation", [1, 2, 3], np.eye(3), "STEP")
    square.animate("rotation", [0, 1], [[0, 0, 0, -1], QUARTER])
    square.animate("translation", [0, 2], np.outer([0, 0, 0, 12, 8, 0], [1, 0, 0]), "CUBICSPLINE")  # time cubed
    step, turn, spline = skinned(square).clips.values()
    assert step.seconds == 3
    assert step.at([0, 1.9, 2, 9])[:, 1, :3, 3].argmax(axis=1).tolist() == [0, 0, 1, 2]
    assert turn.at([0.25])[0, 1, :3, :3] == pytest.approx(about(2, np.pi / 8))
    assert spline.at([0.5, 1.5, 5])[:, 1, 0, 3] == pytest.approx([0.125, 3.375, 8])


def test_colours_and_a_moved_webp_picture(square, skinned):
    square.attributes["COLOR_0"] = square.array(np.tile([255, 255, 0, 255], (4, 1)), "u1")
    square.json["accessors"][-1]["normalized"] = True
    square.attributes["TEXCOORD_1"] = square.attributes.pop("TEXCOORD_0")
    transform = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 2], "texCoord": 1}
    square.surface["baseColorTexture"]["extensions"] = {"KHR_texture_transform": transform}
    square.surface["baseColorFactor"] = [1, 0.2140, 1, 1]
    square.json["images"] = [{"bufferView": square.view(made_models.picture("WEBP")), "mimeType": "image/webp"}]
    square.json["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    square.json["extensionsRequired"] = ["EXT_texture_webp", "KHR_texture_transform"]
    mesh = skinned(square).mesh
    assert mesh.colours[0] == pytest.approx([1, 0.5, 0], abs=1e-3)
    assert mesh.uv == pytest.approx(np.array([[0, 1], [0, 0.5], [2, 1], [2, 0.5]]))
    assert tuple(mesh.materials[0].pixels[0, 0, :3]) == made_models.COAT


def test_whole_numbers_may_have_a_point(square, skinned):
    square.json = json.loads(json.dumps(square.json), parse_int=float)
    assert skinned(square).mesh.vertices == pytest.approx(POINTS)


def test_a_glb_is_saved_again_as_it_was_with_what_we_do_not_know(square, tmp_path):
    square.json |= {"extensionsUsed": ["ACME_fur"], "extensions": {"ACME_fur": {"é": [1.5, None]}}, "extras": 7}
    square.other_chunks = struct.pack("<I4s", 4, b"ACME") + b"\1\2\3\4"
    square.save(tmp_path / "in.glb")
    file = gltf.read(tmp_path / "in.glb")
    added = file.builder()
    added.add("nodes", {"extras": added.array(POINTS * 3)})
    added.save(tmp_path / "added.glb")
    file.builder().save(tmp_path / "same.glb")
    assert (tmp_path / "same.glb").read_bytes() == (tmp_path / "in.glb").read_bytes()
    again = gltf.read(tmp_path / "added.glb")
    assert again.other_chunks == square.other_chunks and again.buffers[0].startswith(file.buffers[0])
    assert again.accessors.read(again.json["nodes"][-1]["extras"], "VEC3") == pytest.approx(POINTS * 3)


@pytest.mark.parametrize("uri", ["maps/fur%20%C3%A9.png", "./maps/fur é.png", "maps\\fur e\u0301.png"])
def test_a_gltf_and_its_files_become_one_glb_and_are_never_replaced(square, tmp_path, uri):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/fur é.png").write_bytes(made_models.picture())
    square.json["images"] = [{"uri": uri, "name": "fur"}]
    data = base64.b64encode((POINTS * 2).astype("<f4").tobytes()).decode()
    square.json["buffers"] = [{"uri": f"data:application/octet-stream;base64,{data}", "byteLength": 48}]
    square.json["bufferViews"][0] = {"buffer": 1, "byteLength": 48}
    path = square.as_text(tmp_path / "square.gltf")
    path.write_text(path.read_text("utf-8"), "utf-8-sig")
    with watching.noting():
        gltf.read(path).builder().save(tmp_path / "one.glb")
        for name in ("square.gltf", "square.bin", "maps/fur é.png"):
            with pytest.raises(GambolError, match="this is the input file"):
                atomic.refuse_input(tmp_path / name)
    one = gltf.read(tmp_path / "one.glb")
    assert "uri" not in json.dumps(one.json) and one.json["images"][0]["mimeType"] == "image/png"
    assert one.skinned.mesh.vertices == pytest.approx(POINTS * 2)
    assert one.skinned.mesh.materials[0].picture == made_models.picture()


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("../outside.bin", "leads outside"),
        ("%2e%2e%2foutside.bin", "leads outside"),
        ("..\\outside.bin", "leads outside"),
        ("{}/outside.bin", "leads outside"),
        ("link.bin", "leads outside"),
        ("C:\\models\\square.bin", "leads outside"),
        ("file://{}/outside.bin", "nothing is fetched"),
        ("https://models.invalid/square.bin", "nothing is fetched"),
        ("gone.bin", "there is no file 'gone.bin'"),
        (".", "there is no file"),
        ("a%00b", "not a file name"),
        ("data:;base64,A", "not valid base64"),
        ("data:;base64,AAAA", "cut short"),
    ],
)
def test_a_gltf_reads_only_its_own_folder(square, tmp_path, uri, cause):
    (tmp_path / "model").mkdir()
    (tmp_path / "outside.bin").write_bytes(square.buffer)
    (tmp_path / "model/link.bin").symlink_to(tmp_path / "outside.bin")
    line = refusal(square.as_text(tmp_path / "model/square.gltf", uri.format(tmp_path)))
    assert "buffers[0]" in line and cause in line


def _huge_picture(file):
    raw = io.BytesIO()
    Image.new("1", (8193, 8192)).save(raw, "PNG", compress_level=1)
    file.json["images"][0]["bufferView"] = file.view(raw.getvalue())


def _many_bones(file):
    file.json["skins"][0] = {"joints": [file.add("nodes", {}) for _ in range(1001)]}


FAULTS = {
    "it has no skeleton": lambda f: (f.json.pop("skins"), f.json["nodes"][2].pop("skin")),
    "no mesh that is bound to a skeleton": lambda f: f.attributes.pop("JOINTS_0"),
    "this is glTF 1.0": lambda f: f.json.update(asset={"version": "1.0"}),
    "without Draco": lambda f: f.json.update(extensionsRequired=["KHR_draco_mesh_compression"]),
    "without meshopt": lambda f: f.json.update(extensionsRequired=["EXT_meshopt_compression"]),
    "extension ACME\\x1b": lambda f: f.json.update(extensionsRequired=["ACME\x1b"]),
    "nodes[1] is its own ancestor": lambda f: f.high.update(children=[0]),
    "nodes[1] has two parents": lambda f: f.json["nodes"][2].update(children=[1]),
    "nodes[1].children[0]: there is no nodes[9]": lambda f: f.high.update(children=[9]),
    "nodes[1].scale[0]: should be a finite number": lambda f: f.high.update(scale=[np.nan, 1, 1]),
    "nodes[1].scale: should be a list, not 'big'": lambda f: f.high.update(scale="big"),
    "nodes[1] has no size": lambda f: f.high.update(matrix=[0] * 16),
    "nodes[1] is too large": lambda f: f.high.update(scale=[1e20] * 3),
    "skins[0].joints: is missing": lambda f: f.json["skins"][0].pop("joints"),
    "only 2 inverse bind matrices": lambda f: f.json["skins"][0]["joints"].append(2),
    "vertex 2 is bound to joint 1, but its skin has 1": lambda f: f.json["skins"][0]["joints"].pop(),
    "JOINTS_0 but no WEIGHTS_0": lambda f: f.attributes.pop("WEIGHTS_0"),
    "value 0 is not a finite number": lambda f: f.attributes.update(POSITION=f.array(POINTS + np.nan)),
    "uses vertex 4, but there are 4": lambda f: f.primitive.update(indices=f.array(np.array([0, 1, 4]), "u1")),
    "accessors[0] needs 60 bytes": lambda f: f.json["accessors"][0].update(count=5),
    "holds VEC3 values, where VEC4 is needed": lambda f: f.animate("rotation", [0], np.ones((1, 3))),
    "holds 2 values, where 0 are needed": lambda f: f.animate("weights", [0, 1], [0, 1]),
    "its times run backwards": lambda f: f.animate("scale", [1, 0], np.ones((2, 3))),
    "images[0] is damaged": lambda f: f.json["images"][0].update(bufferView=f.view(made_models.picture()[:60])),
    "limit of 67,108,864 pixels": _huge_picture,
    "1,001 bones; the limit is 1,000": _many_bones,
    "the limit is 500,000": lambda f: f.json["accessors"][0].update(count=4_000_000_000, bufferView=None),
    "more parts than the limit": lambda f: f.json["meshes"][0].update(primitives=[f.primitive] * 1001),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_one_line_with_its_place(square, tmp_path, cause):
    FAULTS[cause](square)
    square.save(tmp_path / "model.glb")
    assert cause in refusal(tmp_path / "model.glb")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "git lfs pull"),
        (b"<!DOCTYPE html>", "not a glTF file"),
        (b"glTF" + struct.pack("<4I", 1, 20, 0, 0), "this is glTF 1"),
        (b"glTF" + struct.pack("<4I", 2, 999, 0, 0), "it has 20 of its 999 bytes"),
        (b'{"asset":\n{,}}', "line 2, column 2: not valid JSON"),
        (b'{"a":' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_model(tmp_path, content, cause):
    (tmp_path / "model.glb").write_bytes(content)
    assert cause in refusal(tmp_path / "model.glb")


def test_the_limit_on_bytes_counts_all_of_a_models_files(square, tmp_path, monkeypatch):
    path = square.as_text(tmp_path / "square.gltf")
    monkeypatch.setattr(reading, "MAX_BYTES", path.stat().st_size + len(square.buffer) - 1)
    assert "with 'square.bin' the model is larger than the limit" in refusal(path)


def places(value):
    """Every list or object in `value`, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@pytest.mark.filterwarnings("error")
def test_any_change_to_a_file_is_either_read_or_refused(square, tmp_path):
    square.animate("rotation", [0, 1], [[0, 0, 0, 1], QUARTER])
    odd = [None, -1, 0, 1, 2, 3, 5126, 2**31, 0.5, 1e29, np.nan, True, "", "VEC4", [], [0], [[]], {}, {"a": 1}]
    chance, path, outcomes = random.Random(0), tmp_path / "model.glb", set()
    for _ in range(400):
        file = gltf.Builder(copy.deepcopy(square.json), square.buffer)
        holder, key = chance.choice(list(places(file.json)))
        holder[key] = chance.choice(odd)
        file.save(path)
        if chance.random() < 0.3:
            square.save(path)
            raw = bytearray(path.read_bytes())
            raw[chance.randrange(-len(square.buffer), 28)] = chance.choice([0, 1, 127, 255])
            path.write_bytes(raw)
        try:
            read = gltf.read(path)
            read.builder().save(tmp_path / "again.glb")
            poses = [read.skinned.rest, *(clip.at([clip.seconds / 2]) for clip in read.skinned.clips.values())]
            assert all(np.isfinite(read.skinned.vertices(pose)).all() for pose in poses)
            outcomes.add("read")
        except GambolError as error:
            assert str(error).startswith(str(path)) and str(error).isprintable()
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}

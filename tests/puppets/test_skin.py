import os
import re
from dataclasses import replace
from functools import cache as remembered
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

import puppets
from puppets.loading.build import species
from puppets.rotations import apply
from puppets.skin import Mesh, cache_path, field, making, skin
from puppets.skin.meshes import edges_of
from puppets.skin.parts import distances, parts_of

BALL = 'joint = [{ name = "a", at = [0, 1, 0] }]\n[[blob]]\njoint = "a"\nat = [0, 1, 0]\nradii = [0.5, 0.5, 0.5]\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, fresh_puppets):
    monkeypatch.setenv("GAMBOL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "p.toml").write_text(text)
        return puppets.load(tmp_path / "p.toml")

    return loaded


@pytest.fixture
def ball(load, monkeypatch):
    monkeypatch.setattr(field, "CELLS", 30_000)
    return load(BALL)


@remembered
def made(name):
    puppet = puppets.load(name)
    return puppet, making.make(puppet)


def volume(vertices, triangles):
    return np.linalg.det(vertices[triangles].astype(float)).sum() / 6


def held_by(puppet, mesh, pattern):
    """For each vertex, the weight of the joints whose names match."""
    chosen = np.array([bool(re.match(pattern, name)) for name in puppet.names])
    return (mesh.weights * chosen[mesh.joints]).sum(axis=1)


def posed(puppet, mesh, **flexions):
    angles = np.zeros((len(puppet.joints), 3))
    for name, flexion in flexions.items():
        angles[puppet.sides(name), 0] = flexion
    pose = puppets.Pose(puppet, puppet.rotations_from(angles), puppet.places[0])
    each = apply(pose.rotations[mesh.joints], mesh.vertices[:, None] - puppet.places[mesh.joints])
    return (mesh.weights[..., None] * (each + pose.positions[mesh.joints])).sum(axis=1)


@pytest.mark.parametrize("name", species())
def test_the_skin_is_closed_faces_outward_and_stands_on_the_ground(name):
    _, mesh = made(name)
    assert (np.bincount(edges_of(mesh.triangles)[1].ravel()) % 2 == 0).all()
    assert len(np.unique(mesh.triangles)) == len(mesh.vertices)
    a, b, c = mesh.vertices[mesh.triangles].swapaxes(0, 1)
    facing = (np.cross(b - a, c - a) * mesh.normals[mesh.triangles].mean(axis=1)).sum(axis=1)
    assert volume(mesh.vertices, mesh.triangles) > 0
    assert -facing[facing < 0].sum() < 1e-3 * facing.sum()
    assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5)
    assert mesh.vertices[:, 1].min() == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize(("name", "most"), [("horse", 20_000), ("human", 10_000), ("dog", 12_000), ("trex", 12_000)])
def test_triangles_stay_within_their_budget(name, most):
    assert most / 2 < len(made(name)[1].triangles) < most


@pytest.mark.parametrize("name", species())
def test_the_skin_is_one_body_that_reaches_the_ends_of_every_blob(name):
    puppet, mesh = made(name)
    edges, _ = edges_of(mesh.triangles)
    pieces, _ = connected_components(coo_matrix((np.ones(len(edges)), edges.T), shape=(len(mesh.vertices),) * 2))
    parts = parts_of(puppet)
    cell = field.cell_for(parts)
    bodies = 2 if name == "lamp" else 1  # its base and its shade are held apart by rods
    assert pieces == bodies + sum(not part.fillet or part.radii.min() < making.THINNEST * cell for part in parts)
    for joint in {part.joint for part in parts}:
        own = [part for part in parts if part.joint == joint]
        assert np.abs(distances(own, mesh.vertices[mesh.joints[:, 0] == joint]).min(axis=1)).min() < cell
    assert_allclose(mesh.vertices.max(axis=0), np.max([p.centre + p.reach for p in parts], axis=0), atol=1.5 * cell)
    assert_allclose(mesh.vertices.min(axis=0), np.min([p.centre - p.reach for p in parts], axis=0), atol=1.5 * cell)


@pytest.mark.parametrize("name", species())
def test_weights_add_up_and_never_mix_limbs(name):
    puppet, mesh = made(name)
    assert_allclose(mesh.weights.sum(axis=1), 1, atol=1e-6)
    assert (mesh.weights >= 0).all()
    assert not mesh.joints[mesh.weights == 0].any()
    chains = [limb.chain for limb in (*puppet.legs, *puppet.arms)]
    assert np.sum([(np.isin(mesh.joints, chain) * mesh.weights).any(axis=1) for chain in chains], axis=0).max() == 1


def test_legs_that_touch_do_not_web(load):
    thick = '[[blob]]\njoint = "left_knee"\nat = [0.088, 0.3, 0]\nradii = [0.1, 0.1, 0.1]\n'
    hand = '[[blob]]\njoint = "left_wrist"\nat = [0.22, 0.94, 0]\nradii = [0.09, 0.04, 0.04]\n'
    puppet = load('based_on = "human"\n' + thick + hand)
    mesh = skin(puppet)
    for one, other in (("left_knee", "right_"), ("left_wrist", "pelvis|spine|left_hip")):
        first, second = (held_by(puppet, mesh, pattern)[mesh.triangles].max(axis=1) > 0 for pattern in (one, other))
        assert first.any()
        assert not (first & second).any()


@pytest.mark.parametrize(
    ("name", "flexions"),
    [
        ("horse", {"neck": 45, "neck_2": 30, "head": -30}),
        ("horse", {"carpus": 120, "hock": 80}),
        ("human", {"knee": 110}),
    ],
)
def test_bending_keeps_the_volume_and_tears_nothing(name, flexions):
    puppet, mesh = made(name)
    moved, edges = posed(puppet, mesh, **flexions), edges_of(mesh.triangles)[0]
    assert volume(moved, mesh.triangles) == pytest.approx(volume(mesh.vertices, mesh.triangles), rel=0.03)
    before, after = (np.linalg.norm(np.subtract(*points[edges.T]), axis=1) for points in (mesh.vertices, moved))
    assert (after - before).max() < 0.1 * puppet.hip_height


def test_a_knee_bends_at_the_knee():
    puppet, mesh = made("human")
    shin, thigh = (held_by(puppet, mesh, f"left_{joint}") for joint in ("knee", "hip"))
    heights = mesh.vertices[(shin > 0.1) & (thigh > 0.1), 1] - puppet.rest.position("left_knee")[1]
    assert -0.07 < heights.min() < 0 < heights.max() < 0.13


def test_a_border_of_colour_is_a_thin_line_where_the_blobs_meet(ball, load):
    mesh = skin(load(BALL + '[[blob]]\njoint = "a"\nat = [0, 1.6, 0]\nradii = [0.5, 0.5, 0.5]\ncolour = "red"'))
    assert_allclose(mesh.colours[mesh.coat == 0] - [1, 0, 0], 0)
    assert_allclose(mesh.colours[mesh.coat == 1] - ball.colour, 0, atol=1e-6)
    border = mesh.triangles[np.ptp(mesh.coat[mesh.triangles], axis=1) > 0]
    assert_allclose(mesh.vertices[border, 1], 1.3, atol=0.01)


def test_melting_does_not_bury_the_eyes():
    puppet, mesh = made("horse")
    parts = parts_of(puppet)
    flesh = field.melt([part for part in parts if part.fillet], field.cell_for(parts))
    for part in (part for part in parts if not part.fillet):
        own = np.isclose(mesh.colours, part.colour).all(axis=1) & (part.distance(*mesh.vertices.T) < 0.01)
        assert flesh.at(mesh.vertices[own]).max() > 0.003


@pytest.mark.parametrize("scale", [0.05, 20])
def test_any_scale_gets_the_same_skin(load, scale):
    mesh, scaled = made("dog")[1], skin(load(f'based_on = "dog"\nscale = {scale}'))
    assert len(scaled.triangles) == pytest.approx(len(mesh.triangles), rel=0.05)
    expected = volume(mesh.vertices, mesh.triangles) * scale**3
    assert volume(scaled.vertices, scaled.triangles) == pytest.approx(expected, rel=0.005)


def test_a_blob_too_thin_for_the_grid_survives(ball, load):
    mesh = skin(load(BALL + '[[blob]]\njoint = "a"\nat = [0, 1, 0]\nto = [0, 3, 0]\nradii = [0.001, 0.001]'))
    assert mesh.vertices[:, 1].max() == pytest.approx(3)


def test_puppets_with_nothing_to_melt(ball, load):
    assert skin(replace(ball, blobs=())).triangles.shape == (0, 3)
    assert_allclose(np.linalg.norm(skin(load(BALL + "melt = 0")).vertices - [0, 1, 0], axis=1), 0.5, atol=1e-6)


def assert_same(one, other):
    for name, array in vars(one).items():
        assert_array_equal(array, getattr(other, name), strict=True)


def test_meshing_is_deterministic_and_done_once(monkeypatch):
    dog, mesh = made("dog")
    assert_same(skin(dog), mesh)
    monkeypatch.delattr(making, "make")
    assert_same(skin(puppets.load("dog")), mesh)


def test_the_cache_follows_content_but_not_the_name(ball, load):
    changed = [load(BALL + "melt = 2"), load(BALL + "colour = 'red'"), load("colour = 'red'\n" + BALL)]
    paths = {cache_path(puppet) for puppet in (ball, replace(ball, name="other"), *changed)}
    assert len(paths) == 4


@pytest.mark.parametrize(
    "damage", [lambda raw: b"", lambda raw: raw[: len(raw) // 2], lambda raw: raw[:900] + b"damage" + raw[906:]]
)
def test_a_damaged_cache_is_made_again(ball, damage):
    mesh, path = skin(ball), cache_path(ball)
    path.write_bytes(damage(path.read_bytes()))
    assert_same(skin(ball), mesh)
    assert_same(Mesh(**np.load(path)), mesh)


def test_an_unwritable_cache_is_no_error(ball, folder):
    folder.write_text("a file where the folder should be")
    assert len(skin(ball).triangles)


def test_the_cache_stays_small_and_leaves_other_files_alone(ball, folder, monkeypatch):
    monkeypatch.setattr("puppets.skin.KEPT", 2)
    folder.mkdir()
    (folder / "skin-mine.npz").touch()
    for shade in range(4):
        skin(replace(ball, colour=(shade / 4, 0, 0)))
    assert len(list(folder.iterdir())) == 3
    assert (folder / "skin-mine.npz").exists()


def test_a_full_cache_keeps_what_was_used_last(ball, folder, monkeypatch):
    monkeypatch.setattr("puppets.skin.KEPT", 2)
    used, idle, new = (replace(ball, colour=(shade / 4, 0, 0)) for shade in range(3))
    for age, puppet in enumerate((used, idle)):
        skin(puppet)
        os.utime(cache_path(puppet), (age, age))
    skin(replace(used))
    skin(new)
    assert set(folder.iterdir()) == {cache_path(used), cache_path(new)}


def test_the_example_in_the_docs_works():
    page = (Path(__file__).parents[2] / "docs" / "puppets.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names)
    assert_same(names["mesh"], made("horse")[1])

"""Herds on both screens."""

from dataclasses import replace

import numpy as np
import pytest
from staging import actor, show

import puppets
from gambol.model.herd_state import HerdState
from gambol.scene.draw_list import draw_list
from gambol.scene.look import Look
from gambol.scene.panes import looking
from gambol.screens import picture
from gambol.screens.gl import detail
from gambol.screens.page import bridge
from gambol.screens.page.scene import PageScene, Progress
from gambol.screens.player import Player
from gambol.screens.rig import CameraRig
from gambol.stage.sources import open_source
from puppets.skin import skin

SIZE = (240, 135)


def drawn(renderer, snapshot, eye, target, look):
    renderer.begin(SIZE, (1, 1, 1))
    pane = looking(eye, target, [0, 1, 0], 30, (0, 0, *SIZE))
    renderer.draw(draw_list(snapshot, look, pane.eye, pane.middle), [pane])
    renderer.finish()
    return renderer.read().astype(int)


def test_a_member_is_drawn_as_a_puppet_of_its_size_and_colours_would_be(renderer, tmp_path):
    rest = 'count = 1\nspeed = 3\nsize = 0.6\ncolour = "red"\ncolours = { trousers = "blue" }\nat = [900, 900]'
    now = show(tmp_path, actor("h", "human", rest)).at(0.4)
    root, look = now.actor(0).pose.root, Look("blobs", paper=(1, 1, 1))
    many, one = (
        drawn(renderer, each, root + np.array([3, 0, 0]), root, look)
        for each in (now, replace(now, figures=(now.actor(0),), herds=()))
    )
    assert (many[..., 2] > many[..., 0] + 80).sum() > 100
    assert (np.abs(many - one).max(axis=-1) > 70).sum() < 0.05 * (one < 250).any(axis=-1).sum()


@pytest.mark.parametrize("body", ["skin", "skeleton"])
def test_a_show_of_a_herd_alone_has_its_herd_and_its_obstacles_in_the_picture(renderer, tmp_path, body):
    text = "obstacle = [{ at = [0, 0], radius = 1 }]\n" + actor("h", "dog", 'count = 20\ncolour = "magenta"')
    player = Player(show(tmp_path, text))
    pictures = []
    for setting in (player.snapshot.setting, replace(player.snapshot.setting, obstacles=())):
        player.snapshot, player.skeleton = replace(player.snapshot, setting=setting), body == "skeleton"
        picture.paint(renderer, SIZE, player, CameraRig(), Look())
        pictures.append(renderer.read().astype(int))
    assert (pictures[0][..., 0] > pictures[0][..., 1] + 60).sum() > 60
    assert (np.abs(pictures[0] - pictures[1]).max(axis=-1) > 30).sum() > 200


@pytest.mark.parametrize(
    ("top", "rest", "overlap"),
    [
        ("", "speed = 0\ngraze = { neck = 70, head = -52 }", 0.93),
        ('cue = [{ at = 0, actor = "h", speed = 4, turn = 40 }]\n', "speed = 1.5", 0.65),
        ("ground = { slope = 12 }\n", 'speed = 1.2\nstyle = "tired"', 0.7),
    ],
    ids=["grazing", "changing gait in a turn", "tired uphill"],
)
def test_members_read_from_their_strides_look_like_posed_ones(renderer, tmp_path, monkeypatch, top, rest, overlap):
    """A steady stride lacks the bend into a turn and the reach uphill, so those overlap less."""
    stage = show(tmp_path, top + actor("h", "horse", f"count = 6\nvariety = 0\nlife = 0\n{rest}"))
    now, look = stage.at(1.1), Look(paper=(1, 1, 1))
    middle = now.herds[0].places.mean(axis=0)
    posed = drawn(renderer, now, middle + np.array([16, 5, 3]), middle, look)
    monkeypatch.setattr(renderer._herds, "_posed", 0)
    monkeypatch.setattr(HerdState, "posed", None)
    read = drawn(renderer, now, middle + np.array([16, 5, 3]), middle, look)
    posed, read = ((each < 250).any(axis=-1) for each in (posed, read))
    assert (posed & read).sum() > overlap * (posed | read).sum()


def test_a_tree_in_the_way_fades_and_others_stay_solid(renderer, tmp_path):
    trees = 'obstacle = [{ at = [9, 9] }, { kind = "tree", at = [3, -5] }, { kind = "tree", at = [-6, 0] }]\n'
    now = show(tmp_path, trees + actor("h", "human", 'count = 1\ncolour = "magenta"')).at(0)
    root, look = now.actor(0).pose.root, Look(paper=(1, 1, 1))
    bare = replace(now, setting=replace(now.setting, obstacles=()))

    def shirt(snapshot):
        pixels = drawn(renderer, snapshot, root + 2 * ([-6, 5.3, 0] - root), root, look)
        return (pixels[..., 0] > pixels[..., 1] + 40).sum()

    assert shirt(now) > 0.7 * shirt(bare) > 10
    behind = drawn(renderer, now, [3, 5.3, 15], [3, 5.3, 0], look)[SIZE[1] // 2, SIZE[0] // 2]
    assert behind[1] > behind[2] + 30 and behind.max() < 170


def test_what_is_out_of_sight_is_left_out_and_the_rest_keeps_to_a_budget():
    pane = looking([0, 0, 0], [0, 0, 10], [0, 1, 0], 90, (0, 0, 500, 500))
    middles = np.array([[0, 0, 50], [0, 0, -5], [30, 0, 10], [10.5, 0, 10], [0, 0, 5.0]])
    rows, pixels = detail.in_view(pane, middles, np.ones(5))
    assert rows.tolist() == [4, 3, 0] and np.allclose(pixels, [100, 50, 10])
    assert detail.in_view(pane, middles, np.ones(5), sight=40)[0].tolist() == [4, 3]
    crowd = np.geomspace(500, 5, 300)
    free, mean = (np.take(detail.TRIANGLES, detail.levels(crowd, budget)) for budget in (1e9, 20_000))
    assert free[0] > 40 * free[-1] and mean.sum() <= 20_000 + 300 * detail.TRIANGLES[-1] < free.sum()


@pytest.mark.parametrize("name", ["horse", "human"])
def test_the_simplest_mesh_still_has_every_leg(name):
    puppet = puppets.load(name)
    mesh = detail.simplified(skin(puppet), detail.TRIANGLES[-1])
    assert len(mesh.triangles) < 1.5 * detail.TRIANGLES[-1]
    for leg in puppet.legs:
        assert np.linalg.norm(mesh.vertices - puppet.places[leg.toe], axis=1).min() < 0.25 * puppet.hip_height


@pytest.mark.parametrize(("count", "told"), [(3, False), (60, True)])
def test_the_page_says_when_it_cannot_carry_them_all(count, told):
    player = Player(open_source("horse", count=count))
    notice = PageScene(bridge.Canvas()).picture(player, Progress())["readout"]["busy"]
    assert ("of 60" in notice and "--screen window" in notice) if told else not notice

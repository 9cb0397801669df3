import base64
import json
from dataclasses import replace

import numpy as np
import pytest

from gambol.scene.look import Look
from gambol.screens.page import bridge, room
from gambol.screens.page.callouts import callouts
from gambol.screens.page.scene import PageScene
from gambol.screens.player import Player
from gambol.stage.sources import open_source
from puppets.solids import solids


@pytest.fixture
def canvas():
    with bridge.canvas() as canvas:
        yield canvas


def sent(picture, attribute):
    """The rows of `attribute` for each group, by the kind of its objects or the name of its mesh."""
    return [
        (group.split()[-1], np.frombuffer(base64.b64decode(packed), "<f4").reshape(-1, width))
        for group, name, width, packed in picture["values"]
        if name == attribute and packed
    ]


def moved(figure, by):
    reins = None if figure.reins is None else figure.reins + by
    return replace(figure, pose=replace(figure.pose, root=figure.pose.root + by), reins=reins)


def test_after_an_hours_gallop_the_picture_is_the_same(canvas):
    player = Player(open_source("horsewalk"))
    scene = PageScene(canvas)

    def after(metres):
        by, now, view = np.array([0, 0, metres]), player.snapshot, player.view
        player.snapshot = replace(now, figures=tuple(moved(figure, by) for figure in now.figures))
        player.view = replace(view, eye=view.eye + by, target=view.target + by)
        picture = scene.picture(player, 1.5, bridge.Progress())
        return sent(picture, "pos") + sent(picture, "frames")

    near, far = after(40.0), after(17 * 3600.0)  # by the first, the walls have begun to give way
    assert {kind for kind, _ in near} == {"ellipsoid", "cylinder", "tack", "floor", "walls"}
    for (_, here), (_, there) in zip(near, far, strict=True):
        assert there == pytest.approx(here, abs=1e-4)


@pytest.mark.parametrize("what", ["horsewalk", "compare"])
def test_no_actor_nears_a_wall(what):
    first, middle = open_source(what).at(0), np.zeros(2)
    for travel in np.linspace(0, 25, 26):
        # All go on together but the last, who is left behind.
        figures = (*(moved(figure, np.array([travel, 0, -travel])) for figure in first.figures[:-1]), first.figures[-1])
        middle, (low, high) = room.wall_bounds(replace(first, figures=figures), figures[0].pose.root, middle)
        places = np.concatenate([figure.pose.positions[:, ::2] for figure in figures])
        assert (places - low).min() > 5 < (high - places).min()


def test_the_reins_pass_outside_the_neck(canvas):
    player = Player(open_source("horsewalk"))
    horse, rider = player.snapshot.figures
    picture = PageScene(canvas).picture(player, 1.5, bridge.Progress())
    rods = next(rows for kind, rows in sent(picture, "pos") if kind == "cylinder")
    starts = rods[-16:].reshape(2, 8, 3)
    assert starts[:, 0] == pytest.approx(rider.reins[:, 0], abs=1e-4)
    assert solids(horse.pose).distance(starts[:, 1:].reshape(-1, 3)).min() > -0.002


def test_the_page_wears_the_saddle_and_bridle_of_the_draw_list(canvas):
    player = Player(open_source("horsewalk"))
    picture = PageScene(canvas).picture(player, 1.5, bridge.Progress())
    rest, bones, frames = (dict(sent(picture, name))["tack"] for name in ("rest", "bone", "frames"))
    frames = frames.reshape(-1, 4, 3)[bones.astype(int).ravel()]
    worn = np.einsum("vi,vij->vj", rest, frames[:, :3]) + frames[:, 3]
    horse = player.draw_list(Look("blobs")).bodies[0]
    assert len(worn) == len(horse.harness.vertices) > 0
    assert solids(horse.figure.pose).distance(worn).max() < 0.13  # the cantle stands highest
    assert np.linalg.norm(worn - horse.figure.pose.position("muzzle"), axis=1).min() < 0.2


def test_a_moving_page_is_not_sent_the_tack_again(canvas):
    player, scene, progress = Player(open_source("horsewalk")), PageScene(canvas), bridge.Progress()
    scene.picture(player, 1.5, progress)
    player.advance(0.1)
    assert len(json.dumps(scene.picture(player, 1.5, progress))) < 23_000


def test_a_paused_page_is_sent_nothing(canvas):
    player, scene, progress = Player(open_source("herd", count=3)), PageScene(canvas), bridge.Progress()
    assert scene.picture(player, 1.5, progress)["values"]
    assert not scene.picture(player, 1.5, progress)["values"]


@pytest.mark.parametrize("what", ["compare", "rear"])
def test_every_toggle_and_camera_gives_a_finite_picture(canvas, what):
    player = Player(open_source(what))
    scene = PageScene(canvas)
    for key in "tlhkcckccc":
        player.press(key)
        for _ in range(3):
            player.advance(0.1)
        picture = scene.picture(player, 1.5, bridge.Progress())
        json.dumps(picture, allow_nan=False)
        assert all(np.isfinite(rows).all() for name in ("pos", "axis", "up", "size") for _, rows in sent(picture, name))


def test_the_nearer_joints_are_named_where_they_are():
    player = Player(open_source("horse"))
    named = {name: (x, y) for name, x, y, _ in callouts(player.draw_list(Look("skeleton")).labels, player.view, 16 / 9)}
    assert "right_hock" in named and "left_hock" not in named
    assert 0 < named["right_hock"][0] < 0.5 < named["head"][0] < 1
    assert 0 < named["head"][1] < named["right_hock"][1] < 1


def test_a_tree_is_hidden_only_while_it_is_in_the_way(canvas):
    player = Player(open_source("herd", count=1))
    x, z = next(each for each in player.snapshot.setting.obstacles if each.kind == "tree").at
    scene, foot = PageScene(canvas), np.array([x, player.snapshot.ground.height(x, z), z])

    def hidden(side):
        target = foot + np.array([6, 0, 0])
        player.view = replace(player.view, eye=target + np.array([12 * side, 11, 0]), target=target)
        return -sum(rows.sum() for _, rows in sent(scene.picture(player, 1.5, bridge.Progress()), "visible"))

    assert hidden(1) < hidden(-1) > hidden(1)

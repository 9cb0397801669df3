import json
from dataclasses import replace

import numpy as np
import pytest

from gambol.screens.page import bridge, room, wire
from gambol.screens.page.scene import PageScene, Progress
from gambol.screens.player import Player
from gambol.stage.sources import open_source
from puppets.solids import solids


@pytest.fixture
def scene():
    yield PageScene(bridge.Canvas())


def arrays(data):
    """Every array in a picture, or in a part of one."""
    if isinstance(data, dict | list | tuple):
        return [array for each in (data.values() if isinstance(data, dict) else data) for array in arrays(each)]
    return [data] if isinstance(data, np.ndarray) else []


def moved(figure, by):
    reins = None if figure.reins is None else figure.reins + by
    return replace(figure, pose=replace(figure.pose, root=figure.pose.root + by), reins=reins)


def test_after_an_hours_gallop_the_picture_is_the_same_but_for_its_origin(scene):
    player = Player(open_source("horsewalk"))

    def after(metres):
        now = player.snapshot
        player.snapshot = replace(now, figures=tuple(moved(figure, np.array([0, 0, metres])) for figure in now.figures))
        player.camera.cut()
        player.camera.update(player.snapshot, 0)
        return scene.picture(player, Progress())

    near, far = after(40.0), after(17 * 3600.0)  # by the first, the walls have begun to give way
    assert far["lanes"][0]["origin"][2] - near["lanes"][0]["origin"][2] == pytest.approx(17 * 3600)
    assert len(arrays(near["lanes"])) > 10
    for here, there in zip(arrays(near), arrays(far), strict=True):
        assert there == pytest.approx(here, abs=1e-4)


def test_no_actor_nears_a_wall():
    first, middle = open_source("horsewalk").at(0), np.zeros(2)
    for travel in np.linspace(0, 25, 26):
        # All go on together but the last, who is left behind.
        figures = (*(moved(figure, np.array([travel, 0, -travel])) for figure in first.figures[:-1]), first.figures[-1])
        middle, (low, high) = room.wall_bounds(replace(first, figures=figures), figures[0].pose.root, middle)
        places = np.concatenate([figure.pose.positions[:, ::2] for figure in figures])
        assert (places - low).min() > 5 < (high - places).min()


def test_the_reins_pass_outside_the_neck(scene):
    player = Player(open_source("horsewalk"))
    horse, rider = player.snapshot.figures
    (lane,) = scene.picture(player, Progress())["lanes"]
    starts = lane["rods"].reshape(-1, 11)[-28:, :3].reshape(2, 14, 3) + lane["origin"]
    assert starts[:, 0] == pytest.approx(rider.reins[:, 0], abs=1e-4)
    assert solids(horse.pose).distance(starts[:, 1:].reshape(-1, 3)).min() > -0.002


def test_a_moving_page_is_sent_bodies_and_tack_only_once(scene):
    player, progress = Player(open_source("horsewalk")), Progress()
    scene.picture(player, progress)
    player.advance(0.1)
    picture = scene.picture(player, progress)
    assert picture["stock"] == {"cmds": [], "parts": {}, "drop": []}
    assert len(wire.dumps(picture["lanes"])) < 8000


def test_a_paused_page_is_sent_nothing(scene):
    player, progress, sender = Player(open_source("herd", count=3)), Progress(), wire.Sender()
    sent = [list(json.loads(sender.changes(scene.picture(player, progress)))) for _ in range(3)]
    assert "lanes" in sent[0] and sent[1:] == [["stock"], []]


def test_a_page_is_told_to_forget_the_parts_of_a_show_that_is_gone(scene):
    progress, held = Progress(), set()
    for what in ("horsewalk", ["dog", "human"], "horsewalk"):
        player = Player(open_source(what))
        stock = scene.picture(player, progress)["stock"]
        held = (held - set(stock["drop"])) | stock["parts"].keys()
        assert held == scene.picture(player, Progress())["stock"]["parts"].keys()


@pytest.mark.parametrize("what", ["compare", "rear"])
def test_every_toggle_and_camera_gives_a_finite_picture(scene, what):
    player = Player(open_source(what))
    for key in "tlhkcckccc":
        player.press(key)
        for _ in range(3):
            player.advance(0.1)
        picture = scene.picture(player, Progress())
        json.loads(wire.dumps(picture), parse_constant=pytest.fail)
        assert all(np.isfinite(array).all() for array in arrays(picture))


def test_each_line_of_the_help_has_its_keys(scene):
    player = Player(open_source("dog"))
    player.press("h")
    lines = json.loads(wire.dumps(scene.picture(player, Progress())))["readout"]["help"]
    assert {"caps": ["Space"], "does": "pause, resume"} in lines

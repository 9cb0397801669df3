import threading
import time
from pathlib import Path

import pytest

import puppets
from gambol.screens.page import bridge
from gambol.screens.page.scene import PageScene, Progress
from gambol.screens.player import Player
from gambol.stage import reloading
from gambol.stage.reloading import Reloading
from gambol.stage.sources import open_source

SHOW = 'actor = [{ name = "a", puppet = "pup.toml", speed = 1 }%s]\n'
NOD = 'puppet = "dog"\nkey = [{ at = 0.0 }, { at = 1.0, bend = { neck = %d } }]'


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reloading, "POLL", 0.002)
    Path("base.toml").write_text('based_on = "dog"\ngaits = "steps.toml"')
    Path("steps.toml").write_text('based_on = "dog"')
    Path("pup.toml").write_text('based_on = "base.toml"')


def watching(what):
    return Player(Reloading(lambda: open_source(what)))


def until(player, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, player.notice
        player.advance(0.0)
        time.sleep(0.02)


def height(player):
    return round(player.figure.pose.puppet.hip_height / puppets.load("dog").hip_height, 6)


def test_a_fault_stays_in_the_scene_while_the_old_puppet_plays_on():
    player = watching("pup.toml")
    Path("base.toml").write_text('based_on = "dog"\nscael = 2')
    until(player, lambda: "base.toml, line 2" in player.notice)
    for _ in range(6):
        player.advance(1.0)
    assert "did you mean 'scale'" in player.readout().notice and player.snapshot.time > 0.5

    Path("draft").write_text('based_on = "dog"\nscale = 2')
    Path("draft").replace("base.toml")  # as many editors save
    until(player, lambda: height(player) == 2)
    assert player.notice == ""


def test_a_file_that_is_missing_is_waited_for():
    player = watching("pup.toml")
    Path("pup.toml").write_text('based_on = "later.toml"')
    until(player, lambda: "later.toml: cannot be read" in player.notice)
    Path("later.toml").write_text('based_on = "dog"\nscale = 3')
    until(player, lambda: height(player) == 3)


def test_the_gait_table_is_watched_and_the_pace_asked_for_is_kept():
    player = watching("pup.toml")
    player.press("2")
    Path("steps.toml").write_text('based_on = "dgo"')
    until(player, lambda: "steps.toml, line 1" in player.notice)
    Path("steps.toml").write_text('based_on = "dog"')
    until(player, lambda: not player.notice)
    assert player.source.at(5.0).figures[0].gait == "trot"


def test_a_paused_move_stays_at_its_moment():
    Path("nod.toml").write_text(NOD % 10)
    player = watching("nod.toml")
    for _ in range(10):
        player.advance(0.1)
    player.press("space")
    Path("nod.toml").write_text(NOD % 40)
    until(player, lambda: player.figure.pose.angle("neck") == pytest.approx(40, abs=0.1))
    assert player.paused and player.snapshot.time == pytest.approx(1)


def test_the_page_follows_a_new_cast_and_ground_and_reuses_its_objects():
    texts = [SHOW % "", SHOW % ', { name = "b", puppet = "human", at = [2, 0] }' + 'ground = "steps"']
    Path("show.toml").write_text(texts[1])
    player, counts = watching("show.toml"), []
    player.press("tab")
    scene = PageScene(bridge.Canvas())
    scene.picture(player, Progress())
    for actors in (1, 2, 1):
        Path("show.toml").write_text(texts[actors - 1])
        until(player, lambda actors=actors: len(player.snapshot.figures) == actors)
        counts.append(len(scene.picture(player, Progress())["stock"]["cmds"]))
    assert counts[0] == counts[2]


def test_a_slow_or_crashing_maker_holds_nothing_up_and_a_save_meanwhile_is_not_lost():
    go, calls = threading.Event(), []

    def make():
        calls.append(open_source("pup.toml"))
        if len(calls) == 2:
            go.wait(60)
            raise ZeroDivisionError
        return calls[-1]

    player = Player(Reloading(make))
    Path("pup.toml").write_text('based_on = "base.toml"\nscale = 2')
    until(player, lambda: len(calls) == 2 and player.busy == "Reloading…")
    Path("pup.toml").write_text('based_on = "base.toml"\nscale = 4.0')
    go.set()
    until(player, lambda: height(player) == 4)
    assert len(calls) == 3

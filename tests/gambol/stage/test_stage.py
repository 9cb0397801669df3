from functools import cache

import numpy as np
import pytest
from staging import actor, pair, record, show

from gambol.model.commands import Command
from gambol.stage.sources import open_source
from gambol.stage.stage import live
from puppets import GambolError


@cache
def horsewalk():
    """From the halt before the rear until the rider is up again."""
    return record(open_source("horsewalk"), 11.5, 20, start=14)


def test_horsewalk_tells_its_story():
    horse, rider = horsewalk()
    assert rider.story == ["riding", "falling", "lying", "rising", "stand"]
    assert [doing for doing in horse.story if doing != "stand"] == ["walk", "rear", "walk"]
    assert 15 < 14 + rider.first("falling") / 20 < 17
    assert rider.during("lying").pose.positions[..., 1].max() < 0.5


def test_in_horsewalk_no_blob_enters_the_ground_and_no_hoof_slides():
    horse, rider = horsewalk()
    assert horse.sink < 0.005 and horse.slide < 0.005
    assert rider.sink < 0.015


def test_the_rider_has_no_jump_in_place_or_velocity_at_the_throw(tmp_path):
    rider = record(pair(tmp_path, cues=[(0, "mare", 'do = "rear"')]), 0.1, 480, start=1.1)[1]
    frame = rider.first("falling")
    speeds = np.diff(rider.pose.centre_of_mass, axis=0) * 480
    assert np.linalg.norm(speeds[frame]) > 0.5
    assert np.linalg.norm(speeds[frame + 1] - speeds[frame - 2]) < 0.05 * np.linalg.norm(speeds[frame])
    assert rider.accelerations[frame - 2 : frame + 1].max() / 480 < 0.25  # m/s, in any joint


def test_a_show_is_the_same_at_30_and_240_frames_a_second_and_after_a_restart(tmp_path):
    cues = [(0.1, "mare", "speed = 4\nturn = 40"), (0.2, "rider", 'do = "shove"'), (0.41, "rider", 'do = "fall"')]
    stage = pair(tmp_path, 2, cues, ground='"hills"')
    fast = record(stage, 1.5, 240)
    stage.restart()
    for slow, quick in zip(record(stage, 1.5, 30), fast, strict=True):
        assert np.abs(slow.pose.positions - quick.pose.positions[::8]).max() < 1e-9
    assert fast[1].story == ["riding", "falling"]


def test_a_repeated_cue_takes_its_colours_in_turn(tmp_path):
    stage = show(tmp_path, actor("a", "dog"), [(0.1, "a", 'every = 0.2\ncolour = ["#ff0000", "#0000ff"]')])
    assert [stage.at(time).figures[0].colour for time in (0.2, 0.4, 0.6)] == [(1, 0, 0), (0, 0, 1), (1, 0, 0)]


def test_a_users_order_takes_an_actor_off_its_cues(tmp_path):
    stage = show(tmp_path, actor("a", "dog", "speed = 1"), [(0.2, "a", "speed = 0")])
    stage.send(Command("a", speed=2, by_user=True))
    assert stage.at(3).figures[0].speed == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (Command("mar", speed=1), "mare"),
        (Command("mare", speed=99, colour=(1, 0, 0)), "17"),
        (Command("mare", do="attach", to="rider"), "cycle"),
        (Command("mare", gait_number=9), "no gait 9"),
        (Command("mare", do="shove", strength=float("nan"), colour=(1, 0, 0)), "strength"),
        (Command("mare", tone={"nek": 0}, colour=(1, 0, 0)), "neck"),
    ],
)
def test_an_order_that_is_refused_changes_nothing(tmp_path, command, words):
    stage = pair(tmp_path)
    with pytest.raises(GambolError, match=words):
        stage.send(command)
    assert stage.at(0.05).figures[0].colour == stage.show.roles[0].colour


def test_time_does_not_go_back(tmp_path):
    stage = pair(tmp_path)
    stage.at(0.2)
    with pytest.raises(GambolError, match="cannot go back"):
        stage.at(0.1)


def test_compare_has_four_species_at_one_speed_or_one_froude_number():
    figures = open_source("compare", speed=2).at(0).figures
    assert {figure.pose.puppet.name: figure.speed for figure in figures} == pytest.approx(
        dict.fromkeys(("horse", "human", "dog", "trex"), 2)
    )
    for figure in open_source("compare", froude=0.2).at(0).figures:
        assert figure.speed**2 / (9.81 * figure.pose.puppet.hip_height) == pytest.approx(0.2)


def test_what_is_attached_and_detached_keeps_its_place(tmp_path):
    cues = [(0.2, "b", 'do = "attach"\nto = "a"'), (0.3, "a", "speed = 1"), (1.5, "b", 'do = "detach"')]
    carrier, dog = record(show(tmp_path, actor("a", "trex") + actor("b", "dog", "at = [2, 0]"), cues), 2.5, 30)
    steps = np.linalg.norm(np.diff(dog.pose.positions, axis=0), axis=-1).max(1)
    assert dog.story == ["stand", "riding", "dismounting", "stand"]
    assert steps[:8].max() < 0.005 and steps.max() < 0.06
    assert dog.pose.root[45, 2] - dog.pose.root[0, 2] > 0.1 and carrier.story[-1] == "walk"


def test_a_screen_has_the_gaits_of_its_cues_baked_before_it_plays(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMBOL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "man.toml").write_text('based_on = "human"\n')
    (tmp_path / "show.toml").write_text(
        'actor = [{ name = "a", puppet = "man.toml", speed = 1.8 }]\ncue = [{ at = 0.1, actor = "a", speed = 3 }]'
    )
    stage = live(open_source(str(tmp_path / "show.toml")))
    monkeypatch.delattr("gaits.bake.bake")
    assert stage.at(2.5).figures[0].gait == "run"

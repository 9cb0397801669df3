"""`life`, height maps and the ground's forces, as commands and shows give them."""

import json

import numpy as np
import pytest
from command_line import refusal, succeeds
from PIL import Image
from staging import actor, show

from gambol.scene import rods
from gambol.scene.look import Look
from gambol.screens.player import Player
from gambol.stage.sources import open_source

LEGS = ("left_hind", "left_fore", "right_hind", "right_fore")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def exported(*words):
    succeeds("export", *words, "-o", "out.csv")
    return np.genfromtxt("out.csv", delimiter=",", names=True)


def test_life_varies_the_strides_the_same_way_each_time_and_a_loop_ignores_it():
    def spread(table):
        return np.diff(np.flatnonzero(np.diff(table["left_hind_contact"]) > 0)).std()

    words = "horse", "--speed", 1.5, "--seconds", 9, "--fps", 120
    lively = exported(*words, "--life", 1)
    assert spread(exported(*words, "--life", 0)) <= 0.5 < 1 < spread(lively)
    assert np.array_equal(lively, exported(*words, "--life", 1))
    assert np.array_equal(exported("horse", "--loop", "--life", 1), exported("horse", "--loop"))
    assert "--life" in refusal("export", "horse", "--life", 2, "-o", "out.csv")


def test_two_lively_actors_do_not_fidget_alike(tmp_path):
    text = actor("a", "horse", "life = 1") + actor("b", "horse", "life = 1\nat = [3, 0]")
    first, second = show(tmp_path, text).at(5).figures
    assert np.abs(first.pose.angles - second.pose.angles).max() > 2


@pytest.mark.parametrize("more", [(), ("--heading", 90)], ids=["steady", "staged"])
def test_the_csv_s_forces_bear_the_weight_and_only_on_feet_that_are_down(more):
    table = exported("horse", "--gait", "trot", "--seconds", 7, *more)
    assert sum(table[f"{leg}_force_y"].mean() for leg in LEGS) == pytest.approx(1, abs=0.02)
    assert not any(table[f"{leg}_force_y"][table[f"{leg}_contact"] == 0].any() for leg in LEGS)
    along, across = ("x", "z") if more else ("z", "x")
    assert np.ptp(table[f"left_fore_force_{along}"]) > max(np.ptp(table[f"left_fore_force_{across}"]), 0.1)


def test_a_force_that_is_not_known_is_not_made_up():
    table = exported("horsewalk", "--seconds", 16.2, "--fps", 5)[-1]
    assert np.isnan(table["left_hind_force_y"]) and table["left_fore_force_y"] == 0


def test_a_key_shows_an_arrow_on_each_loaded_foot_and_the_centre_of_mass():
    player = Player(open_source("horse", gait="trot"))
    player.advance(0.1)
    player.press("o")
    drawn, figure = np.concatenate(player.draw_list(Look()).rods), player.figure
    pushes, weight = (drawn[(drawn[:, 8:11] == colour).all(axis=1)] for colour in (rods.PUSH, rods.WEIGHT))
    arrows = pushes[pushes[:, 7] == 0, 4:7] - pushes[pushes[:, 7] > 0, :3]
    assert arrows / rods.ARROW / figure.pose.puppet.hip_height == pytest.approx(figure.forces[list(figure.contacts)])
    assert len(arrows) == 2 and weight[-1, :3] == pytest.approx(figure.pose.centre_of_mass)
    player.press("o")
    assert player.draw_list(Look()).bodies


def test_an_actor_walks_up_a_height_map(tmp_path):
    Image.fromarray(np.linspace(65535, 0, 64).astype(np.uint16)[:, None].repeat(64, 1)).save("ramp.png")
    text = 'ground = { image = "ramp.png", size = 20, height = 2 }\n' + actor("a", "human", "speed = 1.3")
    now = show(tmp_path, text).at(3).figures[0]
    toe = now.pose.position(f"{now.pose.puppet.legs[now.contacts.index(True)].name}_toe")
    assert toe[1] == pytest.approx(1 + toe[2] / 10, abs=0.03) and toe[2] > 3
    assert json.loads(succeeds("info", "show.toml", "--json"))["ground"] == "height map"
    assert "input file" in refusal("film", "show.toml", "-o", "ramp.png")


@pytest.mark.parametrize(
    ("ground", "cause"),
    [
        ('{ image = "none.png", size = 20, height = 2 }', "none.png"),
        ('{ image = "show.toml", size = 20, height = 2 }', "not an image"),
        ('{ image = "none.png" }', "'size' and 'height'"),
        ("{ slope = 3, size = 20 }", "'slope' alone"),
    ],
)
def test_a_faulty_ground_is_named(tmp_path, ground, cause):
    (tmp_path / "show.toml").write_text(f"ground = {ground}\n" + actor("a", "human"))
    line = refusal("info", "show.toml")
    assert "show.toml" in line and "ground" in line and cause in line

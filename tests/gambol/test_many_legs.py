"""What lies outside the gait engine, on a six-legged body and an eight-legged one."""

import csv

import numpy as np
import pytest
from command_line import refusal, succeeds
from random_bodies import random_body
from staging import actor, record, show, until

import gaits
import puppets
from gambol.scene import keys
from gambol.scene.readout import read
from gambol.screens.controls import controls
from gambol.screens.lab.bench import Bench
from gambol.screens.player import Player
from gambol.stage.sources import open_source
from puppets import GambolError
from puppets.solids import clearance

PAIRS = {6: ["fore", "middle", "hind"], 8: ["1", "2", "3", "4"]}


@pytest.fixture(scope="module", params=[(3, 3, False), (2, 4, True)], ids=["six upright", "eight sprawled"])
def path(request, tmp_path_factory):
    return random_body(tmp_path_factory.mktemp("body"), *request.param)


@pytest.fixture(scope="module")
def body(path):
    return puppets.load(path)


def one_stride(body, style):
    stride = gaits.stride(body, gait="walk", style=style)
    return stride.at(np.arange(48) / 48 * stride.seconds)


def raised(body, style):
    """The legs that step at least a tenth of their length higher than they naturally do."""
    tops = [one_stride(body, each).pose.positions[..., 1].max(axis=0) for each in (None, style)]
    return {leg.name for leg in body.legs if (tops[1] - tops[0])[leg.toe] > 0.1 * body.leg_length}


def both(*pairs):
    return {f"{side}_{pair}" for side in ("left", "right") for pair in pairs}


def test_a_style_finds_legs_by_their_places_or_their_own_names(body, tmp_path):
    fore, *middle, hind = PAIRS[len(body.legs)]
    tables = {"fore": both(fore), "middle": both(*middle), "right_hind": {f"right_{hind}"}}
    tables |= {f"left_{middle[-1]}": {f"left_{middle[-1]}"}, f"pair_{middle[0]}": both(middle[0])}
    for table, legs in tables.items():
        (tmp_path / "high.toml").write_text(f"blend = {{ lame = 0.1 }}\n[{table}]\nstep_height = 25\n")
        style = gaits.styles.load(tmp_path / "high.toml")
        assert raised(body, style) == legs
        (tmp_path / "saved.toml").write_text(gaits.styles.dumps(style))
        assert gaits.styles.load(tmp_path / "saved.toml") == style


def test_a_style_for_a_leg_that_it_lacks_is_refused(body):
    with pytest.raises(GambolError, match="unknown leg 'left_9'"):
        gaits.stride(body, style=gaits.Style({("left_9", "stance"): 0.8}))


def test_every_shipped_style_changes_its_walk_and_keeps_it_above_the_ground(body):
    natural = one_stride(body, None).pose
    for name in gaits.styles.names():
        pose = one_stride(body, name).pose
        assert np.abs(pose.positions - natural.positions).max() > 0.004 * body.leg_length, name
        assert clearance(pose, lambda x, z: 0 * x).min() > -0.03 * body.leg_length, name


def test_the_lab_has_a_slider_for_each_pair_and_links_them_to_the_front_one(body):
    bench, pairs = Bench(body), PAIRS[len(body.legs)]
    bench.link("pairs", False)
    rows = bench.rows("step_height")
    assert [row.label for row in rows] == pairs
    bench.set("step_height", 25, rows[0].legs)
    assert raised(body, bench.style) == both(pairs[0])
    bench.link("pairs", True)
    assert raised(body, bench.style) == both(*pairs)


def test_it_falls_and_pushes_itself_up_over_feet_that_stay_put(body, path, tmp_path):
    stage = show(tmp_path, actor("a", path.as_posix()), [(0, "a", 'do = "shove"\nstrength = 1.5\ndirection = 90')])
    rises = until(stage, "a", "rising")
    (track,) = record(stage, stage.actors["a"].action.seconds + 0.2, 20, rises)
    assert track.story == ["rising", "stand"] and track.beyond_limits < 1
    assert track.sink < 0.01 * body.leg_length
    toes = track.pose.positions[:, [leg.toe for leg in body.legs]]
    on_its_feet = track.pose.root[np.abs(toes - toes[-1]).max(axis=(1, 2)) < 0.005, 1]
    assert on_its_feet[0] < 0.8 * on_its_feet[-1] and on_its_feet[-1] > 0.9 * body.places[0, 1]


def test_the_diagram_has_its_legs_in_order_each_with_its_own_colour_and_initials(body, path):
    (lane,) = read(open_source(path, speed=0.3).at(1), 0, "").lanes
    rows = [(side, pair) for side in ("left", "right") for pair in PAIRS[len(body.legs)]]
    assert [track.label for track in lane.tracks] == [f"{side} {pair}" for side, pair in rows]
    assert [track.short for track in lane.tracks] == [(side[0] + pair[0]).upper() for side, pair in rows]
    assert len({track.colour for track in lane.tracks}) == len(rows) and all(track.stances for track in lane.tracks)


def test_what_it_cannot_do_is_refused_and_not_offered(path, tmp_path):
    assert "does not fit" in refusal("export", "rear", "--on", path, "-o", tmp_path / "rear.bvh")
    offered = str(controls(Player(open_source(path), keys.PAGE)))
    assert "'Jump'" in offered and not any(f"'{move}'" in offered for move in ("Sit", "Rear", "Buck", "Bow", "Wave"))


def test_its_feet_carry_its_weight_in_a_csv(body, path, tmp_path):
    succeeds("export", path, "--gait", "walk", "--loop", "-o", tmp_path / "walk.csv")
    rows = list(csv.DictReader((tmp_path / "walk.csv").read_text(encoding="utf-8-sig").splitlines()))
    forces = np.array([[float(row[f"{leg.name}_force_y"]) for leg in body.legs] for row in rows]).mean(axis=0)
    assert forces.sum() == pytest.approx(1, abs=0.03) and forces.min() > 0.01


@pytest.mark.parametrize("path", [(2, 4, True)], indirect=True)
def test_its_chart_has_every_leg_and_the_sweep_of_each_pair(body, path, tmp_path):
    succeeds("chart", path, "--gait", "walk", "-o", tmp_path / "walk.svg")
    text = (tmp_path / "walk.svg").read_text(encoding="utf-8")
    assert all(leg.name.replace("_", " ") in text for leg in body.legs) and text.count(" sweep") == 4

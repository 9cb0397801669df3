"""What herds do, measured on their poses."""

import numpy as np
import pytest
from herd_check import least_gap, run
from staging import actor, show

from gambol.stage.sources import open_source
from gambol.stage.steering.neighbours import Index


def places(snapshot):
    return snapshot.herds[0].pose.root[:, ::2]


def test_a_stampede_has_no_overlap_and_no_slide_and_repeats_unwatched():
    measured = run(open_source("stampede", count=40), 12, fps=20, sampled=slice(None))
    assert measured.gap > 0.05 and measured.clear > 0
    assert measured.stances > 500 and measured.slide < 0.005
    assert measured.gaits >= {"stand", "walk", "trot", "canter", "gallop"}
    assert np.array_equal(open_source("stampede", count=40).at(12).herds[0].pose.positions, measured.last)


@pytest.mark.parametrize("seed", range(3))
def test_gallopers_slow_down_for_a_herd_that_walks_ahead(tmp_path, seed):
    slow = actor("slow", "horse", f"count = 40\nspeed = 1\nspacing = 3.9\nat = [0, 62]\nseed = {seed}")
    fast = actor("fast", "horse", f"count = 25\nspeed = 11\nspacing = 4\nseed = {seed}")
    stage = show(tmp_path, slow + fast)
    assert run(stage, 12, fps=6).gap > 0.2
    assert stage.at(12).herds[1].pose.root[:, 2].max() > 50


def test_the_measure_of_overlap_can_fail(tmp_path):
    def gap(x, z, heading):
        other = actor("b", "horse", f"at = [{x}, {z}]\nheading = {heading}")
        return least_gap(show(tmp_path, actor("a", "horse") + other).at(0))[0]

    assert gap(0.4, 0, 0) < 0 < gap(0.9, 0, 0) < 0.4
    assert gap(0, 0, 90) < 0 and gap(0, 1.2, 0) < 0


def test_members_differ_by_the_seed_alone(tmp_path):
    def herd(seed, rest=""):
        return show(tmp_path, actor("h", "dog", f"count = 20\nspeed = 2\nseed = {seed}\n{rest}")).at(0).herds[0]

    first, other, dyed = herd(1), herd(2), herd(1, 'colour = ["red", "blue"]')
    for values in (first.looks.sizes, first.sample.phase, first.sample.hz, first.pose.angle("neck")):
        assert len(np.unique(values.round(5))) == 20
    assert len(np.unique(first.looks.colours[:, 0], axis=0)) > 3
    assert not np.allclose(first.looks.sizes, other.looks.sizes)
    assert np.array_equal(first.pose.positions, dyed.pose.positions)
    assert (dyed.looks.colours[:, 0, 0] > 0.5).sum() == 10


def test_a_herd_goes_round_a_rock_and_a_fence_to_its_goal_and_stops(tmp_path):
    things = 'obstacle = [{ at = [0, 7] }, { kind = "fence", at = [-3, 15], to = [2, 15] }]\n'
    stage = show(tmp_path, things + actor("h", "dog", "count = 10\nspeed = 3\ngoal = [0, 26]"))
    measured = run(stage, 26, fps=5)
    assert measured.gap > 0 and measured.clear > 0
    assert np.linalg.norm(places(stage.at(26)) - [0, 26], axis=1).max() < 6
    assert stage.at(26).herds[0].sample.speed.mean() < 0.6


def test_a_herd_follows_its_leader_round_a_corner(tmp_path):
    text = actor("lead", "dog", "speed = 3") + actor("h", "dog", 'count = 12\nat = [0, -7]\nfollows = "lead"')
    now = show(tmp_path, text, [(2, "lead", "turn = 90")]).at(9)
    assert np.linalg.norm(places(now) - now.figures[0].pose.root[::2], axis=1).max() < 13
    assert np.abs(now.herds[0].sample.heading - 90).max() < 25


def test_two_herds_pass_through_each_other_on_hills(tmp_path):
    north = actor("a", "human", "count = 12\nspeed = 1.4\nspacing = 2.2\nat = [0, -6]")
    south = actor("b", "human", "count = 12\nspeed = 1.4\nspacing = 2.2\nat = [0, 6]\nheading = 180\nseed = 1")
    stage = show(tmp_path, 'ground = "hills"\n' + north + south)
    assert run(stage, 11, fps=6).gap > 0
    assert places(stage.at(11))[:, 1].mean() > 3


def test_cues_turn_speed_up_and_recolour_a_herd(tmp_path):
    stage = show(
        tmp_path, actor("h", "dog", "count = 6\nspeed = 1"), [(0.1, "h", 'speed = 3\nturn = -90\ncolour = "red"')]
    )
    herd = stage.at(5).herds[0]
    assert herd.sample.speed.mean() == pytest.approx(3, abs=0.5)
    assert herd.sample.heading.mean() == pytest.approx(-90, abs=12)
    assert not herd.looks.colours[:, 0, 1:].any()


def test_idle_horses_graze_with_their_muzzles_at_the_grass():
    herd = open_source("stampede", count=30).at(0).herds[0]
    heights = herd.pose.position("muzzle")[:, 1] / herd.looks.sizes
    assert 0.03 < heights.min() < np.median(heights) < 0.3 and heights.max() > 1.2


@pytest.mark.parametrize("count", [1, 5, 17, 400])
def test_the_index_finds_what_a_search_of_all_finds(count):
    points, asked = (np.random.default_rng(n).normal(size=(n, 2)) @ [1, 1j] for n in (count, 30))
    assert np.array_equal(Index(points).nearest(asked, 6), np.abs(points[:, None] - asked).argsort(axis=0)[:6])


@pytest.mark.parametrize("name", ["herd", "sheepdog", "stampede", "crowd"])
@pytest.mark.parametrize("count", [1, 150])
def test_every_show_starts_clear_at_any_count(name, count):
    stage = open_source(name, count=count)
    assert min(least_gap(stage.at(0))) > 0
    assert len(stage.at(0.3).herds[0]) == count and np.isfinite(stage.at(0.3).herds[0].pose.positions).all()

"""Strides that differ, habits, and parts that swing by their own inertia."""

from functools import cache

import numpy as np
import pytest
from reel import Reel
from strolling import SPECIES, at_random, heights, jolt, load, past_limits, record, runs, sink, slide

import gaits
import puppets
from puppets.errors import GambolError

FPS = 60
JOLTS = {"horse": 5, "dog": 8, "human": 2.5, "trex": 1}  # degrees


def herd(puppet, count, speed=None, **more):
    return gaits.Walker(puppet, speed, at=np.zeros((count, 2)), **more)


def film(walker, seconds):
    """Poses (frame, actor) at `FPS`, and the landings."""
    reel, landings = Reel(walker), []
    for _ in range(round(seconds * FPS)):
        landings += walker.step()
        reel.take()
    return reel.poses(), landings


def own(tmp_path, table, puppet="horse"):
    (tmp_path / "table.toml").write_text(table)
    (tmp_path / "puppet.toml").write_text(f'based_on = "{puppet}"\ngaits = "table.toml"\n')
    return puppets.load(tmp_path / "puppet.toml")


@cache
def variation(name, speeds):
    """(actor, 3): the spread of the strides' times and of a forefoot's lifts over their means, and that of the head's
    level over the hip's height."""
    puppet = load(name)
    poses, landings = film(herd(puppet, len(speeds), speeds, life=1), 20)
    leg, found = puppet.legs[1], []
    for actor in range(len(speeds)):
        times = np.array([each.time for each in landings if (each.actor, each.leg) == (actor, 1)])
        frames, up = np.rint(times * FPS).astype(int), heights(poses.pick((slice(None), actor)))
        strides = np.split(up, frames)[1:-1]
        lifts = np.array([np.ptp(stride[:, leg.chain[-1]]) for stride in strides])
        level = np.std([stride[:, puppet.index("head")].mean() for stride in strides]) / puppet.hip_height
        found.append([np.diff(times).std() / np.diff(times).mean(), lifts.std() / lifts.mean(), level])
    return np.array(found)


def test_a_horse_s_strides_vary_as_measured_mares_do():
    """The figures are those that docs/gaits.md cites. The mares' marker was on the face, which moves a little more."""
    found = variation("horse", (1.73,) * 4 + (3.08,) * 4)
    measured = np.repeat([[0.020, 0.17, 0.043], [0.0145, 0.12, 0.033]], 4, axis=0)
    assert (found > measured * [0.5, 0.5, 0.4]).all()
    assert (found < measured * 2).all()


def test_a_person_s_head_and_feet_vary_far_less():
    timing, lift, level = variation("human", (1.35,) * 3).mean(axis=0)
    assert 0.008 < timing < 0.03
    assert 0.001 < lift < 0.05
    assert level < 0.005


def test_a_run_repeats_by_its_seed_and_members_differ():
    def end(count, **more):
        return film(herd(load("dog"), count, **more), 2)[0].positions[-1]

    shared, each = end(3, life=[1, 1, 0], seed=7), end(2, life=1, seed=[8, 7])
    assert np.array_equal(shared, end(3, life=[1, 1, 0], seed=7))
    assert np.abs(shared[0] - shared[1]).max() > 0.005
    assert np.abs(each[0] - each[1]).max() > 0.005
    assert each[1] == pytest.approx(end(1, life=1, seed=7)[0], abs=1e-6)
    assert shared[2] == pytest.approx(end(1)[0], abs=1e-6)


@pytest.mark.parametrize("name", SPECIES)
def test_a_standing_animal_looks_about_and_shifts_its_weight_over_still_feet(name):
    puppet = load(name)
    poses = film(herd(puppet, 4, 0, life=[1, 1, 1, 0]), 15)[0]
    gaze = np.degrees(np.ptp(np.arcsin(poses.rotations[..., puppet.index("head"), 0, 2]), axis=0))
    shift = np.ptp(poses.root[..., 0], axis=0) / puppet.hip_height
    assert gaze[:3].mean() > 15 > 0.1 > gaze[3]
    assert 0.1 > shift[:3].mean() > 0.01 > 1e-4 > shift[3]
    assert np.ptp(poses.positions[:, :, [leg.toe for leg in puppet.legs]], axis=0).max() < 0.001


def test_a_standing_horse_swishes_its_tail_now_and_then():
    poses = film(herd(load("horse"), 3, 0, life=1), 20)[0]
    for aside in np.abs(poses.position("tail_tip") - poses.position("tail_1"))[..., 0].T:
        assert len(runs(aside > 0.25)) >= 2
        assert np.median(aside) < 0.2


@pytest.mark.parametrize("name", SPECIES)
def test_with_life_feet_stay_planted_and_nothing_jolts(name):
    puppet = load(name)
    walker = herd(puppet, 4, [0, 0, 0.7 * gaits.stride(puppet).speed, gaits.stride(puppet).speed], life=1, seed=3)
    order = at_random(walker, seed=5)
    for sample in record(walker, 6, order):
        assert slide(sample.pose) < 0.005
        assert sink(sample.pose) < 0.002
        assert jolt(sample.pose) < JOLTS[name]
        assert past_limits(sample.pose.pick(slice(None, None, 4))) < 0.01


@pytest.mark.parametrize(
    "given", [{"life": 1.5}, {"life": "much"}, {"life": [1, 0, 1]}, {"life": np.nan}, {"seed": -1}, {"seed": 0.5}]
)
def test_a_bad_life_or_seed_is_refused_by_name(given):
    with pytest.raises(GambolError, match=f"^{next(iter(given))} should be"):
        herd(load("horse"), 2, **given)


@pytest.fixture
def swing(tmp_path):
    """How far loose parts are from where they would be if they were stiff, after an order: (frame, joint, 3)."""
    stiff = own(tmp_path, 'based_on = "horse"\nlife.loose = { tail = 0, mane = 0, ear = 0 }\n')

    def after(speed, order, seconds):
        walkers = [gaits.Walker(puppet, speed) for puppet in (load("horse"), stiff)]
        for walker in walkers:
            order(walker)
        loose, rigid = (film(walker, seconds)[0].pick((slice(None), 0)) for walker in walkers)
        return loose.positions - rigid.positions, loose.angles - rigid.angles

    return after


def test_inertia_adds_nothing_to_a_steady_gait(swing):
    assert not swing(3.6, lambda walker: None, 1)[0].any()


def test_in_a_halt_the_tail_swings_forward_then_back_and_comes_to_rest(swing):
    moved, turned = swing(3.6, lambda walker: walker.ask(gait="stand"), 9)
    ahead = moved[:, load("horse").index("tail_tip"), 2]
    assert ahead[:FPS].max() > 0.08
    assert ahead[FPS:].min() < -0.003
    assert np.abs(moved[-1]).max() < 1e-3
    assert all(np.abs(turned[:, load("horse").index(joint)]).max() > 2 for joint in ("mane_2", "left_ear"))


@pytest.mark.parametrize("side", [1, -1])
def test_as_the_quarters_swing_out_in_a_turn_the_tail_is_left_behind(swing, side):
    moved, _ = swing(0, lambda walker: walker.turn(90 * side), 0.6)
    assert (side * moved[:, load("horse").index("tail_tip"), 0]).max() > 0.02


def test_a_table_with_no_life_gets_habits_for_the_joints_that_it_has(tmp_path):
    rows = "[{ speed = 0, hz = 0.7, duty = 0.7 }, { speed = 1.5, hz = 0.9, duty = 0.62 }]"
    walk = f"usual = 1\nenter = 0\nvaults = true\nphase = {{ left = 0, right = 0.5 }}\nrow = {rows}\n"
    puppet = own(tmp_path, f"hip_height = 0.9\nturn_rate = 60\ngrip = 3\nstand.hz = 0.3\n[gait.walk]\n{walk}", "human")
    poses = film(herd(puppet, 2, 0, life=[1, 0]), 10)[0]
    lively, still = np.ptp(poses.angles[:, :, puppet.index("head"), 1], axis=0)
    assert lively > 5 > 1e-6 > still


def test_a_habit_of_an_unknown_joint_is_refused_with_its_place(tmp_path):
    puppet = own(tmp_path, 'based_on = "horse"\nlife.habit.toss = { flex.nekc = 9 }\n')
    with pytest.raises(GambolError, match=r"table\.toml.*nekc.*neck"):
        gaits.Walker(puppet)

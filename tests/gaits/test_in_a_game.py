"""A walker in a user's own loop: any time step, their ground, collisions and agility."""

import math
from itertools import cycle

import numpy as np
import pytest
from reel import Reel
from strolling import closest_feet, load, past_limits, sink, slide

import gaits
from gaits.terrain import Hills, Steps
from puppets import GambolError

GAME = 5
BODIES = ["human", "dog", "horse"]


def quick(name):
    """The usual speed of its run or trot."""
    return gaits.stride(load(name), gait=gaits.natural(load(name))[2]).speed


def played(walker, seconds, frame, fps=120):
    """Each actor's poses, with `frame` called after each step."""
    reel = Reel(walker)
    for number in range(round(seconds * fps)):
        walker.step(1 / fps)
        frame(number)
        reel.take()
    return [sample.pose for sample in reel.tracks()]


def assert_sound(pose, ground=None):
    assert slide(pose, ground) < 0.005
    assert sink(pose, ground) < 0.002
    assert past_limits(pose) < 0.01
    assert closest_feet(pose) > 0.03 * pose.puppet.hip_height


def turning_horse():
    walker = gaits.Walker("horse", 1.5, life=1)
    walker.ask(3.5)
    walker.turn(70)
    return walker


@pytest.mark.parametrize("steps", [[1 / 144], [1 / 50], [0, 0.003, 0.4, 1 / 60, 0.09]])
def test_the_motion_and_the_landings_are_the_same_however_time_is_cut_up(steps):
    whole, cut, time, landings = turning_horse(), turning_horse(), 0.0, []
    expected = whole.step(1.507)
    for seconds in cycle(steps):
        seconds = min(seconds, 1.507 - time)
        new, time = cut.step(seconds), time + seconds
        assert all(time - seconds - 1e-8 < each.time <= time + 1e-8 for each in new)
        landings += new
        if time >= 1.507:
            break
    assert len(expected) > 4
    assert [(each.leg, each.time) for each in landings] == [(each.leg, each.time) for each in expected]
    assert np.allclose(cut.sample().pose.positions, whole.sample().pose.positions, atol=1e-7)
    assert np.allclose(cut.place, whole.place) and np.allclose(cut.heading, cut.sample().heading)


def test_timed_steps_give_the_motion_of_whole_ones():
    timed, whole = turning_horse(), turning_horse()
    timed.step(1.005)
    for _ in range(60):
        whole.step()
    assert np.allclose(timed.sample().pose.positions, whole.sample(0.005).pose.positions, atol=1e-7)


def test_its_place_does_not_judder_at_144_frames_a_second():
    walker = turning_horse()
    places = np.array([(walker.step(1 / 144), walker.place[0])[1] for _ in range(144)])
    assert np.linalg.norm(np.diff(places, 2, axis=0), axis=1).max() * 144**2 < 4


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda walker: walker.step(16), "milliseconds.*divide it by 1000"),
        (lambda walker: walker.step(16.7), "milliseconds.*divide it by 1000"),
        (lambda walker: walker.step(1000 / 30), "milliseconds.*divide it by 1000"),
        (lambda walker: walker.step(-0.1), "time step"),
        (lambda walker: walker.step(math.nan), "time step"),
        (lambda walker: walker.step("0.1"), "time step"),
        (lambda walker: walker.move_to(math.nan, 0), "x should"),
        (lambda walker: walker.move_to(0, "far"), "z should"),
        (lambda walker: walker.move_to((1, 2)), "move_to.*x.*z"),
        (lambda walker: walker.move_to(1, 2, "north"), "heading should"),
        (lambda walker: gaits.Walker("human", agility=0), "agility should"),
        (lambda walker: gaits.Walker("human", agility="quick"), "agility should"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(call, cause):
    walker = gaits.Walker("human", 1.3)
    with pytest.raises(GambolError, match=cause):
        call(walker)
    assert not walker.place.any()


TILES = [[0.05 * ((row + column) % 2) for column in range(12)] for row in range(12)]


@pytest.mark.parametrize(
    "ground",
    [
        lambda x, z: 0.2 * math.sin(z / 2),
        lambda x, z: 0.1 if z > 6 else 0,
        lambda x, z: max(0, 0.1 * (z - 6)),
        lambda x, z: 3,
        lambda x, z: TILES[int(z)][int(x)],  # which ends well within its sight
    ],
)
def test_it_walks_on_a_ground_as_a_student_writes_one(ground):
    walker = gaits.Walker("human", 1.3, at=(5.5, 4.5), ground=ground)
    landings = walker.step(2.5)
    assert len(landings) >= 3
    for x, y, z in (each.place for each in landings):
        assert y == pytest.approx(ground(x, z), abs=0.003)


def test_walking_off_a_list_names_the_place_and_the_cause():
    walker = gaits.Walker("human", 1.3, at=(5.5, 9), ground=lambda x, z: TILES[int(z)][int(x)])
    with pytest.raises(GambolError, match=r"height\(5\.\d+, 12.*IndexError"):
        walker.step(5.0)


@pytest.mark.parametrize("name", BODIES)
def test_against_a_wall_its_feet_stay_planted_and_under_it(name):
    speeds, height = quick(name) * np.array([0.35, 1, 0.35, 1]), load(name).hip_height
    walker = gaits.Walker(name, speeds, at=np.zeros((4, 2)), heading=[0, 0, 45, 60])

    def collide(_):
        walker.move_to(walker.place[:, 0], np.minimum(walker.place[:, 1], 0.7))
        assert walker.place[:, 1].max() < 0.7 + 1e-9

    for pose in played(walker, 2, collide):
        assert_sound(pose)
        assert pose.root[:, 1].min() > pose.puppet.rest.root[1] - 0.25 * height
    assert (walker.place[2:, 0] > 0.3).all()


@pytest.mark.parametrize("name", ["human", "horse"])
def test_pushed_as_it_stands_it_steps_under_itself_again(name):
    walker, toes = gaits.Walker(name, 0), [leg.toe for leg in load(name).legs]
    before = walker.sample().pose.positions[0, toes]
    walker.move_to(0.1, -0.05, heading=8)
    assert np.allclose(walker.place, [0.1, -0.05]) and np.allclose(walker.heading, 8)
    assert np.abs(walker.sample().pose.positions[0, toes] - before).max() < 0.002
    assert walker.step(4.0) and walker.still[0]
    square = gaits.Walker(name, 0, at=(0.1, -0.05), heading=8).sample().pose.positions[0, toes]
    assert np.abs(walker.sample().pose.positions[0, toes] - square).max() < 0.035


@pytest.mark.parametrize("ground", [Hills(), Steps()])
def test_a_far_move_is_a_teleport_onto_the_ground_there(ground):
    walker = gaits.Walker("horse", [0, 1.5, 1.5], at=np.zeros((3, 2)), ground=ground, size=np.array([1, 0.8, 1]))
    walker.step(0.31)
    third = walker.place[2]
    walker.move_to(20, [38.4, 8], heading=200, who=[0, 1])
    assert np.allclose(walker.place, [[20, 38.4], [20, 8], third]) and np.allclose(walker.heading[:2] % 360, 200)
    for pose in played(walker, 1, lambda _: None)[:2]:
        assert slide(pose, ground) < 0.005 and abs(sink(pose, ground)) < 0.002
        assert np.abs(np.diff(pose.root[:, 1])).max() < 0.01
    assert np.allclose(walker.heading[:2] % 360, 200) and walker.still[0]


@pytest.mark.parametrize("name", BODIES)
def test_an_agile_one_starts_stops_and_turns_round_within_a_second(name):
    speed = quick(name)
    walker = gaits.Walker(name, [0, speed, 0, speed], at=np.zeros((4, 2)), agility=GAME)
    walker.drive([speed, 0, 0, speed], [0, 0, 179, 179])
    walker.step(0.99 if name == "horse" else 0.85)
    assert walker.speed[0] > 0.95 * speed and walker.speed[1] < 0.02 * speed and (walker.heading[2:] > 170).all()


@pytest.mark.parametrize("name", BODIES)
def test_an_agile_one_keeps_its_feet_under_mashed_keys(name):
    walker, random = gaits.Walker(name, 0, at=np.zeros((4, 2)), agility=GAME), np.random.default_rng(2)

    def mash(number):
        for who in np.flatnonzero(random.random(4) < (1 / 40 if number else 1)):
            walker.drive(quick(name) * random.choice([0, 0.4, 1, 1]), 45 * random.integers(8), who)

    for pose in played(walker, 3, mash):
        assert_sound(pose)


def test_agility_leaves_a_steady_gait_alone():
    plain, agile = (gaits.Walker("human", 3.2, agility=agility) for agility in (1, GAME))
    plain.step(1.0), agile.step(1.0)
    assert np.abs(plain.sample().pose.positions - agile.sample().pose.positions).max() < 0.002

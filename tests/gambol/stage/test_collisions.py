"""Solid things are solid, for actors who go where they are told too."""

import subprocess
import sys

import numpy as np
import pytest
from staging import actor, pair, record, show, until

from gambol.model.commands import Command

FENCE = 'obstacle = [{{ kind = "fence", at = [-40, {0}], to = [40, {0}] }}]\n'


@pytest.mark.parametrize(
    ("one", "other", "speed"), [("horse", "horse", 5), ("human", "dog", 1.2), ("trex", "horse", 2)]
)
def test_two_who_meet_go_round_each_other_and_on_their_way(tmp_path, one, other, speed):
    far = f"speed = {speed}\nat = [0, {5 * speed + 5}]\nheading = 180"
    a, b = record(show(tmp_path, actor("a", one, f"speed = {speed}") + actor("b", other, far)), 9, 5)
    assert a.gaps(b).min() > 0.05
    assert a.pose.root[-1, 2] > b.pose.root[-1, 2] + 4 and abs(a.pose.heading[-1]) < 15


@pytest.mark.parametrize(("puppet", "speed"), [("horse", 9), ("human", 1.4)])
def test_it_goes_round_a_rock(tmp_path, puppet, speed):
    z = 2.5 * speed + 2
    text = f"obstacle = [{{ at = [0, {z}], radius = 1.5 }}]\n" + actor("a", puppet, f"speed = {speed}")
    places = record(show(tmp_path, text), 8, 10)[0].pose.positions[..., ::2]
    assert np.linalg.norm(places - [0, z], axis=-1).min() > 1.5 and places[-1, 0, 1] > z + 2


@pytest.mark.parametrize(("pace", "z"), [("speed = 7\nheading = 25", 16), ("speed = 1", 2.5), ('gait = "back"', -3)])
def test_it_does_not_cross_a_fence(tmp_path, pace, z):
    horse = record(show(tmp_path, FENCE.format(z) + actor("a", "horse", pace)), 5.5, 5)[0]
    assert (horse.pose.positions[..., 2] / z).max() < 1 and horse.slide < 0.01


def test_one_that_starts_with_its_head_over_a_rock_does_not_go_through(tmp_path):
    text = "obstacle = [{ at = [0.1, 2.3], radius = 1.2 }]\n" + actor("a", "horse", "speed = 3")
    horse = record(show(tmp_path, text), 10, 4)[0]
    low = horse.pose.positions[horse.pose.positions[..., 1] < 1]
    assert np.linalg.norm(low[:, ::2] - [0.1, 2.3], axis=-1).min() > 1.2 and horse.pose.root[-1, 2] > 5


def test_two_who_start_in_one_place_go_their_ways(tmp_path):
    horse = show(tmp_path, actor("a", "horse", "speed = 1.5") + actor("b", "human")).at(3).figures[0]
    assert (horse.speed, horse.heading) == (pytest.approx(1.5), 0)


def test_one_who_is_shut_in_stops_and_says_so(tmp_path):
    corner = (
        'obstacle = [{ kind = "fence", at = [-6, -2], to = [0, 4] }, { kind = "fence", at = [6, -2], to = [0, 4] }]\n'
    )
    stage, said = show(tmp_path, corner + actor("a", "human", "speed = 1.5")), []
    stage.on_refusal = said.append
    x, _, z = record(stage, 14, 3)[0].pose.root.T
    assert (z + np.abs(x)).max() < 4 and said == ["a has stopped, as its way is blocked"]


def test_a_man_who_has_dismounted_walks_round_his_horse(tmp_path):
    stage = pair(tmp_path, cues=[(0, "rider", 'do = "detach"')])
    start = until(stage, "rider", None, until(stage, "rider", "dismounting"))
    stage.send(Command("rider", speed=1.3, by_user=True))
    mare, rider = record(stage, 8, 4, start)
    assert rider.gaps(mare).min() > 0 and rider.pose.root[-1, 0] < -1


def test_he_does_not_climb_down_into_a_rock(tmp_path):
    text = "obstacle = [{ at = [1.6, 0], radius = 1 }]\n" + actor("a", "horse") + actor("b", "human", 'rides = "a"')
    snapshot = show(tmp_path, text, [(0, "b", 'do = "detach"')]).at(31)
    assert snapshot.figures[1].gait == "riding" and "no room to climb down" in snapshot.notice


def test_one_who_has_fallen_against_a_rock_gets_up_clear_of_it(tmp_path):
    rocks = "obstacle = [{ at = [-1.1, 0], radius = 0.8 }]\n"
    stage = show(tmp_path, rocks + actor("a", "dog"), [(0, "a", 'do = "fall"')])
    dog = record(stage, 5, 10, until(stage, "a", "lying"))[0]
    assert np.linalg.norm(dog.pose.positions[0, :, ::2] - [-1.1, 0], axis=-1).min() < 0.8
    assert np.linalg.norm(dog.pose.positions[-1, :, ::2] - [-1.1, 0], axis=-1).min() > 0.8
    assert dog.story[-1] == "stand" and np.abs(np.diff(dog.pose.root, axis=0)).max() < 0.12 and dog.sink < 0.02


def test_who_is_on_no_collision_course_moves_as_if_alone(tmp_path):
    horse, cues = actor("a", "horse", "speed = 3"), [(2, "a", "turn = -30\nspeed = 5")]
    others = actor("b", "horse", "speed = 2\nat = [1.1, 7]\nheading = 180")
    alone = record(show(tmp_path, horse, cues), 4, 3)[0]
    passed = record(show(tmp_path, "obstacle = [{ at = [-1.6, 3], radius = 1 }]\n" + horse + others, cues), 4, 3)[0]
    assert np.array_equal(alone.pose.positions, passed.pose.positions)


def test_a_lone_actor_loads_no_steering():
    play = "from gambol.stage.sources import open_source; open_source('horse').at(0.2); import sys; "
    check = "assert not {'gambol.stage.steering.collisions', 'scipy.spatial'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", play + check], check=True)

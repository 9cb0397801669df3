"""A walker skips and remembers work that would change nothing. None of that may show."""

import numpy as np
import pytest

import gaits


@pytest.mark.parametrize(
    "order",
    [
        lambda walker: walker.ask(speed=1.2, who=0),
        lambda walker: walker.turn(60, who=0),
        lambda walker: walker.steer(1, who=0),
        lambda walker: walker.move_to(0.2, 0.1, who=0),
    ],
    ids=["ask", "turn", "steer", "push"],
)
def test_one_at_rest_answers_as_it_would_beside_one_that_keeps_the_planner_busy(order):
    alone = gaits.Walker("human", speed=[0.0])
    beside = gaits.Walker("human", speed=[0.0, 1.2], at=[(0, 0), (3, 0)])
    for walker in alone, beside:
        walker.step(0.3)
        before = walker.sample().pose.positions[0]
        order(walker)
        walker.step(0.8)
    after = alone.sample().pose.positions[0]
    assert np.abs(after - before).max() > 0.05
    assert after == pytest.approx(beside.sample().pose.positions[0], abs=1e-9)


def test_writing_on_a_sample_does_not_change_the_next():
    walker, names = gaits.Walker("human", speed=1.2), ("contacts", "speed", "hz", "length", "phase", "heading", "gait")
    first = walker.sample()
    kept = {name: np.array(getattr(first, name)) for name in names}
    for name in names:
        getattr(first, name)[0] = 7
    second = walker.sample()
    assert all(np.array_equal(getattr(second, name), kept[name]) for name in names)


def test_a_turn_and_a_change_of_speed_come_to_an_end():
    walker = gaits.Walker("human", speed=1.2)
    walker.turn(10)
    walker.ask(speed=1.3)
    walker.step(4.0)
    assert (walker.speed[0], walker.turn_rate[0], walker.turning[0]) == (1.3, 0, 0)

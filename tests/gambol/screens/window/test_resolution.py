"""The choice of resolution, on made-up machines."""

from itertools import groupby

import numpy as np
import pytest

from gambol.screens.window.resolution import STEPS, Resolution


def play(resolution, seconds, python, pixels, hidden=0.0):
    """The scales of the frames. `pixels` is their cost at full size, of which `hidden` is done during Python's time."""
    scales, jitter = [], np.random.default_rng(0)
    while seconds > 0:
        wait = max(pixels * resolution.scale**2 - hidden, 0) * jitter.uniform(0.9, 1.1)
        resolution.record(python + wait, wait)
        scales.append(resolution.scale)
        seconds -= python + wait
    return scales


def changes(scales):
    return len(list(groupby(scales))) - 1


@pytest.mark.parametrize(("pixels", "scale"), [(0.005, 1), (0.015, 1), (0.025, 0.8), (0.036, 0.65), (0.06, 0.5)])
def test_it_settles_at_the_finest_step_that_holds_thirty_frames_a_second(pixels, scale):
    resolution = Resolution()
    play(resolution, 2, 0.01, pixels)
    assert set(play(resolution, 30, 0.01, pixels)) == {scale}


def test_it_has_a_floor_and_comes_back_when_there_is_time_to_spare():
    resolution = Resolution()
    assert play(resolution, 30, 0.01, 1.0)[-1] == 0.5
    assert list(dict.fromkeys(play(resolution, 6, 0.005, 0.01))) == list(reversed(STEPS))


def test_slow_python_does_not_blur_the_picture():
    resolution = Resolution()
    assert set(play(resolution, 20, 0.1, 0.01)) == {1}
    play(resolution, 5, 0.01, 0.1)
    assert play(resolution, 10, 0.2, 0.01)[-1] == 1


def test_a_hitch_changes_nothing():
    resolution = Resolution()
    for _ in range(20):
        resolution.record(2.0, 1.9)
        assert set(play(resolution, 0.2, 0.005, 0.01)) == {1}


@pytest.mark.parametrize("hidden", [0, 0.01, 0.03])
def test_it_never_pumps_even_where_a_finer_step_costs_more_than_it_seems_to(hidden):
    for pixels in np.arange(0.015, 0.1, 0.005):
        resolution = Resolution()
        play(resolution, 30, 0.018, pixels, hidden)
        assert changes(play(resolution, 60, 0.018, pixels, hidden)) <= 2

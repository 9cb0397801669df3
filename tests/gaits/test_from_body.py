"""Gaits that are made from a body alone."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from random_bodies import random_body
from reel import Reel
from strolling import past_limits, sink, slide

import gaits
import puppets


def outing(puppet):
    """The poses of four animals: one turns on the spot and backs, and the others go at three speeds and turn."""
    known, ladder = gaits.ranges(puppet), gaits.natural(puppet)
    speeds = [0, 0.6 * known[ladder[1]][1], np.mean(known[ladder[2]]), np.mean(known[ladder[-1]]) * 1.2]
    walker = gaits.Walker(puppet, speeds, at=np.zeros((4, 2)))
    steps = round(gaits.stride(puppet, speeds[1]).seconds / gaits.STEP)
    reel = Reel(walker)
    for step in range(4 * steps):
        if step == steps // 2:
            walker.steer(1)
        if step == 2 * steps:
            walker.steer(-1, who=[1, 2, 3])
            walker.steer(0, who=[0])
        if step == 5 * steps // 2:
            walker.ask(gait="back", who=[0])
        walker.step()
        reel.take()
        reel.take(gaits.STEP / 2)
    return reel.poses()


def nearest_bones(pose):
    """How near the bones of any two legs come."""
    joints = [pose.positions[::3, [*leg.chain, leg.toe]].astype(np.float32) for leg in pose.puppet.legs]
    points = [np.hstack(np.linspace(each[:, :-1], each[:, 1:], 5)[1:]) for each in joints]
    return min(np.linalg.norm(a[:, :, None] - b[:, None], axis=-1).min() for a, b in combinations(points, 2))


def least_lead(pose):
    """The least by which a planted foot is to the left of its fellow; and, with many legs, ahead of the next one."""
    puppet, heading = pose.puppet, np.arctan2(pose.rotations[..., 0, 0, 2], pose.rotations[..., 0, 2, 2])
    feet = pose.positions[..., [leg.chain[-1] for leg in puppet.legs], :]
    feet = (feet[..., 2] + 1j * feet[..., 0]) * np.exp(-1j * heading)[..., None]
    leads = [(feet[..., left] - feet[..., right]).imag.min() for left, right in puppet.girdles]
    if len(puppet.girdles) > 2:
        leads += [(feet[..., one] - feet[..., other]).real.min() for one, other in pairwise(np.array(puppet.girdles))]
    return min(leads)


def without_table(folder, species, more=""):
    path = folder / f"{species}.toml"
    path.write_text(f'based_on = "{species}"\ngaits = "body"\n{more}')
    return puppets.load(path)


@pytest.mark.parametrize("seed", [0, 1, 3, 5, 6, 7, 203])
def test_a_random_body_walks_and_turns_with_its_feet_planted_its_legs_apart_and_its_joints_in_range(tmp_path, seed):
    puppet = puppets.load(random_body(tmp_path, seed))
    poses = outing(puppet)
    for animal in range(4):
        pose = poses.pick((slice(None), animal))
        assert np.ptp(np.unwrap(np.arctan2(*pose.rotations[:, 0, ::2, 2].T))) > 0.2, "it does not turn"
        assert slide(pose) < 0.005 and sink(pose) < 0.002
        assert past_limits(pose) < 0.01
        assert least_lead(pose) > 0
        assert nearest_bones(pose) > 0.025 * puppet.leg_length


# Strides a second at each speed in m/s, of a horse 1.6 m at the withers: Clayton 1994 and 1995, Witte et al. 2006.
PUBLISHED = {
    "walk": {1.0: 0.75, 1.4: 0.85, 1.8: 0.93},
    "trot": {3.2: 1.31, 4.0: 1.40, 4.9: 1.48},
    "gallop": {6.0: 1.77, 7.5: 1.89, 9: 2.02, 12: 2.16, 15: 2.30},
}


def test_a_horse_without_its_table_picks_the_published_gaits_and_stride_rates(tmp_path):
    horse = without_table(tmp_path, "horse")
    for gait, rates in PUBLISHED.items():
        for speed, hz in rates.items():
            stride = gaits.stride(horse, speed)
            assert (stride.gait, stride.hz) == (gait, pytest.approx(hz, rel=0.15))


@pytest.mark.parametrize(
    ("pairs", "ladder"),
    [(1, "walk run"), (2, "walk trot gallop"), (3, "walk tripod run"), (4, "walk tetrapod run")],
)
def test_the_number_of_legs_gives_the_gaits(tmp_path, pairs, ladder):
    puppet = puppets.load(random_body(tmp_path, 40, pairs, sprawled=pairs > 2))
    assert list(gaits.ranges(puppet)) == ["stand", *ladder.split(), "back"]
    if pairs > 2:
        wave, sets = (gaits.stride(puppet, gait=gait).phases for gait in ladder.split()[:2])
        left, right = ([puppet.legs[pair[side]].name for pair in puppet.girdles[::-1]] for side in (0, 1))
        assert np.diff([wave[leg] for leg in left]) % 1 == pytest.approx([0.2] * (pairs - 1))
        assert {sets[leg] for leg in left[::2] + right[1::2]} == {0}
        assert {sets[leg] for leg in left[1::2] + right[::2]} == {0.5}


def test_a_body_four_times_as_large_takes_twice_as_long_at_twice_the_speed(tmp_path):
    small, large = (without_table(tmp_path, "dog", f"scale = {scale}") for scale in (0.5, 2))
    for speed in 0.4, 1.6, 3.5:
        assert gaits.stride(large, 2 * speed).seconds == pytest.approx(2 * gaits.stride(small, speed).seconds, rel=0.02)


def test_each_arm_goes_back_as_the_leg_on_its_side_comes_forward(tmp_path):
    stride = gaits.stride(without_table(tmp_path, "human"))
    pose = stride.at(np.linspace(0, stride.seconds, 40)).pose
    hand, foot = ((pose.position(joint) - pose.root)[:, 2] for joint in ("left_wrist", "left_ankle"))
    assert np.ptp(hand) > 0.2 and np.corrcoef(hand, foot)[0, 1] < -0.7


def test_a_table_can_be_based_on_the_body(tmp_path):
    (tmp_path / "high.toml").write_text('based_on = "body"\ndrop = ["gallop"]\ngait.walk.legs.fore.clear = 0.15')
    (tmp_path / "prancer.toml").write_text('based_on = "dog"\ngaits = "high.toml"')
    prancer = puppets.load(tmp_path / "prancer.toml")
    stride = gaits.stride(prancer)
    assert gaits.natural(prancer) == ["stand", "walk", "trot"]
    assert stride.at(np.linspace(0, stride.seconds, 40)).pose.position("left_fore_toe")[:, 1].max() > 0.14


def test_a_puppet_with_one_leg_or_with_gaits_none_stands(tmp_path):
    (tmp_path / "statue.toml").write_text('based_on = "dog"\ngaits = "none"')
    for puppet in tmp_path / "statue.toml", "lamp":
        assert gaits.ranges(puppet) == {"stand": (0, 0)}

import numpy as np
import pytest
from staging import pair, record

import gaits
import puppets

PAIRS = [("horse", "human"), ("pony", "human"), ("pony", "child"), ("horse", "child")]


def ridden(folder, gait, fps=30):
    stride = gaits.stride(puppets.load("horse"), None, gait)
    return record(pair(folder, round(stride.speed, 2)), 1 / stride.hz, fps)


def lean(rider):
    _, up, ahead = (rider.pose.position("neck") - rider.pose.root).T
    return np.degrees(np.arctan2(ahead, up)).mean()


@pytest.mark.parametrize(("mount", "rider"), PAIRS)
def test_he_sits_astride_with_his_legs_against_the_horse_and_not_in_it(tmp_path, mount, rider):
    for speed, deepest in ((1.2, 0.002), (3, 0.01), (9, 0.01)):
        horse, man = record(pair(tmp_path, speed, mount=mount, rider=rider), 0.6, 8)
        gaps = man.gaps(horse)
        assert -deepest < gaps.min() and gaps.max() < 0.04
        left, right = (man.pose.position(f"{side}_ankle") - horse.pose.position("spine") for side in ("left", "right"))
        assert left[:, 0].min() > 0.12 and right[:, 0].max() < -0.12
        assert man.beyond_limits < 0.01


def test_he_rises_to_the_trot_and_sits_to_the_walk(tmp_path):
    def bob(gait):
        horse, rider = ridden(tmp_path, gait)
        return np.ptp((rider.pose.root - horse.pose.position("spine"))[:, 1])

    assert bob("walk") < 0.02 and bob("trot") > 0.05


def test_he_folds_forward_at_the_gallop(tmp_path):
    assert abs(lean(ridden(tmp_path, "walk", 8)[1])) < 8
    assert lean(ridden(tmp_path, "gallop")[1]) > 25


def test_the_reins_run_from_his_hands_to_the_bit_and_a_waving_hand_gives_its_up(tmp_path):
    stage = pair(tmp_path, 1.5, [(0.1, "rider", 'do = "wave"')])
    horse, rider = stage.at(0).figures
    for side, (hand, bit) in zip(("left", "right"), rider.reins, strict=True):
        assert np.linalg.norm(hand - rider.pose.position(f"{side}_wrist")) < 0.1
        assert np.linalg.norm(bit - horse.pose.position("muzzle")) < 0.15
    waving = stage.at(1.2).figures[1]
    assert np.linalg.norm(waving.reins[0, 0] - waving.reins[1, 0]) < 0.01
    assert waving.reins[0, 0, 1] < waving.pose.position("chest")[1]

import numpy as np
import pytest
from staging import actor, record, show, until

import puppets
from gambol.model.tone import toned
from gambol.screens.player import Player


def walking(folder, cues, seconds, speed=1.4, puppet="human"):
    return record(show(folder, actor("a", puppet, f"speed = {speed}"), cues), seconds, 30)[0]


def astray(track, plain, joint):
    return np.linalg.norm(track.pose.position(joint) - plain.pose.position(joint), axis=-1)


def test_a_shove_makes_trunk_and_arms_reel_and_recover_while_the_feet_walk_on(tmp_path):
    plain, shoved = (walking(tmp_path, cues, 3.4) for cues in ([], [(0.2, "a", 'do = "shove"\ndirection = 90')]))
    assert shoved.story == ["walk"]
    assert (shoved.pose.position("head") - plain.pose.position("head"))[:, 0].max() > 0.2
    assert astray(shoved, plain, "right_hand").max() > 0.1
    assert max(astray(shoved, plain, toe).max() for toe in ("left_toe", "right_toe")) < 0.004
    assert astray(shoved, plain, "head")[-3:].max() == 0
    assert shoved.beyond_limits < 0.5 and shoved.jolts[45:].max() < plain.jolts.max() + 1


def test_a_shoved_horse_gives_way_over_its_hooves(tmp_path):
    plain, shoved = (walking(tmp_path, cues, 1, 0, "horse") for cues in ([], [(0, "a", 'do = "shove"')]))
    assert astray(shoved, plain, "chest").max() > 0.1 and shoved.slide < 0.004


def test_the_braced_reel_less(tmp_path):
    def reel(tone):
        track = walking(tmp_path, [(0, "a", f"tone = {tone}"), (0.4, "a", 'do = "shove"\ndirection = 0')], 1.2, 0)
        return np.ptp(track.pose.angle("spine"))

    assert reel(1) < 0.7 * reel(0.5)


def test_a_limp_arm_hangs_while_the_other_swings_and_is_taken_up_again(tmp_path):
    cues = [(0, "a", "tone = { left_shoulder = 0 }"), (2.5, "a", "tone = 0.5")]
    plain, limp = (walking(tmp_path, each, 4.6, 3) for each in ([], cues))
    assert limp.pose.angle("left_elbow")[30:75].mean() < 0.6 * plain.pose.angle("left_elbow").mean()
    assert np.abs(limp.pose.angle("right_elbow") - plain.pose.angle("right_elbow")).max() < 6
    assert astray(limp, plain, "left_hand")[-1] == 0


def test_a_hard_shove_fells_and_so_do_light_ones_that_come_fast(tmp_path):
    for presses, wanted in (("x", "stand"), ("z", "falling"), ("xx", "falling")):
        player = Player(show(tmp_path, actor("a", "human")))
        for key in presses:
            player.press(key)
            player.advance(0.1)
        assert player.figure.gait == wanted


def test_the_limp_collapse_sooner_than_the_braced(tmp_path):
    def height(tone):
        stage = show(tmp_path, actor("a", "dog"), [(0, "a", f"tone = {tone}"), (0.4, "a", 'do = "fall"')])
        return stage.at(until(stage, "a", "falling") + 0.25).figures[0].pose.centre_of_mass[1]

    assert height(0) < height(1) - 0.02


def test_a_tone_holds_from_its_joint_outwards_and_an_outer_one_wins():
    human = puppets.load("human")
    tones = dict(zip(human.names, toned(human, {"left_wrist": 1, "shoulder": 0, "right_shoulder": 0.2}), strict=True))
    wanted = {"chest": 0.5, "left_elbow": 0, "left_hand": 1, "right_hand": 0.2}
    assert {name: tones[name] for name in wanted} == pytest.approx(wanted)

"""A jump out of a stride and back into it."""

import numpy as np
import pytest
from staging import actor, pair, record, show

from gambol.scene import keys
from gambol.screens.player import Player
from puppets import GambolError

JUMP = [(0.1, "mare", 'do = "jump"')]


@pytest.mark.parametrize(("speed", "mount", "heading"), [(6, "horse", 0), (11.3, "horse", 130), (3.4, "pony", -40)])
def test_it_leaves_its_stride_flies_and_strides_on(tmp_path, speed, mount, heading):
    mare, rider = record(pair(tmp_path, speed, JUMP, mount, heading=heading), 6, fps=120)
    assert mare.story.count("jump") == 1 and mare.story[-1] != "jump"
    assert mare.slide < 0.005 and mare.sink < 0.01 and mare.beyond_limits < 1
    # Neither seam is rougher than the gait on either side of it.
    jumping = np.flatnonzero(mare.doing == "jump")
    for seam in jumping[[0, -1]]:
        assert mare.jolts[seam - 3 : seam + 3].max() < 1.3 * mare.jolts[mare.doing[1:-1] != "jump"].max()
    centre = mare.pose.centre_of_mass
    top = centre[:, 1].argmax()
    arc = np.polyfit(np.arange(-20, 21) / 120, centre[top - 20 : top + 21, 1], 2)
    assert -2 * arc[0] == pytest.approx(9.81, rel=0.02) and centre[top, 1] > 1.2 * centre[0, 1]
    back = rider.pose.position("neck")[top] - rider.pose.root[top]
    assert rider.story == ["riding"] and back[1] < 0.8 * np.linalg.norm(back)  # he folds


@pytest.mark.parametrize(("puppet", "speed"), [("human", 3.9), ("dog", 4.3)])
def test_a_person_or_a_dog_clears_a_fence_on_a_parabola(tmp_path, puppet, speed):
    fence = 'obstacle = [{ kind = "jump", at = [-2, 15], to = [2, 15] }]\n'
    (track,) = record(show(tmp_path, fence + actor("mare", puppet, f"speed = {speed}"), JUMP), 5.2)
    assert track.story[1:] == ["jump", track.story[0]] and track.sink < 0.01
    soles = track.pose.positions[:, [(leg.toe, leg.heel or leg.toe) for leg in track.pose.puppet.legs]]
    slips = np.linalg.norm(np.diff(soles, axis=0), axis=-1).min(axis=-1)  # a man rolls from his heel to his toe
    assert slips[track.contacts[1:] & track.contacts[:-1]].max() < 0.01
    joints, centre = track.pose.positions, track.pose.centre_of_mass[:, 1]
    assert joints[np.abs(joints[..., 2] - 15) < 0.05, 1].min() > 0.68
    arc = np.polyfit(np.arange(-15, 16) / 60, centre[centre.argmax() - 15 : centre.argmax() + 16], 2)
    assert -2 * arc[0] == pytest.approx(9.81, rel=0.02)


def test_a_show_with_a_jump_is_the_same_at_any_frame_rate(tmp_path):
    few, many = (record(pair(tmp_path, 6, JUMP), 2.5, fps)[0] for fps in (12, 60))
    assert "jump" in few.story and np.abs(few.pose.positions - many.pose.positions[::5]).max() < 1e-6


@pytest.mark.parametrize(
    ("text", "why"),
    [(actor("mare", "lamp"), "no gaits"), ('ground = "hills"\n' + actor("mare", "horse"), "level ground")],
)
def test_who_cannot_jump_is_told(tmp_path, text, why):
    with pytest.raises(GambolError, match=why):
        show(tmp_path, text, JUMP)


def test_the_key_is_answered_at_once_and_the_jump_is_solved_apart(tmp_path, fresh_puppets):
    player, seen = Player(pair(tmp_path, 5.5), keys.WINDOW), set()
    player.act(keys.KeyAction("jump"))
    assert "jump" in player.busy and not player.notice
    while ("jump" not in seen or player.figure.gait == "jump") and player.snapshot.time < 600:
        player.advance(0.1)
        seen.add(player.figure.gait)
    assert seen == {"canter", "jump"} and player.figure.gait == "canter"


@pytest.mark.parametrize(("speed", "before"), [(6, "canter"), (5, "trot")])
def test_it_lands_on_the_lead_that_is_held(tmp_path, speed, before):
    stage = show(tmp_path, actor("mare", "horse", f'speed = {speed}\ngait = "{before}"\nlead = "right"'), JUMP)
    (mare,) = record(stage, 4)
    landing = mare.contacts[mare.pose.centre_of_mass[:, 1].argmax() :].argmax(axis=0)
    order = [mare.pose.puppet.legs[leg].name for leg in np.argsort(landing, kind="stable")]
    assert order == ["left_fore", "right_fore", "left_hind", "right_hind"]
    assert mare.story[1:3] == ["jump", "canter"] and mare.slide < 0.005
    assert mare.sink < 0.01 and mare.beyond_limits < 1

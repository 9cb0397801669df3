import pytest

import gaits
import puppets
from gambol.scene import keys, readout
from gambol.scene.colours import leg_colour, side_colours
from gambol.screens.player import Player
from gambol.stage.sources import open_source


def played(what, seconds, **settings):
    player = Player(open_source(what, **settings))
    for _ in range(round(seconds * 60)):
        player.advance(1 / 60)
    return player


def test_it_gives_the_strides_own_figures():
    stride = gaits.stride(puppets.load("horse"), gait="canter")
    text = played("horse", 0.1, gait="canter").readout()
    assert text.gait == "canter, left lead"
    assert [float(value.split()[0]) for _, value in text.figures] == pytest.approx(
        [stride.speed, stride.length, stride.hz], abs=0.011
    )


def test_the_diagram_shows_each_legs_stances():
    stride = gaits.stride(puppets.load("horse"), gait="trot")
    player = played("horse", 3.5, gait="trot")
    tracks = {track.label: track.stances for track in player.readout().tracks}
    assert list(tracks) == ["left fore", "left hind", "right fore", "right hind"]
    for leg, down in zip(player.figure.pose.puppet.legs, player.figure.contacts, strict=True):
        stances = tracks[leg.name.replace("_", " ")]
        assert (stances[-1][1] == 1) == down
        assert (stances[2][0] - stances[1][0]) * readout.DIAGRAM_SECONDS == pytest.approx(1 / stride.hz, abs=0.02)
        assert 0.25 < (stances[1][1] - stances[1][0]) * readout.DIAGRAM_SECONDS * stride.hz < 0.55


def test_status_help_and_a_riders_mount():
    player = played("horsewalk", 0.1)
    assert (player.readout().status, player.readout().help) == ("", ())
    for key in ("space", "[", "h", "tab"):
        player.press(key)
    text = player.readout()
    assert (text.status, text.actor, text.gait) == ("Paused · Slow motion ×0.5", "rider on horse", "walk")
    assert text.help == keys.rows(keys.PAGE)


def test_only_legs_take_their_sides_colour():
    horse = puppets.load("horse")
    colours = dict(zip(horse.names, side_colours(horse), strict=True))
    assert colours["left_fore_toe"] == leg_colour("left_fore") != colours["right_fore_toe"]
    assert colours["left_ear"] is colours["pelvis"] is None

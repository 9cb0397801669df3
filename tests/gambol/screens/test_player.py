import numpy as np
import pytest

import puppets
from gambol import screens
from gambol.scene import history, keys
from gambol.screens.player import FRAME, LONGEST_FRAME, Player
from gambol.screens.viewing import show
from gambol.stage.sources import open_source
from puppets import GambolError


def play(player, seconds, fps=30):
    for _ in range(round(seconds * fps)):
        player.advance(1 / fps)
    return player


@pytest.fixture
def player():
    return Player(open_source("horse", speed=1.5))


def test_a_pause_stills_the_show_and_the_camera():
    player = Player(open_source("horsewalk"))
    player.press("r")
    play(player, 1.5).press("space")
    before, eye = player.snapshot, player.view.eye
    play(player, 1)
    assert player.snapshot is before
    assert player.view.eye == pytest.approx(eye, abs=1e-9)
    player.press("space")
    assert play(player, 1).snapshot.time == pytest.approx(2.5)


def test_frames_step_on_and_back(player):
    play(player, 1, fps=60)
    seen = player.figure.pose.positions
    for key in "...,,,,,":
        player.press(key)
    assert player.paused
    assert player.snapshot.time == pytest.approx(1 - 2 * FRAME)
    player.press(".")
    player.press(".", repeat=True)
    assert player.figure.pose.positions == pytest.approx(seen)


def test_stepping_back_stops_at_the_start(player):
    player.press(",")
    assert player.snapshot.time == 0


def test_resuming_from_the_past_replays_it_smoothly_and_carries_on(player):
    play(player, 1)
    for _ in range(30):
        player.press(",")
    player.press("space")
    fresh = open_source("horse", speed=1.5)
    for frame in range(1, 71):
        player.advance(1 / 70)
        wanted = fresh.at(0.5 + frame / 70).figures[0].pose.positions
        assert np.abs(player.figure.pose.positions - wanted).max() < 0.015


def test_an_order_given_in_the_past_shows_the_present(player):
    play(player, 1)
    player.press(",")
    player.press("2")
    assert player.snapshot.time == pytest.approx(1)


def test_the_memory_is_bounded_and_slow_motion_does_not_shorten_it(player, monkeypatch):
    monkeypatch.setattr(history, "SECONDS", 0.2)
    player.press("backspace")
    player.rate = 0.1
    play(player, 5, fps=60)
    assert len(player.history.between(0, 9)) <= 0.2 / history.CLOSEST + 2
    assert 0.2 <= player.history.end - player.history.start < 0.22


def test_slow_motion_goes_down_to_a_tenth_and_back(player):
    for _ in range(9):
        player.press("[")
    assert play(player, 1).snapshot.time == pytest.approx(0.1)
    for _ in range(9):
        player.press("]")
    assert play(player, 1).snapshot.time == pytest.approx(1.1)


def test_a_slow_machine_owes_no_steps(player):
    player.advance(30)
    player.advance(FRAME)
    assert player.snapshot.time == pytest.approx(LONGEST_FRAME + FRAME)


def test_keys_change_gait_and_speed(player):
    player.press("2")
    trot = play(player, 4).figure
    assert trot.gait == "trot"
    player.press("up")
    assert play(player, 2).figure.speed > trot.speed + 0.05


def test_a_repeating_space_does_not_toggle(player):
    player.press("space")
    player.press("space", repeat=True)
    assert player.paused


@pytest.mark.parametrize(("key", "way"), [("left", 1), ("right", -1)])
def test_a_tap_turns_a_little(player, key, way):
    player.press(key)
    player.release(key)
    assert play(player, 3).figure.heading == pytest.approx(10 * way, abs=1)


@pytest.mark.parametrize("let_go", [lambda player: player.release("left"), Player.release_all])
def test_steering_lasts_while_the_key_is_down(player, let_go):
    player.press("left")
    assert play(player, 2).figure.heading > 30
    let_go(player)
    heading = play(player, 2).figure.heading
    assert play(player, 1).figure.heading == pytest.approx(heading, abs=1)


def test_the_stick_steers_and_speeds_up(player):
    player.stick(-0.5, 1)
    play(player, 2)
    assert player.figure.heading < -5
    assert player.figure.speed > 2


def test_tab_passes_the_keys_on_and_leaves_nobody_circling():
    player = Player(open_source("compare"))
    player.press("left")
    play(player, 0.5).press("tab")
    assert player.figure is player.snapshot.figures[1]
    heading = play(player, 2).snapshot.figures[0].heading
    assert play(player, 1).snapshot.figures[0].heading == pytest.approx(heading, abs=1)


def test_a_refusal_is_a_notice_for_a_while():
    player = Player(open_source("rear"))
    player.press("2")
    assert "only plays" in play(player, 1).notice
    assert play(player, 4).notice == ""


def test_restart_and_quit(player):
    first = player.figure.pose.positions
    player.press("2")
    play(player, 1).press("backspace")
    assert player.snapshot.time == 0
    assert player.figure.pose.positions == pytest.approx(first)
    player.press("escape")
    assert not player.running


def test_a_screen_is_handed_its_own_actions_once():
    player = Player(open_source("horse"), keys.CAVE)
    player.press("n")
    player.press("q")
    assert [action.name for action in player.take_actions()] == ["mute"]
    assert player.take_actions() == []
    assert player.holding("eye_up") == -1


def test_show_takes_poses_clips_and_names(monkeypatch):
    shown = []
    monkeypatch.setattr(screens, "play", lambda player, **_: shown.append(play(player, 0.5)))
    dog = puppets.load("dog")
    show(dog.rest)
    show(puppets.bendjoint(dog.rest, ["neck"], [20], frames=60))
    show("dog", gait="trot")
    assert shown[0].figure.pose.positions == pytest.approx(dog.rest.positions)
    assert shown[1].figure.pose.angle("neck") > 1
    assert shown[2].figure.gait == "trot"


@pytest.mark.parametrize(
    ("what", "settings", "words"),
    [(3, {}, "a name or a file, not 3"), ("horse", {"screen": "windw"}, "'window'"), ("hors", {}, "'horse'")],
)
def test_show_refuses(what, settings, words):
    with pytest.raises(GambolError, match=words):
        show(what, **settings)


def test_show_takes_a_screens_name_as_it_is_typed(monkeypatch):
    shown = []
    monkeypatch.setattr(screens, "play", lambda player, **_: shown.append(player.screen))
    show("dog", screen="CAVE")
    assert shown == ["cave"]


@pytest.mark.parametrize("settings", [{"speed": float("nan")}, {"gait": ["trot"]}, {"screen": None}, {"port": True}])
def test_show_refuses_a_setting_of_the_wrong_kind(settings):
    with pytest.raises(GambolError, match=next(iter(settings))):
        show("dog", browser=False, **settings)


def test_a_pause_soon_after_the_start_freezes_a_picture_of_any_shape():
    player = Player(open_source("dog"))
    player.advance(0.05)
    player.press("space")
    frozen = player.view.eye
    player.advance(0.1)
    assert player.view.eye == pytest.approx(frozen, abs=1e-3)

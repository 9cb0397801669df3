"""The page's controls, and what the player does when they are used."""

import json
import time

import pytest

import gaits
from gambol.scene import keys
from gambol.scene.keys import KeyAction
from gambol.screens import menu
from gambol.screens.controls import controls
from gambol.screens.player import RATES, Player
from gambol.stage.sources import open_source


def play(player, seconds):
    for _ in range(round(seconds * 10)):
        player.advance(0.1)
    return player


def buttons(player):
    """By label, as they reach a page."""
    offered = json.loads(json.dumps(controls(player), allow_nan=False))
    rows = [offered[name] for name in ("play", "rates", "gaits", "help")] + [g["buttons"] for g in offered["groups"]]
    return {button["label"]: button for row in rows for button in row}


def tap(player, label):
    button = buttons(player)[label]
    player.act(KeyAction(button["name"], button["value"]))
    return player


def opened(player, names):
    player.act(KeyAction("open", names))
    while player.busy:
        time.sleep(0.01)
        player.advance(0)
    return player


@pytest.fixture
def player():
    return Player(open_source("horse", speed=1.5))


@pytest.mark.parametrize("gait", ["trot", "tölt", "back"])
def test_a_gaits_button_and_the_key_that_it_shows_do_the_same(player, gait):
    assert [button["value"] for button in controls(player)["gaits"]] == list(gaits.ranges("horse"))
    by_key = Player(open_source("horse", speed=1.5))
    by_key.press(buttons(player)[gait]["key"])
    assert play(tap(player, gait), 3).figure.pose.positions == pytest.approx(play(by_key, 3).figure.pose.positions)
    assert [button["label"] for button in controls(player)["gaits"] if button["on"]] == [gait]


def test_every_key_of_the_page_has_a_control():
    offered = [controls(Player(open_source(what))) for what in ("horsewalk", ["horse", "dog"])]
    offered.append(controls(Player(open_source("horse", count=3))))
    slowed = tap(Player(open_source("dog")), "×0.5")
    shown = json.dumps([*offered, controls(slowed)], ensure_ascii=False)
    assert [key for key in keys.actions(keys.PAGE) if f'"{keys.cap(key)}"' not in shown] == ["escape"]


@pytest.mark.parametrize(
    ("what", "has", "lacks"),
    [
        ("horsewalk", {"Rear", "Jump", "Dismount", "Next actor"}, {"Mount", "In step"}),
        ("human", {"run", "Fall", "Jump", "Lie down"}, {"trot", "Rear", "Buck", "Graze", "Mount", "Next actor"}),
        (["human", "horse"], {"run", "gallop", "Equal size", "One Froude number", "In step"}, {"Mount", "Rear"}),
        ("rear", {"Pause", "Side", "Restart"}, {"stand", "walk", "Rear", "Fall"}),
    ],
)
def test_only_what_can_be_done_is_offered(what, has, lacks):
    offered = buttons(Player(open_source(what))).keys()
    assert has <= offered and not lacks & offered


def test_the_slider_keeps_the_speed_asked_for_until_another_order(player):
    player.act(KeyAction("speed", 4.2))
    assert controls(player)["speed"]["now"] == 4.2
    assert play(player, 3).figure.speed == pytest.approx(4.2, abs=0.05)
    assert controls(play(tap(player, "stand"), 4))["speed"]["now"] == 0


def test_scrubbing_pauses_and_keeps_to_what_has_been_played(player):
    seen = play(player, 0.5).figure.pose.positions
    play(player, 0.5).act(KeyAction("scrub", 0.5))
    assert play(player, 0.2).figure.pose.positions == pytest.approx(seen)
    assert "Play" in buttons(player)
    for asked, shown in ((900.0, 1), (-3.0, 0)):
        player.act(KeyAction("scrub", asked))
        assert player.snapshot.time == pytest.approx(shown)


def test_a_gait_that_only_another_lane_has_selects_that_lane():
    player = play(tap(Player(open_source(["human", "dog"])), "trot"), 3)
    assert (player.figure.name, player.figure.gait) == ("dog", "trot")
    player.act(KeyAction("lane", 0.0))
    assert [lane.selected for lane in player.readout().lanes] == [True, False]


@pytest.mark.parametrize(("key", "label"), [("8", "Equal size"), ("9", "One Froude number")])
def test_the_switches_of_lanes(key, label):
    player = Player(open_source(["dog", "human"]))
    assert buttons(player)[label] | {"on": False, "key": key} == buttons(player)[label]
    assert buttons(play(tap(tap(player, label), label), 0.1))[label]["on"]
    player.press(key)
    assert not buttons(play(player, 0.1))[label]["on"]


def test_the_menu_opens_animals_and_shows_and_goes_back(player):
    first = player.figure.pose.positions
    play(player, 0.3).act(KeyAction("open", ["dog", "human"]))
    assert player.readout().busy == "Opening dog and human…"
    assert [lane.name for lane in opened(player, ["dog", "human"]).readout().lanes] == ["dog", "human"]
    player.press("tab")
    assert opened(player, ["horsewalk"]).snapshot.names == ["horse", "rider"]
    assert opened(player, []).figure.pose.positions == pytest.approx(first)


def test_the_menu_opens_nothing_that_it_does_not_list(player, tmp_path):
    file = tmp_path / "pup.toml"
    file.write_text('based_on = "dog"')
    for names in ([str(file)], ["dog", str(file)], [f"dog:style={file}"], ["dog"] * 9, ["dog", "herd"], [["dog"]]):
        player.notice = ""
        assert opened(player, names).snapshot.names == ["horse"]
        assert all(name in player.notice for name in menu.animals())


def test_nonsense_from_a_page_does_no_harm():
    player = Player(open_source(["dog", "human"]))
    names = {action.name for action in keys.actions(keys.CAVE).values()} | {"scrub", "rate", "speed", "lane", "open"}
    for name in sorted(names - {"quit", "fall", "shove", "jump"} | {"running", ""}):
        for value in (None, True, "", "x", [None], {}, float("nan"), float("inf"), -999999.0, 999999.0, 0.3):
            player.act(KeyAction(name, value))
    assert json.dumps(controls(play(player, 0.2)), allow_nan=False)
    assert player.running and player.rate in RATES and player.take_actions() == []


@pytest.mark.parametrize("screen", keys.EVERYWHERE)
def test_escape_closes_the_help_before_it_quits(screen):
    player = Player(open_source("dog"), screen)
    player.press("h")
    player.press("escape")
    player.press("escape", repeat=True)
    assert player.running and not player.readout().help
    player.press("escape")
    assert not player.running


def test_a_restart_ends_slow_motion(player):
    player.press("[")
    player.press("backspace")
    assert play(player, 0.5).snapshot.time == pytest.approx(0.5)


def test_preparing_a_jump_is_no_error(player):
    readout = tap(player, "Jump").readout()
    assert "Finding the stride" in readout.busy and not readout.notice

"""`viewer.Show`: a show file in code, and the functions and keys that make it a game."""

import math
import tomllib
import traceback

import numpy as np
import pytest

import gaits
import puppets
import viewer
from gambol.scene.keys import KeyAction
from gambol.screens.controls import controls
from gambol.screens.player import Player
from gambol.stage.show_files import SHOWS, load_show
from gambol.stage.sources import open_source, open_what
from gambol.stage.stage import live
from puppets import GambolError


def ride():
    show = viewer.Show()
    mare = show.add("horse", name="mare", speed=1.5)
    return show, mare, show.add("human", name="rider", rides=mare)


def alone(**keys):
    show = viewer.Show()
    return show, show.add("horse", **keys)


@pytest.mark.parametrize("name", ["horsewalk", "herd"])
def test_a_file_and_its_keys_in_code_give_one_show(name):
    keys = tomllib.loads((SHOWS / f"{name}.toml").read_text("utf-8"))
    tables = {table: keys.pop(table, []) for table in ("obstacle", "actor", "cue")}
    show = viewer.Show(**keys)
    for table, call in zip(tables, (show.obstacle, show.add, show.cue), strict=True):
        for entry in tables[table]:
            call(**entry)
    ours, theirs = open_what(show).show, load_show(name)
    assert repr(ours.roles) == repr(theirs.roles)  # each has loaded its own puppets
    assert (ours.cues, ours.ground, ours.seconds) == (theirs.cues, theirs.ground, theirs.seconds)


def test_objects_stand_for_names():
    show, sneak = viewer.Show(ground=lambda x, z: 0.1 * z), gaits.styles.load("sneak")
    horse = show.add(puppets.load("horse"), at=np.array([0, 10]), style=sneak, fears="dog")
    dog = show.add({"based_on": "dog", "colour": "red"}, "dog", follows=horse, at=(4, 0))
    assert [show.add("dog", at=(9, 9)).name, show.actor("Dog").name] == ["dog2", "dog"]
    assert horse.pose.position("left_fore_toe")[1] == pytest.approx(1, abs=0.15)
    first, second, _ = open_what(show).show.roles
    assert (first.style, first.instincts.fears, second.instincts.follows) == (sneak, (dog.name,), "horse")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("viewer.Show(grond='hills')", "Show, grond: .*'ground'"),
        ("viewer.Show({'slope': 50})", "Show, ground: a slope"),
        ("viewer.Show(lanes=True).each_step(print)", "lanes"),
        ("open_what(viewer.Show())", "no actors"),
        ("show.add(3)", "a Puppet, a name"),
        ("show.add('dog', sped=2)", r"show.add\('dog'\), sped: .*'speed'"),
        ("show.add('dog', speed=math.nan)", "speed: .*nan"),
        ("show.add('dog', 'mare')", "two called 'mare'"),
        ("show.add('human', rides=mare)", "rides: rider already rides mare"),
        ("show.add('human', rides=ride()[1])", "another show"),
        ("show.cue(mare, 2)", "seconds first"),
        ("show.cue(2, mare, seconds=3)", "seconds first"),
        ("open_what(mare)", "give the Show itself"),
        ("show.cue(2, rider, do='trot')", 'gait = "trot"'),
        ("viewer.Show(lambda x: 0)", "x and z"),
        ("setattr(show, 'ground', 'hills')", "as it is made"),
        ("show.cue(2, mare, do='reer')", r"show.cue\(2, 'mare'\), do: .*'rear'"),
        ("show.cue(2, mare, do='attach', to=rider)", "cycle"),
        ("show.obstacle('tre', at=(1, 2))", "'tree'"),
        ("show.each_step(lambda: 0)", "the time in seconds"),
        ("show.on_key('j', None)", r"no \(\)"),
        ("show.on_key('j', lambda event: 0)", "no arguments"),
        ("show.on_key('enter', print)", "a letter"),
        ("show.on_key('Esc', print)", "always quits"),
        ("show.end()", "each_step or on_key"),
        ("mare.order(turn=5)", "use show.cue"),
        ("setattr(mare, 'speed', 2)", "give it an order"),
    ],
)
def test_a_mistake_is_named_by_its_call_and_changes_nothing(call, words):
    show, mare, rider = ride()
    with pytest.raises(GambolError, match=words):
        eval(call, globals() | {"show": show, "mare": mare, "rider": rider})
    spec = open_what(show).show
    assert (len(spec.roles), spec.cues, spec.script, spec.setting.obstacles) == (2, (), None, ())


def test_one_that_is_never_added_is_missed_when_the_show_opens():
    show, _ = alone(follows="dgo")
    show.add("dog", at=(5, 0))
    with pytest.raises(GambolError, match=r"show.add\('horse'\), follows: .*'dog'"):
        open_what(show)


def test_functions_see_each_step_once_at_any_rate_and_in_any_replay():
    show, horse = alone(speed=1.5)
    seen = []

    @show.each_step
    def play(seconds):
        seen.append((seconds, horse.place))
        if len(seen) == 10:
            horse.order(turn=40, colour="red")
            show.say(len(seen))

    runs = []
    for fps in (7, 90):
        seen.clear()
        source = open_source(show)
        for _ in range(2):
            source.restart()
            last = [source.at(frame / fps) for frame in range(fps + 1)][-1]
            runs.append((seen[:], last.caption, last.actor(0).colour, last.actor(0).pose.positions.tolist()))
    assert all(run == runs[0] for run in runs)
    assert [time for time, _ in seen] == pytest.approx(np.arange(60) / 60)
    assert last.caption == "10" and last.actor(0).heading > 5


def test_orders_at_every_step_do_not_pile_up():
    show, horse = alone()
    did = []

    @show.each_step
    def play(seconds):
        did.extend([horse.gait] * (did[-1:] != [horse.gait]))
        if seconds < 0.5:
            horse.order(do="rear")
        horse.order(turn=60 - horse.heading, speed=1.5)

    assert open_source(show).at(9).actor(0).heading == pytest.approx(60, abs=3)
    assert did.count("rear") == 1 and did[-1] == "walk"


def test_an_order_that_cannot_be_obeyed_now_says_why(capsys):
    show, mare, _ = ride()
    other = show.add("human", at=(5, 0))
    show.each_step(lambda seconds: other.order(do="attach", to=mare))
    assert "rider already rides mare" in open_source(show).at(0.1).notice
    assert capsys.readouterr().err.count("already rides") == 1


def test_a_recording_lasts_until_the_end():
    show, _ = alone()
    times = []
    show.each_step(lambda seconds: times.append(seconds) or (seconds >= 0.5 and show.end(after=0.25)))
    subject = open_what(show)
    source = subject.source()
    assert subject.length(source, 100) == 0.75
    assert [source.at(time).is_over for time in (0.7, 0.75)] == [False, True]
    assert len(times) == 31


def test_keys_restart_and_the_end_on_a_screen():
    show, horse = alone()
    times, presses = [], []
    show.each_step(times.append)
    show.on_key("Q", show.end)

    @show.on_key("j")
    def walk_on():
        presses.append(times[-1])
        horse.order(speed=1.5)

    player = Player(live(open_source(show)))
    player.press("j")
    player.press("j", repeat=True)
    player.advance(0.1)
    player.act(KeyAction("own", "j"))
    player.advance(0.1)
    assert presses == [0, 0.1] and player.figure.speed > 0 and not player.busy

    player.press("h")
    helped = {row.does: row.caps for row in player.readout().help}
    assert helped["walk on"] == ("j",) and helped["rear, buck"] == ("r", "b")
    buttons = {each["label"]: each["key"] for group in controls(player)["groups"] for each in group["buttons"]}
    assert (buttons["Walk on"], buttons["Jump"]) == ("j", "")

    player.press("j")
    player.press("backspace")
    player.advance(0.05)
    assert times[12:] == pytest.approx([0, 1 / 60, 2 / 60]) and len(presses) == 2 and player.figure.speed == 0
    player.press("q")
    player.advance(0.05)
    assert not player.running


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("open('no such file')", FileNotFoundError),
        ("horse.order(gait='trott')", GambolError),
        ("show.cue(1, horse, turn=5)", GambolError),
        ("__import__('sys').exit(3)", SystemExit),
    ],
)
def test_what_a_function_raises_is_its_own(line, kind, tmp_path):
    show, horse = alone()

    @show.each_step
    def mine(seconds):
        eval(line, {"show": show, "horse": horse})

    with pytest.raises(kind) as caught:
        viewer.save(show, tmp_path / "out.bvh", seconds=1)
    told = "".join(traceback.format_exception(caught.value))
    assert "in mine" in told and "ScriptFailure" not in told
    assert list(tmp_path.iterdir()) == [] and math.isfinite(horse.heading)

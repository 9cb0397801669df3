"""The public calls as a student types them: names for things, poses from anywhere, and mistakes."""

import unicodedata
from math import inf, nan

import numpy as np
import pytest

import gaits
import puppets
import viewer
from puppets import Frame, GambolError, bendjoint
from puppets.calls import public
from puppets.move import load_move

HORSE, HUMAN = puppets.load("horse"), puppets.load("human")


def test_a_name_does_for_a_puppet_or_a_ground(tmp_path):
    assert np.array_equal(gaits.walk("horse", 3, 0.1).poses.positions, gaits.walk(HORSE, 3, 0.1).poses.positions)
    assert gaits.stride("Horse", 3).hz == gaits.stride(HORSE, 3).hz
    assert gaits.loop("horse", 3).seconds == gaits.loop(HORSE, 3).seconds
    assert gaits.steady("horse", [0], 3).gait == ["trot"]
    assert (gaits.ranges("dog"), gaits.natural("human")) == (
        gaits.ranges(puppets.load("dog")),
        ["stand", "walk", "run"],
    )
    (tmp_path / "pony.toml").write_text('based_on = "horse"\nscale = 0.25')
    assert gaits.speed_at_froude(tmp_path / "pony.toml", 1) == pytest.approx(gaits.speed_at_froude("horse", 1) / 2)
    uphill = gaits.Walker("horse", 0, at=(0, 19), ground="Hills").sample().pose
    assert uphill.position("left_fore_toe")[0, 1] > 1


def test_a_puppet_does_for_its_rest_pose():
    assert bendjoint(HORSE, "neck", 30)[-1].angle("neck") == pytest.approx(30)
    assert np.array_equal(Frame("horse").pose.positions, HORSE.rest.positions)


@pytest.mark.parametrize("typed", ["Tolt", "TÖLT", "tölt", unicodedata.normalize("NFD", "tölt")])
def test_names_are_taken_as_people_type_them(typed):
    assert gaits.stride(HORSE, gait=typed).gait == "tolt"
    assert gaits.stride(HORSE, gait="Canter", lead="Right", style="Sneak").lead == "right"
    assert bendjoint(HUMAN, ["Left Elbow", "KNEE"], [20, 30])[0].angle("right_knee") == pytest.approx(30)


@pytest.mark.parametrize(("written", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_joint_is_found_in_either_unicode_form(tmp_path, written, typed):
    name, other = unicodedata.normalize(written, "tête"), unicodedata.normalize(typed, "tête")
    rows = f'{{ name = "{name}", at = [0, 1, 0] }}, {{ name = "tip", parent = "{other}", at = [0, 2, 0] }}'
    (tmp_path / "p.toml").write_text(f"joint = [{rows}]", encoding="utf-8")
    assert puppets.load(tmp_path / "p.toml").rest.position(other)[1] == 1


def test_a_style_takes_a_key_without_a_side():
    assert gaits.Style({"cadence": 1.2}) == gaits.Style({("", "cadence"): 1.2})
    assert gaits.stride(HORSE, 1.5, style=gaits.Style({"cadence": 1.2})).hz == pytest.approx(
        1.2 * gaits.stride(HORSE, 1.5).hz
    )


@pytest.mark.parametrize("size", [1, 0.6, 1.7])
def test_a_walkers_pose_can_be_bent_and_attached_at_its_own_size(size):
    pose = gaits.Walker(HORSE, 1.5, at=(2, 3), heading=40, size=size).sample().pose
    nod = bendjoint(pose, "head", 20, frames=3)
    assert np.allclose(nod[-1].position("left_fore_toe"), pose.position("left_fore_toe")[0])
    assert nod[-1].angle("head") == pytest.approx(pose.angle("head")[0] + 20)
    assert np.allclose((nod + nod)[-1].position("left_hock"), pose.position("left_hock")[0])

    mare, man = Frame(pose), Frame(HUMAN.rest)
    mare.attach(man, "head")
    assert np.allclose(mare.pose.positions, pose.positions[0])
    mare.detach()
    man.attach(mare, "spine")
    mare.pose = bendjoint(pose, "head", 0, move=(1, 0, 0))[0]
    assert np.allclose(man.pose.positions, HUMAN.rest.positions + np.array([1, 0, 0]))


@pytest.mark.parametrize(("name", "speed"), [("horse", 1.5), ("human", 1.3), ("dog", 5)])
def test_a_second_walk_goes_on_from_the_first(name, speed):
    walk = gaits.walk(puppets.load(name), speed, seconds=1.3)
    root = (walk + walk + walk).poses.root
    assert np.abs(np.diff(root[:, 2]) - speed / 60).max() < 0.5 * speed / 60
    assert root[-1, 2] - root[0, 2] == pytest.approx(3.9 * speed, rel=0.03)
    assert np.abs(root[:, 0]).max() < 0.15


def test_clips_that_already_follow_on_are_not_moved():
    walk = gaits.walk(HUMAN, 1.3, seconds=1)
    assert np.allclose((walk[:23] + walk[23:]).poses.positions, walk.poses.positions)
    nod = bendjoint(walk[-1], "head", 20, frames=5)
    assert np.allclose((walk + nod)[60:].poses.positions, nod.poses.positions)
    assert len(walk[:0] + walk + walk[:0]) == 60


def test_a_walk_after_a_turn_goes_the_new_way():
    turn = bendjoint(HUMAN.rest, HUMAN.names[0], (0, 45, 0), frames=10, move=(0, 0, 1))
    routine = turn + turn + gaits.walk(HUMAN, 1.3, seconds=2)
    assert routine[19].root[[0, 2]] == pytest.approx([0.5**0.5, 1 + 0.5**0.5], abs=0.02)
    assert (routine[-1].root - routine[19].root)[[0, 2]] == pytest.approx([2.6, 0], abs=0.08)


TWO = {"at": [(0, 0), (3, 0)]}
MISTAKES = {
    "puppet": lambda: gaits.walk(3, 3),
    "unknown puppet": lambda: gaits.stride("hrose"),
    "unknown ground": lambda: gaits.Walker(HORSE, ground="hils"),
    "ground": lambda: gaits.Walker(HORSE, ground=3),
    "size": lambda: gaits.Walker(HORSE, size=0),
    "size should be one number": lambda: gaits.Walker(HORSE, size=[1, 1, 1], **TWO),
    "at should": lambda: gaits.Walker(HORSE, at=(nan, 0)),
    "x and z": lambda: gaits.Walker(HORSE, at=(1, 2, 3)),
    "heading": lambda: gaits.Walker(HORSE, heading=inf),
    "phase": lambda: gaits.Walker(HORSE, phase="half"),
    "speed should be one number": lambda: gaits.Walker(HORSE, np.array([1.0, 2, 3]), **TWO),
    "one style": lambda: gaits.Walker(HORSE, style=["sneak"] * 3, **TWO),
    "a style should": lambda: gaits.Walker(HORSE, style={"cadence": 1.2}),
    "who": lambda: gaits.Walker(HORSE).ask(2, who=1),
    "turn": lambda: gaits.Walker(HORSE).turn("left"),
    "steering": lambda: gaits.Walker(HORSE).steer(None),
    "speed should be m/s": lambda: gaits.Walker(HORSE).drive(nan, 0),
    "ahead": lambda: gaits.Walker(HORSE).sample(nan),
    "seconds": lambda: gaits.walk(HORSE, 3, "4"),
    "frames a second": lambda: gaits.walk(HORSE, 3, fps=None),
    "gait": lambda: gaits.walk(HORSE, gait=["trot"]),
    "lead": lambda: gaits.stride(HORSE, lead=1),
    "times": lambda: gaits.steady(HORSE, [nan]),
    "Froude": lambda: gaits.speed_at_froude(HORSE, "1"),
    "unknown control": lambda: gaits.Style({"cadance": 1.2}),
    "a style's values": lambda: gaits.Style("sneak"),
    "a blend": lambda: gaits.styles.blend(["sneak"]),
    "a Pose": lambda: bendjoint(gaits.stride(HORSE, 1), "neck", 10),
    "holds 2 poses": lambda: bendjoint(gaits.Walker(HORSE, **TWO).sample().pose, "neck", 10),
    "joints": lambda: bendjoint(HORSE.rest, 3, 10),
    "the joint": lambda: HORSE.rest.position(["neck"]),
    "a Frame": lambda: Frame(HUMAN.rest).attach(HORSE),
    "by its name": lambda: puppets.load(None),
    "horse is an actor of a show: give the Show itself": lambda: viewer.save(viewer.Show().add(HORSE), "a.bvh"),
    r"not 30; puppets.Clip\(poses": lambda: viewer.save([HORSE.rest] * 30, "a.bvh"),
    # Arguments that do not fit the call.
    "load: unknown keyword 'scale'": lambda: puppets.load("horse", scale=0.7),
    "play: unknown keyword 'pupet'; did you mean 'puppet'": lambda: puppets.play("rear", pupet=HORSE),
    "missing a required argument: 'angles'": lambda: bendjoint(HORSE, "neck"),
    "did you mean 'speed'": lambda: gaits.stride(HORSE, sped=2),
    "Walker: unknown keyword 'agilty'": lambda: gaits.Walker(HORSE, agilty=5),
    r"Walker.move_to\(x, z, .*missing": lambda: gaits.Walker(HORSE).move_to((1, 2)),
    r"Show.cue\(at, actor, key=value, …\): too many": lambda: viewer.Show().cue(2, "mare", "trot"),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_one_line_with_its_cause(cause):
    with pytest.raises(GambolError, match=cause) as caught:
        MISTAKES[cause]()
    assert "\n" not in str(caught.value)


def test_no_call_answers_extra_arguments_with_a_type_error():
    show, frame, walker = viewer.Show(), Frame(HORSE), gaits.Walker(HORSE)
    calls = [puppets.load, puppets.play, bendjoint, Frame, frame.attach, frame.detach, gaits.stride, gaits.loop]
    calls += [gaits.Walker, walker.step, walker.move_to, walker.ask, walker.drive, walker.turn, walker.sample]
    calls += [viewer.show, viewer.save, viewer.draw, viewer.Show, show.add(HORSE).order]
    calls += [getattr(show, name) for name in vars(viewer.Show) if name[0] != "_"]
    for call in calls:
        with pytest.raises(GambolError, match="too many positional arguments"):
            call(*range(30))


def test_a_type_error_inside_a_call_is_not_taken_for_the_callers():
    with pytest.raises(TypeError, match="has no len"):
        public(lambda thing: len(thing))(3)


def test_an_angle_that_a_limit_cuts_is_named(tmp_path):
    path = tmp_path / "kick.toml"
    path.write_text('puppet = "human"\n[[key]]\nat = 1\nbend = { left_knee = -40, elbow = 20 }\n')
    (cut,) = load_move(path).cuts
    least = HUMAN.limits[HUMAN.index("left_knee"), 0, 0]
    assert cut == f"{path}, line 4, key 1, bend, left_knee: a flexion of -40° stops at the limit, {least:g}°"

"""Bending a clip, playing a move as one, and joining them."""

import pickle
from functools import cache

import numpy as np
import pytest

import gaits
import puppets
from puppets import GambolError, bendjoint, play
from puppets.stretches import stretches

HORSE = puppets.load("horse")


@cache
def clip(name, what):
    return gaits.walk(name, gait=what, seconds=3) if what in gaits.ranges(name) else play(what, name)


def slide(motion):
    """Metres: the farthest that a heel or toe travels while it is within a millimetre of the ground."""
    joints = {joint for leg in motion.puppet.legs for joint in (leg.toe, leg.heel or leg.toe)}
    paths = [motion.poses.positions[:, joint] for joint in joints]
    stances = [path[span][1:-1, ::2] for path in paths for span in stretches(path[:, 1] < 0.001)]
    return max(np.linalg.norm(np.diff(stance, axis=0), axis=1).sum() for stance in stances)


def acceleration(motion):
    return np.linalg.norm(np.diff(motion.poses.positions, 2, axis=0), axis=-1).max()


def past_limits(motion):
    angles, limits = motion.poses.angles[:, 1:], motion.puppet.limits[1:]
    return np.maximum(angles - limits[..., 1], limits[..., 0] - angles).max()


def test_a_bend_over_a_clip_grows_to_its_end_or_holds_after_its_frames():
    walk, neck = clip("horse", "walk")[:60], HORSE.index("neck")
    for frames, shares in ((None, [0.25, 0.5, 1]), (30, [0.5, 1, 1])):
        bent = bendjoint(walk, "neck", (0, 0, 30), frames)
        added = (bent.poses.angles - walk.poses.angles)[[14, 29, 59], neck]
        assert added == pytest.approx(np.outer(shares, (0, 0, 30)), abs=1e-6)
        assert bent.poses.position("left_fore_toe") == pytest.approx(walk.poses.position("left_fore_toe"))
        assert (len(bent), bent.fps, bent.contacts(0.4)) == (60, 60, walk.contacts(0.4))


def test_a_move_plays_by_name_from_a_file_and_from_keys(tmp_path):
    rear = clip("horse", "rear")
    assert rear.poses.position("left_fore_toe")[:, 1].max() > 1 and slide(rear) < 0.003
    assert rear[-1].positions == pytest.approx(HORSE.rest.positions, abs=0.002)
    (tmp_path / "look.toml").write_text('puppet = "horse"\n[[key]]\nat = 1\nbend = { neck = [0, 0, 20] }\n')
    look = play({"key": [{"at": 1, "bend": {"neck": (0, 0, 20)}}]}, HORSE, fps=30)
    assert look[29].angles[HORSE.index("neck")] == pytest.approx([0, 0, 20])
    assert look.poses.positions == pytest.approx(play(tmp_path / "look.toml", fps=30).poses.positions)


@pytest.mark.parametrize(
    ("name", "first", "cut", "second"),
    [
        *[("horse", "walk", cut, "walk") for cut in (120, 143, 165)],
        ("horse", "walk", 130, "trot"),
        ("horse", "walk", 120, "rear"),
        ("horse", "gallop", 100, "rear"),
        ("horse", "rear", None, "trot"),
        ("human", "walk", 150, "walk"),
        ("human", "walk", 130, "run"),
        ("human", "run", 100, "wave"),
        ("human", "wave", None, "walk"),
        ("dog", "trot", 77, "walk"),
        ("dog", "walk", 90, "stand"),
    ],
)
def test_clips_join_with_no_pop_or_slide(name, first, cut, second):
    a, b = clip(name, first)[:cut], clip(name, second)
    both, usual = a + b, max(acceleration(a), acceleration(b))
    assert len(both) == len(a) + len(b) and np.array_equal(both.poses.local[: len(a)], a.poses.local)
    assert both[-1].local == pytest.approx(b[-1].local, abs=1e-6)
    assert acceleration(both[len(a) - 2 : len(a) + 2]) < 1.2 * usual and acceleration(both) < 2.5 * usual
    assert slide(both) < 0.004 and both.poses.positions[..., 1].min() > -0.002
    assert past_limits(both) < max(past_limits(a), past_limits(b), 0) + 0.01


def test_a_bent_neck_straightens_while_the_feet_stay():
    still = bendjoint(HORSE, "neck", 0, frames=60)
    both = bendjoint(HORSE, "neck", 40, frames=30, ease=True) + still
    neck = both.poses.angle("neck")
    assert np.abs(np.diff(neck[29:])).max() < 2.5 and neck[-1] == pytest.approx(0, abs=1e-6)
    assert np.ptp(both.poses.position("left_fore_toe"), axis=0).max() < 1e-4


def test_a_foot_that_is_out_of_place_steps_there():
    astride = bendjoint("human", "hip", (0, 0, 6), frames=20, move=(0, -0.005, 0), ease=True)
    both = (astride + bendjoint("human", "neck", 0, frames=60))[19:]
    assert slide(both) < 0.003 and both.poses.position("left_toe")[:, 1].max() > 0.02


def test_clips_that_follow_on_exactly_are_kept_to_the_bit():
    nod = bendjoint(HORSE, "neck", 30, frames=24, move=(0, 0, 0.5))
    back = bendjoint(nod[-1], "neck", -30, frames=12)
    assert np.array_equal((nod + back)[24:].poses.local, back.poses.local)


def test_a_clip_at_another_rate_keeps_its_seconds():
    both = clip("horse", "walk") + gaits.walk(HORSE, seconds=2, fps=24)
    assert (both.fps, both.seconds) == (60, 5) and slide(both) < 0.005


def test_scraps_of_a_walk_add_up_to_a_walk():
    walk = clip("human", "walk")
    scraps = sum([walk[:10]] * 12)
    assert scraps.speeds == pytest.approx(walk.speeds.mean(), rel=0.15)
    assert slide(scraps) < 0.004 and acceleration(scraps) < 2.5 * acceleration(walk)
    assert np.array_equal((pickle.loads(pickle.dumps(walk[:10])) * 2).poses.root, scraps[:20].poses.root)


def test_poses_from_a_loop_make_a_clip():
    walk = clip("human", "walk")
    made = puppets.Clip([pose.pick(None) for pose in walk])
    assert made.fps == 60 and np.array_equal(made.poses.local, walk.poses.local)
    assert slide(made[:150] + made) < 0.004


def test_single_frames_are_a_flip_book():
    pages = sum(bendjoint("human", "hip", angle) for angle in (0, 30, -10))
    assert pages.poses.angle("left_hip") == pytest.approx([0, 30, -10], abs=1e-6)


@pytest.mark.parametrize(
    ("cause", "mistake"),
    [
        ("comes first", lambda: play("horse", "rear")),
        ("comes first", lambda: play(HORSE, "rear")),
        ("gaits.walk", lambda: play("trot", HORSE)),
        ("does not fit", lambda: play("rear", "human")),
        ("did you mean 'neck'", lambda: play({"key": [{"at": 1, "bend": {"nek": 5}}]}, HORSE)),
        ("'puppet' is missing", lambda: play({"key": [{"at": 1}]})),
        ("the clip's length", lambda: bendjoint(clip("horse", "walk"), "neck", 5, frames=999)),
        ("own rate", lambda: bendjoint(clip("horse", "walk"), "neck", 5, fps=24)),
        ("different puppets", lambda: puppets.Clip([HORSE.rest, puppets.load("dog").rest])),
        ("at least one", lambda: puppets.Clip([])),
        ("another clip", lambda: clip("horse", "walk") + HORSE.rest),
        ("takes seconds", lambda: clip("horse", "walk")[0.5]),
    ],
)
def test_a_mistake_is_told_its_cause(cause, mistake):
    with pytest.raises(GambolError, match=cause):
        mistake()

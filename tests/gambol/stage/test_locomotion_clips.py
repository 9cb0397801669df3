"""The loops and changes of `--clips game`, played and blended as an engine would."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

import gaits
from gambol.stage.game_clips import locomotion_clips
from gambol.stage.sources import open_what
from puppets.blend import blend
from puppets.pose import moved
from puppets.posing import yaw

KINDS = ("", "_slow", "_fast", "_left", "_right")
BODIES = pytest.mark.parametrize("body", ["horse", "human"])


@cache
def clips_of(body, fps=None, **settings):
    return {clip.name: clip for clip in locomotion_clips(open_what(body, **settings), fps)}


def against_root(clip, actor=0):
    back, (x, z, _) = yaw(-clip.path[:, 2]), clip.path.T
    return moved(clip.poses[actor], back, -(back @ np.column_stack([x, 0 * x, z])[..., None])[..., 0])


def between_keys(keys, shares):
    along = shares * (len(keys.root) - 1)
    before = np.minimum(along.astype(int), len(keys.root) - 2)
    return blend(keys.pick(before), keys.pick(before + 1), along - before)


def toes(pose):
    """(..., leg, 3), with heights above those at rest."""
    joints = [leg.toe for leg in pose.puppet.legs]
    return pose.positions[..., joints, :] - pose.puppet.places[joints] * [0, 1, 0]


def assert_joined(clips, actor=0):
    """Each clip begins and ends on the first frame of the loop that it names, or a loop on its own."""
    places = {name: against_root(clip, actor).positions for name, clip in clips.items()}
    for name, clip in clips.items():
        assert places[name][0] == pytest.approx(places[clip.facts.get("from", name)][0], abs=1e-6), name
        assert places[name][-1] == pytest.approx(places[clip.facts.get("to", name)][0], abs=1e-6), name


def test_a_person_has_every_clip_that_a_controller_needs():
    loops = ["idle", "turn_left", "turn_right", *(gait + kind for gait in ("walk", "run", "back") for kind in KINDS)]
    changes = ["start", "stop", "walk_to_run", "run_to_walk", "idle_to_back", "back_to_idle"]
    found = {name: clip.is_loop for name, clip in clips_of("human").items()}
    assert found == {f"{name}-loop": True for name in loops} | dict.fromkeys(changes, False)
    assert list(clips_of("lamp")) == ["idle-loop"]


@BODIES
def test_loops_close_and_changes_join_them(body):
    assert_joined(clips_of(body))
    assert max(clip.seconds for clip in clips_of(body).values() if not clip.is_loop) < 2.5


def test_no_joint_changes_its_velocity_where_a_change_meets_a_loop():
    clips = clips_of("human", fps=300)
    velocities = {name: np.diff(clip.poses[0].positions, axis=0) * 300 for name, clip in clips.items()}
    for name in [name for name, clip in clips.items() if not clip.is_loop]:
        for key, end in ((0, "from"), (-1, "to")):
            assert velocities[name][key] == pytest.approx(velocities[clips[name].facts[end]][key], abs=0.05), name


@BODIES
def test_a_planted_toe_stays_within_5_mm_at_the_keys_and_between(body):
    for name, clip in clips_of(body).items():
        shares = np.linspace(0, 1, 2 * len(clip.times) - 1)
        played, times = toes(between_keys(clip.poses[0], shares)), shares * clip.seconds
        assert played[..., 1].min() > -0.005, name
        for number, spans in enumerate(clip.facts["contacts"].values()):
            for start, end in spans:
                stance = played[(start <= times) & (times <= end), number]
                planted = stance[stance[:, 1] < 0.002]  # a person's heel lands first
                assert end - start < 0.2 or len(planted), name
                assert np.abs(planted - planted[len(planted) // 2 :][:1]).max(initial=0) < 0.005, name


@BODIES
def test_any_two_loops_of_a_gait_blend_with_under_a_centimetre_of_sink(body):
    for gait in list(gaits.ranges(body))[1:]:
        family = [clips_of(body)[f"{gait}{kind}-loop"] for kind in KINDS]
        loops = [between_keys(against_root(clip), np.linspace(0, 1, 61)) for clip in family]
        assert min(toes(blend(*pair, 0.5))[..., 1].min() for pair in combinations(loops, 2)) > -0.01, gait
        usual, slow, fast, left, right = (clip.facts for clip in family)
        assert slow["speed"] < 0.9 * usual["speed"] < 1.1 * usual["speed"] < fast["speed"], gait
        assert left["turn_rate"] == -right["turn_rate"] > 5, gait


def test_the_root_goes_evenly_along_an_arc_as_the_facts_say():
    for name, clip in clips_of("horse").items():
        assert not clip.path[0].any()
        if clip.is_loop:
            steps = np.diff(clip.path, axis=0) / np.diff(clip.times)[:, None]
            assert np.hypot(*steps.T[:2]) == pytest.approx(clip.facts["speed"], abs=1e-4), name
            assert steps[:, 2] == pytest.approx(clip.facts["turn_rate"], abs=1e-4), name
    back = clips_of("horse")["back-loop"].facts
    assert back["velocity"] == [0, 0, -back["speed"]]


@BODIES
def test_a_turn_on_the_spot_steps_with_every_foot_and_crosses_none(body):
    clip = clips_of(body)["turn_left-loop"]
    feet, puppet = toes(against_root(clip)), clip.poses[0].puppet
    assert clip.path[-1, 2] > 30
    assert not clip.path[:, :2].any()
    assert (feet[..., 1].max(axis=0) > 0.02).all()
    assert (feet[..., 0] * toes(puppet.rest)[:, 0] > -0.01).all()


def test_an_asked_rate_holds_and_a_rider_joins_as_his_lame_mount_does():
    settings = {"rider": True, "lame": "left_hind", "lead": "right"}
    clips, subject = clips_of("horse", 5, **settings), open_what("horse", **settings)
    for clip in clips.values():
        assert np.diff(clip.times) == pytest.approx(1 / 5)
    assert {clips[f"canter{kind}-loop"].facts["lead"] for kind in KINDS} == {"right"}
    for actor in (0, 1):
        assert_joined(clips, actor)
        steady = subject.going(subject.stride(gait="trot")).at(0).figures[actor].pose
        assert clips["trot-loop"].poses[actor].positions[0] == pytest.approx(steady.positions, abs=1e-6)


def test_a_style_applies_to_every_clip():
    clips = clips_of("human", 15, style="sneak")
    assert_joined(clips)
    for name in ("walk-loop", "walk_left-loop", "start", "turn_left-loop"):
        assert clips[name].poses[0].root[:, 1].mean() < clips_of("human")[name].poses[0].root[:, 1].mean() - 0.03, name

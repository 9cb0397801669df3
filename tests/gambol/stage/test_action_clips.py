"""The game clips that are no gait join the loops and each other."""

import made_models
import numpy as np
import pytest

from gambol.stage.game_clips.actions import action_clips
from gambol.stage.sources import open_what
from puppets.ground_clearance import point_heights
from puppets.posing import yaw
from puppets.stepping import flat


def at_root(clip, key):
    """Every actor's joints as the root bone sees them."""
    x, z, heading = clip.path[key]
    return np.vstack([(each.positions[key] - [x, 0, z]) @ yaw(heading) for each in clip.poses])


@pytest.mark.parametrize("what", ["fox", "human"])
def test_each_begins_and_ends_where_it_says(tmp_path, what):
    subject = open_what(made_models.fox(tmp_path / "fox.glb") if what == "fox" else what)
    clips, size = {clip.name: clip for clip in action_clips(subject, 12)}, subject.puppet.hip_height
    assert {"jump", "fall", "get_up", "eat", "sit", "lie_down", "sit_start", "sit_hold-loop", "sit_end"} <= set(clips)

    def first_of(loop):
        gait = loop.removesuffix("-loop").replace("idle", "stand")
        return at_root(clips[loop], 0) if loop in clips else subject.stride(gait=gait).at(0).pose.positions[0]

    for clip in clips.values():
        ends = {"from": clip.name, "to": clip.name} if clip.is_loop else clip.facts
        for end, key in (("from", 0), ("to", -1)):
            if end in ends:
                assert at_root(clip, key) == pytest.approx(first_of(ends[end]), abs=1e-4), (clip.name, end)
        assert not clip.path[0].any() and point_heights(clip.poses[0], flat).min() > -0.03 * size, clip.name
    assert at_root(clips["get_up"], 0) == pytest.approx(at_root(clips["fall"], -1), abs=1e-4)
    assert clips["fall"].poses[0].root[-1, 1] < 0.5 * size
    assert np.ptp(clips["jump"].poses[0].centre_of_mass[:, 1]) > 0.35 * size


def test_a_rider_stays_on_and_out_of_the_ground():
    clips = {clip.name: clip for clip in action_clips(open_what("horse", rider=True), 10)}
    for clip in clips.values():
        horse, rider = clip.poses
        assert np.linalg.norm(rider.root - horse.position("spine"), axis=-1).max() < 0.8, clip.name
        assert point_heights(rider, flat).min() > -0.03, clip.name
    assert at_root(clips["get_up"], 0) == pytest.approx(at_root(clips["fall"], -1), abs=0.002)
    assert at_root(clips["get_up"], -1) == pytest.approx(at_root(clips["graze"], 0), abs=0.002)

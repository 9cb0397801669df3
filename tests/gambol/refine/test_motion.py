"""A refined sketch is a motion like any other."""

import pytest

from gambol.model import takes
from gambol.refine import refining, sketch


def test_a_refined_motion_agrees_with_its_clip_and_its_take():
    motion = refining.refine(sketch.read("broad_jump")).motion
    clip = motion.clip(30)
    for frame in range(0, len(clip), 7):
        assert motion.at(frame / 30).positions == pytest.approx(clip[frame].positions)
        assert motion.contacts(frame / 30) == clip.contacts(frame / 30)
    (piece,) = takes.of_clip(clip).pieces()
    assert piece.contacts[0].all() and piece.contacts[-1].all()
    assert not piece.contacts[piece.pose.centre_of_mass[:, 1].argmax()].any()

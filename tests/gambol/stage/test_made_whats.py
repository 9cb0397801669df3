"""What a program made, as a WHAT."""

import numpy as np
import pytest

import gaits
import puppets
from gambol.stage.show import Show
from gambol.stage.sources import open_source, open_what
from puppets import Frame, GambolError, bendjoint

HORSE = puppets.load("horse")


def ridden(pose):
    mare, man = Frame(pose), Frame("human")
    man.attach(mare, "saddle")
    return mare, man


def test_a_frame_is_one_scene_with_all_that_is_attached_to_it():
    mare, man = ridden(bendjoint(HORSE, "neck", 30, frames=12, move=(0, 0, 1)))
    child = Frame({"based_on": "human", "scale": 0.5})
    child.attach(man, "head")
    sources = [open_source(what) for what in (mare, [mare, man], [child, man, mare])]
    wanted = [frame.clip[6].positions for frame in (mare, man, child)]
    man.detach()
    for source in sources:
        now = source.at(0.1)
        assert not now.lanes and source.seconds == 0.2
        assert [(each.name, each.rides) for each in now.figures] == [
            ("horse", None),
            ("human", "horse"),
            ("human2", "human"),
        ]
        assert now.figures[0].saddled and now.figures[1].reins is not None
        for figure, positions in zip(now.figures, wanted, strict=True):
            assert figure.pose.positions == pytest.approx(positions)


def test_a_frames_rider_sits_as_the_stages_does():
    horse, rider = open_source("horse", rider=True, speed=0).at(0).figures
    _, man = ridden(horse.pose)
    # His reins have the length that suits the rest pose, and the stage's suit each gait, so only the arms differ.
    human = man.pose.puppet
    arms = human.carries[[arm.chain[0] for arm in human.arms]].any(axis=0)
    assert np.abs(man.pose.positions - rider.pose.positions)[~arms].max() < 0.01


def test_a_puppet_its_keys_and_a_stride_go_side_by_side_with_clips():
    stride = gaits.stride("horse", gait="canter", lead="right", speed=5)
    whats = [stride, HORSE, {"based_on": "horse", "name": "mare"}, bendjoint(HORSE, "neck", 9), HORSE.rest]
    figures = open_source(whats, gait="walk", colour="red").at(0.1).figures
    assert [each.gait for each in figures] == ["canter", "walk", "walk", "clip", "clip"]
    assert (figures[0].lead, figures[0].speed, figures[2].name) == ("right", pytest.approx(5), "mare")
    assert {each.colour for each in figures} == {(1, 0, 0)}


@pytest.mark.parametrize("what", ["sneak", "wave"])
def test_a_style_or_a_move_plays_on_a_puppet_given_by_its_keys(what):
    assert open_source(what, on={"based_on": "human", "name": "ann"}).at(0).names == ["ann"]


def test_a_sketch_is_announced_without_being_solved(capsys):
    open_what("lamp_hop", refine=True).announce()
    assert capsys.readouterr().out == ""


def test_a_show_made_in_code_opens():
    show = Show()
    show.add(HORSE, name="mare")
    assert open_source(show).at(0).names == ["mare"]


@pytest.mark.parametrize(
    ("what", "keywords", "message"),
    [
        (3, {}, "a name or a file, not 3"),
        (Frame(HORSE), {"speed": 2}, "does not go with a clip"),
        ({"scael": 2}, {}, "'scale'"),
    ],
)
def test_a_mistake_says_its_cause(what, keywords, message):
    with pytest.raises(GambolError, match=message):
        open_source(what, **keywords)

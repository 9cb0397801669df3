"""A species' gaits on a body with other joints, and the choice of that species."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import gaits
import puppets
from gaits.loading.likeness import gaits_for, nearest_species
from puppets import GambolError

CREATURES = Path(__file__).parents[2] / "docs" / "creatures"


def cycle(puppet, gait):
    stride = gaits.stride(puppet, gait=gait)
    return stride.at(np.arange(60) / 60 * stride.seconds)


def renamed(puppet, names):
    return replace(puppet, joints=tuple(replace(j, name=names(j.name)) for j in puppet.joints))


@pytest.fixture(scope="module")
def hoofed_dog():
    """It has one joint fewer than a horse in each leg, in its neck and in its tail."""
    return replace(puppets.load("dog"), gaits="horse")


@pytest.mark.parametrize("name", ["horse", "pony", "dog", "human", "trex"])
def test_a_species_is_known_by_its_shape_whatever_its_joints_are_called(name):
    puppet = puppets.load(name)
    nameless = renamed(
        replace(puppet, gaits=None), lambda joint: f"{joint}_bone".replace("tail", "x").replace("neck", "y")
    )
    assert nearest_species(nameless) == puppet.gaits


def test_a_body_like_no_species_has_none():
    for name in ("lamp", CREATURES / "spider.toml", CREATURES / "ostrich.toml"):
        assert nearest_species(puppets.load(name)) is None


def test_like_overrides_the_shape_but_not_the_number_of_legs():
    dog = puppets.load("dog")
    assert (gaits_for(dog), gaits_for(dog, "pony")) == ("dog", "horse")
    with pytest.raises(GambolError, match="like a human, which has 2 legs, as it stands on 4"):
        gaits_for(dog, "human")


def test_names_and_axes_of_joints_do_not_change_the_motion():
    dog = puppets.load("dog")

    def turned(joint):
        if joint.name in ("neck", "spine", "tail_2"):
            return replace(joint, axes=joint.axes[[0, 2, 1]], limits=joint.limits[[0, 2, 1]])
        if joint.name.endswith(("hock", "carpus")):
            return replace(joint, axes=joint.axes * [[-1], [1], [1]], limits=-joint.limits[:, ::-1])
        return joint

    other = replace(dog, joints=tuple(map(turned, dog.joints)))
    other = renamed(other, lambda name: name.replace("stifle", "knee").replace("lumbar", "loin"))
    assert cycle(other, "trot").pose.positions == pytest.approx(cycle(dog, "trot").pose.positions, abs=0.004)


def test_a_bend_is_spread_over_the_joints_that_there_are(hoofed_dog):
    def side_bend(puppet):
        tail = [number for number, name in enumerate(puppet.names) if name.startswith("tail_")]
        return cycle(puppet, "walk").pose.angles[:, tail, 2].sum(axis=1)

    assert np.ptp(side_bend(puppets.load("horse"))) > 20
    assert side_bend(hoofed_dog) == pytest.approx(side_bend(puppets.load("horse")), abs=0.5)


@pytest.mark.parametrize("gait", ["walk", "trot"])
def test_legs_of_another_build_keep_the_rhythm_and_neither_crouch_nor_stay_stiff(hoofed_dog, gait):
    assert gaits.stride(hoofed_dog, gait=gait).phases == pytest.approx(gaits.stride("horse", gait=gait).phases)
    motion = cycle(hoofed_dog, gait)
    tops, toes = np.array([(leg.chain[0], leg.toe) for leg in hoofed_dog.legs]).T
    places = motion.pose.positions
    assert (places[:, tops, 1].mean(axis=0) > 0.9 * hoofed_dog.places[tops, 1]).all()
    assert min(np.ptp(motion.pose.angle(f"left_{joint}")) for joint in ("carpus", "stifle", "hock")) > 20
    planted = motion.contacts[1:] & motion.contacts[:-1]
    assert np.abs(np.diff(places[:, toes], axis=0)[planted]).max() < 0.001


@pytest.mark.parametrize("name", ["dog", "human", "trex"])
def test_every_species_backs_up_with_a_foot_always_down_and_toe_first(name):
    puppet = puppets.load(name)
    motion = cycle(puppet, "back")
    assert (np.diff(motion.pose.root[:, 2]) < 0).all() and motion.contacts.any(axis=1).all()
    leg, landing = puppet.legs[0], motion.pose.positions[0]
    assert landing[leg.toe, 1] == pytest.approx(0, abs=0.003)
    assert landing[leg.chain[-1], 1] > puppet.places[leg.chain[-1], 1] + 0.01 * puppet.hip_height

"""No part sinks while a puppet gets up or plays a move, and one that gets up always rests on the ground."""

import numpy as np
import pytest
from grounds import Stairs
from staging import actor, record, show

import gaits
import puppets
from gaits.terrain import FLAT, Hills, Slope
from gambol.stage.actions.get_up import rising
from puppets.pose import moved, stack
from puppets.posing import shifted
from puppets.rotations import X, Y, Z, about
from puppets.solids import clearance, solids

MOST = 0.02  # metres


def test_a_limp_man_gets_up_with_no_hand_in_the_ground(tmp_path):
    stage = show(tmp_path, actor("a", "human"), [(0, "a", "tone = 0"), (0.2, "a", 'do = "fall"')])
    track = record(stage, 10, 15)[0]
    assert track.story[-2:] == ["rising", "stand"]
    assert track.sink < MOST


@pytest.mark.parametrize(
    ("puppet", "move", "slope", "tone"),
    [
        ("horse", "buck", 20, 0.5),
        ("horse", "bow", 20, 0.5),
        ("horse", "rear", -20, 0.5),
        ("dog", "bow", 20, 0.5),
        ("horse", "bow", 0, 0),
    ],
)
def test_a_move_keeps_out_of_a_hillside_and_its_feet_stay_put(tmp_path, puppet, move, slope, tone):
    text = f"ground = {{ slope = {slope} }}\n" + actor("a", puppet)
    track = record(show(tmp_path, text, [(0, "a", f"tone = {tone}"), (0.1, "a", f'do = "{move}"')]), 2.7, 20)[0]
    assert move in track.story
    assert track.sink < MOST and track.slide < 0.01


def getting_up(name, ground, roll, tilt=0, heading=0):
    """From lying stiff, turned by these degrees. Returns the poses at 30 a second."""
    puppet = puppets.load(name)
    turn = about(Y, np.radians(heading)) @ about(Z, np.radians(roll)) @ about(X, np.radians(tilt))
    lying = moved(puppet.rest, turn, np.array([0.3, 0, 0.5]) - turn @ puppet.rest.root)
    lying = shifted(lying, (0, -clearance(lying, ground.height), 0))

    def stand(place, heading):
        return gaits.Walker(puppet, 0.0, at=place[::2], heading=heading, ground=ground).sample().pose.pick(0)

    way = rising(lying, ground, stand)
    return stack(way.at(time) for time in np.arange(0, way.seconds, 1 / 30))


@pytest.mark.parametrize(
    ("name", "ground", "turn"),
    [
        ("horse", Slope(20), (170, 0, 60)),
        ("dog", Slope(-20), (-90, 0, 200)),
        ("lamp", FLAT, (90, 0, 0)),
        ("trex", Hills(), (90, 0, 0)),
        ("human", Slope(20), (60, 90, 100)),
        ("human", Stairs(37), (0, -90, 10)),
        ("horse", Stairs(120), (-90, 0, 0)),
    ],
    ids=str,
)
def test_getting_up_neither_sinks_nor_floats(name, ground, turn):
    heights = clearance(getting_up(name, ground, *turn), ground.height)
    assert heights.min() > -MOST and heights.max() < MOST


def test_a_horse_rolls_onto_its_breastbone_stretches_its_forelegs_out_and_rises_forehand_first():
    pose = getting_up("horse", FLAT, 90)
    horse, blobs = pose.puppet, solids(pose)
    belly = blobs.only(blobs.joints <= horse.index("chest")).clearance(FLAT.height).min(-1)
    toes = np.array([pose.position(f"{side}_fore_toe") for side in ("left", "right")])
    is_upright = pose.rotation("chest")[:, 1, 1] > 0.95
    are_out = (toes[..., 2] > pose.position("left_shoulder")[:, 2] + 0.3).all(0) & (toes[..., 1] < 0.15).all(0)
    stretched = np.flatnonzero(is_upright & are_out)[0]
    assert is_upright.argmax() < stretched and belly[:stretched].max() < 0.08 and belly[stretched] < 0.03

    fore, hind = (pose.position(top)[:, 1] / pose.position(top)[-1, 1] for top in ("left_scapula", "left_hip"))
    assert hind[np.argmax(fore > 0.8)] < 0.6
    high = belly > 0.15
    assert toes[:, high, 1].max() < 0.01 and np.ptp(toes[:, high], axis=1).max() < 0.01

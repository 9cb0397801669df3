import numpy as np
import pytest
from strolling import SPECIES, load

from puppets import Pose, rotations
from puppets.ik import leg
from puppets.rotations import X, Y


def reached(puppet, targets):
    """Where the feet end, from their hips, when asked for `targets` (pose, leg, 3)."""
    rig, count = leg.rig(puppet), len(targets)
    top, turns = leg.solve(leg.shape(rig, np.zeros((count, *rig.hinges.shape))), targets)
    local, level = np.tile(puppet.rest.local, (count, 1, 1, 1)), np.broadcast_to(np.eye(3), top.shape)
    leg.bend(local, rig, level, top, turns, level)
    pose = Pose(puppet, local, np.zeros((count, 3)))
    assert pose.rotations[:, rig.feet] == pytest.approx(level)
    return pose.positions[:, rig.feet] - pose.positions[:, rig.tops]


def at_rest(puppet):
    return puppet.places[leg.rig(puppet).feet] - puppet.places[leg.rig(puppet).tops]


@pytest.mark.parametrize("count", [3, 50])
@pytest.mark.parametrize("name", SPECIES)
def test_a_foot_in_reach_is_met_exactly(name, count):
    random = np.random.default_rng(0)
    turns = rotations.from_vector(random.uniform(-0.4, 0.4, (count, 1, 3)))
    targets = rotations.apply(turns, at_rest(load(name))) * random.uniform(0.88, 0.98, (count, 1, 1))
    assert reached(load(name), targets) == pytest.approx(targets)


@pytest.mark.parametrize("name", SPECIES)
def test_out_of_reach_a_leg_points_at_its_foot_and_one_at_the_hip_stays_finite(name):
    far = 3 * at_rest(load(name))[None]
    found = reached(load(name), far)
    assert np.cross(found, far) == pytest.approx(0, abs=1e-9)
    assert np.isfinite(reached(load(name), 0 * far)).all()


def test_a_knee_eases_into_its_full_reach():
    shape = leg.shape(leg.rig(load("human")), np.zeros((2, 1)))
    openings = shape.opening_toward(np.linspace(0.8, 0.9, 20_000)[:, None], 0.0)[:, 0]
    rates = np.diff(openings)
    assert (rates <= 1e-12).all()
    assert np.abs(np.diff(rates)).max() < 0.01 * np.abs(rates).max()


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_herd_s_arithmetic_agrees_with_the_plain_kind(kind):
    random, horse = np.random.default_rng(0), load("horse")
    angles = random.uniform(-4, 4, (200, len(horse.joints), 3)).astype(kind)
    plain, angle = horse.rotations_from(np.degrees(angles)), angles[..., 0]
    turner = rotations.Turner(horse.bases, np.arange(angles[0].size), np.dtype(kind))
    for found, wanted in (
        (turner.rotations(angles.reshape(200, -1)), plain),
        (rotations.turned(plain, Y, angle), plain @ rotations.about(Y, angle)),
        (rotations.compose(rotations.turned(None, X, angle), plain), rotations.about(X, angle) @ plain),
        (rotations.apply(plain, angles), (plain @ angles[..., None])[..., 0]),
        (rotations.phasor(angle), np.exp(1j * angle)),
    ):
        assert np.abs(found - wanted).max() < (1e-12 if kind is np.float64 else 1e-5)


def test_many_poses_at_once_agree_with_each_alone():
    random, horse = np.random.default_rng(0), load("horse")
    shape = (3, 400, len(horse.joints), 3)
    local, shifts = rotations.from_vector(random.normal(size=shape)), random.normal(size=shape)
    poses = Pose(horse, local, random.normal(size=(3, 400, 3)), shifts, random.uniform(0.5, 2, (3, 400)))
    for which in ((0, 0), (2, 399)):
        assert poses.frames[which] == pytest.approx(poses.pick(which).frames)
        assert poses.centre_of_mass[which] == pytest.approx(poses.pick(which).centre_of_mass)

import numpy as np
import pytest
from strolling import FPS, SPECIES, at_random, closest_feet, jolt, load, on_cue, past_limits, record, sink, slide

import gaits
import puppets
from gaits.terrain import FLAT, Hills, Slope, Steps

GROUNDS = {"flat": FLAT, "hills": Hills(), "steps": Steps(), "slope": Slope(12)}
JOLTS = {"horse": 5, "dog": 8, "human": 2.5, "trex": 1}  # degrees


def changes(names):
    return [name for name, last in zip(names, [None, *names], strict=False) if name != last]


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("name", SPECIES)
def test_random_commands_on_any_ground(name, ground):
    puppet, floor, random = load(name), GROUNDS[ground], np.random.default_rng(1)
    top = gaits.ranges(puppet)[gaits.natural(puppet)[-1]][1]
    places, headings = random.uniform(-9, 9, (4, 2)), random.uniform(0, 360, 4)
    walker = gaits.Walker(puppet, np.array([0, 0, 0.3, 0.6]) * top, at=places, heading=headings, ground=floor)
    for sample in record(walker, 10, at_random(walker, seed=SPECIES.index(name))):
        pose = sample.pose
        assert np.isfinite(pose.positions).all()
        bones = np.linalg.norm(pose.positions[:, 1:] - pose.positions[:, puppet.parents[1:]], axis=-1)
        assert np.abs(bones - np.linalg.norm(puppet.offsets[1:], axis=-1)).max() < 1e-9
        assert past_limits(pose.pick(slice(None, None, 4))) < 0.01
        assert closest_feet(pose) > 0.03 * puppet.hip_height
        assert slide(pose, floor) < 0.005
        assert sink(pose, floor) < 0.002


@pytest.mark.parametrize(("name", "seed"), [("dog", 3), ("dog", 21), ("human", 2), ("human", 21)])
def test_steps_that_are_high_for_an_animal_neither_wring_its_legs_nor_catch_its_toes(name, seed):
    puppet, floor, random = load(name), Steps(), np.random.default_rng(seed)
    speeds = random.uniform(0, 0.6, 12) * gaits.ranges(puppet)[gaits.natural(puppet)[-1]][1]
    places, headings = random.uniform(-9, 9, (12, 2)), random.uniform(0, 360, 12)
    walker = gaits.Walker(puppet, speeds, at=places, heading=headings, ground=floor)
    for sample in record(walker, 10, at_random(walker, seed)):
        assert past_limits(sample.pose.pick(slice(None, None, 2))) < 0.01
        assert slide(sample.pose, floor) < 0.005
        assert sink(sample.pose, floor) < 0.002


@pytest.mark.parametrize("name", SPECIES)
def test_from_a_stand_to_top_speed_and_back_with_turns(name):
    puppet = load(name)
    top = 0.65 * gaits.ranges(puppet)[gaits.natural(puppet)[-1]][1]
    walker = gaits.Walker(puppet, 0)
    cues = [
        (0.5, "turn", -70),
        (3, "ask", top / 6),
        (5, "turn", 100),
        (8, "ask", top),
        (14, "turn", -60),
        (18, "ask", 0),
    ]
    [sample] = record(walker, 28, on_cue(walker, cues))
    ladder = gaits.natural(puppet)
    assert changes(sample.gait) in ([*ladder, *ladder[-2::-1]], [*ladder[:2], *ladder, *ladder[-2::-1]])
    assert sample.speed.max() == pytest.approx(top, rel=0.01)
    assert np.abs(np.diff(sample.speed)).max() * FPS < 3.2
    assert slide(sample.pose) < 0.002
    assert sink(sample.pose) < 1e-4
    assert jolt(sample.pose) < JOLTS[name]
    assert np.linalg.norm(np.diff(sample.pose.root, 2, axis=0), axis=1).max() * FPS**2 < 100

    # It ends square: each toe is where it is at rest.
    end, toes = sample.pose.pick(-1), [leg.toe for leg in puppet.legs]
    assert sample.heading[-1] == pytest.approx(-30, abs=2)
    standing = gaits.Walker(puppet, 0, at=walker.place, heading=walker.heading).sample().pose.pick(0)
    assert np.abs(end.positions[toes] - standing.positions[toes]).max() < 0.03 * puppet.hip_height


def test_a_change_of_gait_has_hysteresis():
    for first, gait in ((1.5, "walk"), (3.0, "trot")):
        walker = gaits.Walker(load("horse"), first)
        walker.ask(1.95)
        assert record(walker, 4)[0].gait[-1] == gait


@pytest.mark.parametrize(("side", "sign"), [("left", 1), ("right", -1)])
def test_on_a_curve_a_horse_bends_leans_and_takes_the_inside_lead(side, sign):
    walker = gaits.Walker(load("horse"), gait="canter")
    walker.steer(sign)
    [sample] = record(walker, 4)
    pose, heading = sample.pose.pick(slice(-130, None)), np.radians(sample.heading[-130:])
    assert sample.lead[-1] == side

    def inward(first, second):
        line = pose.position(second) - pose.position(first)
        return sign * (line[:, 0] * np.cos(heading) - line[:, 2] * np.sin(heading)).mean()

    assert inward("left_hind_toe", "left_hip") + inward("right_hind_toe", "right_hip") > 0.4
    assert inward("spine", "head") > 0.2 + inward("pelvis", "spine")


@pytest.mark.parametrize("name", SPECIES)
def test_a_turn_on_the_spot_is_stepped(name):
    walker = gaits.Walker(load(name), 0)
    walker.turn(120)
    landings = [landing for _ in range(720) for landing in walker.step()]
    assert walker.still[0]
    assert walker.heading[0] == pytest.approx(120, abs=2)
    assert np.abs(walker.place).max() < 1e-6
    for leg in range(len(walker.puppet.legs)):
        assert np.abs(np.diff([0, *(each.heading for each in landings if each.leg == leg)])).max() < 100


@pytest.mark.parametrize("name", SPECIES)
def test_a_standing_animal_breathes_over_still_feet(name):
    [sample] = record(gaits.Walker(load(name), 0), 5)
    assert 0.002 < np.ptp(sample.pose.position("head"), axis=0).max() < 0.06 * load(name).hip_height
    assert sample.contacts.all()
    assert slide(sample.pose) < 1e-6


@pytest.mark.parametrize("degrees", [-14, 9])
def test_a_horse_s_trunk_pitches_with_the_slope(degrees):
    def trunk(ground):
        pose = record(gaits.Walker(load("horse"), 1.4, ground=ground), 2.4)[0].pose
        _, up, ahead = (pose.position("chest") - pose.position("pelvis")).mean(axis=0)
        return np.degrees(np.arctan2(up, ahead))

    assert trunk(Slope(degrees)) - trunk(FLAT) == pytest.approx(degrees, abs=3)


@pytest.mark.parametrize("name", SPECIES)
def test_a_halt_from_a_walk_has_no_lunge(name):
    walker = gaits.Walker(load(name), at=np.zeros((6, 2)), phase=np.arange(6) / 12)
    lowest = gaits.walk(load(name)).poses.root[:, 1].min()
    walker.ask(0)
    assert min(sample.pose.root[:, 1].min() for sample in record(walker, 5)) > lowest - 0.05 * load(name).hip_height
    assert walker.still.all()


def test_left_alone_a_walker_keeps_its_steady_gait():
    [sample] = record(gaits.Walker(load("horse"), 6.3), 2)
    steady = gaits.steady(load("horse"), gaits.STEP + np.arange(2 * FPS) / FPS, 6.3)
    assert np.abs(sample.pose.positions - steady.pose.positions).max() < 1e-3


def test_each_landing_is_told_once_with_its_time_and_place():
    walker, stride = gaits.Walker(load("horse"), 3.6), gaits.stride(load("horse"), 3.6)
    landings = [each for _ in range(200) for each in walker.step() if each.leg == 0]
    assert [each.time for each in landings] == pytest.approx(np.arange(1, 5) * stride.seconds)
    assert np.diff([each.place[2] for each in landings]) == pytest.approx([stride.length] * 3)


def test_a_large_herd_moves_as_its_members_would_alone(tmp_path):
    """It is posed in single precision, a kilometre out, and its members are larger than their puppet."""
    (tmp_path / "big.toml").write_text('based_on = "human"\nscale = 1.21\n')
    at, ground = np.tile([1000.0, -700.0], (120, 1)), Hills()
    herd = gaits.Walker(load("human"), 1.0, at=at, ground=ground, size=1.21)
    alone = gaits.Walker(puppets.load(tmp_path / "big.toml"), 1.1, at=at[0], ground=ground)
    for walker in (herd, alone):
        walker.drive(np.array(3.0), np.array(40.0))
        for _ in range(150):
            walker.step()
    assert np.abs(herd.sample().pose.positions[7] - alone.sample().pose.positions[0]).max() < 2e-3


def test_a_mouse_sized_puppet_stays_finite(tmp_path):
    (tmp_path / "mouse.toml").write_text('based_on = "dog"\nscale = 0.05\n')
    walker = gaits.Walker(puppets.load(tmp_path / "mouse.toml"), 0, at=np.zeros((3, 2)))
    for sample in record(walker, 6, at_random(walker, seed=2)):
        assert np.abs(sample.pose.root[:, 1] - 0.025).max() < 0.015
        assert sink(sample.pose) < 0.002

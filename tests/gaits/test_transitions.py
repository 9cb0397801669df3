"""Changes of gait, read from the feet's places in the world."""

from functools import cache
from itertools import groupby, product

import numpy as np
import pytest
from strolling import FPS, down, jolt, load, past_limits, record, runs, sink, slide

import gaits
import puppets
from puppets.errors import GambolError
from puppets.skeleton import other_side

LEADS = ("left", "right")
MOMENTS = (0.1, 0.45, 0.8)  # of the stride, at which an order comes
JOLTS = {"horse": 5, "dog": 8}  # degrees
CHANGES = [
    *((before, "canter") for before in ("stand", "walk", "trot", "canter")),  # the last is a change of lead
    ("stand", "trot"),
    ("canter", "walk"),
    ("trot", "stand"),
]
both = pytest.mark.parametrize(("name", "lead"), list(product(JOLTS, LEADS)))


def change(puppet, cases):
    """A sample for each (gait before, gait after, lead, moment), from the order on."""
    speeds = [gaits.stride(puppet, gait=before).speed for before, *_ in cases]
    walker = gaits.Walker(puppet, speeds, at=np.zeros((len(cases), 2)), phase=np.array([case[3] for case in cases]))
    for who, (before, after, lead, _) in enumerate(cases):
        walker.hold_lead(other_side(lead) if before == after else lead, who)
    for _ in range(150):
        walker.step()
    for who, (_, after, lead, _) in enumerate(cases):
        walker.ask(gait=after, who=who)
        walker.hold_lead(lead, who)
    return record(walker, 4)


@cache
def all_changes(name):
    cases = [(*pair, lead, moment) for pair in CHANGES for lead in LEADS for moment in MOMENTS]
    return dict(zip(cases, change(load(name), cases), strict=True))


def takes(name, before, after, lead):
    return [all_changes(name)[before, after, lead, moment] for moment in MOMENTS]


def landings(sample):
    """Each leg's frames of touchdown."""
    return {leg: np.array([start for start, _ in runs(flags) if start]) for leg, flags in down(sample.pose).items()}


def first_stride(sample, gait, lead, opener):
    """The frame at which `opener` lands to begin the gait's own rhythm, which then holds for good."""
    falls, phases = landings(sample), gaits.stride(sample.pose.puppet, gait=gait, lead=lead).phases

    def in_rhythm(start, end):
        for leg, frames in falls.items():
            shares = (frames - start) / (end - start)
            if np.abs(shares - (phases[leg] - phases[opener] + 0.1) % 1 + 0.1).min() > 0.1:
                return False
        return True

    strides = list(zip(falls[opener][:-2], falls[opener][1:-1], strict=True))
    kept = [in_rhythm(*stride) for stride in strides]
    assert kept[-1]
    return next(start for number, (start, _) in enumerate(strides) if all(kept[number:]))


def shown(sample):
    return [gait for gait, _ in groupby(sample.gait)]


def assert_strikes_off(sample, before, lead):
    trailing, falls = f"{other_side(lead)}_hind", landings(sample)
    opening = first_stride(sample, "canter", lead, trailing)
    assert (falls[trailing] < opening).sum() <= (before != "stand")
    if before == "stand":
        assert opening == min(frames[0] for frames in falls.values())
    if before == "trot":  # up to then it trots, and the trailing hind is the first foot to land without its diagonal
        for hind, fore in (("left_hind", "right_fore"), ("right_hind", "left_fore")):
            earlier = [falls[leg][falls[leg] < opening + 0.04 * FPS] for leg in (hind, fore)]
            assert earlier[0][earlier[0] < opening] == pytest.approx(earlier[1], abs=0.04 * FPS)


@both
@pytest.mark.parametrize("before", ["stand", "walk", "trot"])
def test_a_canter_strikes_off_from_the_trailing_hind(name, lead, before):
    for sample in takes(name, before, "canter", lead):
        assert_strikes_off(sample, before, lead)


@both
@pytest.mark.parametrize("before", ["stand", "walk", "trot"])
def test_a_strike_off_does_not_dive_onto_the_forehand(name, lead, before):
    puppet = load(name)

    def downhill(pose):
        return (pose.position("pelvis") - pose.position("chest"))[:, 1].max()

    steady = [gaits.walk(puppet, speed, 1, gait="canter").poses for speed in (gaits.ranges(puppet)["canter"][0], None)]
    for sample in takes(name, before, "canter", lead):
        assert downhill(sample.pose) < max(map(downhill, steady)) + 0.02 * puppet.hip_height
        lowest = min(pose.position("chest")[:, 1].min() for pose in steady)
        assert sample.pose.position("chest")[:, 1].min() > lowest - 0.04 * puppet.hip_height


@both
def test_a_lead_changes_in_one_flight_with_the_old_leading_hind_first_down(name, lead):
    old, stride = other_side(lead), FPS * gaits.stride(load(name), gait="canter").seconds
    for sample in takes(name, "canter", "canter", lead):
        falls, opening = landings(sample), first_stride(sample, "canter", lead, f"{old}_hind")
        assert opening < 2.2 * stride
        assert not any(flags[opening - 2] for flags in down(sample.pose).values())
        order = [leg for frame, leg in sorted((f, leg) for leg in falls for f in falls[leg] if f < opening)]
        assert order[-1] == f"{old}_fore"
        # No bunny-hop: the two feet of a pair never land together.
        for end in ("hind", "fore"):
            assert np.abs(falls[f"left_{end}"][:, None] - falls[f"right_{end}"]).min() > 0.15 * stride


@pytest.mark.parametrize("name", JOLTS)
def test_halt_to_trot_begins_with_a_forefoot_and_trots_from_the_first_step(name):
    for sample in takes(name, "stand", "trot", "left"):
        lifts = {leg: np.argmin(flags) for leg, flags in down(sample.pose).items()}
        assert lifts["left_fore"] == min(lifts.values())
        assert first_stride(sample, "trot", lead="left", opener="left_fore") == landings(sample)["left_fore"][0]


@both
def test_canter_to_walk_takes_a_stride_once_it_has_braked(name, lead):
    for sample in takes(name, "canter", "walk", lead):
        braked = np.argmax(sample.speed < gaits.ranges(load(name))["walk"][1])
        falls = landings(sample)
        assert braked < 2 * FPS
        assert np.any(list(down(sample.pose).values()), axis=0)[braked + FPS // 4 :].all()
        since = [leg for frame, leg in sorted((f, leg) for leg in falls for f in falls[leg] if f > braked)][3:]
        walk = ["left_hind", "left_fore", "right_hind", "right_fore"] * 9
        assert len(since) >= 4
        assert since == walk[walk.index(since[0]) :][: len(since)]


@pytest.mark.parametrize("name", JOLTS)
def test_trot_to_halt_keeps_its_diagonals_and_ends_square(name):
    for sample in takes(name, "trot", "stand", "left"):
        falls, puppet = landings(sample), load(name)
        for hind, fore in (("left_hind", "right_fore"), ("right_hind", "left_fore")):
            assert falls[hind][-2:] == pytest.approx(falls[fore][-2:], abs=0.06 * FPS)
        assert max(frames[-1] for frames in falls.values()) < 3.2 * FPS
        end, toes = sample.pose.positions[-1], [leg.toe for leg in puppet.legs]
        standing = gaits.Walker(puppet, 0).sample().pose.positions[0]
        assert np.abs((end - end[0] - standing + standing[0])[toes]).max() < 0.03 * puppet.hip_height


@both
@pytest.mark.parametrize(("before", "after"), CHANGES)
def test_a_gait_that_is_asked_for_comes_directly_and_smoothly(name, lead, before, after):
    for sample in takes(name, before, after, lead):
        assert shown(sample) in ([before, after], [after])
        assert slide(sample.pose) < 0.002
        assert sink(sample.pose) < 1e-4
        assert jolt(sample.pose) < JOLTS[name]
        assert past_limits(sample.pose.pick(slice(None, None, 4))) < 0.01


@pytest.mark.parametrize("name", ["horse", "dog", "human"])
def test_every_gait_is_reached_from_every_other(name):
    puppet = load(name)
    pairs = list(product(gaits.ranges(puppet), repeat=2))
    walker = gaits.Walker(puppet, [gaits.stride(puppet, gait=a).speed for a, _ in pairs], at=np.zeros((len(pairs), 2)))
    for gaits_asked, seconds in zip(zip(*pairs, strict=True), (4, 7), strict=True):
        for who, gait in enumerate(gaits_asked):
            walker.ask(gait=gait, who=who)
        seen = []
        for step in range(round(seconds / gaits.STEP)):
            walker.step()
            seen += [walker.sample().gait] if step % 10 == 0 else []
    for (before, after), names in zip(pairs, zip(*seen, strict=True), strict=True):
        assert (names[0], names[-1]) in ((before, after), (after, after))
        assert set(names) <= {before, after} | ({"stand"} if "back" in (before, after) else set())


def test_a_speed_that_is_asked_for_climbs_the_ladder():
    walker, seen = gaits.Walker(load("horse"), 0), []
    for speed in (6, 0):
        walker.ask(speed)
        for step in range(420):
            walker.step()
            seen += walker.sample().gait if step % 10 == 0 else []
    assert [gait for gait, _ in groupby(seen)] == ["stand", "walk", "trot", "canter", "trot", "walk", "stand"]


def test_a_user_s_own_canter_strikes_off_by_its_own_phases(tmp_path):
    phases = "{ right_hind = 0.6, left_hind = 0.8, right_fore = 0.95, left_fore = 0.15 }"
    rows = "[{ speed = 3.5, hz = 1.6, duty = 0.42 }, { speed = 9, hz = 2, duty = 0.26 }]"
    table = f'based_on = "horse"\ndrop = ["gallop", "tolt", "pace"]\n[gait.canter]\nlead = "left"\nphase = {phases}\n'
    (tmp_path / "lope.toml").write_text(f"{table}row = {rows}\n")
    (tmp_path / "pony.toml").write_text('based_on = "horse"\nscale = 0.7\ngaits = "lope.toml"\n')
    cases = [(before, "canter", lead, 0.3) for before in ("stand", "trot") for lead in LEADS]
    for (before, _, lead, _), sample in zip(cases, change(puppets.load(tmp_path / "pony.toml"), cases), strict=True):
        assert_strikes_off(sample, before, lead)


def test_a_lead_is_held_through_a_turn_until_it_is_let_go():
    walker = gaits.Walker(load("horse"), gait="canter", at=np.zeros((2, 2)))
    walker.hold_lead("Left")
    walker.hold_lead(None, who=1)
    walker.steer(-1)
    for _ in range(150):
        walker.step()
    assert walker.sample().lead == ["left", "right"]
    with pytest.raises(GambolError, match="lead"):
        walker.hold_lead("inside")

"""What someone who knows each animal looks for, measured on world positions."""

import numpy as np
import pytest
from strolling import bend, cycle, down, harmonic, heights, load, pitch, runs

import gaits

LH, LF, RH, RF = "left_hind", "left_fore", "right_hind", "right_fore"


def landings(pose):
    """Each foot's touchdown, as a share of the cycle."""
    return {foot: np.flatnonzero(on & ~np.roll(on, 1))[0] / len(on) for foot, on in down(pose).items()}


def beats(pose, first):
    """The feet in the order of their landing, with those that land together grouped."""
    times = landings(pose)
    times = {foot: (time - times[first] + 0.04) % 1 for foot, time in times.items()}
    groups = []
    for foot in sorted(times, key=times.get):
        if groups and times[foot] - min(times[other] for other in groups[-1]) < 0.08:
            groups[-1].add(foot)
        else:
            groups.append({foot})
    return groups


def flights(pose):
    airborne = ~np.any(list(down(pose).values()), axis=0)
    shift = int(np.argmin(airborne))
    return [((start + stop) // 2 + shift) % len(airborne) for start, stop in runs(np.roll(airborne, -shift))]


def mid_stance(pose, foot):
    on = down(pose)[foot]
    return round(harmonic(on.astype(float), 1) * len(on)) % len(on)


def height(pose, joint):
    return pose.position(joint)[:, 1]


@pytest.mark.parametrize("speed", [1.05, 1.47, 1.9])
def test_a_horse_walks_in_four_even_beats_and_nods_twice(speed):
    pose = cycle("horse", "walk", speed)[1].pose
    assert beats(pose, LH) == [{LH}, {LF}, {RH}, {RF}]
    assert np.diff(sorted(landings(pose).values())) == pytest.approx([0.25] * 3, abs=0.03)
    assert not flights(pose)
    head = height(pose, "head")
    assert harmonic(head) == 2
    assert 0.04 < np.ptp(head) < 0.2
    assert head[mid_stance(pose, LF)] < head.mean()


@pytest.mark.parametrize("speed", [1.3, 1.5, 1.8])
def test_a_walking_hind_hoof_reaches_the_fore_hoof_s_print(speed):
    stride, sample = cycle("horse", "walk", speed)
    hind, fore = (sample.pose.position(f"{foot}_toe")[mid_stance(sample.pose, foot)] for foot in (LH, LF))
    overtrack = (hind[2] - fore[2] + stride.length / 2) % stride.length - stride.length / 2
    assert -0.06 < overtrack < 0.65  # a print is 0.12 m long
    assert abs(hind[0] - fore[0]) < 0.05


@pytest.mark.parametrize("speed", [3.3, 4.6])
def test_a_trot_has_two_beats_two_flights_and_a_steady_head(speed):
    pose = cycle("horse", "trot", speed)[1].pose
    assert beats(pose, LH) == [{LH, RF}, {RH, LF}]
    assert len(flights(pose)) == 2
    assert np.ptp(pitch(pose, "head", "muzzle")) < 5
    assert np.ptp(height(pose, "head") - height(pose, "chest")) < 0.05


@pytest.mark.parametrize(("lead", "other"), [("left", "right"), ("right", "left")])
def test_a_canter_has_three_beats_and_a_gallop_four_on_either_lead(lead, other):
    hind, fore = (lambda side: f"{side}_hind"), (lambda side: f"{side}_fore")
    canter, gallop = (cycle("horse", gait, lead=lead)[1].pose for gait in ("canter", "gallop"))
    assert beats(canter, hind(other)) == [{hind(other)}, {hind(lead), fore(other)}, {fore(lead)}]
    assert beats(gallop, hind(other)) == [{hind(other)}, {hind(lead)}, {fore(other)}, {fore(lead)}]
    for pose in (canter, gallop):
        assert len(flights(pose)) == 1
        trunk, neck = pitch(pose, "pelvis", "chest"), pitch(pose, "neck", "head")
        assert harmonic(trunk) == harmonic(neck) == 1
        assert 6 < np.ptp(trunk) < 20
        assert 10 < np.ptp(neck) < 28
        assert trunk[mid_stance(pose, hind(other))] > trunk[mid_stance(pose, fore(lead))] + 5  # nose up, then down


def test_the_gaits_on_request():
    pace, tolt, back = (cycle("horse", gait)[1].pose for gait in ("pace", "tolt", "back"))
    assert beats(pace, LH) == [{LH, LF}, {RH, RF}]
    assert beats(tolt, LH) == [{LH}, {LF}, {RH}, {RF}]
    assert np.ptp(height(tolt, "spine")) < 0.03
    assert not flights(tolt) + flights(back)
    assert beats(back, LH) == [{LH, RF}, {RH, LF}]
    assert back.root[-1, 2] < back.root[0, 2] - 0.5


@pytest.mark.parametrize("gait", ["walk", "trot", "canter", "gallop"])
def test_a_horse_s_legs_work_as_a_horse_s_do(gait):
    pose = cycle("horse", gait)[1].pose
    rest = load("horse").rest.pick(None)
    carpus = bend(pose, "elbow", "carpus", "fore_fetlock") - bend(rest, "elbow", "carpus", "fore_fetlock")
    stance = np.flatnonzero(np.roll(down(pose)[LF], -round(landings(pose)[LF] * 200))) + round(landings(pose)[LF] * 200)
    assert np.abs(carpus[stance[: len(stance) * 3 // 4] % 200]).max() < 4
    assert carpus.max() > 55

    stifle, hock = bend(pose, "hip", "stifle", "hock"), -bend(pose, "stifle", "hock", "hind_fetlock")
    assert np.corrcoef(stifle, hock)[0, 1] > 0.85

    fetlock, standing = height(pose, "left_fore_fetlock"), height(rest, "left_fore_fetlock")[0]
    assert fetlock[stance % 200].min() < standing - (0.005 if gait == "walk" else 0.02)

    last = stance[-2] % 200  # the hoof has turned over its toe, which is still down
    assert height(pose, "left_fore_coffin")[last] > height(rest, "left_fore_coffin")[0] + 0.015


@pytest.mark.parametrize("gait", ["trot", "pace", "tolt", "canter", "gallop"])
def test_a_hind_hoof_never_strikes_a_fore_hoof(gait):
    for speed in np.linspace(*gaits.ranges(load("horse"))[gait], 7):
        pose = cycle("horse", gait, speed)[1].pose
        for hind, fore in ((LH, LF), (RH, RF)):
            assert np.linalg.norm(pose.position(f"{hind}_toe") - pose.position(f"{fore}_coffin"), axis=1).min() > 0.06


def test_tail_and_mane_lag_behind():
    pose = cycle("horse", "canter")[1].pose
    names = pose.puppet.names
    for chain, axis in (("tail", 0), ("mane", 1)):
        links = [n for n, name in enumerate(names) if name.startswith(f"{chain}_") and name[-1].isdigit()][-2:]
        nearer, further = (harmonic(pose.angles[:, link, axis], 1) for link in links)
        assert 0.04 < (further - nearer) % 1 < 0.25
    lag = harmonic(height(pose, "tail_tip"), 1) - harmonic(height(pose, "tail_1"), 1)
    assert 0.03 < lag % 1 < 0.5


@pytest.mark.parametrize("speed", [6.5, 10.5])
def test_a_dog_s_gallop_is_rotary_with_a_flexing_spine_and_two_flights(speed):
    pose = cycle("dog", "gallop", speed, lead="left")[1].pose
    assert beats(pose, LH) == [{LH}, {RH}, {RF}, {LF}]
    spread = pose.position("left_fore_toe")[:, 2] - pose.position("left_hind_toe")[:, 2]
    gathered, stretched = sorted(flights(pose), key=lambda frame: spread[frame])
    assert spread[gathered] < 0.25 < 0.8 < spread[stretched]
    arch = pitch(pose, "pelvis", "lumbar") - pitch(pose, "spine", "chest")
    assert arch[gathered] > arch[stretched] + 25


def test_a_dog_walks_trots_and_canters():
    walk, trot, canter = (cycle("dog", gait)[1].pose for gait in ("walk", "trot", "canter"))
    assert beats(walk, LH) == [{LH}, {LF}, {RH}, {RF}]
    assert beats(trot, LH) == [{LH, RF}, {RH, LF}]
    assert [beats(canter, RH)[n] for n in (0, -1)] == [{RH}, {LF}]


@pytest.mark.parametrize("speed", [1.0, 1.35, 1.65])
def test_a_person_walks_from_heel_to_toe_over_a_knee_with_two_humps(speed):
    pose = cycle("human", "walk", speed)[1].pose
    heel, toe = height(pose, "left_heel"), height(pose, "left_toe")
    assert heel[0] < 0.001 < 0.04 < toe[0]
    assert max(heel[50], toe[50]) < 0.001
    assert toe[112] < 0.001 < 0.06 < heel[112]
    knee = bend(pose, "hip", "knee", "ankle")
    first, dip, second = knee[10:60].max(), knee[60:100].min(), knee[120:].max()
    assert knee[0] + 3 < first < 30
    assert dip < first - 7
    assert 55 < second < 72


@pytest.mark.parametrize("gait", ["walk", "run"])
def test_shoulders_turn_against_the_hips_and_arms_swing_against_the_legs(gait):
    pose = cycle("human", gait)[1].pose

    def ahead(joint):
        return pose.position(f"left_{joint}")[:, 2] - pose.position(f"right_{joint}")[:, 2]

    assert np.corrcoef(ahead("hip"), ahead("shoulder"))[0, 1] < -0.8
    assert np.corrcoef(ahead("knee"), ahead("wrist"))[0, 1] < -0.7
    assert np.ptp(ahead("wrist")) > 0.5
    elbow = -bend(pose, "shoulder", "elbow", "wrist")
    assert elbow.min() > 70 if gait == "run" else elbow.max() < 45


def test_a_walker_is_highest_at_mid_stance_and_a_runner_lowest():
    for gait, sign in (("walk", 1), ("run", -1)):
        pose = cycle("human", gait)[1].pose
        pelvis = sign * height(pose, "pelvis")
        assert pelvis[mid_stance(pose, "left")] > pelvis.max() - 0.15 * np.ptp(pelvis)


@pytest.mark.parametrize(("name", "gait"), [("human", "run"), ("horse", "gallop"), ("dog", "gallop")])
def test_flight_is_ballistic(name, gait):
    stride, sample = cycle(name, gait)
    times, (start, stop) = np.arange(200) / 200 * stride.seconds, max(runs(~sample.contacts.any(axis=1)), key=np.ptp)
    fall = np.polyfit(times[start:stop], sample.pose.centre_of_mass[start:stop, 1], 2)[0] * 2
    assert fall == pytest.approx(-9.81, rel=0.2)


@pytest.mark.parametrize("speed", [0.3, 1.28, 3.3, 5])
def test_a_t_rex_walks_on_its_toes_with_a_level_spine_and_a_swaying_tail(speed):
    stride, sample = cycle("trex", speed=speed)
    pose = sample.pose
    assert stride.gait == "walk"
    assert not flights(pose)
    assert 2.6 < height(pose, "left_hip").mean() < 3.3
    assert np.abs(pitch(pose, "tail_1", "neck") - 90).max() < 10
    assert height(pose, "left_ankle").min() > 0.5
    assert heights(pose)[:, pose.puppet.index("tail_tip")].min() > 1.5
    sway = pose.position("tail_tip")[:, 0] - pose.position("pelvis")[:, 0]
    assert harmonic(sway) == 1
    assert np.ptp(sway) > 0.3


@pytest.mark.parametrize(
    ("name", "gait", "joint", "most"),
    [
        ("human", "walk", "chest", 5),
        ("human", "run", "chest", 7),
        ("human", "run", "head", 6),
        ("horse", "tolt", "head", 5),
    ],
)
def test_balance_does_not_make_the_body_wag(name, gait, joint, most):
    up = cycle(name, gait)[1].pose.rotation(joint)[:, ::2, 1]
    assert np.ptp(np.degrees(np.arcsin(up)), axis=0).max() < most

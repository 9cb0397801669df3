"""Our gaits beside published measurements of real animals. Each figure has its source."""

import numpy as np
import pytest
from strolling import bend, cycle, load, pitch

# Seven Haflinger mares of the Vienna Horse Data Collection (CC BY-SA): the least and the most that any mare moved, in
# millimetres or degrees, at about the Froude number of our speed. They stood 1.32 m at the withers.
MARES = {
    ("walk", 1.73): {
        "head": (59, 91), "withers": (15, 27), "croup": (56, 85), "fore": (60, 136),
        "hind": (53, 93), "pitch": (3.7, 6.9),
    },
    ("trot", 3.08): {
        "head": (26, 49), "withers": (37, 64), "croup": (35, 55), "fore": (104, 158),
        "hind": (56, 106), "pitch": (0.8, 1.5),
    },
}  # fmt: skip
LARGER = 1.27 / (0.825 * 1.32)  # our horse's hip against theirs
MARKERS = {"head": ("head", 0, -0.06, 0.19), "withers": ("chest", 0, 0.27, 0.11), "croup": ("pelvis", 0, 0.21, 0.02)}
MARKERS |= {end: (f"left_{end}_coffin", 0.05, -0.015, 0.015) for end in ("fore", "hind")}


def markers(gait, speed):
    pose = cycle("horse", gait, speed)[1].pose
    return {name: pose.position(joint) + pose.rotation(joint) @ offset for name, (joint, *offset) in MARKERS.items()}


@pytest.mark.parametrize(("gait", "speed"), MARES)
def test_head_withers_croup_and_hooves_rise_as_far_as_a_mare_s(gait, speed):
    paths = markers(gait, speed)
    back = paths["withers"] - paths["croup"]
    ours = {name: 1000 * np.ptp(path[:, 1]) / LARGER for name, path in paths.items()}
    ours["pitch"] = np.ptp(np.degrees(np.arctan2(back[:, 1], back[:, 2])))
    for name, (least, most) in MARES[gait, speed].items():
        assert least <= ours[name] <= most, name


@pytest.mark.parametrize(("gait", "speed", "peak"), [("walk", 1.73, 3.5), ("trot", 3.08, 2.67)])
def test_a_hoof_gathers_speed_like_a_pendulum(gait, speed, peak):
    """The same mares' hooves reach `peak` times the body's speed. At an even speed they would reach 0.85 of that."""
    for end in ("fore", "hind"):
        pace = np.gradient(markers(gait, speed)[end][:, 2]) * 200 / cycle("horse", gait, speed)[0].length
        assert pace.max() == pytest.approx(peak, rel=0.09)


# Fukuchi, Fukuchi and Duarte 2018 (walking) and 2017 (running), CC BY 4.0: the knee's greatest flexion in stance and in
# swing, the latter's percent of the stride, and the range of the hip.
# docs/gaits.md says how the faster runs were derived.
PELVIS = 5  # degrees of pelvic tilt, by which a thigh swings further than its hip flexes
PEOPLE = [
    ("walk", 1.26, 17.9, 62.4, 74, 42.3),
    ("run", 2.5, 42.9, 92.6, 70, 46.8),
    ("run", 3.5, 50.0, 113.5, 68, 65.2),
    ("run", 4.5, 50.6, 126.6, 66, 78.4),
]


@pytest.mark.parametrize(("gait", "speed", "stance", "swing", "when", "hip"), PEOPLE)
def test_a_person_s_knee_and_hip_follow_the_measured_curves(gait, speed, stance, swing, when, hip):
    pose = cycle("human", gait, speed)[1].pose
    knee = bend(pose, "hip", "knee", "ankle")
    assert knee[:60].max() == pytest.approx(stance, abs=8)
    assert knee.max() == pytest.approx(swing, rel=0.08)
    assert knee.argmax() / 2 == pytest.approx(when, abs=5)
    assert np.ptp(pitch(pose, "left_hip", "left_knee")) == pytest.approx(hip + PELVIS, abs=10)


def test_a_trotting_horse_s_carpus_and_centre_of_mass():
    """Clayton et al. 2004: 76 ± 13° in swing. Buchner et al. 2000: the centre of mass rises 53 mm."""
    pose = cycle("horse", "trot")[1].pose
    assert np.ptp(bend(pose, "elbow", "carpus", "fore_fetlock")) == pytest.approx(76, abs=13)
    assert 1000 * np.ptp(pose.centre_of_mass[:, 1]) == pytest.approx(53, rel=0.2)


@pytest.mark.parametrize(("speed", "stance", "swing"), [(9, 0.131, 0.364), (17, 0.077, 0.342)])
def test_a_galloping_foreleg_s_stance_and_swing(speed, stance, swing):
    """Witte et al. 2006, in seconds."""
    stride, sample = cycle("horse", "gallop", speed)
    duty = sample.contacts[:, [leg.name for leg in load("horse").legs].index("left_fore")].mean()
    assert [duty * stride.seconds, (1 - duty) * stride.seconds] == pytest.approx([stance, swing], rel=0.06)

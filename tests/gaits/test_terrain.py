import math

import numpy as np
import pytest
from PIL import Image
from strolling import FPS, at_random, jolt, load, past_limits, record, sink, slide

import gaits
from gaits import height_map
from gaits.height_map import HeightMap
from gaits.terrain import FLAT, Hills, Slope, Steps, named
from puppets import watching
from puppets.errors import GambolError

HIGHEST_KERB = {"horse": 0.18, "dog": 0.12, "human": 0.16}  # metres
LANE = 100  # metres between actors, who each have kerbs of their own


def kerbs(seed, count, highest, apart):
    """Pavements and roads by turns, `apart` metres each, at a random angle and height in each lane."""
    random = np.random.default_rng(seed)
    slant, rise = np.tan(np.radians(random.uniform(-75, 75, count))), random.uniform(0.3, 1, count) * highest
    first = random.uniform(0.5, 1, count)

    def height(x, z):
        lane = np.rint(x / LANE).astype(int).clip(0, count - 1)
        return rise[lane] * (np.floor((z + (x - LANE * lane) * slant[lane]) / apart - first[lane] + 1) % 2)

    return named(height)


def staircase(x, z):
    """The built-in steps, as a user might write them."""
    tread = math.floor(z / 1.6 + 0.5) % 10
    return 0.12 * (tread if tread <= 5 else 10 - tread)


def wander(name, ground, seconds=3):
    walker = gaits.Walker(load(name), [0, 1.2, 3], at=[(0, 0), (3, 1), (-2, 5)], heading=[0, 40, 200], ground=ground)
    order = at_random(walker, seed=4)
    for step in range(round(seconds / gaits.STEP)):
        order(step)
        walker.step()
    return walker.sample().pose.positions


@pytest.mark.parametrize("gait", [1, 2], ids=["walk", "trot"])
@pytest.mark.parametrize("name", HIGHEST_KERB)
def test_over_kerbs_at_any_angle_feet_hold_and_nothing_jerks(name, gait):
    puppet, count = load(name), 10
    stride = gaits.stride(puppet, gait=gaits.natural(puppet)[gait])
    ground = kerbs(gait, count, HIGHEST_KERB[name], max(2.2 * stride.length, 2))
    at, phase = np.outer(np.arange(count), [LANE, 0]), np.arange(count) / count
    on_the_flat = jolt(gaits.walk(puppet, stride.speed, 2, FPS, stride.gait).poses)
    for sample in record(gaits.Walker(puppet, gait=stride.gait, at=at, ground=ground, phase=phase), 5):
        assert np.ptp(ground.height(*sample.pose.root[:, ::2].T)) > 0
        assert set(sample.gait) == {stride.gait}
        assert slide(sample.pose, ground) < 0.005
        assert sink(sample.pose, ground) < 0.003
        assert jolt(sample.pose) < 2 * on_the_flat
        assert past_limits(sample.pose.pick(slice(None, None, 8))) < 0.01


@pytest.mark.parametrize("level", [Slope(0), lambda x, z: 0, lambda x, z: 0 * x], ids=["slope", "constant", "array"])
def test_level_ground_is_the_same_however_it_is_given(level):
    assert np.array_equal(wander("horse", level), wander("horse", FLAT))


def test_raised_level_ground_only_raises_the_motion():
    assert np.abs(wander("horse", lambda x, z: 3) - [0, 3, 0] - wander("horse", FLAT)).max() < 1e-6


def test_a_staircase_that_is_only_a_function_is_climbed_as_the_built_in_steps_are():
    assert np.abs(wander("human", staircase) - wander("human", Steps())).max() < 1e-9


def test_a_human_slows_for_the_stairs_of_a_house_and_keeps_his_footing():
    ground = named(lambda x, z: 0.17 * np.minimum((z - 1) // 0.3, (4.6 - z) // 0.3).clip(0, 4))
    for sample in record(gaits.Walker(load("human"), 1.2, at=[(0, 0), (0, -0.13)], ground=ground), 9):
        assert sample.pose.root[-1, 2] > 4
        assert sample.speed.min() < 0.8
        assert slide(sample.pose, ground) < 0.005
        assert sink(sample.pose, ground) < 0.003


def test_a_foot_is_lifted_over_a_pole_that_lies_between_its_footholds():
    ground = named(lambda x, z: 0.2 * (np.abs(z - 2.5) < 0.06))
    walker = gaits.Walker(load("horse"), 1.5, at=np.zeros((6, 2)), ground=ground, phase=np.arange(6) / 6)
    for sample in record(walker, 3):
        assert sink(sample.pose, ground) < 0.003


def test_feet_keep_off_a_kerb_that_runs_along_the_way():
    ground = named(lambda x, z: 0.1 * (x % LANE > 1) * (z > 0))
    at = np.column_stack([LANE * np.arange(8) + np.linspace(0.8, 1.2, 8), np.ones(8)])
    for sample in record(gaits.Walker(load("human"), 1.3, at=at, heading=2, ground=ground), 3):
        assert slide(sample.pose, ground) < 0.005
        assert sink(sample.pose, ground) < 0.003


def test_smooth_ground_is_asked_for_few_heights():
    asked = []

    def hills(x, z):
        asked.append(x.size)
        return Hills().height(x, z)

    count, steps = 20, 120
    walker = gaits.Walker(load("horse"), np.linspace(1, 6, count), at=np.full((count, 2), 9), ground=hills)
    walker.steer(0.4)
    asked.clear()
    for _ in range(steps):
        walker.step()
    assert sum(asked) < 25 * count * steps


def test_a_gallop_slows_and_changes_down_for_steps_and_goes_on_beyond_them():
    walker = gaits.Walker(load("dog"), gait="gallop", at=(0, -25), ground=lambda x, z: Steps().height(x, z.clip(0, 6)))
    asked, seen = walker.speed[0], []
    while walker.place[0, 1] < 45:
        walker.step()
        if not walker.steps % 10:
            seen.append((walker.place[0, 1], walker.speed[0], walker.sample().gait[0]))
    assert {gait for z, _, gait in seen if 2 < z < 6} <= {"walk", "trot"}
    assert max(speed for z, speed, _ in seen if 0.8 < z < 6) < 0.4 * asked
    assert seen[-1][1:] == (pytest.approx(asked, rel=0.02), "gallop")


def test_a_ramp_keeps_to_a_plane_and_has_no_edges():
    z = np.linspace(-9, 9, 2000)
    assert Slope(15).ramp(0.3, z) == pytest.approx(Slope(15).height(0.3, z))
    assert np.abs(np.diff(Steps().ramp(0, z))).max() < 0.002
    assert np.abs(Steps().ramp(0, z) - Steps().height(0, z)).max() < 0.12


@pytest.mark.parametrize(
    ("ground", "words"),
    [
        (lambda x, z: math.nan, r"height\(.*\) should be a number of metres, not nan"),
        (lambda x, z: np.sqrt(z - 50), "should be a number of metres"),
        (lambda x, z: None, "not None"),
        (lambda x, z: (x, z), "should be a number of metres"),
        (lambda x: 0, "failed: TypeError"),
        (lambda x, z: math.sqrt(z - 50), "math domain error"),
        (3, "or a function height"),
    ],
)
def test_a_height_that_is_nonsense_is_refused_in_one_line(ground, words):
    with pytest.raises(GambolError, match=words) as caught:
        gaits.Walker(load("human"), ground=ground)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "I;16"])
def test_an_image_is_a_map_seen_from_above(tmp_path, mode):
    shades = np.zeros((20, 40))
    shades[:10, :20], shades[:10, 20:] = 1, 0.2  # white at the top left
    grey = Image.fromarray((shades * 255).astype(np.uint8))
    image = Image.fromarray((shades * 65535).astype(np.uint16)) if mode == "I;16" else grey.convert(mode)
    image.save(tmp_path / "yard.png")
    with watching.noting() as noted:
        ground = height_map.load(tmp_path / "yard.png", size=40, height=2)
    assert list(noted) == [tmp_path / "yard.png"]
    assert ground.height([10, -10, 10, 500, -1e7], [5, 5, -5, 500, 5]) == pytest.approx([2, 0.4, 0, 2, 0.4])
    assert ground.height(10, 0) == pytest.approx(1)
    assert np.abs(np.diff(ground.height(10, np.linspace(-12, 12, 2401)), 2)).max() < 1e-3


def test_a_bad_image_is_refused_in_one_line(tmp_path):
    (tmp_path / "text.png").write_text("no picture")
    Image.new("1", (5000, 2)).save(tmp_path / "wide.png")
    Image.effect_noise((64, 64), 50).save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:900])
    faults = {"text": "not an image", "wide": "larger than the limit", "cut": "cannot be read", "no": "cannot be read"}
    for name, words in faults.items():
        with pytest.raises(GambolError, match=f"{name}.png: {words}"):
            height_map.load(tmp_path / f"{name}.png", 40, 2)
    for arguments in ([1, 2], 4), ([[math.nan]], 4), ([[1]], 0), ([[1]], 4, -1):
        with pytest.raises(GambolError, match="a height map"):
            HeightMap(*arguments)


def test_a_herd_of_mixed_sizes_keeps_its_footing_on_a_height_map():
    ground = HeightMap(np.random.default_rng(0).random((24, 24)), size=40, height=0.6)
    sizes, at = np.array([0.5, 0.8, 1, 1.4]), [(0, 0), (4, -3), (-5, 2), (1, 6)]
    walker = gaits.Walker(load("horse"), [1.4, 3.5, 1.4, 3.5], at=at, ground=ground, size=sizes)
    for sample in record(walker, 4, at_random(walker, seed=1)):
        assert slide(sample.pose, ground) < 0.005
        assert sink(sample.pose, ground) < 0.003

"""What an instructor looks for in a rider, measured in the world."""

from dataclasses import dataclass

import numpy as np
import pytest
from staging import RIDES, Track, actor, puppet_name, record, show

import gaits
from puppets.solids import solids

FPS = 30
PAIRS = [("horse", "human"), ("pony", "child")]
OTHER = {"left": "right", "right": "left"}


@dataclass
class Ride:
    horse: Track
    rider: Track
    bit: np.ndarray

    @property
    def size(self):
        return self.rider.pose.puppet.hip_height / 0.92

    def at(self, name):
        """(frame, 3): midway between the rider's left and right joints of that name, or at the only one."""
        pose = self.rider.pose
        if name in pose.puppet.names:
            return pose.position(name)
        return (pose.position(f"left_{name}") + pose.position(f"right_{name}")) / 2

    def on_saddle(self, places):
        frames = self.horse.pose.frames[:, self.horse.pose.puppet.seats[0].joint]
        return np.einsum("fi,fij->fj", places - frames[:, :3, 3], frames[:, :3, :3])

    @property
    def lift(self):
        heights = self.on_saddle(self.at("hip"))[:, 1]
        return heights - heights.min()

    @property
    def tops(self):
        """The frames at which he is highest in each rise."""
        lift = self.lift
        return 1 + np.flatnonzero((lift[1:-1] > lift[:-2]) & (lift[1:-1] >= lift[2:]) & (lift[1:-1] > 0.02))

    @property
    def risen_with(self):
        """The foreleg that swings forward at the top of each rise."""
        horse, legs = self.horse.pose, [leg for leg in self.horse.pose.puppet.legs if "hind" not in leg.name]
        speeds = [np.gradient(self.on_saddle(horse.positions[:, leg.toe])[:, 2])[self.tops] for leg in legs]
        assert (speeds[0] * speeds[1] < 0).all()
        return [legs[number].name.removesuffix("_fore") for number in np.argmax(speeds, axis=0)]

    @property
    def lean(self):
        return 90 - slope(self.at("shoulder") - self.at("hip"))


def slope(vectors):
    return np.degrees(np.arctan2(vectors[:, 1], vectors[:, 2]))


def stage(folder, horse, rider="", cues=(), pair=PAIRS[0]):
    mount, person = (puppet_name(name) for name in pair)
    return show(folder, actor("mare", mount, horse) + actor("rider", person, f"{RIDES}\n{rider}"), cues)


def ride(folder, seconds, *setting, fps=FPS, start=0.0, **more):
    horse, rider = record(stage(folder, *setting, **more), seconds, fps, start)
    seat = horse.pose.puppet.seats[0]
    return Ride(horse, rider, (horse.pose.frames[:, seat.bit_joint] @ [0, *seat.bit[1:], 1])[:, :3])


def own_mount(folder, table, puppet='based_on = "horse"'):
    (folder / "own_gaits.toml").write_text(table)
    (folder / "own.toml").write_text(f'gaits = "own_gaits.toml"\n{puppet}\n')
    return (folder / "own.toml").as_posix(), "human"


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("diagonal", ["outside", "inside"])
@pytest.mark.parametrize(("rein", "circle"), [("left", 20), ("right", -15)])
def test_on_a_circle_he_rises_with_the_foreleg_asked_for(tmp_path, pair, diagonal, rein, circle):
    seen = ride(tmp_path, 2.2, f'gait = "trot"\ncircle = {circle}', f'diagonal = "{diagonal}"', pair=pair)
    assert len(seen.tops) >= 3 and set(seen.risen_with) == {rein if diagonal == "inside" else OTHER[rein]}


@pytest.mark.parametrize(("pair", "speed"), [(PAIRS[0], 3.7), (PAIRS[1], 2.4)])
def test_he_sits_one_extra_beat_at_each_change_of_rein_and_keeps_the_diagonal_on_the_straight(tmp_path, pair, speed):
    cues = [(1.5, "mare", "turn = -40"), (5.5, "mare", "turn = 40")]
    seen = ride(tmp_path, 8, f"speed = {speed}", "", cues, pair=pair)
    legs, hz = np.array(seen.risen_with), gaits.stride(seen.horse.pose.puppet, speed).hz
    changes = legs[1:] != legs[:-1]
    assert [legs[0], *legs[1:][changes]] == ["right", "left", "right"]
    assert seen.tops[1:][changes] / FPS == pytest.approx([2.5, 6.5], abs=0.9)
    assert np.diff(seen.tops) / FPS * hz == pytest.approx(1 + 0.5 * changes, abs=0.08)
    jolts = np.abs(np.diff(seen.lift, 2))
    assert jolts.max() < 1.2 * jolts[: int(1.5 * FPS)].max()


def test_told_the_other_diagonal_he_changes_the_same_way_at_any_frame_rate(tmp_path):
    setting = (
        'gait = "trot"\ncircle = -20',
        "",
        [(1.03, "mare", 'diagonal = "inside"'), (3.2, "rider", 'seat = "light"')],
    )
    few, many = (ride(tmp_path, 4, *setting, fps=fps) for fps in (7, 28))
    assert many.risen_with[0] == "left" and many.risen_with[2] == "right"
    assert np.abs(few.rider.pose.positions - many.rider.pose.positions[::4]).max() < 1e-9


@pytest.mark.parametrize("seat", ["rising", "sitting", "light"])
def test_each_stride_is_like_the_first(tmp_path, seat):
    fps = 6 * gaits.stride("horse", gait="trot").hz
    places = ride(tmp_path, 18 / fps, 'gait = "trot"', f'seat = "{seat}"', fps=fps).rider.pose.positions
    places = places - places[:, :1] * [0, 0, 1]
    assert np.abs(places[6:] - places[:-6]).max() < 1e-4


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize(
    ("gait", "asked"), [("walk", "auto"), ("trot", "sitting"), ("canter", "auto"), ("walk", "rising")]
)
def test_sitting_his_ear_shoulder_hip_and_heel_are_in_line_and_so_are_elbow_hand_and_bit(tmp_path, pair, gait, asked):
    seen = ride(tmp_path, 1.2, f'gait = "{gait}"', f'seat = "{asked}"', pair=pair, fps=20)
    assert seen.lift.max() < 0.005 and np.ptp(seen.lean) < 7
    for part in ("head", "shoulder", "heel"):
        assert abs((seen.at(part) - seen.at("hip"))[:, 2].mean()) < 0.035 * seen.size
    assert (seen.at("heel")[:, 1] < seen.at("toe")[:, 1]).mean() > 0.9
    wrist = seen.at("wrist")
    assert np.abs(slope(wrist - seen.at("elbow")) - slope(seen.bit - wrist)).max() < 6
    # In six riders at the sitting trot, that distance varied by 15 ± 3 mm.
    assert np.ptp(np.linalg.norm(seen.bit - wrist, axis=-1)) < (0.018 if gait == "trot" else 0.045)


@pytest.mark.parametrize("pair", PAIRS)
def test_his_rise_is_low_and_forward_with_quiet_hands_and_feet(tmp_path, pair):
    seen = ride(tmp_path, 1, 'gait = "trot"', pair=pair)
    _, up, ahead = np.ptp(seen.on_saddle(seen.at("hip")), axis=0)
    assert 0.03 < up < 0.08 and ahead > 0.8 * up
    assert seen.lean.min() > 3 and seen.lean.max() < 15
    assert np.ptp(seen.on_saddle(seen.at("ankle")), axis=0).max() < 0.005
    assert np.ptp(np.linalg.norm(seen.bit - seen.at("wrist"), axis=-1)) < 0.025


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize(("gait", "asked"), [("trot", "light"), ("canter", "light"), ("gallop", "auto")])
def test_in_the_light_seat_his_weight_is_over_his_feet_and_his_back_is_flat(tmp_path, pair, gait, asked):
    seen = ride(tmp_path, 0.7, f'gait = "{gait}"', f'seat = "{asked}"', pair=pair, fps=20)
    seated = ride(tmp_path, 0.05, "speed = 0", pair=pair)
    assert seen.on_saddle(seen.at("hip"))[:, 1].min() > seated.on_saddle(seated.at("hip"))[0, 1] + 0.02
    assert seen.lean.min() > 22 and seen.lean.max() < 50
    assert abs((seen.rider.pose.centre_of_mass - seen.at("ball"))[:, 2].mean()) < 0.07 * seen.size
    lower, upper = seen.at("spine") - seen.at("pelvis"), seen.at("neck") - seen.at("chest")
    assert np.abs(slope(upper) - slope(lower)).max() < 14


def test_he_goes_from_seat_to_seat_smoothly_and_says_which(tmp_path):
    seats = ["light", "sitting", "rising", "light", "rising"]
    setting = (
        'gait = "trot"',
        "",
        [(at, "rider", f'seat = "{seat}"') for at, seat in zip((0.5, 1.7, 2.9, 4.4, 4.7), seats, strict=True)],
    )
    seen = ride(tmp_path, 6, *setting)
    assert np.abs(np.diff(seen.on_saddle(seen.at("head")), 2, axis=0)).max() * FPS**2 < 12
    source = stage(tmp_path, *setting)
    assert [source.at(time).named("rider").seat for time in (0, 1.5, 2.7, 4.2)] == ["rising", *seats[:3]]


def test_asked_to_sit_he_sits_through_every_change_of_gait(tmp_path):
    cues = [(at, "mare", f'gait = "{gait}"') for at, gait in ((0.1, "trot"), (2, "canter"), (4, "gallop"))]
    seen = ride(tmp_path, 7, 'gait = "walk"', 'seat = "sitting"', cues, fps=10)
    assert seen.horse.story == ["walk", "trot", "canter", "gallop"]
    assert seen.lift.max() < 0.005 and np.abs(seen.lean).max() < 8


def test_a_tables_own_keys_set_his_rise_and_fold_and_he_still_finds_the_diagonal(tmp_path):
    keys = "rider.rise = { keys = [0.11, 0], at = 0.4 }\nrider.fold = 20\n[gait.walk]\nrider.fold = -10"
    pair = own_mount(tmp_path, f'based_on = "horse"\n[gait.trot]\n{keys}')
    seen = ride(tmp_path, 1.5, 'gait = "trot"\ncircle = -20', pair=pair)
    assert set(seen.risen_with) == {"left"} and seen.lift.max() == pytest.approx(0.11, abs=0.005)
    assert ride(tmp_path, 0.7, 'gait = "trot"', pair=pair, fps=10).lean == pytest.approx(19, abs=3)
    assert ride(tmp_path, 0.7, 'gait = "walk"', pair=pair, fps=10).lean == pytest.approx(-11, abs=3)


@pytest.mark.parametrize(("gait", "rises"), [("pace", True), ("tolt", False), ("back", False)])
def test_asked_to_rise_he_does_so_only_where_there_are_two_beats(tmp_path, gait, rises):
    seen = ride(tmp_path, 1.3, f'gait = "{gait}"', 'seat = "rising"')
    assert set(seen.risen_with) == ({"right"} if rises else set())


@pytest.mark.parametrize(("pair", "speed", "seat"), [(PAIRS[0], 6, "sitting"), (PAIRS[1], 3.4, "auto")])
def test_over_a_jump_he_folds_and_his_hands_go_forward_along_the_neck(tmp_path, pair, speed, seat):
    seen = ride(tmp_path, 4, f"speed = {speed}", f'seat = "{seat}"', [(0.1, "mare", 'do = "jump"')], pair=pair, fps=20)
    jumping = seen.horse.doing == "jump"
    flying = np.flatnonzero(jumping & ~seen.horse.contacts.any(axis=1))
    top, size, wrist = seen.horse.pose.centre_of_mass[:, 1].argmax(), seen.size, seen.at("wrist")
    assert top in flying and 40 < seen.lean[top] < 70
    assert seen.on_saddle(wrist)[top, 2] > seen.on_saddle(wrist)[0, 2] + 0.3 * size
    assert solids(seen.horse.pose.pick(top)).distance(seen.rider.pose.pick(top).position("left_wrist")[None]) < 0.12
    assert np.linalg.norm(seen.at("head") - wrist, axis=-1)[jumping].min() > 0.3 * size
    assert seen.rider[jumping].gaps(seen.horse[jumping]).min() > -0.015
    # He is not left behind: his weight stays over his feet.
    assert np.abs(seen.rider.pose.centre_of_mass - seen.at("ball"))[flying, 2].max() < 0.2 * size

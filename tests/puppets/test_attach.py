import numpy as np
import pytest

import puppets
from puppets import Frame, GambolError, bendjoint

HORSE, HUMAN = puppets.load("horse"), puppets.load("human")


def tossed(pose, seed):
    pick = np.random.default_rng(seed)
    return bendjoint(pose, ["pelvis", "spine"], [pick.uniform(-80, 80, 3), 9], move=pick.uniform(-50, 50, 3))[-1]


@pytest.mark.parametrize("seed", range(4))
def test_attaching_and_detaching_keep_the_place_in_the_world(seed):
    horse, rider = Frame(tossed(HORSE.rest, seed)), Frame(tossed(HUMAN.rest, seed + 10))
    before = rider.pose.frames
    rider.attach(horse, "spine")
    assert rider.pose.frames == pytest.approx(before, abs=1e-12)

    seen = np.linalg.inv(horse.pose.frames[HORSE.index("spine")]) @ before
    horse.pose = tossed(horse.pose, seed + 20)
    carried = horse.pose.frames[HORSE.index("spine")] @ seen
    assert rider.pose.frames == pytest.approx(carried, abs=1e-9)

    rider.detach()
    horse.pose = HORSE.rest
    assert rider.parent is None
    assert rider.pose.frames == pytest.approx(carried, abs=1e-9)


def test_a_cycle_is_refused_and_changes_nothing():
    first, second, third = (Frame(HUMAN.rest) for _ in range(3))
    second.attach(first)
    third.attach(second)
    for parent in (first, third):
        with pytest.raises(GambolError, match="cycle"):
            first.attach(parent)
    assert first.parent is None


def test_an_unknown_joint_names_the_nearest():
    with pytest.raises(GambolError, match="spine"):
        Frame(HUMAN.rest).attach(Frame(HORSE.rest), "spin")


def on_horse(pose=HORSE.rest):
    mare, man = Frame(pose), Frame(HUMAN)
    man.attach(mare, "saddle")
    return mare, man


def in_saddle(mount, rider, joint):
    """Where the rider's joint is in the frame of the seat's."""
    seat = mount.puppet.seats[0].joint
    return np.einsum(
        "...ji,...j", mount.rotations[..., seat, :, :], rider.position(joint) - mount.positions[..., seat, :]
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_rider_sits_astride_wherever_his_mount_goes(seed):
    mare, man = on_horse()
    turn, move = np.random.default_rng(seed).uniform(-90, 90, (2, 3))
    mare.pose = bendjoint(mare.pose, ["pelvis", "neck"], [turn * [0.3, 2, 0.1], 20], move=move)[-1]
    seat, toe = HORSE.seats[0], HUMAN.names[HUMAN.legs[0].ball]
    assert np.linalg.norm(in_saddle(mare.pose, man.pose, "pelvis") - seat.place) < 0.25
    for name, side in ((toe, 1), (toe.replace("left", "right"), -1)):
        assert np.linalg.norm(in_saddle(mare.pose, man.pose, name) - seat.stirrup * [side, 1, 1]) < 0.15


def test_a_seated_rider_keeps_a_bend_and_stays_where_he_is_let_go():
    mare, man = on_horse()
    sitting, wave = man.pose, bendjoint(man.pose, "right_shoulder", 120)[-1]
    man.pose = wave
    assert man.pose.frames == pytest.approx(wave.frames, abs=1e-9)
    mare.pose = bendjoint(mare.pose, "neck", 0, move=(0, 0, 3))[-1]
    assert man.pose.positions == pytest.approx(wave.positions + np.array([0, 0, 3]), abs=1e-9)
    man.detach()
    mare.pose = HORSE.rest
    assert man.pose.positions == pytest.approx(wave.positions + np.array([0, 0, 3]), abs=1e-9)
    assert mare.with_attached() == [mare]
    man.attach(mare, "saddle")
    assert man.pose.frames == pytest.approx(sitting.frames, abs=1e-9)


@pytest.mark.parametrize("made_from", ["pose", "clip"])
@pytest.mark.parametrize("frames", [5, 12])
def test_a_rider_waves_while_his_mount_goes_through_a_clip(made_from, frames):
    going = bendjoint(HORSE, "pelvis", (0, 70, 0), frames=12, move=(1, 0, 2))
    mare, man = on_horse(going)
    still = man.clip
    man.clip = bendjoint(getattr(man, made_from), "right_elbow", 30, frames=frames)
    assert mare.clip is going and len(man.clip) == 12
    assert man.clip.poses.root == pytest.approx(still.poses.root, abs=1e-9)
    bent = man.clip.poses.angle("right_elbow") - still.poses.angle("right_elbow")
    assert bent == pytest.approx(30 * np.minimum(np.arange(1, 13) / frames, 1), abs=1e-6)
    ride = man.clip
    man.detach()
    mare.pose = HORSE.rest
    assert man.clip.poses.frames == pytest.approx(ride.poses.frames) and len(mare.clip) == 1


def test_clips_of_other_rates_and_lengths_play_together_and_hold_their_ends():
    mare, man = on_horse(bendjoint(HORSE, "neck", 0, frames=6, move=(0, 0, 1), fps=60))
    man.clip = bendjoint(man.pose, "head", 20, frames=6, fps=24)
    for frame in (mare, man):
        assert (len(frame.clip), frame.clip.fps) == (15, 60)
        assert frame.clip[-1].frames == pytest.approx(frame.pose.frames)


def test_what_is_no_person_is_set_on_the_seat():
    mare = Frame(bendjoint(HORSE, "pelvis", (0, 90, 0), move=(4, 0, 1))[-1])
    dog = Frame(bendjoint("dog", "pelvis", (0, -50, 0), move=(9, 2, 9))[-1])
    dog.attach(mare, "saddle")
    seat = HORSE.seats[0]
    place = (mare.pose.frames[seat.joint] @ [*seat.place, 1])[:3]
    assert dog.pose.heading == pytest.approx(90)
    assert dog.pose.centre_of_mass[::2] == pytest.approx(place[::2])
    assert dog.pose.positions[:, 1].min() == pytest.approx(place[1], abs=0.02)


def test_a_mistake_with_a_seat_says_its_cause_and_changes_nothing():
    (mare, man), other = on_horse(), Frame(HUMAN)
    with pytest.raises(GambolError, match="did you mean 'saddle'"):
        other.attach(mare, "sadle")
    with pytest.raises(GambolError, match="human is in that seat"):
        other.attach(mare, "saddle")
    with pytest.raises(GambolError, match="dog has no seat"):
        other.attach(Frame("dog"), "saddle")
    with pytest.raises(GambolError, match="dog has no 'saddle', so detach human"):
        mare.pose = "dog"
    with pytest.raises(GambolError, match="should be a Frame"):
        other.attach(HORSE, "saddle")
    with pytest.raises(GambolError, match="did you mean 'pose'"):
        mare.pos = HUMAN.rest
    assert mare.with_attached() == [mare, man] and mare.pose is HORSE.rest and other.parent is None

import numpy as np
import pytest
from staging import actor, pair, record, show, until

from gambol.model.commands import Command
from puppets import GambolError

MOUNT = Command("rider", do="mount", by_user=True)


@pytest.mark.parametrize("at", ["[-1.5, 0]", "[0, -3]"])
def test_he_walks_round_to_the_left_side(tmp_path, at):
    stage = show(tmp_path, actor("mare", "horse") + actor("rider", "human", f"at = {at}"))
    stage.send(MOUNT)
    horse, rider = record(stage, 10, 3)
    walking = slice(rider.first("mounting"))
    assert rider[walking].gaps(horse[walking]).min() > 0.02
    assert rider.pose.root[rider.first("mounting"), 0] > 0.4


@pytest.mark.parametrize(("mount", "man"), [("horse", "human"), ("pony", "child")])
def test_he_climbs_off_on_the_left_and_on_again_smoothly_and_clear_of_the_horse(tmp_path, mount, man):
    stage = pair(tmp_path, mount=mount, rider=man, cues=[(0.1, "rider", 'do = "detach"')])
    start = until(stage, "rider", None, until(stage, "rider", "dismounting"))
    assert stage.at(start).figures[1].pose.root[0] > 0.3
    stage.send(MOUNT)
    horse, rider = record(stage, 4.2, 30, start)
    assert rider.story[-2:] == ["mounting", "riding"]
    assert rider.jolts.max() < 12 and rider.sink < 0.005
    assert rider[::5].gaps(horse[::5]).min() > -0.04


def test_a_moving_horse_halts_to_be_climbed_off_and_then_goes_on(tmp_path):
    stage = pair(tmp_path, 1.5)
    stage.send(MOUNT)
    start = until(stage, "rider", "dismounting")
    assert stage.at(start).figures[0].speed < 0.01
    assert stage.at(start + 5.5).figures[0].gait == "walk"


def test_told_to_mount_while_down_he_gets_up_first(tmp_path):
    stage = pair(tmp_path, cues=[(0.1, "rider", 'do = "fall"'), (1.0, "rider", 'do = "attach"\nto = "mare"')])
    rider = record(stage, 24, 3)[1]
    story = [doing for doing in rider.story if doing not in ("stand", "walk")]
    assert story == ["riding", "falling", "lying", "rising", "mounting", "riding"]
    assert np.isfinite(rider.pose.positions).all()


def test_with_nothing_to_ride_he_says_so(tmp_path):
    with pytest.raises(GambolError, match="nothing here to ride"):
        show(tmp_path, actor("rider", "human") + actor("a", "dog")).send(MOUNT)

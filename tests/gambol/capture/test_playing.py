import numpy as np
import pytest
from command_line import refusal, succeeds
from made_captures import SMALL, foreign, saved, slide, walked

from gambol.model.commands import Command
from gambol.stage.sources import open_source
from puppets import GambolError
from puppets.pose import stack

SHOW = """
[[actor]]
name = "captured"
plays = "made.bvh"
{}

[[actor]]
name = "made"
puppet = "human"
speed = 1.3
"""


@pytest.fixture
def walk(tmp_path):
    return saved(tmp_path, foreign(walked(), noise=0.5))


def test_a_file_alone_plays_over_and_over_with_its_stride(walk):
    source = open_source(walk, on="human")
    first, again = source.at(1.5), source.at(4.5)
    np.testing.assert_allclose(first.figures[0].pose.positions, again.figures[0].pose.positions, atol=1e-6)
    figure = first.figures[0]
    assert source.seconds == 3 and figure.speed == pytest.approx(1.3, abs=0.08) and abs(figure.heading) < 3
    assert 0.8 < figure.hz < 1.1 and {fall.leg for fall in first.footfalls} == {"left", "right"}
    with pytest.raises(GambolError, match="only plays"):
        source.send(Command("human", speed=2))


def test_an_actor_sets_off_from_its_place_and_walks_on_through_the_seam(walk, tmp_path):
    stage = open_source(saved(tmp_path, SHOW.format('puppet = "human"\nat = [2, 1]\nheading = 90'), "show.toml"))
    moments = [stage.at(frame / 60) for frame in range(420)]
    assert [figure.name for figure in moments[0].figures] == ["captured", "made"]
    poses = stack(moment.figures[0].pose for moment in moments)
    np.testing.assert_allclose(poses.root[[0, -1], ::2], [[2, 1], [2 + 7 * 1.3, 1]], atol=0.25)
    jolts = [np.abs(np.diff(each.positions, 2, axis=0)).max() for each in (poses, walked().poses)]
    assert slide(poses)[0] < 0.005 and jolts[0] < 2 * jolts[1]
    steps = np.diff([fall.time for fall in moments[-1].footfalls if fall.actor == "captured"])
    assert len(steps) > 9 and np.ptp(steps) < 0.1


def test_an_actor_that_plays_only_changes_colour(walk, tmp_path):
    cue = '[[cue]]\nat = 0.1\nactor = "captured"\ncolour = "#ff0000"'
    show = saved(tmp_path, SHOW.format("") + cue, "show.toml")
    stage = open_source(show, speed=2)
    assert stage.at(0.2).figures[0].colour == (1, 0, 0)
    with pytest.raises(GambolError, match="captured only plays its file"):
        stage.send(Command("captured", faster=1, by_user=True))
    assert "plays" in succeeds("info", show)


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        (SHOW.format("speed = 2"), "line 5, actor 1, speed: does not go with 'plays'"),
        (SHOW.format("") + 'file_up = "z"', "actor 2, file_up: goes with 'plays'"),
        (SHOW.format("").replace("made.bvh", "gone.bvh"), "gone.bvh: cannot be read"),
        (SHOW.format("") + 'rides = "captured"', "captured only plays its file"),
        (SHOW.format("") + '[[cue]]\nat = 1\nactor = "captured"\nturn = 90', "captured only plays its file"),
        ('ground = "hills"' + SHOW.format(""), "flat ground only"),
        ('[[actor]]\nname = "a"', "'puppet' is missing"),
    ],
)
def test_a_faulty_show_is_refused(show, cause, tmp_path):
    saved(tmp_path, SMALL)
    assert cause in refusal("info", saved(tmp_path, show, "show.toml"))

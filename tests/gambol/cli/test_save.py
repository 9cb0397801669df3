"""`viewer.save` is the commands `export`, `film` and `chart`, from Python."""

import asyncio
import csv
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from command_line import run, succeeds
from PIL import Image

import gaits
import puppets
import viewer

TINY = (64, 36)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def walk():
    return gaits.walk("human", speed=1.3, seconds=0.5, fps=20)


def places(path):
    """The time, x, y and z in each row of a CSV file."""
    with open(path, newline="") as file:
        return np.array([[float(row[key]) for key in ("time", *"xyz")] for row in csv.DictReader(file)])


@pytest.mark.parametrize(
    ("words", "keywords"),
    [
        (
            "export --speed 1.2 --loop --in-place --units cm -o a.bvh",
            dict(speed=1.2, loop=True, in_place=1, units="CM"),
        ),
        ("export --speed 4km/h --seconds 0.2 --fps 30 -o a.GLB", dict(speed="4 km/h", seconds="0,2", fps=np.int64(30))),
        ("film --size 64x36 --sheet 2 --view left -o a.png", dict(size=TINY, sheet=2, view="left", stereo=None)),
        ("chart --speed 1 1.5 2 -o a.svg", dict(speed=np.array([1, 1.5, 2]))),
    ],
)
def test_it_writes_the_command_s_bytes_and_prints_nothing(words, keywords, tmp_path, capsys):
    command, *flags = words.split()
    succeeds(command, "human", *flags)
    saved = viewer.save("human", tmp_path / f"b{flags[-1][1:]}", **keywords)
    assert saved.read_bytes() == (tmp_path / flags[-1]).read_bytes()
    assert capsys.readouterr() == ("", "")


def test_a_clip_is_written_once_frame_for_frame_and_a_pose_as_one_frame(walk):
    expected = np.column_stack([np.arange(10) / 20, walk.poses.root])
    assert places(viewer.save(walk, "a.csv")) == pytest.approx(expected, abs=1e-6)
    assert places(viewer.save(walk, "a.csv", seconds=3)) == pytest.approx(expected, abs=1e-6)
    assert places(viewer.save(walk, "a.csv", fps=10)) == pytest.approx(expected[::2], abs=1e-6)
    assert places(viewer.save(walk[3], "a.csv"))[:, 1:] == pytest.approx(expected[3:4, 1:], abs=1e-6)


def test_a_film_of_a_clip_has_its_frames_from_the_start_asked_for(walk):
    with Image.open(viewer.save(walk, "a.gif", size=TINY, start=0.2)) as film:
        assert (film.n_frames, film.info["duration"]) == (6, 50)


def test_a_png_is_a_chart_when_asked(walk):
    with Image.open(viewer.save(walk, "a.png", chart=True)) as chart:
        assert chart.getpixel((0, 0))[:3] == (255, 255, 255)


def test_actors_that_a_file_cannot_hold_are_warned_of(walk, capsys):
    viewer.save([walk, walk], "a.bvh")
    printed = capsys.readouterr()
    assert not printed.out and "the first of 2 actors" in printed.err


def test_it_works_from_threads_and_from_a_running_loop(walk):
    async def cell():
        return viewer.save(walk[0], "loop.png", size=TINY)

    with ThreadPoolExecutor(2) as pool:
        stills = list(pool.map(lambda name: viewer.save(walk[0], name, size=TINY), ["a.png", "b.png"]))
        stills.append(pool.submit(asyncio.run, cell()).result())
    assert len({still.read_bytes() for still in stills}) == 1


@pytest.mark.parametrize(
    ("path", "keywords", "cause"),
    [
        ("a.bvh", dict(secnds=2), "unknown keyword 'secnds'; did you mean 'seconds'"),
        ("a.bvh", dict(size=TINY), "size is for a picture .* this .bvh file is a motion file"),
        ("a.svg", dict(in_place=True), "in_place is for a motion file .* is a chart"),
        ("a.bvh", dict(chart=True), "a chart is a .png or .svg file"),
        ("a.bvh", dict(fps=1001), "fps: should be a number from 1 to 1000"),
        ("a.bvh", dict(seconds=float("nan")), "seconds: should be a number"),
        ("a.bvh", dict(loop="perhaps"), "loop: should be true or false"),
        ("a.bvh", dict(seconds=1, loop=True), "loop: not allowed with seconds"),
        ("a.bvh", dict(actor=0), "actor: should be"),
        ("a.gif", dict(size=640), "size: should be a width and height"),
        ("a.gif", dict(size=(8, 8)), "past the limits"),
        ("a.gif", dict(walls=3), "walls: should be"),
        ("a.gif", dict(start=1), "past the end of the clip"),
        ("a.svg", dict(speed=range(201)), "limit of 200"),
        ("a.svg", dict(speed=[1, [2]]), "speed: should be a speed"),
        ("a.html", dict(fps=30), "does not go with a .html file"),
        ("a.fbx", {}, "should end in .bvh"),
        ("nowhere/a.bvh", {}, "there is no folder"),
        (None, {}, "then the file's name"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(path, keywords, cause, walk, tmp_path):
    old = {tmp_path / f"a{suffix}": b"old" for suffix in (".bvh", ".gif", ".svg", ".html")}
    for file in old:
        file.write_bytes(b"old")
    with pytest.raises(puppets.GambolError, match=cause):
        viewer.save(walk, path, **keywords)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == old


def test_swapped_arguments_and_a_chart_of_one_pose_are_refused(walk):
    with pytest.raises(puppets.GambolError, match="; not a Clip"):
        viewer.save("a.bvh", walk)
    with pytest.raises(puppets.GambolError, match="two frames"):
        viewer.save(walk[0], "a.svg")


def test_an_input_is_kept_only_from_the_call_that_reads_it(walk, capsys):
    before = viewer.save(walk, "a.bvh").read_bytes()
    with pytest.raises(puppets.GambolError, match="this is the input file"):
        viewer.save("a.bvh", "a.bvh", fps=10)
    assert viewer.save(walk, "a.bvh", fps=10).read_bytes() != before
    viewer.save("a.bvh", "a.csv")
    assert capsys.readouterr() == ("", "")  # not even what was guessed of the file


def test_the_file_of_a_model_that_was_loaded_earlier_is_kept(tmp_path, monkeypatch):
    assert run("export", "human", "--seconds", "0.1", "-o", "model.glb").status == 0
    model, before = puppets.load("model.glb"), (tmp_path / "model.glb").read_bytes()
    monkeypatch.chdir(tmp_path.parent)
    for what in (model, model.rest, puppets.Frame(model.rest), ["human", puppets.bendjoint(model.rest, "head", 9, 2)]):
        with pytest.raises(puppets.GambolError, match="this is the input file"):
            viewer.save(what, tmp_path / "model.glb")
    assert (tmp_path / "model.glb").read_bytes() == before


def test_a_show_s_ground_is_kept_and_its_actor_may_be_picked(tmp_path):
    Image.new("L", (8, 8)).save("yard.png")
    show = viewer.Show(ground={"image": "yard.png", "size": 10, "height": 1})
    show.add("human")
    second = show.add("human", at=(3, 0))
    with pytest.raises(puppets.GambolError, match="this is the input file"):
        viewer.save(show, "yard.png")
    assert places(viewer.save(show, "a.csv", actor=second, seconds=0.02))[0, 1] == pytest.approx(3, abs=0.1)
    with pytest.raises(puppets.GambolError, match="another show"):
        viewer.save("human", "a.csv", actor=second)

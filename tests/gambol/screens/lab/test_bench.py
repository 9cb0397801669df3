"""The lab without its window."""

import os
from pathlib import Path

import bvh_reader
import numpy as np
import pytest

import gaits
import puppets
from gaits import styles
from gambol.screens.lab.bench import Bench
from gambol.screens.lab.playhead import RATES
from gambol.screens.lab.saving import Keeper
from puppets import GambolError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GAMBOL_STATE", str(tmp_path / "state"))


def start(style=None, name="human"):
    bench = Bench(puppets.load(name))
    keeper = Keeper(bench, name)
    keeper.begin(style)
    return bench, keeper


def edit(bench, keeper, key="tiptoe", value=11):
    bench.set(key, value)
    bench.commit()
    keeper.keep()


def test_a_change_of_cadence_keeps_the_phase_and_the_belt():
    bench, _ = start()
    bench.playhead.go_to(1000)
    phase, belt = bench.phase, bench.belt
    bench.set("cadence", 1.7)
    assert bench.phase == pytest.approx(phase, abs=0.04) and bench.belt == pytest.approx(belt)


def test_one_time_is_one_pose_at_every_rate():
    bench, _ = start("strut")
    bench.playhead.go_to(-48)
    for bench.playhead.fps in RATES:
        assert (bench.playhead.frame, bench.playhead.time) == (-2 * bench.playhead.fps, -2)


@pytest.mark.parametrize("name", ["human", "horse", "dog", "trex"])
def test_it_opens_on_eight_sliders_and_every_control_has_a_graph(name):
    bench, _ = start("limp", name)
    assert len(bench.foremost) == 8 and ("shoulders.centre" in bench.controls) == (len(bench.legs) == 2)
    for key in bench.controls:
        curves = bench.cycle.graph(key).curves
        assert curves and all(np.isfinite(curve).all() for curve in curves.values())


def test_the_graph_and_the_marks_are_those_of_the_pose():
    bench, _ = start("bouncy")
    cycle = bench.cycle
    assert np.allclose(cycle.graph("elbows.delay").curves["right"], cycle.poses.angle("right_elbow"))
    marks = dict(cycle.landmarks[:4])
    at = {name: cycle.at(phase * cycle.stride.seconds).pick(0) for name, phase in marks.items()}
    assert [name for name, _ in cycle.landmarks] == ["contact", "down", "passing", "up"] * 2
    heights = cycle.poses.root[:, 1]
    assert (at["down"].root[1], at["up"].root[1]) == pytest.approx((heights.min(), heights.max()), abs=1e-3)
    assert abs((at["passing"].position("left_ankle") - at["passing"].position("right_ankle"))[2]) < 0.03


def test_sides_are_linked_until_unlinked():
    bench, _ = start(name="horse")
    assert [row.label for row in bench.rows("stance")] == [""]
    bench.link("sides", False)
    bench.link("pairs", False)
    assert [row.label for row in bench.rows("stance")] == ["left fore", "right fore", "left hind", "right hind"]
    assert [row.shown for row in bench.rows("neck.centre")] == ["left_fore", "right_fore"]
    assert [row.shown for row in bench.rows("bob.centre")] == ["left_hind", "right_hind"]
    bench.set("stance", 0.8, bench.rows("stance")[0].legs)
    assert bench.style.values == {("left_fore", "stance"): 0.8}
    bench.link("sides", True)
    assert bench.style.values == {("fore", "stance"): 0.8}
    bench.set("stance", 1)
    assert bench.style.values == {}
    bench.open("lame")
    assert not bench.linked("sides")


def test_undo_and_redo_go_through_edits_resets_and_seeds():
    bench, keeper = start("sneak")
    seen = [bench.style]
    blend = lambda: bench.blend(bench.style, styles.load("tired"), 0.5)  # noqa: E731
    for deed in (lambda: edit(bench, keeper), blend, lambda: bench.randomise(4), bench.reset):
        deed()
        seen.append(bench.style)
    assert len(set(seen)) == 5 and seen[-1].at_rest
    for style in seen[-2::-1]:
        bench.undo()
        assert bench.style == style
    assert not bench.can_undo and not bench.unsaved
    bench.redo()
    assert bench.style == seen[1]
    bench.set("cadence", 2)
    assert not bench.can_redo


def test_saving_replaces_only_what_it_saved_itself():
    bench, keeper = start("sneak")
    path = Path("mine.toml")
    keeper.save(path)
    edit(bench, keeper)
    keeper.save(path)
    assert styles.load(path) == bench.style and not bench.unsaved
    path.write_text("cadence = 2  # by another program")
    with pytest.raises(GambolError, match="is there already"):
        keeper.save(path)
    assert "another program" in path.read_text()
    keeper.save(path, replacing=True)
    assert styles.load(path) == bench.style


def test_unsaved_changes_wait_for_their_own_style_and_go_when_saved():
    edit(*start("sneak"), value=1)
    assert start("march")[0].style.value("tiptoe") == 0 and not start(name="dog")[0].unsaved
    edit(*start("march"), value=2)
    for age, path in enumerate(sorted(Path("state").iterdir(), key=lambda path: "march" in path.read_text())):
        os.utime(path, (age, age))
    assert (start()[0].style.name, start("sneak")[0].style.value("tiptoe")) == ("march", 1)

    bench, keeper = start()
    keeper.save(Path("mine.toml"))
    keeper.keep()
    bench, keeper = start()
    assert bench.style.name == "sneak"
    bench.undo()
    keeper.keep()
    assert bench.style == styles.load("sneak").on(bench.puppet) and not list(Path("state").iterdir())


def test_a_damaged_draft_or_a_lost_file_does_not_keep_the_lab_shut():
    Path("mine.toml").write_text("cadence = 1.2")
    edit(*start("mine.toml"))
    Path("mine.toml").unlink()
    assert start()[0].style.values == {("", "cadence"): 1.2, ("", "tiptoe"): 11}
    next(Path("state").iterdir()).write_bytes(b"\xff\0")
    assert start()[0].style.at_rest


def test_an_export_is_the_loop_and_takes_a_free_name():
    bench, keeper = start("limp")
    Path("human-walk-limp.bvh").write_text("precious")
    assert keeper.export(".bvh", in_place=False).startswith("Wrote human-walk-limp-2.bvh")
    loop = gaits.loop(bench.puppet, fps=24, style="limp")
    places = bvh_reader.read(Path("human-walk-limp-2.bvh")).places(bench.puppet.names)
    assert np.abs(places - loop.at(np.arange(loop.frames(24)) / 24).pose.positions).max() < 1e-3
    assert Path("human-walk-limp.bvh").read_text() == "precious"

"""An actor's settings mean the same as flags, as keywords and as keys of a show file."""

import json
from pathlib import Path

import bvh_reader
import numpy as np
import pytest
from command_line import refusal, run, succeeds
from glb_reader import Glb
from pytest import approx

import viewer
from gambol import screens
from gambol.model import settings
from gambol.stage.sources import open_source
from puppets import GambolError


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def show_file(actor="", cues=""):
    Path("show.toml").write_text(f'cue = [{cues}]\n[[actor]]\nname = "human"\npuppet = "human"\n{actor}')
    return "show.toml"


@pytest.mark.parametrize(
    ("name", "value"),
    [("speed", "4 km/h"), ("froude", 0.1), ("gait", "Run"), ("style", "sneak"), ("colour", "red"), ("heading", -40)],
)
def test_a_setting_is_the_same_in_all_three_places(monkeypatch, name, value):
    shown = []
    monkeypatch.setattr(screens, "play", lambda player, **_: shown.append(player.source.at(0.3).figures[0]))
    asked = {name: value} | ({} if name in ("speed", "froude", "gait") else {"gait": "walk"})
    succeeds("human", *(f"--{key}={each}" for key, each in asked.items()))
    viewer.show("human", **asked)
    viewer.show(show_file("".join(f"{key} = {json.dumps(each)}\n" for key, each in asked.items())))
    viewer.show("human", gait="walk")
    *alike, plain = ([*figure.colour, *figure.pose.positions.flat] for figure in shown)
    assert alike[0] == alike[1] == alike[2] != plain


def test_every_setting_that_goes_with_a_what_is_a_flag_and_is_in_the_docs():
    page = (Path(__file__).parents[3] / "docs/viewer.md").read_text(encoding="utf-8")
    for text in (page, *(succeeds(command, "--help") for command in ("view", "export", "film", "chart", "info"))):
        assert all(row.flag in text for row in settings.given_with(*settings.KINDS))


def test_a_cue_takes_a_froude_number():
    (cue,) = json.loads(succeeds("info", show_file(cues='{ at = 1, actor = "human", froude = 0.2 }'), "--json"))["cues"]
    assert cue["speed"] == approx(open_source("human", froude=0.2).at(0).figures[0].speed)


def test_a_loop_takes_a_colour():
    succeeds("export", "human", "--loop", "--fps", 5, "--colour", "#ff0000", "-o", "red.glb")
    colours = [each["pbrMetallicRoughness"]["baseColorFactor"] for each in Glb(Path("red.glb")).json["materials"]]
    assert [1, 0, 0, 1] in colours


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("info compare --heading 90", "--heading does not go with a show"),
        ("info human --colour cyna", "did you mean 'cyan'?"),
        ("export human --heading 90 --loop -o a.csv", "takes no --heading"),
    ],
)
def test_a_flag_that_cannot_be_obeyed_is_refused(line, words):
    assert words in refusal(*line.split())


@pytest.mark.parametrize(
    ("keywords", "words"),
    [({"color": "red"}, "did you mean 'colour'"), ({"heading": "north"}, "heading: should be a number")],
)
def test_a_bad_keyword_is_named(keywords, words):
    with pytest.raises(GambolError, match=words):
        viewer.show("human", **keywords)


def test_a_key_in_the_wrong_table_says_where_it_belongs():
    assert "give it in a [[cue]]" in refusal("info", show_file("turn = 90"))
    assert "give it to the [[actor]]" in refusal("info", show_file(cues='{ at = 1, actor = "human", heading = 9 }'))


def test_an_output_may_follow_an_equals_sign():
    succeeds("export", "human", "--seconds", 0.1, "-o=a.csv")
    assert Path("a.csv").exists()


def test_a_long_show_is_written_to_past_its_last_cue():
    succeeds("export", show_file(cues='{ at = 130, actor = "human", speed = 1.4 }'), "--fps", 1, "-o", "a.bvh")
    hips = bvh_reader.read(Path("a.bvh")).nodes["pelvis"].place
    assert np.linalg.norm(hips[129] - hips[0]) < 0.1 and np.linalg.norm(hips[-1] - hips[129]) > 4


@pytest.mark.parametrize(
    ("command", "output", "at"), [("export", "a.csv", 3600), ("film", "a.gif", 4000), ("chart", "a.svg", 301)]
)
def test_a_cue_past_the_limit_is_refused_unless_a_length_is_given(command, output, at):
    show = show_file(cues=f'{{ at = {at}, actor = "human", speed = 1 }}')
    assert f"a cue at {at} s" in refusal(command, show, "-o", output) and not Path(output).exists()
    if command == "export":
        assert run(command, show, "--seconds", 0.1, "-o", output).status == 0

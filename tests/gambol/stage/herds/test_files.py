"""Herds in show files, on the command line and in exports."""

import json

import numpy as np
import pytest
from command_line import refusal, succeeds
from glb_reader import Glb
from staging import actor, show

import puppets
from gambol.stage.sources import open_source
from puppets import GambolError

HERD = "count = 5\n"
FAULTS = [
    ("count = 0", "count"),
    ("count = 10001", "10000"),
    ("count = 2.5", "count"),
    ("seed = 3", "give 'count'"),
    ('colour = ["red", "blue"]', "a list is for a herd"),
    (HERD + 'colour = ["red", "bleu"]', "'blue'"),
    (HERD + "spacing = 1", "at least"),
    (HERD + "size = [0.1, 1]", "size"),
    (HERD + 'style = ["strut", "limb"]', "'limp'"),
    (HERD + 'style = { strut = "half" }', "weight"),
    (HERD + 'colours = { hare = "red" }', "'hair'"),
    (HERD + "graze = { neck = 120 }", "from -40 to 75"),
    (HERD + "graze = { spine = 5 }", "would move a foot"),
    (HERD + 'gait = "pace"', "pick their own gaits"),
    (HERD + 'follows = "dgo"', "did you mean 'dog'"),
    (HERD + 'fears = ["h"]', "itself"),
    (HERD + 'follows = "dog"\ngoal = [1, 2]', "one purpose"),
    (HERD + 'drives = "dog"', "needs 'goal'"),
    (HERD + "wary = 3", "goes with 'fears'"),
    (HERD + 'fears = "dog"\nflees = 50', "at most 17"),
    (HERD + "goal = [1, 2, 3]", "goal"),
    (HERD + 'folows = "dog"', "'follows'"),
    (HERD + actor("man", "human", 'rides = "h"'), "neither ride nor be ridden"),
    (HERD + actor("h_2", "dog"), "have such names"),
    (HERD + actor("more", "dog", "count = 9999"), "10,004 members"),
    (HERD + '[[cue]]\nat = 1\nactor = "h"\ndo = "rear"', "is a herd"),
    ('[[obstacle]]\nkind = "rok"\nat = [0, 0]', "'rock'"),
    ('[[obstacle]]\nkind = "fence"\nat = [0, 0]', "go together"),
    ('[[obstacle]]\nkind = "fence"\nat = [0, 0]\nto = [0, 9000]', "the limit is 2,000"),
]


@pytest.mark.parametrize(("rest", "cause"), FAULTS)
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, rest, cause):
    with pytest.raises(GambolError, match=r"show\.toml\D+\d+") as caught:
        show(tmp_path, actor("dog", "dog") + actor("h", "horse", rest))
    assert cause in str(caught.value)


@pytest.mark.parametrize("count", ["0", "-3", "10001", "2.5", "many", "9" * 5000])
def test_a_count_past_the_limit_is_refused(count):
    assert "from 1 to 10000" in refusal("info", "herd", "--count", count)


@pytest.mark.parametrize("what", ["horsewalk", "rear"])
def test_a_count_needs_a_herd(what):
    assert "--count" in refusal("info", what, "--count", 5)


def test_a_count_is_shared_among_herds_and_makes_one_of_a_puppet(tmp_path):
    text = actor("a", "dog", "count = 30") + actor("b", "dog", "count = 10\nat = [3, 0]")
    assert [len(herd) for herd in show(tmp_path, text, count=14).at(0).herds] == [10, 4]
    assert json.loads(succeeds("info", "dog", "--count", 7, "--json"))["actors"][0]["count"] == 7


def test_one_member_exports_at_its_own_size(tmp_path):
    succeeds("export", "herd", "--count", 4, "--actor", "horses_3", "--seconds", 0.1, "-o", tmp_path / "one.bvh")
    herd = open_source("herd", count=4).at(0).herds[0]
    offset = (tmp_path / "one.bvh").read_text().split("JOINT left_hock")[1].split()[2:5]
    horse = puppets.load("horse")
    assert np.allclose(np.float64(offset), herd.looks.sizes[2] * horse.offsets[horse.index("left_hock")], atol=1e-4)
    assert np.allclose(herd.figure(2).pose.positions, herd.pose.positions[2], atol=1e-5)


def test_only_a_glb_holds_a_whole_herd(tmp_path):
    assert "--actor dog_1" in refusal("export", "dog", "--count", 3, "-o", tmp_path / "herd.x3d")
    assert not list(tmp_path.iterdir())


def test_a_herd_exports_to_one_glb_with_shared_meshes(tmp_path):
    text = actor("h", "human", 'count = 9\nspeed = 1\nvariety = 0\ncolours = { trousers = ["red", "blue"] }')
    herd = show(tmp_path, text).at(0.2).herds[0]
    succeeds("export", tmp_path / "show.toml", "--seconds", 0.3, "--fps", 10, "-o", tmp_path / "herd.glb")
    file = Glb(tmp_path / "herd.glb")
    assert len(file.json["skins"]) == 9 and len(file.json["meshes"]) == 2
    assert len({file.primitives(number)[0]["attributes"]["POSITION"] for number in range(9)}) == 1
    assert {"paint_ff0000", "paint_0000ff"} <= {material["name"] for material in file.json["materials"]}
    for number in range(9):
        assert np.allclose(file.places(number)[2], herd.pose.positions[number], atol=1e-4)

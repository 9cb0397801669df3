import json

import numpy as np
import pytest
from command_line import refusal, succeeds

import gaits
import puppets
from puppets.loading.build import species


def facts(*words):
    return json.loads(succeeds("info", *words, "--json"))


@pytest.mark.parametrize("name", species())
def test_a_puppets_json_is_enough_to_rebuild_its_masses(name):
    puppet, found = puppets.load(name), facts(name)
    assert list(found) == ["name", "mass", "hip_height", "gaits", "joints"]
    assert (found["name"], found["hip_height"]) == (name, puppet.places[puppet.sides("hip")[0], 1])
    assert found["gaits"] == {gait: list(span) for gait, span in gaits.ranges(puppet).items()}
    seen, moment = [None], np.zeros(3)
    for joint in found["joints"]:
        assert list(joint) == ["name", "parent", "limits", "mass", "centre", "inertia"]
        assert joint["parent"] in seen and (joint["parent"] is None) == (joint["name"] == "pelvis")
        assert len(joint["limits"]) in (0, 1, 3) and all(low <= 0 <= high for low, high in joint["limits"])
        least, middle, most = np.linalg.eigvalsh(joint["inertia"])
        assert least >= 0 and most <= least + middle + 1e-12
        seen.append(joint["name"])
        moment += joint["mass"] * (puppet.rest.position(joint["name"]) + joint["centre"])
    assert moment / found["mass"] == pytest.approx(puppet.rest.centre_of_mass)


def test_every_end_of_a_range_that_it_prints_can_be_asked_for():
    for gait, span in facts("dog")["gaits"].items():
        for speed in span:
            assert facts("dog", "--gait", gait, "--speed", speed)["stride"]["speed"] == pytest.approx(speed)


def test_a_stride_in_frames_and_offset():
    stride = facts("horse", "--speed", 3.5, "--fps", 24)["stride"]
    assert stride["gait"] == "trot" and stride["length"] * stride["hz"] == pytest.approx(3.5)
    assert stride["frames"] == pytest.approx(24 / stride["hz"], abs=0.5)
    assert stride["offset"] * stride["frames"] == pytest.approx(stride["length"], rel=0.04)
    text = succeeds("info", "horse", "--speed", 3.5, "--fps", 24)
    assert "trot at 3.5 m/s" in text and f"{stride['length']:.3f} m" in text and f"{stride['offset']:.5f} m" in text


def test_standing_has_no_stride():
    assert succeeds("info", "human", "--speed", 0) == "human: stand at 0 m/s\n"
    assert facts("human", "--gait", "stand")["stride"]["frames"] == 0


def test_all_that_is_built_in_is_listed_and_described_in_ascii():
    listing, found = succeeds("info"), facts()
    assert "horse" in found["puppets"] and "horsewalk" in found["shows"] and "rear" in found["moves"]
    for kind in ("puppet", "show", "move"):
        for name in found[f"{kind}s"]:
            text = succeeds("info", name)
            assert f"\n  {name} " in listing
            assert text.startswith(f"{name}: a {kind} ") and text.isascii()


def test_a_shows_actors_and_cues(tmp_path):
    (tmp_path / "climb.toml").write_text(
        'ground = { slope = 5 }\nactor = [{ name = "Zoë", puppet = "human", speed = 1.2 }]\n'
        'cue = [{ at = 3, actor = "Zoë", speed = 0, colour = "red" }]\n',
        encoding="utf-8",
    )
    found = facts(tmp_path / "climb.toml", "--speed", 4)
    assert found["ground"] == {"slope": 5}
    assert found["actors"] == [{"name": "Zoë", "puppet": "human", "gait": "run", "speed": 4}]
    assert found["cues"] == [{"at": 3, "actor": "Zoë", "speed": 0, "colour": "#ff0000"}]
    assert "speed 0, colour #ff0000" in succeeds("info", tmp_path / "climb.toml")


def test_a_move_is_quicker_on_a_smaller_puppet():
    own, small = facts("rear"), facts("rear", "--on", "dog")
    assert (own["puppet"], small["puppet"]) == ("horse", "dog")
    assert small["seconds"] < own["seconds"] == own["keys"][-1]


def test_a_speed_needs_a_puppet():
    assert "say what to describe" in refusal("info", "--speed", 3)

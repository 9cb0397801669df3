"""A puppet file's keys in a dict."""

import copy
import tomllib

import numpy as np
import pytest

import gaits
import puppets
from puppets import GambolError
from puppets.loading.layers import SPECIES


def assert_same(one, other):
    assert one.names == other.names and one.colour == other.colour and one.legs == other.legs
    np.testing.assert_allclose(one.places, other.places)
    np.testing.assert_allclose(one.masses, other.masses)
    np.testing.assert_allclose([blob.radii for blob in one.blobs], [blob.radii for blob in other.blobs])


@pytest.mark.parametrize("name", ["horse", "human", "trex"])
def test_a_files_keys_give_the_files_puppet(name):
    keys = tomllib.loads((SPECIES / f"{name}.toml").read_text("utf-8"))
    assert_same(puppets.load(keys), puppets.load(name))


def test_it_takes_what_python_people_write_and_neither_changes_nor_keeps_it():
    blob = {"joint": np.str_("ball"), "at": np.array([0, 1, 0]), "radii": (np.float32(0.5), 1, np.int64(1))}
    keys = {"name": "big egg", "joint": ({"name": "ball", "parent": None, "at": (0, 1, 0)},), "blob": [blob], "mass": 3}
    before = copy.deepcopy(keys)
    egg = puppets.load(keys)
    assert repr(keys) == repr(before)
    blob["at"][1], keys["mass"] = 9, 50
    again = puppets.load({"based_on": egg})
    assert (again.name, again.mass, again.blobs[0].radii.tolist()) == ("big egg", 3, [0.5, 1, 1])
    assert not again.blobs[0].centre.any()


def test_it_is_based_on_a_name_a_file_a_dict_or_a_puppet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "low.toml").write_text('based_on = "dog"\nscale = 0.5\n')
    (file := tmp_path / "mid.toml").write_text('based_on = "low.toml"\n')
    loaded, wanted = puppets.load(file), puppets.load({"based_on": "dog", "scale": 1.5, "leg_length": 1.2})
    for base in ("mid.toml", file, {"based_on": "dog", "scale": 0.5}):
        assert_same(puppets.load({"based_on": base, "scale": 3, "leg_length": 1.2}), wanted)
    (tmp_path / "low.toml").unlink()
    assert_same(last := puppets.load({"based_on": loaded, "scale": 3, "leg_length": 1.2}), wanted)
    assert (wanted.name, last.name) == ("dog", "mid")


def test_a_graft_takes_a_dict_or_a_puppet():
    made = [
        puppets.load({"based_on": "horse", "graft": [{"puppet": donor, "part": "head", "replaces": "head"}]})
        for donor in ("dog", {"based_on": "dog"}, puppets.load("dog"))
    ]
    assert_same(made[0], made[1])
    assert_same(made[0], made[2])


def test_a_dict_does_wherever_a_puppet_is_wanted():
    keys = {"based_on": "human", "colour": "red"}
    got = [gaits.walk(keys, seconds=0.1), puppets.bendjoint(keys, "neck", 5), puppets.Frame(keys).pose]
    assert [each.puppet.colour for each in got] == [(1, 0, 0)] * 3


def test_a_colour_may_be_red_green_and_blue():
    blob = {"joint": "head", "at": (0, 2, 0), "radii": (0.1, 0.1, 0.1)}
    blobs = [blob | {"colour": np.array([0, 0, 1.0])}, blob | {"colour": "hat"}]
    made = puppets.load({"based_on": "human", "colour": (1, 0.2, 0), "colours": {"hat": (0, 1, 0)}, "blob": blobs})
    assert [made.colour, made.blobs[-2].colour, made.blobs[-1].colour] == [(1, 0.2, 0), (0, 0, 1), (0, 1, 0)]


def endless():
    keys = {}
    keys["based_on"] = keys
    return keys


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, "^puppet: a puppet needs joints"),
        ({"based_on": "horse", "scael": 2}, "^puppet, scael: unknown key 'scael'; did you mean 'scale'"),
        ({"based_on": "horse", "nmae": "x"}, "did you mean 'name'"),
        ({"name": "pony", "based_on": "hrose"}, "^pony, based_on: unknown puppet 'hrose'; did you mean 'horse'"),
        ({"name": "a/b", "based_on": "horse"}, "^puppet, name: should be up to 60 letters"),
        ({"based_on": {"based_on": "horse", "scale": np.nan}}, "^puppet, based_on, scale: should be a finite number"),
        ({"based_on": "horse", "scale": "2"}, "scale: should be a valid number, not '2'"),
        ({"based_on": 5}, "based_on: should be a valid string, not 5"),
        ({"based_on": "none.toml"}, "based_on: none.toml: cannot be read"),
        ({"joint": [{"name": "a", "at": (0, 1)}]}, "^puppet, joint 1, at: should have at least 3"),
        ({"joint": [{"name": "a", "at": {0, 1, 2}}]}, "joint 1, at: should be a list, not a set"),
        ({"joint": {"name": "a"}}, "joint: should be a valid list"),
        ({"based_on": "horse", "graft": [3]}, "graft 1: should be a table"),
        ({"based_on": "horse", "colour": (255, 0, 0)}, "^puppet, colour: .* blue from 0 to 1, not"),
        ({1: 2}, "a key should be text, not 1"),
        (endless(), "holds itself"),
        ([("based_on", "horse")], "the puppet should be given by its name, its file or a dict"),
    ],
)
def test_a_fault_names_its_key(keys, message):
    with pytest.raises(GambolError, match=message):
        puppets.load(keys)

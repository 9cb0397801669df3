import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import puppets
from puppets import GambolError, files
from puppets.loading.layers import SPECIES

HORSE = (SPECIES / "horse.toml").read_text(encoding="utf-8")
BASED = 'based_on = "horse"\n'
BLOB = BASED + '[[blob]]\njoint = "head"\nat = [0, 2, 1]\n'


@pytest.fixture
def load(tmp_path):
    def loaded(content, name="p.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return puppets.load(path)

    return loaded


def test_an_unknown_puppet_names_the_nearest():
    with pytest.raises(GambolError, match="unknown puppet 'hrose'; did you mean 'horse'"):
        puppets.load("hrose")


def test_scale_changes_lengths_masses_and_inertias_by_their_powers(load):
    horse, pony = puppets.load("horse"), load(BASED + 'scale = 0.5\ncolour = "#ff0"', "pony.toml")
    assert (pony.name, pony.colour, pony.gaits) == ("pony", (1, 1, 0), "horse")
    assert_allclose(pony.places, horse.places / 2)
    assert_allclose(pony.seats[0].stirrup, horse.seats[0].stirrup / 2)
    assert_allclose(pony.masses, horse.masses / 8)
    assert_allclose(pony.joints[0].inertia, horse.joints[0].inertia / 32, atol=1e-12)


def test_a_base_is_found_beside_its_file_and_scales_multiply(load):
    load(BASED + "scale = 0.5\nmass = 100", "herd/pony.toml")
    foal = load("based_on = 'herd\\pony.toml'\nscale = 0.5")
    assert foal.hip_height == pytest.approx(puppets.load("horse").hip_height / 4)
    assert foal.mass == pytest.approx(12.5)


def test_a_later_file_replaces_joints_and_colours_and_adds_blobs(load):
    more = 'radii = [0.1, 0.1, 0.1]\n[[joint]]\nname = "muzzle"\nparent = "head"\nat = [0, 1, 2]\n'
    horse, changed = puppets.load("horse"), load(BLOB + more + '[colours]\nhoof = "red"')
    assert changed.names == horse.names
    assert_allclose(changed.rest.position("muzzle"), [0, 1, 2])
    assert len(changed.blobs) == len(horse.blobs) + 1
    assert {changed.names[b.joint].rpartition("_")[2] for b in changed.blobs if b.colour == (1, 0, 0)} == {"coffin"}


def test_a_mirrored_blob_is_the_mirror_image(load):
    left, right = load(BLOB.replace("[0,", "[1,") + "to = [2, 4, 3]\nradii = [0.1, 0.2]\nmirror = true").blobs[-2:]
    assert_allclose(left.rotation[:, 1] * left.radii[1], [0.5, 1, 1])
    assert_allclose(right.rotation[:, 1] * right.radii[1], [-0.5, 1, 1])
    assert_allclose(right.centre, left.centre * [-1, 1, 1])


SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no-break spaces": lambda text: text.replace(" = ", "\xa0=\xa0").encode(),
    "cp1252": lambda text: (text + "# café").encode("cp1252"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_files_read_the_same_however_they_were_saved(load, saved):
    assert_allclose(load(saved(HORSE)).masses, puppets.load("horse").masses)
    with pytest.raises(GambolError, match="line 3, scale"):
        load(saved(BASED + "\nscale = 0\n"))


FAULTS = [
    (BASED + "scael = 2", "line 2, scael: unknown key 'scael'; did you mean 'scale'?"),
    (BASED + "scale = '2'", "line 2, scale: should be a valid number"),
    (BASED + "scale = nan", "line 2, scale: should be a finite number"),
    (BASED + "scale = 0,7", "line 2, column 10: not valid TOML"),
    (BASED + "format = 2", "line 2, format: should be 1"),
    (BASED + "colour = 'bleu'", "line 2, colour: unknown colour 'bleu'; did you mean 'blue'?"),
    (BASED + "[colours]\nhoof = '#12'", "line 3, colours, hoof: colour '#12' should be like"),
    ("based_on = 'hrose'", "line 1, based_on: unknown puppet 'hrose'; did you mean 'horse'?"),
    ("based_on = 'gone.toml'", "gone.toml: cannot be read"),
    ("based_on = 'p.toml'", "line 1, based_on: the file includes itself: p.toml → p.toml"),
    ("", "a puppet needs joints"),
    (BLOB, "line 2, blob 1: 'radii' is missing"),
    (BLOB + "radi = [1, 1, 1]", "line 5, blob 1, radi: unknown key 'radi'; did you mean 'radii'?"),
    (BLOB.replace("[[blob]]", "[[blob]]\n[[ blob ]]") + "radi = 1", "line 6, blob 2, radi"),
    (BLOB + "radii = [1, -1, 1]", "line 5, blob 1, radii 2: should be greater than 0"),
    (BLOB + "radii = [1, 1e-200, 1]", "at least 0.0001 m"),
    (BLOB + "radii = [1, 1]", "three radii, or 'to' and two"),
    (BLOB + "radii = [1, 1]\nto = [0, 2, 1]", "'at' and 'to' are the same place"),
    (BLOB.replace("head", "haed") + "radii = [1, 1, 1]", "unknown joint 'haed'; did you mean 'head'?"),
    (
        'blob = [\n{ joint = "a", at = [0, 0, 0], radii = [1, 1, 1] },\n]\njoint = [\n{ name = "a" },\n]',
        "line 5, joint 1: 'at' is missing",
    ),
    (BASED + "blob = [" + '{ joint = "head", at = [0, 0, 0], radii = [1, 1, 1] },' * 490 + "]", "limit of 500 blobs"),
    ("a = " + "[" * 5000, "nested too deeply"),
    ("#" * (files.MAX_BYTES + 1), "larger than the limit"),
]


@pytest.mark.parametrize(("text", "message"), FAULTS, ids=[message[:40] for _, message in FAULTS])
def test_a_faulty_file_gets_one_line_with_file_place_and_cause(load, tmp_path, text, message):
    with pytest.raises(GambolError, match=re.escape(message)) as caught:
        load(text)
    assert str(caught.value).startswith(str(tmp_path / "p.toml"))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('parent = "left_stifle"', 'parent = "left_stifel"', "did you mean 'left_stifle'"),
        ('name = "tail_tip"', 'name = "tail_5"', "there are two called 'tail_5'"),
        ('name = "muzzle"', 'name = "soft nose"', "should be one word"),
        ('name = "left_ear"', 'name = "right_ear"', "give the left side only"),
        ('name = "muzzle",', 'name = "muzzle", limits = [10, 20],', "'limits' should run from"),
        ('name = "muzzle",', 'name = "muzzle", limits = [[0, 1], [0, 1]],', "limits"),
        ('name = "muzzle",', 'name = "muzzle", axes = ["x", "-x", "y"],', "x, y and z once each"),
        ('joint = "left_hock",', 'joint = "left_hock", density = -1,', "greater than or equal to 0"),
    ],
)
def test_a_fault_deep_in_a_long_file_names_its_line(load, right, wrong, cause):
    line = HORSE[: HORSE.index(right)].count("\n") + 1
    with pytest.raises(GambolError, match=f"line {line},.*{re.escape(cause)}"):
        load(HORSE.replace(right, wrong, 1))


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('strut = "left_stifle"', 'strut = "left_hip"', "neither the first nor the last"),
        ('"left_stifle", "left_hock", ', '"left_stifle", ', "should be a child of 'left_stifle'"),
        ('toe = "left_hind_toe"', 'toe = "left_hind_toe"\nheel = "left_fore_toe"', "should be a child of"),
    ],
)
def test_a_faulty_leg_is_refused(load, right, wrong, cause):
    with pytest.raises(GambolError, match=f"leg 2: .*{cause}"):
        load(HORSE.replace(right, wrong, 1))


def test_a_circle_of_files_is_named(load, tmp_path):
    (tmp_path / "b.toml").write_text("based_on = 'a.toml'")
    with pytest.raises(GambolError, match=r"a\.toml → b\.toml → a\.toml"):
        load("based_on = 'b.toml'", "a.toml")


def test_the_examples_in_the_docs_work(load):
    page = (Path(__file__).parents[2] / "docs" / "puppets.md").read_text(encoding="utf-8")
    strider, pony = (load(text) for text in re.findall(r"```toml\n(.*?)```", page, re.S))
    assert [leg.name for leg in strider.legs] == ["left", "right"]
    assert np.isclose(pony.hip_height, 0.7 * puppets.load("horse").hip_height)

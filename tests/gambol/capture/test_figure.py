import numpy as np
import pytest
from made_captures import NAMINGS, SMALL, chain, foreign, names_in, saved, walked

from gambol.capture import load_clip
from gambol.capture.opening import Capture, Hints
from puppets import GambolError

SHORT = {"seconds": 1.5, "fps": 30}


@pytest.mark.parametrize("naming", [naming for naming in NAMINGS if naming != "unknown"])
@pytest.mark.parametrize("prefix", ["", "mixamorig:", "Bip01 ", "L_Right_Hand_"])
def test_joints_are_told_by_name_whatever_the_prefix(naming, prefix, tmp_path):
    body = Capture(saved(tmp_path, foreign(walked(**SHORT)[:3], naming, prefix))).body
    wanted = names_in(naming, prefix)
    assert {role: body.puppet.names[body.roles[role]] for role in wanted} == wanted


@pytest.mark.parametrize("z_up", [False, True])
@pytest.mark.parametrize(
    ("unit", "name"), [(1, "m"), (0.01, "cm"), (0.001, "mm"), (0.0254, "in"), (0.0254 / 0.45, "cmu")]
)
def test_units_and_up_are_guessed(unit, name, z_up, tmp_path):
    capture = Capture(saved(tmp_path, foreign(walked(**SHORT), unit=unit, z_up=z_up)))
    assert (capture.measures.units, capture.measures.up) == (name, "z" if z_up else "y")
    np.testing.assert_allclose(capture.motion().poses.root, walked(**SHORT).poses.root, atol=0.015)


@pytest.mark.parametrize("z_up", [False, True])
def test_up_and_feet_are_found_without_names(z_up, tmp_path):
    capture = Capture(saved(tmp_path, foreign(walked(**SHORT), "unknown", z_up=z_up, scrambled=True)))
    assert (capture.measures.units, capture.measures.up) == ("cm", "z" if z_up else "y")
    assert [(leg.name, capture.puppet.names[leg.chain[0]]) for leg in capture.puppet.legs] == [
        ("left", "j0"),
        ("right", "j1"),
    ]


def test_an_unheard_of_unit_makes_a_person_of_ordinary_size(tmp_path):
    capture = Capture(saved(tmp_path, foreign(walked(**SHORT), unit=0.04)))
    assert capture.measures.units is None and capture.measures.metres == pytest.approx(0.04, rel=0.02)


def test_guesses_can_be_overridden(tmp_path):
    path = saved(tmp_path, SMALL)
    capture = Capture(path, hints=Hints("in", "Z"))
    assert "inches (given), with Z up (given)" in capture.remarks
    np.testing.assert_allclose(np.diff(load_clip(path, units=0.1, up="z").poses.root, axis=0), [[0.15, -0.3, -0.2]])
    for hints, cause in (
        (Hints("inch"), "did you mean 'in'"),
        (Hints(up="w"), "up axis"),
        (Hints(-1), "above zero"),
        (Hints(1000), "m across"),
    ):
        with pytest.raises(GambolError, match=cause):
            Capture(path, hints=hints)


@pytest.mark.parametrize(
    ("units", "up", "meant"),
    [("CM", "Z", (0.01, "z")), (" Cm ", "+Z", (0.01, "z")), ("0,0254", "\N{MINUS SIGN}X", (0.0254, "-x"))],
)
def test_units_and_axes_are_taken_as_typed(units, up, meant, tmp_path):
    measures = Capture(saved(tmp_path, SMALL), hints=Hints(units, up)).measures
    assert (measures.metres, measures.up) == meant


@pytest.mark.parametrize("scrambled", [False, True])
def test_the_figure_stands_upright_and_moves_exactly_as_the_file_does(scrambled, tmp_path):
    capture = Capture(saved(tmp_path, foreign(walked(**SHORT), scrambled=scrambled)))
    puppet, theirs = capture.puppet, capture.file.poses().positions / 100
    apart = capture.motion().poses.positions[:, : theirs.shape[1]] - theirs
    np.testing.assert_allclose(apart - apart[0, 0] * [0, 1, 0], 0, atol=1e-9)
    head, toe, hand = (puppet.rest.position(name) for name in ("Head", "LeftToeBase", "LeftHand"))
    assert head[1] == pytest.approx(1.58, abs=0.04) and toe[0] > 0.05 and toe[2] > 0.1 and hand[0] > 0.4
    assert 40 < puppet.mass < 110
    soles = [puppet.places[b.joint, 1] + b.centre[1] - np.linalg.norm((b.rotation * b.radii)[1]) for b in puppet.blobs]
    assert min(soles) == pytest.approx(0, abs=0.015)


def test_a_figure_under_a_still_root_takes_it_along(tmp_path):
    content = (
        foreign(walked(**SHORT))
        .replace("ROOT", "ROOT Reference\n{\nOFFSET 0 0 0\nJOINT")
        .replace("MOTION", "}\nMOTION")
    )
    clip = load_clip(saved(tmp_path, content))
    np.testing.assert_allclose(clip.poses.root, walked(**SHORT).poses.root, atol=0.015)
    np.testing.assert_allclose(
        clip.poses.position("LeftHand"), walked(**SHORT).poses.position("left_wrist"), atol=0.015
    )


def test_a_calibration_frame_is_not_played(tmp_path):
    head, rows = foreign(walked()).split("0.0166667\n")
    first, rest = rows.split("\n", 1)
    posed = " ".join(first.split()[:3] + ["0"] * (len(first.split()) - 3))
    capture = Capture(saved(tmp_path, f"{head}0.0166667\n{posed}\n{rest}"))
    hand = capture.motion().poses.position("LeftHand")
    assert "calibration" in capture.remarks and len(hand) == len(walked())
    np.testing.assert_allclose(hand[0], walked()[0].position("left_wrist"), atol=0.015)
    assert not Capture(saved(tmp_path, head + "0.0166667\n" + rows)).posed_first


@pytest.mark.parametrize(
    "content",
    [chain(1, 1), chain(3, offset="0 0 0"), chain(200), chain(300, nested=False), chain(4, 20, offset="1e9 0 1e-9")],
    ids=["a point", "no length", "deep", "wide", "vast"],
)
def test_any_skeleton_gets_a_body(content, tmp_path):
    clip = load_clip(saved(tmp_path, content))
    assert 0 < len(clip.puppet.blobs) < 500 and all(0 < blob.radii.min() < 20 for blob in clip.puppet.blobs)
    assert np.isfinite(clip.poses.centre_of_mass).all()


def test_a_captured_person_has_the_humans_build_at_his_own_size(tmp_path):
    human, file = walked(**SHORT).puppet, saved(tmp_path, foreign(walked(**SHORT)))
    man, child = (load_clip(file, units=metres).puppet for metres in (0.01, 0.005))
    assert len(man.blobs) == len(child.blobs) == len(human.blobs)
    for his, small, model in zip(man.blobs, child.blobs, human.blobs, strict=True):
        np.testing.assert_allclose(np.sort(his.radii), np.sort(model.radii), rtol=0.25)
        np.testing.assert_allclose(np.sort(small.radii), np.sort(his.radii) / 2, rtol=1e-6)

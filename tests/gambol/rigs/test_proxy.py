"""A rigged model grows into a puppet, whose gaits keep the model's own skin on the ground."""

import numpy as np
import pytest
from command_line import succeeds
from made_models import FOX, MAN, fox, man, model, roles
from rig_check import footings

import gaits
import puppets
from gambol.rigs.model_files import load
from puppets import GambolError
from puppets.skin import skin

TRUNK, TAIL, FORELEG, HIND_LEG = FOX
# Forelegs of two bones, which end in broad stumps.
PEGS = [TRUNK, TAIL, HIND_LEG, ("chest", [*FORELEG[1][:2], (None, (6, 0, 19), 4)])]
# Forefeet that stand a little above the ground, and a long tail that lies on it.
DRAGGING = [
    TRUNK,
    HIND_LEG,
    ("chest", [(name, (x, y + 1, z), radius) for name, (x, y, z), radius in FORELEG[1]]),
    ("pelvis", [("tail_1", (0, 40, -32), 4), ("tail_2", (0, 22, -55), 4), ("tail_3", (0, 8, -80), 3),
                (None, (0, 4, -110), 1)]),
]  # fmt: skip
# Straight forelegs that start at the elbow, so that their middle joint is the knee.
STILTS = [
    TRUNK,
    TAIL,
    HIND_LEG,
    ("chest", [("left_forearm", (6, 36, 18), 3), ("left_cannon", (6, 18, 18), 2), ("left_hand", (6, 5, 18), 2),
               (None, (6, 0, 19), 2.5)]),
]  # fmt: skip
# A lizard, whose legs stand out sideways and whose belly is nearly on the ground.
SPRAWLED = [
    (None, [("pelvis", (0, 8, -20), 6), ("spine", (0, 8, 0), 7), ("chest", (0, 8, 18), 6), ("neck", (0, 9, 27), 4),
            ("head", (0, 11, 34), 4), (None, (0, 10, 48), 2)]),
    ("pelvis", [("tail_1", (0, 8, -28), 4), ("tail_2", (0, 6, -48), 3), (None, (0, 3, -80), 1)]),
    *[(parent, [(f"left_{parent}_upper", (5, 8, z), 2), (f"left_{parent}_lower", (17, 11, z + lean), 2),
                (f"left_{parent}_foot", (21, 2, z + lean), 1.5), (None, (25, 0, z + lean + 3), 2)])
      for parent, z, lean in (("chest", 18, -1), ("pelvis", -20, 2))],
]  # fmt: skip


def saved(folder, chains, **options):
    model(chains, **options).save(folder / "made.glb")
    return folder / "made.glb"


@pytest.mark.parametrize(
    ("chains", "options", "gait"),
    [
        (FOX, {"rename": True, "turn": 130, "scale": 0.01, "ik_feet": True, "helpers": True}, "gallop"),
        (MAN, {"rename": True, "turn": -70}, "walk"),
        (PEGS, {}, "walk"),
        (DRAGGING, {}, "walk"),
        (SPRAWLED, {}, "walk"),
    ],
    ids=["fox", "man", "pegs", "dragging", "sprawled"],
)
def test_the_exported_mesh_neither_sinks_nor_skates(tmp_path, chains, options, gait):
    succeeds("export", saved(tmp_path, chains, **options), "--gait", gait, "--loop", "-o", tmp_path / "out.glb")
    (footing,) = footings(tmp_path / "out.glb").values()
    assert footing.sink < 0.01 and footing.skate < 0.05 and footing.seam < 1e-3 and footing.down > 0.3


def test_every_foot_is_put_on_the_ground_and_a_dragging_tail_is_lifted(tmp_path):
    puppet = puppets.load(saved(tmp_path, DRAGGING))
    mesh = skin(puppet)
    for leg in puppet.legs:
        assert mesh.vertices[mesh.share(leg.chain) > 0.5, 1].min() == pytest.approx(0, abs=1e-3)
    assert mesh.vertices[mesh.share(puppet.below(puppet.index("tail_1"))) > 0.5, 1].min() > 0.1


def test_it_turns_about_the_root_bone_among_its_feet(tmp_path):
    puppet = puppets.load(fox(tmp_path / "fox.glb", root="root", turn=60))
    assert puppet.model.to_file[:3, 3] == pytest.approx([0, 0, 0], abs=0.1)


def test_a_model_saved_in_mid_stride_stands_square(tmp_path):
    _, leg = MAN[2]
    ahead = [(name, (x, y + 0.1 * (y < 0.9), z + 0.4 * (0.92 - y)), radius) for name, (x, y, z), radius in leg]
    behind = [(name and name.replace("left", "other"), (-x, y, z), radius) for name, (x, y, z), radius in leg]
    ahead = [(name and name.replace("left", "one"), *rest) for name, *rest in ahead]
    rest = puppets.load(saved(tmp_path, [*MAN[:2], ("pelvis", ahead), ("pelvis", behind)])).rest
    assert rest.position("left_toe") * [-1, 1, 1] == pytest.approx(rest.position("right_toe"), abs=0.03)


def test_a_man_lowers_his_arms_and_weighs_what_his_mesh_holds(tmp_path):
    puppet = puppets.load(man(tmp_path / "man.glb"))
    assert np.ptp(skin(puppet).vertices[:, 0]) < 0.8
    assert puppet.rest.position("left_wrist")[1] < 1
    assert 40 < puppet.mass < 80 and not puppet.seats
    assert abs(puppet.rest.centre_of_mass[1] - 1.02) < 0.12


def test_bones_follow_the_puppet_and_the_rest_keep_their_places(tmp_path):
    puppet = puppets.load(fox(tmp_path / "fox.glb", turn=40, z_up=True, helpers=True))
    own, pose = puppet.model, gaits.walk(puppet, seconds=0.3).at(0.25)
    skinned, names, bones = own.file.skinned, roles(own.file), own.bones(pose)
    hock = np.linalg.solve(own.to_file, bones[names.index("left_hock"), :, 3])[:3]
    assert hock == pytest.approx(pose.position("left_hock"), abs=2e-3)
    for bone in map(names.index, ("prop", "head_end", "left_foot_pole")):
        parent = skinned.parents[bone]
        assert bone not in own.driven
        local, at_rest = (np.linalg.solve(each[parent], each[bone]) for each in (bones, skinned.rest))
        assert local == pytest.approx(at_rest, abs=1e-3)


@pytest.mark.parametrize(("chains", "middle", "way"), [(FOX, "left_elbow", -1), (STILTS, "left_carpus", 1)])
def test_a_foreleg_folds_back_at_an_elbow_and_forward_at_a_knee(tmp_path, chains, middle, way):
    puppet = puppets.load(saved(tmp_path, chains))
    at = puppet.index(middle)
    places = gaits.walk(puppet, gait="walk", seconds=1).poses.positions[:, [at - 1, at, at + 1]]
    upper, lower = np.diff(places, axis=1).swapaxes(0, 1)
    bends = way * np.degrees(np.arctan2(np.cross(upper, lower)[:, 0], (upper * lower).sum(axis=1)))
    assert bends.max() > 30 and bends.min() > -10


def test_a_mount_has_a_saddle_on_its_back_and_hangs_its_tail(tmp_path):
    path = fox(tmp_path / "fox.glb")
    plain, mount = load(path, height=2), load(path, like="horse", height=2)
    assert not plain.seats and plain.rest.position("tail_tip")[1] > 1.1
    assert 0 < mount.rest.position("tail_tip")[1] < 0.5
    (seat,), vertices = mount.seats, skin(mount).vertices
    place = mount.places[seat.joint] + seat.place
    assert mount.rest.position("left_hind_toe")[2] < place[2] < mount.rest.position("left_fore_toe")[2]
    assert place[1] == pytest.approx(vertices[np.abs(vertices[:, 2] - place[2]) < 0.25, 1].max(), abs=0.05)


def test_a_file_is_grown_again_only_when_it_changes(tmp_path):
    path = fox(tmp_path / "model.glb")
    assert puppets.load(path) is puppets.load(str(path))
    assert len(puppets.load(man(path)).legs) == 2


def test_a_model_with_no_legs_is_refused_by_name(tmp_path):
    with pytest.raises(GambolError, match=r"made\.glb: .*legs"):
        load(saved(tmp_path, [TRUNK, TAIL]))


def test_a_man_cannot_move_like_a_horse(tmp_path):
    with pytest.raises(GambolError, match=r"man\.glb: .*horse"):
        load(man(tmp_path / "man.glb"), like="horse")

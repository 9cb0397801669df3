"""Rigged models as riggers leave them. What their bones are must not hang on names, axes, units or order."""

from dataclasses import replace

import numpy as np
import pytest
from made_models import FOX, MAN, model, roles

import puppets
from gambol.formats import gltf
from gambol.rigs.model_plan import understand_model
from puppets import GambolError
from puppets.rotations import about

BIRD = [  # a short thigh that points outwards, long toes, a beak, and wings three times as long as the legs
    (None, [("pelvis", (0, 0.5, -0.1), 0.1), ("chest", (0, 0.5, 0.15), 0.13), ("neck", (0, 0.55, 0.32), 0.05),
            ("head", (0, 0.66, 0.42), 0.08), ("beak", (0, 0.66, 0.56), 0.025), (None, (0, 0.63, 0.66), 0.005)]),
    ("pelvis", [("tail_1", (0, 0.52, -0.22), 0.06), ("tail_2", (0, 0.54, -0.4), 0.06), (None, (0, 0.55, -0.6), 0.04)]),
    ("chest", [("left_wing", (0.1, 0.54, 0.2), 0.06), ("left_elbow", (0.5, 0.62, 0.1), 0.06),
               ("left_wrist", (1.0, 0.66, 0.2), 0.05), (None, (1.7, 0.62, -0.1), 0.02)]),
    ("pelvis", [("left_thigh", (0.04, 0.45, -0.12), 0.04), ("left_shin", (0.12, 0.39, -0.04), 0.04),
                ("left_hock", (0.1, 0.22, -0.17), 0.02), ("left_ball", (0.1, 0.02, -0.06), 0.02),
                ("left_toes", (0.1, 0.015, 0.05), 0.015), (None, (0.1, 0.015, 0.16), 0.01)]),
]  # fmt: skip
SPIDER = [  # its bones start between its legs, which fan out evenly, so only its flesh shows its front
    (None, [("pelvis", (0, 0.2, 0), 0.1), ("head", (0, 0.2, 0.15), 0.07), (None, (0, 0.2, 0.27), 0.04)]),
    ("pelvis", [("tail_1", (0, 0.2, -0.15), 0.12), ("tail_2", (0, 0.22, -0.35), 0.18), (None, (0, 0.2, -0.6), 0.08)]),
    *(
        ("pelvis", [(name and f"left_{name}{pair}", (out * np.cos(angle), high, out * np.sin(angle)), 0.02)
                    for name, out, high in (("hip", 0.1, 0.2), ("knee", 0.45, 0.5), ("ankle", 0.8, 0.3), (None, 1, 0))])
        for pair, angle in enumerate(np.radians([54, 18, -18, -54]))
    ),
]  # fmt: skip
BODIES = {  # its chains; each pair of legs, from the front; its arms
    "fox": (FOX, [["upper_arm", "forearm", "hand"], ["thigh", "shin", "hock"]], None),
    "man": (MAN, [["thigh", "shin", "foot"]], ["upper_arm", "forearm", "hand"]),
    "bird": (BIRD, [["thigh", "shin", "hock"]], ["wing", "elbow", "wrist"]),
    "spider": (SPIDER, [[f"hip{n}", f"knee{n}", f"ankle{n}"] for n in range(4)], None),
}


@pytest.fixture
def made(tmp_path):
    """A model's arrays, with its bones' true names in place of the file's."""

    def read(chains, **options):
        model(chains, clip=None, **options).save(tmp_path / "made.glb")
        file = gltf.read(tmp_path / "made.glb")
        return replace(file.skinned, names=tuple(map(str, roles(file))))

    return read


def shuffled(skinned, seed=0):
    """With its bones in another order that keeps parents first."""
    random, order, ready = np.random.default_rng(seed), [], np.flatnonzero(skinned.parents < 0).tolist()
    while ready:
        order.append(ready.pop(random.integers(len(ready))))
        ready += np.flatnonzero(skinned.parents == order[-1]).tolist()
    numbers = np.append(np.argsort(order), -1)
    names, mesh = [skinned.names[bone] for bone in order], replace(skinned.mesh, joints=numbers[skinned.mesh.joints])
    return replace(skinned, names=names, parents=numbers[skinned.parents[order]], rest=skinned.rest[order], mesh=mesh)


def hung(skinned, **parents):
    """With these bones hung from others, or from nothing. A name without a side is for both."""
    found = skinned.parents.copy()
    for bone, name in enumerate(skinned.names):
        if (part := name.removeprefix("left_").removeprefix("right_")) in parents:
            found[bone] = skinned.names.index(parents[part]) if parents[part] else -1
    return replace(skinned, parents=found)


def with_twists(skinned, in_line):
    """With a second bone for the far half of each upper and lower limb bone: in the limb's line, or beside it."""
    names, parents, rest = list(skinned.names), skinned.parents.tolist(), list(skinned.rest)
    joints = skinned.mesh.joints.copy()
    for child, bone in enumerate(skinned.parents):
        if names[bone].endswith(("thigh", "shin", "arm")) and bone >= 0:
            start, end = rest[bone][:3, 3], rest[child][:3, 3]
            joints[(joints == bone) & ((skinned.mesh.vertices - (start + end) / 2) @ (end - start) > 0)[:, None]] = len(
                names
            )
            parents[child] = len(names) if in_line else bone
            names, parents, rest = (
                [*names, f"{names[bone]}_twist"],
                [*parents, bone],
                [*rest, (rest[bone] + rest[child]) / 2],
            )
    mesh = replace(skinned.mesh, joints=joints)
    return replace(skinned, names=names, parents=np.array(parents), rest=np.array(rest), mesh=mesh)


def understood(skinned, kind, seed=0):
    """Check the parts that are found with no names, and return the plan and the name of each joint."""
    skinned, (_, legs, arms) = shuffled(skinned, seed), BODIES[kind]
    plan = understand_model(replace(skinned, names=["bone"] * len(skinned.names)))
    names, body = [skinned.names[bone] if bone >= 0 else "tip" for bone in plan.bones], plan.body
    for girdle, parts in zip([*body.legs, body.arms], [*legs, arms], strict=True):
        found = girdle and [[names[joint] for joint in limb.joints[:3]] for limb in girdle]
        assert found == (parts and [[f"{side}_{part}" for part in parts] for side in ("left", "right")])
    assert (body.trunk.pelvis, names[body.trunk.head], body.doubt) == (0, "head", "")
    assert (body.person, plan.has_wings, bool(body.trunk.tail)) == (kind == "man", kind == "bird", kind != "man")
    assert plan.carriers[skinned.mesh.joints[skinned.mesh.weights > 0]].min() >= 0
    return plan, names


@pytest.mark.parametrize("kind", BODIES)
def test_no_turn_or_scale_changes_what_is_found(kind, made):
    found = []
    for seed, (turn, z_up, scale) in enumerate([(0, False, 1), (180, False, 0.003), (-52, False, 41), (113, True, 1)]):
        skinned = made(BODIES[kind][0], turn=turn, z_up=z_up, scale=scale, helpers=bool(seed % 2) and kind != "spider")
        plan, names = understood(skinned, kind, seed)
        facing = about(0, np.pi / 2 * z_up) @ about(1, np.radians(turn))
        np.testing.assert_allclose(plan.to_file[:3, :3] * plan.metres, facing, atol=1e-5)
        assert names[0] == "pelvis"
        found.append(plan.places[[limb.tip for girdle in plan.body.legs for limb in girdle]] / plan.metres / scale)
    np.testing.assert_allclose(found, [found[0]] * len(found), atol=1e-3 * np.ptp(found))


@pytest.mark.parametrize("kind", ["fox", "man"])
def test_however_a_rigger_hangs_the_bones(kind, made):
    plain = made(BODIES[kind][0], root="root", turn=25)
    for skinned in (
        made(BODIES[kind][0], ik_feet=True, helpers=True),
        hung(plain, foot="pelvis"),
        hung(plain, thigh="root", upper_arm="root", collar="root", spine="root", tail_1="root"),
        replace(plain, parents=np.full(len(plain.parents), -1)),
        with_twists(plain, in_line=False),
        with_twists(hung(plain, thigh=None, upper_arm=None, collar=None), in_line=True),
    ):
        understood(skinned, kind)


def test_a_spine_that_starts_at_the_chest_is_hung_from_the_pelvis(made):
    plan, names = understood(hung(made(FOX), chest=None, spine="chest", pelvis="spine"), "fox")
    trunk = plan.body.trunk
    assert [names[joint] for joint in (0, *trunk.spine, trunk.chest)] == ["pelvis", "spine", "chest"]


def test_a_last_bone_ends_with_its_flesh_and_controls_are_left_out(made):
    skinned = made(MAN, ik_feet=True, helpers=True)
    plan = understand_model(skinned)
    assert plan.places[plan.body.arms[0].tip] == pytest.approx([0.9, 1.44, 0], abs=0.02)
    assert plan.places[plan.body.legs[0][1].tip] == pytest.approx([-0.09, 0.02, 0.2], abs=0.02)
    assert not any(name.endswith(("pole", "target", "end", "prop", "base")) for name in plan.tree.names)
    carriers = dict(zip(skinned.names, plan.carriers, strict=True))
    assert (carriers["left_toes_pole"], carriers["prop"]) == (-1, plan.body.trunk.chest)


def test_a_bone_from_the_spine_out_to_the_hip_is_no_thigh(made):
    fox = [*FOX[:3], ("pelvis", [("left_loin", (1, 39, -26), 4), *FOX[3][1]])]
    plan, names = understood(made(fox), "fox")
    assert names[plan.body.legs[1][0].girdle] == "left_loin"


def test_ears_are_no_wings_and_a_jaw_is_no_head(made):
    ear = [("left_ear", (3, 64, 36), 2), ("left_ear_2", (5, 76, 34), 3), (None, (7, 90, 30), 1)]
    plan, names = understood(
        made([*FOX, ("head", ear), ("head", [("jaw", (0, 50, 39), 2), (None, (0, 47, 51), 1)])]), "fox"
    )
    assert [names[joint] for joint in (*(ear[0] for ear in plan.ears), plan.jaw)] == ["left_ear", "right_ear", "jaw"]


def test_long_hair_is_neither_arms_nor_a_head(made):
    plait = [(f"left_plait_{n}" * (n < 4) or None, (0.1 + 0.02 * n, 1.72 - 0.3 * n, -0.15), 0.03) for n in range(5)]
    ponytail = [(name and name.removeprefix("left_"), (0, y, z), radius) for name, (_, y, z), radius in plait]
    for hair in (plait, ponytail):
        understood(made([*MAN, ("head", hair)]), "man")


@pytest.mark.parametrize(
    ("kind", "scale", "metres"),
    [("man", 1, 1), ("man", 100, 0.01), ("man", 1000, 0.001), ("fox", 1, 0.01), ("fox", 0.03, 1)],
)
def test_a_plausible_size_is_kept(kind, scale, metres, made):
    plan = understand_model(made(BODIES[kind][0], scale=scale))
    assert (plan.metres, plan.units_guessed) == (metres, metres != 1)


def test_another_size_is_guessed_unless_it_is_given(made):
    skinned = made(MAN, scale=7)
    tall = np.ptp(skinned.mesh.vertices[:, 1])
    assert understand_model(skinned).metres * tall == pytest.approx(1.75)
    assert understand_model(skinned, height=0.4).metres * tall == pytest.approx(0.4)


def test_what_cannot_walk_says_why(made):
    fin = [("left_fin", (5, 38, 16), 3), ("left_fin_2", (17, 28, 13), 3), (None, (29, 18, 9), 1)]
    for skinned, hints, cause in (
        (made(FOX[:2]), {}, "no legs were found in it: it has no left and right limbs"),
        (made([(None, [("stone", (0, 1, 0), 1), (None, (0, 1, 1), 1)])]), {}, "no legs"),
        (made([*FOX[:2], ("chest", fin)]), {}, "none of its limbs holds it up"),
        (made(MAN[:2]), {}, "none of its limbs holds it up"),
        (made(BIRD[:2] + BIRD[3:]), {"like": puppets.load("dog")}, "2 legs were found in it, and the dog has 4"),
        (made(FOX), {"height": 0}, "above zero"),
    ):
        with pytest.raises(GambolError, match=cause):
            understand_model(skinned, **hints)

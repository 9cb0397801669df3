"""Small rigged, textured models, made in code and written as a modelling program would write them.

    fox(tmp_path / "fox.glb", turn=37, z_up=True, scale=0.01, ik_feet=True, helpers=True)

Before any option, Y is up, +Z is forward, +X is the model's left, and the soles are at height 0.
"""

import io

import numpy as np
from PIL import Image

from gambol.formats import gltf
from puppets.rotations import about, from_vector, to_quaternion

SIDES = 8  # of the tube round each bone
COAT, SOCKS = (200, 110, 40), (40, 30, 30)  # the upper and lower halves of the picture; the lowest fifth wears socks

# A chain: the bone that it hangs from, then (name, place, radius) for each bone. A last row with no name is where
# the flesh ends, with no bone there. A chain whose names start with "left" is mirrored.
FOX = [  # in centimetres
    (None, [("pelvis", (0, 42, -24), 8), ("spine", (0, 43, -4), 8), ("chest", (0, 42, 16), 9),
            ("neck", (0, 48, 26), 6), ("head", (0, 58, 35), 7), (None, (0, 55, 54), 2)]),
    ("pelvis", [("tail_1", (0, 43, -32), 3), ("tail_2", (0, 42, -45), 5), ("tail_3", (0, 41, -58), 5),
                (None, (0, 40, -72), 1)]),
    ("chest", [("left_upper_arm", (6, 38, 19), 3.5), ("left_forearm", (6, 22, 16), 2.5),
               ("left_hand", (6, 6, 18), 2), (None, (6, 0, 20), 2.5)]),
    ("pelvis", [("left_thigh", (6, 39, -26), 4.5), ("left_shin", (6, 26, -20), 3), ("left_hock", (6, 14, -30), 2),
                ("left_foot", (6, 3, -28), 2), (None, (6, 0, -26), 2.5)]),
]  # fmt: skip
MAN = [  # in metres, in a T-pose
    (None, [("pelvis", (0, 0.96, 0), 0.14), ("spine", (0, 1.1, 0), 0.12), ("chest", (0, 1.3, 0), 0.15),
            ("neck", (0, 1.5, 0), 0.05), ("head", (0, 1.6, 0.01), 0.09), (None, (0, 1.8, 0.02), 0.07)]),
    ("chest", [("left_collar", (0.03, 1.45, 0), 0.04), ("left_upper_arm", (0.19, 1.44, 0), 0.05),
               ("left_forearm", (0.47, 1.44, -0.01), 0.04), ("left_hand", (0.73, 1.44, 0), 0.03),
               (None, (0.9, 1.44, 0), 0.02)]),
    ("pelvis", [("left_thigh", (0.09, 0.92, 0), 0.08), ("left_shin", (0.09, 0.51, 0.015), 0.055),
                ("left_foot", (0.09, 0.09, -0.02), 0.04), ("left_toes", (0.09, 0.02, 0.12), 0.04),
                (None, (0.09, 0.02, 0.19), 0.03)]),
]  # fmt: skip


def fox(path, rename=True, **options):
    """A quadruped in centimetres, with three bones in each foreleg, no toes, and a tail that sticks straight out."""
    model(FOX, rename=rename, **options).save(path)
    return path


def man(path, **options):
    """A man of 1.8 m in a T-pose."""
    model(MAN, **options).save(path)
    return path


def model(chains, turn=0.0, z_up=False, scale=1.0, rename=False, ik_feet=False, helpers=False, root=None, clip="Nod"):
    """A `gltf.Builder` that holds the model. Each bone's node keeps its true name in `extras.role`.

    turn: degrees about the vertical. rename: bones are called `Bone.007`, in no order.
    ik_feet: each leg's last bone hangs from a target beside the pelvis, and not from the leg.
    helpers: add bones that move no flesh: knee poles, an end at each tip, and a prop on the back.
    root: the name of a bone on the ground that carries all. clip: the name of a second's nod, or None for no clip.
    """
    chains = chains + [_mirrored(*chain) for chain in chains if chain[1][0][0].startswith("left")]
    height = max(place[1] for _, rows in chains for _, place, _ in rows)
    root = root or ("base" if ik_feet or helpers else None)
    bones = _bones(chains, height, root, ik_feet, helpers)
    names, random = list(bones), np.random.default_rng(1)
    facing = about(0, np.pi / 2 * z_up) @ about(1, np.radians(turn))
    world = np.tile(np.eye(4), (len(bones), 1, 1))
    world[:, :3, :3] = from_vector(random.normal(size=(len(bones), 3)))  # a bone's own axes mean nothing
    world[:, :3, 3] = np.array([place for _, place in bones.values()]) @ facing.T * scale
    if root:
        world[0, :3, :3] = facing

    file = gltf.Builder()
    for bone, label in enumerate(random.permutation(len(bones))):
        parent = bones[names[bone]][0]
        local = np.linalg.inv(world[names.index(parent)]) @ world[bone] if parent else world[bone]
        node = {"name": f"Bone.{label:03}" if rename and names[bone] != root else names[bone]}
        node |= {"translation": local[:3, 3].tolist(), "rotation": to_quaternion(local[:3, :3]).tolist()}
        file.add("nodes", node | {"extras": {"role": names[bone]}})
        if parent:
            file.json["nodes"][names.index(parent)].setdefault("children", []).append(bone)
    binds = file.array(np.linalg.inv(world).swapaxes(1, 2))
    skin = file.add("skins", {"joints": list(range(len(bones))), "inverseBindMatrices": binds})

    points, normals, joints, weights, triangles = _flesh(chains, names)
    uv = np.column_stack([np.full(len(points), 0.5), np.where(points[:, 1] < height / 5, 0.75, 0.25)])
    attributes = {
        "POSITION": file.array(points @ facing.T * scale, target=gltf.VERTICES, bounded=True),
        "NORMAL": file.array(normals @ facing.T, target=gltf.VERTICES),
        "TEXCOORD_0": file.array(uv, target=gltf.VERTICES),
        "JOINTS_0": file.array(joints, "<u2", gltf.VERTICES),
        "WEIGHTS_0": file.array(weights, target=gltf.VERTICES),
    }
    image = file.add("images", {"bufferView": file.view(picture()), "mimeType": "image/png"})
    surface = {"baseColorTexture": {"index": file.add("textures", {"source": image})}, "metallicFactor": 0}
    primitive = {"attributes": attributes, "indices": file.array(triangles.ravel(), "<u2", gltf.CORNERS)}
    primitive["material"] = file.add("materials", {"name": "Coat", "pbrMetallicRoughness": surface})
    body = file.add("nodes", {"name": "Body", "mesh": file.add("meshes", {"primitives": [primitive]}), "skin": skin})
    file.add("scenes", {"nodes": [file.add("nodes", {"name": "Armature", "children": [0]}), body]})

    if clip:  # the neck bows by 30 degrees at half a second, and comes back
        neck, above = world[names.index("neck"), :3, :3], world[names.index("chest"), :3, :3]
        turns = to_quaternion(above.T @ facing @ about(0, np.radians([0, 30, 0])) @ facing.T @ neck)
        turns[1] *= np.sign(turns[0] @ turns[1])
        keys = {"input": file.array(np.array([0, 0.5, 1]), bounded=True), "output": file.array(turns)}
        channel = {"sampler": 0, "target": {"node": names.index("neck"), "path": "rotation"}}
        file.add("animations", {"name": clip, "samplers": [keys], "channels": [channel]})
    return file


def roles(file):
    """The true name of each bone of a made model that has been read, in the order of `skinned.names`."""
    return [file.json["nodes"][node].get("extras", {}).get("role") for node in file.skinned.nodes]


def picture(kind="PNG"):
    image, raw = Image.new("RGB", (16, 16), COAT), io.BytesIO()
    image.paste(SOCKS, (0, 8, 16, 16))
    image.save(raw, kind, lossless=True)
    return raw.getvalue()


def _mirrored(parent, rows):
    return parent, [(name and name.replace("left", "right"), (-x, y, z), radius) for name, (x, y, z), radius in rows]


def _bones(chains, height, root, ik_feet, helpers):
    """{name: (parent, place)}, with parents first."""
    bones = {root: (None, (0, 0, 0))} if root else {}
    for parent, rows in chains:
        tip, last = rows[-1][1], rows[-2][0]
        is_leg = tip[1] < height / 20
        for name, place, _ in rows[:-1]:
            if ik_feet and is_leg and name.endswith(("foot", "hand")):
                bones[parent := f"{name}_target"] = root, place
            bones[name], parent = (parent or root, place), name
        if helpers:
            bones[f"{last}_end"] = last, tip
        if helpers and is_leg:
            bones[f"{last}_pole"] = root, np.add(rows[1][1], (0, 0, height / 3))
    if helpers:
        bones["prop"] = "chest", np.add(bones["chest"][1], (height / 20, height / 8, -height / 10))
    return bones


def _flesh(chains, names):
    """A closed tube along each chain, cut off flat by the ground. A ring at a joint is shared by two bones."""
    points, normals, joints, weights, triangles = [], [], [], [], []
    angles = np.arange(SIDES)[:, None] * 2 * np.pi / SIDES
    for _, rows in chains:
        places, radii = np.array([row[1] for row in rows], float), np.array([row[2] for row in rows])
        own = [names.index(row[0]) for row in rows[:-1]]
        along = np.r_[0, np.arange(0, len(own) + 0.1, 0.5), len(own)]  # the first and last rings close the ends
        heading = np.gradient(places, axis=0)
        across = np.eye(3)[np.ptp(places, axis=0).argmin()]
        start = len(points) * SIDES
        for ring, at in enumerate(along):
            middle, ahead = (np.array([np.interp(at, range(len(rows)), x) for x in xs.T]) for xs in (places, heading))
            is_end, is_sole = ring in (0, len(along) - 1), middle[1] == 0
            ahead = np.array([0, -1.0, 0]) if is_sole else ahead / np.linalg.norm(ahead)
            out = np.cos(angles) * across + np.sin(angles) * np.cross(ahead, across)
            radius = np.interp(at, range(len(rows)), radii)
            bulge = ahead * radius * (-0.7 if ring == 0 else 0.7)
            if rows[min(int(at), len(own))][0] in ("left_foot", "right_foot") and at < len(own) - 1 and at % 1:
                middle, radius = middle * (1, 0.3, 0), radius * 1.8  # a foot with toes has a heel too
            points.append(middle + (0 * out + bulge if is_end else out * radius))
            normals.append(0 * out + bulge if is_end else out)
            bone, is_shared = min(int(at), len(own) - 1), at % 1 == 0 and 0 < at < len(own)
            joints.append([own[bone], own[bone - 1] * is_shared, 0, 0])
            weights.append([0.5, 0.5, 0, 0] if is_shared else [1.0, 0, 0, 0])
        grid = start + np.arange(len(along) * SIDES).reshape(-1, SIDES)
        a, b, c, d = grid[:-1], np.roll(grid[:-1], -1, axis=1), np.roll(grid[1:], -1, axis=1), grid[1:]
        triangles.append(np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3))
    points, normals = np.concatenate(points), np.concatenate(normals)
    points[:, 1] = points[:, 1].clip(0)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return points, normals, np.repeat(joints, SIDES, 0), np.repeat(weights, SIDES, 0), np.concatenate(triangles)

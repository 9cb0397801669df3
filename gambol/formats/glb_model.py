"""A user's model with our clips added. Its meshes, materials, names, units and own clips stay as they are."""

from __future__ import annotations

from itertools import count

import numpy as np

from gambol.formats.ensemble import Animation, Ensemble, Keys, RiggedModel, same_side
from gambol.formats.glb_actors import ActorNodes, ActorWriter
from gambol.formats.glb_bones import ModelSkeleton, transform
from gambol.formats.glb_clips import UNMOVED, Channel, Tracks, add_clip, at_rest
from gambol.formats.glb_names import rider_names
from gambol.formats.gltf import Builder, Json
from gambol.formats.gltf.nodes import HIDDEN
from gambol.formats.root_motion import path_frames, path_of, under_root
from puppets import Puppet
from puppets.rotations import Array, to_quaternion

PIECE = 1024  # keys that are mapped to the model's bones at once
STILL = 1e-5  # of a value's size, or the model's: a track that stays this near to its rest does not move
FACTS_NODE = "gambol_clips"  # an empty node with each clip's extras, as Blender and Godot read only those of nodes
LENGTHS = ("speed", "stride_length")  # the facts that are in the file's units, beside `velocity`
LOOP = "-loop"


def add_to_model(ensemble: Ensemble) -> Builder:
    """The first actor's file, with a root bone, any saddle bone and rider, and a clip for each animation."""
    model, puppet = ensemble.model, ensemble.members[0].puppet
    assert model
    file = model.file.builder()
    skeleton = ModelSkeleton(file, model)
    skeleton.add_saddle(puppet)
    skeleton.finish()
    riders = _add_riders(file, ensemble, skeleton, model)

    clips, every = [animation.closed() for animation in ensemble.animations], []
    for clip in clips:
        path = path_of(clip, puppet)
        own, *carried = (under_root(keys, path) for keys in clip.keys)
        tracks = _root_tracks(skeleton, model, path) | _bone_tracks(skeleton, model, puppet, own)
        for rider, keys in zip(riders, carried, strict=True):
            tracks |= rider.tracks(keys)
        every.append(tracks)
    held = {
        channel: at_rest(file, channel) for channel in sorted(set().union(*every) | _moved_by_own_clips(file, model))
    }
    extras = {}
    for name, clip, tracks in zip(clip_names(ensemble), clips, every, strict=True):
        extras[name] = _in_file_units(clip, model, skeleton.place(skeleton.root))
        add_clip(file, name, clip.key_times, tracks, held, extras[name])
    _repeat_on_node(file, model, extras)
    return file


def clip_names(ensemble: Ensemble) -> list[str]:
    """The animations' names in the file. Where the model has a `walk-loop`, ours is `walk_gambol-loop`."""
    theirs = ensemble.model.file.json.get("animations", ()) if ensemble.model else ()
    taken, names = {clip.get("name") for clip in theirs}, []
    for clip in ensemble.animations:
        stem, end = clip.name.removesuffix(LOOP), LOOP * clip.name.endswith(LOOP)
        marks = ("" if number == 0 else "_gambol" if number == 1 else f"_gambol_{number}" for number in count())
        names.append(next(name for mark in marks if (name := stem + mark + end) not in taken))
        taken.add(names[-1])
    return names


def _to_scene(file: Builder, model: RiggedModel, nodes: list[int]) -> None:
    if (scene := model.file.skinned.scene) is not None:
        file.json["scenes"][scene].setdefault("nodes", []).extend(nodes)


def _add_riders(file: Builder, ensemble: Ensemble, skeleton: ModelSkeleton, model: RiggedModel) -> list[ActorNodes]:
    """Each hangs from the root bone, by a node that turns our metres and axes into the file's."""
    nodes, riders = file.json["nodes"], []
    for member in ensemble.members[1:]:
        rider = ActorWriter(file).add(member, rider_names(nodes, member))
        nodes[rider.top] |= transform(np.linalg.inv(skeleton.rest(skeleton.root)) @ model.to_file)
        nodes[skeleton.root]["children"].append(rider.top)
        _to_scene(file, model, rider.skin)
        riders.append(rider)
    return riders


def _root_tracks(skeleton: ModelSkeleton, model: RiggedModel, path: Array) -> Tracks:
    root = skeleton.root
    world = model.to_file @ path_frames(path) @ np.linalg.inv(model.to_file) @ skeleton.rest(root)
    local = np.linalg.inv(skeleton.rest(skeleton.parent(root))) @ world
    turns = same_side(to_quaternion(local[:, :3, :3] / skeleton.keyable(root)["scale"]))
    return {(root, "rotation"): turns, (root, "translation"): local[:, :3, 3]}


def _bone_tracks(skeleton: ModelSkeleton, model: RiggedModel, puppet: Puppet, keys: Keys) -> Tracks:
    """Each driven bone's turns against its parent, and its places too if it leaves its own."""
    driven, parents = model.driven, np.asarray(model.file.skinned.parents)[model.driven]
    nodes = [skeleton.bones[bone] for bone in driven]
    rests = [skeleton.keyable(node) for node in nodes]
    scales, homes = (np.array([rest[what] for rest in rests]) for what in ("scale", "translation"))
    scales = np.where(scales == 0, HIDDEN, scales)
    turns, places = np.empty((len(keys.turns), len(driven), 4), np.float32), np.empty((len(keys.turns), len(driven), 3))
    for first in range(0, len(turns), PIECE):
        span = slice(first, first + PIECE)
        world = model.bones(keys.pose(puppet, span))
        local = np.linalg.solve(np.where(parents[:, None, None] < 0, np.eye(4), world[:, parents]), world[:, driven])
        turns[span], places[span] = to_quaternion(local[..., :3, :3] / scales[:, None]), local[..., :3, 3]
    turns = same_side(turns)
    tracks = {(node, "rotation"): turns[:, column] for column, node in enumerate(nodes)}
    near = STILL * np.abs(places).max()
    shifting = np.flatnonzero(np.abs(places - homes).max(axis=(0, 2)) > near)
    return tracks | {(nodes[column], "translation"): places[:, column] for column in shifting}


def _moved_by_own_clips(file: Builder, model: RiggedModel) -> set[Channel]:
    """The channels that the file's own clips take away from their rest. Many exporters key them all."""
    moved, nodes = set[Channel](), file.json["nodes"]
    for clip in model.file.json.get("animations", ()):
        for each in clip["channels"]:
            channel = node, what = each["target"].get("node"), each["target"]["path"]
            # A skinned mesh takes no transform from its own node.
            if (
                node is None
                or channel in moved
                or not (what == "weights" or (what in UNMOVED and "skin" not in nodes[node]))
            ):
                continue
            rest, output = at_rest(file, channel), clip["samplers"][each["sampler"]]["output"]
            values = model.file.accessors.read(output, "SCALAR", "VEC3", "VEC4")
            if np.abs(values.reshape(-1, len(rest)) - rest).max() > STILL * np.abs(rest).max():
                moved.add(channel)
    return moved


def _in_file_units(clip: Animation, model: RiggedModel, root: Array) -> Json:
    """A clip's extras, with lengths and axes as the file has them. `root` is where the root bone is in our world."""
    extras, to_file = clip.extras, model.to_file[:3, :3]
    units = float(np.linalg.norm(to_file[:, 1]))  # to the metre
    extras |= {name: round(extras[name] * units, 6) for name in LENGTHS if name in extras}
    if "velocity" in extras:
        swing = np.cross([0, np.radians(extras.get("turn_rate", 0)), 0], root)  # as it goes round our origin
        extras["velocity"] = ((to_file @ (extras["velocity"] + swing)).round(6) + 0.0).tolist()
    return extras


def _repeat_on_node(file: Builder, model: RiggedModel, extras: dict[str, Json]) -> None:
    for node in file.json["nodes"]:
        match node:
            case {"name": name, "extras": {"clips": dict(earlier)}} if name == FACTS_NODE:
                node["extras"]["clips"] = earlier | extras
                return
    _to_scene(file, model, [file.add("nodes", {"name": FACTS_NODE, "extras": {"clips": extras}})])

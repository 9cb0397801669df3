"""Binary glTF 2.0: skinned meshes, their skeletons and their clips. A model stays its own file, with more clips."""

from __future__ import annotations

from pathlib import Path

from gambol.formats.ensemble import Ensemble
from gambol.formats.glb_actors import ActorWriter
from gambol.formats.glb_clips import add_clip, at_rest
from gambol.formats.glb_model import add_to_model
from gambol.formats.glb_names import name_parts
from gambol.formats.gltf import Builder
from gambol.formats.root_motion import root_tracks, under_root

LIMIT = 20_000_000  # keys: joints times frames, over all actors and clips; they are all in memory at once


def write_all(ensemble: Ensemble, path: Path, scale: float = 1.0) -> None:
    (add_to_model(ensemble) if ensemble.model else _new_scene(ensemble, scale)).save(path)


def _new_scene(ensemble: Ensemble, scale: float) -> Builder:
    file, clips = Builder(), [animation.closed() for animation in ensemble.animations]
    title, names = name_parts(ensemble.title, ensemble.members, has_root=clips[0].path is not None)
    actors = list(map(ActorWriter(file, scale).add, ensemble.members, names))
    nodes, root = file.json["nodes"], actors[0].root
    # Blender and Godot read a node's extras but not a clip's, so the actor's node repeats them.
    if extras := {clip.name: clip.extras for clip in clips if clip.facts}:
        for actor in actors:
            nodes[actor.top]["extras"] = {"clips": extras}
    # A rider hangs from his mount's root bone, so he stays on when an engine takes that bone's motion for itself.
    riders = [] if root is None else [actor.top for actor in actors[1:]]
    if root is not None:
        nodes[root]["children"] += riders
    tops = [node for actor in actors for node in (actor.top, *actor.skin) if node not in riders]
    file.json["scene"] = file.add("scenes", {"name": title, "nodes": tops})

    every = []
    for clip in clips:
        tracks = {} if root is None or clip.path is None else root_tracks(root, clip.path, scale)
        for actor, keys in zip(actors, clip.keys, strict=True):
            tracks |= actor.tracks(keys if clip.path is None else under_root(keys, clip.path))
        every.append(tracks)
    held = {channel: at_rest(file, channel) for channel in sorted(set().union(*every))} if len(every) > 1 else {}
    for clip, tracks in zip(clips, every, strict=True):
        add_clip(file, clip.name, clip.key_times, tracks, held, clip.extras)
    return file

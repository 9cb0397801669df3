"""Keys as a glTF file's animations."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from gambol.formats.gltf import Builder, Json
from puppets.rotations import Array

Channel = tuple[int, str]  # a node, and which of its properties: "translation", "rotation", "scale" or "weights"
Tracks = dict[Channel, Array]  # a value for each key
UNMOVED = {"translation": [0.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]}


def at_rest(file: Builder, channel: Channel) -> Array:
    """The value of a channel while no clip plays."""
    node, what = file.json["nodes"][channel[0]], channel[1]
    if what != "weights":
        return np.array(node.get(what, UNMOVED[what]), float)
    mesh = file.json["meshes"][node["mesh"]]
    return np.array(node.get(what, mesh.get(what, [0] * len(mesh["primitives"][0]["targets"]))), float)


def add_clip(
    file: Builder, name: str, times: Array, tracks: Tracks, held: Mapping[Channel, Array], extras: Json
) -> None:
    """Add an animation. It holds still those of `held` that it has no track for, at the values given.

    An engine leaves what a clip does not key as the last clip left it, so `held` is all that other clips move.
    """
    keyed = [(channel, values, False) for channel, values in tracks.items()]
    ends = np.unique(times[[0, -1]])
    keyed += [
        (channel, np.tile(value, (len(ends), 1)), True) for channel, value in held.items() if channel not in tracks
    ]
    clocks = {
        is_held: file.array(ends if is_held else times, bounded=True) for is_held in sorted({k[2] for k in keyed})
    }
    samplers: dict[tuple[int, int], int] = {}
    channels = []
    for (node, what), values, is_held in keyed:
        accessors = clocks[is_held], file.array(values.ravel() if what == "weights" else values)
        channels.append(
            {"sampler": samplers.setdefault(accessors, len(samplers)), "target": {"node": node, "path": what}}
        )
    linear = [{"input": clock, "output": output, "interpolation": "LINEAR"} for clock, output in samplers]
    file.add("animations", {"name": name, "samplers": linear, "channels": channels, "extras": extras})

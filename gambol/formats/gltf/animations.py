"""The clips that a model came with."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from gambol.formats.gltf.accessors import Accessors, blaming
from gambol.formats.gltf.nodes import distinct, local_matrix, matrix, world_matrices
from gambol.formats.gltf.schema import Contents, NodeEntry
from puppets.errors import GambolError
from puppets.rotations import Array
from puppets.vectors import unit

PARTS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}


@dataclass(frozen=True, eq=False)
class _Curve:
    """The keys of one part of one node's transform."""

    times: Array
    values: Array  # (key, component); a cubic spline has three rows a key: slope in, value and slope out
    interpolation: str

    def at(self, times: Array) -> Array:
        """Before the first key and after the last, the curve holds still."""
        before = np.clip(np.searchsorted(self.times, times, side="right") - 1, 0, None)
        after = np.minimum(before + 1, len(self.times) - 1)
        span = (self.times[after] - self.times[before])[:, None]
        share = np.clip((times - self.times[before])[:, None] / np.where(span > 0, span, np.inf), 0, 1)
        if self.interpolation == "STEP":
            return self.values[before]
        if self.interpolation == "CUBICSPLINE":
            slopes_in, values, slopes_out = (self.values[row::3] for row in range(3))
            ease = share**2 * (3 - 2 * share)
            bulge = span * share * (1 - share) * ((1 - share) * slopes_out[before] - share * slopes_in[after])
            return (1 - ease) * values[before] + ease * values[after] + bulge
        start, end = self.values[before], self.values[after]
        if start.shape[1] == 3:
            return start + share * (end - start)
        start, end = unit(start), unit(end)
        cosine = (start * end).sum(axis=1, keepdims=True)
        arc = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi  # slerp, by sinc so that equal keys need no care
        end = np.where(cosine < 0, -end, end)
        return (1 - share) * np.sinc((1 - share) * arc) * start + share * np.sinc(share * arc) * end


@dataclass(frozen=True, eq=False)
class OwnClip:
    """One of a file's animations."""

    seconds: float  # the time of its last key
    curves: dict[tuple[int, str], _Curve]  # by bone and part
    bones: list[NodeEntry]
    parents: Array

    def at(self, times: ArrayLike) -> Array:
        """(time, bone, 4, 4): the bones' matrices in the file's world."""
        times = np.atleast_1d(np.asarray(times, float))
        parts = {
            part: np.tile([getattr(bone, part) for bone in self.bones], (len(times), 1, 1)) * 1.0 for part in PARTS
        }
        for (bone, part), curve in self.curves.items():
            parts[part][:, bone] = curve.at(times)
        local, moved = matrix(**parts), {bone for bone, _ in self.curves}
        for bone, entry in enumerate(self.bones):
            if entry.matrix and bone not in moved:
                local[:, bone] = local_matrix(entry)
        return world_matrices(local, self.parents)


def own_clips(accessors: Accessors, bones: dict[int, int], parents: Array) -> dict[str, OwnClip]:
    """The file's clips by name. `bones` maps nodes to bones; keys of other nodes are checked, but not kept."""
    contents, clips = accessors.contents, []
    entries = [contents.nodes[node] for node in bones]

    @cache
    def key_times(accessor: int) -> Array:
        times = accessors.read(accessor, "SCALAR")[:, 0]
        if (np.diff(times) < 0).any():
            raise GambolError("its times run backwards")
        return times

    for number, animation in enumerate(contents.animations):
        curves, seconds = {}, 0.0
        for channel in animation.channels:
            keys, node, part = animation.samplers[channel.sampler], channel.target.node, channel.target.path
            with blaming(f"animations[{number}].samplers[{channel.sampler}]"):
                times = key_times(keys.input)
                seconds, rows = (
                    max(seconds, float(times[-1])),
                    len(times) * (3 if keys.interpolation == "CUBICSPLINE" else 1),
                )
                if part == "weights" and node is not None:
                    accessors.read(keys.output, "SCALAR", count=rows * _morph_targets(contents, node))
                elif part in PARTS:
                    curve = _Curve(times, accessors.read(keys.output, PARTS[part], count=rows), keys.interpolation)
                    if node in bones:
                        curves[bones[node], part] = curve
        clips.append(OwnClip(seconds, curves, entries, parents))
    names = distinct(animation.name or f"clip_{number}" for number, animation in enumerate(contents.animations))
    return dict(zip(names, clips, strict=True))


def _morph_targets(contents: Contents, node: int) -> int:
    mesh = contents.nodes[node].mesh
    return 0 if mesh is None else max((len(each.targets) for each in contents.meshes[mesh].primitives), default=0)

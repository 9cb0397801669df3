"""The clips that a model came with."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from gambol.formats.gltf.accessors import Accessors, blaming
from gambol.formats.gltf.nodes import local_matrix, matrix, world_matrices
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
    """One of a file's animations. Its keys are read when first needed."""

    accessors: Accessors
    number: int
    nodes: Array  # (bone,), as in `Skinned`
    parents: Array

    @cached_property
    def seconds(self) -> float:
        """The time of its last key."""
        with blaming(f"{self.accessors.path}: animations[{self.number}]"):
            inputs = {keys.input for keys in self.accessors.contents.animations[self.number].samplers}
            return max([0.0, *(float(self.accessors.read(each, "SCALAR").max()) for each in inputs)])

    def at(self, times: ArrayLike) -> Array:
        """(time, bone, 4, 4): the bones' matrices in the file's world."""
        times = np.atleast_1d(np.asarray(times, float))
        entries = [self.accessors.contents.nodes[node] for node in self.nodes]
        parts = {part: np.tile([getattr(entry, part) for entry in entries], (len(times), 1, 1)) * 1.0 for part in PARTS}
        for (bone, part), curve in self._curves.items():
            parts[part][:, bone] = curve.at(times)
        local = matrix(**parts)
        for bone in {bone for bone, entry in enumerate(entries) if entry.matrix} - {bone for bone, _ in self._curves}:
            local[:, bone] = local_matrix(entries[bone])
        return world_matrices(local, self.parents)

    @cached_property
    def _curves(self) -> dict[tuple[int, str], _Curve]:
        animation, curves = self.accessors.contents.animations[self.number], {}
        bones = {node: bone for bone, node in enumerate(self.nodes.tolist())}
        for channel in animation.channels:
            if channel.target.node in bones and (part := channel.target.path) in PARTS:
                with blaming(f"{self.accessors.path}: animations[{self.number}].samplers[{channel.sampler}]"):
                    keys = animation.samplers[channel.sampler]
                    times = self.accessors.read(keys.input, "SCALAR")[:, 0]
                    if (np.diff(times) < 0).any():
                        raise GambolError("its times run backwards")
                    rows = len(times) * (3 if keys.interpolation == "CUBICSPLINE" else 1)
                    values = self.accessors.read(keys.output, PARTS[part], count=rows)
                    curves[bones[channel.target.node], part] = _Curve(times, values, keys.interpolation)
        return curves

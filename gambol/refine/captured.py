"""A BVH file as a sketch. It has no masses and no joint limits, so a puppet must lend them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

import puppets
from gambol.capture.opening import Capture, Hints
from gambol.formats import read_recording
from gambol.refine.sketch import check_length
from puppets import Clip, Pose, Puppet
from puppets.loading.build import species


def clip_of(path: Path, on: Puppet | None, hints: Hints | None) -> Clip:
    """The motion on the puppet `on`; else on the built-in one with the same joints, resized; else on the human."""
    file = read_recording(path)
    check_length((len(file) - 1) / file.fps, str(path))
    known = [on] if on else map(puppets.load, species())
    namesakes = [each for each in known if set(each.names) == set(file.names)]
    bones = dict(zip(file.names, np.linalg.norm(file.offsets, axis=1), strict=True))
    owner = min(namesakes, key=lambda each: _misfit(bones, each), default=None)
    if owner is None:
        return Capture(path, on or puppets.load("human"), hints).motion()
    ratio = float(np.linalg.norm(file.offsets[1:], axis=1).sum() / np.linalg.norm(owner.offsets, axis=1).sum())
    order = [file.names.index(name) for name in owner.names]
    if hints is not None or not np.allclose(file.offsets[order[1:]] / ratio, owner.offsets[1:], atol=1e-3):
        return Capture(path, owner, hints).motion()
    # One of our own exports, in metres or centimetres: its floor and its axes need no guessing.
    size = 1.0 if on else ratio / 100 if ratio > 4.99 else ratio
    return Clip(Pose(_scaled(owner, size), file.local()[:, order], file.places()[:, 0] * size / ratio), file.fps)


def _misfit(bones: dict[str, float], puppet: Puppet) -> float:
    """How far those lengths of bones are from the puppet's proportions. It tells a pony from a horse."""
    theirs, ours = np.array([bones[name] for name in puppet.names[1:]]), np.linalg.norm(puppet.offsets[1:], axis=1)
    return float(np.abs(theirs / (theirs.sum() or 1) - ours / (ours.sum() or 1)).sum())


def _scaled(puppet: Puppet, scale: float) -> Puppet:
    if abs(scale - 1) < 1e-4:
        return puppet
    joints = tuple(
        replace(
            joint,
            place=joint.place * scale,
            mass=joint.mass * scale**3,
            centre=joint.centre * scale,
            inertia=joint.inertia * scale**5,
        )
        for joint in puppet.joints
    )
    blobs = tuple(replace(blob, centre=blob.centre * scale, radii=blob.radii * scale) for blob in puppet.blobs)
    return replace(puppet, joints=joints, blobs=blobs, seats=())

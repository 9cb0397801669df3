"""Playing a clip that came in a model's file, as its artist made it.

The puppet that plays it has a further joint for each bone that holds skin, and wears the mesh as the file has it. The
joints of the model's proxy follow their bones, so that its legs, blobs and masses still serve the diagrams and cameras.
"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import gaits
from gambol.formats import gltf
from gambol.formats.gltf.nodes import distinct
from gambol.model.motion_source import MotionSource
from gambol.rigs import model_files
from gambol.rigs.measures import model_units
from gambol.rigs.model import Model
from puppets import Clip, GambolError, Pose, Puppet
from puppets.checks import choose
from puppets.rotations import Array, Y, about, apply, inverse, length
from puppets.skeleton import Blob, Joint
from puppets.skin.textures import BorrowedSkin, TexturedMesh
from puppets.vectors import unit

MOST_FRAMES = 2000  # a clip of more than so many sixtieths of a second is sampled more thinly
DOWN = 0.04  # of the hips' height: a foot is down while it is this near to the ground, or to its own lowest
NEAR_GROUND = 0.15  # of the hips' height: a foot that is never lower than this is never down
CLOSES = 0.05  # how far an entry of a joint's rotation may differ between the ends of a clip that loops


class _Proxy(NamedTuple):
    """A puppet, and how the file's bones sit on it, as in `Model`."""

    puppet: Puppet
    to_file: Array
    carriers: Array
    held: Array


def play(path: Path, name: str, like: str | None = None, height: float | None = None) -> MotionSource:
    """The clip of that name, over and over. One that loops as it travels goes on from where it ended."""
    skinned = gltf.read(path).skinned
    name = choose("clip", name, skinned.clips)
    own = skinned.clips[name]
    try:
        proxy = _grown(model_files.load(path, like, height))
    except GambolError:
        if like:
            raise
        proxy = _lump(skinned, path.stem, height)
    count = int(np.clip(round(own.seconds / gaits.STEP), 1, MOST_FRAMES))
    seconds = max(own.seconds, gaits.STEP)
    remarks = f"its own clip {name!r}, of {own.seconds:.3g} s"
    poses = _poses(skinned, proxy, own.at(np.linspace(0, own.seconds, count + 1)), remarks)
    clip, loop = Clip(poses.pick(slice(count)), count / seconds, down=_contacts(poses)[:count]), _onward(poses)
    hz, onward = (1 / seconds, loop) if loop else (0.0, (0, 0, 0))
    x, _, z = poses.root[-1] - poses.root[0]
    stride = float(np.hypot(x, z)) * any(onward)

    def readout(time: float) -> dict[str, Any]:
        pace = {"hz": hz, "phase": time * hz, "stride": stride, "speed": stride * hz}
        return {"gait": name, "heading": onward[2] * time / seconds, **pace}

    return MotionSource(f"{path.stem}: {name}", seconds, clip, readout, onward=onward)


def _grown(puppet: Puppet) -> _Proxy:
    assert isinstance(puppet.model, Model)
    return _Proxy(puppet, puppet.model.to_file, puppet.model.carriers, puppet.model.held)


def _lump(skinned: gltf.Skinned, name: str, height: float | None) -> _Proxy:
    """A proxy of one joint, for a body that is not understood. It is taken to stand as glTF asks: Y up, facing +Z."""
    mesh = skinned.mesh
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    tall = float(max(high[1] - low[1], 1e-3 * np.max(high - low)))
    metres = height / tall if height else model_units(float(np.max(high - low)), False)
    to_file, middle = np.diag([*[1 / metres] * 3, 1]), np.eye(4)
    to_file[:3, 3], middle[Y, 3] = np.where([True, False, True], (low + high) / 2, low), tall * metres / 2
    heaviest = np.bincount(mesh.joints.ravel(), mesh.weights.ravel()).argmax()
    carriers = np.where(np.arange(len(skinned.names)) == heaviest, 0, -1)
    joint = Joint("body", -1, middle[:3, 3], np.eye(3), np.zeros((0, 2)), mass=1.0)
    puppet = Puppet(name, (joint,), colour=mesh.main_colour)
    return _Proxy(puppet, to_file, carriers, np.linalg.inv(to_file @ middle) @ skinned.rest)


def _with_bones(skinned: gltf.Skinned, proxy: _Proxy, bones: Array, remarks: str) -> Puppet:
    """Its puppet with a joint for each of `bones`, hung from the bone above it or from the joint that carries it."""
    puppet, from_file = proxy.puppet, np.linalg.inv(proxy.to_file)
    numbers = np.zeros(len(skinned.names), int)
    numbers[bones] = len(puppet.joints) + np.arange(len(bones))
    places = (from_file @ skinned.rest)[:, :3, 3]
    names = list(distinct([*puppet.names, *(skinned.names[bone] for bone in bones)]))
    joints = list(puppet.joints)
    for bone in bones:
        above, carrier = skinned.parents[bone], proxy.carriers[bone]
        follows = above in bones and (carrier == proxy.carriers[above] or carrier < 0)
        parent = int(numbers[above] if follows else max(carrier, 0))
        joints.append(Joint(names[len(joints)], parent, places[bone], np.eye(3), np.tile([-180.0, 180.0], (3, 1))))
    mesh, turn = skinned.mesh, from_file[:3, :3]
    vertices, normals = mesh.vertices @ turn.T + from_file[:3, 3], unit(mesh.normals @ turn.T)
    mesh = replace(mesh, vertices=vertices, normals=normals, joints=numbers[mesh.joints])
    blobs = puppet.blobs or _boxed(mesh, joints)
    return replace(puppet, joints=tuple(joints), blobs=blobs, seats=(), gaits="none", model=BorrowedSkin(mesh, remarks))


def _boxed(mesh: TexturedMesh, joints: list[Joint]) -> tuple[Blob, ...]:
    """For each joint, the blob that fits in the box round the vertices that follow it most."""
    least, blobs = 0.005 * np.ptp(mesh.vertices, axis=0).max(), []
    for joint in np.unique(mesh.joints[:, 0]).tolist():
        points = mesh.vertices[mesh.joints[:, 0] == joint] - joints[joint].place
        low, high = points.min(axis=0), points.max(axis=0)
        blobs.append(Blob(joint, (low + high) / 2, np.maximum((high - low) / 2, least), np.eye(3)))
    return tuple(blobs)


def _poses(skinned: gltf.Skinned, proxy: _Proxy, matrices: Array, remarks: str) -> Pose:
    """From the bones' `matrices` (frame, bone, 4, 4) in the file's world. A bone's change of scale is not shown."""
    bones = np.unique(skinned.mesh.joints[skinned.mesh.weights > 0])
    puppet, from_file = _with_bones(skinned, proxy, bones, remarks), np.linalg.inv(proxy.to_file)

    # Each joint's frame in the frame of the bone that it follows. Of several bones, that is the nearest.
    held = from_file @ skinned.rest
    held[:, :3, 3] = 0
    leaders = {len(proxy.puppet.joints) + number: (bone, held[bone]) for number, bone in enumerate(bones)}
    for bone in np.argsort(-length(proxy.held[:, :3, 3]).round(4), kind="stable"):
        if proxy.carriers[bone] >= 0:
            leaders[proxy.carriers[bone]] = bone, proxy.held[bone]

    turns, places = np.empty((2, len(matrices), len(puppet.joints), 3, 3))
    places = places[..., 0]
    for joint, parent in enumerate(puppet.parents.tolist()):
        if joint in leaders:
            bone, offset = leaders[joint]
            frames = from_file @ matrices[:, bone] @ np.linalg.pinv(offset)
            turns[:, joint], places[:, joint] = _nearest_rotation(frames[:, :3, :3]), frames[:, :3, 3]
        else:
            turns[:, joint] = turns[:, parent]
            places[:, joint] = places[:, parent] + turns[:, parent] @ puppet.offsets[joint]

    parents = np.maximum(puppet.parents, 0)
    local = inverse(turns[:, parents]) @ turns
    local[:, 0] = turns[:, 0]
    shifts = apply(inverse(turns[:, parents]), places - places[:, parents]) - puppet.offsets
    return Pose(puppet, local, places[:, 0], shifts)


def _nearest_rotation(matrices: Array) -> Array:
    left, _, right = np.linalg.svd(matrices)
    left[..., 2] *= np.linalg.det(left @ right)[..., None]
    return left @ right


def _contacts(poses: Pose) -> Array:
    """(frame, leg). An artist's feet seldom meet the ground exactly."""
    puppet = poses.puppet
    ends = np.array([(leg.toe, leg.heel or leg.toe) for leg in puppet.legs], int).reshape(-1, 2)
    heights = poses.positions[:, ends, Y].min(axis=-1) / puppet.hip_height
    lowest = heights.min(axis=0)
    return (heights < np.maximum(lowest, 0) + DOWN) & (lowest < NEAR_GROUND)


def _onward(poses: Pose) -> tuple[float, float, float] | None:
    """The x, z and degrees of turn from a loop's first pose to its last; None if it ends in another pose."""
    first, last, pivot = poses.pick(0), poses.pick(-1), poses.puppet.places[0]
    turn = float((last.heading - first.heading + 180) % 360 - 180)
    turned = about(Y, np.radians(turn))
    holding = np.unique(poses.puppet.model.mesh.joints[:, 0]) if poses.puppet.model else np.arange(1)
    if np.abs(turned @ first.rotations[holding] - last.rotations[holding]).max() > CLOSES:
        return None
    x, _, z = last.root - pivot - turned @ (first.root - pivot)
    return (x, z, turn) if np.hypot(x, z) > DOWN * poses.puppet.hip_height or abs(turn) > 5 else (0, 0, 0)

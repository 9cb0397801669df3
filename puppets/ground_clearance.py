"""Keeping a whole body out of the ground, by bending it as little as possible.

A body's test points are its joints and then the lowest point of each blob. Arrays by `point` are in that order.
A model's own skin reaches beyond its blobs, so there a joint's point is the lowest of the skin that it carries.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from puppets.dynamics.body import TURN_ORDER, Body
from puppets.dynamics.momentum import Points
from puppets.easing import smoothstep
from puppets.foot_lock import plant
from puppets.ik.least_squares import LOCKED, reach
from puppets.pose import Pose
from puppets.posing import joint_angles, limited, posed, shifted
from puppets.rotations import Array, apply
from puppets.skeleton import Puppet
from puppets.solids import Height, solids

DAMPING = 0.01  # the cost of a squared radian, against a squared miss in body sizes
LOAD_STIFFNESS = 12.0  # how much dearer that is for a joint that carries the whole body: a limb bends before the back
ROOT_YIELD = 0.12  # body sizes that the root rises, for the cost of a radian
PIN_WEIGHT = 100.0  # against that of a point in the ground
PIN_TOLERANCE = 0.001  # of the hips' height
SHALLOW = 0.003  # of the body's size: a point that is less deep than this counts for less, so none acts suddenly
ROUNDS = 6  # of least squares for one pose
TOLERANCE = 0.008  # metres that `above_ground` lets a point sink; less for hips under a metre high
RAMP_SLOPE, RAMP_SAMPLES = 0.8, 160  # rise per metre of the ramp up to a kerb; heights read along each side


class Pins(NamedTuple):
    """Joints that must stay in their places."""

    joints: Array  # (pin,)
    places: Array  # (frame, pin, 3)
    held: Array  # (frame, pin) bool


@lru_cache(maxsize=64)
def owners(puppet: Puppet) -> Array:
    """(point,): the joint that carries each. Treat it as read-only."""
    return np.array([*range(len(puppet.joints)), *(blob.joint for blob in puppet.blobs)])


@lru_cache(maxsize=64)
def foot_points(puppet: Puppet) -> Array:
    """(leg, point) bool: those of each foot."""
    return puppet.carries[[leg.chain[-1] for leg in puppet.legs]][:, owners(puppet)]


def lowest_points(pose: Pose) -> Array:
    """(..., point, 3) in the world."""
    return np.concatenate([_joint_points(pose), solids(pose).lowest()], axis=-2)


def point_heights(pose: Pose, height: Height) -> Array:
    """(..., point): how far each is above the ground."""
    places = _joint_points(pose)
    joints = places[..., 1] - height(places[..., 0], places[..., 2])
    return np.concatenate([joints, solids(pose).clearance(height)], axis=-1)


def _joint_points(pose: Pose) -> Array:
    if pose.puppet.model is None:
        return pose.positions
    hulls = _hulls(pose.puppet)
    lowest = hulls[np.arange(len(hulls)), apply(hulls, pose.rotations[..., 1, :]).argmin(axis=-1)]
    return pose.positions + pose.size[..., None, None] * apply(pose.rotations, lowest)


@lru_cache(maxsize=16)
def _hulls(puppet: Puppet) -> Array:
    """(joint, point, 3) in each joint's frame: the farthest vertex each way, of those that it carries most."""
    assert puppet.model is not None
    mesh, ways = puppet.model.mesh, np.array(list(product((-1, -0.4, 0, 0.4, 1), repeat=3)))
    ways = ways[np.abs(ways).max(axis=1) == 1]
    hulls = np.zeros((len(puppet.joints), len(ways), 3))
    for joint, place in enumerate(puppet.places):
        vertices = np.vstack([np.zeros(3), mesh.vertices[mesh.joints[:, 0] == joint] - place])
        hulls[joint] = vertices[(vertices @ ways.T).argmax(axis=0)]
    return hulls


def ramped(height: Height, places: Array, margin: float) -> Height:
    """The ground within `margin` of `places` (place, 3), with a ramp up to each kerb.

    A limb that was kept above the true height would jerk as it crossed an edge.
    """
    low, high = places.min(0)[::2] - margin, places.max(0)[::2] + margin
    (east, north), spacing = np.linspace(low, high, RAMP_SAMPLES).T, (high - low) / (RAMP_SAMPLES - 1)
    grid = true = height(*np.meshgrid(east, north, indexing="ij"))
    for step in np.tile(spacing[::-1], 2):  # sweep the grid four ways; no height may fall away faster than a ramp
        fall = RAMP_SLOPE * step * np.arange(RAMP_SAMPLES)
        grid = np.rot90(np.maximum.accumulate(grid + fall, axis=1) - fall)
    if np.allclose(grid, true, atol=1e-4):
        return height
    from scipy.ndimage import map_coordinates

    def with_ramps(x: Array, z: Array) -> Array:
        cells = (np.stack([x, z], axis=-1).reshape(-1, 2) - low) / spacing
        return np.maximum(map_coordinates(grid, cells.T, order=1, mode="nearest").reshape(np.shape(x)), height(x, z))

    return with_ramps


def correction(poses: Pose, depths: Array, pins: Pins | None = None, fixed: Array | None = None) -> tuple[Array, Array]:
    """One step of least squares that lifts each point by its `depths` (frame, point), where that is positive.

    Returns degrees (frame, joint, 3) to add to the joints, and metres (frame,) to add to the root's height.
    The joints that are `fixed` (joint,) do not turn.
    """
    body, low = _body(poses.puppet), np.flatnonzero((depths > 0).any(0))
    if pins is None and not len(low):
        return np.zeros(poses.local.shape[:-1]), np.zeros(len(depths))
    joints, lifts = owners(poses.puppet)[low], np.maximum(depths[:, low, None], 0) * [0, 1, 0]
    places = lowest_points(poses)[:, low]
    weights = smoothstep(lifts / (SHALLOW * body.size))
    if pins is not None:
        pinned = poses.positions[:, pins.joints]
        joints, places = np.append(joints, pins.joints), np.hstack([places, pinned])
        lifts = np.hstack([lifts, pins.places - pinned])
        weights = np.hstack([weights, PIN_WEIGHT * pins.held[..., None] * np.ones(3)])
    size = poses.size.reshape(-1, 1, 1)  # the solver knows only the puppet's own size
    points, rows = Points.at(poses, joints, places), body.coordinates(poses)
    points = Points(joints, points.places / size)
    loads = (body.puppet.carries @ body.puppet.masses / body.puppet.mass)[body.turn_joints]
    stiffness = DAMPING * np.append(np.ones(3), 1 + LOAD_STIFFNESS * loads)
    if fixed is not None:
        stiffness[3:][fixed[body.turn_joints]] = LOCKED
    stiffness[:6], stiffness[1] = LOCKED, DAMPING / (ROOT_YIELD * body.size) ** 2
    change = reach(body, rows, points, points.on(body.pose(rows)) + lifts / size, weights, np.diag(stiffness), 1) - rows
    return np.degrees(change[:, 3:].reshape(len(rows), -1, 3)[..., TURN_ORDER]), change[:, 1] * size[:, 0, 0]


def corrected(pose: Pose, bends: Array, rise: Array) -> Pose:
    """`pose` with a `correction` added. A joint that is already past a limit, as a ragdoll's may be, is left there."""
    puppet, angles = pose.puppet, joint_angles(pose)
    angles = angles + limited(puppet, angles + bends) - limited(puppet, angles)
    local = posed(puppet, angles, pose.local[..., 0, :, :], pose.root).local
    return replace(pose, local=local, root=pose.root + rise[..., None] * [0, 1, 0])


def is_clear(poses: Pose, floors: list[tuple[Height, Array]], is_free: Array) -> bool:
    """Whether `feet_lifted` and `all_above_ground` would have nothing to do. It costs a third as much as they do."""
    tolerance, lifted = TOLERANCE * min(poses.puppet.hip_height, 1), is_free @ foot_points(poses.puppet)
    return all((point_heights(poses, h) >= np.where(lifted, 0, least - tolerance)).all() for h, least in floors)


def feet_lifted(poses: Pose, is_free: Array, height: Height, standing: Pose) -> Pose:
    """Bend the legs that are free (frame, leg), until no foot is deeper in the ground than it is `standing`."""
    if not is_free.any():
        return poses
    feet = foot_points(poses.puppet)
    usual, now = (
        np.where(feet, point_heights(each, height)[..., None, :], np.inf).min(-1) for each in (standing, poses)
    )
    for number, depth in enumerate(((np.minimum(usual, 0) - now) * is_free).T):
        if (sunk := depth > 1e-6).any():
            low, local = poses.pick(sunk), poses.local.copy()
            local[sunk] = plant(low, shifted(low, np.outer(depth[sunk], (0, 1, 0))), [number]).local
            poses = replace(poses, local=local)
    return poses


def above_ground(
    pose: Pose, floors: list[tuple[Height, Array]], planted: list[int], fixed: Array | None = None
) -> Pose:
    """One pose, bent until nothing sinks, with the `planted` joints kept in their places as far as can be.

    Each of `floors` is a ground, and the least height (point,) that each point may have above it.
    """
    return all_above_ground(pose.pick(None), floors, np.array(planted, int), True, fixed).pick(0)


def all_above_ground(
    poses: Pose, floors: list[tuple[Height, Array]], planted: Array, held: Array | bool, fixed: Array | None = None
) -> Pose:
    """`above_ground` for many poses. `held` (frame, planted) says when each of the `planted` joints is."""
    tolerance = TOLERANCE * min(poses.puppet.hip_height, 1)
    given, places = poses, poses.positions[:, planted]
    held = np.broadcast_to(held, places.shape[:2])
    local, root, frames = poses.local.copy(), poses.root.copy(), np.arange(len(places))
    for number in range(ROUNDS + 1):
        depths = _depths(poses, floors) - tolerance
        sunk = depths.max(axis=1) > 0
        if not sunk.any():
            break
        if number == ROUNDS:  # what bending has not mended
            root[frames, 1] += np.maximum(depths.max(axis=1) - tolerance / 2, 0)
            break
        poses, frames = poses.pick(sunk), frames[sunk]
        poses = corrected(poses, *correction(poses, depths[sunk], Pins(planted, places[frames], held[frames]), fixed))
        local[frames], root[frames] = poses.local, poses.root
    return replace(given, local=local, root=root)


def pinned(poses: Pose, floors: list[tuple[Height, Array]], pins: Pins) -> Pose:
    """Bend the whole body where a leg is stretched or folded too far to meet its `pins` by itself.

    A body that cannot both meet them and keep above the `floors`, such as one with a huge head, lets go of them.
    """
    tolerance, is_bent = TOLERANCE * min(poses.puppet.hip_height, 1), False
    for _ in range(ROUNDS):
        misses = np.linalg.norm(poses.positions[:, pins.joints] - pins.places, axis=-1) * pins.held
        if not (off := misses.max(axis=1) > PIN_TOLERANCE * poses.puppet.hip_height).any():
            break
        some, local, root = poses.pick(off), poses.local.copy(), poses.root.copy()
        depths = _depths(some, floors) - tolerance
        some = corrected(some, *correction(some, depths, Pins(pins.joints, pins.places[off], pins.held[off])))
        local[off], root[off] = some.local, some.root
        poses, is_bent = replace(poses, local=local, root=root), True
    if not is_bent:
        return poses
    return shifted(poses, np.outer(np.maximum(_depths(poses, floors).max(axis=1) - 2 * tolerance, 0), [0, 1, 0]))


def _depths(poses: Pose, floors: list[tuple[Height, Array]]) -> Array:
    """(frame, point): how far each is below the least height that it may have."""
    return np.max([least - point_heights(poses, height) for height, least in floors], axis=0)


_body = lru_cache(maxsize=64)(partial(Body, kinematic=True))

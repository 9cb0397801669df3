"""Blobs that fit a skinned mesh. They give a model its masses, and are what it collides with."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array, Y, length
from puppets.skeleton import Blob, Puppet
from puppets.skin.meshes import Mesh
from puppets.vectors import unit

SAMPLES = 8000  # points on the skin
FEWEST = 8  # of those points make a blob
MOST_SLICES, SLENDER = 4, 1.0  # blobs along one part, each for a slice about this many times as long as it is thick
OVERLAP = 1.9  # how much longer a blob is than its slice, so that it reaches into the next
STRAYS = 1.5  # per cent of a slice's points at each side are left outside its blob
FILLED = 0.75  # of the elliptic cylinder round a slice: the share that is flesh
BACK = ("pelvis", "lumbar", "spine", "chest")


def fit_blobs(puppet: Puppet, mesh: Mesh, colours: Array) -> tuple[list[Blob], list[float]]:
    """Blobs for a puppet that `mesh` is bound to, and densities that make up for their overlap."""
    points, owners, tints = _samples(mesh, colours, len(puppet.joints))
    # The trunk is sliced as one, as artists share its skin out among its bones in any way.
    back = [joint for joint, name in enumerate(puppet.names) if name in BACK]
    blades = [joint for joint, name in enumerate(puppet.names) if name.endswith(("scapula", "clavicle"))]
    owners[np.isin(owners, back + blades)] = 0
    blobs, densities = [], []
    for part in np.unique(owners).tolist():
        own = np.flatnonzero(owners == part)
        if len(own) < FEWEST:
            continue
        along = _lengthwise(puppet, part, back[-1], points[own])
        middle, whole, _ = _box(points[own], along)
        least = 1 if part else len(back)
        count = int(np.clip(whole[1] / (SLENDER * whole[::2].mean()) + 0.5, least, max(MOST_SLICES, least)))
        stations = (points[own] - middle) @ along / whole[1]  # from −1 to 1
        slices = np.clip((stations + 1) / 2 * count, 0, count - 1).astype(int)
        for inside in (own[slices == number] for number in range(count)):
            if len(inside) < FEWEST:
                continue
            centre, half, axes = _box(points[inside], along)
            radii = half * [1, OVERLAP, 1]
            if part == 0:
                radii[1] = max(radii[1], half[::2].mean())
            # At the end of a limb, or of a head or tail, a blob stops where the skin does.
            beyond = points[np.isin(owners, puppet.below(part))] @ along
            radii[1] = min(radii[1], max(beyond.max() - centre @ along, half[1]))
            radii = _above_ground(centre, radii, axes)
            joint = part or _nearest(puppet, back, centre, along)
            colour = tuple(np.median(tints[inside], axis=0).tolist())
            blobs.append(Blob(joint, centre - puppet.places[joint], radii, axes, colour))
            densities.append(FILLED * 1.5 * float(half.prod() / radii.prod()))  # a cylinder holds 1.5 ellipsoids
    return blobs, densities


def _nearest(puppet: Puppet, back: list[int], place: Array, along: Array) -> int:
    """The last joint of the back that lies short of `place`."""
    return max((joint for joint in back if (place - puppet.places[joint]) @ along > 0), default=0)


def _above_ground(centre: Array, radii: Array, axes: Array) -> Array:
    """`radii`, with the more upright ones shortened until the blob does not reach under the ground."""
    for shortening in (axes[Y] ** 2, 1):
        radii = radii * np.clip(centre[Y] / length(axes[Y] * radii), 0.1, 1) ** shortening
    return radii


def _samples(mesh: Mesh, colours: Array, joints: int) -> tuple[Array, Array, Array]:
    """Points spread evenly over the skin, the joint that has most say over each, and their colours."""
    a, b, c = mesh.vertices[mesh.triangles.T]
    areas = length(np.cross(b - a, c - a)).cumsum()
    corners = mesh.triangles[np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])]
    mix = np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES)[..., None]
    say = np.zeros((SAMPLES, joints))
    np.add.at(say, (np.arange(SAMPLES)[:, None, None], mesh.joints[corners]), mix * mesh.weights[corners])
    return (mix * mesh.vertices[corners]).sum(axis=1), say.argmax(axis=1), (mix * colours[corners]).sum(axis=1)


def _lengthwise(puppet: Puppet, joint: int, chest: int, points: Array) -> Array:
    """The way that a part runs: to the chest, or along its bone; or that in which its `points` spread most."""
    ends = [chest] if joint == 0 else np.flatnonzero(puppet.parents == joint)[:1]
    way = unit(puppet.places[ends].sum(axis=0) - len(ends) * puppet.places[joint])
    is_foot = joint in [each for leg in puppet.legs for each in (leg.chain[-1], leg.ball)]
    if way.any() and not is_foot:
        return way
    widest = np.linalg.eigh(np.cov(points.T))[1][:, -1]
    return widest if widest @ (points.mean(axis=0) - puppet.places[joint]) > 0 else -widest


def _box(points: Array, along: Array) -> tuple[Array, Array, Array]:
    """The centre, half sizes and axes (as columns) of a box round `points` whose Y is `along`."""
    across = np.eye(3) - np.outer(along, along)
    wide = np.linalg.eigh(across @ np.cov(points.T) @ across)[1][:, -1]
    axes = np.column_stack([wide, along, np.cross(wide, along)])
    low, high = np.percentile(points @ axes, [STRAYS, 100 - STRAYS], axis=0)
    return axes @ (low + high) / 2, np.maximum((high - low) / 2, 0.02 * (high - low).max()), axes

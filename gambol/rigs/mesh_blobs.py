"""Blobs that fit a skinned mesh. They give a model its masses, and are what it collides with."""

from __future__ import annotations

import numpy as np

from puppets.rotations import Array, Y, length
from puppets.skeleton import Blob, Puppet
from puppets.skin.meshes import Mesh
from puppets.vectors import unit

SAMPLES = 8000  # points on the skin
FEWEST = 8  # of those points make a blob
MOST_SLICES, SLENDER = 3, 1.3  # blobs along one bone, each about this many times as long as it is thick
OVERLAP = 1.5  # how much longer a blob is than its slice, so that it reaches into the next
STRAYS = 3  # per cent of a slice's points at each side are left outside its blob
FILLED = 0.85  # of the elliptic cylinder round a slice: the share that is flesh


def fit_blobs(puppet: Puppet, mesh: Mesh, colours: Array) -> tuple[list[Blob], list[float]]:
    """Blobs for a puppet that `mesh` is bound to, and densities that make up for their overlap."""
    points, owners, tints = _samples(mesh, colours, len(puppet.joints))
    blobs, densities = [], []
    for joint in np.unique(owners).tolist():
        own = np.flatnonzero(owners == joint)
        if len(own) < FEWEST:
            continue
        along = _bone_way(puppet, joint, points[own])
        whole = _box(points[own], along)[1]
        count = int(np.clip(whole[1] / (SLENDER * whole[::2].mean()) + 0.5, 1, min(MOST_SLICES, len(own) // FEWEST)))
        for part in np.array_split(own[np.argsort(points[own] @ along)], count):
            centre, half, axes = _box(points[part], along)
            radii = half * [1, OVERLAP if count > 1 or puppet.parents[joint] >= 0 else 1.2, 1]
            radii[1] = max(radii[1], 0.8 * half[::2].min())
            radii = radii * np.clip(centre[Y] / length(axes[Y] * radii), 0.1, 1)  # none reaches under the ground
            colour = tuple(np.median(tints[part], axis=0).tolist())
            blobs.append(Blob(joint, centre - puppet.places[joint], radii, axes, colour))
            densities.append(FILLED * 1.5 * float(half.prod() / radii.prod()))  # a cylinder holds 1.5 ellipsoids
    return blobs, densities


def _samples(mesh: Mesh, colours: Array, joints: int) -> tuple[Array, Array, Array]:
    """Points spread evenly over the skin, the joint that has most say over each, and their colours."""
    a, b, c = mesh.vertices[mesh.triangles.T]
    areas = length(np.cross(b - a, c - a)).cumsum()
    corners = mesh.triangles[np.searchsorted(areas, (np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])]
    mix = np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES)[..., None]
    say = np.zeros((SAMPLES, joints))
    np.add.at(say, (np.arange(SAMPLES)[:, None, None], mesh.joints[corners]), mix * mesh.weights[corners])
    return (mix * mesh.vertices[corners]).sum(axis=1), say.argmax(axis=1), (mix * colours[corners]).sum(axis=1)


def _bone_way(puppet: Puppet, joint: int, points: Array) -> Array:
    """Towards the joint's first child, which carries its line on; with none, towards its flesh."""
    children = np.flatnonzero(puppet.parents == joint)
    way = unit((puppet.places[children[0]] if len(children) else points.mean(axis=0)) - puppet.places[joint])
    return way if way.any() else np.eye(3)[Y]


def _box(points: Array, along: Array) -> tuple[Array, Array, Array]:
    """The centre, half sizes and axes (as columns) of a box round `points` whose Y is `along`."""
    across = np.eye(3) - np.outer(along, along)
    wide = np.linalg.eigh(across @ np.cov(points.T) @ across)[1][:, -1]
    axes = np.column_stack([wide, along, np.cross(wide, along)])
    low, high = np.percentile(points @ axes, [STRAYS, 100 - STRAYS], axis=0)
    return axes @ (low + high) / 2, np.maximum((high - low) / 2, 0.02 * (high - low).max()), axes

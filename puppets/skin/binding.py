"""How much each joint carries each vertex."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from puppets.rotations import Array
from puppets.skeleton import Puppet
from puppets.skin.meshes import edges_of
from puppets.skin.parts import TRUNK, Part, distances, limbs

INFLUENCES = 4
SPREAD = 0.4  # how far a joint's hold spreads over the skin, against the thickness of the flesh there


def bind(puppet: Puppet, parts: list[Part], vertices: Array, triangles: Array) -> tuple[Array, Array]:
    """Joints and weights (vertex, 4).

    A vertex starts with the joint of its nearest blob. That hold then spreads like heat along the skin, never
    through the air, so that thick flesh bends in a wide arc and a thin leg at its joint.
    """
    gaps, radii = distances(parts, vertices), np.array([part.radii.min() for part in parts])
    nearest = gaps.argmin(axis=1)
    owners = np.array([part.joint for part in parts])[nearest]
    # Thick flesh just under a thin blob counts too, so that a mane bends as widely as its neck.
    joined = np.array([[b.limb == a.limb or (b.limb == TRUNK and not a.free) for b in parts] for a in parts])
    spread = SPREAD * ((radii - (gaps - gaps.min(axis=1, keepdims=True)) / 2) * joined[nearest]).max(axis=1)
    stiffness, areas = _laplacian(vertices, triangles)
    hold = areas / spread**2
    sources = np.zeros((len(vertices), len(puppet.joints)))
    sources[np.arange(len(vertices)), owners] = hold
    weights = splu((stiffness + sparse.diags(hold)).tocsc()).solve(sources)
    return _heaviest(_one_limb(weights, owners, limbs(puppet)[0]))


def _laplacian(vertices: Array, triangles: Array) -> tuple[sparse.csr_matrix, Array]:
    """The cotangent Laplacian, with no negative conductance, and the area around each vertex."""
    corners = vertices[triangles]
    across = np.roll(corners, 1, axis=1)  # the corner that faces the edge leaving each corner
    a, b = corners - across, np.roll(corners, -1, axis=1) - across
    twice_area = np.linalg.norm(np.cross(a[:, 0], b[:, 0]), axis=1)
    twice_area = np.maximum(twice_area, 1e-6 * twice_area.mean())
    edges, sides = edges_of(triangles)
    conductance = np.bincount(sides.ravel(), ((a * b).sum(axis=-1) / twice_area[:, None] / 2).ravel())
    links = sparse.csr_matrix((np.maximum(conductance, 1e-3), edges.T), shape=(len(vertices),) * 2)
    return sparse.csgraph.laplacian(links + links.T), np.bincount(triangles.ravel(), np.repeat(twice_area / 6, 3))


def _one_limb(weights: Array, owners: Array, limb_of: Array) -> Array:
    """Leave each vertex one limb at most, whose hold fades to nothing where another limb's is as strong."""
    totals = weights @ (limb_of[:, None] == np.arange(len(limb_of)))
    totals[:, TRUNK] = 0
    rival = np.sort(np.pad(totals, ((0, 0), (1, 0))), axis=1)[:, -2:-1]
    kept = np.maximum(totals - rival, 0) / np.maximum(totals, 1e-30)
    kept[:, TRUNK] = 1
    weights = weights * kept[:, limb_of]
    weights[np.arange(len(owners)), owners] += weights.sum(axis=1) < 1e-9
    return weights


def _heaviest(weights: Array) -> tuple[Array, Array]:
    """The four heaviest, each less the fifth, so that no crease shows where one joint takes another's place."""
    weights = np.pad(weights / weights.sum(axis=1, keepdims=True), ((0, 0), (0, INFLUENCES)))
    order = np.argsort(-weights, axis=1, kind="stable")[:, : INFLUENCES + 1]
    top = np.take_along_axis(weights, order, axis=1)
    top = np.maximum(top[:, :-1] - np.maximum(top[:, -1:], 0.004), 0)
    top[:, 0] += 1e-9
    return np.where(top > 0, order[:, :-1], 0), top / top.sum(axis=1, keepdims=True)

"""Obstacles as one mesh, and their shadows as another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from gaits.terrain import Ground
from gambol.model.obstacles import Shape
from gambol.scene.props import Props
from gambol.screens.gl.shadows import TO_SUN
from puppets.skin import meshes
from puppets.skin.meshes import Mesh


def solid(props: Props) -> Mesh:
    """Each obstacle is bound to a joint of its own, so that it can be drawn alone."""
    return meshes.join([_mesh(shape, owner) for shape, owner in zip(props.shapes, props.owners.tolist(), strict=True)])


def shadow(mesh: Mesh, ground: Ground) -> Mesh:
    """`mesh`, laid on the ground along the sun's rays."""
    ray, points = TO_SUN[2] / -TO_SUN[2, 1], mesh.vertices
    for _ in range(3):
        points = points + ray * np.maximum(points[:, 1] - ground.height(points[:, 0], points[:, 2]), 0)[:, None]
    points[:, 1] = ground.height(points[:, 0], points[:, 2])
    return replace(mesh, vertices=points)


def _mesh(shape: Shape, joint: int) -> Mesh:
    if shape.kind != "cylinder":
        return meshes.ellipsoid(shape.middle, shape.halves, 2, joint, shape.colour)
    # Along Z, from -1 to 1. Each rim is there twice, for its two normals.
    columns = int(min(6 + 12 * np.linalg.norm(shape.halves[:, 0]), 32))
    normals, triangles = meshes.globe(np.radians([0, 0, 90, 90, 180, 180]), columns)
    points = meshes.globe(np.radians([0, 90, 90, 90, 90, 180]), columns)[0]
    points[:, 2] = np.repeat([1, -1], 3 * columns)
    vertices = shape.middle + points @ shape.halves.T
    return meshes.rigid(vertices, normals @ np.linalg.inv(shape.halves), triangles, joint, shape.colour)

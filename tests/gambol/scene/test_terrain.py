"""The ground's mesh is made from heights alone."""

from dataclasses import dataclass

import numpy as np
import pytest

from gaits.terrain import FLAT, Hills, Slope, Steps
from gambol.scene import terrain
from gambol.screens.gl import scenery
from gambol.screens.page import room


@dataclass(frozen=True)
class Kerbs:
    """Nothing but heights: kerbs 3 m apart at an angle, on a slope that falls against them."""

    degrees: float

    def height(self, x, z):
        along = x * np.sin(np.radians(self.degrees)) + z * np.cos(np.radians(self.degrees))
        return 0.15 * np.floor(along / 3 + 0.37) - 0.04 * along


class Dais:
    def height(self, x, z):
        return 0.3 * (np.hypot(x - 1, z) < 4.1)


def areas(mesh):
    a, b, c = mesh.vertices[mesh.triangles].swapaxes(0, 1)
    return np.cross(b - a, c - a) / 2


def drawn_heights(mesh, points):
    """Of the one triangle that lies over each point (x, z)."""
    corners = mesh.vertices[mesh.triangles[areas(mesh)[:, 1] > 1e-9]]
    inverses = np.linalg.inv((corners[:, 1:] - corners[:, :1])[..., ::2])
    for point in points:
        shares = np.einsum("ti,tij->tj", point - corners[:, 0, ::2], inverses)
        shares = np.column_stack([1 - shares.sum(axis=1), shares])
        (inside,) = np.flatnonzero((shares > 0).all(axis=1))
        yield shares[inside] @ corners[inside, :, 1]


@pytest.mark.parametrize("rings", [room.RINGS, scenery.RINGS], ids=["page", "window"])
@pytest.mark.parametrize("ground", [FLAT, Slope(20), Hills(), Steps(), *map(Kerbs, (0, 17, 45, 90, 200))], ids=str)
def test_the_mesh_is_the_ground_near_its_middle(ground, rings):
    for middle in ([0, 0], [-776, 61236]):
        points = np.random.default_rng(1).uniform(-10, 10, (40, 2)) + middle
        drawn = list(drawn_heights(terrain.mesh(ground, *middle, rings), points))
        assert drawn == pytest.approx(ground.height(*points.T), abs=0.008)


def test_edges_stay_crisp_where_they_are_closer_together_than_the_grid_lines():
    points, ground = np.random.default_rng(2).uniform(-40, 40, (60, 2)), Kerbs(33)
    drawn = list(drawn_heights(terrain.mesh(ground, 0, 0, scenery.RINGS), points))
    assert drawn == pytest.approx(ground.height(*points.T), abs=0.008)


def test_a_curved_edge_is_an_upright_face_that_looks_outwards():
    mesh = terrain.mesh(Dais(), 0, 0, scenery.RINGS)
    faces = areas(mesh)
    upright = np.abs(faces[:, 1]) < 0.01 * np.linalg.norm(faces, axis=1)
    assert np.linalg.norm(faces[upright], axis=1).sum() == pytest.approx(2 * np.pi * 4.1 * 0.3, rel=0.01)
    assert not faces[~upright][:, ::2].any()
    corners = mesh.triangles[upright, 0]
    outwards = (mesh.vertices[corners] - [1, 0, 0]) * [1, 0, 1] / 4.1
    assert (mesh.normals[corners] * outwards).sum(axis=1).min() > 0.95


def test_steps_are_crisp_to_the_horizon_and_cheap():
    mesh = terrain.mesh(Steps(), 0, 0, scenery.RINGS)
    slant = np.abs(areas(mesh)[:, 1]) / np.linalg.norm(areas(mesh), axis=1)
    assert mesh.has_edges and ((slant < 0.01) | (slant > 0.9999)).all() and len(slant) < 3000


@pytest.mark.parametrize("ground", [FLAT, Slope(-11)])
def test_a_plane_is_two_triangles(ground):
    mesh = terrain.mesh(ground, 40, -8, scenery.RINGS)
    assert len(mesh.triangles) == 2 and not mesh.has_edges


def test_beside_an_edge_the_slope_is_that_of_the_tread():
    _, east, north = terrain.tangent(Steps(), np.zeros(2), np.array([0.797, 0.803]))
    assert not east.any() and not north.any()

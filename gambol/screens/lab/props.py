"""What the lab draws into the scene after its figure: the treadmill, and ghosts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import moderngl
import numpy as np

from gambol.screens.gl.context import UNITS, bind, program, put
from puppets import Pose, Puppet
from puppets.rotations import Array, apply
from puppets.skin import meshes, skin

SHADERS = Path(__file__).parent / "shaders"
Tint = tuple[float, float, float, float]


class Treadmill:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        half = np.linspace(0, np.pi, 13)
        angles, rollers = np.r_[half, half + np.pi], np.repeat([1, -1], len(half))
        # From the middle line of one side plate, over the belt, to that of the other.
        rings = (1, 0), (1, 1), (-1, 1), (-1, 0)
        corners = [np.column_stack([x + 0 * angles, r * np.cos(angles), r * np.sin(angles), rollers]) for x, r in rings]
        order = context.buffer(meshes.lattice(len(rings), len(angles), closed=True).astype("u4"))
        layout = context.buffer(np.array(corners, "f4")), "4f", "corner"
        self._array = bind(program(context, str(SHADERS / "treadmill"), "FAST"), layout, triangles=order)

    def draw(self, low: Array, high: Array, radius: float, run: float, origin: Array) -> None:
        """Its flat top runs from the corner `low` to `high`. It leaves no depths, so ghosts show in front of it."""
        middle, half, pitch = (low + high) / 2, (high - low) / 2, 4 * radius
        middle[1], half[1] = -radius, radius
        put(self._array.program, middle=tuple(middle - origin), size=tuple(half), pitch=pitch)
        put(self._array.program, run=(run + middle[2]) % pitch)
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._context.fbo.depth_mask = False
        self._array.render()
        self._context.fbo.depth_mask = True


class Ghosts:
    def __init__(self, context: moderngl.Context, puppet: Puppet) -> None:
        self._context, mesh = context, skin(puppet)
        vertices = context.buffer(
            np.ascontiguousarray(np.column_stack([mesh.vertices, mesh.joints, mesh.weights]), "f4")
        )
        order = context.buffer(np.ascontiguousarray(meshes.neighbourly(mesh), "u4"))
        layout = vertices, "3f 4f 4f", "place joints weights"
        self._array = bind(program(context, str(SHADERS / "ghost")), layout, triangles=order)
        self._bones = context.texture((3, len(puppet.joints)), 4, dtype="f4")
        self._bones.filter = moderngl.NEAREST, moderngl.NEAREST

    def draw(self, ghosts: Sequence[tuple[Pose, Tint]], origin: Array) -> None:
        """Later ones lie over earlier ones."""
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        for number, (pose, tint) in enumerate(ghosts):
            shifts = pose.positions - origin - apply(pose.rotations, pose.puppet.places)
            self._bones.write(np.ascontiguousarray(np.concatenate([pose.rotations, shifts[..., None]], axis=-1), "f4"))
            self._bones.use(UNITS["bones"])
            put(self._array.program, tint=tint, depth=0.99998 - 2e-5 * number)
            self._array.render()

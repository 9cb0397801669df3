"""The treadmill that the lab's puppet walks on."""

from __future__ import annotations

import moderngl
import numpy as np

from gambol.screens.gl.context import bind, program, put
from puppets.rotations import Array
from puppets.skin import meshes


class Treadmill:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        half = np.linspace(0, np.pi, 13)
        angles, rollers = np.r_[half, half + np.pi], np.repeat([1, -1], len(half))
        # From the middle line of one side plate, over the belt, to that of the other.
        rings = (1, 0), (1, 1), (-1, 1), (-1, 0)
        corners = [np.column_stack([x + 0 * angles, r * np.cos(angles), r * np.sin(angles), rollers]) for x, r in rings]
        order = meshes.lattice(len(rings), len(angles), closed=True)
        layout = context.buffer(np.array(corners, "f4")), "4f", "corner"
        self._array = bind(program(context, "treadmill", "FAST"), layout, triangles=order)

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

"""Drawing the sky, the ground and what lies on it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import moderngl
import numpy as np

from gaits.terrain import Ground
from gambol.model.feet import OVALS
from gambol.model.side_by_side import MAX_LANES
from gambol.scene import terrain
from gambol.scene.draw_list import DrawList
from gambol.scene.panes import Pane
from gambol.screens.gl.context import CORNERS, UNITS, bind, program, put, refill
from puppets.rotations import Array
from puppets.vectors import unit

REACH = 160.0  # metres of ground on each side of the camera, unless that is far from its subject
SNAP = 4.0  # metres by which the middle of the ground's mesh moves at a time
RINGS = ((0.5, 7), (1, 14), (2, 30), (4, 72), (8, REACH + 8))
CLIP_PLANES = range(0x3000, 0x3004)  # GL_CLIP_DISTANCE0 and on


def noise(seed: int, shape: tuple[int, int], waves: tuple[float, float], power: float) -> Array:
    """Noise of unit spread that tiles. Its spectrum falls by `power` beyond so many `waves` down and across."""
    down, across = np.fft.fftfreq(shape[0])[:, None] * shape[0], np.fft.rfftfreq(shape[1]) * shape[1]
    spectrum = np.fft.rfft2(np.random.default_rng(seed).normal(size=shape))
    spectrum *= (1 + (down / waves[0]) ** 2 + (across / waves[1]) ** 2) ** (-power / 2)
    spectrum[0, 0] = 0
    field = np.fft.irfft2(spectrum, shape)
    return field / field.std()


def _panorama() -> Array:
    """(128, 1024, 4): the sines of two skylines' heights, and cloud up to 30° above the horizon."""
    up = np.linspace(0, 1, 128)[:, None]
    picture = np.zeros((128, 1024, 4), "f2")
    picture[..., 0] = 0.043 + 0.013 * noise(3, (1, 1024), (1, 14), 1.9)
    picture[..., 1] = 0.022 + 0.007 * noise(8, (1, 1024), (1, 18), 2.2)
    cloud = np.clip((noise(5, (128, 1024), (7, 18), 2.6) - 0.55) / 1.3, 0, 1)
    picture[..., 2] = cloud * (2 - cloud) * np.clip(up / 0.2, 0, 1) * np.clip((1 - up) / 0.4, 0, 1) * 0.9
    return picture


@dataclass(frozen=True, eq=False)
class GroundPatch:
    """The ground round one camera, ready to draw."""

    lit: moderngl.VertexArray
    shaded: moderngl.VertexArray
    middle: Array  # (3,) in the world; its vertices count from here
    up: tuple[float, ...]  # the ground's normal, taken over a long way
    has_edges: bool


class Scenery:
    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context = context
        corners = context.buffer(CORNERS), "2f", "corner"
        self._sky = bind(program(context, "sky"), corners)
        self._ridges = context.texture((1024, 128), 4, _panorama(), dtype="f2")
        self._ridges.repeat_y = False

        grain = np.clip(128 + 22 * noise(1, (256, 256), (30, 30), 1.2), 0, 255).astype("u1")
        self._grain = context.texture((256, 256), 1, grain)
        self._grain.build_mipmaps()
        if "FAST" in defines:
            self._grain.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
        self._programs = program(context, "ground", *defines), program(context, "ground", "SHADED", *defines)
        self._patches = lru_cache(maxsize=2 * MAX_LANES)(self._upload)
        self.has_edges = False

        self._marks, self._mark_count = context.buffer(reserve=172, dynamic=True), 0
        self._mark = bind(
            program(context, "mark"),
            corners,
            (self._marks, "3f 3f 3f 4f 12f 12f 6f/i", "middle across along colour ovals more_ovals ratios"),
        )

    def lay(self, items: DrawList, origin: Array, reach: float) -> None:
        """Make ready to draw the ground out to `reach` metres from `origin`."""
        ground, look, scale = items.ground, items.look, 2.0 ** max(np.ceil(np.log2(reach / REACH)), 0)
        x, z = np.round(origin[[0, 2]] / (SNAP * scale)) * SNAP * scale
        self._patch = patch = self._patches(ground, x, z, scale)
        self.has_edges = patch.has_edges
        put(self._sky.program, ground_up=patch.up)
        pattern = (*(origin[[0, 2]] / look.period % 1), 1 / look.period)
        for each in self._programs:
            put(each, shift=tuple(patch.middle - origin), marks=pattern, rough=look.grain, paved=items.paved)

        marks = items.marks
        ovals = marks.ovals[..., :4].reshape(-1, 4 * OVALS), marks.ovals[..., 4]
        laid = np.column_stack([marks.middles - origin, marks.across, marks.along, marks.colours, *ovals])
        refill(self._marks, laid.astype("f4", order="C"))
        self._mark_count = len(laid)

    def draw_ground(self) -> None:
        """In full sun."""
        self._grain.use(UNITS["grain"])
        self._context.enable_only(moderngl.DEPTH_TEST)
        self._patch.lit.render()

    def draw_sky(self, pane: Pane) -> None:
        self._ridges.use(UNITS["ridges"])
        self._context.enable_only(moderngl.DEPTH_TEST)
        to_ray = np.array([pane.axes[0] * pane.half[0], pane.axes[1] * pane.half[1], pane.middle - pane.eye])
        put(self._sky.program, to_ray=tuple(to_ray.flat))
        self._sky.render(moderngl.TRIANGLE_STRIP)

    def draw_marks(self, tiles: int) -> None:
        """The shadows of so many tiles, and the prints. After the figures, so that no time goes on what they hide."""
        target = self._context.fbo
        target.depth_mask = False
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        self._shade(tiles)
        if self._mark_count:
            self._mark.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=self._mark_count)
        target.depth_mask = True

    def _upload(self, ground: Ground, x: float, z: float, scale: float) -> GroundPatch:
        mesh = terrain.mesh(ground, x, z, tuple((gap * scale, out * scale) for gap, out in RINGS))
        middle, far = np.array([x, float(ground.height(x, z)), z]), np.array([-1e5, 1e5])
        vertices = np.column_stack([mesh.vertices - middle, mesh.normals]).astype("f4", order="C")
        layout = self._context.buffer(vertices), "3f 3f", "place normal"
        lit, shaded = (bind(each, layout, triangles=mesh.triangles) for each in self._programs)
        rise = np.diff(ground.ramp(far, 0.0))[0] / 2e5, np.diff(ground.ramp(0.0, far))[0] / 2e5
        return GroundPatch(lit, shaded, middle, tuple(unit(np.array([-rise[0], 1, -rise[1]]))), mesh.has_edges)

    def _shade(self, tiles: int) -> None:
        """Where tiles overlap, the darker wins."""
        self._context.blend_equation = moderngl.MIN, moderngl.MIN
        for plane in CLIP_PLANES:
            self._context.enable_direct(plane)
        for tile in range(tiles):
            put(self._patch.shaded.program, tile=tile)
            self._patch.shaded.render()
        for plane in CLIP_PLANES:
            self._context.disable_direct(plane)
        self._context.blend_equation = moderngl.FUNC_ADD, moderngl.FUNC_ADD

"""Drawing crowds and props. Members out of sight are left out; the rest take one call for each level of detail."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

import moderngl
import numpy as np

from gaits.terrain import Ground
from gambol.model.side_by_side import MAX_LANES
from gambol.scene import terrain
from gambol.scene.colours import leg_paint, palette_slots
from gambol.scene.draw_list import CrowdItem, DrawList, body_mesh
from gambol.scene.panes import Pane
from gambol.scene.props import Props
from gambol.screens.gl import detail, props
from gambol.screens.gl.context import bind, program, put
from gambol.screens.gl.materials import UploadedMaterial, by_material
from gambol.screens.gl.skinning import BoneTable, vertices
from puppets import Puppet
from puppets.bounds import bounds
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skin import meshes

HEAD = 6  # texels of a row of shaders/herd.glsl before its joints
BUDGET = {True: 45_000, False: 1_500_000}  # triangles beyond the simplest meshes, by whether a CPU must keep up
INFLUENCES = (4, 2, 2, 1, 1)  # joints that move a vertex, at each level
SHADOWS = (1, 2, 3, 4, 4)  # the level whose mesh casts the shadow
LEAST_SHADOW = 9  # pixels that a member must measure to have one
EARTH = {False: (0.18, 0.3, 0.08), True: (0.37, 0.345, 0.31)}  # of shaders/ground.glsl, by whether it is paved


Parts = list[tuple[UploadedMaterial, moderngl.VertexArray]]  # of a mesh: one for each material


@dataclass(frozen=True)
class Batch:
    """Rows of a table that share a mesh."""

    table: BoneTable
    first: int
    count: int
    parts: Parts
    opacity: float = 1.0


class Herds:
    """For each pane `draw`; then, after the ground, `draw_shadows` and `draw_faded`."""

    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context, self._budget = context, BUDGET["FAST" in defines]
        self._detail_bias = 1 if "FAST" in defines else 2.5  # a graphics card, or a film, can afford finer meshes
        self._program = lru_cache(None)(lambda *more: program(context, "herd", *defines, *more))
        self._level = lru_cache(maxsize=512)(self._upload_level)
        self._props = lru_cache(maxsize=MAX_LANES)(self._upload_props)
        self._tables: dict[str, BoneTable] = defaultdict(lambda: BoneTable(context))
        self._shadows: list[Batch] = []
        self._faded: list[Batch] = []

    def draw(self, items: DrawList, origin: Array, pane: Pane) -> None:
        self._items, self._origin, self._shadows, self._faded = items, origin, [], []
        members = sum(len(crowd.herd) for crowd in items.crowds)
        for crowd in items.crowds:
            self._render(self._batches(crowd, pane, self._budget * len(crowd.herd) / members))
        if items.props.shapes:
            self._render([self._obstacles()])

    def draw_shadows(self) -> None:
        """Where shadows overlap, the darker wins."""
        context = self._context
        if not self._shadows:
            return
        context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        context.blend_equation, context.fbo.depth_mask = (moderngl.MIN, moderngl.MIN), False
        self._render(self._shadows)
        context.blend_equation, context.fbo.depth_mask = (moderngl.FUNC_ADD, moderngl.FUNC_ADD), True

    def draw_faded(self) -> None:
        """Draw the trees that are in the way, so that what is behind them shows through."""
        if self._faded:
            self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
            self._render([replace(each, opacity=0) for each in self._faded])  # depths first, so only the front shows
            self._context.depth_func = "<="
            self._render(self._faded)
            self._context.depth_func = "<"

    def _render(self, batches: list[Batch]) -> None:
        earth, by_side = EARTH[self._items.paved], 0.9 * self._items.look.sides
        for batch in batches:
            batch.table.use()
            for paint, array in batch.parts:
                put(array.program, first_row=batch.first, by_side=by_side, earth=earth, opacity=batch.opacity)
                paint.render(array, instances=batch.count)

    def _obstacles(self) -> Batch:
        """Rows for the shadows, for what is solid, and for each faded tree. What a row leaves out has no size in it."""
        solid, flat = self._props(self._items.props, self._items.ground)
        opacities, table = self._items.opacities, self._tables[""]
        faded = np.flatnonzero(opacities < 1)
        shown = np.vstack([opacities > 0, opacities == 1, np.arange(len(opacities)) == faded[:, None]])
        frames = shown[..., None, None] * np.column_stack([np.eye(3), -self._origin])
        table.write(np.pad(frames.reshape(len(shown), -1, 4), ((0, 0), (HEAD, 0), (0, 0))))
        self._shadows.append(Batch(table, 0, 1, flat))
        self._faded = [Batch(table, row, 1, solid, float(opacities[tree])) for row, tree in enumerate(faded, 2)]
        return Batch(table, 1, 1, solid)

    def _batches(self, crowd: CrowdItem, pane: Pane, budget: float) -> list[Batch]:
        herd, puppet, looks = crowd.herd, crowd.herd.puppet, crowd.herd.looks
        # All levels are made at once, or the show would stall when one is first needed.
        skins = [self._level(puppet, looks.replaced, "skin", level) for level in range(len(SHADOWS))]
        low, high = bounds(puppet)
        ahead = herd.pose.local[:, 0] @ ((low + high) / 2 - [0, puppet.places[0, 1], 0])
        middles, radii = herd.pose.root + ahead * looks.sizes[:, None], np.max(high - low) / 2 * looks.sizes
        rows, pixels = detail.in_view(pane, middles, radii)
        rows, pixels = rows[crowd.shown[rows]], pixels[crowd.shown[rows]]
        if not len(rows):
            return []
        table, bodies = self._tables[herd.name], []
        table.write(self._rows(crowd, rows))
        finest = len(puppet.model.mesh.triangles) if puppet.model else detail.TRIANGLES[0]
        chosen = detail.levels(pixels * self._detail_bias, budget, finest)
        levels = np.unique(chosen, return_index=True, return_counts=True)
        for level, first, count in np.transpose(levels).tolist():
            blobs = self._items.look.body == "blobs" and level < 3
            seen = self._level(puppet, looks.replaced, "blobs", 0) if blobs else skins[level]
            bodies.append(Batch(table, first, count, seen[0]))
            if casting := int((pixels[first : first + count] > LEAST_SHADOW).sum()):
                self._shadows.append(Batch(table, first, casting, skins[SHADOWS[level]][1]))
        return bodies

    def _rows(self, crowd: CrowdItem, rows: Array) -> Array:
        """(row, texel, 4), as the shader reads them."""
        pose, colours = crowd.herd.pose, crowd.herd.looks.colours
        table = np.zeros((len(rows), HEAD + 3 * len(pose.puppet.joints), 4), "f4")
        x, _, z = pose.root[rows].T
        height, east, north = terrain.tangent(self._items.ground, x, z)
        up, under = np.column_stack([-east, np.ones_like(x), -north]), np.column_stack([x, height, z])
        table[:, 0, :3], table[:, 0, 3] = up, (up * (self._origin - under)).sum(axis=1)
        table[:, 1 : 1 + colours.shape[1], :3] = colours[rows]
        frames = table[:, HEAD:].reshape(len(rows), -1, 3, 4)
        turns = pose.rotations[rows] * crowd.herd.looks.sizes[rows, None, None, None]
        if crowd.headless >= 0:
            turns[np.ix_(rows == crowd.headless, meshes.head_joints(pose.puppet))] *= 1e-3
        frames[..., :3] = turns
        frames[..., 3] = pose.positions[rows] - self._origin - np.einsum("njik,jk->nji", turns, pose.puppet.places)
        return table

    def _upload_level(self, puppet: Puppet, replaced: tuple[Colour, ...], body: str, level: int) -> list[Parts]:
        mesh = _simplified(puppet, level) if level else body_mesh(puppet, body)
        return self._upload(
            mesh, palette_slots(mesh.colours, mesh.coat, replaced), leg_paint(puppet), INFLUENCES[level]
        )

    def _upload_props(self, shapes: Props, ground: Ground) -> tuple[Parts, Parts]:
        mesh = props.solid(shapes)
        solid, flat = (self._upload(each, mesh.coat - 1, None, 1) for each in (mesh, props.shadow(mesh, ground)))
        return solid[0], flat[1]

    def _upload(self, mesh: meshes.Mesh, slots: Array, legs: Array | None, influences: int) -> list[Parts]:
        """To be seen, and to be laid flat."""
        layout, shader = vertices(self._context, mesh, slots, legs, influences), f"INFLUENCES {influences}"
        parts = by_material(self._context, mesh)
        seen = [(paint, bind(self._program(shader, *paint.defines), layout, triangles=own)) for paint, own in parts]
        return [seen, [(paint, bind(self._program(shader, "FLAT"), layout, triangles=own)) for paint, own in parts]]


@lru_cache(maxsize=64)
def _simplified(puppet: Puppet, level: int) -> meshes.Mesh:
    return detail.simplified(body_mesh(puppet, "skin"), detail.TRIANGLES[level])

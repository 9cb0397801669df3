"""Drawing crowds and props. Members out of sight are left out; the rest take one call for each level of detail.

Only the largest members in the picture are posed. The rest are read from their steady strides, on the GPU.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import moderngl
import numpy as np

from gaits.moment import Outline
from gaits.terrain import Ground
from gambol.model.herd_state import HerdState
from gambol.model.side_by_side import MAX_LANES
from gambol.scene import terrain
from gambol.scene.colours import leg_paint, palette_slots
from gambol.scene.draw_list import CrowdItem, DrawList, body_mesh
from gambol.scene.panes import Pane
from gambol.scene.props import Props
from gambol.screens.gl import detail, props
from gambol.screens.gl.context import bind, program, put
from gambol.screens.gl.far_members import StrideAtlas, joint_frames
from gambol.screens.gl.materials import UploadedMaterial, by_material
from gambol.screens.gl.skinning import BoneTable, vertices
from puppets import Puppet
from puppets.bounds import bounds
from puppets.colours import Colour
from puppets.easing import smoothstep
from puppets.rotations import Array, apply
from puppets.skin import meshes

HEAD = 6  # texels of a row of shaders/herd.glsl before its joints
BUDGET = {True: 45_000, False: 1_500_000}  # triangles beyond the simplest meshes, by whether a CPU must keep up
POSED = {True: 100, False: 300}  # members of a herd that are posed, at most, besides those that are actors; likewise
LEAST_POSED = 24  # pixels that a member of a larger herd must measure to be posed
CROSSING = 0.2  # how much larger than the smallest posed member one must be, to owe nothing to its steady stride
INFLUENCES = (4, 2, 2, 1, 1)  # joints that move a vertex, at each level
SHADOWS = (1, 2, 3, 4, 4)  # the level whose mesh casts the shadow
SHRUNK = 1e-3  # the size of a head that the camera is in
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
    atlas: StrideAtlas | None = None  # for members that are not posed


class Herds:
    """For each pane `draw`; then, after the ground, `draw_shadows` and `draw_faded`."""

    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context, self._budget = context, BUDGET["FAST" in defines]
        self._detail_bias = 1 if "FAST" in defines else 2.5  # a graphics card, or a film, can afford finer meshes
        self._posed = POSED["FAST" in defines]
        self._is_watched = context.screen is not None
        self._program = lru_cache(None)(lambda *more: program(context, "herd", *defines, *more))
        self._level = lru_cache(maxsize=512)(self._upload_level)
        self._props = lru_cache(maxsize=MAX_LANES)(self._upload_props)
        self._atlas = lru_cache(maxsize=64)(lambda strides: StrideAtlas(context, strides))
        self._tables: dict[tuple[str, bool], BoneTable] = defaultdict(lambda: BoneTable(context))
        self._shadows: list[Batch] = []
        self._faded: list[Batch] = []

    def draw(self, items: DrawList, origin: Array, pane: Pane, sight: float) -> None:
        """Members more than `sight` metres ahead are lost in the haze, and left out."""
        self._items, self._origin, self._shadows, self._faded = items, origin, [], []
        members = sum(len(crowd.herd) for crowd in items.crowds)
        for crowd in items.crowds:
            self._render(self._batches(crowd, pane, sight, self._budget * len(crowd.herd) / members))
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
            if batch.atlas:
                batch.atlas.use()
            for paint, array in batch.parts:
                put(array.program, first_row=batch.first, by_side=by_side, earth=earth, opacity=batch.opacity)
                paint.render(array, instances=batch.count)

    def _obstacles(self) -> Batch:
        """Rows for the shadows, for what is solid, and for each faded tree. What a row leaves out has no size in it."""
        solid, flat = self._props(self._items.props, self._items.ground)
        opacities, table = self._items.opacities, self._tables["", False]
        faded = np.flatnonzero(opacities < 1)
        shown = np.vstack([opacities > 0, opacities == 1, np.arange(len(opacities)) == faded[:, None]])
        frames = shown[..., None, None] * np.column_stack([np.eye(3), -self._origin])
        table.write(np.pad(frames.reshape(len(shown), -1, 4), ((0, 0), (HEAD, 0), (0, 0))))
        self._shadows.append(Batch(table, 0, 1, flat))
        self._faded = [Batch(table, row, 1, solid, float(opacities[tree])) for row, tree in enumerate(faded, 2)]
        return Batch(table, 1, 1, solid)

    def _batches(self, crowd: CrowdItem, pane: Pane, sight: float, budget: float) -> list[Batch]:
        herd, puppet, looks = crowd.herd, crowd.herd.puppet, crowd.herd.looks
        low, high = bounds(puppet)
        middles, reach = herd.places, np.max(high - low) / 2 * looks.sizes
        if (outline := herd.outline) is not None:
            middles = middles + outline.turn[..., 2] * ((puppet.places[0] + (low + high) / 2)[2] * looks.sizes[:, None])
        rows, pixels = detail.in_view(pane, middles, reach, sight)
        rows, pixels = rows[crowd.shown[rows]], pixels[crowd.shown[rows]]
        finest = len(puppet.model.mesh.triangles) if puppet.model else detail.TRIANGLES[0]
        chosen = detail.levels(pixels * self._detail_bias, budget, finest)

        exact, groups = np.ones(len(rows)), [False]  # how much of each one's pose is its own, and not its stride's
        if outline is not None and len(herd) > self._posed:
            least = max(pixels[self._posed] if len(rows) > self._posed else 0, LEAST_POSED)
            exact, groups = smoothstep((pixels / least - 1) / CROSSING), [False, True]
            for row in (*herd.actors, crowd.headless):
                exact[rows == row] = 1
        bodies = []
        for baked in groups:
            skin = partial(self._level, puppet, looks.replaced, "skin", baked)
            if self._is_watched:  # all levels are made at once, or the show would stall when one is first needed
                for level in range(len(SHADOWS)):
                    skin(level)
            if not len(some := np.flatnonzero((exact == 0) == baked)):
                continue
            table, atlas = self._tables[herd.name, baked], self._atlas(herd.strides) if baked else None
            table.write(self._far_rows(herd, rows[some]) if baked else self._rows(crowd, rows[some], exact[some]))
            counts = np.bincount(chosen[some], minlength=len(SHADOWS))
            for level in np.flatnonzero(counts).tolist():
                first, count = int(counts[:level].sum()), int(counts[level])
                blobs = self._items.look.body == "blobs" and level < 3
                seen = self._level(puppet, looks.replaced, "blobs", baked, 0) if blobs else skin(level)
                bodies.append(Batch(table, first, count, seen[0], atlas=atlas))
                if casting := int((pixels[some[first : first + count]] > LEAST_SHADOW).sum()):
                    self._shadows.append(Batch(table, first, casting, skin(SHADOWS[level])[1], atlas=atlas))
        return bodies

    def _heads(self, herd: HerdState, rows: Array, texels: int) -> Array:
        """(row, texel, 4), as the shader reads them, with room for so many more `texels`."""
        table, colours = np.zeros((len(rows), HEAD + texels, 4), "f4"), herd.looks.colours
        x, z = herd.places[rows, 0], herd.places[rows, 2]
        height, east, north = terrain.tangent(self._items.ground, x, z)
        plane, (origin_x, origin_y, origin_z) = table[:, 0].T, self._origin
        plane[0], plane[1], plane[2] = -east, 1, -north
        plane[3] = origin_y - height - east * (origin_x - x) - north * (origin_z - z)
        table[:, 1 : 1 + colours.shape[1], :3] = colours.take(rows, axis=0)
        return table

    def _rows(self, crowd: CrowdItem, rows: Array, exact: Array) -> Array:
        """For members that are posed. Where `exact` is less than 1, the rest of the pose is the steady stride's."""
        herd, order = crowd.herd, np.argsort(rows)
        table, pose = self._heads(herd, rows, 3 * len(herd.puppet.joints)), herd.posed(rows[order])
        frames = table[:, HEAD:].reshape(len(rows), -1, 3, 4)
        frames[order] = joint_frames(pose, self._origin)
        if herd.outline is not None and len(some := np.flatnonzero(exact < 1)):
            atlas, placing = self._atlas(herd.strides), self._placing(herd, herd.outline, rows[some])[:, None]
            steady = atlas.frames(atlas.find(herd.outline, rows[some], herd.stoop), herd.outline.blend[rows[some]])
            steady = placing[..., :3] @ steady.astype("f4")
            steady[..., 3] += placing[..., 3]
            frames[some] = steady + (frames[some] - steady) * exact[some, None, None, None].astype("f4")
        for row in np.flatnonzero(rows == crowd.headless):  # its head shrinks to its joints
            head = meshes.head_joints(herd.puppet)
            frames[row, head, :, 3] += (1 - SHRUNK) * apply(frames[row, head, :, :3], herd.puppet.places[head])
            frames[row, head, :, :3] *= SHRUNK
        return table

    def _far_rows(self, herd: HerdState, rows: Array) -> Array:
        """For members that are read from their strides."""
        assert herd.outline is not None
        table, atlas = self._heads(herd, rows, 5), self._atlas(herd.strides)
        table[:, HEAD : HEAD + 3] = self._placing(herd, herd.outline, rows)
        table[:, HEAD + 3] = atlas.texels(atlas.find(herd.outline, rows, herd.stoop))
        table[:, HEAD + 4, 0] = herd.outline.blend[rows]
        return table

    def _placing(self, herd: HerdState, outline: Outline, rows: Array) -> Array:
        """(row, 3, 4): from a stride at the origin to where each member is."""
        placing = np.empty((4, 3, len(rows)), "f4")
        placing[:3] = outline.turn.T.take(rows, axis=-1) * herd.looks.sizes[rows].astype("f4")
        placing[3] = herd.floors.T.take(rows, axis=-1) - self._origin[:, None]
        return placing.T

    def _upload_level(
        self, puppet: Puppet, replaced: tuple[Colour, ...], body: str, baked: bool, level: int
    ) -> list[Parts]:
        mesh = _simplified(puppet, level) if level else body_mesh(puppet, body)
        slots = palette_slots(mesh.colours, mesh.coat, replaced)
        return self._upload(mesh, slots, leg_paint(puppet), INFLUENCES[level], *["BAKED"] * baked)

    def _upload_props(self, shapes: Props, ground: Ground) -> tuple[Parts, Parts]:
        mesh = props.solid(shapes)
        solid, flat = (self._upload(each, mesh.coat - 1, None, 1) for each in (mesh, props.shadow(mesh, ground)))
        return solid[0], flat[1]

    def _upload(self, mesh: meshes.Mesh, slots: Array, legs: Array | None, influences: int, *more: str) -> list[Parts]:
        """To be seen, and to be laid flat."""
        layout, shader = vertices(self._context, mesh, slots, legs, influences), (f"INFLUENCES {influences}", *more)
        parts = by_material(self._context, mesh)
        lit = shader if legs is None else (*shader, "FLESH")
        seen = [(paint, bind(self._program(*lit, *paint.defines), layout, triangles=own)) for paint, own in parts]
        return [seen, [(paint, bind(self._program(*shader, "FLAT"), layout, triangles=own)) for paint, own in parts]]


@lru_cache(maxsize=64)
def _simplified(puppet: Puppet, level: int) -> meshes.Mesh:
    return detail.simplified(body_mesh(puppet, "skin"), detail.TRIANGLES[level])

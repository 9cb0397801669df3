"""Drawing herds and obstacles. Members out of sight are left out; the rest take one call for each level of detail."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import moderngl
import numpy as np

from gaits.terrain import Ground
from gambol.model.herd_state import HerdState
from gambol.model.obstacles import Setting
from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene.colours import leg_paint
from gambol.scene.foliage import Foliage
from gambol.scene.look import Look
from gambol.scene.panes import Pane
from gambol.screens.gl import detail, props
from gambol.screens.gl.context import UNITS, bind, program, put
from puppets import Puppet
from puppets.bounds import bounds
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skin import meshes, skin

HEAD = 6  # texels of a row of shaders/herd.glsl before its joints
BUDGET = {True: 45_000, False: 1_500_000}  # triangles beyond the simplest meshes, by whether a CPU must keep up
INFLUENCES = (4, 2, 2, 1, 1)  # joints that move a vertex, at each level
SHADOWS = (1, 2, 3, 4, 4)  # the level whose mesh casts the shadow
LEAST_SHADOW = 9  # pixels that a member must measure to have one
FAINTEST = 0.25  # the opacity of a tree that is in the way
SKELETONS = 12  # the members nearest the middle that are shown as skeletons, when those are asked for
EARTH = {False: (0.18, 0.3, 0.08), True: (0.37, 0.345, 0.31)}  # of shaders/ground.glsl, by whether it is paved


@dataclass(frozen=True)
class Batch:
    """Rows of a table that share a mesh."""

    table: moderngl.Texture
    first: int
    count: int
    array: moderngl.VertexArray
    opacity: float = 1.0


class Herds:
    """For each moment `pose`; then for each pane `draw`, the ground, `shade` and `veil`."""

    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context, self._budget = context, BUDGET["FAST" in defines]
        self._keenness = 1 if "FAST" in defines else 2.5  # a graphics card, or a film, can afford more
        self._program = lru_cache(None)(lambda *more: program(context, "herd", *defines, *more))
        self._level = lru_cache(maxsize=512)(self._upload_level)
        self._props = lru_cache(maxsize=1)(self._upload_props)
        self._tables: dict[str, moderngl.Texture] = {}
        self._shadows: list[Batch] = []
        self._faded: list[Batch] = []

    def pose(self, snapshot: Snapshot, look: Look, origin: Array, middle: Array) -> tuple[ActorState, ...]:
        """Returns the members that are to be drawn as skeletons instead."""
        self._snapshot, self._look, self._origin = snapshot, look, origin
        for herd in snapshot.herds:  # all at once, or the show would stall when a level is first needed
            for level in range(len(SHADOWS) * bool(herd.puppet.blobs)):
                self._level(herd.puppet, herd.looks.replaced, False, level)
        self._bare = {
            herd.name: np.linalg.norm(herd.pose.root - middle, axis=1).argsort()[:SKELETONS]
            for herd in snapshot.herds
            if look.body == "skeleton" or not herd.puppet.blobs
        }
        return tuple(herd.figure(n) for herd in snapshot.herds for n in self._bare.get(herd.name, np.zeros(0)).tolist())

    def draw(self, pane: Pane) -> bool:
        """Returns whether there was anything to draw."""
        snapshot, bodies, self._shadows, self._faded = self._snapshot, list[Batch](), [], []
        for herd in snapshot.herds:
            if herd.puppet.blobs:
                bodies += self._batches(herd, pane, self._budget * len(herd) / sum(map(len, snapshot.herds)))
        if snapshot.setting.obstacles:
            bodies.append(self._obstacles(pane))
        self._render(bodies)
        return bool(bodies)

    def shade(self) -> None:
        """Where shadows overlap, the darker wins."""
        context = self._context
        if not self._shadows:
            return
        context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        context.blend_equation, context.fbo.depth_mask = (moderngl.MIN, moderngl.MIN), False
        self._render(self._shadows)
        context.blend_equation, context.fbo.depth_mask = (moderngl.FUNC_ADD, moderngl.FUNC_ADD), True

    def veil(self) -> None:
        """Draw the trees that are in the way, so that what is behind them shows through."""
        if self._faded:
            self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
            self._render([replace(each, opacity=0) for each in self._faded])  # depths first, so only the front shows
            self._context.depth_func = "<="
            self._render(self._faded)
            self._context.depth_func = "<"

    def _render(self, batches: list[Batch]) -> None:
        earth, by_side = EARTH[self._snapshot.setting.paved], 0.9 * self._look.sides
        for batch in batches:
            batch.table.use(UNITS["bones"])
            put(batch.array.program, first_row=batch.first, by_side=by_side, earth=earth, opacity=batch.opacity)
            batch.array.render(instances=batch.count)

    def _obstacles(self, pane: Pane) -> Batch:
        """Rows for the shadows, for what is solid, and for each faded tree. What a row leaves out has no size in it."""
        solid, flat, foliage = self._props(self._snapshot.setting, self._snapshot.ground)
        opacities = 1 - (1 - FAINTEST) * foliage.in_the_way(pane.eye, pane.middle)
        faded = np.flatnonzero(opacities < 1)
        shown = np.vstack([opacities > 0, opacities == 1, np.arange(len(opacities)) == faded[:, None]])
        frames = shown[..., None, None] * np.column_stack([np.eye(3), -self._origin])
        rows = np.pad(frames.reshape(len(shown), -1, 4), ((0, 0), (HEAD, 0), (0, 0)))
        table = self._write("", rows.astype("f4"))
        self._shadows.append(Batch(table, 0, 1, flat))
        self._faded = [Batch(table, row, 1, solid, float(opacities[tree])) for row, tree in enumerate(faded, 2)]
        return Batch(table, 1, 1, solid)

    def _batches(self, herd: HerdState, pane: Pane, budget: float) -> list[Batch]:
        low, high = bounds(herd.puppet)
        ahead = herd.pose.local[:, 0] @ ((low + high) / 2 - [0, herd.puppet.places[0, 1], 0])
        sizes = herd.looks.sizes
        rows, pixels = detail.in_view(pane, herd.pose.root + ahead * sizes[:, None], np.max(high - low) / 2 * sizes)
        if herd.name in self._bare:
            clothed = ~np.isin(rows, self._bare[herd.name])
            rows, pixels = rows[clothed], pixels[clothed]
        if not len(rows):
            return []
        table, bodies = self._write(herd.name, self._rows(herd, rows)), []
        levels, firsts, counts = np.unique(
            detail.levels(pixels * self._keenness, budget), return_index=True, return_counts=True
        )
        for level, first, count in zip(levels.tolist(), firsts.tolist(), counts.tolist(), strict=True):
            kind = herd.puppet, herd.looks.replaced, self._look.body == "blobs" and level < 3
            bodies.append(Batch(table, first, count, self._level(*kind, 0 if kind[2] else level)[0]))
            if casting := int((pixels[first : first + count] > LEAST_SHADOW).sum()):
                self._shadows.append(Batch(table, first, casting, self._level(*kind[:2], False, SHADOWS[level])[1]))
        return bodies

    def _rows(self, herd: HerdState, rows: Array) -> Array:
        """(row, texel, 4), as the shader reads them."""
        pose, puppet, looks, ground = herd.pose, herd.puppet, herd.looks, self._snapshot.ground
        table = np.zeros((len(rows), HEAD + 3 * len(puppet.joints), 4), "f4")
        x, _, z = pose.root[rows].T
        east, north = ground.gradient(x, z)
        up, under = np.column_stack([-east, np.ones_like(x), -north]), np.column_stack([x, ground.height(x, z), z])
        table[:, 0, :3], table[:, 0, 3] = up, (up * (self._origin - under)).sum(axis=1)
        table[:, 1 : 1 + looks.colours.shape[1], :3] = looks.colours[rows]
        frames = table[:, HEAD:].reshape(len(rows), -1, 3, 4)
        turns = pose.rotations[rows] * looks.sizes[rows, None, None, None]
        if self._look.headless in looks.names:
            turns[np.ix_(rows == looks.names.index(self._look.headless), meshes.head_joints(puppet))] *= 1e-3
        frames[..., :3] = turns
        frames[..., 3] = pose.positions[rows] - self._origin - np.einsum("njik,jk->nji", turns, puppet.places)
        return table

    def _write(self, name: str, rows: Array) -> moderngl.Texture:
        table, (height, width) = self._tables.get(name), rows.shape[:2]
        if table is None or table.width < width or table.height < height:
            table = self._tables[name] = self._context.texture((width, 256 + height // 256 * 256), 4, dtype="f4")
            table.filter = moderngl.NEAREST, moderngl.NEAREST
        table.write(rows, (0, 0, width, height))
        return table

    def _upload_level(
        self, puppet: Puppet, replaced: tuple[Colour, ...], blobs: bool, level: int
    ) -> tuple[moderngl.VertexArray, ...]:
        mesh = meshes.blob_mesh(puppet) if blobs else _skin(puppet, level)
        slots = np.where(mesh.coat > 0.5, 0, -1)
        for slot, colour in enumerate(replaced, 1):
            slots[(np.abs(mesh.colours - colour).max(axis=1) < 1e-3) & (slots < 0)] = slot
        leg = (leg_paint(puppet)[mesh.joints] * mesh.weights[..., None]).sum(axis=1)
        return self._upload(mesh, slots, leg, INFLUENCES[level])

    def _upload_props(
        self, setting: Setting, ground: Ground
    ) -> tuple[moderngl.VertexArray, moderngl.VertexArray, Foliage]:
        mesh = props.solid(setting, ground)
        rest = mesh.coat - 1, 0 * mesh.weights, 1
        flat = self._upload(props.shadow(mesh, ground), *rest)[1]
        return self._upload(mesh, *rest)[0], flat, Foliage(setting, ground)

    def _upload(self, mesh: meshes.Mesh, slots: Array, leg: Array, influences: int) -> tuple[moderngl.VertexArray, ...]:
        """To be seen, and to be laid flat."""
        weights = mesh.weights / mesh.weights[:, :influences].sum(axis=1, keepdims=True)
        columns = [mesh.vertices, mesh.normals, mesh.colours, slots, leg, mesh.joints, weights]
        vertices = self._context.buffer(np.column_stack(columns).astype("f4", order="C"))
        triangles = self._context.buffer(meshes.neighbourly(mesh).astype("u4", order="C"))
        layout = vertices, "3f 3f 4f 4f 4f 4f", "place normal colour leg joints weights"
        kinds = (self._program(f"INFLUENCES {influences}", *more) for more in ((), ("FLAT",)))
        return tuple(bind(each, layout, triangles=triangles) for each in kinds)


@lru_cache(maxsize=64)
def _skin(puppet: Puppet, level: int) -> meshes.Mesh:
    return detail.simplified(_skin(puppet, 0), detail.TRIANGLES[level]) if level else skin(puppet)

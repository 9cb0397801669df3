"""Drawing bodies, ghosts and rods. The GPU bends each mesh to its pose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from gambol.scene.colours import leg_paint
from gambol.scene.draw_list import BodyItem, DrawList, Tint, body_mesh
from gambol.scene.framing import CORNERS
from gambol.scene.panes import Pane
from gambol.screens.gl import skinning, thinning
from gambol.screens.gl.context import bind, program, put, refill
from gambol.screens.gl.materials import UploadedMaterial, by_material
from puppets import Pose, Puppet
from puppets.bounds import size
from puppets.colours import Colour
from puppets.rotations import Array, apply, to_quaternion
from puppets.skin import meshes

SHADOW_CELL = 0.05  # of a puppet's size: the detail that casts a shadow on a CPU
FEW_TRIANGLES = 1000  # so few cast their shadow as they are
ROD = (0, 45, 90, 90, 135, 180), 8  # the latitudes of its rings in degrees, and its sides
ROUGH_ROD = (0, 90, 90, 180), 5  # for its shadow on a CPU
SEEN, CAST, GHOST = range(3)  # the ways in which a mesh is drawn


@dataclass(frozen=True)
class Uploaded:
    """Those triangles of a mesh that share a material."""

    paint: UploadedMaterial
    arrays: list[moderngl.VertexArray]  # for each way of drawing it
    below_head: int  # how many of its corners come before those of the head
    triangles: Array
    vertices: tuple[moderngl.Buffer, str, str]
    thinned: dict[float, moderngl.VertexArray] = field(default_factory=dict)  # by the size of the cells


def bone_row(pose: Pose, coat: Colour | Tint, origin: Array) -> Array:
    """(1 + 2 joints, 4): the coat, then the dual quaternion that takes each joint from rest to its pose."""
    real = to_quaternion(pose.rotations)
    x, y, z = (pose.positions - origin - apply(pose.rotations, pose.puppet.places)).T / 2
    i, j, k, w = real.T
    row = np.ones((1 + 2 * len(real), 4), np.float32)
    row[0, : len(coat)], row[1::2] = coat, real
    row[2::2].T[:] = w * x + y * k - z * j, w * y + z * i - x * k, w * z + x * j - y * i, -x * i - y * j - z * k
    return row


def _is_head(mesh: meshes.Mesh, puppet: Puppet) -> Array:
    return mesh.share(meshes.head_joints(puppet)) > 0.3


@lru_cache(maxsize=128)
def _boxes_at_rest(mesh: meshes.Mesh, puppet: Puppet) -> tuple[Array, Array]:
    """The joints that carry `mesh`, and the corners (joint, 8, 3), from each, of a box round its triangles."""
    carriers, boxes = mesh.joints[mesh.triangles, 0], []
    joints = np.unique(carriers)
    for joint in joints:
        points = mesh.vertices[mesh.triangles[(carriers == joint).any(axis=1)].ravel()] - puppet.places[joint]
        boxes.append(points.min(axis=0) + CORNERS * np.ptp(points, axis=0))
    return joints, np.reshape(boxes, (-1, 8, 3))


class Figures:
    """For each moment `pose`, and `cast` for each shadow tile; then for each pane `draw`, and last `draw_ghosts`."""

    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context, self._fast = context, "FAST" in defines
        self._defines, self._program = defines, cache(lambda *defines: program(context, "body", *defines))
        self._uploads: WeakKeyDictionary[meshes.Mesh, list[Uploaded]] = WeakKeyDictionary()
        self._bones = skinning.BoneTable(context)

        self._rods = context.buffer(reserve=48, dynamic=True)
        self._capsules = [
            self._capsule(program(context, "rod", *defines), *ROD),
            self._capsule(program(context, "rod", "SHADOW"), *ROUGH_ROD if self._fast else ROD),
        ]

    def _capsule(self, shader: moderngl.Program, latitudes: Sequence[float], sides: int) -> moderngl.VertexArray:
        points, triangles = meshes.globe(np.radians(latitudes), sides)
        corners = self._context.buffer(np.column_stack([points, np.arange(len(points)) < len(points) / 2]).astype("f4"))
        rods = self._rods, "4f 4f 4f/i", "start end colour"
        return bind(shader, (corners, "4f", "corner"), rods, triangles=triangles)

    def pose(self, items: DrawList, origin: Array) -> None:
        self._items = items
        rows = [bone_row(body.figure.pose, body.figure.colour, origin) for body in items.bodies]
        rows += [bone_row(pose, tint, origin) for pose, tint in items.ghosts]
        if rows:
            table = np.zeros((len(rows), max(map(len, rows)), 4), np.float32)
            for number, row in enumerate(rows):
                table[number, : len(row)] = row
            self._bones.write(table)
        rods = np.concatenate(items.rods) - np.concatenate([origin, [0], origin, np.zeros(5)])
        refill(self._rods, rods.astype("f4"))
        self._rod_count = len(rods)

    def boxes(self) -> Array:
        """(n, 8, 3): the corners in the world of boxes that between them hold all the bodies and rods."""
        rods = np.concatenate(self._items.rods)[:, None]
        radii = np.maximum(rods[..., 3:4], rods[..., 7:8])
        low, high = np.minimum(rods[..., :3], rods[..., 4:7]) - radii, np.maximum(rods[..., :3], rods[..., 4:7]) + radii
        boxes = [np.where(CORNERS, high, low)]
        for body in self._items.bodies:
            pose = body.figure.pose
            for mesh in filter(None, [body_mesh(pose.puppet, self._items.look.body), body.harness]):
                joints, corners = _boxes_at_rest(mesh, pose.puppet)
                boxes.append(pose.positions[joints, None] + corners @ pose.rotations[joints].swapaxes(1, 2))
        return np.concatenate(boxes)

    def draw(self, pane: Pane, resolution: float) -> None:
        look = self._items.look
        self._bones.use()
        for row, body in enumerate(self._items.bodies):
            pose = body.figure.pose
            cell = thinning.cell_for(pose, pane, resolution) if self._fast and not body.headless else 0.0
            seen = [(part, self._thinned(part, pose.puppet, cell)) for part in self._flesh(pose.puppet)]
            for part, array in seen + [(part, part.arrays[SEEN]) for part in self._harness(body)]:
                put(array.program, first_row=row, by_side=0.9 * look.sides, far_side=look.far_side)
                part.paint.render(array, part.below_head if body.headless else -1)
        if self._rod_count:
            self._capsules[SEEN].render(instances=self._rod_count)

    def cast(self, tile: int, names: list[str]) -> None:
        """Draw the bodies of those names, and all rods, into a tile of the shadow map."""
        self._bones.use()
        for row, body in enumerate(self._items.bodies):
            for part in self._flesh(body.figure.pose.puppet) + self._harness(body) if body.figure.name in names else ():
                put(part.arrays[CAST].program, first_row=row, tile=tile)
                part.paint.render(part.arrays[CAST])
        if self._rod_count:
            put(self._capsules[CAST].program, tile=tile)
            self._capsules[CAST].render(instances=self._rod_count)

    def draw_ghosts(self) -> None:
        """Later ones lie over earlier ones."""
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        self._bones.use()
        for number, (pose, _) in enumerate(self._items.ghosts):
            for part in self._flesh(pose.puppet):
                array = part.arrays[GHOST]
                put(array.program, first_row=len(self._items.bodies) + number, depth=0.99998 - 2e-5 * number)
                part.paint.render(array)

    def _thinned(self, part: Uploaded, puppet: Puppet, cell: float) -> moderngl.VertexArray:
        """A part of its flesh, with no detail finer than `cell` metres. A picture would open at its seams."""
        whole = part.arrays[SEEN]
        if not cell or part.paint.texture:
            return whole
        if cell not in part.thinned:
            mesh = body_mesh(puppet, self._items.look.body)
            few = thinning.thinned(mesh, part.triangles, _is_head(mesh, puppet), cell)
            part.thinned[cell] = bind(whole.program, part.vertices, triangles=few) if len(few) else whole
        return part.thinned[cell]

    def _harness(self, body: BodyItem) -> list[Uploaded]:
        return self._upload(body.harness, body.figure.pose.puppet) if body.harness else []

    def _flesh(self, puppet: Puppet) -> list[Uploaded]:
        return self._upload(body_mesh(puppet, self._items.look.body), puppet, has_legs=True)

    def _upload(self, mesh: meshes.Mesh, puppet: Puppet, has_legs: bool = False) -> list[Uploaded]:
        if mesh not in self._uploads:
            vertices = skinning.vertices(self._context, mesh, mesh.coat, leg_paint(puppet) if has_legs else None)
            is_head, self._uploads[mesh] = _is_head(mesh, puppet), []
            for paint, order in by_material(self._context, mesh):
                in_head = is_head[order].any(axis=1)
                whole = order[in_head.argsort(kind="stable")]
                is_thinned = self._fast and "CUTOUT" not in paint.defines and len(whole) > FEW_TRIANGLES
                few = meshes.coarse(mesh, order, SHADOW_CELL * size(puppet)) if is_thinned else whole
                seen = [*self._defines, *["FLESH"] * has_legs]
                ways = (seen, whole), (["SHADOW"], few if len(few) else whole), (["GHOST"], whole)
                arrays = [bind(self._program(*way, *paint.defines), vertices, triangles=own) for way, own in ways]
                self._uploads[mesh].append(Uploaded(paint, arrays, 3 * int((~in_head).sum()), order, vertices))
        return self._uploads[mesh]

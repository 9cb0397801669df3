"""Drawing bodies, ghosts and rods. The GPU bends each mesh to its pose."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from gambol.scene.colours import leg_paint
from gambol.scene.draw_list import DrawList, Tint, body_mesh
from gambol.scene.framing import CORNERS
from gambol.screens.gl import skinning
from gambol.screens.gl.context import bind, program, put, refill
from gambol.screens.gl.materials import UploadedMaterial, by_material
from puppets import Pose, Puppet
from puppets.bounds import size
from puppets.colours import Colour
from puppets.rotations import Array, apply, to_quaternion
from puppets.skin import meshes

SHADOW_CELL = 0.05  # of a puppet's size: the detail that casts a shadow on a CPU
FEW_TRIANGLES = 1000  # so few cast their shadow as they are
SEEN, CAST, GHOST = range(3)  # the ways in which a mesh is drawn


@dataclass(frozen=True)
class Uploaded:
    """Those triangles of a mesh that share a material."""

    paint: UploadedMaterial
    arrays: list[moderngl.VertexArray]  # for each way of drawing it
    below_head: int  # how many of its corners come before those of the head


def bone_row(pose: Pose, coat: Colour | Tint, origin: Array) -> Array:
    """(1 + 2 joints, 4): the coat, then the dual quaternion that takes each joint from rest to its pose."""
    real = to_quaternion(pose.rotations)
    x, y, z = (pose.positions - origin - apply(pose.rotations, pose.puppet.places)).T / 2
    i, j, k, w = real.T
    row = np.ones((1 + 2 * len(real), 4), np.float32)
    row[0, : len(coat)], row[1::2] = coat, real
    row[2::2].T[:] = w * x + y * k - z * j, w * y + z * i - x * k, w * z + x * j - y * i, -x * i - y * j - z * k
    return row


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
        points, triangles = meshes.globe(np.radians([0, 45, 90, 90, 135, 180]), 8)
        corners = context.buffer(np.column_stack([points, np.arange(48) < 24]).astype("f4"))
        buffers = (corners, "4f", "corner"), (self._rods, "4f 4f 4f/i", "start end colour")
        programs = program(context, "rod", *defines), program(context, "rod", "SHADOW")
        self._capsules = [bind(each, *buffers, triangles=triangles) for each in programs]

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

    def draw(self) -> None:
        self._render(SEEN, None, by_side=0.9 * self._items.look.sides, far_side=self._items.look.far_side)

    def cast(self, tile: int, names: list[str]) -> None:
        """Draw the bodies of those names, and all rods, into a tile of the shadow map."""
        put(self._capsules[CAST].program, tile=tile)
        self._render(CAST, names, tile=tile)

    def draw_ghosts(self) -> None:
        """Later ones lie over earlier ones."""
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        self._bones.use()
        for number, (pose, _) in enumerate(self._items.ghosts):
            for part in self._flesh(pose.puppet):
                array = part.arrays[GHOST]
                put(array.program, first_row=len(self._items.bodies) + number, depth=0.99998 - 2e-5 * number)
                part.paint.render(array)

    def _render(self, way: int, names: list[str] | None, **uniforms: float) -> None:
        self._bones.use()
        for row, body in enumerate(self._items.bodies):
            if names is None or body.figure.name in names:
                puppet = body.figure.pose.puppet
                for part in self._flesh(puppet) + (self._upload(body.harness, puppet) if body.harness else []):
                    put(part.arrays[way].program, first_row=row, **uniforms)
                    part.paint.render(part.arrays[way], part.below_head if way == SEEN and body.headless else -1)
        if self._rod_count:
            self._capsules[way].render(instances=self._rod_count)

    def _flesh(self, puppet: Puppet) -> list[Uploaded]:
        return self._upload(body_mesh(puppet, self._items.look.body), puppet, has_legs=True)

    def _upload(self, mesh: meshes.Mesh, puppet: Puppet, has_legs: bool = False) -> list[Uploaded]:
        if mesh not in self._uploads:
            vertices = skinning.vertices(self._context, mesh, mesh.coat, leg_paint(puppet) if has_legs else None)
            is_head, self._uploads[mesh] = mesh.share(meshes.head_joints(puppet)) > 0.3, []
            for paint, order in by_material(self._context, mesh):
                in_head = is_head[order].any(axis=1)
                whole = order[in_head.argsort(kind="stable")]
                is_thinned = self._fast and "CUTOUT" not in paint.defines and len(whole) > FEW_TRIANGLES
                few = meshes.coarse(mesh, order, SHADOW_CELL * size(puppet)) if is_thinned else whole
                ways = (self._defines, whole), (["SHADOW"], few if len(few) else whole), (["GHOST"], whole)
                arrays = [bind(self._program(*way, *paint.defines), vertices, triangles=own) for way, own in ways]
                self._uploads[mesh].append(Uploaded(paint, arrays, 3 * int((~in_head).sum())))
        return self._uploads[mesh]

"""Drawing bodies, ghosts and rods. The GPU bends each mesh to its pose."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from gambol.scene.colours import leg_paint
from gambol.scene.draw_list import DrawList, Tint, body_mesh
from gambol.screens.gl import skinning
from gambol.screens.gl.context import bind, program, put, refill
from puppets import Pose, Puppet
from puppets.bounds import size
from puppets.colours import Colour
from puppets.rotations import Array, apply, to_quaternion
from puppets.skin import meshes

SHADOW_CELL = 0.05  # of a puppet's size: the detail that casts a shadow on a CPU
SEEN, CAST, GHOST = range(3)  # the ways in which a mesh is drawn


@dataclass(frozen=True)
class Uploaded:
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


class Figures:
    """For each moment `pose`, and `cast` for each shadow tile; then for each pane `draw`, and last `draw_ghosts`."""

    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context, self._fast = context, "FAST" in defines
        self._body = [program(context, "body", *each) for each in (defines, ["SHADOW"], ["GHOST"])]
        self._uploads: WeakKeyDictionary[meshes.Mesh, Uploaded] = WeakKeyDictionary()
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
        put(self._body[SEEN], by_side=0.9 * items.look.sides, far_side=items.look.far_side)

    def draw(self) -> None:
        self._render(SEEN, None)

    def cast(self, tile: int, names: list[str]) -> None:
        """Draw the bodies of those names, and all rods, into a tile of the shadow map."""
        for each in (self._body[CAST], self._capsules[CAST].program):
            put(each, tile=tile)
        self._render(CAST, names)

    def draw_ghosts(self) -> None:
        """Later ones lie over earlier ones."""
        self._context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE | moderngl.BLEND)
        self._bones.use()
        for number, (pose, _) in enumerate(self._items.ghosts):
            put(self._body[GHOST], first_row=len(self._items.bodies) + number, depth=0.99998 - 2e-5 * number)
            self._flesh(pose.puppet).arrays[GHOST].render()

    def _render(self, way: int, names: list[str] | None) -> None:
        self._bones.use()
        for row, body in enumerate(self._items.bodies):
            if names is None or body.figure.name in names:
                put(self._body[way], first_row=row)
                puppet = body.figure.pose.puppet
                for mesh in (self._flesh(puppet), *([self._upload(body.harness, puppet)] if body.harness else [])):
                    mesh.arrays[way].render(vertices=mesh.below_head if way == SEEN and body.headless else -1)
        if self._rod_count:
            self._capsules[way].render(instances=self._rod_count)

    def _flesh(self, puppet: Puppet) -> Uploaded:
        return self._upload(body_mesh(puppet, self._items.look.body), puppet, has_legs=True)

    def _upload(self, mesh: meshes.Mesh, puppet: Puppet, has_legs: bool = False) -> Uploaded:
        if mesh not in self._uploads:
            vertices = skinning.vertices(self._context, mesh, mesh.coat, leg_paint(puppet) if has_legs else None)
            order = meshes.cache_order(mesh)
            in_head = (mesh.share(meshes.head_joints(puppet)) > 0.3)[order].any(axis=1)
            whole = order[in_head.argsort(kind="stable")]
            few = meshes.coarse(mesh, order, SHADOW_CELL * size(puppet)) if self._fast else whole
            triangles = whole, few if len(few) else whole, whole
            arrays = [bind(each, vertices, triangles=own) for each, own in zip(self._body, triangles, strict=True)]
            self._uploads[mesh] = Uploaded(arrays, 3 * int((~in_head).sum()))
        return self._uploads[mesh]

"""Drawing the actors: meshes that the GPU bends to each pose, and rods."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from gambol.model.snapshot import ActorState
from gambol.scene import rods
from gambol.scene.colours import leg_paint
from gambol.scene.look import Look
from gambol.scene.tack import hanging
from gambol.screens.gl.context import UNITS, bind, program, put, refill
from puppets import Puppet
from puppets.bounds import size
from puppets.rotations import Array, apply, to_quaternion
from puppets.skin import meshes, skin, tack

SHADOW_CELL = 0.05  # of a puppet's size: the detail that casts a shadow on a CPU


@dataclass(frozen=True)
class Uploaded:
    arrays: tuple[moderngl.VertexArray, moderngl.VertexArray]  # to be seen, and to cast a shadow
    below_head: int  # how many of its corners come before those of the head


@dataclass
class Outfit:
    """One puppet's skin or blobs, on the GPU."""

    mesh: meshes.Mesh
    body: Uploaded
    tack: tack.Tack | None = None
    harness: Uploaded | None = None


def bone_row(figure: ActorState, origin: Array) -> Array:
    """(1 + 2 joints, 4): the coat, then the dual quaternion that takes each joint from rest to its pose."""
    pose = figure.pose
    real = to_quaternion(pose.rotations)
    x, y, z = (pose.positions - origin - apply(pose.rotations, pose.puppet.places)).T / 2
    i, j, k, w = real.T
    row = np.empty((1 + 2 * len(real), 4), np.float32)
    row[0], row[1::2] = (*figure.colour, 1), real
    row[2::2].T[:] = w * x + y * k - z * j, w * y + z * i - x * k, w * z + x * j - y * i, -x * i - y * j - z * k
    return row


class Figures:
    def __init__(self, context: moderngl.Context, defines: tuple[str, ...]) -> None:
        self._context, self._fast = context, "FAST" in defines
        self._body = program(context, "body", *defines), program(context, "body", "SHADOW")
        self._rod = program(context, "rod", *defines), program(context, "rod", "SHADOW")
        self._outfits: WeakKeyDictionary[Puppet, dict[str, Outfit]] = WeakKeyDictionary()
        self._bones = context.texture((1, 1), 4, dtype="f4")
        self._meshes: list[tuple[int, Uploaded]] = []
        self._headless: list[int] = []

        self._rods, self._rod_count = context.buffer(reserve=48, dynamic=True), 0
        points, triangles = meshes.globe(np.radians([0, 45, 90, 90, 135, 180]), 8)
        corners = context.buffer(np.column_stack([points, np.arange(48) < 24]).astype("f4"))
        buffers = (corners, "4f", "corner"), (self._rods, "4f 4f 4f/i", "start end colour")
        order = context.buffer(triangles.astype("u4"))
        self._capsules = [bind(each, *buffers, triangles=order) for each in self._rod]

    def pose(self, figures: tuple[ActorState, ...], look: Look, origin: Array) -> None:
        """Make ready to draw one moment, in as many panes as it has."""
        self._meshes, lines = [], [rods.NONE if look.rods is None else look.rods]
        riders = {figure.rides: figure for figure in figures}
        for row, figure in enumerate(figures):
            if look.body == "skeleton" or not figure.pose.puppet.blobs:
                lines.append(rods.skeleton(figure))
                continue
            outfit = self._outfit(figure, look.body)
            self._meshes.append((row, outfit.body))
            if figure.saddled and outfit.tack:
                self._meshes += [(row, outfit.harness)] if outfit.harness else []
                lines.append(hanging(outfit.tack, figure, riders.get(figure.name)))

        joints = max((len(figure.pose.puppet.joints) for figure in figures), default=0)
        table = np.zeros((max(len(figures), 1), 1 + 2 * joints, 4), np.float32)
        for row in {row for row, _ in self._meshes}:
            bones = bone_row(figures[row], origin)
            table[row, : len(bones)] = bones
        if self._bones.width < table.shape[1] or self._bones.height < table.shape[0]:
            self._bones = self._context.texture((table.shape[1], table.shape[0]), 4, dtype="f4")
            self._bones.filter = moderngl.NEAREST, moderngl.NEAREST
        self._bones.write(table, (0, 0, table.shape[1], table.shape[0]))

        joined = np.concatenate(lines) - np.concatenate([origin, [0], origin, np.zeros(5)])
        refill(self._rods, joined.astype("f4"))
        self._rod_count = len(joined)
        put(self._body[0], by_side=0.9 * look.sides, far_side=look.far_side)
        self._headless = [row for row, figure in enumerate(figures) if figure.name == look.headless]

    def draw(self) -> None:
        self._render(0, range(self._bones.height))

    def cast(self, tile: int, rows: list[int]) -> None:
        """Draw the figures numbered `rows` into a tile of the shadow map."""
        for each in (self._body[1], self._rod[1]):
            put(each, tile=tile)
        self._render(1, rows)

    def _render(self, kind: int, rows: range | list[int]) -> None:
        self._bones.use(UNITS["bones"])
        for row, mesh in self._meshes:
            if row in rows:
                put(self._body[kind], first_row=row)
                mesh.arrays[kind].render(vertices=mesh.below_head if kind == 0 and row in self._headless else -1)
        if self._rod_count:
            self._capsules[kind].render(instances=self._rod_count)

    def _outfit(self, figure: ActorState, body: str) -> Outfit:
        puppet = figure.pose.puppet
        outfits = self._outfits.setdefault(puppet, {})
        if body not in outfits:
            mesh = skin(puppet) if body == "skin" else meshes.blob_mesh(puppet)
            outfits[body] = Outfit(mesh, self._upload(mesh, leg_paint(puppet), puppet))
        outfit = outfits[body]
        if figure.saddled and puppet.seats and outfit.tack is None:
            outfit.tack = tack.fit(puppet, outfit.mesh)
            if outfit.tack.mesh:
                outfit.harness = self._upload(outfit.tack.mesh, np.zeros((len(puppet.joints), 4)), puppet)
        return outfit

    def _upload(self, mesh: meshes.Mesh, legs: Array, puppet: Puppet) -> Uploaded:
        leg = (legs[mesh.joints] * mesh.weights[..., None]).sum(axis=1)
        order = meshes.neighbourly(mesh)
        in_head = (mesh.share(meshes.head_joints(puppet)) > 0.3)[order].any(axis=1)
        columns = [mesh.vertices, mesh.normals, mesh.colours, mesh.coat, leg, mesh.joints, mesh.weights]
        vertices = self._context.buffer(np.ascontiguousarray(np.column_stack(columns), "f4"))
        triangles = self._context.buffer(np.ascontiguousarray(order[in_head.argsort(kind="stable")], "u4"))
        layout = vertices, "3f 3f 4f 4f 4f 4f", "place normal colour leg joints weights"
        outline = triangles
        if self._fast:
            few = meshes.coarse(mesh, order, SHADOW_CELL * size(puppet))
            outline = self._context.buffer(np.ascontiguousarray(few, "u4")) if len(few) else triangles
        seen, cast = bind(self._body[0], layout, triangles=triangles), bind(self._body[1], layout, triangles=outline)
        return Uploaded((seen, cast), 3 * int((~in_head).sum()))

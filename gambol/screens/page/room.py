"""The floor and the walls. Their markings are fixed in the world, and painted by `assets/room.glsl`."""

from __future__ import annotations

import numpy as np

from gaits.terrain import Ground, Steps
from gambol.model.snapshot import Snapshot
from gambol.screens.page.bridge import Canvas
from puppets.bounds import bounds
from puppets.rotations import Array

REACH = 48  # metres of floor on each side of the selected actor
COARSE, FINE = 4, 16  # the floor's mesh has a line every COARSE metres, and every metre out to FINE
ROOM, CLEARANCE = 15.0, 8.0  # metres from the room's middle to a wall, and that walls keep from any actor
WALL_HEIGHT, FOOTING = 60.0, 0.5
WALL_ENDS = np.array([[0, 0], [0, 1], [0, 1], [1, 1], [1, 1], [1, 0], [1, 0], [0, 0]])  # low or high, in x and z
INWARD = np.repeat([[1, 0, 0], [0, 0, -1], [-1, 0, 0], [0, 0, 1]], 4, axis=0)


class Room:
    """As in a CAVE, nobody reaches a wall: the room stands still until an actor nears one, and then gives way."""

    def __init__(self, canvas: Canvas, ground: Ground) -> None:
        self._ground = ground
        columns, rows = (len(line) for line in floor_lines(ground, np.zeros(3)))
        self._floor = canvas.add("vertex", columns * rows, shininess=0)  # the shader knows the floor by this
        canvas.sheet(self._floor, rows)
        self._walls = canvas.add("vertex", 16, shininess=0, emissive=True)  # and the walls by these
        canvas.sheet(self._walls, 2)  # the faces at the corners have no width
        self._walls.set(normal=INWARD)
        self._laid: tuple[float, ...] = ()
        self._middle = np.zeros(2)

    def show(self, snapshot: Snapshot, centre: Array, origin: Array) -> Array:
        """Lay the floor round `centre` and stand the walls. Returns their low x and z, and high, from `origin`."""
        across, along = floor_lines(self._ground, centre)
        if (laid := (across[0], along[0], *origin)) != self._laid:
            self._laid = laid
            x, z = (grid.ravel() for grid in np.meshgrid(across, along, indexing="ij"))
            east, north = self._ground.gradient(x, z)
            self._floor.set(
                pos=np.column_stack([x, self._ground.height(x, z), z]) - origin,
                normal=np.column_stack([-east, np.ones_like(x), -north]),
            )
        self._middle, bounds = wall_bounds(snapshot, centre, self._middle)
        x, z = np.repeat(bounds[WALL_ENDS, [0, 1]], 2, axis=0).T
        # They reach no further under the floor than they must, as a CPU paints what is hidden too.
        lines = np.linspace(bounds[0], bounds[1], 17)
        foot = self._ground.height(lines[:, :1], lines[:, 1]).min() - FOOTING
        self._walls.set(pos=np.column_stack([x, np.tile([foot, centre[1] + WALL_HEIGHT], 8), z]) - origin)
        return (bounds - origin[::2]).ravel()


def floor_lines(ground: Ground, centre: Array) -> tuple[Array, Array]:
    """The x and the z of the mesh's lines. They keep to one lattice as `centre` moves, so that hills do not swim."""
    x, _, z = np.round(centre / COARSE) * COARSE
    if isinstance(ground, Steps):
        count = round(REACH / ground.tread)
        edges = (np.arange(-count, count) + round(z / ground.tread) + 0.5) * ground.tread
        return x + np.array([-REACH, 0, REACH]), (edges[:, None] + [-1e-3, 1e-3]).ravel()
    lines = np.arange(-REACH, REACH + 1, COARSE)
    if np.ptp(np.diff(ground.height(lines, lines))) < 1e-9:  # a plane needs no more than its corners
        return x + lines[:: len(lines) // 2], z + lines[:: len(lines) // 2]
    lines = np.union1d(lines, np.arange(-FINE, FINE))
    return x + lines, z + lines


def wall_bounds(snapshot: Snapshot, centre: Array, middle: Array) -> tuple[Array, Array]:
    """The room's new middle (x, z), and its low and high corner (2, 2), with every actor in sight inside."""
    if snapshot.herds or snapshot.setting.obstacles:  # they need all the floor there is
        return centre[::2], centre[::2] + np.array([[-1], [1]]) * (REACH - COARSE)
    places = np.array([figure.pose.root[::2] for figure in snapshot.figures])
    size = max(float(np.abs(bounds(figure.pose.puppet)).max()) for figure in snapshot.figures)
    room = size + max(figure.speed for figure in snapshot.figures)  # a second's travel, too
    middle = np.clip(middle, centre[::2] - (ROOM - CLEARANCE), centre[::2] + (ROOM - CLEARANCE))
    low = np.minimum(middle - ROOM, places.min(0) - CLEARANCE) - room
    high = np.maximum(middle + ROOM, places.max(0) + CLEARANCE) + room
    return middle, np.clip([low, high], centre[::2] - (REACH - COARSE), centre[::2] + (REACH - COARSE))

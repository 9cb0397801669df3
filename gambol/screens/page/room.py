"""The floor and the walls. Their markings are fixed in the world, and painted by `assets/room.glsl`."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import Snapshot
from gambol.scene import terrain
from gambol.screens.page.bridge import Canvas
from puppets.bounds import bounds
from puppets.rotations import Array
from puppets.skin.meshes import lattice

REACH = 48  # metres of floor on each side of the selected actor
COARSE = 4  # metres between the floor's outer grid lines; its middle moves by this much at a time
RINGS = ((1, 16), (COARSE, REACH))
ROOM, CLEARANCE = 15.0, 8.0  # metres from the room's middle to a wall, and that walls keep from any actor
WALL_HEIGHT, FOOTING = 60.0, 0.5
WALL_ENDS = np.array([[0, 0], [0, 1], [0, 1], [1, 1], [1, 1], [1, 0], [1, 0], [0, 0]])  # low or high, in x and z
INWARD = np.repeat([[1, 0, 0], [0, 0, -1], [-1, 0, 0], [0, 0, 1]], 4, axis=0)


class Arena:
    """As in a CAVE, nobody reaches a wall: the room stands still until an actor nears one, and then gives way."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._middle = canvas, np.zeros(2)
        self._laid: tuple[object, ...] = ()

    def show(self, snapshot: Snapshot, centre: Array, origin: Array) -> Array:
        """Lay the floor round `centre` and stand the walls. Returns their low x and z, and high, from `origin`.

        The shader knows the floor and the walls by their having no shininess, and the walls by their being emissive.
        """
        ground, (x, _, z) = snapshot.ground, np.round(centre / COARSE) * COARSE
        if (laid := (ground, x, z, *origin)) != self._laid:
            self._laid, floor = laid, terrain.mesh(ground, x, z, RINGS)
            self._canvas.mesh("floor", floor.triangles, pos=floor.vertices - origin, normal=floor.normals, shininess=0)
        self._middle, walls = wall_bounds(snapshot, centre, self._middle)
        x, z = np.repeat(walls[WALL_ENDS, [0, 1]], 2, axis=0).T
        # They reach no further under the floor than they must, as a CPU paints what is hidden too.
        lines = np.linspace(walls[0], walls[1], 17)
        foot = ground.height(lines[:, :1], lines[:, 1]).min() - FOOTING
        corners = np.column_stack([x, np.tile([foot, centre[1] + WALL_HEIGHT], 8), z]) - origin
        self._canvas.mesh("walls", lattice(8, 2), pos=corners, normal=INWARD, shininess=0, emissive=True)
        return (walls - origin[::2]).ravel()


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

"""The room of a CAVE: its walls, and where each goes in the picture.

Places are metres from the middle of the floor: Y is up, +Z towards the front wall and +X to the left.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from puppets import files
from puppets.rotations import Array
from puppets.vectors import unit

MAX_WALLS = 6
CLEARANCE = 0.05  # metres that the eye keeps from a wall; in its plane there is no picture
SQUARE = 1.0  # degrees by which a measured corner may miss a right angle

Place = Annotated[list[Annotated[files.Number, Field(ge=-100, le=100)]], Field(min_length=3, max_length=3)]


class WallEntry(files.Table):
    name: Annotated[str, Field(max_length=60)] | None = None
    lower_left: Place
    lower_right: Place
    upper_left: Place
    viewport: Annotated[list[Annotated[files.Number, Field(ge=0)]], Field(min_length=4, max_length=4)]


class WallsFile(files.File):
    eye: Place = Field(default=[0, 1.6, 0])
    wall: Annotated[list[WallEntry], Field(min_length=1, max_length=MAX_WALLS)]


@dataclass(frozen=True, eq=False)
class Wall:
    middle: Array  # (3,)
    axes: Array  # (3, 3): its right, its up and the way into the room, as rows
    half: tuple[float, float]  # of its width and height
    viewport: Array  # left, top, width and height


@dataclass(frozen=True, eq=False)
class Room:
    walls: tuple[Wall, ...]
    eye: Array  # where it starts

    @property
    def extent(self) -> Array:
        """The width and height of the picture that holds every viewport."""
        return np.max([wall.viewport[:2] + wall.viewport[2:] for wall in self.walls], axis=0)

    def inside(self, eye: Array) -> Array:
        """`eye`, pushed back in front of any wall that it has passed."""
        for wall in self.walls * 3:  # walls that are not square to each other push it about
            eye = eye + wall.axes[2] * max(CLEARANCE - float((eye - wall.middle) @ wall.axes[2]), 0)
        return eye


def wall(lower_left: list[float], lower_right: list[float], upper_left: list[float], viewport: list[float]) -> Wall:
    """From its corners as seen from inside the room."""
    across, up = np.subtract(lower_right, lower_left), np.subtract(upper_left, lower_left)
    inward = unit(np.cross(across, up))
    axes = np.array([unit(across), np.cross(inward, unit(across)), inward])
    half = float(np.linalg.norm(across)) / 2, float(np.linalg.norm(up)) / 2
    return Wall(lower_left + (across + up) / 2, axes, half, np.array(viewport, float))


# A cube of three metres, unfolded: left, front and right in a row, and the floor under the front.
CUBE = Room(
    (
        wall([1.5, 0, -1.5], [1.5, 0, 1.5], [1.5, 3, -1.5], [0, 0, 400, 400]),
        wall([1.5, 0, 1.5], [-1.5, 0, 1.5], [1.5, 3, 1.5], [400, 0, 400, 400]),
        wall([-1.5, 0, 1.5], [-1.5, 0, -1.5], [-1.5, 3, 1.5], [800, 0, 400, 400]),
        wall([1.5, 0, -1.5], [-1.5, 0, -1.5], [1.5, 0, 1.5], [400, 400, 400, 400]),
    ),
    np.array([0, 1.6, 0]),
)


def read(path: str | Path) -> Room:
    document = files.read(path)
    content = document.check(WallsFile)
    eye, walls = np.array(content.eye, float), []
    for number, entry in enumerate(content.wall):
        edges = {key: np.subtract(getattr(entry, key), entry.lower_left) for key in ("lower_right", "upper_left")}
        for key, edge in edges.items():
            if np.linalg.norm(edge) < 0.01:
                raise document.fault(("wall", number, key), "should be at least 0.01 m from lower_left")
        angle = np.degrees(np.arccos(np.clip(unit(edges["lower_right"]) @ unit(edges["upper_left"]), -1, 1)))
        if abs(angle - 90) > SQUARE:
            raise document.fault(("wall", number), f"its edges meet at {angle:.1f} degrees, and should be square")
        if min(entry.viewport[2:]) <= 0:
            raise document.fault(("wall", number, "viewport"), "its width and height should be above 0")
        made = wall(entry.lower_left, entry.lower_right, entry.upper_left, entry.viewport)
        if (eye - made.middle) @ made.axes[2] < CLEARANCE:
            cause = (
                f"the eye at {content.eye} is not in front of it; name its corners as seen from inside, with +X left"
            )
            raise document.fault(("wall", number), cause)
        walls.append(made)
    for (first, one), (second, other) in combinations(enumerate(each.viewport for each in walls), 2):
        if (np.minimum(one[:2] + one[2:], other[:2] + other[2:]) - np.maximum(one[:2], other[:2]) > 1e-9).all():
            raise document.fault(("wall", second, "viewport"), f"overlaps that of wall {first + 1}")
    return Room(tuple(walls), eye)

"""A puppet: a named hierarchy of frames, with the blobs, legs and seats that hang on it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from puppets import rotations, text
from puppets.checks import choose
from puppets.colours import Colour
from puppets.hinges import Hinges
from puppets.notebook import ShownInNotebook
from puppets.rotations import Array

if TYPE_CHECKING:
    from puppets.files import Document
    from puppets.pose import Pose
    from puppets.skin.meshes import Mesh

GRAVITY = 9.81


def other_side(name: str) -> str:
    """`right_hip` for `left_hip` and the reverse; a name with no side stays."""
    side, bar, rest = name.partition("_")
    return {"left": "right", "right": "left"}.get(side, side) + bar + rest


@dataclass(frozen=True, eq=False)
class Joint:
    """A frame. At rest it stands at `place` in the whole figure and is parallel to the world."""

    name: str
    parent: int  # -1 for the root
    place: Array  # (3,)
    axes: Array  # (3, 3): the axes of flexion, twist and side bend, as rows
    limits: Array  # (n, 2) degrees: no row for a fixed point, one for a hinge, three for a ball joint
    mass: float = 0.0
    centre: Array = field(default_factory=lambda: np.zeros(3))  # of mass, in the joint's frame
    inertia: Array = field(default_factory=lambda: np.zeros((3, 3)))  # about that centre


@dataclass(frozen=True, eq=False)
class Blob:
    """An ellipsoid fixed in a joint's frame."""

    joint: int
    centre: Array  # (3,) in the joint's frame
    radii: Array  # (3,)
    rotation: Array  # (3, 3): its columns are the directions of the radii
    colour: Colour | None = None  # None wears the coat, which an actor may change
    melt: float = 1.0  # how far it melts into the skin; 0 keeps it crisp, as for an eye


@dataclass(frozen=True)
class Leg:
    """A chain from a ball joint, through hinges, to the joint that carries the foot."""

    name: str  # `left`, `right_fore`
    chain: tuple[int, ...]
    strut: int  # the joint whose segment turns against all the others to change the leg's length
    toe: int
    ball: int | None = None
    heel: int | None = None
    fan: float = 0.0  # radians to the left, from +Z to the plane of a sprawled leg; 0 for an upright one
    foot_fan: float = 0.0  # and to the way that its toes point


@dataclass(frozen=True)
class Arm:
    name: str  # `left` or `right`
    chain: tuple[int, ...]  # shoulder, elbow, wrist


@dataclass(frozen=True, eq=False)
class Seat:
    """Where a rider goes. Points are those of the left side, in the frame of `joint`."""

    name: str
    joint: int
    place: Array  # on the back, under the rider's seat bones
    knee: Array  # on the flank, where the knee lies against it
    stirrup: Array  # under the ball of the foot
    hand: Array
    bit_joint: int
    bit: Array  # where the rein ends, in the frame of `bit_joint`


class OwnSkin(Protocol):
    """The user's model that a puppet was grown from."""

    @property
    def mesh(self) -> Mesh:
        """In the puppet's rest pose, and bound to its joints."""
        ...

    @property
    def remarks(self) -> str:
        """A line that says what was found in it and what was guessed."""
        ...


@dataclass(frozen=True, eq=False)
class Puppet(ShownInNotebook):
    """A body, as `puppets.load` gives it. Lengths are metres and masses kilograms.

    Parents come before their children in `joints`, and the root is first.
    """

    name: str
    joints: tuple[Joint, ...] = field(repr=False)
    blobs: tuple[Blob, ...] = field(default=(), repr=False)
    legs: tuple[Leg, ...] = field(default=(), repr=False)
    arms: tuple[Arm, ...] = field(default=(), repr=False)
    seats: tuple[Seat, ...] = field(default=(), repr=False)
    colour: Colour = (0.7, 0.7, 0.7)
    gaits: str | Path | None = None  # its gait table's name or file, "none" to stand, or None to have one made
    spots: tuple[Blob, ...] = field(default=(), repr=False)  # only to be seen; they are no part of its body
    cut: tuple[str, ...] = field(default=(), repr=False)  # inherited joints that were cut off, which a table may name
    model: OwnSkin | None = field(default=None, repr=False)  # without one, its skin is melted from its blobs
    document: Document | None = field(default=None, repr=False)  # the keys that made it, for another to be based on

    def __repr__(self) -> str:
        return f"Puppet({self.name!r}, joints={len(self.joints)}, legs={len(self.legs)}, mass={self.mass:.4g})"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Of its joints, in order."""
        return tuple(joint.name for joint in self.joints)

    @cached_property
    def parents(self) -> Array:
        """(joint,): the number of each joint's parent; -1 for the root."""
        return np.array([joint.parent for joint in self.joints])

    @cached_property
    def places(self) -> Array:
        """(joint, 3): where each joint stands at rest, in metres."""
        return np.array([joint.place for joint in self.joints])

    @cached_property
    def offsets(self) -> Array:
        """(joint, 3): each joint's place in its parent's frame, in metres; zero for the root."""
        return self.places - self.places[np.maximum(self.parents, 0)]

    @cached_property
    def limits(self) -> Array:
        """(joint, 3, 2) degrees; an axis that a joint lacks has both at zero."""
        return np.array([np.pad(joint.limits, ((0, 3 - len(joint.limits)), (0, 0))) for joint in self.joints])

    @cached_property
    def masses(self) -> Array:
        """(joint,): the kilograms that each joint carries itself."""
        return np.array([joint.mass for joint in self.joints])

    @cached_property
    def centres(self) -> Array:
        """(joint, 3): the centre of each of those masses, in metres in its joint's frame."""
        return np.array([joint.centre for joint in self.joints])

    @property
    def mass(self) -> float:
        """The whole body's mass in kilograms."""
        return float(self.masses.sum())

    @cached_property
    def hip_height(self) -> float:
        """In metres, of the hip joint at rest: the top of the hindmost leg, or the root if there is no leg."""
        tops = [self.places[leg.chain[0]] for leg in self.legs] or [self.places[0]]
        return float(min(tops, key=lambda place: place[2])[1])

    @cached_property
    def leg_length(self) -> float:
        """The metres that scale its gaits: its hip's height, or with sprawled legs their mean span from hip to toe."""
        spans = [np.linalg.norm(self.places[leg.chain[0]] - self.places[leg.toe]) for leg in self.legs if leg.fan]
        return float(np.mean(spans)) if spans else self.hip_height

    @cached_property
    def girdles(self) -> tuple[tuple[int, ...], ...]:
        """The numbers of the legs of each pair, left first, from the front pair to the last."""
        pairs: dict[frozenset[str], list[int]] = {}
        for number, leg in sorted(enumerate(self.legs), key=lambda each: each[1].name):
            pairs.setdefault(frozenset([leg.name, other_side(leg.name)]), []).append(number)
        return tuple(sorted(map(tuple, pairs.values()), key=lambda pair: -self.station(self.legs[pair[0]])))

    @cached_property
    def has_gaits(self) -> bool:
        """Whether it has legs and a gait table, or legs in pairs, from which a table is made."""
        paired = all(len(pair) == 2 for pair in self.girdles)
        return bool(self.legs) and self.gaits != "none" and (self.gaits is not None or paired)

    def station(self, leg: Leg) -> float:
        """The z, in metres, at which a leg holds the body up: that of its hip, or of its toe if it is sprawled."""
        return float(self.places[leg.toe if leg.fan else leg.chain[0], 2])

    @cached_property
    def rest(self) -> Pose:
        """The pose in which it was written, with every angle at zero."""
        from puppets.pose import Pose

        return Pose(self, np.tile(np.eye(3), (len(self.joints), 1, 1)), self.places[0].copy())

    @cached_property
    def jumps(self) -> list[Array]:
        """Each joint's ancestor 1, 2, 4, … generations up, for forward kinematics; past the root is the world."""
        world = len(self.joints)
        ancestors, jumps = np.append(np.where(self.parents < 0, world, self.parents), world), []
        while (ancestors != world).any():
            jumps.append(ancestors)
            ancestors = ancestors[ancestors]
        return jumps

    @cached_property
    def carries(self) -> Array:
        """(joint, joint) bool, read-only: each row marks that joint and all that hangs from it."""
        carries = np.eye(len(self.joints), dtype=bool)
        for joint in range(len(self.joints) - 1, 0, -1):
            carries[self.joints[joint].parent] |= carries[joint]
        carries.flags.writeable = False
        return carries

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def bases(self) -> tuple[Array, Array]:
        """Each joint's axes as columns in the order they turn (flexion, side, twist), and their handedness."""
        bases = np.array([joint.axes[[0, 2, 1]].T for joint in self.joints])
        return bases, np.sign(np.linalg.det(bases))[:, None]

    def index(self, name: str) -> int:
        """The number of the joint called `name`."""
        exact = isinstance(name, str) and name in self._numbers
        return self._numbers[name if exact else choose("joint", name, self.names)]

    def below(self, top: int) -> list[int]:
        """The joint numbered `top` and all that it carries."""
        return np.flatnonzero(self.carries[top]).tolist()

    def line_to(self, joint: int) -> list[int]:
        """The joints from the root down to `joint`."""
        line = [joint]
        while self.joints[line[-1]].parent >= 0:
            line.append(self.joints[line[-1]].parent)
        return line[::-1]

    def between(self, upper: int, lower: int) -> list[int]:
        """The joints after `upper` on the way down to `lower`; none if it is not on the way."""
        line = self.line_to(lower)
        return line[line.index(upper) + 1 :] if upper in line else []

    def fork(self, one: int, other: int) -> int:
        """The last joint that two joints both hang from."""
        return max(set(self.line_to(one)) & set(self.line_to(other)))

    def sides(self, name: str) -> list[int]:
        """The joints that `name` means: itself, or both of a pair that is named without its side."""
        if isinstance(name, str) and name not in self._numbers:
            pair = [text.match(f"{side}_{name}", self.names) for side in ("left", "right")]
            if any(pair):
                return [self._numbers[sided] for sided in pair if sided]
        return [self.index(name)]

    def rotations_from(self, angles: Array) -> Array:
        """Local rotations (..., joint, 3, 3) from flexion, twist and side bend (..., joint, 3) in degrees."""
        turns = self._hinges.turns(np.radians(angles))
        return turns[..., 0, :, :] @ turns[..., 2, :, :] @ turns[..., 1, :, :]

    @cached_property
    def _hinges(self) -> Hinges:
        return Hinges(np.array([joint.axes for joint in self.joints]))

    def angles_from(self, local: Array) -> Array:
        """The inverse of `rotations_from`."""
        bases, hand = self.bases
        return np.degrees(rotations.to_euler(rotations.inverse(bases) @ local @ bases) * hand)[..., [0, 2, 1]]

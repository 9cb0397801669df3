"""What a gait gives for a moment: the pose, and the figures that go with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from gaits.terrain import Ground
from puppets.pose import Pose
from puppets.rotations import Array, Y, about, apply
from puppets.skeleton import Puppet


class Manoeuvre(IntEnum):
    """What an animal's steps are for, where the name of its gait does not tell."""

    NONE, BACKING, STOPPING, TURNING_LEFT, TURNING_RIGHT = range(5)  # the turns are those on the spot


@dataclass(frozen=True, eq=False)
class Sample:
    """A gait at a moment. Every field has one row for each actor, or for each time asked for.

    `contacts` is True for each foot that is down. `speed` is in m/s, `hz` in strides a second, `length` in metres a
    stride, `phase` in strides since the first leg came down, and `heading` in degrees to the left of +Z.
    """

    pose: Pose
    contacts: Array  # (row, leg) True in stance
    gait: list[str]
    lead: list[str | None]
    speed: Array  # m/s, not negative
    hz: Array  # strides a second; 0 when standing
    length: Array  # of a stride
    phase: Array  # strides since the first leg came down
    heading: Array  # degrees to the left of +Z
    rise: Array  # how far a rider lifts off the saddle, metres
    fold: Array  # how far he leans forward, degrees
    # Only a walker, which takes orders, gives the next two.
    turn_rate: Array | None = field(default=None, kw_only=True)  # degrees a second to the left
    manoeuvre: Array | None = field(default=None, kw_only=True)  # a `Manoeuvre`
    find_forces: Callable[[], Array] = field(repr=False)

    @cached_property
    def forces(self) -> Array:
        """(row, leg, 3): the ground's force on each foot, in the world and in body weights."""
        return self.find_forces()


def at_rest(puppet: Puppet, ground: Ground, place: Array, heading: Array) -> Sample:
    """A puppet with no gaits, set down at each `place`."""
    count, turn = len(place), about(Y, heading)
    local = np.tile(puppet.rest.local, (count, 1, 1, 1))
    local[:, 0] = turn
    under = np.column_stack([place.imag, ground.height(place.imag, place.real), place.real])
    pose, none = Pose(puppet, local, under + apply(turn, puppet.rest.root)), np.zeros(count)
    contacts = np.ones((count, len(puppet.legs)), bool)
    forces = np.tile([0, 1 / max(len(puppet.legs), 1), 0], (*contacts.shape, 1))
    return Sample(
        pose,
        contacts,
        ["stand"] * count,
        [None] * count,
        none,
        none,
        none,
        none,
        np.degrees(heading),
        none,
        none,
        forces.copy,
    )

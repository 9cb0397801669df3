"""A herd's steady strides as poses, by which its far members are drawn; and the stoop of those that graze."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gaits import Style
from gaits.bake_cache import partly_baked
from gaits.pose import gait_pose
from gaits.state import steady_state
from gaits.styles.bound_style import bind
from gaits.table import FootParams
from puppets import Pose, Puppet
from puppets.easing import smoothstep
from puppets.rotations import Array, compose, from_vector

LEVELS = 240  # depths of a stoop whose rotations are worked out beforehand


class Grazing:
    """`flexions` are joints, and their degrees when the head is right down."""

    def __init__(self, puppet: Puppet, flexions: Sequence[tuple[int, float]]) -> None:
        depths = smoothstep(np.linspace(0, 1, LEVELS + 1))[:, None]
        self._turns = [
            (joint, from_vector(depths * np.radians(degrees) * puppet.joints[joint].axes[0]))
            for joint, degrees in flexions
        ]

    def lower(self, local: Array, stoop: Array) -> None:
        """Turn the joints `local` (member, joint, 3, 3) in place, by each one's `stoop` from 0 to 1."""
        if stoop.any():
            levels = np.rint(stoop * LEVELS).astype(int)
            for joint, turns in self._turns:
                local[:, joint] = compose(local[:, joint], np.asfortranarray(turns[levels]))


@dataclass(frozen=True, eq=False)
class HerdStrides:
    puppet: Puppet
    grazing: Grazing
    styles: Sequence[Style]  # the herd's, without any member's quirks
    style: Array  # (member,) which of them each has

    def poses(self, style: int, variant: int, row: int, stoop: float, count: int) -> Pose:
        """At `count` even phases of the stride in that `row` of the table, on the spot at the origin and facing +Z."""
        table = partly_baked(self.puppet, frozenset([variant]))
        table = replace(table, bound_style=bind(table, self.styles[style]))
        gaits, none = np.full((count, 2), variant), np.zeros(count)
        speed = none + np.linspace(table.slowest[variant], table.fastest[variant], table.speeds)[row % table.speeds]
        if table.bound_style is not None and table.vaults[variant]:  # the speed at which `GaitTable.mix` takes that row
            speed = speed * table.bound_style.rates(gaits)[:, 0] ** 2
        speed = speed * table.direction[variant]
        first = table.mix(gaits, none + 1, speed).feet[:, 0, FootParams.PHASE]
        times = (np.arange(count) / count - first) / table.cadence(gaits, none + 1, speed)[1]
        pose = gait_pose(table, steady_state(table, gaits[:, 0], speed, times, -speed * times + 0j, none))[0]
        self.grazing.lower(pose.local, none + stoop)
        return pose

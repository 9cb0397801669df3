"""Bodies and crowds as ellipsoids: a puppet's blobs, and as much of the herds as a page can carry."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gambol.model.herd_state import HerdState
from gambol.scene.colours import leg_paint, palette_slots
from gambol.scene.draw_list import BodyItem, DrawList
from gambol.screens.page.shapes import Shapes, joined
from puppets import Pose, Puppet
from puppets.colours import Colour
from puppets.rotations import Array, apply, length
from puppets.skin.meshes import head_joints
from puppets.vectors import unit

ELLIPSOIDS = 1200  # for all the herds; VPython moves each by itself, in the page's own script
SLIGHT = 0.13  # in a herd, a blob shorter than this share of the hips' height, and as thin, is left out
HYSTERESIS = 0.8  # a member that is shown counts as this much as far off, so that two at the edge do not take turns


class Blobs:
    """A puppet's blobs and spots as arrays; or with `outline`, only the blobs that make its outline."""

    def __init__(self, puppet: Puppet, outline: bool = False, replaced: tuple[Colour, ...] = ()) -> None:
        least = SLIGHT * puppet.hip_height
        large = [blob for blob in puppet.blobs if 2 * blob.radii.max() > least or 4 * blob.radii.min() > least]
        blobs = large if outline else [*puppet.blobs, *puppet.spots]
        self.joints = np.array([blob.joint for blob in blobs], int)
        self.in_head = np.isin(self.joints, head_joints(puppet))
        self._centres = np.reshape([blob.centre for blob in blobs], (-1, 3))
        self._halves = np.reshape([blob.rotation * blob.radii for blob in blobs], (-1, 3, 3))
        self._colours = np.reshape([blob.colour or puppet.colour for blob in blobs], (-1, 3))
        self._slots = palette_slots(self._colours, np.array([blob.colour is None for blob in blobs]), replaced)
        self._legs = leg_paint(puppet)[self.joints, :3]

    def posed(self, pose: Pose, palette: Array, by_side: bool) -> Shapes:
        """For one pose or many, each with its `palette` (..., slot, 3)."""
        centres, halves = (self._centres, self._halves) if pose.shifts is None else self._stretched(pose)
        turns = pose.rotations[..., self.joints, :, :] * pose.size[..., None, None, None]
        middles = pose.positions[..., self.joints, :] + (turns @ centres[..., None])[..., 0]
        colours = np.where(self._slots[:, None] < 0, self._colours, palette[..., self._slots, :])
        colours = np.where(by_side & self._legs.any(axis=1, keepdims=True), self._legs, colours)
        return Shapes(middles.reshape(-1, 3), (turns @ halves).reshape(-1, 3, 3), colours.reshape(-1, 3))

    def _stretched(self, pose: Pose) -> tuple[Array, Array]:
        """Centres and half axes that are drawn out along their bones, so that a lengthened leg stays in one piece."""
        puppet, places = pose.puppet, pose.positions
        bones, gains = np.zeros((len(puppet.joints), 3)), np.zeros(places.shape[:-1])
        for leg in puppet.legs:
            upper, lower = list(leg.chain[:-1]), list(leg.chain[1:])
            bones[upper], at_rest = unit(puppet.offsets[lower]), length(puppet.offsets[lower]) * pose.size[..., None]
            gains[..., upper] = length(places[..., lower, :] - places[..., upper, :]) / (at_rest + 1e-9) - 1
        bone, gain = bones[self.joints], gains[..., self.joints, None]
        centres = self._centres + bone * gain * (bone * self._centres).sum(axis=-1, keepdims=True)
        cosines = apply(unit(self._halves.swapaxes(1, 2)), bone)  # of the angle between the bone and each half axis
        return centres, self._halves * (1 + gain * cosines**2)[..., None, :]


_blobs = lru_cache(maxsize=256)(Blobs)


def of_body(body: BodyItem, by_side: bool) -> Shapes:
    blobs = _blobs(body.figure.pose.puppet)
    shapes = blobs.posed(body.figure.pose, np.array([body.figure.colour]), by_side)
    return shapes.only(~blobs.in_head) if body.headless else shapes


def capacity(herds: Sequence[HerdState]) -> list[int]:
    """How many members of each herd are drawn."""
    wanted = sum(len(herd) * len(_blobs(herd.puppet, True, herd.looks.replaced).joints) for herd in herds)
    return [max(int(len(herd) * min(ELLIPSOIDS / max(wanted, 1), 1)), 1) for herd in herds]


def shortfall(herds: Sequence[HerdState]) -> str:
    """What to tell the user, if the page cannot carry them all."""
    carried, count = sum(capacity(herds)), sum(map(len, herds))
    return f"This page can carry the nearest {carried} of {count:,}; --screen window shows all" * (carried < count)


def of_crowds(items: DrawList, centre: Array, chosen: dict[str, Array]) -> Shapes:
    """The members nearest to `centre`. `chosen` keeps their numbers, by herd, from one picture to the next."""
    parts = []
    for crowd, count in zip(items.crowds, capacity([crowd.herd for crowd in items.crowds]), strict=True):
        herd, looks = crowd.herd, crowd.herd.looks
        away = length(herd.pose.root - centre)
        away[np.isin(np.arange(len(herd)), chosen.get(herd.name, []))] *= HYSTERESIS
        rows = chosen[herd.name] = np.sort(away.argsort()[:count])
        if len(rows := rows[crowd.shown[rows] & (rows != crowd.headless)]):
            blobs = _blobs(herd.puppet, True, looks.replaced)
            parts.append(blobs.posed(herd.pose.pick(rows), looks.colours[rows], items.look.sides))
    return joined(parts)

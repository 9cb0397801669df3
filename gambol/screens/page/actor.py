"""One actor in the scene: its blobs or its skeleton, and its tack."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import ActorState
from gambol.scene.colours import blob_colours, side_colours
from gambol.screens.page.bridge import Canvas
from gambol.screens.page.shapes import SHININESS, Blobs, stretch
from gambol.screens.page.tack import Tack
from puppets import Puppet
from puppets.rotations import Array

BONE = (0.36, 0.39, 0.46)


class Actor:
    def __init__(self, canvas: Canvas, puppet: Puppet) -> None:
        count = len(puppet.joints)
        self._blobs = Blobs(canvas, puppet.blobs)
        self._spots = Blobs(canvas, puppet.spots)
        self._spots.batch.set(color=[spot.colour or puppet.colour for spot in puppet.spots])
        self._tack = Tack(canvas, puppet, self._blobs) if puppet.seats else None
        self._bones = canvas.add("ellipsoid", count - 1, shininess=SHININESS)
        self._joints = canvas.add("ellipsoid", count, shininess=SHININESS)
        self._thickness = 0.034 * max(puppet.hip_height, 0.1)
        self._joints.set(size=np.full(3, 1.25 * self._thickness))
        self._head = np.zeros(count, bool)
        for number, joint in enumerate(puppet.joints):
            self._head[number] = joint.name == "head" or (joint.parent >= 0 and self._head[joint.parent])

    def show(
        self,
        figure: ActorState,
        rider: ActorState | None,
        origin: Array,
        *,
        skeleton: bool,
        by_side: bool,
        headless: bool,
    ) -> None:
        pose, puppet = figure.pose, figure.pose.puppet
        skeleton = skeleton or not puppet.blobs
        seen = ~(self._head & headless)
        self._blobs.show(pose, origin, seen[self._blobs.joints] & (not skeleton))
        self._blobs.batch.set(color=blob_colours(figure, by_side))
        self._spots.show(pose, origin, seen[self._spots.joints] & (not skeleton))
        if self._tack is not None:
            self._tack.show(figure, rider, origin, visible=not skeleton)
        self._bones.set(visible=seen[1:] & skeleton)
        self._joints.set(visible=seen & skeleton)
        if skeleton:
            places, sides = pose.positions - origin, side_colours(puppet)
            stretch(self._bones, places[puppet.parents[1:]], places[1:], self._thickness, centred=True)
            self._bones.set(color=[(by_side and sides[parent]) or BONE for parent in puppet.parents[1:]])
            self._joints.set(pos=places, color=figure.colour)

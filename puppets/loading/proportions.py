"""Reshaping a puppet by a few numbers: the lengths of its legs, neck and trunk, and its girth.

Each joint gets a `Stretch`, which carries its flesh and its children along. Last, the legs are made to reach the
ground. The neck, head and tail are known by their joints' names, and the limbs by their tables.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from puppets.errors import GambolError
from puppets.loading.schema import Proportions
from puppets.rotations import Array
from puppets.skeleton import Blob, Leg, Puppet
from puppets.vectors import swing, unit

INNER = 0.4  # how much a bone that lies within the trunk joins in when its leg is lengthened
TAIL_CLEARANCE = 0.15  # of the hip's height; a tail is shortened until it hangs no lower, unless it always did


@dataclass(frozen=True, eq=False)
class Stretch:
    """Takes `old` + p to `new` + `matrix` p, after lengthening by `factor` what lies between `old` and `old + span`."""

    old: Array
    new: Array
    matrix: Array
    span: Array | None = None
    factor: float = 1.0

    def point(self, point: Array) -> Array:
        arm = point - self.old
        if self.span is not None:
            arm = arm + (self.factor - 1) * np.clip(arm @ self.span / (self.span @ self.span), 0, 1) * self.span
        return self.new + self.matrix @ arm

    def ellipsoid(self, centre: Array, radii: Array, rotation: Array) -> tuple[Array, Array, Array]:
        """An ellipsoid's new centre, radii and rotation."""
        axes, moved = rotation * radii, self.point(centre)
        if self.span is None:
            axes = self.matrix @ axes
        else:
            # Its two ends go where they should, and what lies between them is stretched evenly.
            along = unit(self.span)
            half = np.linalg.norm(along @ axes)
            low, high = self.point(centre - half * along), self.point(centre + half * along)
            moved, axes = (low + high) / 2, self.matrix @ scaling(along, np.linalg.norm(high - low) / 2 / half) @ axes
        # The nearest rotation to the old axes, so that an ellipsoid that is only scaled keeps them.
        turn, lengths, back = np.linalg.svd(axes)
        order = np.argsort(np.abs(back).argmax(axis=1), kind="stable")
        turn, lengths = turn[:, order], lengths[order]
        turn = turn * np.where((turn * rotation).sum(axis=0) < 0, -1, 1)
        return moved, lengths, turn * [1, 1, np.sign(np.linalg.det(turn))]


@dataclass(frozen=True, eq=False)
class Mould:
    stretches: dict[str, Stretch]  # by joint
    bulk: float  # the new weight against the old


def scaling(direction: Array, length: float | np.floating, width: float = 1.0) -> Array:
    """Scales by `length` along `direction` and by `width` across it."""
    square = np.outer(direction, direction) / max(direction @ direction, 1e-18)
    return width * np.eye(3) + (length - width) * square


def _lowest(puppet: Puppet, blob: Blob) -> float:
    return float(puppet.places[blob.joint, 1] + blob.centre[1] - np.linalg.norm(blob.rotation[1] * blob.radii))


def _first(puppet: Puppet, part: str) -> int | None:
    """The joint called `part`, or `part_1`."""
    return next((n for n, name in enumerate(puppet.names) if n and name in (part, f"{part}_1")), None)


def missing(puppet: Puppet, key: str) -> str | None:
    """What the puppet lacks for the proportion `key` to change anything."""
    part = key.partition("_")[0]
    if part in ("leg", "arm"):
        return None if getattr(puppet, f"{part}s") else f"[[{part}]]"
    needed = {"neck": ("neck", "head"), "head": ("head",), "tail": ("tail",)}.get(part, ())
    return next((f"joint called {name!r}" for name in needed if _first(puppet, name) is None), None)


class _Moulder:
    def __init__(self, puppet: Puppet, wanted: Proportions) -> None:
        self.puppet, self.wanted, self.places = puppet, wanted, puppet.places
        self.plump = wanted.girth**0.5  # what grows from a stout trunk is somewhat stout
        self.neck, self.head, self.tail = (_first(puppet, part) for part in ("neck", "head", "tail"))
        starts = [self.neck, self.head, self.tail, *(leg.chain[0] for leg in puppet.legs)]
        starts += [arm.chain[0] for arm in puppet.arms]
        others = {joint for start in starts if start is not None for joint in puppet.below(start)}
        self.trunk = [joint for joint in range(len(puppet.joints)) if joint not in others]
        self.belly = min((_lowest(puppet, blob) for blob in puppet.blobs if blob.joint in self.trunk), default=np.inf)
        self.stretches = [self._trunk()] * len(puppet.joints)

    def _trunk(self) -> Stretch:
        """It lengthens between the girdles, or in a biped from the root to the neck, and stands on the new legs."""
        wanted, root = self.wanted, self.places[0]
        tops = sorted((self.places[leg.chain[0]] for leg in self.puppet.legs), key=lambda place: place[2])
        spine = self.places[self.neck or self.head or 0] - root
        if tops and tops[-1][2] - tops[0][2] > 0.1 * self.puppet.hip_height:
            root, spine = np.append(root[:2], tops[0][2]), (tops[-1] - tops[0]) * [0, 0, 1]
        axis = np.eye(3)[1 if abs(spine[1]) > abs(spine[2]) else 2]
        if abs(spine @ axis) > 1e-6:
            stretch = Stretch(root, root, scaling(axis, 1, wanted.girth), spine * axis, wanted.trunk_length)
        else:
            stretch = Stretch(root, root, scaling(axis, wanted.trunk_length, wanted.girth))
        lift = tops[0][1] * wanted.leg_length - stretch.point(tops[0])[1] if tops else 0.0
        return replace(stretch, new=root + np.array([0, lift, 0]))

    def _place(self, joint: int) -> Array:
        return self.stretches[self.puppet.parents[joint]].point(self.places[joint])

    def _shape(self, joint: int, matrix: Array, span: Array | None = None, factor: float = 1.0) -> None:
        """Give a joint and all that it carries one stretch."""
        stretch = Stretch(self.places[joint], self._place(joint), matrix, span, factor)
        for each in self.puppet.below(joint):
            self.stretches[each] = stretch

    def mould(self) -> list[Stretch]:
        wanted, puppet = self.wanted, self.puppet
        if self.neck is not None and self.head is not None and (span := self._span(self.neck, self.head)) is not None:
            self._shape(self.neck, scaling(span, 1, self.plump * wanted.neck_girth), span, wanted.neck_length)
        if self.head is not None:
            self._shape(self.head, wanted.head_size * np.eye(3))
        if self.tail is not None:
            self._tail(self.tail)
        for arm in puppet.arms:
            for joint, child in zip(arm.chain, arm.chain[1:], strict=False):
                self._shape(joint, scaling(puppet.offsets[child], wanted.arm_length, self.plump))
            self._shape(arm.chain[-1], np.eye(3))
        for leg in puppet.legs:
            self._leg(leg)
        return self.stretches

    def _span(self, start: int, end: int) -> Array | None:
        span = self.places[end] - self.places[start]
        return span if span @ span > 1e-12 else None

    def _tail(self, base: int) -> None:
        joints, length = self.puppet.below(base), self.wanted.tail_length
        blobs = (_lowest(self.puppet, blob) for blob in self.puppet.blobs if blob.joint in joints)
        lowest, height = min([*self.places[joints, 1], *blobs]), self.places[base, 1]
        if self.puppet.legs and lowest < height - 1e-6:
            floor = min(TAIL_CLEARANCE * self.puppet.hip_height, lowest) * self.wanted.leg_length
            length = min(length, max((self._place(base)[1] - floor) / (height - lowest), 0.05))
        span = self._span(base, joints[-1])
        self._shape(base, np.eye(3) if span is None else scaling(span, length, self.plump * min(length, 1) ** 0.5))

    def _leg(self, leg: Leg) -> None:
        """Stretch the bones vertically, those below the belly most, until the foot stands on the ground."""
        wanted, chain = self.wanted, list(leg.chain)
        bones, heights = self.puppet.offsets[chain[1:]], self.places[chain, 1]
        drops = np.maximum(-bones[:, 1], 0)
        bare = np.clip((self.belly - heights[1:]) / np.maximum(drops, 1e-9), 0, 1)
        # A pastern is part of the foot to the eye, and a long one would buckle.
        shares = (INNER + (1 - INNER) * bare) * np.clip(drops / (0.6 * drops.max()), 0, 1)
        wanted_drop = self._place(chain[0])[1] - heights[-1] * wanted.leg_girth
        powers = np.exp(np.linspace(-3, 3, 601)[:, None] * shares)
        reaches = powers @ -bones[:, 1]
        if not reaches[0] < wanted_drop < reaches[-1]:
            raise GambolError(f"no leg of these proportions joins the trunk to the ground ({leg.name})")
        factors = np.array([np.interp(wanted_drop, reaches, column) for column in powers.T])
        # Bones lean less in a longer leg; all by one factor, so that the foot stays under the hip.
        lean = float(wanted_drop / -bones[:, 1].sum())
        lean = lean if lean < 1 else lean**0.5
        for joint, bone, factor, shown in zip(chain, bones, factors, bare, strict=False):
            width = wanted.leg_girth**shown * wanted.girth ** (1 - 0.75 * shown)
            new = bone * [1, factor, lean]
            turn, length = swing(bone, new), float(np.linalg.norm(new) / np.linalg.norm(bone))
            if shown < 0.5 and length > 1:  # or a thigh would grow up through the back
                self._shape(joint, turn @ scaling(bone, 1, width), bone, length)
            else:
                self._shape(joint, turn @ scaling(bone, length, width))
        self._shape(chain[-1], wanted.leg_girth * np.eye(3))


def mould(puppet: Puppet, densities: list[float], wanted: Proportions) -> Mould:
    """How each joint's part of `puppet` changes."""
    moulder = _Moulder(puppet, wanted)
    stretches = moulder.mould()
    before = after = 1e-30
    for blob, density in zip(puppet.blobs, densities, strict=True):
        home = puppet.places[blob.joint]
        centre, radii, rotation = stretches[blob.joint].ellipsoid(home + blob.centre, blob.radii, blob.rotation)
        before, after = before + density * blob.radii.prod(), after + density * radii.prod()
        sunk = _lowest(puppet, replace(blob, centre=centre - home, radii=radii, rotation=rotation)) < 0
        if sunk and puppet.legs and blob.joint in moulder.trunk and moulder.belly > 0:
            raise GambolError("the belly would lie under the ground; lengthen the legs or lessen the girth")
    return Mould(dict(zip(puppet.names, stretches, strict=True)), float(after / before))

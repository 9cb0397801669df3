"""Blobs for any skeleton. A bone is as thick as the load of bones beyond it; a person gets a person's build."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gambol.rigs.joint_map import SIDES, Roles
from puppets import Puppet
from puppets.colours import Colour
from puppets.rotations import Array
from puppets.skeleton import Blob
from puppets.vectors import FORWARD, LEFT, UP, swing, unit

COAT: Colour = (0.33, 0.6, 0.72)
DARK: Colour = (0.13, 0.18, 0.24)
MAX_BONES = 120  # the thickest get flesh
# A person's limbs: each bone's ends, and its radius at each end as a share of the hips' height.
BUILD = (
    ("hip", "knee", 0.088, 0.06),
    ("knee", "ankle", 0.06, 0.043),
    ("shoulder", "elbow", 0.051, 0.041),
    ("elbow", "wrist", 0.043, 0.031),
)


def flesh(puppet: Puppet, roles: Roles) -> tuple[Blob, ...]:
    """`puppet` has its joints and legs, and stands on y = 0."""
    blobs: list[Blob] = []
    bare = np.linalg.norm(puppet.offsets, axis=1) > 0  # by the joint at the far end of each bone
    radii = _radii(puppet)
    if _is_a_person(puppet, roles):
        blobs += _person(puppet, roles, bare)
        radii = np.minimum(radii, 0.03 * puppet.hip_height)
    elif "head" in roles:
        blobs += _animal_head(puppet, roles["head"], radii, bare)
    bones = sorted(np.flatnonzero(bare).tolist(), key=lambda joint: -radii[joint])[:MAX_BONES]
    for joint in sorted(bones):
        parent = int(puppet.parents[joint])
        blobs += _bone(puppet, parent, joint, min(radii[parent], 1.5 * radii[joint]), radii[joint])
    return tuple(blobs) or (Blob(0, np.zeros(3), np.full(3, 0.1), np.eye(3)),)


def _radii(puppet: Puppet) -> Array:
    lengths = np.linalg.norm(puppet.offsets, axis=1)
    load = lengths / 3
    for joint in range(len(load) - 1, 0, -1):
        load[puppet.parents[joint]] += load[joint] + 2 * lengths[joint] / 3
    size = float(np.ptp(puppet.places, axis=0).max())
    radii = np.clip(0.026 * load[0], 0.07 * size, 0.11 * size) * (load / (load[0] or 1)) ** 0.45
    for leg in puppet.legs:  # between its legs, an animal's barrel does not taper
        radii[puppet.between(0, int(puppet.parents[leg.chain[0]]))] = radii[0]
    return np.maximum(radii, 0.012 * size)


def _blob(puppet: Puppet, joint: int, start: Array, end: Array, wide: float, deep: float, melt: float = 0.7) -> Blob:
    """An ellipsoid with its poles at two places in the figure."""
    along = unit(end - start)
    radii = np.array([wide, max(float(np.linalg.norm(end - start)) / 2, min(wide, deep)), deep])
    rotation = swing(UP, along if along[1] >= 0 else -along)
    return Blob(joint, (start + end) / 2 - puppet.places[joint], radii, rotation, melt=melt)


def _bone(puppet: Puppet, upper: int, lower: int, thick: float, thin: float) -> Iterator[Blob]:
    """The blobs of a bone that tapers, with a knob at its far end to hide the joint."""
    start, end = puppet.places[[upper, lower]]
    along, length = unit(end - start), float(np.linalg.norm(end - start))
    # Flesh that would reach under the ground stops short of it.
    end = end + UP * max(0.85 * thin - end[1], 0) * bool(puppet.legs)
    if length < 3 * thick:
        middle = (thick + thin) / 2
        yield _blob(puppet, upper, start - 0.8 * thick * along, end + 0.8 * thin * along, middle, middle)
        return
    yield _blob(puppet, upper, start - thick * along, start + 0.88 * (end - start), thick, thick)
    yield _blob(puppet, upper, start + 0.25 * (end - start), end + 0.6 * thin * along, thin, thin)
    yield _blob(puppet, upper, end - 1.2 * thin * along, end + 0.85 * thin * along, 0.85 * thin, 0.85 * thin)


def _is_a_person(puppet: Puppet, roles: Roles) -> bool:
    top = roles.get("head", roles.get("chest"))
    if top is None or "pelvis" not in roles or [leg.name for leg in puppet.legs] != list(SIDES):
        return False
    return bool(unit(puppet.places[top] - puppet.places[roles["pelvis"]]) @ UP > 0.8)


def _person(puppet: Puppet, roles: Roles, bare: Array) -> Iterator[Blob]:
    """A person's blobs. The bones that they cover are cleared in `bare`."""
    size = puppet.hip_height
    for side in SIDES:
        for upper, lower, thick, thin in BUILD:
            if {f"{side}_{upper}", f"{side}_{lower}"} <= roles.keys():
                ends = roles[f"{side}_{upper}"], roles[f"{side}_{lower}"]
                bare[puppet.between(*ends)] = False
                yield from _bone(puppet, *ends, thick * size, thin * size)
        if f"{side}_wrist" in roles and f"{side}_elbow" in roles:
            yield from _hand(puppet, roles[f"{side}_elbow"], roles[f"{side}_wrist"], bare)
    for leg in puppet.legs:
        bare[puppet.between(roles["pelvis"], leg.chain[0]) + puppet.below(leg.chain[-1])[1:]] = False
        if leg.toe != leg.chain[-1]:
            yield from _shoe(puppet, leg.chain[-1], leg.ball, leg.toe)
    yield from _torso(puppet, roles, bare)


def _torso(puppet: Puppet, roles: Roles, bare: Array) -> Iterator[Blob]:
    """The trunk and head. The hips and shoulders place them, as rigs put their spines' joints at any height."""
    size, places, pelvis = puppet.hip_height, puppet.places, roles["pelvis"]
    top = roles.get("head", roles.get("chest", pelvis))
    back = [pelvis, *puppet.between(pelvis, top)]
    bare[back] = False
    hips = places[[leg.chain[0] for leg in puppet.legs]]
    shoulders = places[[arm.chain[0] for arm in puppet.arms]] if puppet.arms else places[[top]] - 0.13 * size * UP
    low, high = hips.mean(axis=0), shoulders.mean(axis=0)
    chest = roles.get("chest", pelvis)

    def ring(share: float, tall: float, wide: float, deep: float) -> Blob:
        centre = low + share * (high - low)
        joint = (
            max((j for j in back if j <= chest and places[j, 1] <= centre[1]), default=pelvis)
            if share > 0.2
            else pelvis
        )
        return _blob(puppet, joint, centre - tall * (high - low), centre + tall * (high - low), wide, deep * size, 1.0)

    broad = max(np.ptp(shoulders[:, 0]) / 2, 0.17 * size)
    yield ring(0.1, 0.26, max(np.ptp(hips[:, 0]) / 2 + 0.055 * size, 0.15 * size), 0.115)
    yield ring(0.42, 0.36, 0.145 * size, 0.105)
    yield ring(0.76, 0.36, min(0.9 * broad, 0.19 * size), 0.125)
    yield ring(0.92, 0.17, broad, 0.09)
    for arm in puppet.arms:
        line = puppet.between(chest, arm.chain[0])
        bare[line] = False
        inner, outer = high + 0.035 * size * UP, places[arm.chain[0]]
        joint, arm_way = int(puppet.parents[arm.chain[0]]), unit(places[arm.chain[1]] - outer)
        yield _blob(
            puppet,
            arm.chain[0],
            outer - 0.05 * size * arm_way,
            outer + 0.12 * size * arm_way,
            0.056 * size,
            0.06 * size,
        )
        yield _blob(
            puppet, joint, inner - 0.2 * (outer - inner), outer + 0.2 * (outer - inner), 0.055 * size, 0.065 * size
        )
    if "head" in roles:
        head = roles["head"]
        bare[puppet.below(head)[1:]] = False
        centre = places[head] + size * (0.065 * UP + 0.015 * FORWARD)
        centre[1] = np.clip(centre[1], high[1] + 0.22 * size, max(high[1] + 0.3 * size, places[head, 1]))
        neck = roles.get("neck", max(int(puppet.parents[head]), 0))
        yield _blob(puppet, neck, high - 0.04 * size * UP, centre - 0.015 * size * FORWARD, 0.052 * size, 0.055 * size)
        yield _blob(
            puppet, head, centre - 0.125 * size * UP, centre + 0.125 * size * UP, 0.092 * size, 0.105 * size, 0.5
        )
        nose = centre + size * (0.1 * FORWARD - 0.018 * UP)
        yield _bead(puppet, head, nose, [0.015 * size, 0.022 * size, 0.018 * size], None)
        for outward in (LEFT, -LEFT):
            eye = centre + size * (0.036 * outward + 0.016 * UP + 0.09 * FORWARD)
            yield _bead(puppet, head, eye, [0.011 * size, 0.016 * size, 0.009 * size])


def _hand(puppet: Puppet, elbow: int, wrist: int, bare: Array) -> Iterator[Blob]:
    """Fingers if the file has them, and otherwise a mitten."""
    size, start = puppet.hip_height, puppet.places[wrist]
    along, fingers = unit(start - puppet.places[elbow]), puppet.below(wrist)[1:]
    whole = len(fingers) >= 12
    for joint in fingers:
        if whole and bare[joint]:
            upper, lower = puppet.places[[puppet.parents[joint], joint]]
            radius = size * (0.016 if np.linalg.norm(upper - start) < 0.06 * size else 0.011)
            reach = 0.9 * radius * unit(lower - upper)
            yield _blob(puppet, int(puppet.parents[joint]), upper - reach, lower + reach, radius, radius)
    bare[fingers] = False
    if not whole:
        yield _blob(puppet, wrist, start - 0.02 * size * along, start + 0.17 * size * along, 0.022 * size, 0.044 * size)
        thumb = start + size * (0.1 * along + 0.06 * FORWARD)
        yield _blob(puppet, wrist, start + 0.01 * size * along, thumb, 0.015 * size, 0.015 * size)


def _shoe(puppet: Puppet, ankle: int, ball: int | None, toe: int) -> Iterator[Blob]:
    size, top = puppet.hip_height, puppet.places[ankle]
    under, tip = top * [1, 0, 1], puppet.places[toe] * [1, 0, 1]
    along = unit(tip - under) if np.linalg.norm(tip - under) > 0.02 * size else FORWARD
    tip = under + along * max(float(np.linalg.norm(tip - under)), 0.19 * size)
    sole, wide = 0.026 * size * UP, 0.046 * size
    blobs = [
        _blob(puppet, ankle, under - 0.015 * size * along, top + 0.045 * size * UP, 0.042 * size, 0.054 * size),
        _blob(puppet, ankle, top - 0.03 * size * along, under + 0.85 * (tip - under) + sole, wide, 0.04 * size),
        _blob(puppet, ankle, under - 0.06 * size * along + sole, under + 0.85 * (tip - under) + sole, wide, sole[1]),
        _blob(puppet, ball or ankle, under + 0.45 * (tip - under) + sole, tip + sole, wide, sole[1]),
    ]
    return (replace(blob, colour=DARK) for blob in blobs)


def _animal_head(puppet: Puppet, head: int, radii: Array, bare: Array) -> Iterator[Blob]:
    """A skull that tapers to the farthest joint on it."""
    if not (branch := puppet.below(head)[1:]):
        return
    start = puppet.places[head]
    tip = max(branch, key=lambda joint: np.linalg.norm(puppet.places[joint] - start))
    snout = puppet.places[tip] - start
    radius = 0.22 * float(np.linalg.norm(snout))
    if not radius:
        return
    bare[puppet.between(head, tip)] = False
    radii[head] = max(radii[head], 0.7 * radius)
    yield _blob(puppet, head, start - 0.15 * snout, start + 0.7 * snout, 0.9 * radius, 1.1 * radius)
    yield _blob(puppet, head, start + 0.25 * snout, start + snout, 0.6 * radius, 0.7 * radius)
    for outward in (LEFT, -LEFT):
        yield _bead(puppet, head, start + 0.3 * snout + radius * (0.8 * outward + 0.25 * UP), [0.16 * radius] * 3)


def _bead(puppet: Puppet, joint: int, place: Array, radii: list[float], colour: Colour | None = DARK) -> Blob:
    """An eye, or with no colour a nose."""
    return Blob(joint, place - puppet.places[joint], np.array(radii), np.eye(3), colour, melt=0 if colour else 0.8)

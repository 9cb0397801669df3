"""Fitting a move's keys to a body of other joints and proportions.

1. `joint_shares` says which of the move's joints each of the body's stands for, so that every part turns as far.
2. `settled` then bends each key as little as it can, until the planted feet reach their places, the parts that rest
   on the ground touch it, and nothing is under it.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from puppets.dynamics.body import HEADING, ROLL, TILT, TURN_ORDER, Body
from puppets.dynamics.momentum import Points
from puppets.easing import smoothstep
from puppets.ground_clearance import lowest_points, owners
from puppets.ik.least_squares import LOCKED, reach
from puppets.posing import yaw
from puppets.rotations import Array, apply
from puppets.skeleton import Puppet

if TYPE_CHECKING:
    from puppets.move import Move

CHAINS = ("lumbar", "spine", "chest"), ("neck",), ("tail",)  # how the names of each chain's joints begin
ROUNDS = 9  # of least squares, for each of the two passes
# The weights of squared misses in body sizes, and the costs of squared radians or sizes away from the key.
PLANTED, SUNK, RESTING = 300.0, 60.0, 8.0
BENDING, SHIFTING, LOADED, SIDEWAYS = 0.01, 0.03, 6.0, 8.0  # the last two are times BENDING
SEEKING, SWINGING = 0.003, 0.05  # times PLANTED: for a foot that is finding its place, and for one in a step
STEP_KEYS = 4  # gaps between halved keys that a step lasts: it is written with one key in the air
STEP_HEIGHT = 0.1  # of the hips' height
LOWERED = 45.0  # degrees below the level, of a neck whose muzzle is on the ground
FEEDING = 0.3  # in place of RESTING for a muzzle: a short neck falls short of the ground before the legs give way
DEEPEST = 0.1  # of the hips' height: how far under the ground a key may put a muzzle before it is solved
EASINGS = np.linspace(1, 0, 21)  # the shares of a neck's bend that are tried, to keep it from going deeper
NEAR = 0.02  # of the body's size: a point that is nearer to the ground than this begins to feel it


def joint_shares(own: Puppet, other: Puppet) -> Array:
    """(other's joint, own joint): how much of each joint's turn goes to each joint of the `other` body.

    A back, a neck or a tail spreads its bend over the joints that there are. In a leg, the turn of a missing joint
    goes to the next one down. Any other joint goes by its name.
    """
    shares = np.equal.outer(other.names, own.names).astype(float)
    for starts in CHAINS:
        theirs, ours = (
            [n for n, joint in enumerate(body.joints) if n and joint.name.startswith(starts) and len(joint.limits)]
            for body in (other, own)
        )
        if theirs and ours:
            edges = np.linspace(0, len(ours), len(theirs) + 1)[:, None] - np.arange(len(ours))
            shares[np.ix_(theirs, ours)] = np.diff(edges.clip(0, 1), axis=0)
    legs = {leg.name: leg.chain for leg in own.legs}
    for leg in other.legs:
        if chain := legs.get(leg.name):
            shares[np.ix_(leg.chain, chain)], done = 0, 0
            names = [own.names[joint] for joint in chain]
            for joint in leg.chain:
                if other.names[joint] in names[done:]:
                    until = names.index(other.names[joint]) + 1
                else:
                    until = {leg.chain[0]: 1, leg.chain[-1]: len(chain)}.get(joint, done)
                shares[joint, list(chain[done:until])], done = 1, until
    return shares


def carried_over(angles: Array, own: Puppet, other: Puppet, shares: Array) -> Array:
    """`angles` (key, joint, 3) for the `other` body. A leg's joints may flex about opposite axes in the two."""
    ours, theirs = (np.array([joint.axes[0] for joint in body.joints]) for body in (own, other))
    signs = np.where(theirs @ ours.T < -0.5, -1, 1)
    return np.concatenate([(shares * signs) @ angles[..., :1], shares @ angles[..., 1:]], axis=-1)


def lowering_share(own: Puppet, other: Puppet) -> Array:
    """(other's joint, 1): the share of their bend that its neck and head need, to bring its muzzle down as far.

    A cow's neck is level already, and bent as much as a horse's it would put the head under the belly.
    """
    if not all({"neck", "head"} <= {*body.names} for body in (own, other)):
        return np.ones((len(other.joints), 1))
    spans = [body.places[body.index("head")] - body.places[body.index("neck")] for body in (own, other)]
    ours, theirs = (np.degrees(np.arctan2(y, z)) + LOWERED for _, y, z in spans)
    return np.where(_neck_and_head(other), np.clip(theirs / ours, 0, 1), 1)


def _neck_and_head(puppet: Puppet) -> Array:
    """(joint, 1) bool."""
    return np.array([[name.startswith(("neck", "head"))] for name in puppet.names])


def _is_feeding(move: Move) -> bool:
    return "muzzle" in move.puppet.names and bool(move.resting[:, move.puppet.index("muzzle")].any())


def _eased(move: Move) -> Move:
    """`move` with its neck bent no further than the ground, which a long neck reaches sooner.

    Pushed out of the ground from far below, a neck that hangs straight down buckles, and the body gives way with it.
    """
    puppet = move.puppet
    for share in EASINGS:
        eased = replace(move, angles=move.angles * np.where(_neck_and_head(puppet), share, 1))
        if eased.sketch(move.times, puppet.rest).position("muzzle")[:, 1].min() > -DEEPEST * puppet.hip_height:
            return eased
    return move


def settled(move: Move) -> Move:
    """`move`, which starts and ends at rest and says which feet are planted, with its keys fitted to the ground."""
    # A foot that steps finds its place in the first pass. The second holds it there, and mends what is between keys.
    body, move = Body(move.puppet, kinematic=True), _eased(move) if _is_feeding(move) else move
    return _solved(_halved(_solved(move, body, may_step=True)), body, may_step=False)


def _halved(move: Move) -> Move:
    """The same motion with a key in the middle of each gap. What is down at both ends of a gap is down there."""
    assert move.planted is not None
    along = np.arange(2 * len(move.times) - 1)
    times = np.interp(along / 2, range(len(move.times)), move.times)
    planted, resting = (flags[along // 2] & flags[(along + 1) // 2] for flags in (move.planted, move.resting))
    path, angles = move.values(times)
    held = tuple(2 * key for key in move.held)
    return replace(move, times=times, path=path, angles=angles, planted=planted, resting=resting, held=held)


def _solved(move: Move, body: Body, may_step: bool) -> Move:
    puppet = move.puppet
    sketch = move.sketch(move.times, puppet.rest)
    rows = keys = body.coordinates(sketch)
    stiffness, resting = np.diag(_stiffness(body)), _resting_points(move)
    feet = np.array([(leg.chain[-1], leg.toe) for leg in puppet.legs])
    prints, holds = _footprints(move, feet, sketch.positions, may_step)
    floor = np.minimum(lowest_points(puppet.rest)[:, 1], 0)
    on_ground = FEEDING if _is_feeding(move) else RESTING
    for _ in range(ROUNDS):
        pose = body.pose(rows)
        places = lowest_points(pose)
        gaps = places[..., 1] - floor
        weights = SUNK * smoothstep(0.5 - gaps / (NEAR * body.size))
        for key, part in resting:
            lowest = part[gaps[key, part].argmin()]
            weights[key, lowest] = max(weights[key, lowest], on_ground)
        near = np.flatnonzero(weights.any(axis=0))
        touching = Points.at(pose, owners(puppet)[near], places[:, near])
        points = Points(np.append(touching.joints, feet), np.hstack([touching.places, 0 * prints]))
        goals = np.hstack([places[:, near] * [1, 0, 1] + floor[near, None] * [0, 1, 0], prints])
        weights = np.hstack([weights[:, near, None] * [0, 1, 0], PLANTED * holds])
        rows = reach(body, keys, points, goals, weights, stiffness, rounds=1, guess=rows)
    change = (rows - keys)[1:-1]
    path, angles = move.path.copy(), move.angles.copy()
    path[1:-1] += np.column_stack([change[:, :3], np.degrees(change[:, [HEADING, TILT]])])
    angles[1:-1, 1:] = np.degrees(rows[1:-1, 6:].reshape(len(change), -1, 3)[..., TURN_ORDER])
    return replace(move, path=path, angles=angles)


def _stiffness(body: Body) -> Array:
    """(free,): a limb bends before the back, and flexes before it twists. The root keeps its heading and its roll."""
    puppet = body.puppet
    loads = (puppet.carries @ puppet.masses / puppet.mass)[body.turn_joints]
    turns = BENDING * (1 + LOADED * loads) * np.where(body.turn_slots, SIDEWAYS, 1)
    stiffness = np.append(np.full(3, SHIFTING / body.size**2), turns)
    stiffness[[HEADING, ROLL]], stiffness[TILT] = LOCKED, LOADED * BENDING
    return stiffness


def _resting_points(move: Move) -> list[tuple[int, Array]]:
    """Each key at which a part rests on the ground, and the points that may touch: its own, and its thighs'."""
    puppet = move.puppet
    parts = np.arange(len(puppet.joints))
    for leg in puppet.legs:
        parts[leg.chain[0]] = puppet.parents[leg.chain[0]]
    touching = parts[owners(puppet)] == parts[:, None]
    for joint, parent in enumerate(puppet.parents):
        if joint and not len(puppet.joints[joint].limits):  # a model's muzzle may lie above its jaw
            touching[joint] |= puppet.carries[parent, owners(puppet)]
    return [(key, np.flatnonzero(touching[joint])) for key, joint in np.argwhere(move.resting)]


def _footprints(move: Move, feet: Array, places: Array, may_step: bool) -> tuple[Array, Array]:
    """Where each ankle and toe belongs at each key, and which of its coordinates are held: both (key, point, 3)."""
    rest, last = move.puppet.places, len(move.times) - 1
    prints, holds = np.zeros((2, last + 1, *feet.shape, 3))
    for leg, first, final in move.stances:
        key = 0 if first == 0 else last if final == last else (first + final) // 2
        span, toe, is_step = slice(first, final + 1), feet[leg, 1], 0 < key < last
        spot = places[key, toe] * [1, 0, 1] + rest[toe] * [0, 1, 0]
        if is_step and not may_step and move.is_same_spot(spot, rest[toe], move.path[key, 3]):
            spot = rest[toe]
        prints[span, leg] = spot + apply(yaw(move.path[key, 3]), rest[feet[leg]] - rest[toe])
        holds[span, leg] = (SEEKING, 1, SEEKING) if is_step and may_step else 1
    for (leg, _, lifts), (_, lands, _) in pairwise(move.stances):
        if not may_step and lands - lifts == STEP_KEYS:  # its toe goes straight there, on an arch
            share, ends = np.arange(1, STEP_KEYS)[:, None] / STEP_KEYS, prints[[lifts, lands], leg, 1]
            arch = np.sin(np.pi * share) * [0, STEP_HEIGHT * move.puppet.hip_height, 0]
            prints[lifts + 1 : lands, leg, 1] = ends[0] + smoothstep(share) * (ends[1] - ends[0]) + arch
            holds[lifts + 1 : lands, leg, 1] = SWINGING
    return prints.reshape(last + 1, -1, 3), holds.reshape(last + 1, -1, 3)

"""Bake a lame gait: the least change to the sound one that keeps one foot's load under a limit.

The limit is one more rule in the problem of `bake.py`, and the neck's flexion is one more unknown, a counterweight.
Momentum must still be accounted for. So whatever the sore foot bore must fall less onto it, and stays high through its
stance: the nod of the head and the hike of the pelvis come from that, and are not keyed.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaits.bake import EFFORTS, FIRMNESS, ORDERS, STRIDE, UNEARNED, BakeProblem, waves
from gaits.lameness import Lameness, hurried, resting
from gaits.table import HUMPS, SAMPLES, GaitTable, RootChannel
from puppets.dynamics.bounded import BoundedLeastSquares
from puppets.rotations import Array, X, Y, Z
from puppets.skeleton import GRAVITY, Puppet

ROUNDS, TRIES = 3, 3  # on the real poses; and in each, to find the limit
LIMITED = np.linspace(0.05, 0.95, 19)  # where in its stance the sore foot's load is checked
LIMITING = 0.1  # hip heights that count as much as a body weight, in that rule
NODS = (ORDERS > 0) & (ORDERS <= 3)  # the terms of the neck's series

# Vets grade what they see. So the limit is set where the head, for a foreleg, or else the hips, swing by this once a
# stride. It is in hip heights at grade 1, and makes a trotting horse's two lows differ by 15 and 8 mm.
NOD, HIKE = 0.0054, 0.0032
GROWTH = 1.15  # the power of the grade by which they grow
# Shares of its sound load that the foot is spared, for each grade.
LEAST_SPARED, USUALLY_SPARED, MOST_SPARED, SPARED_STANDING = 0.006, 0.025, 0.06, 0.15


class Give(NamedTuple):
    """How much change in each costs as much as in any other: hip heights for a girdle, and radians for a turn."""

    hind: float
    fore: float
    pitch: float
    neck: float


# These set how a horse shares the change out, and were chosen to give the withers their published part.
SORE_FORE, SORE_HIND = Give(0.0076, 0.0076, 0.03, 0.3), Give(0.03, 0.0123, 0.03, 0.13)
TRUNK_ALONE = Give(0.03, 0.03, 0.006, 0.02)  # for a biped, and for a hind leg at the walk
TRUNK_GIVE = np.array([0.01, np.inf, 0.002, np.inf, 0.006, 0.006])  # likewise, for the rest of its six coordinates
FLATTENING = 0.03  # the cost of a flatter top to a sore forefoot's load, against that in a sound gait
LEANING = 0.05  # the cost of a shift of the trunk in standing, against that in moving
UNVAULTING = 0.1  # how much of its hold on its legs' keyed lengths a walk keeps
USUAL_RATE = 0.515  # strides a beat at which the forces give as they do in the sound bake


def bake_lame(keyed: GaitTable, sound: Array, lameness: Lameness) -> GaitTable:
    """As `bake(keyed)`, but lame. `sound` (speed, leg, sample, 3) are the forces of the sound gait."""
    problem = BakeProblem(hurried(keyed, lameness))
    keyed, start, size = problem.keyed, problem.solve(), problem.size
    if problem.standing:  # the load that one foot gives up, the others must balance
        problem.harmonics[0] = 1 / len(STRIDE)
    stiffness, hold = _stiffness(problem, lameness), UNVAULTING if problem.vaults else 1

    load = np.zeros((len(LIMITED), problem.legs, EFFORTS, HUMPS))  # reads the sore foot's load from the unknowns
    load[:, lameness.leg, Y] = problem.shapes(LIMITED)
    load = np.pad(load.reshape(len(LIMITED), -1), ((0, 0), (problem.trunk_size, 0)))
    # A bounce has one peak to cut off. A walk's load is broad, and is scaled down all through the stance.
    usual, peak = (start + problem.spring) @ load.T, sound[:, lameness.leg, :, Y].max(axis=1, keepdims=True)
    unspared = peak * (usual / usual.max(axis=1, keepdims=True) if problem.vaults else 1)
    spared = np.full((problem.speeds, 1), lameness.grade * (SPARED_STANDING if problem.standing else USUALLY_SPARED))

    change = np.zeros(stiffness.shape[:2])  # of the sound bake's unknowns, and then the neck's
    for number in range(ROUNDS):
        problem.keyed, unknowns = _nodding(keyed, change[:, size:]), start + change[:, :size]
        table = problem.table(unknowns)
        balance, stance = problem.balance(table, unknowns), problem.stance(table)
        wishes = np.hstack([balance.unearned, hold * stance.off_keys])
        if not number:
            slopes, rule_slopes = problem.jacobians(balance, stance._replace(weights=hold * stance.weights))
            nods = np.pad(_nod_slopes(problem), ((0, 0), (0, stance.off_keys.shape[1]), (0, 0)))
            slopes = np.concatenate([slopes, nods], axis=-1)
            limiting = np.broadcast_to(-LIMITING * load, (problem.speeds, *load.shape))
            all_rules = np.pad(np.hstack([rule_slopes, limiting]), ((0, 0), (0, 0), (0, NODS.sum())))
            hessians = slopes.swapaxes(1, 2) @ slopes + stiffness
            solver = BoundedLeastSquares(hessians, all_rules, FIRMNESS)
            # What the sound bake left unmet stays so. Else the neck would nod to mend that too.
            unmet, broken = wishes, np.minimum(problem.rules(stance, rule_slopes, unknowns), 0)
        gradients = ((wishes - unmet)[:, None] @ slopes + change[:, None] @ stiffness)[:, 0]
        kept, borne = problem.rules(stance, rule_slopes, unknowns) - broken, (unknowns + problem.spring) @ load.T
        for _ in range(1 if problem.standing else TRIES):
            rules = np.hstack([kept, LIMITING * ((1 - spared) * unspared - borne)])
            found = change + solver.step(gradients, rules)
            spared = spared if problem.standing else _respared(problem, lameness, spared, found)
        change = found
    problem.keyed = _nodding(keyed, change[:, size:])
    table = problem.table(start + change[:, :size])
    return resting(table, lameness) if problem.standing else table


def _respared(problem: BakeProblem, lameness: Lameness, spared: Array, change: Array) -> Array:
    """(speed, 1): a better guess at the share of its load that the foot is `spared`, from the `change` made."""
    anatomy, places = problem.anatomy, problem.anatomy.puppet.places
    trunk = change[:, : problem.trunk_size].reshape(problem.speeds, 6, -1)[..., ORDERS == 1]
    if not anatomy.fore[lameness.leg] or anatomy.neck is None:
        rise, due = _rising(problem, anatomy.tops[lameness.leg].real) @ trunk, HIKE
    else:
        ahead, nod = places[anatomy.head, Z], change[:, problem.size :][:, ORDERS[NODS] == 1]
        lever = np.cross(anatomy.puppet.joints[anatomy.neck].axes[0], places[anatomy.head] - places[anatomy.neck])[Y]
        rise, due = _rising(problem, ahead) @ trunk + nod * lever / problem.height, NOD
    shortfall = due * lameness.grade**GROWTH / (np.linalg.norm(rise, axis=1, keepdims=True) + 1e-9)
    return np.clip(spared * shortfall**0.7, LEAST_SPARED * lameness.grade, MOST_SPARED * lameness.grade)


def _rising(problem: BakeProblem, ahead: float) -> Array:
    """(6,): how each of the trunk's coordinates raises the place on its midline whose z is `ahead`."""
    return np.array([0, 1, 0, (problem.anatomy.puppet.places[0, Z] - ahead) / problem.height, 0, 0])


def _stiffness(problem: BakeProblem, lameness: Lameness) -> Array:
    """(speed, unknown, unknown): a change x costs x times this times x."""
    anatomy, trunk, fore = problem.anatomy, problem.trunk_size, problem.anatomy.fore[lameness.leg]
    give = SORE_FORE if fore else SORE_HIND if anatomy.wheelbase and not problem.vaults else TRUNK_ALONE
    girdles = (
        _rising(problem, anatomy.hind_z) / give.hind,
        _rising(problem, anatomy.hind_z + anatomy.wheelbase) / give.fore,
    )
    misses = np.vstack([np.diag(1 / TRUNK_GIVE), np.eye(6)[3] / give.pitch, *girdles])
    by_term = np.where(ORDERS, FIRMNESS, LEANING) if problem.standing else np.where(ORDERS, ORDERS**2 / 2, 1)

    feet = problem.stiffness[:, trunk:].reshape(problem.speeds, problem.legs, EFFORTS, HUMPS).copy()
    feet[:, lameness.leg, Y, 2] *= FLATTENING if fore and not problem.vaults else 1
    neck = np.tile(ORDERS[NODS] ** 4 / 2 / give.neck**2, (problem.speeds, 1))
    diagonal = np.hstack([np.zeros((problem.speeds, trunk)), feet.reshape(problem.speeds, -1), neck])
    if not problem.standing:  # in a quick stride a swing of the same size takes more force
        diagonal /= (problem.hz[:, None] * problem.keyed.beat / USUAL_RATE) ** 3
    stiffness = diagonal[..., None] * np.eye(diagonal.shape[1])
    stiffness[:, :trunk, :trunk] = np.kron(misses.T @ misses, np.diag(by_term))
    return stiffness


def _nodding(keyed: GaitTable, terms: Array) -> GaitTable:
    """`keyed` with the series of `terms` (speed, term) added to its neck's flexion."""
    neck, body = keyed.anatomy.neck, keyed.body.copy()
    if neck is not None:
        column = len(RootChannel) + keyed.channels.tolist().index(3 * neck)
        body[-keyed.speeds :, :, column] += terms @ waves(np.linspace(0, 1, SAMPLES + 1))[:, NODS].T
    return replace(keyed, body=body)


def _nod_slopes(problem: BakeProblem) -> Array:
    """(speed, row of `Balance.unearned`, term): the force and moment that each of the neck's terms needs."""
    puppet, neck = problem.anatomy.puppet, problem.anatomy.neck
    inertia = np.zeros(6) if neck is None else _neck_inertia(puppet, neck)
    toppling = np.array([0, 0, 0, -inertia[Z], 0, inertia[X]])
    rates = 2 * np.pi * problem.hz[:, None] * ORDERS[NODS]
    needed = toppling[:, None] - inertia[:, None] * (rates**2 * problem.height / GRAVITY)[:, None]
    harmonics = problem.harmonics @ waves(STRIDE)[:, NODS]
    return (harmonics[:, None] * (needed / UNEARNED[:, None])[:, None]).reshape(problem.speeds, -1, NODS.sum())


def _neck_inertia(puppet: Puppet, neck: int) -> Array:
    """(6,): the body's momentum, linear and angular, for a unit rate of the neck's flexion."""
    places, shares = (puppet.places + puppet.centres) / puppet.leg_length, puppet.masses / puppet.mass
    carried, axis = puppet.below(neck), puppet.joints[neck].axes[0]
    moves = np.cross(axis, places[carried] - puppet.places[neck] / puppet.leg_length) * shares[carried, None]
    spin = sum(puppet.joints[joint].inertia for joint in carried) @ axis / (puppet.mass * puppet.leg_length**2)
    return np.r_[moves.sum(axis=0), np.cross(places[carried] - shares @ places, moves).sum(axis=0) + spin]

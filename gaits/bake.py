"""Bake a gait for one body: find the trunk's path and the feet's forces over a stride, at each speed of its table.

The unknowns are the trunk's six coordinates, as Fourier series over the stride, and each foot's force, as a sine series
over its stance. They are found by least squares, so that

- gravity and the feet's forces account for the whole body's momentum, linear and angular;
- every force pushes and stays within friction, and every leg reaches its foot;
- in stance the legs stay near the lengths that their keys give, and the trunk near its own keys.

A walk holds its legs to their keyed lengths, so it vaults, and its forces get two humps. Any other gait holds its
forces near one hump, so it bounces. This is `gambol refine`'s problem with its ends joined, and so near to linear that
one Jacobian serves every round. Each round measures what is still missing on the real poses.

Inside, lengths are in hip heights and forces in body weights. The first axis of each array is the speed.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gaits.anatomy import Anatomy
from gaits.pose import PoseDraft, carry_trunk, lock_feet, place_feet, shape_legs, spare_reach
from gaits.state import State, steady_state
from gaits.table import (
    HUMPS,
    SAMPLES,
    STAND,
    FootParams,
    GaitParams,
    GaitTable,
    LegChannel,
    RootChannel,
    cycles_at,
)
from puppets.dynamics.bounded import BoundedLeastSquares
from puppets.dynamics.momentum import momenta
from puppets.foot_lock import FLATTEST
from puppets.ik.leg import SOFT
from puppets.rotations import Array, X, Y, Z, length, vectors
from puppets.skeleton import GRAVITY

ROUNDS = 3
HARMONICS = 22  # of the trunk's series
STRIDE_POINTS, STANCE_POINTS, SWING_STEPS = 64, 13, 32
FRICTION = 0.6  # of the load, along each of X and Z

# Tolerances: how large a miss of each kind costs as much as any other, as a root mean square over the stride.
UNEARNED = np.array([0.004, 0.004, 0.004, 0.004, 0.008, 0.004])  # force and moment that no foot gives
OFF_KEYS = np.array([0.01, 0.1, 0.02, 0.012, 0.006, 0.006])  # the trunk's shift along X, Y and Z, then its turn
CARRIAGE = np.array([0.01, 1.0, 0.005, 0.1, 0.002, 0.002])  # the same for their means
VAULTING, BOUNCING = 0.002, 0.04  # a loaded leg's length, against that of its keys
# Each of a foot's efforts, against a springy leg's peak. Hump n has 1/n of this in a walk, and else 1/n².
OFF_SPRING = np.array([0.05, 0.06, 0.05, 0.1])
LEVEL = 0.02  # the mean pitch of a bouncing trunk, which keeps to its keys whichever girdle must crouch
SWIFTEST = 4  # the harmonic from which the trunk's turns are held more stiffly, and a walk leaves jolts to its feet
FIRMNESS = 1e7  # the cost of the square of a miss, in a rule that must hold
PUSHING = 0.01  # hip heights that count as much as a body weight, in those rules

ROUNDING = 1e-4  # the weight on a vault's acceleration, which rounds the corner between one leg's arc and the next
STIFFENING = 3.0  # body weights: a tendon gives less and less as its load nears this
LIGHTEST = 0.1  # of an even share of the weight: no leg sets out to bear less
ALONG_LEG = 0.6  # how far a springy leg's force leans from upright towards its hip
JOINING = 0.06  # about the share of a swing over which a leg comes from the ground's length to its keys'

STANCE = np.linspace(1e-6, 1 - 1e-6, STANCE_POINTS)
LOADED = np.linspace(0.04, 0.96, 9)  # where in a stance its force is checked
SWING = np.arange(-2, SWING_STEPS + 3) / SWING_STEPS  # in the keys' phase, with two points of stance past each end
STRIDE = np.arange(STRIDE_POINTS) / STRIDE_POINTS
ORDERS = np.r_[: HARMONICS + 1, 1 : HARMONICS + 1]  # of each term of a Fourier series: cosines, then sines
EFFORTS = 4  # a foot's force along X, Y and Z, and its load times how far forward its centre of pressure moves
# Each row times the efforts must not be negative: within friction each way, and pressing inside the sole.
CONE = np.array(
    [[x, FRICTION, z, 0] for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1))] + [[0, 0.4, 0, 1], [0, 0.4, 0, -1]]
)


def bake(keyed: GaitTable) -> GaitTable:
    """`keyed`, a table of standing and at most one other gait, with the rows of its last gait baked."""
    if len(keyed.variants) - 1 == STAND and keyed.speeds > 2:  # its rows are all the same
        return bake(keyed.with_rows(np.arange(2))).with_rows(np.zeros(keyed.speeds, int))
    problem = BakeProblem(keyed)
    return problem.table(problem.solve())


class Balance(NamedTuple):
    unearned: Array  # (speed, term × 6): the harmonics of the force and moment that no foot gives, in tolerances
    supply: Array  # (speed, stride point, 6, leg × effort × hump): what each of the feet's unknowns gives


class HipHeights(NamedTuple):
    """Arrays are (speed, leg × stance point, ...)."""

    off_keys: Array  # how much higher each hip is than its leg's keys would have it, in tolerances
    in_reach: Array  # how much higher it could be
    weights: Array  # from hip heights to those tolerances
    levers: Array  # (…, 6) how each of the trunk's coordinates raises it against its keys
    reach_levers: Array  # and against its reach


def waves(phases: Array) -> Array:
    """(..., term): the Fourier series' terms at `phases` of the stride."""
    turns = 2 * np.pi * phases[..., None] * ORDERS
    return np.concatenate([np.cos(turns[..., : HARMONICS + 1]), np.sin(turns[..., HARMONICS + 1 :])], axis=-1)


def _humps(stance: Array) -> Array:
    """(..., hump): the sine series' terms at shares of a stance. Past its end they are zero."""
    return np.sin(np.pi * np.minimum(stance, 1)[..., None] * np.arange(1, HUMPS + 1))


def _posed(table: GaitTable, phases: Array) -> tuple[State, PoseDraft]:
    """The table's last gait at `phases` (speed, ...) of the stride, all along one axis."""
    variant, count, flat = len(table.variants) - 1, table.speeds, phases.reshape(table.speeds, -1)
    times = (flat - table.feet[-count:, :1, FootParams.PHASE]) / table.params[-count:, GaitParams.HZ, None]
    speeds = np.linspace(table.slowest[variant], table.fastest[variant], count) * table.direction[variant]
    none = np.zeros(flat.size)
    state = steady_state(table, np.full(flat.size, variant), speeds.repeat(flat.shape[1]), times.ravel(), none, none)
    mix = table.mix(state.gaits, state.blend, state.speed)
    return state, shape_legs(table, mix, carry_trunk(table, state, mix), place_feet(table, state, mix))


class BakeProblem:
    """The unknowns of one speed are the trunk's (coordinate, term), followed by the feet's (leg, effort, hump)."""

    def __init__(self, keyed: GaitTable) -> None:
        self.keyed, self.anatomy, self.height = keyed, keyed.anatomy, keyed.height
        self.speeds = keyed.speeds
        params, feet = keyed.params[-self.speeds :], keyed.feet[-self.speeds :]
        self.hz, self.sink, self.rounding = params[:, [GaitParams.HZ, GaitParams.SINK, GaitParams.ROUNDING]].T
        self.duty, self.phase = feet[..., FootParams.DUTY, None], feet[..., FootParams.PHASE, None]
        self.standing, self.vaults = len(keyed.variants) - 1 == STAND, bool(params[0, GaitParams.VAULTS])
        self.legs = feet.shape[1]
        self.trunk_size = 6 * len(ORDERS)
        self.size = self.trunk_size + self.legs * EFFORTS * HUMPS
        self.direction = keyed.direction[-1]
        spring = self._spring()
        self.spring = np.pad(spring.reshape(self.speeds, -1), ((0, 0), (self.trunk_size, 0)))
        self.stiffness = self._stiffness(spring[..., Y, 0])
        # (term, stride point): from a wrench over the stride to its harmonics, weighted. Briefer jolts are left alone.
        heeded = 1 / (1 + (ORDERS / SWIFTEST) ** 2) if self.vaults else 1
        weights = (not self.standing) * heeded * np.where(ORDERS, 2**0.5, 1) / STRIDE_POINTS
        self.harmonics = weights[:, None] * waves(STRIDE).T
        # A leg's curves run over the keys' phase, in which stance is the first half.
        self.stance_shares = cycles_at(np.linspace(0, 0.5, SAMPLES // 2 + 1), self.duty) / self.duty
        self.swing_cycles = cycles_at(0.5 + SWING / 2, self.duty)
        self.joining = _joining()

    def solve(self) -> Array:
        """(speed, unknown)."""
        unknowns = np.zeros((self.speeds, self.size))
        if not self.standing:  # start as low as the legs' reach demands, where the problem is nearly linear
            unknowns[:, Y * len(ORDERS)] = np.minimum(self.stance(self.keyed).in_reach.min(axis=1), 0)
        for number in range(ROUNDS):
            table = self.table(unknowns)
            balance, stance = self.balance(table, unknowns), self.stance(table)
            if not number:
                slopes, rule_slopes = self.jacobians(balance, stance)
                hessians = slopes.swapaxes(1, 2) @ slopes
                np.einsum("sii->si", hessians)[:] += self.stiffness
                solver = BoundedLeastSquares(hessians, rule_slopes, FIRMNESS)
            wishes = np.hstack([balance.unearned, stance.off_keys])
            gradients = (wishes[:, None] @ slopes)[:, 0] + self.stiffness * unknowns
            rules = self.rules(stance, rule_slopes, unknowns)
            unknowns = unknowns + solver.step(gradients, rules)
        return unknowns

    def rules(self, stance: HipHeights, rule_slopes: Array, unknowns: Array) -> Array:
        """(speed, rule): by how much each is kept. None may be negative."""
        pushes = rule_slopes[:, stance.in_reach.shape[1] :] @ (unknowns + self.spring)[..., None]
        return np.hstack([stance.in_reach, pushes[..., 0]])

    def _spring(self) -> Array:
        """(speed, leg, effort, hump): each foot's force if its leg were a spring that bears its share of the weight."""
        anatomy, keyed = self.anatomy, self.keyed
        shares = _shares(anatomy)
        duty, spring = self.duty[..., 0], np.zeros((self.speeds, self.legs, EFFORTS, HUMPS))
        loads = np.eye(HUMPS)[0] if self.standing else keyed.loads[-self.speeds :]
        impulse = 1 if self.standing else duty * (loads[..., ::2] @ (2 / np.pi / np.arange(1, HUMPS + 1, 2)))
        spring[:, :, Y] = loads * (shares / impulse)[..., None]
        # It brakes while the foot is ahead of the hip, and pushes once it is behind.
        speeds = np.linspace(keyed.slowest[-1], keyed.fastest[-1], self.speeds) * keyed.direction[-1]
        sweep = (speeds / self.hz)[:, None] * duty / np.where(anatomy.rig.sprawled, self.height, anatomy.heights)
        spring[..., Z, 1] = -ALONG_LEG * 16 / (9 * np.pi**2) * sweep * spring[..., Y, 0]
        return spring

    def shapes(self, stance: Array) -> Array:
        """(..., hump): the terms of a force at shares of a stance. In standing it is steady."""
        return _humps(0.5 + 0 * stance if self.standing else stance)

    def table(self, unknowns: Array) -> GaitTable:
        """The keyed table with these `unknowns` written into it."""
        keyed, (trunk, feet) = self.keyed, np.split(unknowns + self.spring, [self.trunk_size], axis=1)
        trunk, feet = trunk.reshape(self.speeds, 6, -1), feet.reshape(self.speeds, self.legs, EFFORTS, HUMPS)
        table = replace(keyed, body=keyed.body.copy(), legs=keyed.legs.copy(), forces=keyed.forces.copy())
        path, body = waves(np.linspace(0, 1, SAMPLES + 1)) @ trunk.swapaxes(1, 2), table.body[-self.speeds :]
        body[..., :3] += self.height * path[..., :3]
        body[..., RootChannel.TILT] += path[..., 3]
        body[..., len(RootChannel) : len(RootChannel) + 3] += path[..., 4:] @ self.anatomy.puppet.joints[0].axes.T[1:]

        shapes = self.shapes(self.stance_shares)
        forces = shapes @ feet[:, :, :3].swapaxes(-1, -2)
        forces[..., Y] = np.maximum(forces[..., Y], 0)
        table.forces[-self.speeds :, :, : SAMPLES // 2 + 1] = forces
        # A joint sinks by its load, but starts and ends with no jolt.
        sag = (
            STIFFENING
            * np.tanh(forces[..., Y, None] / STIFFENING)
            * shapes[..., :1]
            * keyed.give[-self.speeds :, :, None]
        )
        table.legs[-self.speeds :, :, : SAMPLES // 2 + 1, LegChannel.HINGES :] += sag
        if not self.standing:
            table.legs[-self.speeds :, :, SAMPLES // 2 :, LegChannel.DRAW] = self._draw(table)
        return table

    def balance(self, table: GaitTable, unknowns: Array) -> Balance:
        """The force and moment that the motion needs, less those that the feet give."""
        state, draft = _posed(table, np.tile(np.arange(-1, STRIDE_POINTS + 1) / STRIDE_POINTS, (self.speeds, 1)))
        poses, puppet = lock_feet(table, state, draft)[0], self.anatomy.puppet

        def by_speed(values: Array) -> Array:
            return values.reshape(self.speeds, STRIDE_POINTS + 2, *values.shape[1:])

        # The speeds' frames stand end to end, so the momentum between two speeds is dropped.
        momentum = by_speed(np.pad(np.hstack(momenta(poses, 1.0)[:2]), ((0, 1), (0, 0))))[:, :-1]
        per_weight = (STRIDE_POINTS * self.hz[:, None, None]) ** 2 / (puppet.mass * GRAVITY)
        needed = np.diff(momentum, axis=1) * per_weight / np.repeat([1, self.height], 3) + np.eye(6)[Y]

        feet, half = draft.feet, self.anatomy.soles.half_length * self.anatomy.soles.pointing
        toeward = vectors(half.imag, 0 * half.real, half.real)
        pressed = feet.sole + _pressure(feet.stance, draft.pitch, self.direction)[..., None] * toeward
        arms = by_speed(pressed - poses.centre_of_mass[:, None])[:, 1:-1] / self.height
        wrenches = np.zeros((*arms.shape[:3], EFFORTS, 6))
        wrenches[..., :3, :3], wrenches[..., :3, 3:] = np.eye(3), np.cross(arms[..., None, :], np.eye(3))
        wrenches[..., 3, 3:] = np.cross(toeward, np.eye(3)[Y]) / self.height
        supply = np.einsum("splew,splk->spwlek", wrenches, self.shapes(by_speed(feet.stance)[:, 1:-1]))
        supply = supply.reshape(*needed.shape, -1)
        given = supply @ (unknowns + self.spring)[:, None, self.trunk_size :, None]
        return Balance((self.harmonics @ (needed - given[..., 0]) / UNEARNED).reshape(self.speeds, -1), supply)

    def stance(self, table: GaitTable) -> HipHeights:
        """How high each hip is over its foot, through that foot's stance."""
        state, draft = _posed(table, self.phase + self.duty * STANCE)
        # A sprawled leg is no strut to vault over: it folds as it must, and its hip keeps to its height at rest.
        sprawled, over_rest = self.anatomy.rig.sprawled, draft.trunk.hips[..., Y] - self.anatomy.heights
        over_keys = np.where(sprawled, over_rest, draft.too_high(draft.shape.length(draft.shape.opening)))
        keyed = self._own(over_keys) + self.sink[:, None, None]
        in_reach = -self._own(draft.too_high(draft.shape.reach - spare_reach(table, state, draft)))
        # A slanting leg reaches further as its hip comes nearer, as well as when it comes down.
        to_hip = self._own(draft.trunk.hips - draft.ankles)
        slant = to_hip / np.maximum(to_hip[..., Y, None], FLATTEST * length(to_hip)[..., None])
        arms = self._own(draft.trunk.hips - draft.trunk.root[:, None]) / self.height
        levers = (
            np.concatenate([way, np.cross(arms, way)], axis=-1).reshape(self.speeds, -1, 6)
            for way in (np.where(sprawled[:, None, None], np.eye(3)[Y], slant), slant)
        )
        tolerance = VAULTING if self.vaults else BOUNCING
        weights = np.tile(np.sqrt(np.sin(np.pi * STANCE) / np.sin(np.pi * STANCE).sum()), self.legs) / tolerance
        off_keys, in_reach = (values.reshape(self.speeds, -1) / self.height for values in (keyed, in_reach))
        return HipHeights(off_keys * weights, in_reach, weights, *levers)

    def jacobians(self, balance: Balance, stance: HipHeights) -> tuple[Array, Array]:
        """(speed, row, unknown) each: of the wishes, and of the rules. The latter are reach, and then pushing."""
        inertia = _trunk_inertia(self.anatomy)
        rates = 2 * STRIDE_POINTS * self.hz[:, None] * np.sin(np.pi * ORDERS / STRIDE_POINTS)  # as differences see them
        toppling = np.zeros((6, 6))  # the weight's moment grows as the centre of mass leaves its feet
        toppling[3], toppling[5] = -inertia[Z], inertia[X]
        response = toppling[..., None] - inertia[..., None] * (rates**2 * self.height / GRAVITY)[:, None, None]
        needed = (response[:, None] * waves(STRIDE)[:, None, None]).reshape(*balance.supply.shape[:3], -1)
        unearned = np.concatenate([needed, -balance.supply], axis=-1) / UNEARNED[:, None]
        unearned = self.harmonics @ unearned.reshape(self.speeds, STRIDE_POINTS, -1)

        terms = waves(self.phase + self.duty * STANCE).reshape(self.speeds, -1, 1, len(ORDERS))
        rises = (np.array([stance.levers, stance.reach_levers])[..., None] * terms).reshape(
            2, self.speeds, -1, self.trunk_size
        )
        rising, stretching = np.pad(rises, ((0, 0), (0, 0), (0, 0), (0, self.size - self.trunk_size)))
        wishes = np.hstack([unearned.reshape(self.speeds, -1, self.size), rising * stance.weights[:, None]])

        pushing = np.kron(np.eye(self.legs), np.kron(CONE, _humps(LOADED)))
        pushing = np.pad(pushing, ((0, 0), (self.trunk_size, 0))) * PUSHING
        return wishes, np.hstack([-stretching, np.broadcast_to(pushing, (self.speeds, *pushing.shape))])

    def _stiffness(self, peaks: Array) -> Array:
        """(speed, unknown): the cost of each one's square, which holds it near the keys or near a spring's force."""
        trunk = np.where(ORDERS == 0, 1 / CARRIAGE[:, None] ** 2, 0.5 / OFF_KEYS[:, None] ** 2)
        trunk = np.tile(trunk, (self.speeds, 1, 1))
        trunk[:, 3:] *= 1 + (ORDERS / SWIFTEST) ** 4
        if self.vaults:
            rounded = ROUNDING * self.rounding[:, None] * ORDERS**4 * self.legs / VAULTING**2
            trunk[:, Y] += rounded
            trunk[:, 3] += rounded * (self.anatomy.wheelbase / self.height / 2) ** 2
        if not self.anatomy.wheelbase:
            trunk[:, 3, 0] = 1 / CARRIAGE[-1] ** 2  # two legs say nothing of its pitch
        elif not self.vaults:
            trunk[:, 3, 0] = 1 / LEVEL**2
        if self.standing:
            trunk[:, :, 1:] = trunk[:, [X, Z, 4, 5]] = FIRMNESS
        orders = np.arange(1, HUMPS + 1) ** (1 if self.vaults else 2)
        feet = (orders / OFF_SPRING[:, None] / peaks[..., None, None]) ** 2 / 4 / self.legs
        return np.hstack([trunk.reshape(self.speeds, -1), feet.reshape(self.speeds, -1)])

    def _draw(self, table: GaitTable) -> Array:
        """(speed, leg, swing sample): how far each foot is drawn towards its hip in swing.

        The leg's opening should leave the stance and meet the next with no jolt, follow the keys in between, and never
        put the foot lower than its own path. Drawn towards the hip, a foot can only clear the ground by more.
        A sprawled leg's foot would only be drawn inward, so it keeps to its path.
        """
        _, draft = _posed(table, self.phase + self.swing_cycles)
        shape, distance = draft.shape, length(draft.ankles - draft.trunk.hips)
        on_path = self._own(shape.opening_for(distance) - shape.opening)
        least = np.maximum(on_path, self._own(shape.least + SOFT - shape.opening)).reshape(-1, len(SWING))
        solver, weights = self.joining
        ends = (SWING <= 0) | (SWING >= 1)
        opening = solver.step(-weights * least * ends, -least)
        lengths = shape.length(shape.opening + opening.reshape(-1, 1))
        draw = np.where(ends, 0, self._own(distance - lengths))[..., 1:-1]

        for _ in range(int(np.log2(SAMPLES // 2 // SWING_STEPS))):  # halve the spacing, by cubics through four points
            middles = (9 * (draw[..., 1:-2] + draw[..., 2:-1]) - draw[..., :-3] - draw[..., 3:]) / 16
            finer = np.zeros((*draw.shape[:2], 2 * draw.shape[2] - 3))
            finer[..., 1:-1:2], finer[..., 2:-1:2] = draw[..., 1:-1], middles
            draw = finer
        return np.maximum(draw[..., 1:-1], 0) * ~self.anatomy.rig.sprawled[:, None]

    def _own(self, values: Array) -> Array:
        """(speed, leg, point, ...): from poses taken for each leg in turn, the value for that leg."""
        return np.einsum("slpl...->slp...", values.reshape(self.speeds, self.legs, -1, self.legs, *values.shape[2:]))


def _shares(anatomy: Anatomy) -> Array:
    """(leg,): the most even shares of the weight that balance the body over its feet, fore and aft."""
    feet, shares = anatomy.soles.middles[:, 1], np.full(len(anatomy.sides), 1 / len(anatomy.sides))
    if anatomy.wheelbase:
        arms = feet - feet.mean()
        shares += (anatomy.puppet.rest.centre_of_mass[Z] - feet.mean()) * arms / (arms @ arms + 1e-12)
    shares = np.maximum(shares, LIGHTEST / len(shares))
    return shares / shares.sum()


def _joining() -> tuple[BoundedLeastSquares, Array]:
    """The problem of a swing's opening: smooth, held at both ends, and near the keys between. And those weights."""
    bends = np.diff(np.eye(len(SWING)), 2, axis=0)
    weights = np.where((SWING <= 0) | (SWING >= 1), 1e3, (JOINING * SWING_STEPS) ** -4.0 * np.sin(np.pi * SWING) ** 2)
    return BoundedLeastSquares((bends.T @ bends + np.diag(weights))[None], np.eye(len(SWING))[None], 1e3), weights


def _pressure(stance: Array, pitch: Array, direction: float) -> Array:
    """The usual centre of pressure, from -1 at the heel to 1 at the toe. It rolls towards the end that is down."""
    return 0.6 * np.tanh(pitch / np.radians(10) + direction * (2 * stance - 1))


def _trunk_inertia(anatomy: Anatomy) -> Array:
    """(6, 6): the body's momentum, linear and angular, for each of the trunk's velocities, with the feet kept still.

    A leg's parts follow their hip by as much as they are high. The rounds make up for what that gets wrong.
    """
    puppet = anatomy.puppet
    places, shares = (puppet.places + puppet.centres) / puppet.leg_length, puppet.masses / puppet.mass
    anchors, follows = places.copy(), np.ones(len(places))
    for top in anatomy.rig.tops:
        leg = puppet.below(top)
        anchors[leg] = puppet.places[top] / puppet.leg_length
        follows[leg] = np.clip(places[leg, Y] / anchors[leg, Y], 0, 1)
    turning = np.cross(np.eye(3)[:, None], anchors - puppet.places[0] / puppet.leg_length)
    moves = np.concatenate([np.eye(3)[:, None] + 0 * places, turning]) * (shares * follows)[:, None]  # (6, joint, 3)
    inertia = np.hstack([moves.sum(axis=1), np.cross(places - shares @ places, moves).sum(axis=1)]).T
    spinning = sum(joint.inertia for joint, share in zip(puppet.joints, follows, strict=True) if share == 1)
    inertia[3:, 3:] += spinning / (puppet.mass * puppet.leg_length**2)
    return inertia

"""Fit a gait's keys to a puppet's own legs, once for each row of its table.

The trunk follows from the feet. In a walk each girdle vaults over its legs, at the height that their keyed lengths
give. In a bouncing gait each stance pushes with half a sine of force, and the centre of mass moves as those forces
dictate, so that flight is ballistic. Last, each swing is joined smoothly to the stances on either side of it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gaits import pose
from gaits.pose import key_phase
from gaits.state import State, steady_state
from gaits.table import SAMPLES, SPEEDS, STAND, FootParams, GaitParams, GaitTable, LegChannel, RootChannel
from gaits.terrain import FLAT
from puppets.ik.leg import SOFT
from puppets.rotations import Array, apply
from puppets.skeleton import GRAVITY

STANCE_POINTS, SWING_STEPS, STRIDE_POINTS = 15, 32, 40
HARMONICS = np.arange(7)  # of a vault
ROUNDING = 1e-4  # the weight on a vault's acceleration, which rounds the corner between one leg's arc and the next
JOINING = 0.06  # about the share of a swing over which a leg comes from the ground's length to its keys'


@dataclass(frozen=True)
class _Gait:
    """One variant's rows. Writing to `body` and `legs` changes the table."""

    table: GaitTable
    variant: int

    @property
    def rows(self) -> slice:
        return slice(self.variant * SPEEDS, (self.variant + 1) * SPEEDS)

    @property
    def speeds(self) -> Array:
        table, variant = self.table, self.variant
        return np.linspace(table.slowest[variant], table.fastest[variant], SPEEDS) * table.direction[variant]

    @property
    def vaults(self) -> bool:
        return bool(self.table.params[self.rows][0, GaitParams.VAULTS])

    def params(self, column: GaitParams) -> Array:
        return self.table.params[self.rows, column]

    def feet(self, column: FootParams) -> Array:
        """(speed, leg, 1)."""
        return self.table.feet[self.rows, :, column, None]

    def posed(self, phases: Array) -> tuple[State, pose.PoseDraft]:
        """At `phases` (speed, ...) of the stride, all along one axis."""
        flat = phases.reshape(SPEEDS, -1)
        times = (flat - self.feet(FootParams.PHASE)[:, 0]) / self.params(GaitParams.HZ)[:, None]
        origin, speeds = np.zeros(flat.size), self.speeds.repeat(flat.shape[1])
        state = steady_state(self.table, FLAT, np.full(flat.size, self.variant), speeds, times.ravel(), origin, origin)
        mix = self.table.mix(state.gaits, state.blend, state.speed)
        parts = pose.carry_trunk(self.table, FLAT, state, mix), pose.place_feet(self.table, FLAT, state, mix)
        return state, pose.shape_legs(self.table, mix, *parts)


def bake(table: GaitTable, variant: int) -> None:
    """Write the trunk's shifts and tilt, and the legs' draw in swing, into the rows of `variant`."""
    gait = _Gait(table, variant)
    keyed = table.body[gait.rows, :, :3].copy()
    _carry(gait)
    if not gait.vaults:
        _join_swings(gait)
        for _ in range(2):
            _bounce(gait, keyed)
    _carry(gait)
    _join_swings(gait)


def _own(values: Array) -> Array:
    """(speed, leg, point): from poses taken for each leg in turn, the value for that leg."""
    count = values.shape[1]
    return np.einsum("slpl->slp", values.reshape(SPEEDS, count, -1, count))


def _bounded_fit(basis: Array, weights: Array, penalty: Array, wanted: Array, floor: Array, pull: float) -> Array:
    """The x that makes `basis` · x nearest `wanted` by least squares, yet not below `floor`.

    It uses the method of alternating directions, with step `pull`; leading axes are separate problems.
    """
    across = basis.swapaxes(-1, -2)
    inverse = np.linalg.inv((across * (weights + pull)) @ basis + penalty)
    allowed, owed = np.maximum(wanted, floor), np.zeros_like(wanted)
    for _ in range(80):
        found = apply(inverse, apply(across, weights * wanted + pull * (allowed - owed)))
        owed += apply(basis, found)
        allowed = np.maximum(owed, floor)
        owed -= allowed
    return found


def _waves(phases: Array) -> Array:
    turns = 2 * np.pi * phases[..., None] * HARMONICS
    return np.concatenate([np.cos(turns), np.sin(turns[..., 1:])], axis=-1)


def _carry(gait: _Gait) -> None:
    """Set each girdle's height to bring its legs nearest their keyed lengths in stance, with all of them in reach."""
    table, anatomy = gait.table, gait.table.anatomy
    body, places = table.body[gait.rows], anatomy.puppet.places
    stance = np.linspace(1e-6, 1 - 1e-6, STANCE_POINTS)
    phases = gait.feet(FootParams.PHASE) + gait.feet(FootParams.DUTY) * stance
    state, draft = gait.posed(phases)
    wanted = _own(draft.too_high(draft.shape.length(draft.shape.opening))) + gait.params(GaitParams.SINK)[:, None, None]
    needed = _own(draft.too_high(draft.shape.reach - pose.spare_reach(table, state, draft)))
    load = np.sin(np.pi * stance)
    level = gait.variant == STAND or not gait.vaults

    def lowering(girdle: Array) -> Array:
        """(speed, sample)."""
        arm = places[anatomy.rig.tops[girdle], 2].mean() - places[0, 2]
        aim, least = wanted[:, girdle].reshape(SPEEDS, -1), needed[:, girdle].reshape(SPEEDS, -1)
        weights = np.tile(load, girdle.sum())
        if level:
            return np.maximum(aim @ weights / weights.sum(), least.max(axis=1))[:, None]
        # The rounding is of the whole curve, not of this pass's change to it.
        so_far = (arm * draft.trunk.values[:, RootChannel.TILT] - draft.trunk.values[:, RootChannel.Y]).reshape(
            phases.shape
        )[:, girdle]
        so_far, basis = so_far.reshape(SPEEDS, -1), _waves(phases[:, girdle].reshape(SPEEDS, -1))
        penalty = np.diag(ROUNDING * len(weights) * np.r_[HARMONICS, HARMONICS[1:]] ** 4.0)
        penalty = penalty * gait.params(GaitParams.ROUNDING)[:, None, None]
        found = _bounded_fit(basis, weights, penalty, aim + so_far, least + so_far, pull=1.0)
        found[:, 0] += np.maximum(least + so_far - apply(basis, found), 0).max(axis=1)
        return found @ _waves(np.linspace(0, 1, SAMPLES + 1)).T - (
            arm * body[..., RootChannel.TILT] - body[..., RootChannel.Y]
        )

    hind = lowering(~anatomy.fore)
    if anatomy.wheelbase:
        fore = lowering(anatomy.fore)
        if level:  # the back keeps its keyed pitch, whichever girdle must crouch
            apart, slack = body[:, :1, RootChannel.TILT] * anatomy.wheelbase, 0.02 * table.height
            hind, fore = np.maximum(hind, fore + apart - slack), np.maximum(fore, hind - apart - slack)
        tilt = (fore - hind) / anatomy.wheelbase
        body[..., RootChannel.TILT] += tilt
        body[..., RootChannel.Y] -= tilt * (places[0, 2] - anatomy.hind_z)
    body[..., RootChannel.Y] -= hind


def _bounce(gait: _Gait, keyed: Array) -> None:
    """Shift the trunk so that the whole body's centre of mass moves as gravity and the feet's forces dictate."""
    table, anatomy = gait.table, gait.table.anatomy
    shares = np.full(len(anatomy.fore), 1 / len(anatomy.fore))
    if anatomy.wheelbase:
        stands = [anatomy.soles.middles[girdle, 1].mean() for girdle in (~anatomy.fore, anatomy.fore)]
        on_fore = np.interp(anatomy.puppet.rest.centre_of_mass[2], stands, [0, 1])
        shares = np.where(anatomy.fore, on_fore / anatomy.fore.sum(), (1 - on_fore) / (~anatomy.fore).sum())
    duty = gait.feet(FootParams.DUTY)
    stance = (np.arange(SAMPLES) / SAMPLES - gait.feet(FootParams.PHASE)) % 1 / duty
    weights = (shares[:, None] * np.pi / (2 * duty) * np.sin(np.pi * stance) * (stance < 1)).sum(axis=1)
    rates = 2 * np.pi * np.arange(1, SAMPLES // 2 + 1) * gait.params(GaitParams.HZ)[:, None]
    wanted = np.fft.rfft(keyed[:, :-1], axis=1) / SAMPLES
    wanted[:, 1:, RootChannel.Y] -= np.fft.rfft(weights * GRAVITY)[:, 1:] / SAMPLES / rates**2

    state, draft = gait.posed(np.tile(np.arange(STRIDE_POINTS) / STRIDE_POINTS, (SPEEDS, 1)))
    centre = pose.lock_feet(table, FLAT, state, draft)[0].centre_of_mass - state.place.real[:, None] * [0, 0, 1]
    found = np.fft.rfft(centre.reshape(SPEEDS, STRIDE_POINTS, 3), axis=1) / STRIDE_POINTS
    change = wanted[:, : STRIDE_POINTS // 3] - found[:, : STRIDE_POINTS // 3]
    change[:, 0] = 0
    shift = np.fft.irfft(change, SAMPLES, axis=1) * SAMPLES
    table.body[gait.rows, :, :3] += np.concatenate([shift, shift[:, :1]], axis=1)


def _join_swings(gait: _Gait) -> None:
    """Find how far each foot is drawn towards its hip in swing.

    The leg's opening should leave the stance and meet the next with no jolt, follow the keys in between, and never
    put the foot lower than its own low arc. Drawn towards the hip, a foot can only clear the ground by more.
    """
    steps, duty = SWING_STEPS, gait.feet(FootParams.DUTY)
    if gait.variant == STAND:  # no foot leaves the ground; the rows serve only in a change to or from walking
        return
    # The grid is even in the keys' phase, with two points of stance past each end.
    grid = np.arange(-2, steps + 3) / steps
    cycle = np.linspace(-0.25, 1.25, 385) + np.zeros_like(duty)
    share = cycle % 1
    keyed = cycle // 1 + key_phase(np.minimum(share / duty, 1), np.maximum(share - duty, 0) / (1 - duty), duty)
    cycles = np.array([np.interp(0.5 + grid / 2, row, cycle[0, 0]) for row in keyed.reshape(-1, cycle.shape[-1])])
    _, draft = gait.posed(gait.feet(FootParams.PHASE) + cycles.reshape(*duty.shape[:2], -1))

    shape, distance = draft.shape, np.linalg.norm(draft.ankles - draft.trunk.hips, axis=-1)
    arc = _own(shape.opening_for(distance) - shape.opening)
    floor = np.maximum(arc, _own(shape.least + SOFT - shape.opening))
    ends = (grid <= 0) | (grid >= 1)
    bends = np.diff(np.eye(len(grid)), 2, axis=0)
    stiffness = (JOINING * steps) ** -4.0
    weights = np.where(ends, 1e3, stiffness * np.sin(np.pi * grid) ** 2)
    opening = _bounded_fit(np.eye(len(grid)), weights, bends.T @ bends, floor * ends, floor, pull=0.3)
    lengths = shape.length(shape.opening + opening.reshape(-1, 1))
    draw = np.where(ends, 0, _own(distance - lengths))[..., 1:-1]

    for _ in range(int(np.log2(SAMPLES // 2 // steps))):  # halve the spacing, by cubics through four points
        middles = (9 * (draw[..., 1:-2] + draw[..., 2:-1]) - draw[..., :-3] - draw[..., 3:]) / 16
        finer = np.zeros((*draw.shape[:2], 2 * draw.shape[2] - 3))
        finer[..., 1:-1:2], finer[..., 2:-1:2] = draw[..., 1:-1], middles
        draw = finer
    gait.table.legs[gait.rows, :, SAMPLES // 2 :, LegChannel.DRAW] = np.maximum(draw[..., 1:-1], 0)

"""From a `State` to a `Pose`. `gait_pose` tells it in order, and the rest of this file is its steps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from gaits.anatomy import Anatomy
from gaits.sample import Sample
from gaits.state import ARCH, Carriage, Foothold, State, arches, lean, stepping, swing_path
from gaits.styles import limbs
from gaits.table import STAND, FootParams, GaitParams, GaitTable, LegChannel, Mix, RootChannel, key_phase
from puppets import foot_lock
from puppets.easing import smoothstep, soft_excess
from puppets.ik import leg as leg_ik
from puppets.pose import Pose
from puppets.rotations import Array, X, Y, Z, apply, compose, inverse, length, turned, vectors
from puppets.skeleton import GRAVITY

# The shares of a swing over which a sole's pitch leaves the ground's rule, and comes back to it.
LOOSEN, STIFFEN = 0.35, 0.3
LIFTED = 0.002  # of the hip's height: a foot that its leg misses by more has left the ground


def gait_pose(table: GaitTable, state: State) -> tuple[Pose, Array, PoseDraft]:
    """The pose for `state`, which feet are on the ground, and the draft that it was made from."""
    # 1. Look the speed up in the table: four rows and their weights.
    mix = table.mix(state.gaits, smoothstep(state.blend), state.speed)
    # 2. Put each foot on its foothold, or on its way to the next.
    feet = place_feet(table, state, mix)
    # 3. Carry the trunk over them, on its baked path.
    trunk = carry_trunk(table, state, mix)
    # 4. Shape the legs by their keys.
    draft = shape_legs(table, mix, trunk, feet)
    # 5. Bend them to reach their feet.
    return *lock_feet(table, state, draft), draft


def sample(table: GaitTable, state: State) -> Sample:
    """The pose, with the figures that go with it."""
    posed, contacts, draft = gait_pose(table, state)
    shown = np.where(state.blend < 0.5, state.gaits[:, 0], state.gaits[:, 1])
    shown = np.where(shown == STAND, state.gaits[:, 1], shown)
    names, leads = np.array([(each.name, each.lead) for each in table.variants], object).T[:, shown].tolist()
    speed, hz = np.abs(state.speed), table.cadence(stepping(state), smoothstep(state.blend), state.speed)[1]
    return Sample(
        pose=posed,
        contacts=contacts,
        gait=names,
        lead=leads,
        speed=speed,
        hz=np.where(shown == STAND, 0.0, hz),
        length=np.where(shown == STAND, 0.0, speed / hz),
        phase=state.cycles[:, 0],
        heading=np.degrees(state.heading),
        rise=draft.trunk.values[:, RootChannel.RISE].copy(),
        fold=draft.trunk.values[:, RootChannel.FOLD].copy(),
        find_forces=partial(_forces, table, state, draft.feet),
    )


def _forces(table: GaitTable, state: State, feet: Feet) -> Array:
    """(actor, leg, 3): the baked forces, in the world, with what the feet add to change the body's speed or course."""
    mix = table.mix(state.gaits, smoothstep(state.blend), state.speed)
    forces = mix.leg_curves(table.forces, key_phase(feet.stance, feet.swing, mix.feet[..., FootParams.DUTY]))
    if table.bound_style is not None:  # a shorter stance must push harder
        natural = Mix(replace(table, bound_style=None), mix.rows, mix.weights).feet
        stretch = np.where(
            state.gaits[:, 1:] == STAND, 1, natural[..., FootParams.DUTY] / mix.feet[..., FootParams.DUTY]
        )
        forces = forces * stretch[..., None]
    push = vectors(state.speed * state.turn_rate, 0 * state.speed, state.acceleration)[:, None] / GRAVITY
    return apply(turned(None, Y, state.heading)[:, None], forces + forces[..., Y, None] * push) * feet.down[..., None]


@dataclass(frozen=True, eq=False)
class Feet:
    """Arrays are (actor, leg, ...)."""

    down: Array
    stance: Array  # how far through it, 0 to 1
    swing: Array  # likewise; 0 in stance
    free: Array  # 0 on the ground, 1 in mid-swing
    sole: Array  # (…, 3) the middle of the sole, were it flat
    over: Array  # how much it is lifted to clear the terrain, or for a style
    yaw: Array
    lie: Array  # (…, 3, 3) the rotation of a flat sole there
    slope: Array  # the pitch in `lie`
    keys: Array  # (…, LegChannel)

    @cached_property
    def ends(self) -> Array:
        """1 at the ends of a stance and in swing, 0 at mid-stance."""
        squared = np.cos(np.pi * self.stance) ** 2
        return squared * squared * squared


def _window(swing: Array, first: Array | float, last: Array | float) -> Array:
    return smoothstep(swing / first) * smoothstep((1 - swing) / last)


def place_feet(table: GaitTable, state: State, mix: Mix) -> Feet:
    feet = mix.feet
    duty = feet[..., FootParams.DUTY]
    stance = np.minimum(state.cycles / duty, 1)
    swing = np.maximum(state.cycles - duty, 0) / (1 - duty)
    phase = key_phase(stance, swing, duty)
    keys, free = mix.leg_curves(table.legs, phase), _window(swing, LOOSEN, STIFFEN)
    if state.lifts is not None:
        keys[..., LegChannel.LIFT : LegChannel.DRAW + 1] *= (1 + (state.lifts - 1) * free)[..., None]
    now, over = swing_path(state.prints, state.targets, keys[..., LegChannel.GONE]), np.zeros_like(swing)
    if state.targets[..., ARCH].any():
        over = (state.targets[..., ARCH] * arches(np.maximum(2 * phase - 1, 0))).sum(axis=-1)
    lift = keys[..., LegChannel.LIFT] + over
    if table.bound_style is not None:
        higher, folded = table.bound_style.restyle_steps(table.height, swing, keys)
        lift, over = lift + higher, over + higher - folded
    now[..., Foothold.Y] += lift

    yaw, slope = now[..., Foothold.YAW], now[..., Foothold.PITCH]
    lie = turned(None, Y, yaw)
    if now[..., Foothold.PITCH :].any():
        lie = turned(turned(lie, X, slope), Z, now[..., Foothold.ROLL])
    return Feet(swing == 0, stance, swing, free, now[..., :3], over, yaw, lie, slope, keys)


def _rolled(anatomy: Anatomy, feet: Feet, pitch: Array) -> tuple[Array, Array]:
    """Each ankle's place in the world when its foot is tipped by `pitch`, and how far the toes then bend."""
    ankles, toes = foot_lock.roll(anatomy.soles, pitch, feet.free)
    return feet.sole + apply(feet.lie, ankles), toes


@dataclass(frozen=True, eq=False)
class Trunk:
    values: Array  # (actor, RootChannel and three angles a joint) in metres and radians
    local: Array  # (actor, joint, 3, 3), with the legs as at rest
    root: Array
    hips: Array  # (actor, leg, 3) the legs' top joints
    sockets: Array  # (actor, leg, 3, 3) the world rotations of their parents


def _values(table: GaitTable, state: State, mix: Mix, slope: Array) -> Array:
    puppet, clocks = table.anatomy.puppet, state.clocks.T.repeat(2, axis=0).T
    body = mix.curves(table.body, mix.rows, clocks)
    tightness = state.bend / table.turn_rate / np.hypot(1, state.speed * table.beat / table.height)
    drives = np.array([tightness, np.degrees(np.arctan(slope)), state.acceleration])
    angles = body[:, len(RootChannel) :] + (table.reflexes.T @ drives).T
    values = np.zeros((len(body), len(RootChannel) + 3 * len(puppet.joints)), body.dtype, "F")
    values[:, : len(RootChannel)] = body[:, : len(RootChannel)]
    values[:, table.columns[len(RootChannel) :]] = np.minimum(np.maximum(angles, table.limits[0]), table.limits[1])
    if state.sway is not None:
        columns, (least, most) = table.life.columns, table.life.limits
        values[:, columns] = np.minimum(np.maximum(values[:, columns] + state.sway, least), most)
    for wave in table.bound_style.waves if table.bound_style else ():  # after the limits, which a style may pass
        wave.add(table, mix, clocks, body, values)
    return values


def lowered(anatomy: Anatomy, hind: Array, fore: Array) -> tuple[Array, Array]:
    """The root's forward tilt and its drop that lower the girdles by `hind` and `fore`."""
    tilt = (fore - hind) / anatomy.wheelbase if anatomy.wheelbase else 0 * hind
    return tilt, hind + tilt * (float(anatomy.puppet.places[0, 2]) - anatomy.hind_z)


def carry_trunk(table: GaitTable, state: State, mix: Mix) -> Trunk:
    anatomy, puppet = table.anatomy, table.anatomy.puppet
    hind, fore, slope, _ = state.carriage.T
    values = _values(table, state, mix, slope)
    kind, offsets = values.dtype, puppet.offsets.astype(values.dtype)
    local = table.turner.rotations(values[:, len(RootChannel) :])

    carriage = turned(turned(None, Y, state.heading), Z, lean(state))
    dip, drop = lowered(anatomy, -hind, -fore)
    local[:, 0] = compose(turned(carriage, X, values[:, RootChannel.TILT] + np.arctan(dip)), local[:, 0])
    root = apply(carriage, puppet.places[0].astype(kind) + values[:, :3])
    root = root + vectors(state.place.imag, -drop, state.place.real)

    frames = {0: (local[:, 0], root)}
    for joint in anatomy.girdles[1:]:
        turn, place = frames[puppet.parents[joint]]
        frames[joint] = compose(turn, local[:, joint]), place + apply(turn, offsets[joint])
    sockets = np.empty((len(root), len(puppet.legs), 3, 3), kind, "F")
    hips = np.empty(sockets.shape[:-1], kind, "F")
    for leg, top in enumerate(anatomy.rig.tops):
        sockets[:, leg], hips[:, leg] = frames[puppet.parents[top]]
    return Trunk(values, local, root, hips + apply(sockets, offsets[anatomy.rig.tops]), sockets)


@dataclass(frozen=True, eq=False)
class PoseDraft:
    """A pose in the making: the trunk and the feet are placed, the legs between them not yet bent."""

    trunk: Trunk
    feet: Feet
    shape: leg_ik.LegShape
    ankles: Array  # (actor, leg, 3) where the legs' last joints should be
    pitch: Array  # (actor, leg) of each sole
    toes: Array  # (actor, leg) how far they are bent
    params: Array  # (actor, GaitParams)
    duty: Array  # (actor, leg)

    def too_high(self, length: Array) -> Array:
        """(actor, leg): how far each hip must come down for a leg of `length` to reach its foot."""
        return foot_lock.hip_drop(self.trunk.hips - self.ankles, length)


def shape_legs(table: GaitTable, mix: Mix, trunk: Trunk, feet: Feet) -> PoseDraft:
    """Give each leg its keyed shape, and roll its foot."""
    anatomy = table.anatomy
    shape = leg_ik.shape(anatomy.rig, feet.keys[..., LegChannel.HINGES :])

    # On the ground a sole's pitch is keyed. In the air it hangs from the leg, at the keyed angle to it.
    pitch = feet.keys[..., LegChannel.ROLL]
    gap = apply(inverse(feet.lie), _rolled(anatomy, feet, pitch)[0] - trunk.hips)
    aim = np.angle((gap[..., 1] + 1j * gap[..., 2]) / (shape.others + shape.strut))
    hanging = aim + shape.turns.sum(axis=-1) + feet.keys[..., LegChannel.FOOT] * anatomy.foot_signs
    pitch = pitch + (hanging - pitch) * feet.free
    places, toes = _rolled(anatomy, feet, pitch)
    return PoseDraft(trunk, feet, shape, places, pitch, toes, mix.params, mix.feet[..., FootParams.DUTY])


def spare_reach(table: GaitTable, state: State, draft: PoseDraft) -> Array:
    """(actor, leg): what a leg must keep in hand at the ends of its stance, to stop lengthening without a jolt."""
    at_speed = table.beat * np.abs(state.speed) * (0.008 - 0.005 * draft.params[:, GaitParams.VAULTS])
    return 0.0005 * table.height + (0.001 * table.height + at_speed[:, None]) * draft.feet.ends


def _upset(table: GaitTable, state: State) -> Array:
    """(actor, 1): 0 in the steady gait on level ground that the table was fitted to, and towards 1 off it."""
    speed = np.abs(state.speed)
    changing = np.hypot(state.acceleration, state.bend * (speed + 1)) + 8 * state.blend * (1 - state.blend)
    styled = table.bound_style.strain if table.bound_style else 0
    return np.tanh(changing + speed * (4 * state.carriage[:, Carriage.UNEVEN] + styled))[:, None]


def _rise_on_toes(table: GaitTable, draft: PoseDraft, width: Array, trailing: Array) -> PoseDraft:
    """Lift the heel of a trailing foot that is slipping out of reach."""
    short = length(draft.trunk.hips - draft.ankles) - draft.shape.reach - draft.feet.keys[..., LegChannel.DRAW]
    rise = foot_lock.heel_rise(table.anatomy.soles, soft_excess(short + 0.5 * width, 0.5 * width), draft.pitch)
    return _tipped(table, draft, rise * trailing * (1 - draft.feet.free))


def _tipped(table: GaitTable, draft: PoseDraft, more: Array) -> PoseDraft:
    places, toes = _rolled(table.anatomy, draft.feet, draft.pitch + more)
    return replace(draft, ankles=places, toes=toes, pitch=draft.pitch + more)


def _held_down(draft: PoseDraft, width: Array) -> Array:
    """(actor, leg): how far each hip must come down for its foot to be in reach."""
    feet = draft.feet
    # A foot in the air counts as on the ground below, less what the hip could fall in the time left.
    away = feet.swing * (1 - feet.swing)
    seconds = away * (1 + 4 * away) * (1 - draft.duty) / draft.params[:, GaitParams.HZ, None]
    short = draft.too_high(draft.shape.reach + feet.keys[..., LegChannel.DRAW]) + feet.over - GRAVITY / 2 * seconds**2
    return soft_excess(short, width)


def _propped_up(table: GaitTable, draft: PoseDraft, uneven: Array) -> Array:
    """(actor, leg): how far each hip must rise because its leg can fold no further."""
    squeezed = draft.shape.length(draft.shape.most) - length(draft.trunk.hips - draft.ankles)
    free = draft.feet.free
    up = 1.1 * soft_excess(squeezed - 0.1 * table.height * free, (0.025 + 0.05 * free) * table.height)
    return up * (1 - free * (1 - uneven))


def _settle(table: GaitTable, state: State, trunk: Trunk, down: Array, up: Array) -> Trunk:
    """Move each girdle by about the most that any of its legs asks, `down` and `up`."""
    anatomy, down, up = table.anatomy, down * down * down, up * up * up
    hind, fore = (np.cbrt(down @ girdle) - np.cbrt(up @ girdle) for girdle in (~anatomy.fore, anatomy.fore))
    (tilt, drop), root = lowered(anatomy, hind, fore), trunk.root.copy(order="K")
    root[:, 1] -= drop
    if not anatomy.wheelbase:
        return replace(trunk, root=root, hips=trunk.hips + (root - trunk.root)[:, None])
    heading = turned(None, Y, state.heading)
    turn = compose(turned(heading, X, tilt), inverse(heading))
    trunk.local[:, 0] = compose(turn, trunk.local[:, 0])
    hips = root[:, None] + apply(turn[:, None], trunk.hips - trunk.root[:, None])
    return replace(trunk, root=root, hips=hips, sockets=compose(turn[:, None], trunk.sockets))


def _bend_legs(
    table: GaitTable, draft: PoseDraft, trunk: Trunk, plane: Array, softness: Array, leaving: Array
) -> Array | None:
    """Write the legs into the trunk's rotations, each bent in its `plane`. Returns any shifts that a style needs."""
    anatomy, bound_style, feet, shifts = table.anatomy, table.bound_style, draft.feet, None
    foot_world = draft.ankles - trunk.hips
    foot_world *= (1 - feet.keys[..., LegChannel.DRAW] * ~feet.down / (length(foot_world) + 1e-12))[..., None]
    if bound_style is None:
        plane, foot_local = leg_ik.following(plane, foot_world)
        top, turns = leg_ik.solve(draft.shape, foot_local, softness, plane)
    else:
        top, turns, shifts = limbs.solve(
            anatomy, bound_style, draft.shape, plane, foot_world, softness, feet.free, leaving
        )
    leg_ik.bend(trunk.local, anatomy.rig, trunk.sockets, top, turns, turned(feet.lie, X, draft.pitch))
    return shifts


def _missed(table: GaitTable, draft: PoseDraft, trunk: Trunk, softness: Array, shifts: Array | None) -> Array:
    """(actor, leg): how far each leg falls short of its foot, after any stretch."""
    distance, shape, feet = length(draft.ankles - trunk.hips), draft.shape, table.anatomy.rig.feet
    miss = soft_excess(distance - shape.full, shape.full - shape.reach + softness)
    if shifts is None:
        return miss
    return miss - (distance - miss) * length(shifts[:, feet]) / length(table.anatomy.puppet.offsets[feet])


def lock_feet(table: GaitTable, state: State, draft: PoseDraft) -> tuple[Pose, Array]:
    """Bend the legs. Returns the pose, which takes over the arrays of `draft`, and which feet are on the ground."""
    anatomy, bound_style, feet = table.anatomy, table.bound_style, draft.feet
    gap = draft.trunk.hips - draft.ankles
    behind = gap[..., 2] * np.cos(state.heading)[:, None] + gap[..., 0] * np.sin(state.heading)[:, None]
    rigid = 1 - bound_style.stretch if bound_style else 1
    trailing = smoothstep(behind / (0.2 * table.height)) * rigid
    width = spare_reach(table, state, draft) + _upset(table, state) * 0.03 * (0.15 + feet.ends) * table.height
    draft = _rise_on_toes(table, draft, width, trailing)
    # A trailing foot that is about to lift does not hold its hip down; if it must, it leaves a moment early.
    leaving = trailing * smoothstep(4 * feet.stance - 2.6) * (1 - smoothstep(4 * feet.swing - 1))
    uneven = state.carriage[:, Carriage.UNEVEN, None]
    holding, limited = np.maximum(draft.params[:, GaitParams.VAULTS, None], uneven), np.ones(1, width.dtype)
    if bound_style is not None:  # a style may pass the joints' limits, and may put any gait out of reach
        limited = 1 - smoothstep(2 * bound_style.strain)[:, None]
        holding = np.maximum(holding, 1 - limited) * rigid
    down = _held_down(draft, width)
    down = down - leaving * (down if bound_style is None else limbs.spared(table.height, down, limited))
    down, up = down * holding, _propped_up(table, draft, uneven) * limited
    trunk = _settle(table, state, draft.trunk, down, up) if down.any() or up.any() else draft.trunk

    plane = turned(None, Y, feet.yaw + 0.3 * (state.heading[:, None] - feet.yaw))
    softness = 0.03 * table.height * feet.free + leaving * width
    shifts = _bend_legs(table, draft, trunk, plane, softness, leaving)
    ankles = trunk.local, anatomy.rig.feet, anatomy.soles.ankle_limits
    angles, excess = foot_lock.limit_excess(*ankles)
    for _ in range(2 if uneven.any() else 1):
        cramped, twisted = (
            each * (1 - feet.free) * limited for each in (np.maximum(-excess[..., 0], 0), excess[..., 2])
        )
        if not (cramped.any() or twisted.any()):
            break
        # Over an ankle that can bend no further the heel lifts, or the knee turns.
        draft, plane = _tipped(table, draft, 1.25 * cramped), turned(plane, Y, 1.3 * twisted)
        shifts = _bend_legs(table, draft, trunk, plane, softness, leaving)
        angles, excess = foot_lock.limit_excess(*ankles)
    foot_lock.take_off(trunk.local, anatomy.rig.feet, angles, excess * (smoothstep(2 * feet.free) * limited)[..., None])
    if uneven.any():  # an edge can leave a foot where no gait would put it
        foot_lock.confine(*ankles, limited)
        foot_lock.confine(trunk.local, anatomy.rig.tops, anatomy.soles.hip_limits, limited)
    if anatomy.soles.balls.size:
        trunk.local[:, anatomy.soles.balls] = turned(None, X, -draft.toes[:, anatomy.soles.jointed])
    early = (leaving > 0) & (_missed(table, draft, trunk, softness, shifts) > LIFTED * table.height)
    return Pose(anatomy.puppet, trunk.local, trunk.root, shifts), feet.down & ~early

"""From a `State` to a `Pose`. `gait_pose` tells it in order, and the rest of this file is its steps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from gaits.anatomy import Anatomy
from gaits.sample import Sample
from gaits.state import ARCH, Carriage, Foothold, State, arches, at_ends, eased_mix, lean, stepping, swing_path
from gaits.styles import headroom, limbs
from gaits.styles.bound_style import pointed
from gaits.table import STAND, GaitParams, GaitTable, LegChannel, Mix, RootChannel, key_phase, remembered
from puppets import foot_lock
from puppets.easing import smoothstep, soft_excess
from puppets.ik import leg as leg_ik
from puppets.pose import Pose
from puppets.rotations import Array, X, Y, Z, apply, compose, has_any, inverse, length, phasor, turned, vectors
from puppets.skeleton import GRAVITY

# Lengths among these tuning numbers are in hip heights.
LOOSEN, STIFFEN = 0.35, 0.3  # shares of a swing over which a sole's pitch passes from the ground to the leg, and back
SPARE_REACH, SPARE_AT_ENDS = 0.0005, 0.001  # that a leg keeps in hand through its stance, and more at its ends
SPARE_BOUNCING, SPARE_VAULTING = 0.008, 0.003  # and more still there, for each √(g·h) of speed
EASING, EASING_AT_ENDS = 0.0045, 0.03  # off a steady, level course: the reach over which the lock comes into play
TRAILING = 0.2  # how far behind its hip a foot must be to rise on its toes freely
LEAVING, LEFT = 0.65, 0.25  # the shares of its stance and its swing from which a foot lets go, and has done so
FADING = 0.25  # the share of either that it takes over that
SLACK = 0.03  # the reach over which a leg in the air eases into its full length
FOLDING, FOLDING_FREE = 0.025, 0.05  # that over which a fully folded leg begins to lift its hip; and more in the air
HANGING = 0.1  # how far a leg in the air may fail to fold before it does so
HIP_GAIN, HEEL_GAIN, KNEE_GAIN = 1.1, 1.25, 1.3  # how far each is moved, against the excess that it should take up
UNEVEN_GAIN = 4.0  # the lock is fully ready by 1/this of `Carriage.UNEVEN`
READY = 2.0  # how much fully uneven ground counts towards an unsteady course, where 1 m/s² counts 1
KNEE_FOLLOWS = 0.3  # how far a leg's plane turns from its foot's heading to its body's
VARIED = 0.18  # the share of a swing, at each end, over which its own height takes over from the table's
HEEL_GIVES = 0.015  # the reach that a trailing foot finds by lifting its heel, and again by leaving early
LESS_PITCH = 0.5  # an agile body leans for its acceleration over this power of its agility
LIFTED = 0.002  # a foot that its leg misses by more has left the ground


def gait_pose(table: GaitTable, state: State) -> tuple[Pose, Array, PoseDraft]:
    """The pose for `state`, which feet are on the ground, and the draft that it was made from."""
    # 1. Look the speed up in the table: four rows and their weights.
    mix = eased_mix(table, state.gaits, state.blend, state.speed)
    # 2. Put each foot on its foothold, or on its way to the next.
    feet = place_feet(table, state, mix)
    # 3. Carry the trunk over them, on its baked path.
    trunk = carry_trunk(table, state, mix, headroom.drop(table, mix, _wanting) if table.bound_style else 0.0)
    # 4. Shape the legs by their keys.
    draft = shape_legs(table, mix, trunk, feet)
    # 5. Bend them to reach their feet.
    return *lock_feet(table, state, draft), draft


def _wanting(table: GaitTable, state: State) -> tuple[Array, Array]:
    """The height that the trunk is given, and how far (actor, leg) it should come down to leave the lock idle."""
    mix = table.mix(state.gaits, state.blend, state.speed)
    draft = shape_legs(table, mix, carry_trunk(table, state, mix), place_feet(table, state, mix))
    lock = _engaged(table, state, draft, _idle_lock(table, state, draft))
    heel = HEEL_GIVES * table.height * (lock.trailing**3 + lock.leaving)
    return draft.trunk.values[:, RootChannel.Y], _short(draft) + lock.easing - heel


def sample(table: GaitTable, state: State) -> Sample:
    """The pose, with the figures that go with it."""
    posed, contacts, draft = gait_pose(table, state)
    names, leads, hz, stride = _shown(table, state.gaits, state.blend, state.speed)
    return Sample(
        pose=posed,
        contacts=contacts,
        gait=list(names),
        lead=list(leads),
        speed=np.abs(state.speed),
        hz=hz.copy(),
        length=stride.copy(),
        phase=state.cycles[:, 0].copy(),
        heading=np.degrees(state.heading),
        rise=draft.trunk.values[:, RootChannel.RISE].copy(),
        fold=draft.trunk.values[:, RootChannel.FOLD].copy(),
        find_forces=partial(_forces, table, state, draft.feet),
    )


@remembered
def _shown(table: GaitTable, gaits: Array, blend: Array, speed: Array) -> tuple[list[str], list[Any], Array, Array]:
    """The name and lead of the gait that each one is nearer to, and the rate and length of its strides."""
    shown = np.where((blend < 0.5) & (gaits[:, 0] != STAND), gaits[:, 0], gaits[:, 1])
    names, leads = table.labels[:, shown].tolist()
    hz, moving = table.cadence(stepping(gaits), smoothstep(blend), speed)[1], shown != STAND
    return names, leads, hz * moving, np.abs(speed) / hz * moving


def _forces(table: GaitTable, state: State, feet: Feet) -> Array:
    """(actor, leg, 3): the baked forces, in the world, with what the feet add to change the body's speed or course."""
    mix = eased_mix(table, state.gaits, state.blend, state.speed)
    phase = key_phase(feet.stance, feet.swing, mix.duty)
    forces = table.limping(mix.leg_curves(table.forces, phase), lambda limp: mix.leg_curves(limp.forces, phase))
    if table.bound_style is not None:  # a shorter stance must push harder
        natural = Mix(replace(table, bound_style=None), mix.rows, mix.weights)
        stretch = np.where(state.gaits[:, 1:] == STAND, 1, natural.duty / mix.duty)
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
    keys: Array  # (…, LegChannel)
    steps: Array | None  # (…, StepControl) of any style
    shape: leg_ik.LegShape  # of the legs, by those keys

    @cached_property
    def ends(self) -> Array:
        """1 at the ends of a stance and in swing, 0 at mid-stance."""
        squared = np.cos(np.pi * self.stance) ** 2
        return squared * squared * squared


def place_feet(table: GaitTable, state: State, mix: Mix) -> Feet:
    """Where each sole is: on its foothold, or on its keyed path to the next, arched over any ground in the way."""
    return _placed(table, state.cycles, state.prints, state.targets, state.lifts, mix)


@remembered
def _placed(table: GaitTable, cycles: Array, prints: Array, targets: Array, lifts: Array | None, mix: Mix) -> Feet:
    stance, swing = np.minimum(cycles / mix.duty, 1.0), mix.swing(cycles)
    phase = key_phase(stance, swing, mix.duty)
    keys = table.limping(mix.leg_curves(table.legs, phase), lambda limp: mix.leg_curves(limp.legs, phase))
    free, over = swing, 0.0 * swing
    if has_any(swing):
        rest = 1.0 - swing
        free = smoothstep(np.minimum(swing / LOOSEN, rest / STIFFEN))
        if lifts is not None:
            varied = 1.0 + (lifts - 1.0) * smoothstep(np.minimum(swing, rest) / VARIED)
            keys[..., LegChannel.LIFT : LegChannel.DRAW + 1] *= varied[..., None]
    now = swing_path(prints, targets, keys[..., LegChannel.GONE])
    if has_any(targets[..., ARCH]):
        over = (targets[..., ARCH] * arches(np.maximum(2 * phase - 1, 0))).sum(axis=-1)
        draw = keys[..., LegChannel.DRAW]
        draw *= 1 - over / (draw + over + 1e-9)  # the arch already folds the leg
    lift, steps = keys[..., LegChannel.LIFT] + over, None
    if table.bound_style is not None:
        steps = table.bound_style.mixed(table.bound_style.steps, mix)
        higher, folded = table.bound_style.restyle_steps(table.height, steps, swing, keys)
        lift, over = lift + higher, over + higher - folded
    now[..., Foothold.Y] += lift

    yaw = now[..., Foothold.YAW]
    lie = turned(None, Y, yaw)
    if has_any(now[..., Foothold.PITCH :]):
        lie = turned(turned(lie, X, now[..., Foothold.PITCH]), Z, now[..., Foothold.ROLL])
    shape = leg_ik.shape(table.anatomy.rig, keys[..., LegChannel.HINGES :])
    return Feet(swing == 0.0, stance, swing, free, now[..., :3], over, yaw, lie, keys, steps, shape)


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
    """`Trunk.values`: the baked curves, with the reflexes for turning, climbing and speeding, and any style."""
    puppet, clocks = table.anatomy.puppet, state.clocks.T.repeat(2, axis=0).T
    sound = mix.curves(table.body, mix.rows, clocks)
    body = table.limping(sound, lambda limp: mix.curves(limp.body, mix.rows, clocks))
    angles = body[:, len(RootChannel) :]
    if has_any(state.bend) or has_any(slope) or has_any(state.acceleration):
        tightness = state.bend / table.turn_rate / np.hypot(1.0, state.speed * (table.beat / table.height))
        drives = np.array([tightness, np.degrees(np.arctan(slope)), state.acceleration / table.agility**LESS_PITCH])
        angles = angles + (table.reflexes.T @ drives).T
    values = np.zeros((len(body), len(RootChannel) + 3 * len(puppet.joints)), body.dtype, "F")
    values[:, : len(RootChannel)] = body[:, : len(RootChannel)]
    values[:, table.columns[len(RootChannel) :]] = np.minimum(np.maximum(angles, table.limits[0]), table.limits[1])
    if state.sway is not None:
        columns, (least, most) = table.life.columns, table.life.limits
        values[:, columns] = np.minimum(np.maximum(values[:, columns] + state.sway, least), most)
    for wave in table.bound_style.waves if table.bound_style else ():  # after the limits, which a style may pass
        wave.add(table, mix, clocks, sound, values)
    return values


def _lowered(anatomy: Anatomy, hind: Array, fore: Array) -> tuple[Array, Array]:
    """The root's forward tilt and its drop that lower the last girdle and the first by `hind` and `fore`."""
    tilt = (fore - hind) / anatomy.wheelbase if anatomy.wheelbase else 0 * hind
    return tilt, hind + tilt * (float(anatomy.puppet.places[0, 2]) - anatomy.hind_z)


def carry_trunk(table: GaitTable, state: State, mix: Mix, lower: Array | float = 0.0) -> Trunk:
    """Lay the trunk's baked path on the heights at which the plan carries its girdles, and find the hips."""
    anatomy, puppet = table.anatomy, table.anatomy.puppet
    hind, fore, slope = state.carriage.T[: Carriage.UNEVEN]
    values = _values(table, state, mix, slope)
    values[:, RootChannel.Y] -= lower
    kind, offsets = values.dtype, puppet.offsets.astype(values.dtype, copy=False)
    local = table.turner.rotations(values[:, len(RootChannel) :])

    leaning = turned(None, Y, state.heading)
    if anatomy.sprawl or has_any(state.bend):
        leaning = turned(leaning, Z, lean(anatomy, state))
    dip, drop = _lowered(anatomy, -hind, -fore)
    local[:, 0] = compose(turned(leaning, X, values[:, RootChannel.TILT] + np.arctan(dip)), local[:, 0])
    root = apply(leaning, puppet.places[0].astype(kind) + values[:, :3])
    root = root + vectors(state.place.imag, -drop, state.place.real)

    frames = {0: (local[:, 0], root)}
    for joint in anatomy.trunk[1:]:
        turn, place = frames[puppet.parents[joint]]
        frames[joint] = compose(turn, local[:, joint]), place + apply(turn, offsets[joint])
    sockets = np.empty((len(root), len(puppet.legs), 3, 3), kind, "F")
    hips = np.empty(sockets.shape[:-1], kind, "F")
    for leg, socket in enumerate(anatomy.sockets):
        sockets[:, leg], hips[:, leg] = frames[socket]
    return Trunk(values, local, root, hips + apply(sockets, offsets.take(anatomy.rig.tops, axis=0)), sockets)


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

    @cached_property
    def distance(self) -> Array:
        """(actor, leg): from each hip to its ankle."""
        return length(self.ankles - self.trunk.hips)

    def too_high(self, length: Array) -> Array:
        """(actor, leg): how far each hip must come down for a leg of `length` to reach its foot."""
        return foot_lock.hip_drop(self.trunk.hips - self.ankles, length, self.shape.rig)


def shape_legs(table: GaitTable, mix: Mix, trunk: Trunk, feet: Feet) -> PoseDraft:
    """Hang each leg from the trunk in its keyed shape, and roll its foot."""
    anatomy, shape = table.anatomy, feet.shape
    if anatomy.sprawl and anatomy.rig.tips.any():
        feet = _on_tips(anatomy, trunk, feet)

    # On the ground a sole's pitch is keyed. In the air it hangs from the leg, at the keyed angle to it.
    pitch = feet.keys[..., LegChannel.ROLL]
    places, toes = _rolled(anatomy, feet, pitch)
    if not has_any(feet.free):
        return PoseDraft(trunk, feet, shape, places, pitch, toes, mix.params, mix.duty)
    foot_local = apply(inverse(feet.lie), places - trunk.hips)
    aim = np.angle((foot_local[..., 1] + 1j * foot_local[..., 2]) / (shape.others + shape.strut))
    hanging = aim + shape.turns.sum(axis=-1)
    if anatomy.sprawl:  # such a leg carries its foot level
        hanging = hanging * ~anatomy.rig.sprawled
    hanging = hanging + feet.keys[..., LegChannel.FOOT] * anatomy.foot_signs
    if feet.steps is not None:
        hanging = pointed(feet.steps, hanging, pitch)
    pitch = pitch + (hanging - pitch) * feet.free
    places, toes = _rolled(anatomy, feet, pitch)
    return PoseDraft(trunk, feet, shape, places, pitch, toes, mix.params, mix.duty)


def _on_tips(anatomy: Anatomy, trunk: Trunk, feet: Feet) -> Feet:
    """The feet, with each that is a tip stood level and turned about its toe to lie in its leg's plane."""
    soles, rig, puppet = anatomy.soles, anatomy.rig, anatomy.puppet
    toe = soles.half_length * soles.pointing
    toe = vectors(toe.imag, 0 * toe.real, toe.real)
    place, fans = feet.sole + apply(feet.lie, toe), np.array([leg.fan for leg in puppet.legs], toe.dtype)
    at_rest = puppet.places[[leg.toe for leg in puppet.legs]] - puppet.places[rig.tops]
    aside = (at_rest[:, X] * np.cos(fans) - at_rest[:, Z] * np.sin(fans)).astype(toe.dtype)
    out = place - trunk.hips
    level = turned(None, Y, leg_ik.sweep(out[..., X], out[..., Z], aside) - fans)
    lie = np.where(rig.tips[:, None, None], level, feet.lie)
    return replace(feet, sole=place - apply(lie, toe), lie=lie)


def spare_reach(table: GaitTable, state: State, draft: PoseDraft) -> Array:
    """(actor, leg): what a leg must keep in hand at the ends of its stance, to stop lengthening without a jolt."""
    return SPARE_REACH * table.height + _spare_at_ends(table, state.speed, draft.params) * draft.feet.ends


def _spare_at_ends(table: GaitTable, speed: Array, params: Array) -> Array:
    per_speed = SPARE_BOUNCING + (SPARE_VAULTING - SPARE_BOUNCING) * params[:, GaitParams.VAULTS]
    return (SPARE_AT_ENDS * table.height + per_speed * table.beat * np.abs(speed))[:, None]


def lock_feet(table: GaitTable, state: State, draft: PoseDraft) -> tuple[Pose, Array]:
    """The last resort, for feet that the bake and the plan have left out of reach, and then the legs' IK.

    Returns the pose, which takes over the arrays of `draft`, and which feet are on the ground.
    """
    anatomy, feet, lock = table.anatomy, draft.feet, _idle_lock(table, state, draft)
    short, planted = draft.distance - draft.shape.reach - feet.keys[..., LegChannel.DRAW], 1.0 - feet.free
    if _is_needed(table, draft, lock, short):
        lock = _engaged(table, state, draft, lock)
        # 1. The feet are already rolled. One that trails, and is slipping out of reach, lifts its heel further.
        short, may_rise = soft_excess(short + 0.5 * lock.easing, 0.5 * lock.easing), lock.trailing * planted
        if has_any(short * may_rise):
            draft = _tipped(table, draft, foot_lock.heel_rise(anatomy.soles, short, draft.pitch) * may_rise)
        # 2. The hips come down to feet that are still too far, and up from any that are too near.
        draft = _shift_hips(table, state, draft, lock)
    # 3. Bend the legs.
    plane = turned(None, Y, feet.yaw + KNEE_FOLLOWS * (state.heading[:, None] - feet.yaw))
    shifts = _bend_legs(table, draft, lock, plane)
    # 4. Over a planted ankle that can bend no further, the foot tips or the knee turns. Uneven ground takes two tries.
    local, ankles = draft.trunk.local, anatomy.soles.ankles
    angles, excess = foot_lock.limit_excess(local, ankles)
    is_uneven = has_any(lock.uneven)
    tries: list[Array | float] = [1.0, lock.uneven] if is_uneven else [1.0]
    for share in tries:
        if not has_any(excess):
            break
        held = planted * (share * lock.limited) * ~anatomy.rig.sprawled
        tipping, twisted = -excess[..., 0] * held, excess[..., 2] * held
        if has_any(tipping) or has_any(twisted):
            lock = _engaged(table, state, draft, lock) if lock.slack is None else lock
            draft, plane = _tipped(table, draft, HEEL_GAIN * tipping), turned(plane, Y, KNEE_GAIN * twisted)
            shifts = _bend_legs(table, draft, lock, plane)
            angles, excess = foot_lock.limit_excess(local, ankles)
    # 5. A foot in the air gives way to its ankle's limits. So does any, if the ground has put it where no gait would.
    if has_any(excess):
        foot_lock.take_off(local, ankles, angles, excess * (smoothstep(2.0 * feet.free) * lock.limited)[..., None])
    if is_uneven:
        foot_lock.confine(local, ankles, lock.limited * lock.uneven)
        foot_lock.confine(local, anatomy.soles.hips, lock.limited * lock.uneven)
    if anatomy.soles.balls.size:
        local[:, anatomy.soles.balls] = foot_lock.pitched(anatomy.soles, None, -draft.toes)[:, anatomy.soles.jointed]
    down = feet.down.copy(order="K")
    if lock.slack is not None and has_any(early := down & (lock.leaving > 0.0)):
        down &= ~(early & (_missed(draft, anatomy, lock.slack, shifts) > LIFTED * table.height))
    return Pose(anatomy.puppet, local, draft.trunk.root, shifts), down


@dataclass(frozen=True, eq=False)
class Lock:
    """How the foot lock treats each leg. Arrays broadcast to (actor, leg), and are shares unless they say."""

    easing: Array  # metres of reach over which the heel's rise and the hip's drop set in
    holding: Array  # the hip comes down for it; in a bouncing gait on level ground it keeps to its baked path
    limited: Array  # the joints' limits count; a style may pass them
    uneven: Array  # the ground is not level
    # The rest are None, and 0, while the lock is idle.
    slack: Array | None  # metres over which the leg eases into its full length, and so may fall short of its foot
    trailing: Array  # the foot is behind its hip
    leaving: Array  # and about to lift, so that it leaves a moment early rather than hold its hip down


def _idle_lock(table: GaitTable, state: State, draft: PoseDraft) -> Lock:
    course = state.speed, state.acceleration, state.bend, state.blend, state.carriage[:, Carriage.UNEVEN]
    easing, more_at_ends, holding, limited, uneven = _readiness(table, *course, draft.params)
    none = np.zeros((1, 1), easing.dtype)
    return Lock(easing + more_at_ends * draft.feet.ends, holding, limited, uneven, None, none, none)


def _is_needed(table: GaitTable, draft: PoseDraft, lock: Lock, short: Array) -> bool:
    """Whether any leg, `short` of its foot by so much, could be near to its full length or its tightest fold."""
    feet, height = draft.feet, table.height
    if table.bound_style is not None or has_any(lock.uneven):
        return True
    if has_any(short + lock.easing + feet.over > -SLACK * height * feet.free):
        return True
    return has_any(
        draft.distance - draft.shape.shortest < FOLDING * height + (FOLDING_FREE - HANGING) * height * feet.free
    )


def _engaged(table: GaitTable, state: State, draft: PoseDraft, lock: Lock) -> Lock:
    """The idle `lock`, told which feet trail."""
    feet, anatomy, style = draft.feet, table.anatomy, table.bound_style
    to_hip = draft.trunk.hips - draft.ankles
    toeward = np.multiply(phasor(state.heading)[:, None], anatomy.soles.pointing, order="F")
    trailing = smoothstep((to_hip[..., Z] * toeward.real + to_hip[..., X] * toeward.imag) / (TRAILING * table.height))
    if style is not None:
        trailing = trailing * (1 - style.stretch)
    leaving = trailing * smoothstep(np.minimum(feet.stance - LEAVING, LEFT + FADING - feet.swing) / FADING)
    if anatomy.sprawl:  # such a leg would drag its foot inward, not lift it
        leaving *= ~anatomy.rig.sprawled
    slack = SLACK * table.height * feet.free + leaving * lock.easing
    return Lock(lock.easing, lock.holding, lock.limited, lock.uneven, slack, trailing, leaving)


@remembered
def _readiness(
    table: GaitTable, speed: Array, acceleration: Array, bend: Array, blend: Array, uneven: Array, params: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """(actor, 1) each: a `Lock`'s easing, what a stance's ends add to that, and its holding, limited and uneven."""
    # The bake has seen to the steady gait on level ground. Off it, the lock sets in sooner and so more gently.
    style, pace, uneven = table.bound_style, np.abs(speed), np.minimum(np.maximum(UNEVEN_GAIN * uneven, 0.0), 1.0)
    changing = np.hypot(acceleration, bend * (pace + 1.0)) + 8.0 * blend * (1.0 - blend)
    changing = changing + 2.0 * table.fading + READY * uneven
    holding, limited = np.maximum(params[:, GaitParams.VAULTS], uneven)[:, None], np.ones((1, 1), speed.dtype)
    if style is not None:
        changing, limited = changing + pace * style.reaching, 1 - smoothstep(2 * style.strain)[:, None]
        holding = np.maximum(holding, smoothstep(2 * style.reaching)[:, None]) * (1 - style.stretch)
    unsteady = np.tanh(changing)[:, None] * table.height
    more_at_ends = _spare_at_ends(table, speed, params) + EASING_AT_ENDS * unsteady
    return SPARE_REACH * table.height + EASING * unsteady, more_at_ends, holding, limited, uneven[:, None]


def _tipped(table: GaitTable, draft: PoseDraft, more: Array) -> PoseDraft:
    """The draft with its feet rolled `more` radians further onto their toes."""
    if not has_any(more):
        return draft
    pitch = draft.pitch + more
    places, toes = _rolled(table.anatomy, draft.feet, pitch)
    return PoseDraft(draft.trunk, draft.feet, draft.shape, places, pitch, toes, draft.params, draft.duty)


def _short(draft: PoseDraft) -> Array:
    """(actor, leg): how far each hip must come down to reach its foot."""
    # A foot in the air counts as unlifted, less what the hip could fall in about the time to the nearer footfall.
    feet = draft.feet
    away = feet.swing * (1.0 - feet.swing)
    seconds = away * (1.0 + 4.0 * away) * (1.0 - draft.duty) / draft.params[:, GaitParams.HZ, None]
    return draft.too_high(draft.shape.reach + feet.keys[..., LegChannel.DRAW]) + feet.over - GRAVITY / 2 * seconds**2


def _shift_hips(table: GaitTable, state: State, draft: PoseDraft, lock: Lock) -> PoseDraft:
    """The draft with each girdle moved by about the most that any of its legs asks, down and up."""
    anatomy, trunk, feet, height = table.anatomy, draft.trunk, draft.feet, table.height
    down = lock.holding
    if has_any(down):
        down = soft_excess(_short(draft), lock.easing)
        spared = down if table.bound_style is None else limbs.spared(height, down, lock.limited)
        down = (down - lock.leaving * spared) * lock.holding
    # On uneven ground a leg in the air counts too, as its foot might hang down into a step.
    hanging = feet.free * (1.0 - lock.uneven)
    squeezed = draft.shape.shortest - draft.distance - HANGING * height * hanging
    up = soft_excess(squeezed, FOLDING * height + FOLDING_FREE * height * feet.free)
    if has_any(up):
        up = HIP_GAIN * up * (1.0 - hanging) * lock.limited
    if not (has_any(down) or has_any(up)):
        return draft

    def most(asked: Array) -> tuple[Any, Any]:
        """For the last girdle and the first. The cube root of a sum of cubes is a maximum with no corner."""
        return at_ends(anatomy, np.cbrt((asked * asked * asked) @ anatomy.members)) if has_any(asked) else (0.0, 0.0)

    lowered, raised = most(down), most(up)
    (tilt, drop), root = _lowered(anatomy, lowered[0] - raised[0], lowered[1] - raised[1]), trunk.root.copy(order="K")
    root[:, Y] -= drop
    if anatomy.wheelbase:
        heading = turned(None, Y, state.heading)
        turn = compose(turned(heading, X, tilt), inverse(heading))
        trunk.local[:, 0] = compose(turn, trunk.local[:, 0])
        hips = root[:, None] + apply(turn[:, None], trunk.hips - trunk.root[:, None])
        trunk = Trunk(trunk.values, trunk.local, root, hips, compose(turn[:, None], trunk.sockets))
    else:
        trunk = Trunk(trunk.values, trunk.local, root, trunk.hips + (root - trunk.root)[:, None], trunk.sockets)
    return PoseDraft(trunk, feet, draft.shape, draft.ankles, draft.pitch, draft.toes, draft.params, draft.duty)


def _bend_legs(table: GaitTable, draft: PoseDraft, lock: Lock, plane: Array) -> Array | None:
    """Write the legs into the trunk's rotations, each bent in its `plane`. Returns any shifts that a style needs."""
    anatomy, style, trunk, feet, shifts = table.anatomy, table.bound_style, draft.trunk, draft.feet, None
    foot_world = draft.ankles - trunk.hips
    distance = draft.distance + 1e-12
    drawn = distance - feet.keys[..., LegChannel.DRAW] * ~feet.down
    if has_any(lock.uneven):  # a leg that is lifted over a step eases into its tightest fold
        squeezed = draft.shape.shortest - drawn
        drawn = drawn + soft_excess(squeezed, FOLDING_FREE * table.height * feet.free) * lock.uneven * lock.limited
    foot_world *= (drawn / distance)[..., None]
    plane = leg_ik.swung(anatomy.rig, plane, foot_world)
    if style is None or feet.steps is None or lock.slack is None:
        plane, foot_local = leg_ik.following(plane, foot_world)
        top, turns = leg_ik.solve(draft.shape, foot_local, lock.slack, plane)
    else:
        top, turns, shifts = limbs.solve(
            anatomy, style, feet.steps, draft.shape, plane, foot_world, lock.slack, feet.free, lock.leaving
        )
    leg_ik.bend(
        trunk.local, anatomy.rig, trunk.sockets, top, turns, foot_lock.pitched(anatomy.soles, feet.lie, draft.pitch)
    )
    return shifts


def _missed(draft: PoseDraft, anatomy: Anatomy, slack: Array, shifts: Array | None) -> Array:
    """(actor, leg): how far each leg falls short of its foot, after any stretch."""
    distance, shape, feet = draft.distance, draft.shape, anatomy.rig.feet
    miss = soft_excess(distance - shape.full, shape.full - shape.reach + slack)
    if shifts is None:
        return miss
    return miss - (distance - miss) * length(shifts[:, feet]) / length(anatomy.puppet.offsets[feet])

"""From a gait table's file to a `GaitTable` for one puppet, scaled by dynamic similarity.

At equal Froude numbers, v²/gh, lengths go with the hip's height h, and times and speeds with its root.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from gaits.anatomy import Anatomy, anatomy
from gaits.loading import table_files
from gaits.loading.borrowing import Loan, loan
from gaits.loading.from_body.body_keys import Turns, swing_arms
from gaits.loading.life import USUAL_HABITS, life_table
from gaits.loading.names import ANGLES, joint_keys, meant, pair_of
from gaits.loading.schema import BodyCurves, Curve, Gait, LegCurve, LegPair, LifeKeys, Reflex, SpeedRow
from gaits.table import (
    HUMPS,
    SAMPLES,
    FootParams,
    GaitParams,
    GaitTable,
    LegChannel,
    LifeTable,
    RootChannel,
    Variant,
    cycles_at,
)
from puppets import files
from puppets.easing import smoothstep, through_keys
from puppets.errors import GambolError, unknown
from puppets.rotations import Array
from puppets.skeleton import Puppet, other_side

# A biped's legs are a third of its mass, and its balance holds only between speeds that were baked close together.
SPEEDS, BIPED_SPEEDS = 10, 25
PHASES = np.linspace(0, 1, SAMPLES + 1)


@dataclass(frozen=True)
class _Sampler:
    document: files.Document
    anatomy: Anatomy
    size: float  # the puppet's hip height against the table's
    own_keys: frozenset[str]
    loan: Loan | None  # if the table is that of a species with other joints

    def joints(self, name: str, place: files.Place) -> list[tuple[int, int]]:
        """The joints that `name` means. In a user's file it must mean some."""
        names = self.anatomy.puppet.names
        found = meant(names, name)
        if not found and name in self.own_keys and not meant(self.anatomy.puppet.cut, name):
            raise self.document.fault(place, unknown("joint", name, names))
        return found

    def body(self, body: BodyCurves, sway: float, symmetric: bool, place: files.Place) -> Array:
        """(sample, RootChannel and all angles)."""
        names = self.anatomy.puppet.names
        out = np.zeros((SAMPLES + 1, len(RootChannel) + 3 * len(names)))
        angles, loan = out[:, len(RootChannel) :], self.loan

        def turn(value: float | list[float] | Curve, link: int, name: str, joint_name: str) -> Array:
            late = 0.5 * (symmetric and joint_name.startswith("right_") and joint_name != name)
            return np.radians(_curve(value, sway, link, late))

        for axis, kind in enumerate(ANGLES):
            for name, value in getattr(body, kind).items():
                if loan and (lent := [each for each in meant(loan.species.names, name) if each[0] in loan.spreads]):
                    for joint, link in lent:
                        curve, spread = turn(value, link, name, loan.species.names[joint]), loan.spreads[joint][axis]
                        if kind == "flex" and place[0] == "gait":
                            curve -= (1 - loan.carriage[joint]) * curve[:-1].mean()
                        angles[:, spread != 0] += np.outer(curve, spread[spread != 0])
                else:
                    for joint, link in self.joints(name, (*place, kind, name)):
                        angles[:, 3 * joint + axis] += turn(value, link, name, names[joint])
        for name, value in (*body.shift.items(), *body.rider.items()):
            out[:, RootChannel[name.upper()]] = _curve(value, sway) * (1 if name == "fold" else self.size)
        return out

    def reflex(self, reflex: Reflex, name: str) -> Array:
        return self.body(BodyCurves(**reflex.model_dump()), 1, False, (name,))[0, len(RootChannel) :]

    def life(self, life: LifeKeys) -> LifeTable:
        puppet = self.anatomy.puppet
        usual = replace(self, size=puppet.leg_length, own_keys=frozenset())
        reader, habits = (usual, USUAL_HABITS) if life.habit is None else (self, life.habit)
        turns = []
        for name, habit in habits.items():
            curves = BodyCurves(**habit.model_dump(include=set(BodyCurves.model_fields)))
            turns.append((habit, reader.body(curves, 1, False, ("life", "habit", name))[0]))
        loose = [
            ([joint for joint, _ in self.joints(name, ("life", "loose", name))], freedom)
            for name, freedom in life.loose.items()
        ]
        return life_table(puppet, life, turns, loose, reader.size)

    def legs(self, row: SpeedRow, place: files.Place) -> tuple[Array, ...]:
        """(leg, FootParams), (leg, sample, LegChannel), each hinge's give (leg, hinge), and the loads (leg, hump)."""
        puppet, rig = self.anatomy.puppet, self.anatomy.rig
        feet = np.zeros((len(puppet.legs), len(FootParams)))
        curves = np.zeros((len(puppet.legs), SAMPLES + 1, LegChannel.HINGES + rig.hinges.shape[1]))
        names, give = [leg.name for leg in puppet.legs], np.zeros((len(puppet.legs), 1 + rig.hinges.shape[1]))
        if set(row.phase) != set(names):
            cause = f"'phase' names {', '.join(row.phase) or 'no leg'}, but {puppet.name} has {', '.join(names)}"
            raise self.document.fault(place, f'{cause}; with gaits = "body" a puppet gets a table that fits it')
        pairs = [pair_of(leg) for leg in puppet.legs]
        for pair in set(row.legs) - set(pairs):
            raise self.document.fault((*place, "legs", pair), unknown("pair of legs", pair, dict.fromkeys(pairs)))
        for number, (leg, pair) in enumerate(zip(puppet.legs, pairs, strict=True)):
            limb = row.legs.get(pair, LegPair())
            limb = limb.model_copy(update={"press": limb.press * row.press, "fold": limb.fold * row.fold})
            duty = limb.duty or row.duty
            if duty is None:
                raise self.document.fault(place, "each row needs a 'duty'")
            feet[number] = duty, row.phase[leg.name], limb.ahead * self.size, limb.track, np.radians(limb.toe_out)
            swing = np.clip((cycles_at(PHASES, np.array([duty])) - duty) / (1 - duty), 0, 1)
            curves[number, :, LegChannel.GONE] = _travelled(limb, swing)
            curves[number, :, LegChannel.LIFT] = _lifted(limb, swing) * self.size
            curves[number, :, LegChannel.ROLL] = _leg_curve(limb.roll, limb)
            short = joint_keys(puppet, leg)
            for name, curve in limb.flex.items():
                if name in short:
                    curves[number, :, LegChannel.FOOT + short.index(name)] = _leg_curve(curve, limb)
                    give[number, short.index(name)] = np.radians(curve.give) * limb.press
                elif name in self.own_keys:
                    raise self.document.fault((*place, "legs", pair, "flex", name), unknown("joint", name, short))
        return feet, curves, give[:, 1:], np.array([_sines(row.legs.get(pair, LegPair()).load) for pair in pairs])

    def params(self, row: SpeedRow, gait: Gait) -> Array:
        hz, sink = row.hz / np.sqrt(self.size), row.sink * self.size
        return np.array([hz, row.accelerate, row.brake, gait.vaults, sink, row.rounding])


@lru_cache(maxsize=512)
def _sampled(times: tuple[float, ...], keys: tuple[float, ...], late: float = 0.0, repeat: int = 1) -> Array:
    """Most curves are the same in every row of a gait, and on both sides."""
    return through_keys(times, keys, (PHASES - late) * repeat, period=1)


def _curve(value: float | list[float] | Curve, sway: float, link: int = 0, late: float = 0.0) -> Array:
    curve = value if isinstance(value, Curve) else Curve(keys=value if isinstance(value, list) else [value])
    times = tuple(number / len(curve.keys) for number in range(len(curve.keys)))
    values = _sampled(times, tuple(curve.keys), curve.at + curve.lag * link + late, curve.repeat)
    return values[:-1].mean() + (values - values[:-1].mean()) * sway


def _leg_curve(curve: LegCurve, limb: LegPair) -> Array:
    stance, swing = curve.stance * (2 if len(curve.stance) == 1 else 1), curve.swing
    times = [n / (len(stance) - 1) / 2 for n in range(len(stance))]
    times += [0.5 + (n + 1) / (len(swing) + 1) / 2 for n in range(len(swing))]
    keys = *(key * limb.press for key in stance), *(key * limb.fold for key in swing)
    return np.radians(_sampled(tuple(times), keys))


def _travelled(limb: LegPair, swing: Array) -> Array:
    """The share of its step that a foot has gone at each share of its swing. It leaves and lands at rest."""
    fine = np.linspace(0, 1, 2049)
    if limb.travel is None:
        speeds = smoothstep(fine / limb.launch) - smoothstep((fine - 1) / limb.land + 1)
    else:
        speeds = _arch(limb.travel, fine)
    gone = np.cumsum(speeds) - speeds / 2
    return np.interp(swing, fine, gone / gone[-1])


def _lifted(limb: LegPair, swing: Array) -> Array:
    """The height of a foot's path at each share of its swing."""
    if isinstance(limb.clear, list):
        return _arch(limb.clear, swing)
    return limb.clear * smoothstep(swing / min(limb.launch, 0.25)) * smoothstep((1 - swing) / min(limb.land, 0.25))


def _sines(keys: list[float]) -> Array:
    """(HUMPS,): the sine series that passes through `keys` at even moments."""
    moments = np.arange(1, len(keys) + 1) / (len(keys) + 1)
    return (
        2
        / (len(keys) + 1)
        * np.sin(np.pi * np.outer(np.arange(1, HUMPS + 1), moments))
        @ keys
        * (np.arange(HUMPS) < len(keys))
    )


def _arch(keys: list[float], swing: Array) -> Array:
    """A curve from zero, through `keys` at even moments, back to zero."""
    return through_keys(np.linspace(0, 1, len(keys) + 2), [0, *keys, 0], swing)


def _regrid(speeds: list[float], count: int, values: list[Array]) -> Array:
    """Rows at any speeds, as `count` evenly spaced ones."""
    grid = np.linspace(speeds[0], speeds[-1], count)
    weights = np.array([np.interp(grid, speeds, one) for one in np.eye(len(speeds))])
    return np.tensordot(weights, np.array(values), axes=(0, 0))


def _mirrored(puppet: Puppet, params: Array, feet: Array, body: Array, *by_leg: Array) -> tuple[Array, ...]:
    """A gait's arrays on the other lead."""
    names = [leg.name for leg in puppet.legs]
    swap = [names.index(other_side(name)) for name in names]
    partners = [puppet.index(other_side(name)) for name in puppet.names]
    # A paired joint's axes are mirrored already; one on the midline keeps only its turn about X.
    signs = [np.ones(3) if partners[n] != n else 2 * np.abs(j.axes[:, 0]) - 1 for n, j in enumerate(puppet.joints)]
    angles = body[..., len(RootChannel) :].reshape(*body.shape[:-1], -1, 3)[..., partners, :] * signs
    extra = body[..., : len(RootChannel)] * np.where(np.arange(len(RootChannel)) == RootChannel.X, -1, 1)
    return (
        params,
        feet[:, swap],
        np.concatenate([extra, angles.reshape(*body.shape[:-1], -1)], -1),
        *(each[:, swap] for each in by_leg),
    )


def _with_arms(
    written: table_files.Written, puppet: Puppet, lent: Loan | None
) -> dict[str, tuple[Gait, list[SpeedRow]]]:
    """The table's gaits. If it was made for another body, such as a centaur's for a horse, idle arms swing too."""
    named = {
        name for _, rows in written.gaits.values() for row in rows for kind in ANGLES for name in getattr(row, kind)
    }
    keyed = {joint for name in named for joint, _ in meant(puppet.names, name)}
    idle = [arm for arm in puppet.arms if keyed.isdisjoint(arm.chain)]
    if lent and lent.species.arms:
        return written.gaits
    if not idle or not (written.file.based_on or written.document.path.parent == table_files.TABLES):
        return written.gaits

    def swinging(gait: Gait, row: SpeedRow) -> SpeedRow:
        turns = Turns(puppet)
        swing_arms(turns, idle, gait.kind, row.phase.get(puppet.legs[puppet.girdles[0][0]].name, 0))
        arms = BodyCurves.model_validate(turns.keys())
        return row.model_copy(update={angle: getattr(row, angle) | getattr(arms, angle) for angle in ANGLES})

    return {name: (gait, [swinging(gait, row) for row in rows]) for name, (gait, rows) in written.gaits.items()}


def read_table(puppet: Puppet) -> GaitTable:
    """The puppet's table as its file has it, before it is baked."""
    if not puppet.has_gaits:
        raise GambolError(f"{puppet.name} has no legs or no gait table, so it can only stand")
    return sample_table(table_files.read(table_files.find(puppet), puppet), puppet)


def sample_table(written: table_files.Written, puppet: Puppet, count: int | None = None) -> GaitTable:
    """The keys of a table's file as arrays, sized for `puppet`, at `count` speeds of each gait."""
    file, count = written.file, count or (SPEEDS if len(puppet.legs) > 2 else BIPED_SPEEDS)
    lent = loan(written, puppet)
    written, leg_length = (lent.gaits(written), lent.leg_length) if lent else (written, puppet.leg_length)
    reader = _Sampler(written.document, anatomy(puppet), leg_length / file.hip_height, written.own_keys, lent)
    pace = float(np.sqrt(reader.size))

    variants, parts = [], list[tuple[Array, ...]]()
    for name, (gait, rows) in _with_arms(written, puppet, lent).items():
        speeds, place = [row.speed for row in rows], ("gait", name)
        feet, *by_leg = zip(*(reader.legs(row, place) for row in rows), strict=True)
        body = [reader.body(row, row.sway, gait.lead is None, place) for row in rows]
        arrays = tuple(
            _regrid(speeds, count, list(v)) for v in ([reader.params(row, gait) for row in rows], feet, body, *by_leg)
        )
        slowest, fastest, usual, leave = (pace * v for v in (speeds[0], speeds[-1], gait.usual, gait.leave or 0))
        enter = None if gait.enter is None else pace * gait.enter
        for lead in [None] if gait.lead is None else [gait.lead, other_side(gait.lead)]:
            way = -1.0 if gait.backward else 1.0
            variants.append(Variant(name, lead, slowest, fastest, usual, enter, leave or enter or 0, way))
            parts.append(arrays if lead == gait.lead else _mirrored(puppet, *arrays))

    # Standing is the first gait at no speed, with a breath for a stride.
    standing = [np.repeat(array[:1], count, axis=0) for array in parts[0]]
    standing[0][:, GaitParams.HZ] = file.stand.hz / pace
    standing[2][:] = reader.body(file.stand, 1, False, ("stand",))
    all_params, all_feet, all_body, all_legs, give, loads = (
        np.concatenate(arrays) for arrays in zip(standing, *parts, strict=True)
    )
    reflexes = np.array([reader.reflex(getattr(file, name), name) for name in ("turning", "climbing", "speeding")])
    baked = np.isin(np.arange(reflexes.shape[1]), [0, 1, 2, 3 * (reader.anatomy.neck or 0)])  # the root, and a nod
    channels = np.flatnonzero(all_body[..., len(RootChannel) :].any(axis=(0, 1)) | reflexes.any(axis=0) | baked)
    return GaitTable(
        anatomy=reader.anatomy,
        variants=(Variant("stand", None, 0, 0, 0, 0, 0, 1), *variants),
        params=all_params,
        feet=all_feet,
        body=np.ascontiguousarray(all_body[..., np.r_[: len(RootChannel), len(RootChannel) + channels]]),
        legs=all_legs,
        forces=np.zeros((*all_legs.shape[:-1], 3)),
        give=give,
        loads=loads,
        channels=channels,
        reflexes=reflexes[:, channels],
        turn_rate=float(np.radians(file.turn_rate)) / pace,
        grip=file.grip,
        life=reader.life(file.life),
    )

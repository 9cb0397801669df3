"""A species' table, lent to a body whose joints differ from the species'.

The body keeps the species' gaits and rhythms. Each bend of its back, neck, tail or arms is spread over the joints that
it has there. A leg that is built like the species' keeps its keys, and any other gets keys from its own shape.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from gaits.loading.from_body.leg_keys import leg_keys
from gaits.loading.from_body.parts import upright
from gaits.loading.from_body.reach import MOST_SHIFT, Reach
from gaits.loading.from_body.rhythms import Rhythm
from gaits.loading.names import joint_keys, meant, pair_of
from gaits.loading.schema import Gait, LegCurve, LegPair, SpeedRow
from gaits.loading.table_files import TABLES, Written
from puppets.ik import leg as leg_ik
from puppets.loading.build import as_puppet
from puppets.rotations import Array, Y, Z
from puppets.skeleton import Leg, Puppet

LEAST_SIZE = 0.6  # of its hip's height: the shortest legs whose strides a body takes, however little it can reach
LONG_FOOT = 0.4  # of that height, from heel to toe
# How far a leg may differ and keep the species' keys: in its strut's opening, and its foot's share of its height.
LIKE_OPENING, LIKE_FOOT = np.radians(28), 0.1


@dataclass(frozen=True, eq=False)
class Loan:
    species: Puppet
    puppet: Puppet

    @cached_property
    def spreads(self) -> dict[int, Array]:
        """For each of the species' joints that is spread: (its angle, the puppet's joint × angle), what a turn adds."""
        spreads = {}
        for lent, own in self._chains():
            for joint, shares in zip(lent, _overlaps(len(lent), len(own)), strict=True):
                spread = np.zeros((3, len(self.puppet.joints), 3))
                for target, share in zip(own, shares, strict=True):
                    spread[:, target] = share * self.species.joints[joint].axes @ self.puppet.joints[target].axes.T
                spreads[joint] = spread.reshape(3, -1)
        return spreads

    def _chains(self) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
        """The species' joints in each part, and the puppet's. A part that a puppet's file cuts short stays short."""
        lent, own = _parts(self.species), _parts(self.puppet)
        if not own["neck"] or not own["head"]:  # what there is must do the work of both
            lent["neck"], own["neck"] = lent["neck"] + lent.pop("head"), own["neck"] + own.pop("head")
        for part, joints in lent.items():
            if own.get(part) and not any(self.species.names[joint] in self.puppet.cut for joint in joints):
                yield joints, own[part]

    @cached_property
    def carriage(self) -> Array:
        """(species' joint,): how much of its mean flexion in a gait the puppet takes over.

        A gait lowers a raised neck and lifts a hanging tail. One that is nearer to level at rest has less far to go.
        """
        lent, own, shares = _parts(self.species), _parts(self.puppet), np.ones(len(self.species.joints))
        for part, joints in (("neck", lent["neck"] + lent["head"]), ("tail", lent["tail"])):
            usual = upright(self.species, lent[part])
            if abs(usual) > 0.2:  # else the species' own is about level
                shares[joints] = np.clip(np.arcsin(upright(self.puppet, own[part])) / np.arcsin(usual), 0, 1)
        return shares

    @cached_property
    def _legs(self) -> dict[str, tuple[Leg, Leg]]:
        """The species' and the puppet's left leg of each pair."""
        own = {leg.name: leg for leg in self.puppet.legs}
        return {pair_of(leg): (leg, own[leg.name]) for leg in self.species.legs if leg.name.startswith("left")}

    @cached_property
    def _unlike(self) -> set[str]:
        """The pairs whose legs are not built like the species'."""
        legs = self._legs.items()
        return {pair for pair, (lent, own) in legs if not _is_alike(self.species, lent, self.puppet, own)}

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self.puppet)

    @cached_property
    def leg_length(self) -> float:
        """What the table is scaled by. Legs that cannot step as far as the species' count as shorter."""
        own, usual = self._reach.free_step, _reach_of(self.species).free_step / self.species.leg_length
        return float(np.clip(own / usual, LEAST_SIZE * self.puppet.leg_length, self.puppet.leg_length))

    @cached_property
    def _shifts(self) -> tuple[float, Array]:
        """How much further ahead than the table says the feet go: all of them at a stand, and each when moving.

        However a body was posed at rest, its feet then pass under its hips, or a biped's weight, as the species' do.
        """
        lent, own, size = _reach_of(self.species), self._reach, self.leg_length / self.species.leg_length
        standing = own.balance - size * lent.balance
        moving = np.zeros(len(self.puppet.legs))
        for usual, pair in zip(self.species.girdles, self.puppet.girdles, strict=True):
            moving[list(pair)] = size * _lead(lent, usual[0]) - _lead(own, pair[0])
        if len(self.puppet.girdles) > 1:  # a heavy head draws the feet forward
            moving += standing / 2
        return standing, moving

    def gaits(self, written: Written) -> Written:
        """The table with its legs' keys made to suit the puppet."""
        size = self.leg_length / written.file.hip_height
        return replace(written, gaits={name: self._gait(name, *each, size) for name, each in written.gaits.items()})

    def _gait(self, name: str, gait: Gait, rows: list[SpeedRow], size: float) -> tuple[Gait, list[SpeedRow]]:
        made = {}
        if self._unlike:
            usual = min(rows, key=lambda row: abs(row.speed - gait.usual))
            duty = usual.duty or 0.5
            rhythm = Rhythm(name, "", gait.kind, (), 0, None, (duty, duty), ())
            ahead = np.array([self._ahead(usual, pair_of(leg), size) for leg in self.puppet.legs])
            made = leg_keys(self._reach, rhythm, usual.speed / usual.hz * duty * size, duty, ahead)

        def limb(row: SpeedRow, pair: str) -> LegPair:
            lent, ahead = row.legs[pair], self._ahead(row, pair, size) / size
            if pair not in self._unlike:
                return lent.model_copy(update={"ahead": ahead, "flex": self._renamed(lent, *self._legs[pair])})
            own = LegPair.model_validate(made[pair])
            tipping = self._tipping(self._legs[pair][1])
            keys = {"flex": own.flex, "roll": _times(own.roll, tipping), "fold": lent.fold * tipping}
            return lent.model_copy(update={"ahead": ahead} | keys)

        return gait, [row.model_copy(update={"legs": {pair: limb(row, pair) for pair in row.legs}}) for row in rows]

    def _tipping(self, leg: Leg) -> float:
        """How much of the usual roll and fold suits a foot. A cartoon's long one would lift its ankle to the knee."""
        sole = 0.0 if leg.heel is None else self.puppet.places[leg.toe, Z] - self.puppet.places[leg.heel, Z]
        return float(LONG_FOOT / max(sole / self.puppet.hip_height, LONG_FOOT))

    def _ahead(self, row: SpeedRow, pair: str, size: float) -> float:
        """Metres from a foot's place at rest to the middle of its step, which overreaches no more than the species'."""
        (lent, own), (standing, moving), limb = self._legs[pair], self._shifts, row.legs[pair]
        if not row.speed:
            return limb.ahead * size + standing
        number, half = self.puppet.legs.index(own), row.speed / row.hz * (limb.duty or row.duty or 0) / 2
        back, front = np.array(_reach_of(self.species).span)[:, self.species.legs.index(lent)]
        least = self._reach.span[0][number] + size * min(half, limb.ahead - back)
        most = self._reach.span[1][number] - size * min(half, front - limb.ahead)
        ahead = np.clip(limb.ahead * size + moving[number], least, most) if least < most else (least + most) / 2
        keyed, furthest = limb.ahead * size, MOST_SHIFT * self._reach.leg
        return float(np.clip(ahead, keyed - furthest, keyed + furthest))

    def _renamed(self, limb: LegPair, lent: Leg, own: Leg) -> dict[str, LegCurve]:
        """The keys of the species' leg `lent`, for the same joints of `own`, whatever their names and axes."""
        names = zip(joint_keys(self.species, lent), joint_keys(self.puppet, own), strict=True)
        signs = _signs(self.species, lent) * _signs(self.puppet, own)
        return {
            new: _times(limb.flex[old], sign) for (old, new), sign in zip(names, signs, strict=True) if old in limb.flex
        }


def loan(written: Written, puppet: Puppet) -> Loan | None:
    """None unless the table is a shipped one, and the puppet has its species' legs but not all the same joints."""
    if written.document.path.parent != TABLES:
        return None
    species = as_puppet(written.document.path.stem)
    if {leg.name for leg in species.legs} != {leg.name for leg in puppet.legs} or any(leg.fan for leg in puppet.legs):
        return None
    if puppet.model is None and species.names == puppet.names and species.legs == puppet.legs:
        return None
    return Loan(species, puppet)


_reach_of = cache(Reach)  # for the species, which are few


def _lead(reach: Reach, leg: int) -> float:
    """How far a sole stands ahead of its hip at rest, or of a biped's centre of mass."""
    over = reach.hips[leg] if len(reach.pairs) > 1 else reach.puppet.rest.centre_of_mass
    return float(reach.soles[leg, Z] - over[Z])


def _parts(puppet: Puppet) -> dict[str, list[int]]:
    """The joints that can bend in each part, from the root outward."""

    def named(name: str) -> list[int]:
        return [joint for joint, _ in meant(puppet.names, name)]

    head, front = named("head"), puppet.legs[puppet.girdles[0][0]].chain[0]
    neck = [joint for joint, name in enumerate(puppet.names) if name.rstrip("_0123456789") == "neck"]
    end_of_back = front if len(puppet.girdles) > 1 else (neck + head + [0])[0]
    parts = {"root": [0], "back": puppet.line_to(end_of_back)[1:-1], "neck": neck, "head": head, "tail": named("tail")}
    if len(puppet.girdles) == 1:
        parts |= {f"{arm.name} {link}": [joint] for arm in puppet.arms for link, joint in enumerate(arm.chain)}
    return {part: [j for j in joints if not j or len(puppet.joints[j].limits)] for part, joints in parts.items()}


def _overlaps(lent: int, own: int) -> Array:
    """(lent, own): the share of each link of one chain that lies along each link of another, as long as it."""
    starts, ends = np.arange(lent)[:, None] * own, np.arange(1, lent + 1)[:, None] * own
    return (np.minimum(ends, np.arange(1, own + 1) * lent) - np.maximum(starts, np.arange(own) * lent)).clip(0) / own


def _is_alike(species: Puppet, lent: Leg, puppet: Puppet, own: Leg) -> bool:
    """Whether two legs can share keys: they have the same chain, are bent as far at rest, and have as high a foot."""

    def build(body: Puppet, leg: Leg) -> tuple[tuple[int, int, float], float, float]:
        rig, number = leg_ik.rig(body), body.legs.index(leg)
        opening = leg_ik.shape(rig, np.zeros(rig.hinges.shape)).opening[number]
        chain = len(leg.chain), leg.chain.index(leg.strut), rig.way[number]
        return chain, opening, body.places[leg.chain[-1], Y] / body.places[leg.chain[0], Y]

    (chain, opening, foot), usual = build(puppet, own), build(species, lent)
    return chain == usual[0] and abs(opening - usual[1]) < LIKE_OPENING and abs(foot - usual[2]) < LIKE_FOOT


def _signs(puppet: Puppet, leg: Leg) -> Array:
    """The way that each joint of `joint_keys` flexes."""
    return np.array([leg_ik.flexion_sign(puppet, leg, joint) for joint in (leg.chain[-1], *leg.chain[1:-1])])


def _times(curve: LegCurve, factor: float) -> LegCurve:
    stance, swing = ([factor * key for key in keys] for keys in (curve.stance, curve.swing))
    return LegCurve.model_construct(stance=stance, swing=swing, give=factor * curve.give)

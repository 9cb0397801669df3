"""The joints of a model's proxy: one for each bone that we drive, under the name that it has in our own puppets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gambol.rigs import model_feet
from gambol.rigs.joint_map import ARM, SIDES
from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.model_feet import HEEL_STRIKE, TOE_OFF
from gambol.rigs.posture import Posture, wing_root
from puppets import Puppet
from puppets.loading.build import as_puppet
from puppets.rotations import Array, X, Y, Z
from puppets.skeleton import Arm, Joint, Leg
from puppets.sprawl import fan_of, with_planes
from puppets.vectors import FORWARD, UP

MOST_NECK, MOST_TAIL = 3, 6  # joints; the bones between them go along
TIGHTEST = 155.0  # degrees from straight to which a knee, hock or elbow folds
BACKWARDS = 12.0  # degrees: a joint that is bent the other way by more than this does bend that way
STEEP = 0.8  # a bone above the shoulder is a shoulder blade if it rises by this much of its run
BLADE = np.array([0, 0.24, -0.2])  # of a shoulder's height: from it to the top of a dog's shoulder blade
FOLDS = {"stifle": 1, "knee": 1, "hock": -1, "ankle": -1, "shoulder": 1, "elbow": -1}  # +1 takes the foot back
SPRAWLED_HIP = np.array([[-60.0, 60], [-70, 70], [-45, 45]])
SPRAWLED_HINGE = np.array([[-70.0, 70]])
LOOSE = np.tile([-45.0, 45], (3, 1))  # the limits of a joint that none of our species has


class ProxyJoints:
    """Builds the bare puppet. `numbers` says which of its joints stands for each of the model's that is driven."""

    def __init__(self, posture: Posture, feet: Sequence[int]) -> None:
        self.posture, self.places, body = posture, posture.places, posture.plan.body
        kinds = ["human"] * body.person + ["trex"] * (len(body.legs) == 1) + ["dog", "horse", "trex", "human"]
        self.usual = {joint.name: joint for kind in reversed(kinds) for joint in as_puppet(kind).joints}
        self.joints: list[Joint] = []
        self.numbers: dict[int, int] = {}
        self._trunk()
        arms = [self._arm(side, arm) for side, arm in zip(SIDES, body.arms or (), strict=False)]
        limbs = [
            (pair, side, leg) for pair, legs in enumerate(body.legs) for side, leg in zip(SIDES, legs, strict=True)
        ]
        legs = [self._leg(*limb, foot) for limb, foot in zip(limbs, feet, strict=True)]
        # Left before right and hind before fore, as in any puppet.
        legs.sort(key=lambda leg: (leg.name.startswith("right"), self.joints[leg.toe].place[Z]))
        puppet = Puppet("", tuple(self.joints), legs=tuple(legs), arms=tuple(filter(None, arms)))
        self.puppet = with_planes(puppet) if len(body.legs) > 1 else puppet

    def carrier(self, joint: int) -> int:
        """The proxy's joint that carries one of the model's."""
        return next(self.numbers[each] for each in self.posture.tree.line_to(joint)[::-1] if each in self.numbers)

    def _add(self, name: str, joint: int, like: str | None = None) -> int:
        """Drive `joint`, with the axes and limits that our species give to the joint of that name, or to `like`."""
        if joint not in self.numbers:
            usual = self.usual.get(like or name)
            axes, limits = (usual.axes, usual.limits) if usual else (np.eye(3), LOOSE)
            parent = self.carrier(joint) if self.joints else -1
            self.numbers[joint] = len(self.joints)
            self.joints.append(Joint(name, parent, self.places[joint], axes, limits))
        return self.numbers[joint]

    def _point(self, name: str, parent: int, place: Array) -> int:
        self.joints.append(Joint(name, parent, place, np.eye(3), LOOSE[:0]))
        return len(self.joints) - 1

    def _farthest(self, name: str, joint: int, way: Array) -> None:
        """Mark the end of the flesh that `joint` carries."""
        points = self.posture.flesh(joint)
        self._point(name, self.numbers[joint], points[(points @ way).argmax()])

    def _trunk(self) -> None:
        plan = self.posture.plan
        trunk, is_person = plan.body.trunk, plan.body.person
        assert trunk is not None
        self._add("pelvis", 0)
        back = ["lumbar", "spine"] if len(plan.body.legs) == 2 and len(trunk.spine) > 1 else ["spine"]
        for number, name in enumerate(back if trunk.spine else []):
            self._add(name, trunk.spine[len(trunk.spine) * number // len(back)])
        if trunk.chest is not None:
            self._add("chest", trunk.chest)
        for number, joint in enumerate(_spread(trunk.neck, 1 if is_person else MOST_NECK), 1):
            self._add(f"neck_{number}".removesuffix("_1"), joint)
        if trunk.head is not None:
            self._add("head", trunk.head)
            self._farthest(*(("crown", trunk.head, UP) if is_person else ("muzzle", trunk.head, FORWARD - UP / 3)))
        for side, ear in zip(SIDES, plan.ears, strict=False):
            self._add(f"{side}_ear", ear[0])
        if plan.jaw is not None:
            self._add("jaw", plan.jaw)
        if tail := _spread(trunk.tail[:-1], MOST_TAIL):
            for number, joint in enumerate(tail, 1):
                self._add(f"tail_{number}", joint, None if len(plan.body.legs) == 1 else f"tail_{min(number, 2)}")
            self._point("tail_tip", self.numbers[tail[-1]], self.places[trunk.tail[-1]])

    def _arm(self, side: str, arm: FoundLimb) -> Arm | None:
        """Wings only go along with the body."""
        if self.posture.plan.has_wings:
            self._add(f"{side}_wing", wing_root(self.posture, arm))
            return None
        if arm.girdle is not None and self.posture.plan.body.person:
            self._add(f"{side}_clavicle", arm.girdle)
        chain = tuple(self._add(f"{side}_{part}", joint) for part, joint in zip(ARM, arm.joints, strict=False))
        self._farthest(f"{side}_hand", arm.end, self.posture.way(arm.middle, arm.end))
        return Arm(side, chain)

    def _parts(self, pair: int, limb: FoundLimb, foot: int) -> tuple[str, dict[str, int]]:
        """A leg's name after its side, and its joints by theirs, from the top to the foot."""
        body = self.posture.plan.body
        above = [joint for joint in dict.fromkeys([limb.top, limb.middle, limb.end, limb.ball]) if joint < foot]
        if len(body.legs) > 2:
            names = ["hip", "knee", "ankle", "tarsus", "foot"]
            return f"_{pair + 1}", {f"{pair + 1}_{n}": joint for n, joint in zip(names, [*above, foot], strict=False)}
        if len(body.legs) == 1:
            return "", dict(zip(["hip", "knee", "ankle", "ball"], [*above[:3], foot], strict=False))
        end = "hind" if pair else "fore"
        names = ["hip", "stifle", "hock"] if pair else ["shoulder", "elbow", "carpus"]
        parts = dict(zip([*names, f"{end}_fetlock"], above, strict=False))
        parts[f"{end}_coffin" if len(above) > 3 else f"{end}_paw"] = foot
        return f"_{end}", parts

    def _is_sprawled(self, joints: Sequence[int]) -> bool:
        """Whether the leg with these joints of the model's stands out from the body."""
        chain = tuple(Joint("", at - 1, self.places[joint], np.eye(3), LOOSE) for at, joint in enumerate(joints))
        return len(self.posture.plan.body.legs) > 1 and bool(fan_of(Puppet("", chain), range(len(chain))))

    def _scapula(self, name: str, limb: FoundLimb) -> int:
        """A foreleg swings from its shoulder blade. If the rig has none, the shoulder slides as if it had."""
        if limb.girdle is not None and limb.girdle not in self.numbers:
            blade = self.places[limb.girdle] - self.places[limb.top]
            if blade[Y] > STEEP * math.hypot(blade[X], blade[Z]) and blade[Z] < 0:
                return self._add(name, limb.girdle)
        shoulder, usual = self.places[limb.top], self.usual[name]
        self.joints.append(
            Joint(name, self.carrier(limb.top), shoulder + BLADE * shoulder[Y], usual.axes, usual.limits)
        )
        return len(self.joints) - 1

    def _leg(self, pair: int, side: str, limb: FoundLimb, foot: int) -> Leg:
        posture, body = self.posture, self.posture.plan.body
        suffix, parts = self._parts(pair, limb, foot)
        name, is_sprawled = side + suffix, self._is_sprawled(list(parts.values()))
        blade = [self._scapula(f"{side}_scapula", limb)] if "shoulder" in parts and not is_sprawled else []
        likes = {} if body.person or "ball" in parts else {"ankle": "ball"}  # a bird's foot may hang from its ankle
        chain = (*blade, *(self._add(f"{side}_{p}", parts[p], f"{side}_{likes.get(p, p)}") for p in parts))
        for upper, lower in pairwise(chain):
            self.joints[lower] = replace(self.joints[lower], parent=upper)
        toe = heel = None
        if foot == limb.tip:
            ankle, toe = model_feet.peg(posture, limb)
            self.joints[chain[-1]] = replace(self.joints[chain[-1]], place=ankle)
        if is_sprawled or len(body.legs) > 2:
            toe, is_point = model_feet.sprawled_toe(posture, limb) if toe is None else (toe, False)
            limits = [SPRAWLED_HIP, *[SPRAWLED_HINGE] * (len(chain) - 2), SPRAWLED_HINGE if is_point else SPRAWLED_HIP]
            axes = np.diag([1.0, 1, 1] if side == "left" else [1.0, -1, -1])
            for joint, own in zip(chain, limits, strict=True):
                self.joints[joint] = replace(self.joints[joint], axes=axes, limits=own)
            return Leg(name, chain, chain[1], self._point(f"{name}_toe", chain[-1], toe))

        for at, part in enumerate(parts, len(blade)):
            if part in FOLDS and 0 < at < len(chain) - 1:
                self._fold(chain[at - 1 : at + 2], FOLDS[part])
        if toe is None:
            toe, heel = (
                model_feet.pivot(posture, limb, *each) for each in ((FORWARD, TOE_OFF), (-FORWARD, HEEL_STRIKE))
            )
        if not body.person:
            return Leg(name, chain, chain[1], self._point(f"{name}_toe", chain[-1], toe))
        behind = self._point(
            f"{name}_heel", chain[-1], self.joints[chain[-1]].place * [1, 0, 1] if heel is None else heel
        )
        has_toes = foot < limb.ball < limb.tip and posture.share(limb.ball).max() > 0.5
        ball = self._add(f"{name}_ball", limb.ball) if has_toes and self.places[limb.ball, Z] < toe[Z] else None
        return Leg(name, chain, chain[1], self._point(f"{name}_toe", ball or chain[-1], toe), ball, behind)

    def _fold(self, joints: Sequence[int], way: int) -> None:
        """Let the middle one of three joints go from straight to folded: the usual `way`, or as it is bent."""
        upper, lower = np.diff([self.joints[joint].place for joint in joints], axis=0)[:, 1:] @ [1, 1j]
        bend = way * math.degrees(np.angle(lower / upper))
        if bend < -BACKWARDS:
            way, bend = -way, -bend
        joint = self.joints[joints[1]]
        limits = np.array([[min(-bend, 0), max(TIGHTEST - bend, 0)]])
        self.joints[joints[1]] = replace(joint, axes=np.array([[way, 0, 0], *joint.axes[1:]]), limits=limits)


def _spread(line: Sequence[int], most: int) -> list[int]:
    """The first of a line of joints, and others evenly along it."""
    count = min(len(line), most)
    return [line[number * len(line) // count] for number in range(count)]

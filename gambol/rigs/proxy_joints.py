"""The joints of a model's proxy: one for each bone that we drive, under the name that it has in our own puppets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from gambol.rigs import model_feet
from gambol.rigs.joint_map import ARM, SIDES
from gambol.rigs.limb_parts import FoundLimb
from gambol.rigs.model_feet import HEEL_STRIKE, TOE_OFF
from gambol.rigs.posture import PosedModel, wing_root
from puppets import Puppet
from puppets.loading.build import as_puppet
from puppets.rotations import Array, X, Y, Z
from puppets.skeleton import Arm, Joint, Leg
from puppets.sprawl import STANDS_OUT, fan_of, with_planes
from puppets.vectors import FORWARD, UP

MOST_NECK, MOST_TAIL = 3, 6  # joints; the bones between them go along
LONG_TAIL = 1.5  # times the height of its root: a longer tail would whip and strike the ground if it were supple
STIFF_TAIL = np.array([-70.0, 20])  # degrees up and down, shared among its joints
TIGHTEST = 155.0  # degrees from straight to which a knee, hock or elbow folds
BACKWARDS = 12.0  # degrees: a joint that is bent the other way by more than this does bend that way
STEEP = 0.8  # a bone above the shoulder is a shoulder blade if it rises by this much of its run
BLADE = np.array([0, 0.14, -0.15])  # of a shoulder's height: to a made-up scapula, short so as to strain the skin less
HUMERUS = np.array([0, 0.16, 0.16])  # of an elbow's height: from it to a horse's shoulder
LOW_KNEE = 0.78  # of the belly's height: an elbow is no lower
HIGH_CARPUS = 0.35  # of the foreleg's height: a carpus that stands higher is a horse's knee, which locks straight
KNEE = (-5.0, 150.0)  # degrees: its flexion
ANKLE = (-95.0, 85.0)  # degrees: a foot's flexion, which is wide, as a large foot must turn far to clear the ground
WRIST = (-95.0, 150.0)  # degrees: that of a forepaw which has no carpus above it
BIPED = ("hip", "knee", "ankle", "ball")
FOLDS = {"stifle": 1, "knee": 1, "hock": -1, "ankle": -1, "shoulder": 1, "elbow": -1}  # +1 takes the foot back
SPRAWLED_HIP = np.array([[-60.0, 60], [-70, 70], [-45, 45]])
SPRAWLED_HINGE = np.array([[-70.0, 70]])
LOOSE = np.tile([-45.0, 45], (3, 1))  # the limits of a joint that none of our species has


class ProxyJoints:
    """Builds the bare puppet. `numbers` says which of its joints stands for each of the model's that is driven."""

    def __init__(self, posture: PosedModel, feet: Sequence[int]) -> None:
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
        planes = with_planes(Puppet("", tuple(self.joints), legs=tuple(leg for leg in legs if leg.fan)))
        sprawled = {leg.name: leg for leg in planes.legs}
        legs = [sprawled.get(leg.name, leg) for leg in legs]
        self.puppet = Puppet("", planes.joints, legs=tuple(legs), arms=tuple(filter(None, arms)))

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

    def _change(self, number: int, **fields: Any) -> None:
        self.joints[number] = replace(self.joints[number], **fields)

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
            root, tip = self.places[[tail[0], trunk.tail[-1]]]
            is_long = math.dist(root, tip) > LONG_TAIL * root[Y]
            for number, joint in enumerate(tail, 1):
                like = None if len(plan.body.legs) == 1 else f"tail_{min(number, 2)}"
                own = self._add(f"tail_{number}", joint, like)
                if is_long:
                    up, down = STIFF_TAIL / len(tail)
                    up = min(up, self.joints[own].limits[0, 0]) if number == 1 else up  # it rises as the hips tuck
                    self._change(own, limits=np.array([(up, down), *self.joints[own].limits[1:]]))
            self._point("tail_tip", self.numbers[tail[-1]], tip)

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

    def _leg(self, pair: int, side: str, limb: FoundLimb, foot: int) -> Leg:
        above = [joint for joint in dict.fromkeys([limb.top, limb.middle, limb.end, limb.ball]) if joint < foot]
        pairs, fan = len(self.posture.plan.body.legs), self._fan([*above, foot])
        if pairs == 1:
            name, parts = side, dict(zip(BIPED, [*above[:3], foot], strict=False))
        elif pairs == 2:
            end = ("fore", "hind")[pair]
            name, parts = f"{side}_{end}", self._quadruped_parts(end, above, foot, bool(fan))
        else:
            name, parts = f"{side}_{pair + 1}", dict(zip(BIPED, [*above[:3], foot], strict=False))

        boneless = self._shoulder(side, limb, parts) if pairs == 2 and not pair and not fan else {}
        stem, last = name if pairs > 2 else side, list(parts)[-1]
        # An animal's foot turns as freely as a bird's, whichever joint it hangs from.
        likes = {} if self.posture.plan.body.person or last != "ankle" else {last: "ball"}
        own = {part: self._add(f"{stem}_{part}", parts[part], f"{side}_{likes.get(part, part)}") for part in parts}
        chain = tuple((boneless | own).values())
        for upper, lower in pairwise(chain):
            self._change(lower, parent=upper)
        toe = None
        if foot == limb.tip:
            ankle, toe = model_feet.peg(self.posture, limb)
            self._change(chain[-1], place=ankle)
        if fan:
            return self._sprawled_leg(name, limb, chain, toe, fan)

        for at, part in list(enumerate(boneless | own))[1:-1]:
            if part in FOLDS:
                self._fold(chain[at - 1 : at + 2], FOLDS[part])
        if "carpus" in own and self.places[parts["carpus"], Y] > HIGH_CARPUS * self.places[limb.top, Y]:
            self._change(own["carpus"], limits=np.array([KNEE]))
        limits = self.joints[chain[-1]].limits.copy()
        limits[0] = WRIST if last == "fore_paw" and "carpus" not in parts else ANKLE
        self._change(chain[-1], limits=limits)
        if self.posture.plan.body.person:
            return self._persons_leg(name, limb, chain, toe)
        toe = model_feet.pivot(self.posture, limb, FORWARD, TOE_OFF) if toe is None else toe
        return Leg(name, chain, chain[1], self._point(f"{name}_toe", chain[-1], toe))

    def _fan(self, joints: Sequence[int]) -> float:
        """`Leg.fan` for these joints of the model's. One of four legs is sprawled only if it stands out sideways."""
        pairs, places = len(self.posture.plan.body.legs), self.places[list(joints)]
        if pairs == 1 or (pairs == 2 and np.ptp(places[:, X]) < STANDS_OUT * places[0, Y]):
            return 0.0
        chain = tuple(Joint("", at - 1, place, np.eye(3), LOOSE) for at, place in enumerate(places))
        return fan_of(Puppet("", chain), range(len(chain)))

    def _quadruped_parts(self, end: str, above: list[int], foot: int, is_sprawled: bool) -> dict[str, int]:
        """A leg's joints by their names, from the top to the foot."""
        names = ["hip", "stifle", "hock", "hind_fetlock"]
        if end == "fore":
            names = ["shoulder", "elbow", "carpus", "fore_fetlock"]
            # Many rigs start a foreleg at its elbow. The next joint is then far below the belly, or points forward.
            places = self.places[[*above, foot][:3]]
            is_low = places[1, Y] < LOW_KNEE * self.posture.belly() and _bend(places) > -BACKWARDS
            if not is_sprawled and len(above) < 4 and (is_low or _bend(places) > BACKWARDS):
                names = names[1:]
        parts = dict(zip(names, above, strict=False))
        return parts | {f"{end}_coffin" if f"{end}_fetlock" in parts else f"{end}_paw": foot}

    def _shoulder(self, side: str, limb: FoundLimb, parts: dict[str, int]) -> dict[str, int]:
        """The joints above a foreleg's `parts`. Where the rig lacks them, its first bone slides as if it had them."""
        if "shoulder" in parts and limb.girdle is not None and limb.girdle not in self.numbers:
            blade = self.places[limb.girdle] - self.places[limb.top]
            if blade[Y] > STEEP * math.hypot(blade[X], blade[Z]) and blade[Z] < 0:
                return {"scapula": self._add(f"{side}_scapula", limb.girdle)}
        top = self.places[limb.top]
        places = {"scapula": top + BLADE * top[Y]}
        if "shoulder" not in parts:
            places = {"scapula": top + (BLADE + HUMERUS) * top[Y], "shoulder": top + HUMERUS * top[Y]}
        numbers = {}
        for part, place in places.items():
            numbers[part], usual = (
                self._point(f"{side}_{part}", self.carrier(limb.top), place),
                self.usual[f"{side}_{part}"],
            )
            self._change(numbers[part], axes=usual.axes, limits=usual.limits)
        return numbers

    def _sprawled_leg(self, name: str, limb: FoundLimb, chain: tuple[int, ...], toe: Array | None, fan: float) -> Leg:
        toe, is_point = model_feet.sprawled_toe(self.posture, limb) if toe is None else (toe, False)
        limits = [SPRAWLED_HIP, *[SPRAWLED_HINGE] * (len(chain) - 2), SPRAWLED_HINGE if is_point else SPRAWLED_HIP]
        axes = np.diag([1.0, 1, 1] if name.startswith("left") else [1.0, -1, -1])
        for joint, own in zip(chain, limits, strict=True):
            self._change(joint, axes=axes, limits=own)
        return Leg(name, chain, chain[1], self._point(f"{name}_toe", chain[-1], toe), fan=fan)

    def _persons_leg(self, name: str, limb: FoundLimb, chain: tuple[int, ...], toe: Array | None) -> Leg:
        posture, ankle, ball = self.posture, chain[-1], None
        heel = self.joints[ankle].place * [1, 0, 1]
        if toe is None:
            toe = model_feet.pivot(posture, limb, FORWARD, TOE_OFF)
            heel = model_feet.pivot(posture, limb, -FORWARD, HEEL_STRIKE)
            has_toes = limb.end < limb.ball < limb.tip and posture.share(limb.ball).max() > 0.5
            if has_toes and self.places[limb.end, Z] < self.places[limb.ball, Z] < toe[Z]:
                ball = self._add(f"{name}_ball", limb.ball)
        points = self._point(f"{name}_toe", ball or ankle, toe), self._point(f"{name}_heel", ankle, heel)
        return Leg(name, chain, chain[1], points[0], ball, points[1])

    def _fold(self, joints: Sequence[int], way: int) -> None:
        """Let the middle one of three joints go from straight to folded: the usual `way`, or as it is bent."""
        bend = way * _bend(np.array([self.joints[joint].place for joint in joints]))
        if bend < -BACKWARDS:
            way, bend = -way, -bend
        axes = np.array([[way, 0, 0], *self.joints[joints[1]].axes[1:]])
        self._change(joints[1], axes=axes, limits=np.array([[min(-bend, 0), max(TIGHTEST - bend, 0)]]))


def _bend(places: Array) -> float:
    """Degrees by which a line of three places bends at the second, seen from the side; positive as a knee does."""
    upper, lower = np.diff(places, axis=0)[:, 1:] @ [1, 1j]
    return math.degrees(np.angle(lower / upper))


def _spread(line: Sequence[int], most: int) -> list[int]:
    """The first of a line of joints, and others evenly along it."""
    count = min(len(line), most)
    return [line[number * len(line) // count] for number in range(count)]

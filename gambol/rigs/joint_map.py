"""Which of a file's joints plays which part. A role is the name that the joint would have in one of our puppets.

Programs disagree on the joints between: a "Shoulder" may be the collar bone or the upper arm, and a "Leg" the thigh
or the shin. They agree on what a foot, a hand and a head are. So those are found by name, and the rest by counting
back towards the trunk.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from os.path import commonprefix
from pathlib import Path

import numpy as np

from gambol.formats.bvh_file import Recording
from puppets import Puppet, files
from puppets.errors import unknown
from puppets.text import match

Roles = dict[str, int]
SIDES = ("left", "right")
LEG, ARM = ("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")
SIDE_WORDS = dict.fromkeys(("left", "l", "lt", "左"), "left") | dict.fromkeys(("right", "r", "rt", "右"), "right")
ENDS = {"leg": r"ankle|foot|talocrural|足首", "arm": r"wrist|hand|radiocarpal|手首"}
MIDDLES = {"leg": r"knee|shin|calf|tibia|low(er)?leg|^leg$|ひざ", "arm": r"elbow|forearm|radius|low(er)?arm|ひじ"}
HELPERS = re.compile(r"twist|roll|捩")
CONTROLS = {"ik", "pole", "target", "ctrl"}
BARE = "hip|femur|tibia|foot|toe|clavicle|humerus|radius|wrist|hand|thigh|shin|knee|ankle|collar|shoulder|elbow|arm|leg"
WORDS = re.compile(
    rf"\b[lr](?=(?:{BARE}))|[Ll]eft|[Rr]ight|LEFT|RIGHT|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[左右]|[^\W\da-zA-Z_左右]+"
)


class MapFile(files.File):
    joints: dict[str, str]


def unprefixed(names: Sequence[str]) -> list[str]:
    """Without `mixamorig:`, `Bip01 ` or any other start that most of the names share."""
    bare = [re.split("[:|]", name)[-1] for name in names]
    ordered = sorted(bare)
    most = len(bare) * 3 // 4
    shared = max(map(commonprefix, zip(ordered, ordered[most:], strict=False)), key=len)
    return [name.removeprefix(shared).lstrip(" _-.") for name in bare] if len(bare) > 3 else bare


def own_roles(file: Recording, on: Puppet | None) -> Roles | None:
    """Each joint by its own name, if the file names its joints as our puppets do."""
    ours = {unicodedata.normalize("NFC", name): name for name in (on.names if on else ())}
    for names in (file.names, [name.lower() for name in unprefixed(file.names)]):
        roles = {ours.get(unicodedata.normalize("NFC", name), name): joint for joint, name in enumerate(names)}
        feet = {"left_ball", "left_toe"} <= roles.keys() or "left_hind_toe" in roles
        if (feet and {"pelvis", "left_hip"} <= roles.keys()) or (on is not None and roles.keys() >= set(on.names)):
            return roles
    return None


def human_roles(file: Recording) -> Roles:
    """The parts of a person that can be told by name. `file` has its End Sites as joints."""
    parsed = [_parse(name) for name in unprefixed(file.names)]
    roles: Roles = {}
    for kind, parts in (("leg", LEG), ("arm", ARM)):
        left, right = (_limb(file, parsed, side, kind) for side in SIDES)
        if left and right:
            roles |= zip([f"{side}_{part}" for side in SIDES for part in parts], left + right, strict=True)
    for side in SIDES:
        if f"{side}_ankle" in roles:
            roles |= _foot(file, parsed, side, roles[f"{side}_ankle"])
        if f"{side}_shoulder" in roles:
            collar = file.parents[roles[f"{side}_shoulder"]]
            roles |= {f"{side}_clavicle": collar} if parsed[collar][0] == side else {}
    return roles | _trunk(file, parsed, roles) if roles else {}


def mapped_roles(file: Recording, path: str | Path, on: Puppet, found: Roles) -> Roles:
    """A map file's `[joints]`: each of the puppet's joints, and the file's that drives it, over those `found`."""
    document = files.read(path)
    known = {name: joint for joint, name in enumerate(unprefixed(file.names))}
    known |= {name: joint for joint, name in enumerate(file.names)}
    roles = {role: joint for role, joint in found.items() if role in on.names}
    keys: dict[str, str] = {}  # each role as the map spells it
    for key, value in document.check(MapFile).joints.items():
        if (role := match(key, on.names)) is None:
            turned = "; the puppet's joint goes on the left of '='" * (match(key, known) is not None)
            raise document.fault(("joints", key), unknown(f"joint of the {on.name}", key, on.names) + turned)
        if role in keys:
            raise document.fault(("joints", key), f"{role} is already given, as {keys[role]!r}")
        if (name := match(value, known)) is None:
            raise document.fault(("joints", key), unknown(f"joint of {file.path.name}", value, file.names))
        roles[role], keys[role] = known[name], key
    for chain in [leg.chain for leg in on.legs] + [arm.chain for arm in on.arms]:
        for upper, lower in pairwise(on.names[joint] for joint in chain):
            if upper in roles and lower in roles and roles[upper] not in file.skeleton.line_to(roles[lower])[:-1]:
                above, below = file.names[roles[upper]], file.names[roles[lower]]
                place = "joints", keys.get(lower, lower)
                raise document.fault(place, f"{below} does not hang from {above}, which drives {upper}")
    return roles


def completed(file: Recording, roles: Roles) -> Roles:
    """With the pelvis where the hips part, and a toe at the end of each foot, unless they are given."""
    found = {}
    if {"left_hip", "right_hip"} <= roles.keys():
        found["pelvis"] = file.skeleton.fork(roles["left_hip"], roles["right_hip"])
    for side in SIDES:
        if (ankle := roles.get(f"{side}_ankle")) is not None:
            found[f"{side}_toe"] = _farthest(file, roles.get(f"{side}_ball", ankle))
    return found | roles


def _parse(name: str) -> tuple[str | None, str]:
    """A name's side, and the rest of it as bare letters: `Bip01 L UpperArm` is left and `bipupperarm`."""
    words = [word.lower() for word in WORDS.findall(unicodedata.normalize("NFC", name).replace("_", " "))]
    side = next((SIDE_WORDS[word] for word in words if word in SIDE_WORDS), None)
    return side, "" if CONTROLS & set(words) else "".join(word for word in words if word not in SIDE_WORDS)


def _limb(file: Recording, parsed: list[tuple[str | None, str]], side: str, kind: str) -> list[int]:
    """The hip, knee and ankle of one side, or its shoulder, elbow and wrist; nothing if they are not found."""

    def named(pattern: str) -> list[int]:
        return [joint for joint, (own, stem) in enumerate(parsed) if own == side and re.search(pattern, stem)]

    # A limb may stop at its shin or forearm, with only an End Site after it.
    for end in named(ENDS[kind]) or [_farthest(file, joint) for joint in named(MIDDLES[kind])]:
        chain = [end]
        for joint in file.skeleton.line_to(end)[-2:0:-1]:
            own, stem = parsed[joint]
            parent = parsed[file.parents[joint]]
            repeats = (own, stem) == parent and bool(re.search(r"[._]0*\d+$", file.names[joint]))  # thigh.L.001
            if own == side and not repeats and not HELPERS.search(stem):
                chain.insert(0, joint)
        if len(chain) >= 3 and all(_length(file, a, b) > 0 for a, b in (chain[-3:-1], chain[-2:])):
            return chain[-3:]
    return []


def _foot(file: Recording, parsed: list[tuple[str | None, str]], side: str, ankle: int) -> Roles:
    line = file.skeleton.between(ankle, _farthest(file, ankle))
    bends = [joint for joint in line if file.columns[joint]]
    toes = [joint for joint in bends if re.search("toe|ball|つま先", parsed[joint][1])] or bends
    return {f"{side}_ball": toes[0]} if toes else {}


def _trunk(file: Recording, parsed: list[tuple[str | None, str]], limbs: Roles) -> Roles:
    roles: Roles = {}
    for role, pattern in (("head", "(?<!fore)head|skull|頭"), ("neck", "neck|首")):
        found = [joint for joint, (side, stem) in enumerate(parsed) if side is None and re.search(pattern, stem)]
        roles |= {role: found[0]} if found else {}
    if "left_shoulder" in limbs:
        chest = file.skeleton.fork(limbs["left_shoulder"], limbs["right_shoulder"])
        roles["chest"] = max(file.parents[chest], 0) if chest == roles.get("neck") else chest  # as in 3ds Max
    elif roles:
        roles["chest"] = max(file.parents[min(roles.values())], 0)
    if "chest" in roles:
        pelvis = file.skeleton.fork(limbs["left_hip"], limbs["right_hip"]) if "left_hip" in limbs else 0
        between = [
            joint for joint in file.skeleton.line_to(roles["chest"])[:-1] if joint not in file.skeleton.line_to(pelvis)
        ]
        roles |= {"spine": between[len(between) // 2]} if between else {}
    return roles


def _length(file: Recording, upper: int, lower: int) -> float:
    return float(np.linalg.norm(file.bones[file.skeleton.between(upper, lower)], axis=1).sum())


def _farthest(file: Recording, joint: int) -> int:
    """The end of the longest branch from `joint`."""
    far = {joint: 0.0}
    for number in file.skeleton.below(joint)[1:]:
        far[number] = far[file.parents[number]] + float(np.linalg.norm(file.bones[number]))
    return max(far, key=far.__getitem__)

"""The names that H-Anim (ISO/IEC 19774, version 2) gives to a person's joints, segments and landmarks."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from puppets import Puppet

# Our joint: the standard's joint, and the segment that it carries.
_MIDLINE = {
    "pelvis": ("humanoid_root", "sacrum"),
    "spine": ("vl5", "l5"),
    "chest": ("vt10", "t10"),
    "neck": ("vc7", "c7"),
    "head": ("skullbase", "skull"),
}
_PAIRED = {
    "clavicle": ("sternoclavicular", "clavicle"),
    "shoulder": ("shoulder", "upperarm"),
    "elbow": ("elbow", "forearm"),
    "wrist": ("radiocarpal", "carpal"),
    "hip": ("hip", "thigh"),
    "knee": ("knee", "calf"),
    "ankle": ("talocrural", "talus"),
    "heel": ("calcaneocuboid", "calcaneus"),
    "ball": ("metatarsophalangeal_2", "tarsal_proximal_phalanx_2"),
    "toe": ("tarsal_distal_interphalangeal_2", "tarsal_distal_phalanx_2"),
}
JOINTS = _MIDLINE | {
    f"{side}_{ours}": (f"{side[0]}_{joint}", f"{side[0]}_{segment}")
    for side in ("left", "right")
    for ours, (joint, segment) in _PAIRED.items()
}
SITES = {"crown": "skull_vertex", "left_hand": "l_dactylion", "right_hand": "r_dactylion"}
# The standard hangs the legs from a joint of their own, which in a puppet never moves.
HIPS = ("sacroiliac", "pelvis")


@dataclass(frozen=True)
class HAnimPart:
    """What one of a puppet's joints becomes."""

    name: str
    segment: str | None  # None for a landmark, which is a site on its parent's segment


def is_standard(puppet: Puppet) -> bool:
    """Whether it has a person's joints. It may have more, which keep their own names."""
    taken = {name for pair in (*JOINTS.values(), HIPS) for name in pair} - JOINTS.keys()
    return puppet.names[0] == "pelvis" and JOINTS.keys() <= set(puppet.names) and taken.isdisjoint(puppet.names)


def parts(puppet: Puppet) -> list[HAnimPart]:
    standard = is_standard(puppet)
    busy = {*puppet.parents.tolist(), *(blob.joint for blob in puppet.blobs)}
    found = []
    for number, name in enumerate(puppet.names):
        # The schema wants one word, and a BVH file's names may be anything.
        name = re.sub(r"[^\w.-]", "_", unicodedata.normalize("NFC", name))
        if standard and name in SITES and number not in busy:
            found.append(HAnimPart(SITES[name], None))
        else:
            found.append(
                HAnimPart(*JOINTS[name]) if standard and name in JOINTS else HAnimPart(name, f"{name}_segment")
            )
    return found

"""What sends a body over, and the shapes that its muscles make for on the way down."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from gambol.model.body_plan import is_person
from puppets import Pose, Puppet
from puppets.posing import limited, named_angles
from puppets.rotations import Array

Angles = dict[str, float | tuple[float, float, float]]

# The far leg comes up over the saddle, and the near arm reaches for the ground.
LEAVING: Angles = {
    "spine": 10, "neck": 12, "far_hip": (100, 20, 45), "far_knee": 80, "near_hip": (45, 0, 25), "near_knee": 45,
    "near_shoulder": (45, 0, 55), "far_shoulder": (75, 0, 20), "elbow": 55,
}  # fmt: skip
BUCKLING: Angles = {"spine": 12, "hip": (55, 0, 8), "knee": 85, "ankle": 15, "shoulder": (45, 0, 35), "elbow": 45}
# Going down on his face, he keeps his head up and throws his hands out in front.
SPRAWLING: Angles = {
    "neck": -25, "head": -15, "near_hip": 35, "far_hip": 10, "knee": 35, "shoulder": (100, 0, 25), "elbow": 50,
    "wrist": -40,
}  # fmt: skip
# The chin is tucked in, the back is round, and the arms are out to take the ground.
BRACING: Angles = {
    "spine": 14, "chest": 10, "neck": 22, "head": 10, "far_hip": (60, 0, 12), "near_hip": (42, 0, 10),
    "far_knee": 65, "near_knee": 55, "ankle": -10, "shoulder": (55, 0, 38), "elbow": 60,
}  # fmt: skip
SLACK: Angles = {
    "hip": (10, 10, 10),
    "far_knee": 35,
    "near_knee": 12,
    "ankle": -20,
    "shoulder": (10, 0, 40),
    "elbow": 30,
}


@dataclass(frozen=True, eq=False)
class Push:
    """It begins after the hand-over, from no force at all. Times are a grown man's."""

    velocity: Array  # (3,) level, in the world: what it adds, or off a mount what he has more than the mount
    side: int  # to which he goes: 1 for his left, -1 for his right
    is_forward: bool = False
    seconds: float = 0.25  # that it lasts, or off a mount that it takes to build
    mount: str | None = None  # the name of what he falls from
    grip: float = 0.3  # seconds in which he loses his hold on the mount
    bounce: float = 1.0  # m/s upwards that the saddle gives him in that time
    high: float = 0.5  # the share of it that is on the chest, off a mount; the rest is on the pelvis


def reflexes(puppet: Puppet, push: Push) -> list[Array]:
    """Angles (joint, 3) for leaving the saddle or its feet, for meeting the ground, and for lying on it."""
    if not is_person(puppet):
        return [folded(puppet, share) for share in (0.3, 0.35, 0.15)]
    near, far = ("left", "right")[:: push.side]
    landing = SPRAWLING if push.is_forward else BRACING
    shapes = [
        {name.replace("near", near).replace("far", far): angle for name, angle in shape.items()}
        for shape in (LEAVING if push.mount else SPRAWLING if push.is_forward else BUCKLING, landing, SLACK)
    ]
    return [limited(puppet, named_angles(puppet, shape)) for shape in shapes]


def folded(puppet: Puppet, share: float) -> Array:
    """Angles (joint, 3) with each leg `share` of the way to folded up, and its foot still under its top."""
    angles = np.zeros((len(puppet.joints), 3))
    for leg in puppet.legs:
        top, *hinges, foot = leg.chain
        angles[hinges, 0] = share * puppet.limits[hinges, 0, 1]
        bent = Pose(puppet, puppet.rotations_from(angles), puppet.rest.root).positions
        (_, y, z), (_, rest_y, rest_z) = bent[foot] - bent[top], puppet.places[foot] - puppet.places[top]
        swing = np.degrees(np.angle(complex(rest_y, rest_z) / (complex(y, z) or 1)))
        angles[top, 0] = swing * puppet.joints[top].axes[0, 0]
    return limited(puppet, angles)

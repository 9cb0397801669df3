"""A bird built from nothing: a few joints, some blobs on them, and a leg. Gambol works out how it walks.

Places are in metres, in the whole figure as it stands: Y is up, +Z forward and +X its left. Whatever is named left is
mirrored to the right. docs/puppets.md explains each key.
"""

import gaits
import puppets
import viewer

FREE = [(-70, 70), (-40, 40), (-30, 30)]  # a ball joint's limits in degrees: flexion, twist and side bend

joints = [
    {"name": "pelvis", "at": (0, 0.75, 0)},
    {"name": "neck", "parent": "pelvis", "at": (0, 0.85, 0.2), "limits": FREE},
    {"name": "head", "parent": "neck", "at": (0, 1.2, 0.3), "limits": FREE},
    {"name": "tail", "parent": "pelvis", "at": (0, 0.82, -0.2), "limits": FREE},
    {"name": "left_hip", "parent": "pelvis", "at": (0.1, 0.7, 0), "limits": FREE},
    {"name": "left_knee", "parent": "left_hip", "at": (0.1, 0.38, -0.1), "limits": (-110, 30)},
    {"name": "left_ankle", "parent": "left_knee", "at": (0.1, 0.04, -0.02), "limits": FREE},
    {"name": "left_toe", "parent": "left_ankle", "at": (0.1, 0, 0.12)},
]
blobs = [  # each has a middle and three radii, or two ends and two radii
    {"joint": "pelvis", "at": (0, 0.8, 0), "radii": (0.19, 0.18, 0.28)},
    {"joint": "neck", "at": (0, 0.78, 0.18), "to": (0, 1.26, 0.31), "radii": (0.05, 0.05)},
    {"joint": "head", "at": (0, 1.24, 0.32), "radii": (0.07, 0.07, 0.09)},
    {"joint": "head", "at": (0, 1.23, 0.43), "radii": (0.03, 0.02, 0.09), "colour": "orange", "melt": 0},
    {"joint": "head", "at": (0.055, 1.26, 0.36), "radii": [0.015] * 3, "colour": "black", "melt": 0, "mirror": True},
    {"joint": "tail", "at": (0, 0.8, -0.15), "to": (0, 1, -0.5), "radii": (0.12, 0.04), "colour": "white"},
    {"joint": "left_hip", "at": (0.1, 0.8, 0.03), "to": (0.1, 0.33, -0.115), "radii": (0.05, 0.06)},
    {
        "joint": "left_knee",
        "at": (0.1, 0.43, -0.11),
        "to": (0.1, 0, -0.01),
        "radii": (0.025, 0.025),
        "colour": "orange",
    },
    {"joint": "left_ankle", "at": (0.1, 0.02, 0.04), "radii": (0.05, 0.02, 0.09), "colour": "orange"},
]
leg = {"name": "left", "joints": ["left_hip", "left_knee", "left_ankle"], "strut": "left_knee", "toe": "left_toe"}

bird = puppets.load({"name": "bird", "colour": "steelblue", "joint": joints, "blob": blobs, "leg": [leg]})
print(f"It weighs {bird.mass:.0f} kg, and its gaits are: {', '.join(gaits.natural(bird))}.")

walk = gaits.walk(bird, gait="walk", seconds=3)
pecking = puppets.bendjoint(walk, ["neck", "head"], [60, -20], ease=True)  # it lowers its head as it goes
viewer.show([bird, pecking])  # the arrow keys steer the first

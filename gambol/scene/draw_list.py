"""The one list of what there is to draw. The page and OpenGL each know only its few kinds of item.

To draw a new thing on every screen, film and sheet, add it in `draw_list`. Most things can be made of rods: a rod
with no length is a ball, and one that tapers to nothing is the head of an arrow.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from gaits.terrain import Ground
from gambol.model.herd_state import HerdState
from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene import rods, support
from gambol.scene.labels import Labels, joint_labels
from gambol.scene.look import Look
from gambol.scene.marks import Marks, marks
from gambol.scene.props import Props
from gambol.scene.tack import handler, hanging
from puppets import Pose, Puppet
from puppets.rotations import Array
from puppets.skin import skin, tack
from puppets.skin.meshes import Mesh, blob_mesh, head_joints
from puppets.skin.outfit import worn

SKELETONS = 12  # how many members of a herd are shown as skeletons, when those are asked for
Tint = tuple[float, float, float, float]  # a colour and its opacity


@dataclass(frozen=True, eq=False)
class BodyItem:
    """One actor's flesh: its skin or its blobs, as `Look.body` says."""

    figure: ActorState
    harness: Mesh | None  # its saddle and bridle, or his helmet, bound to its joints
    headless: bool


@dataclass(frozen=True, eq=False)
class CrowdItem:
    """The flesh of a herd. A screen may leave out members that it cannot afford."""

    herd: HerdState
    shown: Array  # (member,) bool
    headless: int  # the number of the member whose head the camera is in, or -1


@dataclass(eq=False)
class DrawList:
    look: Look
    target: Array  # what the camera looks at
    distance: float  # and from how far, in metres
    ground: Ground
    paved: bool
    marks: Marks
    props: Props
    opacities: Array  # (obstacle,) of the props
    figures: list[ActorState]  # all that are drawn one by one, as bodies or as skeletons
    bodies: list[BodyItem] = field(default_factory=list)
    crowds: list[CrowdItem] = field(default_factory=list)
    rods: list[Array] = field(default_factory=lambda: [rods.NONE])  # each as `rods.rods` makes it
    support: Array | None = None  # the entry of `rods` that shows the polygons of support
    labels: Labels | None = None
    ghosts: list[tuple[Pose, Tint]] = field(default_factory=list)  # flat silhouettes behind all else; OpenGL only


def draw_list(snapshot: Snapshot, look: Look, eye: Array, target: Array, selected: int | None = None) -> DrawList:
    """What a camera at `eye` sees of `snapshot`. As a skeleton, actor number `selected` has its joints named."""
    ground, setting, skeletons = snapshot.ground, snapshot.setting, look.body == "skeleton"
    props, laid, distance = _props(setting, ground), marks(snapshot, look.prints), float(np.linalg.norm(eye - target))
    opacities = props.opacities(eye, target)
    items = DrawList(look, target, distance, ground, setting.paved, laid, props, opacities, list(snapshot.figures))

    for herd in snapshot.herds:
        names, shown = herd.looks.names, np.ones(len(herd), bool)
        if skeletons or not herd.puppet.blobs:
            shown[np.linalg.norm(herd.places - target, axis=1).argsort()[:SKELETONS]] = False
            items.figures += map(herd.figure, np.flatnonzero(~shown).tolist())
        if herd.puppet.blobs:
            items.crowds.append(CrowdItem(herd, shown, names.index(look.headless) if look.headless in names else -1))

    for figure in items.figures:
        puppet, headless = figure.pose.puppet, figure.name == look.headless
        if skeletons or not puppet.blobs:
            items.rods.append(rods.skeleton(figure, look.bones, head_joints(puppet) if headless else []))
        elif figure.saddled or figure.helmeted:
            flesh = body_mesh(puppet, "skin" if puppet.model and look.own_skins else look.body)
            items.bodies.append(BodyItem(figure, worn(puppet, flesh, figure.saddled, figure.helmeted), headless))
            if figure.saddled and puppet.seats:
                items.rods.append(hanging(tack.fit(puppet, flesh), figure, handler(snapshot, figure)))
        else:
            items.bodies.append(BodyItem(figure, None, headless))

    if look.support:
        items.support = support.shown(snapshot, target, distance, look.outline)
        items.rods.append(items.support)
    if look.forces:
        items.rods += map(rods.forces, items.figures)
    if (lines := snapshot.guides) is not None:
        items.rods.append(rods.rods(lines[:, :3], lines[:, 3:6], lines[:, 6], lines[:, 7:]))
    if skeletons and selected is not None and look.headless is None:
        items.labels = joint_labels(snapshot.actor(selected), eye, target)
    return items


_props = lru_cache(maxsize=16)(Props)


@lru_cache(maxsize=128)
def body_mesh(puppet: Puppet, body: str) -> Mesh:
    """The mesh of its "skin" or of its "blobs"."""
    return blob_mesh(puppet) if body == "blobs" else skin(puppet)

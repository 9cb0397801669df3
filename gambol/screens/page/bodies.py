"""Bodies and crowds. Blobs and tack go to the page once, at rest; `assets/bodies.js` carries them by their joints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from gambol.model.herd_state import HerdState
from gambol.scene.colours import leg_paint, palette_slots
from gambol.scene.draw_list import BodyItem, DrawList
from gambol.scene.ellipsoids import next_down_the_leg
from gambol.screens.page.skins import skin_at_rest
from gambol.screens.page.stock import StockPart
from gambol.screens.page.wire import floats
from puppets import Pose, Puppet
from puppets.colours import Colour
from puppets.rotations import Array, length
from puppets.skin import melting
from puppets.skin.fillets import drawn_blobs
from puppets.skin.meshes import Mesh, head_joints

ELLIPSOIDS = 1200  # for all the herds; VPython moves each by itself, in the page's own script
TRIANGLES = 250  # of a model, which cost as much as one of those
SLIGHT = 0.13  # in a herd, a blob shorter than this share of the hips' height, and as thin, is left out
HYSTERESIS = 0.8  # a member that is shown counts as this much as far off, so that two at the edge do not take turns


@dataclass(frozen=True, eq=False)
class PosedBlobs:
    """One actor, or the members of a herd that are drawn."""

    name: str
    blobs: StockPart  # or a model's own skin
    pose: Pose  # one, or one for each member
    palette: Array  # (..., slot, 3)
    tack: StockPart | None = None
    members: str = ""  # which of a herd they are; two pictures can be mixed only if that is the same

    @property
    def ellipsoids(self) -> int:
        return len(self.blobs.data.get("joints", ())) * self.pose.root.size // 3

    def entry(self, origin: Array) -> dict[str, Any]:
        """As a picture holds it. A joint's frame is its place and its x and y axes, which all mix linearly."""
        return {
            "name": self.name,
            "members": self.members,
            "part": self.blobs.id,
            "tack": self.tack and self.tack.id,
            "places": floats(self.pose.positions - origin),
            "turns": floats(self.pose.rotations.swapaxes(-1, -2)[..., :2, :]),
            "sizes": floats(np.broadcast_to(self.pose.size, self.pose.root.shape[:-1])),
            "palette": floats(self.palette),
        }


@lru_cache(maxsize=256)
def blobs_at_rest(puppet: Puppet, outline: bool = False, replaced: tuple[Colour, ...] = ()) -> StockPart:
    """A puppet's blobs, each in its joint's frame; or with `outline`, only those that make its outline."""
    least = SLIGHT * puppet.hip_height
    large = [blob for blob in puppet.blobs if 2 * blob.radii.max() > least or 4 * blob.radii.min() > least]
    blobs = large if outline else drawn_blobs(puppet)
    joints = np.array([blob.joint for blob in blobs], int)
    colours = np.reshape([blob.colour or puppet.colour for blob in blobs], (-1, 3))
    return StockPart(
        joints=floats(joints),
        centres=floats([blob.centre for blob in blobs]),
        halves=floats([(blob.rotation * blob.radii).T for blob in blobs]),  # three half axes each
        colours=floats(colours),
        slots=floats(palette_slots(colours, np.array([blob.colour is None for blob in blobs]), replaced)),
        legs=floats(leg_paint(puppet)[joints, :3]),  # the colours of the diagram; black outside a leg
        head=floats(np.isin(joints, head_joints(puppet))),
        below=floats(next_down_the_leg(puppet)[joints]),
        offsets=floats(puppet.offsets),
        melting=floats([] if outline else melting.table(puppet)),
    )


@lru_cache(maxsize=64)
def tack_at_rest(puppet: Puppet, harness: Mesh) -> StockPart:
    """On blobs each vertex follows one joint, and is measured from it."""
    joints = harness.joints[:, 0]
    return StockPart(
        joints=floats(joints),
        vertices=floats(harness.vertices - puppet.places[joints]),
        normals=floats(harness.normals),
        colours=floats(harness.colours),
        triangles=floats(harness.triangles),
    )


def of_figure(body: BodyItem) -> PosedBlobs:
    figure, puppet = body.figure, body.figure.pose.puppet
    tack = tack_at_rest(puppet, body.harness) if body.harness else None
    flesh = skin_at_rest(puppet) or blobs_at_rest(puppet)
    return PosedBlobs(figure.name, flesh, figure.pose, np.array([figure.colour]), tack)


def _outline(herd: HerdState) -> StockPart:
    return skin_at_rest(herd.puppet) or blobs_at_rest(herd.puppet, True, herd.looks.replaced)


def _cost(herd: HerdState) -> float:
    """Of drawing one member, in ellipsoids. A model's joint counts as a quarter of one."""
    if model := herd.puppet.model:
        return len(model.mesh.triangles) / TRIANGLES + len(herd.puppet.joints) / 4
    return len(_outline(herd).data["joints"])


def capacity(herds: Sequence[HerdState]) -> list[int]:
    """How many members of each herd are drawn."""
    wanted = sum(len(herd) * _cost(herd) for herd in herds)
    return [max(int(len(herd) * min(ELLIPSOIDS / max(wanted, 1), 1)), 1) for herd in herds]


def shortfall(herds: Sequence[HerdState]) -> str:
    """What to tell the user, if the page cannot carry them all."""
    carried, count = sum(capacity(herds)), sum(map(len, herds))
    return f"This page can carry the nearest {carried} of {count:,}; --screen window shows all" * (carried < count)


def of_crowds(items: DrawList, centre: Array, chosen: dict[str, Array]) -> Iterator[PosedBlobs]:
    """The members nearest to `centre`. `chosen` keeps their numbers, by herd, from one picture to the next."""
    for crowd, count in zip(items.crowds, capacity([crowd.herd for crowd in items.crowds]), strict=True):
        herd = crowd.herd
        away = length(herd.places - centre)
        away[np.isin(np.arange(len(herd)), chosen.get(herd.name, []))] *= HYSTERESIS
        rows = chosen[herd.name] = np.sort(away.argsort()[:count])
        if len(rows := rows[crowd.shown[rows] & (rows != crowd.headless)]):
            yield PosedBlobs(
                herd.name, _outline(herd), herd.posed(rows), herd.looks.colours[rows], None, str(rows.tolist())
            )

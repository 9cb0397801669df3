"""As much of the herds as a page can carry, and the obstacles."""

from __future__ import annotations

import numpy as np

from gambol.model.herd_state import HerdState
from gambol.model.obstacles import shapes
from gambol.model.snapshot import Snapshot
from gambol.scene.camera import View
from gambol.scene.colours import side_colours
from gambol.scene.foliage import Foliage
from gambol.screens.page.bridge import Canvas
from gambol.screens.page.shapes import SHININESS
from puppets import Puppet
from puppets.rotations import Array, apply

ELLIPSOIDS = 1200  # for all the herds; VPython moves each by itself, in the page's own script
SLIGHT = 0.13  # a blob shorter than this share of the hips' height, and as thin, is left out


def _blobs(puppet: Puppet) -> list[int]:
    """Those that make its outline."""
    radii = np.reshape([blob.radii for blob in puppet.blobs], (-1, 3)) / puppet.hip_height
    return np.flatnonzero((2 * radii.max(axis=1) > SLIGHT) | (8 * radii.min(axis=1) > 2 * SLIGHT)).tolist()


def capacity(snapshot: Snapshot) -> list[int]:
    """How many members of each herd are drawn."""
    wanted = sum(len(herd) * len(_blobs(herd.puppet)) for herd in snapshot.herds)
    return [max(int(len(herd) * min(ELLIPSOIDS / max(wanted, 1), 1)), 1) for herd in snapshot.herds]


def shortfall(snapshot: Snapshot) -> str:
    """What to tell the user, if the page cannot carry them all."""
    carried, count = sum(capacity(snapshot)), sum(map(len, snapshot.herds))
    return f"This page can carry the nearest {carried} of {count:,}; --screen window shows all" * (carried < count)


class Herds:
    def __init__(self, canvas: Canvas, first: Snapshot) -> None:
        self.shortfall = shortfall(first)
        self._herds = [_Herd(canvas, herd, count) for herd, count in zip(first.herds, capacity(first), strict=True)]
        self._props, self._foliage = [], Foliage(first.setting, first.ground)
        numbered = enumerate(first.setting.obstacles)
        found = [(shape, number) for number, each in numbered for shape in shapes(each, first.ground)]
        for kind in sorted({shape.kind for shape, _ in found}):
            alike, numbers = zip(*(each for each in found if each[0].kind == kind), strict=True)
            halves = np.array([shape.halves for shape in alike])[..., [2, 0, 1]]  # VPython's run along their x
            lengths = np.linalg.norm(halves, axis=1)
            axes = halves / lengths[:, None]
            batch = canvas.add(kind, len(alike), shininess=SHININESS / 2)
            batch.set(axis=axes[..., 0], up=axes[..., 1], size=2 * lengths, color=[shape.colour for shape in alike])
            places = [shape.middle for shape in alike] - halves[..., 0] * (kind == "cylinder")
            self._props.append((batch, places, list(numbers)))

    def show(self, snapshot: Snapshot, centre: Array, origin: Array, by_side: bool, view: View) -> None:
        for drawn, herd in zip(self._herds, snapshot.herds, strict=True):
            drawn.show(herd, centre, origin, by_side, view.inside)
        clear = self._foliage.in_the_way(view.eye, view.target) < 0.8
        for batch, places, numbers in self._props:
            batch.set(pos=places - origin, visible=clear[numbers])


class _Herd:
    """A fixed number of bodies, which the members nearest to the selected actor wear."""

    def __init__(self, canvas: Canvas, herd: HerdState, count: int) -> None:
        blobs = [herd.puppet.blobs[number] for number in _blobs(herd.puppet)]
        self._batch = canvas.add("ellipsoid", count * len(blobs), shininess=SHININESS)
        self._joints = np.array([blob.joint for blob in blobs], int)
        self._centres, self._radii = (np.reshape([vars(b)[key] for b in blobs], (-1, 3)) for key in ("centre", "radii"))
        self._turns = np.reshape([blob.rotation for blob in blobs], (-1, 3, 3))
        self._paints = np.reshape([blob.colour or (0, 0, 0) for blob in blobs], (-1, 3))
        own = (None, *herd.looks.replaced)
        self._slots = np.array([own.index(blob.colour) if blob.colour in own else -1 for blob in blobs], int)
        self._sides = np.reshape([side_colours(herd.puppet)[j] or (-1, -1, -1) for j in self._joints], (-1, 3))
        self._worn = np.arange(count)

    def show(self, herd: HerdState, centre: Array, origin: Array, by_side: bool, inside: str | None) -> None:
        away, worn = np.linalg.norm(herd.pose.root - centre, axis=1), self._worn
        away[worn] *= 0.8  # so that two at the edge do not take turns
        nearest = away.argsort()[: len(worn)]
        worn[~np.isin(worn, nearest)] = np.setdiff1d(nearest, worn)

        pose, sizes = herd.pose.pick(worn), herd.looks.sizes[worn, None, None]
        turns = pose.rotations[:, self._joints]
        places, turns = pose.positions[:, self._joints] + sizes * apply(turns, self._centres), turns @ self._turns
        colours = np.where(self._slots[:, None] < 0, self._paints, herd.looks.colours[worn][:, self._slots])
        colours = np.where(by_side & (self._sides >= 0), self._sides, colours)
        values = {"pos": places - origin, "axis": turns[..., 0], "up": turns[..., 1], "size": 2 * sizes * self._radii}
        self._batch.set(**{key: value.reshape(-1, 3) for key, value in (values | {"color": colours}).items()})
        self._batch.set(visible=np.repeat([herd.looks.names[n] != inside for n in worn], len(self._joints)))

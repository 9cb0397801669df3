"""A saddle that is fitted to a puppet's first seat, with its stirrups and reins."""

from __future__ import annotations

import numpy as np

from gambol.model.snapshot import ActorState
from gambol.screens.page.bridge import Canvas
from gambol.screens.page.shapes import Blobs, exits, stretch
from puppets import Puppet
from puppets.colours import Colour
from puppets.easing import smoothstep
from puppets.rotations import Array
from puppets.skeleton import Blob

LEATHER, CLOTH, STEEL = (0.25, 0.15, 0.1), (0.16, 0.27, 0.5), (0.75, 0.77, 0.8)
SIDES = np.array([[1.0, 1, 1], [-1, 1, 1]])
# Lengths are a riding horse's, in metres; they are scaled by the drop from the seat to the stirrup.
LEG = 0.79
IRON = np.array(
    [[0, 0.13, 0], [0.065, 0.04, 0], [0.06, -0.008, 0], [-0.06, -0.008, 0], [-0.065, 0.04, 0], [0, 0.13, 0]]
)
REIN = np.linspace(0, 1, 11)
REIN_SAG = 0.04  # of its length


class Tack:
    def __init__(self, canvas: Canvas, puppet: Puppet, body: Blobs) -> None:
        self._seat, self._body = puppet.seats[0], body
        seat = self._seat
        self._size = size = max(float(np.linalg.norm(seat.stirrup - seat.place)) / LEG, 1e-3)
        parts = [
            Blob(seat.joint, seat.place + size * np.array(at), size * np.array(radii), np.eye(3))
            for at, radii in (
                ([0, -0.025, 0], [0.14, 0.055, 0.25]),  # the seat
                ([0, 0.02, -0.18], [0.125, 0.065, 0.055]),  # the cantle
                ([0, 0.02, 0.19], [0.075, 0.055, 0.05]),  # the pommel
            )
        ]
        self._tree = Blobs(canvas, parts)
        self._tree.batch.set(color=LEATHER)
        self._panels = [
            _Panel(canvas, puppet, body, size, (-0.33, 0.23), 72, 0.012, CLOTH),
            _Panel(canvas, puppet, body, size, (-0.15, 0.2), 62, 0.024, LEATHER),
        ]
        self._straps = canvas.add("cylinder", 2, color=LEATHER, shininess=0.1)
        self._irons = canvas.add("cylinder", 2 * (len(IRON) - 1), color=STEEL, shininess=0.1)
        self._reins = canvas.add("cylinder", 2 * (len(REIN) - 1), color=LEATHER, shininess=0.1)

    def show(self, figure: ActorState, rider: ActorState | None, origin: Array, *, visible: bool) -> None:
        pose, saddled = figure.pose, visible and figure.saddled
        turn, place = pose.rotations[self._seat.joint], pose.positions[self._seat.joint] - origin
        self._tree.show(pose, origin, saddled)
        for panel in self._panels:
            panel.show(turn, place, saddled)
        self._straps.set(visible=saddled)
        self._irons.set(visible=saddled)
        if saddled:
            irons = self._treads(rider, turn, place, origin)[:, None] + self._size * IRON @ turn.T
            bars = place + (self._panels[-1].hem * SIDES) @ turn.T
            stretch(self._straps, bars, irons[:, 0], 0.018 * self._size, centred=False)
            stretch(self._irons, *_pieces(irons), 0.013 * self._size, centred=False)
        reins = rider.reins if rider and visible else None
        self._reins.set(visible=reins is not None)
        if reins is not None:
            points = self._round_the_neck(figure, reins, SIDES[:, :1] * turn[:, 0]) - origin
            stretch(self._reins, *_pieces(points), 0.014 * self._size, centred=False)

    def _treads(self, rider: ActorState | None, turn: Array, place: Array, origin: Array) -> Array:
        """(2, 3): where the stirrups hang, or under the rider's feet if those are near."""
        treads = place + (self._seat.stirrup * SIDES) @ turn.T
        if rider is not None and rider.pose.puppet.legs:
            feet = rider.pose.positions[[leg.ball or leg.toe for leg in rider.pose.puppet.legs]] - origin
            for tread in treads:
                away = np.linalg.norm(feet - tread, axis=1) / self._size
                tread += (feet[away.argmin()] - tread) * smoothstep((0.35 - away.min()) / 0.15)
        return treads

    def _round_the_neck(self, figure: ActorState, reins: Array, outward: Array) -> Array:
        """(2, point, 3): each rein from hand to bit, drawn taut over whatever is in its way."""
        hands, bits = reins[:, :1], reins[:, 1:]
        sag = REIN_SAG * np.linalg.norm(bits - hands, axis=-1) * 4 * REIN * (1 - REIN)
        points = hands + REIN[:, None] * (bits - hands) - sag[..., None] * [0, 1, 0]
        clear = exits(self._body, figure.pose, points, outward[:, None], 0.012 * self._size)[:, 1:-1]
        # A string over a peg runs straight to it from each end; over many, it takes the farthest out.
        tents = np.minimum(REIN / REIN[1:-1, None], (1 - REIN) / (1 - REIN[1:-1, None]))
        return points + (clear[..., None] * tents).max(axis=1)[..., None] * outward[:, None]


class _Panel:
    """A sheet with round corners that lies over the back, `degrees` down each side."""

    def __init__(
        self,
        canvas: Canvas,
        puppet: Puppet,
        body: Blobs,
        size: float,
        span: tuple[float, float],
        degrees: float,
        lift: float,
        colour: Colour,
    ) -> None:
        seat, rows, columns = puppet.seats[0], 21, 9
        around = np.sin(np.linspace(-1, 1, rows) * np.pi / 2)[:, None]  # closer at the hem, where the corners curve
        along = np.mean(span) + np.ptp(span) / 2 * np.linspace(-1, 1, columns) * (1 - 0.3 * around**16)
        angles = np.radians(degrees) * around + 0 * along
        rays = np.stack([np.sin(angles), np.cos(angles), 0 * angles], axis=-1)
        cores = seat.place + size * (along[..., None] * [0, 0, 1] - [0, 0.3, 0])
        reach = exits(body, puppet.rest, cores + puppet.places[seat.joint], rays, lift * size)
        reach = np.clip(reach, 0.1 * size, 0.5 * size)
        for _ in range(8):  # cloth bridges the hollows between blobs
            reach[:, 1:-1] = np.maximum(reach[:, 1:-1], (reach[:, :-2] + reach[:, 2:]) / 2)
        points = cores + reach[..., None] * rays
        self.hem = points[-1, columns * 3 // 4]
        self._points, self._normals = points.reshape(-1, 3), rays.reshape(-1, 3)
        self._vertices = canvas.add("vertex", rows * columns, color=colour, shininess=0.5)
        self._faces = canvas.sheet(self._vertices, columns)

    def show(self, turn: Array, place: Array, visible: bool) -> None:
        self._faces.set(visible=visible)
        if visible:
            self._vertices.set(pos=place + self._points @ turn.T, normal=self._normals @ turn.T)


def _pieces(lines: Array) -> tuple[Array, Array]:
    return lines[:, :-1].reshape(-1, 3), lines[:, 1:].reshape(-1, 3)

"""`viewer.draw`: a puppet as plain ellipsoids in the user's own VPython scene, through VPython's public calls alone."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from gambol.scene.ellipsoids import ellipsoids
from puppets import Frame, GambolError, Pose, checks, colours
from puppets.calls import public
from puppets.colours import Colour
from puppets.errors import unknown
from puppets.loading.build import PuppetLike
from puppets.posing import as_pose
from puppets.rotations import Array, length
from puppets.skin.fillets import drawn_blobs

SHININESS = 0.15  # VPython's own 0.6 looks wet
DIGITS = 16  # VPython sends the page so many of each number
SIDE_STEPS = 4096  # `up` is found from a direction that is rounded to one part in so many


@public
def draw(pose: Pose | PuppetLike | Frame, colour: Any = None, canvas: Any = None) -> DrawnFigure:
    """Put a pose, a puppet at rest, or a `Frame` with all that is attached to it, in your own VPython scene.

    One of VPython's units is a metre. `colour` is the coat's: a name, "#rrggbb", or red, green and blue from 0 to 1,
    such as `vpython.color.cyan`. `canvas` is VPython's selected one unless given. As with any VPython object, the
    first starts VPython's own server, which listens to the whole network, and waits for its page to open.
    """
    return DrawnFigure(pose, colour, canvas)


class DrawnFigure:
    """What `viewer.draw` made. Set its `pose` to move it."""

    def __init__(self, pose: Pose | PuppetLike | Frame, colour: Any = None, canvas: Any = None) -> None:
        self._frame = _as_frame(pose)
        self._colour = None if colour is None else _as_colour(colour)
        vpython = _vpython()
        self._canvas = vpython.canvas.get_selected() if canvas is None else canvas
        if not isinstance(self._canvas, vpython.canvas):
            raise checks.refusal("the canvas", "one of VPython's, such as vpython.scene", self._canvas)
        self._visible = True
        self._flesh: dict[Frame, Flesh] = {}
        self._update()

    def __repr__(self) -> str:
        return f"<a figure of {self.pose.puppet.name}: {len(self.objects)} VPython ellipsoids>"

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt name, such as VPython's own `color` or `pos`, would otherwise do nothing and say nothing."""
        if not name.startswith("_") and name not in (settable := ["pose", "colour", "visible"]):
            raise GambolError(f"cannot set that on a figure: {unknown('setting', name, settable)}")
        super().__setattr__(name, value)

    @property
    def pose(self) -> Pose:
        """Its pose in the world, in metres. Setting it also sets the pose of a `Frame` that was drawn.

        All that is attached to that `Frame` is then drawn where it now is, and so is all that once was. After you have
        moved the frames yourself, `figure.pose = frame` catches up.
        """
        return self._frame.pose

    @pose.setter
    def pose(self, pose: Pose | PuppetLike | Frame) -> None:
        frame = _as_frame(pose)
        self._flesh[self._frame].check(frame.pose)
        if frame is not pose:
            self._frame.pose = frame.pose
        elif frame is not self._frame:
            own = self._flesh.pop(self._frame)
            for flesh in self._flesh.values():
                flesh.show(False)
            self._frame, self._flesh = frame, {frame: own}
        self._update()

    @property
    def colour(self) -> Colour:
        """The coat's red, green and blue, from 0 to 1. Set it as in `draw`; what is attached keeps its own."""
        return self._colour or self.pose.puppet.colour

    @colour.setter
    def colour(self, colour: Any) -> None:
        self._colour = None if colour is None else _as_colour(colour)
        self._flesh[self._frame].paint(self.colour)

    @property
    def visible(self) -> bool:
        """Whether it shows. As with any VPython object, hiding it is the way to be rid of it."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        if not isinstance(visible, int | np.bool_):
            raise checks.refusal("visible", "True or False", visible)
        self._visible = bool(visible)
        for flesh in self._flesh.values():
            flesh.show(self._visible)

    @property
    def objects(self) -> list[Any]:
        """Its VPython ellipsoids, in metres: `scene.mouse.pick in figure.objects` says that the mouse is on it."""
        return [each for flesh in self._flesh.values() for each in flesh.objects]

    def _update(self) -> None:
        for frame in self._frame.with_attached():
            if frame not in self._flesh:
                coat = self.colour if frame is self._frame else frame.pose.puppet.colour
                self._flesh[frame] = Flesh(frame.pose, coat, self._canvas, self._visible)
        # All the sums come first. They let VPython's thread run, which would send the page half of a new pose.
        moves = [(flesh, flesh.rows(frame.pose)) for frame, flesh in self._flesh.items()]
        for flesh, rows in moves:
            flesh.move(rows)


class Flesh:
    """The ellipsoids of one puppet."""

    def __init__(self, pose: Pose, coat: Colour, canvas: Any, visible: bool) -> None:
        vpython = _vpython()
        self._vector = vector = vpython.vector
        self._puppet, self._blobs = pose.puppet, drawn_blobs(pose.puppet)
        shared = dict(canvas=canvas, visible=visible, shininess=SHININESS)
        self.objects = [
            vpython.ellipsoid(
                pos=pos, axis=axis, up=up, height=height, width=width, color=vector(*(blob.colour or coat)), **shared
            )
            for blob, (pos, axis, up, height, width) in zip(self._blobs, self.rows(pose), strict=True)
        ]

    def check(self, pose: Pose) -> None:
        """Refuse a pose that these ellipsoids cannot take."""
        own, given = self._puppet, pose.puppet
        alike = given is own or (given.names == own.names and np.allclose(given.places, own.places))
        if not alike or len(drawn_blobs(given)) != len(self._blobs):
            other = f"another {given.name}" if given.name == own.name else given.name
            raise GambolError(f"this figure is of {own.name}, and that pose is of {other}; draw it with viewer.draw")
        if not np.isfinite(pose.frames).all():
            raise GambolError(f"cannot draw this pose of {given.name}: it holds NaN or infinity")

    def rows(self, pose: Pose) -> Iterator[Any]:
        """Each ellipsoid's `pos`, `axis`, `up`, `height` and `width`."""
        self.check(pose)
        centres, radii, directions = ellipsoids(pose)
        axes, ups = _exactly_square(2 * radii[:, :1] * directions[..., 0], directions[..., 2])
        vectors = [map(self._vector, *each.T.tolist()) for each in (centres, axes, ups)]
        return zip(*vectors, *(2 * radii[:, 1:]).T.tolist(), strict=True)

    def move(self, rows: Iterator[Any]) -> None:
        for each, (pos, axis, up, height, width) in zip(self.objects, rows, strict=True):
            each.pos, each.axis, each.up = pos, axis, up
            if (each.height, each.width) != (height, width):
                each.height, each.width = height, width  # setting `size` would work `axis` out again, inexactly

    def paint(self, coat: Colour) -> None:
        for each, blob in zip(self.objects, self._blobs, strict=True):
            if blob.colour is None:
                each.color = self._vector(*coat)

    def show(self, visible: bool) -> None:
        for each in self.objects:
            each.visible = visible


def _exactly_square(axes: Array, sides: Array) -> tuple[Array, Array]:
    """`axes` rounded by about 0.01 %, and an `up` for each, along side × axis, whose dot product with it is exactly 0.

    When one of the two is set, Python and then the page turn the other to follow, and at or near a half turn they
    turn it wrongly. Neither does so if the dot product is exactly 0. So both are made of whole numbers, which multiply
    exactly, and are short enough to reach the page unrounded: n / 2**k has k decimal places. `up` comes out very long,
    but only its direction counts.
    """
    steps = 2.0 ** (DIGITS - 1 - np.floor(np.log10(length(axes))))[:, None]
    whole = np.round(axes * steps)
    return whole / steps, np.cross(np.round(sides * SIDE_STEPS), whole)


def _as_frame(pose: Pose | PuppetLike | Frame) -> Frame:
    return pose if isinstance(pose, Frame) else Frame(as_pose(pose))


def _as_colour(colour: Any) -> Colour:
    if isinstance(colour, str):
        return colours.parse(colour)
    should = "a name such as 'cyan', or red, green and blue from 0 to 1"
    parts = checks.numbers(getattr(colour, "value", colour), "the colour", should, 0, 1)  # a VPython vector's `value`
    if parts.shape != (3,):
        raise checks.refusal("the colour", should, colour)
    red, green, blue = parts.tolist()
    return red, green, blue


def _vpython() -> Any:
    """Import it, without the warning that it uses `pkg_resources`, about which users can do nothing."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*pkg_resources")
        import vpython
    return vpython

"""All that touches the insides of VPython 7.6.5 in Python. `assets/bridge.js` is the same for the page.

VPython's own servers never start. They listen on every interface, serve the working directory, take a WebSocket from
anywhere, end the program when a tab closes and hang on the way out. Here VPython makes the objects and its library
draws them; a `Canvas` keeps what it would have sent, so that any page can catch up at any time.
"""

from __future__ import annotations

import base64
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puppets.rotations import Array

LIBRARIES = ("jquery.min.js", "jquery-ui.custom.min.js", "glow.min.js")


def load() -> Any:
    """Import VPython, without the warning that it uses `pkg_resources`, about which users can do nothing."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*pkg_resources")
        import vpython
    return vpython


def scripts() -> dict[str, bytes]:
    """VPython's scripts for the page, by name."""
    folder = Path(load().__file__).parent / "vpython_libraries"
    # The half of its page that builds objects from commands; the other half talks to its own servers.
    page = (folder / "glowcomm.html").read_text(encoding="utf-8")
    builder = page[page.index("window.__GSlang") : page.rindex("</script>")]
    return {name: (folder / name).read_bytes() for name in LIBRARIES} | {"glowcomm.js": builder.encode()}


@contextmanager
def canvas() -> Iterator[Canvas]:
    """A new canvas. Afterwards VPython is as it was, for another show or for the caller's own use."""
    vpython = load()
    base, selected = vpython.baseObj, vpython.canvas.selected
    before = base._view_constructed, base.updates, base.attrs
    base._view_constructed = True  # or the first object starts the servers, and blocks
    base.initialize()
    try:
        yield Canvas(vpython)
    finally:
        base._view_constructed, base.updates, base.attrs = before
        vpython.canvas.selected = selected


@dataclass
class Progress:
    """How much of a canvas one page has been sent."""

    commands: int = 0
    change: int = 0


class Canvas:
    def __init__(self, vpython: Any) -> None:
        self._vpython = vpython
        self._scene = vpython.canvas(autoscale=False, userspin=False, userzoom=False, userpan=False)
        self._scene.lights = []
        self._commands = vpython.baseObj.updates["cmds"]
        self._values: dict[tuple[int, str], tuple[int, Array]] = {}  # by first object and attribute
        self._changes = 0
        self._used: list[tuple[object, Batch]] = []  # each with what it was made from
        self._spare: list[tuple[object, Batch]] = []
        self.itself = Batch(self, [self._scene])

    def add(self, kind: str, count: int, **attributes: Any) -> Batch:
        """`count` VPython objects of one kind, such as "ellipsoid"."""
        given = {
            name: self._vpython.vector(*value) if isinstance(value, tuple) else value
            for name, value in attributes.items()
        }
        make, recipe = getattr(self._vpython, kind), (kind, count, repr(attributes))
        return self._batch(recipe, lambda: [make(canvas=self._scene, **given) for _ in range(count)])

    def sheet(self, vertices: Batch, columns: int) -> Batch:
        """The faces that join `vertices`, which are in rows of `columns`."""
        grid = np.arange(len(vertices.objects)).reshape(-1, columns)
        faces = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
        quad = self._vpython.quad
        corners, recipe = vertices.objects, (id(vertices), columns)
        return self._batch(recipe, lambda: [quad(canvas=self._scene, vs=[corners[at] for at in f]) for f in faces])

    def clear(self) -> None:
        """Hide every object. A page cannot forget one, so each is handed out again when its like is asked for."""
        for _, batch in self._used:
            self._reveal(batch, False)
        self._used, self._spare = [], self._used + self._spare

    def _batch(self, recipe: object, make: Callable[[], list[Any]]) -> Batch:
        found = next((number for number, (other, _) in enumerate(self._spare) if other == recipe), None)
        self._used.append((recipe, Batch(self, make())) if found is None else self._spare.pop(found))
        if found is not None:
            self._reveal(self._used[-1][1], True)
        return self._used[-1][1]

    def _reveal(self, batch: Batch, visible: bool) -> None:
        if batch.objects and not isinstance(batch.objects[0], self._vpython.vertex | self._vpython.distant_light):
            batch.set(visible=visible)

    def store(self, first: int, attribute: str, values: Array) -> None:
        _, before = self._values.get((first, attribute), (0, None))
        if before is None or before.tobytes() != values.tobytes():
            self._changes += 1
            self._values[first, attribute] = (self._changes, values)

    def news(self, progress: Progress) -> dict[str, Any]:
        """What a page lacks, as JSON's types. However long it was away, that is one value for each attribute."""
        news = {
            "cmds": self._commands[progress.commands :],
            "values": [
                [first, attribute, values.shape[1], base64.b64encode(values.tobytes()).decode()]
                for (first, attribute), (change, values) in self._values.items()
                if change > progress.change
            ],
        }
        progress.commands, progress.change = len(self._commands), self._changes
        return news


@dataclass(frozen=True)
class Batch:
    """Objects that were made together, and are changed together from arrays.

    VPython's setters are passed by: each of `axis` and `up` corrects the other, which spoils a half turn in one step.
    """

    canvas: Canvas
    objects: list[Any]

    def set(self, **attributes: ArrayLike) -> None:
        """Give each attribute one value for all the objects, or one for each."""
        if not self.objects:
            return
        for attribute, value in attributes.items():
            shape = (len(self.objects), 1 if attribute in ("visible", "fov", "range") else 3)
            values = np.asarray(value, float).reshape(-1, shape[1]).round(5) + 0.0  # rounding hides a camera's creep
            self.canvas.store(self.objects[0].idx, attribute, np.broadcast_to(values, shape).astype("<f4"))

"""All that touches the insides of VPython 7.6.5 in Python. `assets/bridge.js` is the same for the page.

VPython's own servers never start. They listen on every interface, serve the working directory, take a WebSocket from
anywhere, end the program when a tab closes and hang on the way out. Here VPython makes the objects and its library
draws them; a `Canvas` keeps what it would have sent, so that any page can catch up at any time.
"""

from __future__ import annotations

import base64
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puppets.rotations import Array

LIBRARIES = ("jquery.min.js", "jquery-ui.custom.min.js", "glow.min.js")
SCALARS = ("visible", "fov", "range", "shininess", "emissive", "members", "bone")  # the other attributes are vectors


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
    """Objects come in named groups, and a group is changed as one, from arrays. The canvas itself is "scene".

    VPython's setters are passed by: each of `axis` and `up` corrects the other, which spoils a half turn in one step.
    """

    def __init__(self, vpython: Any) -> None:
        self._vpython = vpython
        self._scene = vpython.canvas(autoscale=False, userspin=False, userzoom=False, userpan=False)
        self._scene.lights = []
        self._commands = vpython.baseObj.updates["cmds"]
        self._values: dict[tuple[str, str], tuple[int, Array]] = {}  # each with the number of its last change
        self._changes = 0
        self.groups: dict[str, list[Any]] = defaultdict(list)
        self.set("scene", members=self._scene.idx)

    def add(self, name: str, kind: str, count: int = 1, **attributes: tuple[float, float, float]) -> None:
        """Put `count` more VPython objects of one kind, such as "ellipsoid", in the group `name`."""
        group, given = self.groups[name], {key: self._vpython.vector(*value) for key, value in attributes.items()}
        group += [getattr(self._vpython, kind)(canvas=self._scene, **given) for _ in range(count)]
        self.set(name, len(group), members=[each.idx for each in group])

    def show(self, name: str, kind: str, count: int, **attributes: ArrayLike) -> None:
        """Show just `count` objects in the group `name`. A page cannot forget one, so spares are hidden."""
        self.add(name, kind, count - len(self.groups[name]))  # even none, so that members are always sent first
        self.set(name, count, **attributes)
        self.set(name, len(self.groups[name]), visible=np.arange(len(self.groups[name])) < count)

    def mesh(self, name: str, triangles: Array, pos: Array, **attributes: ArrayLike) -> None:
        """Show triangles (n, 3). The page makes them and their vertices itself, as there are thousands."""
        self.set(name, len(pos), pos=pos, **attributes)
        self.set(name, len(triangles), triangles=triangles)

    def set(self, name: str, count: int = 1, **attributes: ArrayLike) -> None:
        """Give the first `count` of a group one value for all, or one for each."""
        for attribute, value in attributes.items():
            shape = count, 1 if attribute in SCALARS else 3
            rounded = np.asarray(value, float).reshape(-1, shape[1]).round(5) + 0.0  # rounding hides a camera's creep
            values = np.broadcast_to(rounded, shape).astype("<f4")
            _, before = self._values.get((name, attribute), (0, None))
            if before is None or before.tobytes() != values.tobytes():
                self._changes += 1
                self._values[name, attribute] = (self._changes, values)

    def news(self, progress: Progress) -> dict[str, Any]:
        """What a page lacks, as JSON's types. However long it was away, that is one value for each attribute."""
        news = {
            "cmds": self._commands[progress.commands :],
            "values": [
                [name, attribute, values.shape[1], base64.b64encode(values.tobytes()).decode()]
                for (name, attribute), (change, values) in self._values.items()
                if change > progress.change
            ],
        }
        progress.commands, progress.change = len(self._commands), self._changes
        return news

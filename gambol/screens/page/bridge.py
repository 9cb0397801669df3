"""All that touches the insides of VPython 7.6.5 in Python. `assets/bridge.js` is the same for the page.

VPython's own servers never start. They listen on every interface, serve the working directory, take a WebSocket from
anywhere, end the program when a tab closes and hang on the way out. Here VPython makes the objects and its library
draws them; a `Canvas` keeps what it would have sent, so that any page can catch up at any time.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

PRIVATE = "_gambol_vpython"  # the name under which VPython's files are loaded for us alone
LIBRARIES = ("jquery.min.js", "jquery-ui.custom.min.js", "glow.min.js")
# jQuery looks for this event by writing an inline handler, which the page's Content Security Policy forbids.
BEFORE_JQUERY = b"window.onfocusin ??= null;\n"


def _folder() -> Path:
    """VPython's, found without importing it."""
    spec: Any = find_spec("vpython")
    return Path(spec.origin).parent


def _private_vpython() -> Any:
    """A new copy of the module that holds VPython's classes.

    VPython keeps one queue of commands for the whole process, in a class. If we shared that with a user's own scene,
    its server would take our commands. Importing the package would also make a canvas, in a notebook's cell too.
    """
    package = ModuleType(PRIVATE)
    vars(package).update(__path__=[str(_folder())], __version__="", __gs_version__="")
    # Its compiled vectors load only once in a process. With None in their place it takes the plain ones.
    modules: dict[str, Any] = {PRIVATE: package, f"{PRIVATE}.cyvector": None}
    sys.modules.update(modules)
    spec: Any = find_spec(f"{PRIVATE}.vpython")
    vpython: Any = module_from_spec(spec)
    spec.loader.exec_module(vpython)
    vpython._isnotebook = False
    vpython.baseObj._view_constructed = True  # or the first object starts the servers, and blocks
    return vpython


def scripts() -> dict[str, bytes]:
    """VPython's scripts for the page, by name."""
    folder = _folder() / "vpython_libraries"
    # The half of its page that builds objects from commands; the other half talks to its own servers.
    page = (folder / "glowcomm.html").read_text(encoding="utf-8")
    builder = page[page.index("window.__GSlang") : page.rindex("</script>")]
    found = {name: (folder / name).read_bytes() for name in LIBRARIES}
    return found | {"jquery.min.js": BEFORE_JQUERY + found["jquery.min.js"], "glowcomm.js": builder.encode()}


class Canvas:
    """A VPython canvas with its lights, and a pool of shapes of each kind, which the page poses for every lane.

    It shares nothing with another show, or with the caller's own use of VPython.
    """

    def __init__(self) -> None:
        self._vpython = vpython = _private_vpython()
        self._scene = vpython.canvas(autoscale=False, userspin=False, userzoom=False, userpan=False)
        self._scene.lights = []
        self.commands: list[dict[str, Any]] = vpython.baseObj.updates["cmds"]  # they make the same objects in a page
        self.objects: dict[str, list[Any]] = defaultdict(list)

    def light(self, **colours: tuple[float, float, float]) -> None:
        """Set the canvas's `background` and `ambient`, in the command that makes it."""
        self.commands[0] |= {name: list(colour) for name, colour in colours.items()}

    def add(self, kind: str, **attributes: tuple[float, float, float]) -> None:
        """Make one more VPython object of a kind, such as "ellipsoid"."""
        vectors = {key: self._vpython.vector(*value) for key, value in attributes.items()}
        self.objects[kind].append(getattr(self._vpython, kind)(canvas=self._scene, **vectors))

    def provide(self, kind: str, count: int) -> None:
        """See that there are at least `count` of a kind. VPython cannot forget an object, so spares are hidden."""
        for _ in range(count - len(self.objects[kind])):
            self.add(kind)

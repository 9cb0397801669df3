"""`viewer.Show`: a show file in code, and the actors that a program holds of it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import puppets
from gambol.model.show import ShowSpec
from gambol.stage.draft import Draft
from gambol.stage.show_files import NAME_ACTORS
from gambol.terminal import plural
from puppets import GambolError, Puppet
from puppets.checks import refusal
from puppets.notebook import ShownInNotebook


class Show(ShownInNotebook):
    """A show file in code, for `viewer.show` or `viewer.save`. Units are metres, seconds and degrees.

    The keywords are the file's top keys: `ground`, `together`, `lanes` and `paved`. The ground is "flat", "hills" or
    "steps", a dict such as `{"slope": 5}`, or a function `height(x, z)`.
    """

    def __init__(self, ground: Any = "flat", **keys: Any) -> None:
        self._draft = Draft({"ground": ground, **keys})

    def __repr__(self) -> str:
        names, cues = list(self._draft.reader.roles), len(self._draft.file.cue)
        return f"Show({plural(len(names), 'actor')}{': ' * bool(names)}{', '.join(names)}; {plural(cues, 'cue')})"

    def add(self, puppet: Any = None, name: str | None = None, **keys: Any) -> Performer:
        """Put an actor on the stage, and return it. The keywords are those of an `[[actor]]`.

        `puppet` is a `Puppet`, a name, a file or a dict of a puppet file's keys. The actor is named after it unless it
        has a `name`. `at` is its x and z in metres, `speed` is in m/s and `heading` in degrees to the left of +Z.
        """
        if isinstance(puppet, Mapping):
            puppet = puppets.load(puppet)
        made = puppet if isinstance(puppet, Puppet) else None
        typed = made.name if made else keys.get("plays") if puppet is None else puppet
        if not isinstance(typed, str | os.PathLike):
            raise refusal("show.add: the puppet", "a Puppet, a name, a file or a dict", puppet)
        if name is None:
            stem = Path(typed).stem[:50] or "actor"
            names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
            name = next(each for each in names if each not in self._draft.reader.roles)
        call = f"show.add({name!r:.62})"
        self._draft.add(call, made, self._named(call, {"name": name, "puppet": None if made else puppet, **keys}))
        return Performer(self, name)

    def cue(self, at: float, actor: Performer | str, **keys: Any) -> None:
        """Give `actor` an order `at` so many seconds. The keywords are those of a `[[cue]]`, such as `gait` or `do`."""
        if isinstance(at, Performer) or (isinstance(at, str) and not isinstance(actor, Performer | str)):
            raise GambolError('show.cue takes the seconds first and then the actor, as in show.cue(2, mare, do="rear")')
        call = f"show.cue({at!s:.20}, {actor.name if isinstance(actor, Performer) else actor!r:.62})"
        self._draft.cue(call, self._named(call, {"at": at, "actor": actor, **keys}))

    def obstacle(self, kind: str = "rock", **keys: Any) -> None:
        """Put something on the ground. The keywords are those of an `[[obstacle]]`: `at`, `to`, `radius`, in metres."""
        self._draft.obstacle(f"show.obstacle({kind!r:.30})", {"kind": kind, **keys})

    def _named(self, call: str, keys: dict[str, Any]) -> dict[str, Any]:
        """`keys` with each actor's name in its place."""

        def name(key: str, given: Any) -> Any:
            if isinstance(given, list | tuple):
                return [name(key, each) for each in given]
            if isinstance(given, Performer) and given._show is not self:
                raise GambolError(f"{call}, {key}: {given.name} is an actor of another show")
            if not isinstance(given, Performer | str | None):
                raise refusal(f"{call}, {key}:", "an actor that show.add returned, or its name", given)
            return given.name if isinstance(given, Performer) else given

        return {key: name(key, given) if key in NAME_ACTORS else given for key, given in keys.items()}


def spec_of(show: Show) -> ShowSpec:
    """`show` as it stands now, ready for one performance."""
    return show._draft.show()


class Performer:
    """An actor of a `Show`."""

    def __init__(self, show: Show, name: str) -> None:
        self._show, self.name = show, name

    def __repr__(self) -> str:
        return f"<the actor {self.name}>"

"""`viewer.Show`: a show file in code, and the actors that a program holds of it."""

from __future__ import annotations

import inspect
import math
import os
import string
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import puppets
from gambol.model.show import ShowSpec
from gambol.model.snapshot import ActorState, Snapshot
from gambol.stage.draft import Draft
from gambol.stage.script import Binding, Script, Turn
from gambol.stage.show_files import MAX_SECONDS, NAME_ACTORS, NEVER_MEET
from gambol.stage.stage import Stage
from gambol.terminal import plural
from puppets import GambolError, Pose, Puppet
from puppets.calls import public
from puppets.checks import number, refusal
from puppets.errors import unknown
from puppets.notebook import ShownInNotebook
from puppets.text import match, printable

OTHER_KEYS = ("space", "tab", "backspace", "up", "down", "left", "right", *".,[]")
KEYS = (*string.ascii_lowercase, *string.digits, *OTHER_KEYS)  # those that a page and a window name alike
LONGEST_LINE = 300  # characters, on the screen
BELOW: Any = object()  # in place of a function: the one that is being decorated

Function = TypeVar("Function", bound=Callable[..., object])


class Show(ShownInNotebook):
    """A show file in code, for `viewer.show` or `viewer.save`. Units are metres, seconds and degrees.

    The keywords are the file's top keys: `ground`, `together`, `lanes` and `paved`. The ground is "flat", "hills" or
    "steps", a dict such as `{"slope": 5}`, or a function `height(x, z)`.
    """

    @public
    def __init__(self, ground: Any = "flat", **keys: Any) -> None:
        if callable(ground):
            _check_function("Show, ground", ground, [0.0, 0.0], "x and z in metres, as in lambda x, z: 0.1 * z")
        self._draft = Draft({"ground": ground, **keys})
        self._each_step: list[Callable[[float], object]] = []
        self._bindings: dict[str, Binding] = {}
        self._caption = ""  # as it begins
        self._turn: Turn | None = None  # while its functions are being called
        self._first: Snapshot | None = None

    if not TYPE_CHECKING:  # a type checker should still find a misspelt name

        def __setattr__(self, key: str, value: object) -> None:
            if key in ("ground", "together", "lanes", "paved"):
                raise GambolError(f"a show's {key!r} is given as it is made, as in Show({key}=...)")
            if key in ("each_step", "on_key", "say", "end"):
                raise GambolError(f"show.{key} is called, and not set: write show.{key}(...)")
            super().__setattr__(key, value)

    def __repr__(self) -> str:
        names, cues = list(self._draft.reader.roles), len(self._draft.file.cue)
        return f"Show({plural(len(names), 'actor')}{': ' * bool(names)}{', '.join(names)}; {plural(cues, 'cue')})"

    @public
    def add(self, puppet: Any = None, name: str | None = None, **keys: Any) -> Performer:
        """Put an actor on the stage, and return it. The keywords are those of an `[[actor]]`.

        `puppet` is a `Puppet`, a name, a file or a dict of a puppet file's keys. The actor is named after it unless it
        has a `name`. `at` is its x and z in metres, `speed` is in m/s and `heading` in degrees to the left of +Z.
        """
        if isinstance(name, Puppet | Mapping):
            raise GambolError('show.add takes the puppet first and then the name, as in show.add(horse, "mare")')
        if isinstance(puppet, Mapping):
            puppet = puppets.load(puppet)
        made = puppet if isinstance(puppet, Puppet) else None
        typed = made.name if made else keys.get("plays") if puppet is None else puppet
        if not isinstance(typed, str | os.PathLike):
            raise refusal("show.add: the puppet", "a Puppet, a name, a file or a dict", puppet)
        if name is None:
            stem = Path(typed).stem[:50] or "actor"
            names = (f"{stem}{nth}" if nth > 1 else stem for nth in count(1))
            name = next(each for each in names if each not in self._draft.reader.roles)
        call = f"show.add({name!r:.62})"
        self._changing("add").add(
            call, made, self._named(call, {"name": name, "puppet": None if made else puppet, **keys})
        )
        return Performer(self, name)

    @public
    def cue(self, at: float, actor: Performer | str, **keys: Any) -> None:
        """Give `actor` an order `at` so many seconds. The keywords are those of a `[[cue]]`, such as `gait` or `do`."""
        is_swapped = isinstance(at, Performer) or (isinstance(at, str) and not isinstance(actor, Performer | str))
        if is_swapped or keys.keys() & {"seconds", "time"}:
            raise GambolError('show.cue takes the seconds first and then the actor, as in show.cue(2, mare, do="rear")')
        call = f"show.cue({at!s:.20}, {actor.name if isinstance(actor, Performer) else actor!r:.62})"
        self._changing("cue").cue(call, self._named(call, {"at": at, "actor": actor, **keys}))

    @public
    def obstacle(self, kind: str = "rock", **keys: Any) -> None:
        """Put something on the ground. The keywords are those of an `[[obstacle]]`: `at`, `to`, `radius`, in metres."""
        self._changing("obstacle").obstacle(f"show.obstacle({kind!r:.30})", {"kind": kind, **keys})

    @public
    def actor(self, name: str) -> Performer:
        """The actor of that name, such as the "rider" of `rider=True`, or a herd's member, "horses_3"."""
        reader = self._draft.reader
        if not isinstance(name, str):
            raise refusal("show.actor: the actor", "given by its name", name)
        return Performer(self, reader.known(match(name, reader.roles) or name).name)

    @public
    def each_step(self, function: Function) -> Function:
        """Call `function(seconds)` 60 times in each second of the show, to read the actors and give them orders.

        It is used as a decorator, and sees the same steps on a screen, on film and in a file, at any frame rate. Each
        run, and each restart, begins with `seconds` at 0: that is the time to reset a score.
        """
        self._allow_function("each_step")
        _check_function("show.each_step", function, [0.0], "the time in seconds, as in def play(seconds):")
        self._each_step.append(function)
        return function

    @public
    def on_key(self, key: str, function: Any = BELOW, *, does: str | None = None, repeat: bool = False) -> Any:
        """Call `function()` when `key` is pressed, in place of what it usually does. It may be used as a decorator.

        A key is a letter, a digit, "space", "left", "up" or the like; Esc always quits. With `repeat`, it is called
        again while the key is kept down. The help and the page's button say `does`, or else the function's name.
        """
        self._allow_function("on_key")
        if callable(key):
            raise GambolError('show.on_key takes the key first, as in @show.on_key("j")')
        if isinstance(key, str) and match(key, ["esc", "escape"]):
            raise GambolError("show.on_key: Esc always quits, so it cannot be bound")
        typed = "space" if key == " " else str(key)
        if (found := typed if typed in KEYS else match(typed, KEYS)) is None:
            raise refusal("show.on_key: the key", f"a letter, a digit or one of {' '.join(OTHER_KEYS)}", key)
        key = found

        def bind(function: Function) -> Function:
            _check_function(f"show.on_key({key!r})", function, [], "no arguments")
            self._bindings[key] = Binding(function, _line(does or _described(function)), bool(repeat))
            return function

        return bind if function is BELOW else bind(function)

    @public
    def say(self, text: object) -> None:
        """Write a line on the screen. It stays until the next, and "" clears it."""
        if self._turn is None:
            self._caption = _line(text)
        else:
            self._turn.caption = _line(text)

    @public
    def end(self, after: float = 0) -> None:
        """In one of the show's functions, end the show `after` so many seconds. No function is called at a later step.

        `viewer.show` then returns, and a film or a file that was given no `seconds` stops there.
        """
        after = number(after, "show.end: after", f"a number of seconds from 0 to {MAX_SECONDS:,}", 0, MAX_SECONDS)
        if self._turn is None:
            raise GambolError("show.end is for a function of each_step or on_key; viewer.save takes seconds=")
        self._turn.end = self._turn.time + after

    def _changing(self, call: str) -> Draft:
        if self._turn is not None:
            raise GambolError(f"show.{call} is for before the show plays; as it plays, an actor takes .order(...)")
        self._first = None
        return self._draft

    def _allow_function(self, call: str) -> None:
        if self._changing(call).file.lanes:
            raise GambolError(f"show.{call} does not go with lanes: {NEVER_MEET}")

    def _now(self) -> Snapshot:
        if self._turn is not None:
            return self._turn.snapshot
        self._first = self._first or Stage(self._draft.staged).at(0.0)
        return self._first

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
    """`show` as it stands now, ready for one run of its functions."""
    spec = show._draft.show()
    if not (show._each_step or show._bindings or show._caption):
        return spec
    enter = partial(setattr, show, "_turn")
    return replace(spec, script=Script(show._each_step, show._bindings, show._caption, enter))


def belongs_to(actor: Performer, show: object) -> bool:
    return actor._show is show


def _check_function(call: str, function: Any, arguments: Sequence[float], should: str) -> None:
    if not callable(function):
        raise refusal(f"{call}: its function", "given by its name, with no () after it", function)
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise GambolError(f"{call}: its function must return each time, so it can use neither async nor yield")
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        raise GambolError(f"{call}: its function should take {should}") from None
    except ValueError:  # a built-in function may not say what it takes
        pass


def _described(function: Callable[[], object]) -> str:
    name = getattr(function, "__name__", "")
    if not name.isidentifier():  # a lambda, or a partial
        return "this show's own"
    return (inspect.getdoc(function) or name.replace("_", " ")).splitlines()[0].rstrip(".")


def _line(text: object) -> str:
    return printable(" ".join(str(text).split())[:LONGEST_LINE])


class Performer:
    """An actor of a `Show`. In one of the show's functions it tells how it is now; elsewhere, how it starts."""

    __slots__ = ("_name", "_show")

    def __init__(self, show: Show, name: str) -> None:
        self._show, self._name = show, name

    def __repr__(self) -> str:
        return f"<the actor {self.name}>"

    if not TYPE_CHECKING:  # a type checker should still find a misspelt name

        def __setattr__(self, key: str, value: object) -> None:
            if key not in self.__slots__:
                raise GambolError(f"{self.name}'s {key} cannot be set; give it an order, as with .order(speed=2)")
            super().__setattr__(key, value)

        def __getattr__(self, key: str) -> Any:
            known = [name for name in vars(Performer) if not name.startswith("_")]
            raise AttributeError(unknown("attribute of an actor", key, known))

    @property
    def name(self) -> str:
        """What cues, messages and exported files call it."""
        return self._name

    @property
    def place(self) -> tuple[float, float]:
        """Its x and z in metres. `math.dist(a.place, b.place)` is how far apart two actors are."""
        x, _, z = self.pose.root.tolist()
        return x, z

    @property
    def heading(self) -> float:
        """The way that it faces, in degrees to the left of +Z, from -180 to 180."""
        return math.remainder(self._state().heading, 360)

    @property
    def speed(self) -> float:
        """In m/s. A rider's is his mount's."""
        return float(self._state().speed)

    @property
    def gait(self) -> str:
        """A gait's name, or what it does instead: a move's name, "jump", "riding", "falling", "lying" and so on."""
        return self._state().gait

    @property
    def pose(self) -> Pose:
        """Its pose, in the world and in metres."""
        return self._state().pose

    @public
    def order(self, **keys: Any) -> None:
        """In one of the show's functions, give it an order now. The keywords are those of `Show.cue`.

        It is safe to give one at every step. A `turn` is in degrees to the left of the present heading, and takes the
        place of any turn under way; what it is doing or waiting to do already is not done twice. An order that it
        could never obey raises `GambolError`. If it cannot obey just now, the screen and stderr say why.
        """
        show, call = self._show, f"{self.name}.order"
        if show._turn is None:
            raise GambolError(f"{call} is for a function of each_step or on_key; before the show plays, use show.cue")
        for key in sorted(keys.keys() & {"at", "every", "actor"}):
            raise GambolError(f"{call} is for this actor and for now, so it takes no {key!r}; show.cue does")
        actor = show._turn.stage.cast.singles.get(self.name)
        carriers = [each.name for each in reversed(actor.stack[1:])] if actor else []
        entry = show._named(call, {"at": 0, "actor": self.name, **keys})
        cue = show._draft.order(call, entry, carriers, actor.carrier.spec.lame if actor else None)
        show._turn.commands.append(replace(cue.in_round(0), by_script=True))

    def _state(self) -> ActorState:
        snapshot = self._show._now()
        if self._show._draft.reader.known(self.name).breed:
            member = f"show.actor('{self.name}_1')"
            raise GambolError(f"{self.name} is a herd, with no one place or pose; ask a member, such as {member}")
        return snapshot.named(self.name)

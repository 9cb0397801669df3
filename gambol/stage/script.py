"""A program's own functions, called as its show plays: at every fixed step, and when one of its keys is pressed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, NamedTuple, ParamSpec, TypeVar

import gaits
from gambol.model.commands import Command
from gambol.model.snapshot import OwnKey, Snapshot

if TYPE_CHECKING:
    from gambol.stage.stage import Stage

P = ParamSpec("P")
T = TypeVar("T")


class ScriptFailure(Exception):
    """Carries whatever a program's function raised, as its `__cause__`, past the handlers of our own faults."""


def own_errors(function: Callable[P, T]) -> Callable[P, T]:
    """For a public call that plays a show: what the program's function raised comes out as it was."""

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except ScriptFailure as failure:
            error = failure.__cause__ or failure
        raise error  # outside the handler, so that the traceback does not mention the carrier

    return call


class Binding(NamedTuple):
    function: Callable[[], object]
    does: str  # for the help
    repeats: bool  # while the key is kept down


@dataclass(eq=False)
class Turn:
    """The program's turn before one step: what it may read, and what it has asked for."""

    stage: Stage
    time: float
    commands: list[Command] = field(default_factory=list)
    caption: str | None = None
    end: float | None = None  # the time at which the show is to stop

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.stage.at(self.time)


Asked = tuple[Sequence[Command], str | None, float | None]  # a turn's commands, caption and end
NOTHING: Asked = [], None, None


class Script:
    """One run of a program's functions. `enter` is told of each turn as it begins, and given None as it ends.

    The functions may keep a score, so they see each step once and in order. An export plays a show several times
    over; what they asked for is kept, and a step that they have seen is played from that. On a screen nothing is
    kept, as keys make each run a new one.
    """

    def __init__(
        self,
        each_step: Sequence[Callable[[float], object]],
        bindings: Mapping[str, Binding],
        caption: str,
        enter: Callable[[Turn | None], None],
    ) -> None:
        self._each_step, self._enter, self.caption = tuple(each_step), enter, caption
        self.may_end = bool(each_step)
        self._pressed: list[Callable[[], object]] = []
        self._kept: list[Asked] = []  # by step
        self.keys = tuple(
            OwnKey(key, each.does, each.repeats, partial(self._pressed.append, each.function))
            for key, each in bindings.items()
        )

    def restart(self) -> None:
        self._pressed.clear()

    def turn(self, stage: Stage, steps: int) -> Asked:
        """What the program asks of `stage`, which has gone that many `steps`."""
        if steps < len(self._kept):
            return self._kept[steps]
        turn, pressed = Turn(stage, round(steps * gaits.STEP, 9)), self._pressed[:]
        self._pressed.clear()
        self._enter(turn)
        try:
            for each in self._each_step:
                each(turn.time)
            for function in pressed:
                function()
        except (Exception, SystemExit) as error:
            raise ScriptFailure("a function of the show raised the error above") from error
        finally:
            self._enter(None)
        asked = turn.commands, turn.caption, turn.end
        if not stage.is_live:
            self._kept.append(NOTHING if asked == NOTHING else asked)
        return asked

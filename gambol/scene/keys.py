"""The one table of keys. It drives what a key does, the page's buttons, the help on screen and the docs' table."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gambol.model.snapshot import OwnKey

PAGE, WINDOW, CAVE = "vpython", "window", "cave"
EVERYWHERE = (PAGE, WINDOW, CAVE)
OWN = "own"  # the action of a key that a show has bound; its value is the key
SHOVE, HARD_SHOVE = 0.6, 1.3  # strengths; 1 or more fells


@dataclass(frozen=True)
class KeyAction:
    """What a key or a button asks for. The keys of a pair share a name and differ in value."""

    name: str
    value: Any = 0  # a key's is a number; a page may send anything, so `Player.act` checks it
    repeats: bool = False  # acts again while the key is kept down
    held: bool = False  # lasts until the key is let go; see `Player.holding`


@dataclass(frozen=True)
class Row:
    """One line of the help. Keys are named as `pygame.key.name` names them."""

    does: str
    keys: Mapping[str, KeyAction]
    screens: tuple[str, ...] = EVERYWHERE
    is_list: bool = False  # `does` names each key's action in turn

    @property
    def caps(self) -> tuple[str, ...]:
        """What is printed on its keys."""
        return tuple(map(cap, self.keys))


_CAPS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc", "f11": "F11"} | {
    key: key.title() for key in ("space", "tab", "backspace")
}


def _pair(name: str, plus: str, minus: str, *, repeats: bool = False, held: bool = False) -> dict[str, KeyAction]:
    return {plus: KeyAction(name, 1, repeats, held), minus: KeyAction(name, -1, repeats, held)}


TABLE = (
    Row("pause, resume", {"space": KeyAction("pause")}),
    Row("one frame on, back", _pair("frame", ".", ",", repeats=True)),
    Row("that gait, slowest first", {str(number): KeyAction("gait", number) for number in range(1, 5)}),
    Row(
        "a gait on request: tölt, pace, back",
        {str(5 + number): KeyAction("gait_on_request", number) for number in range(3)},
    ),
    Row("stand", {"0": KeyAction("gait", 0)}),
    Row("faster, slower", _pair("faster", "up", "down", repeats=True), is_list=True),
    Row("steer", _pair("steer", "left", "right", held=True)),
    Row("next actor", {"tab": KeyAction("actor")}),
    Row("next actor, past the rest of a herd", {"u": KeyAction("herd")}),
    Row("rear, buck, jump", {"r": KeyAction("rear"), "b": KeyAction("buck"), "j": KeyAction("jump")}, is_list=True),
    Row("mount or dismount", {"m": KeyAction("mount")}),
    Row(
        "shove, shove hard, fall",
        {"x": KeyAction("shove", SHOVE), "z": KeyAction("shove", HARD_SHOVE), "g": KeyAction("fall")},
        is_list=True,
    ),
    Row("slow motion, to a tenth; back", _pair("slow", "[", "]")),
    Row("next camera", {"c": KeyAction("camera")}),
    Row("skeleton with joint names", {"k": KeyAction("skeleton")}),
    Row("ground forces, centre of mass", {"o": KeyAction("forces")}),
    Row("hoofprints", {"t": KeyAction("prints")}),
    Row("colour the legs by side", {"l": KeyAction("sides")}),
    Row("polygon of support", {"i": KeyAction("support")}),
    Row("side by side: true or equal size", {"8": KeyAction("size")}),
    Row("side by side: one speed or Froude number", {"9": KeyAction("match")}),
    Row("side by side: in step", {"y": KeyAction("sync")}),
    Row("skin, blobs or skeleton", {"v": KeyAction("look")}, (WINDOW, CAVE)),
    Row("mute the hoofbeats", {"n": KeyAction("mute")}, (WINDOW, CAVE)),
    Row("full screen", {"f": KeyAction("full_screen"), "f11": KeyAction("full_screen")}, (WINDOW, CAVE)),
    Row("save a picture", {"p": KeyAction("picture")}, (WINDOW, CAVE)),
    Row("move the eye forward, back", _pair("eye_forward", "w", "s", held=True), (CAVE,)),
    Row("move the eye left, right", _pair("eye_left", "a", "d", held=True), (CAVE,)),
    Row("move the eye up, down", _pair("eye_up", "e", "q", held=True), (CAVE,)),
    Row("help", {"h": KeyAction("help")}),
    Row("restart", {"backspace": KeyAction("restart")}),
    Row("close the help, or quit", {"escape": KeyAction("quit")}),
)


def rows(screen: str, own: Sequence[OwnKey] = ()) -> tuple[Row, ...]:
    """The help for one screen. A show's `own` keys come first, and take the place of ours."""
    taken = {each.key: Row(each.does, {each.key: KeyAction(OWN, each.key, each.repeats)}) for each in own}
    return (*taken.values(), *(part for row in TABLE if screen in row.screens for part in _without(row, taken)))


def _without(row: Row, taken: Collection[str]) -> list[Row]:
    """What is left of `row`. If its words list its keys one by one, those of the keys that are taken go too."""
    left = {key: action for key, action in row.keys.items() if key not in taken}
    if len(left) == len(row.keys):
        return [row]
    words = row.does.split(", ")
    if row.is_list:
        row = replace(row, does=", ".join(word for word, key in zip(words, row.keys, strict=True) if key in left))
    return [replace(row, keys=left)] if left else []


def actions(screen: str, own: Sequence[OwnKey] = ()) -> dict[str, KeyAction]:
    """Each key that works on one screen, with what it asks for."""
    return {key: action for row in rows(screen, own) for key, action in row.keys.items()}


@lru_cache(maxsize=256)
def key_for(name: str, value: Any = 0) -> str:
    """The first key that asks for this, or "" if none does."""
    asked = (name, value)
    return next((key for row in TABLE for key, action in row.keys.items() if (action.name, action.value) == asked), "")


def cap(key: str) -> str:
    """What is printed on a key."""
    return _CAPS.get(key, key)

"""The page's controls, as JSON's types: made from the table of keys and the player's state.

A button is `{name, value, label, key, on}`. Pressing it is `Player.act(KeyAction(name, value))`, as its key is. `on`
is None for one that has no state. The page shows no control that is absent or empty.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import gaits
from gambol.model.body_plan import is_person
from gambol.model.show import top_speed
from gambol.model.side_by_side import MAX_LANES
from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene import framing, keys
from gambol.scene.camera import MODES
from gambol.screens import menu
from gambol.screens.choices import OFFERED, choices, label
from gambol.screens.player import RATES, Player
from gambol.stage.actions import jump
from puppets import GambolError, Puppet
from puppets.move import moves_of

Json = dict[str, Any]

SPELT = {"tolt": "tölt"}  # gaits whose names in the tables go without their accents, to be easy to type
SWITCHES = {
    "skeleton": "Skeleton",
    "forces": "Forces",
    "prints": "Footprints",
    "sides": "Left and right",
    "support": "Support",
}


def controls(player: Player, with_menu: bool = True) -> Json:
    """All that the viewer can ask for now. The menu takes a second at first, as it reads every built-in puppet."""
    mover, history = framing.carrier(player.snapshot, player.figure), player.history
    walks = mover.takes_orders and bool(_bands(mover.pose.puppet))
    own = player.snapshot.keys
    groups = {
        "Game": [_button(keys.OWN, each.key, each.does[:1].upper() + each.does[1:], key=each.key) for each in own],
        "Compare": _comparing(player) if len(player.snapshot.lanes) > 1 else [],
        "Camera": [_camera(mode, player.camera.mode) for mode in MODES],
        "Show": [_button(name, 0, label, getattr(player, name)) for name, label in SWITCHES.items()],
        "Actions": _actions(player, mover),
    }
    found = {
        "play": [
            _button("frame", -1, "Step back"),
            _button("pause", 0, "Play" if player.paused else "Pause"),
            _button("frame", 1, "Step forward"),
        ],
        "time": {"start": history.start, "end": history.end, "now": player.snapshot.time},
        "rates": [_rate(rate, player.rate) for rate in RATES],
        "gaits": _gaits(player, mover),
        "speed": _speed(player, mover) if walks else None,
        "steer": [_steer(1, "Steer left"), _steer(-1, "Steer right")] if walks else [],
        "settings": _settings(player, mover),
        "groups": [
            {"title": title, "key": keys.key_for("camera") if title == "Camera" else "", "buttons": buttons}
            for title, buttons in groups.items()
            if buttons
        ],
        "menu": _menu(player) if with_menu else None,
        "help": [_button("help", 0, "Help", player.help)],
    }
    return _without_keys(found, {keys.cap(each.key) for each in own}) if own else found


def _without_keys(part: Any, taken: set[str]) -> Any:
    """Our controls no longer show the keys whose caps a show has `taken`."""
    if isinstance(part, list):
        return [_without_keys(each, taken) for each in part]
    if not isinstance(part, dict) or part.get("name") == keys.OWN:
        return part
    found = {name: _without_keys(each, taken) for name, each in part.items()}
    found |= {"key": ""} if part.get("key") in taken else {}
    return found | ({"keys": []} if taken.intersection(part.get("keys", ())) else {})


def _button(name: str, value: float | str, label: str, on: bool | None = None, *, key: str | None = None) -> Json:
    """`key` is for a button whose key reaches the same end by another action; otherwise the table has it."""
    key = keys.key_for(name, value) if key is None else key
    return {"name": name, "value": value, "label": label, "key": keys.cap(key), "on": on}


def _menu(player: Player) -> Json:
    return {
        "shows": menu.shows(),
        "animals": menu.animals(),
        "most": MAX_LANES,
        "first": player.menu.first.title,
        "chosen": player.menu.chosen,
    }


def _camera(mode: str, now: str) -> Json:
    """A plain "Rear" is an action, and "Left" could be a lead or a turn."""
    text = f"From {mode}" if mode in ("left", "rear", "right") else mode.title()
    return _button("camera", mode, text, mode == now, key="")


def _steer(way: int, label: str) -> Json:
    """A button that is held, and so stands in for its key."""
    return _button("steer", way, label) | {"holds": keys.key_for("steer", way)}


def _rate(rate: float, now: float) -> Json:
    """The rates on either side of the present one show the key that reaches them."""
    key = keys.key_for("slow", RATES.index(rate) - RATES.index(now)) if now in RATES else ""
    return _button("rate", rate, f"×{rate:g}", rate == now, key=key)


def _gaits(player: Player, mover: ActorState) -> list[Json]:
    """Every gait that a lane has, natural ones first, in an order that does not change with the lane selected."""
    puppets = sorted((each.pose.puppet for each in player.walkers), key=lambda puppet: -len(_gait_keys(puppet)))
    natural = [name for puppet in puppets for name in _gait_keys(puppet) if name in gaits.natural(puppet)]
    names = dict.fromkeys([*natural, *(name for puppet in puppets for name in _gait_keys(puppet))])
    own = _gait_keys(mover.pose.puppet) if mover.takes_orders else {}
    buttons = [
        _button("gait", name, SPELT.get(name, name), name == mover.gait, key=own.get(name, "")) for name in names
    ]
    return buttons if len(buttons) > 1 else []


@lru_cache(maxsize=64)
def _gait_keys(puppet: Puppet) -> dict[str, str]:
    """Each of the puppet's gaits, with its key."""
    natural = gaits.natural(puppet)
    on_request = [name for name in gaits.ranges(puppet) if name not in natural]
    return {name: keys.key_for("gait", number) for number, name in enumerate(natural)} | {
        name: keys.key_for("gait_on_request", number) for number, name in enumerate(on_request)
    }


def _speed(player: Player, mover: ActorState) -> Json:
    bands, asked = _bands(mover.pose.puppet), player.asked_speed
    return {
        "now": round(mover.speed if asked is None else asked, 2),
        "top": top_speed(mover.pose.puppet),
        "keys": [keys.cap(keys.key_for("faster", way)) for way in (-1, 1)],
        "bands": [band | {"on": band["name"] == mover.gait} for band in bands],
    }


@lru_cache(maxsize=64)
def _bands(puppet: Puppet) -> list[Json]:
    """The speeds in m/s at which each natural gait is possible. Neighbours overlap."""
    ranges = gaits.ranges(puppet)
    return [{"name": name, "start": ranges[name][0], "end": ranges[name][1]} for name in gaits.natural(puppet)[1:]]


def _settings(player: Player, mover: ActorState) -> Json | None:
    """A row of buttons for each setting that suits the selected actor. One that was typed otherwise is shown too."""
    settings, rows = player.settings, []
    for name in (name for name in OFFERED if name in settings):
        now = settings[name]
        values = dict.fromkeys([*choices(name, mover.pose.puppet), now])
        buttons = [_button(name, value, label(name, value), value == now, key="") for value in values]
        rows.append({"title": name.title(), "buttons": buttons})
    return {"actor": mover.name, "rows": rows} if rows else None


def _comparing(player: Player) -> list[Json]:
    size, match = "true" if player.camera.true_size else "equal", player.snapshot.match
    sizes = {"true": "True size", "equal": "Equal size"}
    matches = {"speed": "One speed", "froude": "One Froude number"}
    buttons = _either("size", sizes, size)
    if len(player.walkers) > 1:
        buttons += [*_either("match", matches, match), _button("sync", 0, "In step")]
    return buttons


def _either(name: str, labels: dict[str, str], now: str) -> list[Json]:
    """Two choices that one key switches between. The one that it would go to shows it."""
    key = keys.key_for(name)
    return [_button(name, value, label, value == now, key=key * (value != now)) for value, label in labels.items()]


def _actions(player: Player, mover: ActorState) -> list[Json]:
    """Only those that the selected actor, or its mount, can do."""
    snapshot, buttons = player.snapshot, []
    if mover.takes_orders:
        puppet = mover.pose.puppet
        buttons += [_button(move, 0, move.replace("_", " ").capitalize()) for move in moves_of(puppet)]
        if _can_jump(puppet, player.lane.ground):
            buttons.append(_button("jump", 0, "Jump"))
        if player.figure.rides or framing.rider_of(snapshot, mover):
            buttons.append(_button("mount", 0, "Dismount"))
        elif _can_mount(player.lane, puppet):
            buttons.append(_button("mount", 0, "Mount"))
        buttons += [_button("shove", keys.SHOVE, "Shove"), _button("shove", keys.HARD_SHOVE, "Shove hard")]
        buttons.append(_button("fall", 0, "Fall"))
    if snapshot.herds or len(snapshot.figures) > 1:
        buttons.append(_button("actor", 0, "Next actor"))
    if snapshot.herds:
        buttons.append(_button("herd", 0, "Next, past the herd"))
    return [*buttons, _button("restart", 0, "Restart")]


@lru_cache(maxsize=64)
def _can_jump(puppet: Puppet, ground: gaits.terrain.Ground) -> bool:
    try:
        jump.check(puppet.name, puppet, ground)
    except GambolError:
        return False
    return True


def _can_mount(lane: Snapshot, puppet: Puppet) -> bool:
    """Whether someone in `lane` could ride `puppet`, or be ridden by it."""
    others = [each.pose.puppet for each in lane.figures if each.takes_orders] + [herd.puppet for herd in lane.herds]
    return any((is_person(puppet) and other.seats) or (puppet.seats and is_person(other)) for other in others)

"""`--suggest`: the sketch as a move file again, with the recommended keys in it and its comments kept."""

from __future__ import annotations

from typing import Any

import numpy as np
import tomlkit
from tomlkit.items import Comment, InlineTable

from gambol.refine import suggesting
from gambol.refine.comments import with_comments_of
from gambol.refine.examples import APART
from gambol.refine.refining import Plan
from puppets import Puppet, files
from puppets.dynamics.body import HEADING, TILT, TURN_ORDER
from puppets.rotations import Array
from puppets.skeleton import other_side

CAPTURED_GAP = 0.1  # seconds between the keys that stand for captured motion


def suggested(plan: Plan, puppet: str | None) -> str:
    """The move file's new text. Unlocked keys move towards the suggested poses. `puppet` replaces the file's own."""
    sketch, typed = plan.sketch, ""
    if sketch.keys and sketch.file:
        typed = files.read(sketch.file).text
        document = tomlkit.parse(typed)
        own = list(document["key"])
        keys = dict(zip(sketch.keys[len(sketch.keys) - len(own) :], own, strict=True))
    else:
        document = tomlkit.document()
        puppet = puppet or sketch.body.puppet.name
        keys = {time: tomlkit.table() for time in np.arange(0, sketch.seconds - 0.05, CAPTURED_GAP).tolist()}
    if puppet is not None:
        document["puppet"] = puppet
    for end in (0.0, sketch.seconds):
        if min(abs(end - time) for time in keys) > sketch.step:
            keys[end] = tomlkit.table()
    for each in plan.suggestions:
        time = float(sketch.times[each.node])
        if min(abs(time - other) for other in keys) > 0.8 * APART * sketch.body.beat:
            keys[time] = tomlkit.table().comment(f"suggested: the {each.moment.replace('_', '-')}")
    for entry in document.get("constraint", ()):
        entry.update({end: round(entry[end] + sketch.lead_in, 3) for end in ("start", "end") if entry.get(end)})

    times = sorted(keys)
    guide = suggesting.guided(sketch, plan.stages, plan.suggestions)
    rows = np.array([sketch.at([t])[0] if t in sketch.locks else guide[sketch.node(t)] for t in times])
    body, array = sketch.body, tomlkit.aot()
    shifts = body.pose(rows).root - body.puppet.rest.root
    angles = np.degrees(rows[:, 3:].reshape(len(rows), -1, 3))[..., TURN_ORDER]
    before: dict[str, Any] = {}
    for time, row, shift, bent in zip(times, rows, shifts, angles, strict=True):
        turn, tilt = _short(np.degrees(row[[HEADING, TILT]]), 1)
        now = {"move": _short(shift, 3), "turn": turn, "tilt": tilt} | _bends(body.puppet, bent)
        array.append(_rewritten(keys[time], time, now, before))
        before = now
    document["key"] = array
    return with_comments_of(typed, tomlkit.dumps(document).replace("\n\n\n", "\n\n"))


def _short(values: Array, digits: int) -> list[float]:
    return [int(value) if value == int(value) else value for value in np.round(values, digits).tolist()]


def _bends(puppet: Puppet, angles: Array) -> dict[str, Any]:
    triples = {name: _short(angle, 1) for name, angle in zip(puppet.names[1:], angles[1:], strict=True)}
    return {f"bend.{name}": triple if any(triple[1:]) else triple[0] for name, triple in triples.items()}


def _rewritten(old: Any, time: float, now: dict[str, Any], before: dict[str, Any]) -> Any:
    """The key with all that differs from the key `before`."""
    key = tomlkit.table()
    if comment := old.trivia.comment:
        key.comment(comment.lstrip("# "))
    key["at"] = round(time, 3)
    bend = tomlkit.inline_table()
    for name, value in now.items():
        joint = name.removeprefix("bend.")
        if value == before.get(name, [0, 0, 0] if name == "move" else 0):
            continue
        if joint == name:
            key[name] = value
        else:
            paired = other_side(joint) != joint and now.get(f"bend.{other_side(joint)}") == value
            bend[joint.partition("_")[2] if paired else joint] = value
    if bend:
        key["bend"] = bend
    for name, item in old.value.body:
        if isinstance(item, Comment):
            key.add(item)
        elif name is not None and name.key not in ("at", "move", "turn", "tilt", "bend"):
            key[name.key] = item.unwrap() if isinstance(old, InlineTable) else item
    key.add(tomlkit.nl())
    return key

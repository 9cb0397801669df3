"""Random keys and cues on every ground. Set GAMBOL_SEEDS to a range, such as 4-40, to try more."""

import os
import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from staging import actor, show

from gambol.model.commands import Command
from gambol.model.show import Cue
from gambol.stage.stage import Stage
from puppets import GambolError
from puppets.solids import clearance, solids

FIRST, LAST = map(int, os.environ.get("GAMBOL_SEEDS", "0-3").split("-"))
GROUNDS = ['"flat"', '"hills"', '"steps"', "{ slope = 12 }"]
FPS, ORDERS, LONGEST = 15, 7, 100
ROCK = np.array([1.0, 9.0])
MOVES = ("rear", "buck", "bow", "jump")
DOWN = ("falling", "lying", "rising")


def scene(folder, seed, chance):
    """A stage with its cues, and the keys as (time, command)."""
    text = f"ground = {GROUNDS[seed % 4]}\nobstacle = [{{ at = {ROCK.tolist()}, radius = 1 }}]\n"
    text += actor("mare", "horse", f"speed = {chance.choice([0, 1.5, 3])}")
    text += actor("man", "human", chance.choice(['rides = "mare"', "at = [2, 1]", "at = [-2.5, 2]"]))
    text += actor("dog", "dog", f"at = [-4, 6]\nspeed = 1\nheading = {chance.uniform(60, 180):.0f}")
    either = [{"speed": 0}, {"speed": 1.2}, {"speed": 3}, {"turn": 100}, {"turn": -60}, {"do": "shove"}, {"do": "fall"}]
    own = {
        "mare": [{"gait": "canter"}, *({"do": move} for move in MOVES)],
        "man": [{"do": "wave"}, {"do": "rear"}, {"gait": "trot"}],
        "dog": [{"do": "bow"}],
    }
    keys, cues = [], []
    for time in sorted(round(chance.uniform(0, 7), 1) for _ in range(ORDERS)):
        name, by_user = chance.choice(["mare", "mare", "man", "man", "man", "dog"]), chance.random() < 0.4
        riding = [{"do": "mount"}] * 2 if by_user else [{"do": "attach", "to": "mare"}, {"do": "detach"}]
        order = chance.choice(either + own[name] + riding * 2 * (name == "man"))
        (keys if by_user else cues).append((time, Command(name, by_user=by_user, **order)))
    return Stage(replace(show(folder, text).show, cues=tuple(Cue(*cue) for cue in cues))), keys


def play(stage, keys):
    """The snapshots until all orders are through, and the times of those that were refused."""
    said, refused, keys, snapshots, quiet = [], set(), list(keys), [], 0
    stage.on_refusal = said.append
    while quiet < 3 * FPS:
        snapshots.append(stage.at(len(snapshots) / FPS))
        assert snapshots[-1].time < LONGEST, "the queues never empty"
        while keys and keys[0][0] <= snapshots[-1].time:
            time, command = keys.pop(0)
            try:
                stage.send(command)
            except GambolError:
                refused.add(time)
        is_busy = snapshots[-1].time < 7 or any(each.action or each.queue for each in stage.cast)
        quiet = 0 if is_busy else quiet + 1
    refused |= {cue.at for cue in stage.show.cues if any(f"cue at {cue.at:g} s" in line for line in said)}
    return snapshots, refused, [line for line in said if "cue at" not in line]


def is_obeyed(command, snapshots):
    """Whether it shows in `snapshots`, which begin when it was given. A rider's order may be obeyed by his mount."""
    own = [snapshot.named(command.actor) for snapshot in snapshots]
    both = own + [snapshot.named("mare") for snapshot, state in zip(snapshots, own, strict=True) if state.rides]
    doings = {state.gait for state in both}
    if command.speed is not None:
        return any(abs(state.speed - command.speed) < 0.15 for state in both)
    if command.turn is not None:
        return np.ptp([state.heading for state in own]) > abs(command.turn) / 2
    if command.do == "wave":
        return any(state.pose.position("right_wrist")[1] > state.pose.position("neck")[1] for state in own)
    shown = {"fall": set(DOWN), "attach": {"riding"}, "mount": {"mounting", "dismounting"}}
    if command.do == "detach":
        return any(state.rides is None for state in own)
    return command.do == "shove" or bool(doings & shown.get(command.do, {command.do or command.gait}))


def is_replaced(time, command, orders, snapshots):
    """By the user's taking over, by a later pace, or by a fall, after which an actor stands."""
    partners = {"dog"} if command.actor == "dog" else {"man", "mare"}
    others = [(when, other) for when, other in orders if other is not command and other.actor in partners]
    if any(other.by_user and other.do != "shove" and (when >= time or not command.by_user) for when, other in others):
        return True
    if command.do not in (None, "mount"):  # one who was to dismount may be thrown first
        return False
    is_felled = any(snapshot.named(name).gait == "falling" for snapshot in snapshots for name in partners)
    return is_felled or (
        command.do is None and any(when >= time and other.do in (None, "attach", "mount") for when, other in others)
    )


def faults_of(snapshots):
    ground = snapshots[0].ground
    for before, now, after in zip(snapshots, snapshots[1:], snapshots[2:], strict=False):
        for a, state, b in zip(before.figures, now.figures, after.figures, strict=True):
            where = f"{state.name} at {now.time:.2f} s, {state.gait}"
            jerk = np.linalg.norm(a.pose.root - 2 * state.pose.root + b.pose.root)
            if jerk > (0.45 if "falling" in (a.gait, state.gait, b.gait) else 0.18):
                yield f"{where}: jumps {jerk:.2f} m"
            lowest = float(clearance(state.pose, ground.height))
            if lowest < -0.02:
                yield f"{where}: sinks {-lowest:.3f} m"
            is_held_up = state.gait in ("riding", "mounting", "dismounting") and gap(state, now.named("mare")) < 0.1
            may_fly = state.speed > 1.5 or state.gait in ("falling", "buck")
            if lowest > 0.15 and not is_held_up and not may_fly:
                yield f"{where}: hangs {lowest:.2f} m up"
            if state.gait not in DOWN and np.linalg.norm(state.pose.positions[:, ::2] - ROCK, axis=1).min() < 0.95:
                yield f"{where}: is in the rock"
        for one, other in combinations(now.figures, 2):
            is_pair = (one.name, other.name) == ("mare", "man") and other.gait in ("riding", "mounting", "dismounting")
            if not is_pair and "falling" not in (one.gait, other.gait) and (depth := -gap(one, other)) > 0.03:
                yield f"{one.name}, {one.gait}, is {depth:.2f} m in {other.name}, {other.gait}, at {now.time:.2f} s"


def gap(one, other):
    if np.linalg.norm(one.pose.root - other.pose.root) > 3:
        return np.inf
    return solids(one.pose).distance(solids(other.pose).skin()).min()


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_each_order_is_obeyed_replaced_or_refused_and_bodies_stay_sound(tmp_path, seed):
    stage, keys = scene(tmp_path, seed, random.Random(seed))
    snapshots, refused, complaints = play(stage, keys)
    orders = keys + [(cue.at, cue.command) for cue in stage.show.cues]
    faults = list(faults_of(snapshots))
    for time, command in orders:
        since = snapshots[int(time * FPS) :]
        is_told = time in refused or any(command.actor in line for line in complaints)
        if not (is_told or is_obeyed(command, since) or is_replaced(time, command, orders, since)):
            faults.append(f"lost at {time} s: {command}")
    assert not faults, "\n".join([*faults[:3], *faults[3:][-3:]])

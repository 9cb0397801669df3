"""The speed of herds and of starting up, and the long check of the stampede, in one run.

    uv run --group bench python benchmarks/herds.py [stage] [scale] [kinematics] [startup] [editing] [stampede]

With no display, put `xvfb-run` before it, or the window's row is left out. Times are the processor's, on one thread,
and things that are compared take turns, so that they meet the same load. Start-up is wall time, the best of several.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import herd_check
import mujoco
import numpy as np

from gambol.formats import bvh
from gambol.model.takes import Piece, Take
from gambol.stage.show_files import load_show
from gambol.stage.sources import open_source
from gambol.stage.stage import Stage
from gambol.stage.steering.steering import EVERY, Steering
from puppets import Pose, Puppet
from puppets.rotations import Array, to_quaternion

Row = tuple[str, str, str, bool | None]  # what, the figure, the target, and whether it is met
GAMBOL = "from gambol.cli import main; main()"
# The real command, which ends the moment that its first picture is on the screen.
FIRST_PICTURE = f"""
import os
from gambol.screens.window.game import Game
frame = Game.frame
Game.frame = lambda game, elapsed: (frame(game, elapsed), game.display.context.finish(), os._exit(0))
{GAMBOL}
"""


def in_turns(jobs: dict[str, Callable[[], object]], rounds: int, repeats: int = 1) -> dict[str, float]:
    """The median milliseconds of each job, over `rounds` of so many calls."""
    spent: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.process_time()
            for _ in range(repeats):
                job()
            spent[name].append(1000 * (time.process_time() - start) / repeats)
    return {name: float(np.median(times)) for name, times in spent.items()}


def frames_of(what: str, members: int, start: float, **flags: float) -> Callable[[], Pose]:
    """Each call is the next frame at 60 a second: steering, gait, IK and FK."""
    source, frames = open_source(what, count=members, **flags), count(round(60 * start))  # type: ignore[arg-type]

    def frame() -> Pose:
        pose = source.at(next(frames) / 60).herds[0].pose
        assert pose.positions is not None
        return pose

    frame()
    return frame


def in_mujoco(puppet: Puppet) -> tuple[mujoco.MjModel, mujoco.MjData]:
    """The same skeleton, with a ball joint for each joint and no shapes. Its bodies are in another order."""

    def body(joint: int) -> str:
        kind, place = "ball" if joint else "free", " ".join(map(str, puppet.offsets[joint]))
        children = "".join(map(body, np.flatnonzero(puppet.parents == joint).tolist()))
        mass = '<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>'
        return f'<body name="{joint}" pos="{place}"><joint type="{kind}"/>{mass}{children}</body>'

    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{body(0)}</worldbody></mujoco>")
    return model, mujoco.MjData(model)


def with_mujoco(pose: Pose) -> dict[str, Callable[[], object]]:
    """`mj_kinematics` for each pose; and bare, which is as many calls with no pose handed over and no result read."""
    model, data = in_mujoco(pose.puppet)
    order = [int(model.body(number).name) for number in range(1, model.nbody)]
    turns = np.roll(to_quaternion(np.asarray(pose.local[:, order], float)), 1, axis=-1)
    poses, places = np.hstack([pose.root, turns.reshape(len(turns), -1)]), np.empty((len(turns), model.nbody, 3))
    qpos, xpos, kinematics = data.qpos, data.xpos, mujoco.mj_kinematics

    def each() -> Array:
        for number, row in enumerate(poses):
            qpos[:] = row
            kinematics(model, data)
            places[number] = xpos
        return places

    def bare() -> None:
        for _ in range(len(poses)):
            kinematics(model, data)

    agree(each()[:, 1:], Pose(pose.puppet, pose.local, pose.root).positions[:, order], "MuJoCo")
    return {"MuJoCo": each, "bare": bare}


def agree(theirs: Array, ours: Array, name: str) -> None:
    if not np.allclose(theirs, ours, rtol=0, atol=1e-3):
        sys.exit(f"{name} puts the joints elsewhere, so the comparison would mean nothing")


def stage() -> Iterator[Row]:
    trot, panic = frames_of("horse", 1000, 1, speed=3.6), frames_of("stampede", 1000, 6)
    think, thinking = Steering._think, []

    def timed(*arguments: object) -> None:
        start = time.process_time()
        think(*arguments)  # type: ignore[arg-type]
        thinking.append(1000 * (time.process_time() - start) / EVERY)

    jobs = {"1,000 horses at a trot": trot, "1,000 in a stampede, and the T. rex": panic}
    Steering._think = timed  # type: ignore[assignment]
    times = in_turns(jobs | {"MuJoCo": with_mujoco(trot())["bare"]}, 40, EVERY)
    Steering._think = think  # type: ignore[method-assign]
    for number, name in enumerate(jobs):
        ratio = times[name] / times["MuJoCo"]
        yield f"a frame of {name}", f"{times[name]:.1f} ms", "under 16", times[name] < 16
        yield f"  against MuJoCo's bare {times['MuJoCo']:.1f} ms", f"{ratio:.1f} times", "under 8", ratio < 8
        yield "  of which steering", f"{np.median(thinking[-80:][number::2]):.1f} ms", "", None


def scale() -> Iterator[Row]:
    herds, peaks = {}, {}
    frames_of("horse", 200, 0.2, speed=3.6)  # so that no import and no gait table is counted
    for members in (1000, 10_000):
        tracemalloc.start()
        frame = herds[str(members)] = frames_of("horse", members, 0, speed=3.6)
        tracemalloc.reset_peak()
        for _ in range(EVERY):
            frame()
        peaks[members] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
    few, many = in_turns(dict(herds), 12, EVERY).values()
    yield f"10,000 horses: {many:.0f} ms against {few:.1f}", f"{many / few:.1f} times", "under 12", many < 12 * few
    few, many = peaks.values()
    yield f"  memory in play: {many:.0f} MB against {few:.0f}", f"{many / few:.1f} times", "under 12", many < 12 * few


def kinematics() -> Iterator[Row]:
    import pybvh
    from pymotion.ops.skeleton import fk

    herd = frames_of("horse", 1000, 0, speed=3.6)()
    puppet, pose = herd.puppet, Pose(herd.puppet, herd.local, herd.root)
    turns, parents = np.roll(to_quaternion(np.ascontiguousarray(pose.local)), 1, axis=-1), puppet.parents.clip(0)
    with tempfile.TemporaryDirectory() as folder:
        piece = Piece(np.arange(1000) / 60, pose, np.zeros((1000, 4), bool), [""] * 1000, *np.zeros((2, 1000)))
        bvh.write(Take("horse", puppet, 60, 1000, lambda: iter([piece])), Path(folder, "herd.bvh"))
        read = pybvh.read_bvh_file(Path(folder, "herd.bvh"))
    jobs: dict[str, Callable[[], Array]] = {
        "Gambol": lambda: Pose(puppet, pose.local, pose.root).positions,
        "upc-pymotion": lambda: fk(turns, pose.root, puppet.offsets, parents)[0],
        "pybvh": lambda: pybvh.frames_to_node_positions(read, root_pos=read.root_pos, joint_angles=read.joint_angles),
    }
    nodes = [node.name for node in read.nodes]
    agree(jobs["upc-pymotion"](), pose.positions, "upc-pymotion")
    agree(jobs["pybvh"]()[:, [nodes.index(name) for name in puppet.names]], pose.positions, "pybvh")
    times = in_turns({**jobs, **with_mujoco(pose)}, 30, 2)
    ours, bare = times.pop("Gambol"), times.pop("bare")
    lead = min(times.values()) / ours
    yield f"FK of 1,000 poses: {ours:.2f} ms; the best other takes", f"{lead:.1f} times", "over 2", lead > 2
    yield from ((f"  {name}", f"{taken:.2f} ms", "", None) for name, taken in times.items())
    yield "  MuJoCo bare, on one pose over and over", f"{bare:.2f} ms", "", None


def startup() -> Iterator[Row]:
    cases = {"import numpy": (["import numpy"], 0), "gambol --help": ([GAMBOL, "--help"], 3)}
    cases["gambol info horse"] = [GAMBOL, "info", "horse"], 0
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        cases["the window's first picture"] = [FIRST_PICTURE, "--screen", "window"], 15
    else:
        yield "the window's first picture", "no display", "under 15", None

    def seconds(words: list[str]) -> float:
        start = time.perf_counter()
        quiet = os.environ | {"SDL_AUDIODRIVER": "dummy"}
        subprocess.run([sys.executable, "-c", *words], check=True, stdout=subprocess.DEVNULL, env=quiet)
        return time.perf_counter() - start

    (_, bare), *others = zip(cases, np.min([[seconds(w) for w, _ in cases.values()] for _ in range(5)], 0), strict=True)
    for name, taken in others:
        what, target = f"{name}: {1000 * taken:.0f} ms against numpy's {1000 * bare:.0f}", cases[name][1]
        yield what, f"{taken / bare:.1f} times", *((f"under {target}", taken < target * bare) if target else ("", None))


def editing() -> Iterator[Row]:
    """From starting the command to a picture of a body that has not been baked or skinned before."""
    with tempfile.TemporaryDirectory() as folder:
        path, own = Path(folder, "body.toml"), os.environ | {"GAMBOL_CACHE": folder}
        words = [sys.executable, "-c", GAMBOL, "film", path, "--heading", "10", "-o", path.with_suffix(".png")]

        def seconds(species: str, legs: float) -> float:
            path.write_text(f'based_on = "{species}"\nleg_length = {legs}\n', encoding="utf-8")
            start = time.perf_counter()
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL, env=own)
            return time.perf_counter() - start

        for species in ("horse", "dog", "human"):
            new, known = np.min([[seconds(species, legs), seconds(species, legs)] for legs in (1.1, 1.11, 1.12)], 0)
            yield (
                f"a new {species}'s first picture: {new:.2f} s against {known:.2f}",
                f"{new / known:.1f} times",
                "",
                None,
            )


def seeded(name: str, seed: int) -> Stage:
    show = load_show(name)
    roles = (replace(role, breed=replace(role.breed, seed=seed)) if role.breed else role for role in show.roles)
    return Stage(replace(show, roles=tuple(roles)))


def stampede() -> Iterator[Row]:
    run = herd_check.run(open_source("stampede", count=200), 120)
    yield "two minutes of stampede: least gap between trunks", f"{run.gap:.2f} m", "over 0", run.gap > 0
    yield "  between a trunk and an obstacle", f"{run.clear:.2f} m", "over 0", run.clear > 0
    yield f"  worst slide in {run.stances:,} stances", f"{1000 * run.slide:.2f} mm", "under 5", run.slide < 0.005
    same = np.array_equal(open_source("stampede", count=200).at(120).herds[0].pose.positions, run.last)
    yield "  again, unwatched, with the same seed", "the same" if same else "differs", "the same", same
    others = [herd_check.run(seeded("stampede", seed), 120, fps=10) for seed in range(1, 9)]
    gap, clear = min(each.gap for each in others), min(each.clear for each in others)
    yield f"with {len(others)} other seeds: least gap between trunks", f"{gap:.2f} m", "over 0", gap > 0
    yield "  between a trunk and an obstacle", f"{clear:.2f} m", "over 0", clear > 0


def main() -> None:
    parts = {part.__name__: part for part in (stage, scale, kinematics, startup, editing, stampede)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; default: all")
    asked = parser.parse_args().parts or parts
    if unknown := set(asked) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in asked:
        for what, figure, target, met in parts[name]():
            print(f"{what:62}{figure:>12}   {target:10}{'' if met is None else 'met' if met else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()

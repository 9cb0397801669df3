"""The figures of docs/gaits.md, measured on world positions; with `hour`, an hour of random commands.

uv run benchmarks/strides.py [hour]
"""

from __future__ import annotations

import sys
import tracemalloc
from pathlib import Path

import numpy as np

import gaits
from gaits.terrain import Hills
from puppets.skeleton import GRAVITY

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import strolling as measures


def steady() -> None:
    print("| animal | gait | m/s | usual | strides/s | stride, m | duty | airborne | bob, mm |\n" + "|---" * 9 + "|")
    for name in measures.SPECIES:
        for gait, (slowest, fastest) in list(gaits.ranges(measures.load(name)).items())[1:]:
            stride, sample = measures.cycle(name, gait, count=1000)
            down = np.array(list(measures.down(sample.pose).values()))
            cells = [name, f"[{gait}](pictures/{name}-{gait}.png)", f"{slowest:g}–{fastest:g}", f"{stride.speed:g}"]
            cells += [f"{value:.2f}" for value in (stride.hz, stride.length, down.mean(), 1 - down.any(axis=0).mean())]
            print("|", " | ".join([*cells, f"{1000 * np.ptp(sample.pose.root[:, 1]):.0f}"]), "|")


def as_published() -> None:
    def cycle(name: str, gait: str, speed: float) -> tuple[gaits.Stride, gaits.Sample, dict[str, np.ndarray]]:
        stride, sample = measures.cycle(name, gait, speed, count=1000)
        return stride, sample, measures.down(sample.pose)

    stride, _, down = cycle("horse", "walk", 1.15)
    print(f"horse, walk at 1.15 m/s: {stride.hz:.2f} Hz, duty {np.mean(list(down.values())):.2f}, {stride.phases}")
    print("horse at 5 m/s:", *(f"{gait} {cycle('horse', gait, 5)[0].hz:.2f} Hz" for gait in ("trot", "canter")))
    _, sample, down = cycle("horse", "trot", 3.6)
    carpus = measures.bend(sample.pose, "elbow", "carpus", "fore_fetlock")
    sideways, upward, _ = 1000 * np.ptp(sample.pose.centre_of_mass, axis=0)
    print(f"horse, trot: carpus {np.ptp(carpus[down['left_fore']]):.0f}° in stance, {np.ptp(carpus):.0f}° in swing;")
    print(f"  centre of mass {upward:.0f} mm up and down, {sideways:.0f} mm sideways")
    for gait in ("walk", "trot", "canter"):
        pose, lines = measures.cycle("horse", gait)[1].pose, ("head", "muzzle", "neck", "head", "pelvis", "chest")
        pitches = (np.ptp(measures.pitch(pose, *lines[n : n + 2])) for n in (0, 2, 4))
        print(f"horse, {gait}: head, neck and trunk pitch", *(f"{each:.0f}°" for each in pitches))
    for speed in (9, 17):
        stride, _, down = cycle("horse", "gallop", speed)
        fore, hind = (down[f"left_{pair}"].mean() * stride.seconds * 1000 for pair in ("fore", "hind"))
        print(f"horse at {speed} m/s: stance {fore:.0f} and {hind:.0f} ms, swing {1000 * stride.seconds - fore:.0f} ms")
    stride, _, down = cycle("human", "walk", 1.325)
    print(f"human at 1.325 m/s: {120 * stride.hz:.0f} steps a minute, duty {down['left'].mean():.2f}")
    print(f"trex at 1.28 m/s: {2 * cycle('trex', 'walk', 1.28)[0].hz:.2f} steps a second")


def forces() -> None:
    for name, gait, speed in (
        ("horse", "trot", 4),
        ("horse", "gallop", 11.4),
        ("human", "walk", 1.4),
        ("human", "run", 3.5),
    ):
        found = GRAVITY * measures.cycle(name, gait, speed)[1].forces
        peaks = zip(
            measures.load(name).legs, found[..., 1].max(0), found[..., 2].min(0), found[..., 2].max(0), strict=True
        )
        print(f"{name}, {gait} at {speed} m/s: N/kg up, braking and pushing")
        print(*(f"  {leg.name} {up:.1f}, {-back:.1f}, {on:.1f}" for leg, up, back, on in peaks))


def hour() -> None:
    print("animal  minute  slide mm  sink mm  past limits  jolt  kB held")
    for name in measures.SPECIES:
        ground = Hills()
        walker = gaits.Walker(measures.load(name), ground=ground)
        order = measures.at_random(walker, seed=0)
        for minute in (1, 60):
            while walker.steps < (minute - 1) * 3600:
                order(walker.steps)
                walker.step()
            tracemalloc.start()
            pose = measures.record(walker, 60, order)[0].pose
            figures = 1000 * measures.slide(pose, ground), 1000 * measures.sink(pose, ground)
            figures += measures.past_limits(pose), measures.jolt(pose)
            del pose
            held = tracemalloc.get_traced_memory()[0] / 1000
            tracemalloc.stop()
            print(f"{name:7} {minute:6}", *(f"{figure:9.2f}" for figure in figures), f"{held:8.0f}", flush=True)


if __name__ == "__main__":
    for part in [hour] if sys.argv[1:] == ["hour"] else [steady, as_published, forces]:
        part()

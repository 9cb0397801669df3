"""Reading a BVH file and working out its world positions: `uv run --group bench benchmarks/bvh.py [FILE.bvh]`.

With no file it makes one of 5,000 frames, laid out as CMU's are: 31 joints, 96 channels, four decimals.
"""

import sys
import tempfile
import time
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pybvh
from pymotion.io.bvh import BVH
from pymotion.ops.skeleton import fk

from gambol.formats.bvh_reading import read

FRAMES, ROUNDS = 5000, 9
BRANCHES = {"LeftLeg": 5, "RightLeg": 5, "Spine": 6, "LeftArm": 7, "RightArm": 7}


def make(path: Path, frames: int) -> None:
    """Every channel moves, so that no reader gains from still ones."""
    random = np.random.default_rng(0)

    def offset() -> str:
        return "OFFSET " + " ".join(f"{part:.5f}" for part in random.normal(0, 3, 3))

    turns = "Zrotation Yrotation Xrotation"
    lines = ["HIERARCHY", "ROOT Hips", "{", "OFFSET 0 0 0", f"CHANNELS 6 Xposition Yposition Zposition {turns}"]
    for name, count in BRANCHES.items():
        for number in range(count):
            lines += [f"JOINT {name}{number}", "{", offset(), f"CHANNELS 3 {turns}"]
        lines += ["End Site", "{", offset(), "}", *"}" * count]
    lines += ["}", "MOTION", f"Frames: {frames}", "Frame Time: 0.0083333"]
    rates, phases, sizes = random.uniform([[0.01], [0], [5]], [[0.1], [6], [60]], (3, 6 + 3 * sum(BRANCHES.values())))
    np.savetxt(
        path, sizes * np.sin(np.arange(frames)[:, None] * rates + phases), "%.4f", header="\n".join(lines), comments=""
    )


def with_gambol(path: Path) -> np.ndarray:
    return read(path).poses().positions


def with_pybvh(path: Path) -> np.ndarray:
    return pybvh.read_bvh_file(path).joint_positions()


def with_pymotion(path: Path) -> np.ndarray:
    file = BVH()
    file.load(str(path))
    rotations, places, parents, offsets, _, _ = file.get_data()
    return fk(rotations, places[:, 0], offsets, parents)[0]


def seconds(reader, path: Path) -> float:
    start = time.process_time()
    reader(path)
    return time.process_time() - start


def compare(path: Path) -> None:
    readers = {"gambol": with_gambol, "pybvh": with_pybvh, "upc-pymotion": with_pymotion}
    ours = with_gambol(path)
    # In turns, and the best of each, so that a busy moment counts against none.
    best = np.min([[seconds(reader, path) for reader in readers.values()] for _ in range(ROUNDS)], axis=0)
    print(f"{ours.shape[0]:,} frames of {ours.shape[1]} joints")
    for (name, reader), taken in zip(readers.items(), best, strict=True):
        differs = np.abs(reader(path) - ours).max()
        print(f"{name:<14}{1000 * taken:7.1f} ms{taken / best[0]:7.2f} times   positions differ by {differs:.0e}")
    print(f"gambol is {best[1:].min() / best[0]:.2f} times as fast as the better of the others\n")


def grow(path: Path) -> None:
    for frames in (FRAMES, 4 * FRAMES, 16 * FRAMES):
        make(path, frames)
        taken = min(seconds(with_gambol, path) for _ in range(3))
        tracemalloc.start()
        with_gambol(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{frames:7,} frames{1e6 * taken / frames:7.1f} microseconds and {peak / frames / 1000:.1f} kB a frame")


def main() -> None:
    warnings.simplefilter("ignore")
    if len(sys.argv) > 1:
        return compare(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "made.bvh"
        make(path, FRAMES)
        compare(path)
        grow(path)


if __name__ == "__main__":
    main()

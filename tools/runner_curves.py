"""Hip, knee and ankle curves of running at 3.5 and 4.5 m/s, for `fit_gaits.py`.

    uv run tools/runner_curves.py MARKERS MEAN.csv OUT

MARKERS is a folder with one runner's marker files from Fukuchi's running data set: a standing trial, `*static.txt`, and
`*T25*.txt`, `*T35*.txt` and `*T45*.txt` at 2.5, 3.5 and 4.5 m/s. MEAN.csv has the mean curves of many runners at
2.5 m/s. Each result is that mean, plus what the one runner changes between 2.5 m/s and the faster speed.
"""

from __future__ import annotations

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.signal import find_peaks

PERCENT = np.arange(0, 101, 2)
SEGMENTS = ("Thigh", "Shank", "Heel")


def cluster(trial: np.ndarray, side: str, segment: str) -> np.ndarray:
    """(frame, marker): a segment's markers seen from the side, as forward + i·up from their middle."""
    names = [name[:-1] for name in trial.dtype.names if name.startswith(side + segment) and name.endswith("X")]
    points = np.column_stack([trial[name + "X"] + 1j * trial[name + "Y"] for name in sorted(names)])
    return points - points.mean(axis=1, keepdims=True)


def curves(standing: np.ndarray, running: np.ndarray, straightest: float) -> np.ndarray:
    """(percent, joint): the mean stride of both legs, timed so that the knee is straightest at that percent."""
    strides = []
    for side in "LR":
        turns = [
            (cluster(running, side, part) * np.nanmean(cluster(standing, side, part), 0).conj()) for part in SEGMENTS
        ]
        thigh, shank, foot = (np.degrees(np.angle(turn.sum(axis=1))) for turn in turns)
        angles = thigh, thigh - shank, (foot - shank + 180) % 360 - 180
        folded = find_peaks(np.nan_to_num(angles[1]), height=60, distance=60)[0]
        landings = [
            start + np.nanargmin(angles[1][start : start + (end - start) * 2 // 5]) for start, end in pairwise(folded)
        ]
        for start, end in pairwise(landings):
            frames = start + (PERCENT - straightest + 100) / 100 * (end - start)
            strides.append([np.interp(frames, np.arange(len(thigh)), angle) for angle in angles])
    return np.nanmedian(strides, axis=0).T


def main(markers: Path, mean_file: Path, out: Path) -> None:
    def trial(pattern: str) -> np.ndarray:
        return np.genfromtxt(next(markers.glob(pattern)), names=True, delimiter="\t")

    mean = np.loadtxt(mean_file, delimiter=",", skiprows=1)[:, 1:4]
    straightest = PERCENT[-10:][mean[-10:, 1].argmin()]
    standing = trial("*static.txt")
    slow = curves(standing, trial("*T25*.txt"), straightest)
    print("RMS degrees between this runner and the mean at 2.5 m/s:", (slow - mean).std(axis=0).round(1))
    for speed in (3.5, 4.5):
        faster = mean + curves(standing, trial(f"*T{speed * 10:.0f}*.txt"), straightest) - slow
        table = np.column_stack([PERCENT, faster])
        np.savetxt(out / f"run_{speed}.csv", table, "%.1f", ",", header="percent,hip,knee,ankle", comments="")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""What `fit_gaits.py` holds a stride to. Each measure yields misses by name, scaled so that 1 is about tolerable."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from gaits.table import FootParams, LegChannel
from puppets import Pose, Puppet
from puppets.dynamics.momentum import momenta
from puppets.ik.leg import rig
from puppets.skeleton import GRAVITY

POINTS = 160  # in a stride
PHASES = np.arange(POINTS) / POINTS
PERCENT = np.arange(50) / 50
BLUR = 0.008  # seconds: a briefer jolt is taken up by the flesh
Misses = Iterator[tuple[str, np.ndarray]]

# The joints between which each measured angle lies, and its sign. With two it is a segment's angle from straight down.
ANGLES = {
    "hip": (1, "hip", "knee"), "thigh": (1, "hip", "stifle"), "knee": (1, "hip", "knee", "ankle"),
    "ankle": (-1, "knee", "ankle", "ball"), "elbow": (-1, "shoulder", "elbow", "carpus"),
    "carpus": (1, "elbow", "carpus", "fore_*"), "stifle": (1, "hip", "stifle", "hock"),
    "hock": (-1, "stifle", "hock", "hind_*"), "fore_cannon": (1, "carpus", "fore_*"),
    "hind_cannon": (1, "hock", "hind_*"),
    "fore_fetlock": (1, "carpus", "fore_*", "fore_coffin"), "hind_fetlock": (1, "hock", "hind_*", "hind_coffin"),
}  # fmt: skip
# Where the markers sat on the measured mares: a joint, and metres left, up and forward of it.
MARKERS = {"head": ("head", 0, -0.06, 0.19), "withers": ("chest", 0, 0.27, 0.11), "croup": ("pelvis", 0, 0.21, 0.02)}
MARKERS |= {end: (f"left_{end}_coffin", 0.05, -0.015, 0.015) for end in ("fore", "hind")}
DOWN = 0.25  # of the body's speed: a marked hoof that goes slower counts as down
# Vertical peaks in N/kg, by leg on the right lead, with the speed that is tried and a tolerance.
# From Merkens et al. 1993; J Exp Biol 222:jeb204107.
PEAKS = {"trot": (3.083, 0.7, (10.21, 11.59, 10.21, 11.59)), "gallop": (11.4, 2.0, (13.6, 14.0, 12.3, 13.6))}
# The most that a part may pitch, roll and yaw in a stride, in degrees. Markers and balance alone would let it wag.
CARRIAGE = {
    ("horse", "walk"): {"chest": (7, 6, 6), "head": (6.5, 2.5, 5)},
    ("horse", "trot"): {"head": (3.5, 3, 3)},
    ("human", "walk"): {"pelvis": (3.5, 8, 12), "chest": (3, 3, 10), "head": (2.5, 2.5, 3)},
    ("human", "run"): {"pelvis": (6, 12, 13), "chest": (5, 5, 26), "head": (3.5, 3.5, 5)},
}
ROCKING = 9  # degrees: the least that a cantering horse's trunk pitches
DOG_SPEEDS = {"walk": 1.3, "trot": 2.36, "gallop": 6.0}  # the nearest of ours to the Labrador's


@dataclass(frozen=True)
class Trial:
    """One stride at `PHASES`, from the left hind foot's touchdown."""

    pose: Pose
    speed: float
    seconds: float
    forces: np.ndarray  # (point, leg, 3) in body weights
    keyed: np.ndarray  # (point, leg, hinge) radians, as the keys have them
    feet: np.ndarray  # (leg, FootParams)
    curves: np.ndarray  # (leg, sample, LegChannel)

    def rate(self, values: np.ndarray) -> np.ndarray:
        """Per second, of something that repeats with the stride."""
        return (np.roll(values, -1, axis=0) - np.roll(values, 1, axis=0)) * POINTS / self.seconds / 2

    def angle(self, name: str) -> np.ndarray:
        """Degrees on the left side, at `PERCENT` of a stride from its own foot's touchdown."""
        (sign, *joints), puppet = ANGLES[name], self.pose.puppet
        low = "fetlock" if "left_fore_fetlock" in puppet.names else "paw"
        bones = np.diff([self.pose.position(f"left_{joint}".replace("*", low)) for joint in joints], axis=0)
        slants = np.degrees(np.unwrap(np.arctan2(bones[..., 2], -bones[..., 1])))
        is_fore = any(joint.startswith(("fore", "elbow")) for joint in joints)
        start = self.feet[int(is_fore), FootParams.PHASE] - self.feet[0, FootParams.PHASE]
        return sign * np.interp(start + PERCENT, PHASES, slants[0] - slants[1:].sum(axis=0), period=1)


@dataclass
class Probe:
    """The measures that are taken at one speed."""

    speed: float
    measures: list[Callable[[Trial], Misses]] = field(default_factory=list)

    def misses(self, trial: Trial) -> Misses:
        for measure in self.measures:
            yield from measure(trial)


def _rms(values: np.ndarray, tolerance: np.ndarray | float) -> np.ndarray:
    """Residuals whose norm is the root mean square of `values` over their first axis, in tolerances."""
    return values / tolerance / len(values) ** 0.5


def _outside(value: float, low: float, high: float) -> float:
    return value - min(max(value, low), high)


def sound(jolt: float, trial: Trial) -> Misses:
    """What any gait must be: smooth to within `jolt` degrees, balanced, true to its keys and clear of the ground."""
    pose, puppet, step = trial.pose, trial.pose.puppet, trial.seconds / POINTS
    turns = np.arctan2(pose.local[..., 2, 1], pose.local[..., 1, 1])
    legs = np.unwrap(turns[:, [joint for leg in puppet.legs for joint in leg.chain]], axis=0)
    jolts = np.degrees(np.abs(np.roll(legs, 1, 0) - 2 * legs + np.roll(legs, -1, 0))) / (240 * step) ** 2
    yield "jolts", np.maximum(jolts / jolt - 0.6, 0) * 4
    yield "roughness", _rms(jolts, 0.06 * jolt)
    yield "off its keys", _rms((turns[:, rig(puppet).hinges] - trial.keyed) * rig(puppet).real, np.radians(7))

    linear, angular, _ = momenta(pose, step)
    weight, forces = puppet.mass * GRAVITY, trial.forces[1:-1]
    flying = (forces[..., 1].sum(axis=1) < 0.3)[:, None]
    blurred = partial(gaussian_filter1d, sigma=BLUR / step, axis=0, mode="wrap")
    unearned = np.diff(linear, axis=0) / step / weight + [0, 1, 0] - forces.sum(axis=1)
    yield "unearned force", _rms(blurred(unearned), np.where(flying, 0.01, 0.04))
    yield "spin in flight", _rms(blurred(np.diff(angular, axis=0)) / step / weight / puppet.hip_height * flying, 0.01)
    even = forces[..., 1].max(axis=0) / forces[..., 1].max(axis=0).mean() - 1
    yield "uneven load", np.maximum(np.abs(even) - 0.22, 0) / 0.05
    yield "shear", np.maximum(np.abs(forces[..., 2]).max(axis=0) / forces[..., 1].max(axis=0) - 0.2, 0) / 0.04

    for leg, curves in enumerate(trial.curves[: len(puppet.legs) // 2]):
        swing = curves[len(curves) // 2 :]
        gone, lift = swing[:, LegChannel.GONE] * abs(trial.speed) * trial.seconds, swing[:, LegChannel.LIFT]
        scuffs = [
            np.interp(0.001, lift[way][:16], abs(gone - gone[way][0])[way][:16]) for way in (np.s_[:], np.s_[::-1])
        ]
        yield f"scuff {leg}", np.maximum(np.array(scuffs) - 0.0005, 0) / 0.0002
        yield (
            f"clearance {leg}",
            np.maximum(0.012 * puppet.hip_height - lift[24:-24:8], 0) / (0.001 * puppet.hip_height),
        )


def carried(limits: dict[str, tuple[float, ...]], trial: Trial) -> Misses:
    for joint, most in limits.items():
        turn = trial.pose.rotation(joint)
        angles = np.arctan2(turn[:, 2, 1], turn[:, 1, 1]), np.arcsin(turn[:, 1, 0]), np.arcsin(turn[:, 2, 0])
        yield f"{joint} wags", np.maximum(np.ptp(np.degrees(angles), axis=1) - most, 0) / 0.15


def like_a_horse(gait: str, trial: Trial) -> Misses:
    """Stifle and hock flex together, no hind hoof strikes a fore, and a canter rocks."""
    at = trial.pose.position
    yield "stifle and hock", np.maximum(0.9 - np.corrcoef(trial.angle("stifle"), trial.angle("hock"))[:1, 1], 0) / 0.01
    gaps = [np.linalg.norm(at(f"{side}_hind_toe") - at(f"{side}_fore_coffin"), axis=1) for side in ("left", "right")]
    yield "overreach", np.maximum(0.08 - np.min(gaps, axis=1), 0) / 0.005
    if gait == "canter":
        back = at("chest") - at("pelvis")
        yield "rocking", np.array(max(ROCKING - np.ptp(np.degrees(np.arctan2(back[:, 1], back[:, 2]))), 0) / 0.2)


def in_band(band: dict, trial: Trial) -> Misses:
    """Within the published ranges of bob and of joints, with a tenth of each to spare."""
    ranges = {"bob": (1000 * np.ptp(trial.pose.root[:, 1]), *band["bob_mm"])}
    ranges |= {name: (np.ptp(trial.angle(name)), *span) for name, span in band.get("range", {}).items()}
    for name, (value, low, high) in ranges.items():
        spare = min(0.1 * (high - low), 0.3 * low)
        yield f"{name} range", np.array(_outside(value, low + spare, high - spare) / (0.3 * spare))


def like_mares(real: dict, trial: Trial) -> Misses:
    """The paths of head, withers, croup and hooves, each in the distance that is usual between two real mares."""
    pose, hip = trial.pose, trial.pose.puppet.hip_height
    places = {name: pose.position(joint) + pose.rotation(joint) @ offset for name, (joint, *offset) in MARKERS.items()}
    places = {name: place - places["withers"] * [1, 0, 1] for name, place in places.items()}  # as on a treadmill
    back = places["withers"] - places["croup"]
    rates = {end: trial.rate(places[end][:, 2]) for end in ("fore", "hind")}
    belt = -np.median(np.concatenate([rate[rate < 0.7 * np.percentile(rate, 20)] for rate in rates.values()]))
    for end, top in (("fore", "withers"), ("hind", "croup")):
        pace = rates[end] / belt + 1
        later = np.roll(pace, -pace.argmax())  # from mid-swing, it slows below `DOWN` once and rises above it once
        first, last = np.flatnonzero(later < DOWN)[[0, -1]]
        down, off = (n + (DOWN - later[n]) / (later[(n + 1) % POINTS] - later[n]) for n in (first - 1, last))
        yield f"{end} duty", np.array(((off - down) / POINTS - np.mean(real["figures"][f"{end}_duty"])) / 0.002)
        ours = {f"{end}_foot_forward": (places[end] - places[top])[:, 2] / hip, f"{end}_foot_speed": pace}
        ours[f"{end}_foot_up"] = places[end][:, 1] / hip
        if end == "hind":
            ours |= {f"{name}_up": places[name][:, 1] / hip for name in ("head", "withers", "croup")}
            ours["head_forward"] = places["head"][:, 2] / hip
            ours["trunk_pitch"], ours["trunk_yaw"] = (np.degrees(np.arctan2(back[:, n], back[:, 2])) for n in (1, 0))
        for name, values in ours.items():
            curve = real["curves"][name]
            miss = np.interp((down + pace.argmax()) / POINTS + PERCENT, PHASES, values, period=1) - curve["mean"]
            yield name, _rms(miss - miss.mean(), 0.2 * curve["usual"])


def like_angles(real: np.ndarray, tolerance: float, names: list[str], trial: Trial) -> Misses:
    """Measured joint angles. Laboratories set their zeros differently, so only the human knee's mean counts."""
    for name in names:
        miss = trial.angle(name) - real[name][: len(PERCENT)]
        yield name, _rms(miss - miss.mean() * (name != "knee"), tolerance)


def like_canter(real: dict[str, float], trial: Trial) -> Misses:
    """The slant of the trailing legs' cannons as they land."""
    for end in ("fore", "hind"):
        angles = trial.angle(f"{end}_cannon")
        landing, wanted = angles[0], real[f"trail_{end}_cannon_forward_deg"]
        yield f"{end} cannon", np.array((landing - wanted) / 3)


def like_peaks(peaks: tuple[float, ...], tolerance: float, trial: Trial) -> Misses:
    yield "peak forces", (trial.forces[..., 1].max(axis=0) * GRAVITY - peaks) / tolerance


def _csv(path: Path) -> np.ndarray:
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return np.genfromtxt(lines, delimiter=",", names=True, dtype=None, encoding="utf-8")


def _measured(data: Path, species: str, gait: str) -> Iterator[tuple[float, Callable[[Trial], Misses]]]:
    """What was measured of this gait, each with its speed."""
    animals = data / "animals"
    if species == "horse":
        for real in json.loads((animals / "lineup.json").read_text(encoding="utf-8")):
            if real["gait"] == gait:
                yield real["speed"], partial(like_mares, real)
                if gait == "walk":
                    names = ["fore_cannon", "fore_fetlock", "hind_cannon", "hind_fetlock"]
                    limbs = _csv(animals / "horse_walk_lower_limb_niknejad.csv")
                    yield real["speed"], partial(like_angles, limbs, 5, names)
        if gait == "canter":
            rows = _csv(animals / "horse_strides_equipro.csv")
            yield (
                5.0,
                partial(like_canter, {row["figure"]: row["mean_of_horses"] for row in rows[rows["gait"] == gait]}),
            )
        if gait in PEAKS:
            speed, tolerance, peaks = PEAKS[gait]
            yield speed, partial(like_peaks, peaks, tolerance)
    if species == "dog" and gait in DOG_SPEEDS:
        names = ["elbow", "carpus", "thigh", "stifle", "hock"]
        yield DOG_SPEEDS[gait], partial(like_angles, _csv(animals / f"dog_{gait}_angles_labrador.csv"), 6, names)
    for path in sorted((data / species).glob(f"{gait}_*.csv")):
        yield float(path.stem.partition("_")[2]), partial(like_angles, _csv(path), 0.6, ["hip", "knee", "ankle"])


def probes(data: Path, puppet: Puppet, gait: str, speeds: list[float]) -> list[Probe]:
    """A gait is tried wherever it was measured, or else in its published band, and at the top of its own `speeds`."""
    band = tomllib.loads((data / "gaits.toml").read_text(encoding="utf-8"))["gaits"][puppet.name][gait]
    found = {speeds[-1]: Probe(speeds[-1], [partial(sound, 1.1 * band["jolt_deg"])])}
    for speed, measure in [*_measured(data, puppet.name, gait)] or [(float(np.mean(band["speed"])), None)]:
        probe = found.setdefault(speed, Probe(speed, [partial(sound, 0.8 * band["jolt_deg"]), partial(in_band, band)]))
        probe.measures += [measure] if measure else []
    for probe in found.values():
        probe.measures += [partial(like_a_horse, gait)] * (puppet.name == "horse")
    for probe in (found[speed] for speed in sorted(found)[:-1]):
        probe.measures.append(partial(carried, CARRIAGE.get((puppet.name, gait), {})))
    return [found[speed] for speed in sorted(found)]

"""MPEG-4 body animation parameters (BAPs) of a person, as the Greta platform reads them.

After the header `2.1 NAME 25 FRAMES`, each frame is a line of masks, one for each parameter, and a line with the
frame's number and an integer for each mask that is 1. A parameter whose mask is 0 keeps its last value.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import puppets
from gambol.formats import BAP_FPS
from gambol.formats.bvh import layout
from gambol.formats.bvh_file import Recording
from gambol.formats.bvh_text import quoted
from gambol.model.takes import Take
from puppets import GambolError, Pose
from puppets.paths import on_disk, read_bytes
from puppets.rotations import Array, about, inverse, to_euler
from puppets.text import decode

MAX_BYTES = 100_000_000
MAX_FRAMES = 100_000
PARAMETERS, MASKS = 186, 296  # those of the standard; and with those that a program may add, which are passed over
RADIANS, METRES = 1e-5, 1e-3  # to the unit
SHIFT = [182, 181, 183]  # the parameters of the root's shift from where it stands, along X, Y and Z

Turns = list[tuple[str, int]]  # axes, each with the number of its parameter, outermost first


def _vertebrae(lowest: int, count: int) -> Turns:
    """A vertebra has roll, torsion and tilt, and the one above it has the three numbers before."""
    return [(axis, lowest - 3 * above + n) for above in range(count) for n, axis in enumerate("ZYX")]


def _limbs(side: str, add: int) -> dict[str, tuple[str, Turns]]:
    """A right parameter's number is the left one's plus one."""
    left = {
        "hip": ("pelvis", [("Z", 6), ("Y", 8), ("X", 4)]),
        "knee": (f"{side}_hip", [("Y", 12), ("X", 10)]),
        "ankle": (f"{side}_knee", [("Y", 16), ("X", 14), ("Z", 18), ("Z", 20)]),
        "ball": (f"{side}_ankle", [("X", 22)]),
        "clavicle": ("chest", [("Z", 24), ("Y", 26), ("Z", 28), ("Y", 30)]),
        "shoulder": (f"{side}_clavicle", [("Z", 34), ("Y", 36), ("X", 32)]),
        "elbow": (f"{side}_shoulder", [("Y", 40), ("X", 38)]),
        "wrist": (f"{side}_elbow", [("Z", 42), ("Y", 46), ("X", 44)]),
    }
    return {f"{side}_{part}": (parent, [(a, n + add) for a, n in turns]) for part, (parent, turns) in left.items()}


# Each of our joints, with its parent and all the parameters that turn it. We write only the first about each axis.
JOINTS: dict[str, tuple[str, Turns]] = {
    "pelvis": ("", [("Z", 185), ("Y", 184), ("X", 186)]),
    "spine": ("pelvis", _vertebrae(120, 5)),
    "chest": ("spine", _vertebrae(105, 12)),
    "neck": ("chest", _vertebrae(69, 7)),
    "head": ("neck", _vertebrae(48, 1)),
    **_limbs("left", 0),
    **_limbs("right", 1),
}
SACROILIAC: Turns = [("Z", 3), ("Y", 2), ("X", 1)]  # turns both legs against the root


def write(take: Take, path: Path, scale: float = 1.0) -> None:
    puppet = take.puppet
    if len(puppet.legs) != 2 or not {"left_knee", "left_ankle", "left_heel", "left_wrist"} <= set(puppet.names):
        raise GambolError(f"a .bap file holds a person, and {take.actor} is not built like the human")
    if scale != 1:
        raise GambolError("a .bap file is always in millimetres, so it takes no --units")
    with path.open("w", encoding="utf-8", newline="\n") as out:
        out.write(f"2.1 {'_'.join(take.actor.split())} {BAP_FPS} {take.frames}\n")
        for piece in take.pieces():
            values = _parameters(piece.pose)
            masks = " ".join("01"[number in values] for number in range(1, MASKS))
            rows = np.column_stack([piece.times * BAP_FPS, *(values[number] for number in sorted(values))])
            out.writelines(f"{masks}\n{' '.join(map(str, row))}\n" for row in np.rint(rows).astype(int).tolist())


def _parameters(pose: Pose) -> dict[int, Array]:
    """By number, for each frame. A turn for which a joint has no parameter is made up by the next joint."""
    names = pose.puppet.names
    values = dict(zip(SHIFT, (pose.root - pose.puppet.places[0]).T / METRES, strict=True))
    reached = {"": np.eye(3)}
    for joint, (parent, turns) in JOINTS.items():
        reached[joint] = reached[parent]
        if joint in names:
            first, axes = dict(reversed(turns)), list(dict(turns))
            # The middle Euler angle stays within a quarter turn, so the axes that it lacks go there.
            order = "".join([*axes[:-1], *(axis for axis in "YZX" if axis not in axes), axes[-1]])
            angles = to_euler(inverse(reached[parent]) @ pose.rotations[:, names.index(joint)], order)
            for axis in axes:
                angle = angles[:, order.index(axis)]
                values[first[axis]] = angle / RADIANS
                reached[joint] = reached[joint] @ about("XYZ".index(axis), angle)
    return values


def read(path: str | Path) -> Recording:
    """The motion on the human's skeleton. His fingers do not move."""
    path, human = on_disk(path), puppets.load("human")
    values, warnings = _values(path)
    table = np.zeros((len(values), len(human.names), 6))
    table[:, 0, :3] = human.places[0] + values[:, SHIFT] * METRES
    for joint, (_, turns) in JOINTS.items():
        local = np.eye(3)
        for axis, number in (SACROILIAC if joint.endswith("hip") else []) + turns:
            local = local @ about("XYZ".index(axis), values[:, number] * RADIANS)
        table[:, human.index(joint), 3:] = np.degrees(to_euler(local, "YZX"))
    joints = sorted(range(len(human.names)), key=human.line_to)  # depth first, as BVH lists them
    parents = (-1, *map(joints.index, human.parents[joints[1:]]))
    channels, columns = layout([joint == 0 for joint in joints], ["YZX"] * len(joints))
    skeleton = tuple(human.names[joint] for joint in joints), parents, human.offsets[joints], ()
    return Recording(path, *skeleton, channels, table[:, joints][:, *columns], 1 / BAP_FPS, warnings, 1.0)


def _values(path: Path) -> tuple[Array, tuple[str, ...]]:
    """(frame, parameter's number), from the first frame that is numbered to the last; and any warning."""
    lines = _lines(path)
    line, header = next(lines, (1, []))
    if len(header) < 4 or not header[-1].isdecimal() or not header[0].replace(".", "", 1).isdecimal():
        raise GambolError(f"{path}, line {line}: does not start like '2.1 NAME {BAP_FPS} FRAMES'")
    if header[-2].partition(".")[0] != str(BAP_FPS):
        raise GambolError(f"{path}, line {line}: its rate should be {BAP_FPS} a second, not {quoted(header[-2])}")
    numbers, rows, held = list[int](), [], np.zeros(MASKS + 1)
    for line, masks in lines:
        if len(masks) > MASKS or not set(masks) <= {"0", "1"}:
            raise GambolError(f"{path}, line {line}: expected at most {MASKS} masks, each 0 or 1")
        given = [number for number, mask in enumerate(masks, 1) if mask == "1"]
        line, words = next(lines, (line + 1, []))
        if len(words) != len(given) + 1:
            found = f"found {len(words)} numbers" if words else "the file ends"
            raise GambolError(f"{path}, line {line}: expected a frame's number and {len(given)} values, but {found}")
        for word in words:
            if not (word.lstrip("+-").isdecimal() and word[1:2] not in ("+", "-") and len(word) < 12):
                raise GambolError(f"{path}, line {line}: {quoted(word)} should be a whole number of at most 10 digits")
        number, *held[given] = map(int, words)
        if numbers and number < numbers[-1]:
            raise GambolError(f"{path}, line {line}: frame {number} comes after frame {numbers[-1]}")
        numbers.append(number)
        rows.append(held[: PARAMETERS + 1].copy())
        if max(number - numbers[0] + 1, len(rows)) > MAX_FRAMES:
            raise GambolError(f"{path}, line {line}: more frames than the limit of {MAX_FRAMES:,}")
    if not rows:
        raise GambolError(f"{path}, line {line}: no frames follow the header")
    latest = np.searchsorted(numbers, np.arange(numbers[0], numbers[-1] + 1), side="right") - 1
    is_short = header[-1].lstrip("0") not in ("", str(len(rows)), str(len(latest)))
    return np.array(rows)[latest], (f"its header says {header[-1][:20]} frames, found {len(rows)}",) * is_short


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and words of each line that holds any, less comments."""
    if (text := decode(read_bytes(path, MAX_BYTES))) is None:
        raise GambolError(f"{path}: not a text file")
    for number, line in enumerate(text.splitlines(), 1):
        if (words := line.split(maxsplit=MASKS + 1)) and not words[0].startswith("#"):
            yield number, words

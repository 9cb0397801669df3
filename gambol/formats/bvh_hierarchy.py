"""The first half of a BVH file: its joints and their channels."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from gambol.formats import BVH_ZERO_OFFSETS, UNITS
from gambol.formats.bvh_file import Channel
from gambol.formats.bvh_text import Cursor, quoted
from gambol.formats.names import distinct
from puppets.errors import GambolError

MAX_JOINTS = 1000
MAX_DEPTH = 200
MAX_NAME = 200
CHANNELS = {
    f"{letter}{kind}": (kind, axis) for kind in ("position", "rotation", "scale") for axis, letter in enumerate("xyz")
}
NAME = re.compile(r"[^\S\n]*+([^\n]*?)(?=\{(?:\s|offset)|\n|\Z)", re.IGNORECASE)
STRANGERS = {
    "version https://git-lfs": "a Git LFS pointer; 'git lfs pull' fetches the real file",
    "<": "a web page or XML",
    "Kaydara FBX": "an FBX file",
    "; FBX": "an FBX file",
    "glTF": "a glTF file",
}


@dataclass
class Hierarchy:
    names: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    offsets: dict[int, list[float]] = field(default_factory=dict)
    ends: list[tuple[int, list[float]]] = field(default_factory=list)
    channels: list[Channel] = field(default_factory=list)
    metres: float | None = None  # to the unit, which only our own files say


def read_hierarchy(cursor: Cursor) -> Hierarchy:
    """Read up to and including the word MOTION."""
    _read_start(cursor)
    tree = Hierarchy()
    open_joints, with_channels = [_open_joint(cursor, tree, -1)], set()
    while open_joints:
        joint, word = open_joints[-1], cursor.word()
        key, name = word.lower(), tree.names[joint]
        if key == "joint":
            if len(open_joints) == MAX_DEPTH:
                raise cursor.fault(f"joints are nested deeper than the limit of {MAX_DEPTH}")
            open_joints.append(_open_joint(cursor, tree, joint))
        elif (key == "offset" and joint in tree.offsets) or (key == "channels" and joint in with_channels):
            raise cursor.fault(f"{name} has a second {key.upper()}")
        elif key == "offset":
            start = cursor.end
            tree.offsets[joint] = [cursor.number(f"the OFFSET of {name}") for _ in range(3)]
            if joint == 0:
                tree.metres = _stated_unit(cursor.text[start : cursor.end])
        elif key == "channels":
            with_channels.add(joint)
            tree.channels += _read_channels(cursor, joint, name)
        elif key in ("end", "endsite", "end_site"):
            if len(tree.ends) == MAX_JOINTS:
                raise cursor.fault(f"more End Sites than the limit of {MAX_JOINTS:,}")
            tree.ends.append((joint, _read_end(cursor, name)))
        elif key == "}":
            if open_joints.pop() not in tree.offsets:
                raise cursor.fault(f"{name} has no OFFSET")
        elif key in ("motion", "root", ""):
            raise cursor.fault(
                f"{key.upper() or 'the end of the file'} reached while {name} is still open: a '}}' is missing"
            )
        else:
            raise cursor.fault(f"expected OFFSET, CHANNELS, JOINT, End Site or '}}' in {name}, not {quoted(word)}")
    _read_close(cursor)
    if twins := [name for name, count in Counter(tree.names).items() if count > 1]:
        cursor.warn(f"duplicate joint names were numbered: {', '.join(twins[:5])}{', ...' * (len(twins) > 5)}")
        tree.names = distinct(tree.names)
    return tree


def _stated_unit(root_offset: str) -> float | None:
    """Metres to the unit, if the root's OFFSET is spelt as we spell it."""
    spelt = " ".join(root_offset.replace(",", ".").split())
    return next((1 / UNITS[name] for name, zeros in BVH_ZERO_OFFSETS.items() if zeros == spelt), None)


def _read_start(cursor: Cursor) -> None:
    word = cursor.word()
    if not word:
        raise GambolError(f"{cursor.path}: the file is empty")
    if word.lower() != "hierarchy":
        head = cursor.text[:200].lstrip("\n\t ")
        kind = next((kind for start, kind in STRANGERS.items() if head.startswith(start)), "no BVH file")
        raise cursor.fault(f"does not start with HIERARCHY: this is {kind}")
    if (word := cursor.word()).lower() != "root":
        raise cursor.fault(f"expected ROOT, not {quoted(word)}")


def _read_close(cursor: Cursor) -> None:
    word = cursor.word()
    causes = {
        "": "no MOTION section follows the hierarchy",
        "root": "a second ROOT: more than one skeleton in the file; save each in a file of its own",
        "hierarchy": "a second HIERARCHY: more than one skeleton in the file; save each in a file of its own",
        "}": "a '}' too many: the ROOT is already closed",
        "joint": "a JOINT after the ROOT has closed: there is a '}' too many above",
    }
    if word.lower() != "motion":
        raise cursor.fault(causes.get(word.lower(), f"expected MOTION, not {quoted(word)}"))


def _open_joint(cursor: Cursor, tree: Hierarchy, parent: int) -> int:
    """A name runs to the end of its line or to its brace, as it may hold spaces."""
    if len(tree.names) == MAX_JOINTS:
        raise cursor.fault(f"more joints than the limit of {MAX_JOINTS:,}")
    match = NAME.match(cursor.text, cursor.end, cursor.end + 10 * MAX_NAME)
    assert match is not None  # it can match nothing
    name, cursor.end = " ".join(match[1].split()), match.end()
    if len(name) > MAX_NAME:
        raise cursor.fault(f"a joint's name is longer than the limit of {MAX_NAME} characters")
    # Control characters would act on a terminal, and XML cannot hold them.
    name = "".join(letter if letter.isprintable() else "_" for letter in name) or f"joint_{len(tree.names) + 1}"
    if (word := cursor.word()) != "{":
        raise cursor.fault(f"expected '{{' after {name}, not {quoted(word)}")
    tree.names.append(name)
    tree.parents.append(parent)
    return len(tree.names) - 1


def _read_channels(cursor: Cursor, joint: int, name: str) -> list[Channel]:
    count = cursor.number(f"the count of CHANNELS of {name}")
    if count not in range(len(CHANNELS) + 1):
        raise cursor.fault(f"{name} should have from 0 to {len(CHANNELS)} CHANNELS, not {count:g}")
    line_start, channels = cursor.start, list[Channel]()
    while len(channels) < count:
        word = cursor.word()
        if word.lower() not in CHANNELS:
            if word.lower() in ("joint", "end", "offset", "}", ""):
                cursor.start = line_start
                raise cursor.fault(f"CHANNELS of {name} says {count:g}, but lists {len(channels)}")
            raise cursor.fault(f"unknown channel {quoted(word)} in {name}; channels are like Xposition and Zrotation")
        channel = Channel(joint, *CHANNELS[word.lower()])
        if channel in channels and channel.kind != "rotation":  # Z, X, Z is a lawful order of turns
            raise cursor.fault(f"{name} has {channel.word} twice")
        channels.append(channel)
    if any(cursor.skip(word) for word in CHANNELS):
        raise cursor.fault(f"CHANNELS of {name} says {count:g}, but lists more")
    return channels


def _read_end(cursor: Cursor, name: str) -> list[float]:
    what = f"the End Site of {name}"
    # Some programs write another word for "Site", or a name after it.
    if not any(cursor.word() == "{" for _ in range(4)) or not cursor.skip("offset"):
        raise cursor.fault(f"{what} should be '{{', an OFFSET and '}}'")
    offset = [cursor.number(f"the OFFSET of {what}") for _ in range(3)]
    if (word := cursor.word()) != "}":
        raise cursor.fault(f"expected '}}' to close {what}, not {quoted(word)}")
    return offset

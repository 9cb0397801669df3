"""What a puppet file may say. Places are in the whole figure at rest; whatever is `left…` is mirrored."""

from __future__ import annotations

import re
import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, InstanceOf

from puppets.files import Document, File, Number, Pair, Positive, Table, Triple

MAX_JOINTS = 200
MAX_BLOBS = 500
MAX_ENTRIES = {"joint": MAX_JOINTS, "blob": MAX_BLOBS, "leg": 8, "arm": 8, "seat": 8}  # with the files under it
MAX_GRAFTS = 16  # with those in every file that goes into the puppet
MIN_RADIUS = 0.0001
TITLE = r"\w[\w .-]{0,59}"  # the name of a puppet that is given as a dict

Axis = Literal["x", "y", "z", "-x", "-y", "-z"]


def _one_word(name: str) -> str:
    """Names go into BVH files and CSV headers, which take no spaces."""
    if not re.fullmatch(r"\w[\w.-]*", unicodedata.normalize("NFC", name)):
        raise ValueError("should be one word of letters, digits, '_', '.' and '-'")
    return name


def _title(name: str) -> str:
    if not re.fullmatch(TITLE, unicodedata.normalize("NFC", name)):
        raise ValueError("should be up to 60 letters, digits, spaces, '_', '.' and '-'")
    return name


Name = Annotated[str, Field(max_length=60), AfterValidator(_one_word)]
Other = str | InstanceOf[Document]  # another puppet: its name or file, or in Python its keys


class JointEntry(Table):
    name: Name
    parent: str | None = None
    at: Triple
    # Of flexion, twist and side bend.
    axes: Annotated[list[Axis], Field(min_length=3, max_length=3)] = Field(default=["x", "y", "z"])
    limits: Pair | Annotated[list[Pair], Field(min_length=3, max_length=3)] | None = None
    share: Annotated[Number, Field(ge=0, le=1)] | None = None  # of the whole mass; else by its blobs' volume


class BlobEntry(Table):
    """Either `at` with three `radii`, or from `at` to `to` with the two radii across it."""

    joint: str
    at: Triple
    to: Triple | None = None
    radii: Annotated[list[Positive], Field(min_length=2, max_length=3)]
    turn: Triple = Field(default=[0, 0, 0])  # degrees about X, Y and Z
    colour: str | None = None
    melt: Annotated[Number, Field(ge=0, le=4)] = 1
    density: Annotated[Number, Field(ge=0)] = 1  # against flesh
    mirror: bool = False  # a pair on a joint that has no side, as for eyes


class LegEntry(Table):
    name: Name
    joints: Annotated[list[str], Field(min_length=3, max_length=8)]
    strut: str
    toe: str
    ball: str | None = None
    heel: str | None = None


class ArmEntry(Table):
    name: Name
    joints: Annotated[list[str], Field(min_length=3, max_length=3)]


class SeatEntry(Table):
    name: Name
    joint: str
    at: Triple
    knee: Triple
    stirrup: Triple
    hand: Triple
    bit_joint: str
    bit: Triple


class SpotsEntry(Table):
    colour: str
    size: Positive  # across the largest
    plain: list[str] = Field(default=[])  # joints that stay unspotted, with all that they carry


class GraftEntry(Table):
    """The joint `part` of another puppet, with all that it carries."""

    puppet: Other | None = None  # else the part is a copy of one of this puppet's own
    part: str
    name: Name | None = None  # goes into each of the part's names; else only those that clash get the other puppet's
    replaces: str | None = None  # a joint that goes, with all that it carries
    onto: str | None = None  # the part's new parent; else that of the joint that it replaces
    at: Triple | None = None  # where the part's first joint goes; else where the one that it replaces was
    scale: Annotated[Number, Field(ge=0.02, le=50)] = 1
    turn: Triple = Field(default=[0, 0, 0])  # degrees about X, Y and Z
    colour: str | None = None  # for what wore the other puppet's coat; else it wears this one's


class Proportions(Table):
    """Each against the figure as it would be without it."""

    leg_length: Annotated[Number, Field(ge=0.5, le=2.5)] = 1
    neck_length: Annotated[Number, Field(ge=0.3, le=6)] = 1
    trunk_length: Annotated[Number, Field(ge=0.5, le=2.5)] = 1
    girth: Annotated[Number, Field(ge=0.5, le=2)] = 1
    arm_length: Annotated[Number, Field(ge=0.3, le=3)] = 1
    tail_length: Annotated[Number, Field(ge=0.1, le=4)] = 1
    leg_girth: Annotated[Number, Field(ge=0.4, le=3)] = 1
    neck_girth: Annotated[Number, Field(ge=0.3, le=3)] = 1
    head_size: Annotated[Number, Field(ge=0.3, le=3)] = 1
    foreleg_length: Annotated[Number, Field(ge=0.6, le=1.6)] = 1
    neck_angle: Annotated[Number, Field(ge=-90, le=90)] = 0  # degrees up
    tail_angle: Annotated[Number, Field(ge=-90, le=150)] = 0


class PuppetFile(File, Proportions):
    based_on: Other | None = None
    scale: Annotated[Number, Field(ge=0.05, le=20)] = 1
    colour: str | None = None
    colours: dict[str, str] = Field(default={})
    mass: Positive | None = None
    gaits: str | None = None
    spots: SpotsEntry | None = None
    strip: list[str] = Field(default=[])  # joints that lose the blobs that they inherit
    cut: list[str] = Field(default=[])  # inherited joints that go, with all that they carry
    graft: Annotated[list[GraftEntry], Field(max_length=MAX_GRAFTS)] = Field(default=[])
    joint: list[JointEntry] = Field(default=[])
    blob: list[BlobEntry] = Field(default=[])
    leg: list[LegEntry] = Field(default=[])
    arm: list[ArmEntry] = Field(default=[])
    seat: list[SeatEntry] = Field(default=[])


class PuppetKeys(PuppetFile):
    """The same keys in a dict, which has no file to be named after."""

    name: Annotated[str, AfterValidator(_title)] | None = None  # else that of the puppet that it is based on

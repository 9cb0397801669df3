"""What a gait table may say. Lengths, speeds and rates are those of an animal with the table's `hip_height`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from gaits.loading.from_body.rhythms import Kind
from gaits.table import HUMPS
from puppets.files import File, Number, Positive, Table

Keys = Annotated[list[Number], Field(min_length=1, max_length=64)]
Profile = Annotated[list[Positive], Field(min_length=1, max_length=64)]
Window = Annotated[Number, Field(ge=0.02, le=0.9)]
Duty = Annotated[Number, Field(ge=0.05, le=0.9)]
Share = Annotated[Number, Field(ge=0, le=1)]
Speed = Annotated[Number, Field(ge=0)]


class Curve(Table):
    """Keys spread evenly over a stride, the first at phase `at`."""

    keys: Keys
    at: Number = 0
    repeat: Annotated[int, Field(ge=1, le=8)] = 1
    lag: Number = 0  # strides from each joint of a numbered chain, such as a tail, to the next


class LegCurve(Table):
    stance: Keys = Field(default=[0])  # from touchdown to lift-off, both included
    swing: Keys = Field(default=[0])  # between the two
    give: Annotated[Number, Field(ge=-180, le=180)] = 0  # degrees that a hinge flexes for each body weight on the foot


class BodyCurves(Table):
    """Degrees by joint; `shift` (x, y, z) and the rider's `rise` are metres."""

    flex: dict[str, Number | Keys | Curve] = Field(default={})
    twist: dict[str, Number | Keys | Curve] = Field(default={})
    side: dict[str, Number | Keys | Curve] = Field(default={})
    shift: dict[Literal["x", "y", "z"], Number | Keys | Curve] = Field(default={})
    rider: dict[Literal["rise", "fold"], Number | Keys | Curve] = Field(default={})


class Reflex(Table):
    flex: dict[str, Number] = Field(default={})
    twist: dict[str, Number] = Field(default={})
    side: dict[str, Number] = Field(default={})


class Habit(Reflex):
    """A movement that comes by chance, to either side, of at most these degrees and `shift` metres."""

    shift: dict[Literal["x", "y", "z"], Number] = Field(default={})
    every: Annotated[Number, Field(ge=0.1, le=1e4)] = 3  # seconds between them, on average
    seconds: Annotated[Number, Field(ge=0.05, le=100)] = 1  # that one takes
    moving: Share = 1  # how much of it is left when the animal is not standing
    flick: bool = False  # it swings to and fro and dies away; otherwise it stays until the next


class LifeKeys(Table):
    """Spreads are standard deviations from stride to stride, at a `life` of 1."""

    timing: Annotated[Number, Field(ge=0, le=0.1)] = 0.02  # of the stride's rate
    lift: Annotated[Number, Field(ge=0, le=0.5)] = 0.08  # of the height of a foot's swing
    placing: Annotated[Number, Field(ge=0, le=0.05)] = 0.006  # of the hip's height, in where a foot lands
    bouncing: Share = 0.7  # how much of all this, and of the habits, is left in a gait that does not vault
    habit: Annotated[dict[str, Habit], Field(max_length=32)] | None = None
    loose: dict[str, Share] = Field(default={"tail": 1, "mane": 1, "ear": 0.3})  # 1 swings as freely as a pendulum


class LegPair(Table):
    """A pair of legs."""

    duty: Duty | None = None
    ahead: Number = 0  # of the foot's place at rest, at mid-stance
    track: Annotated[Number, Field(ge=0, le=4)] = 1  # the feet's distance apart, against that at rest
    toe_out: Number = 0
    clear: Positive | Profile = 0.03  # the least height of the foot in mid-swing, or at even moments of it
    travel: Profile | None = None  # its speed at even moments of the swing, in any unit; in place of the next two
    launch: Window = 0.25  # the share of the swing in which the foot gathers speed
    land: Window = 0.25  # and that in which it loses it
    load: Annotated[list[Positive], Field(min_length=1, max_length=HUMPS)] = Field(default=[1])  # its force's shape
    fold: Number = 1  # scales the swing's keys
    press: Number = 1  # scales the stance's keys
    roll: LegCurve = LegCurve()  # the sole's pitch against the ground, heel up
    flex: dict[str, LegCurve] = Field(default={})


class GaitKeys(BodyCurves):
    """What a gait and each of its rows may both say; the row wins."""

    duty: Duty | None = None
    phase: dict[str, Number] = Field(default={})
    sway: Number = 1  # scales the body's curves about their means
    fold: Number = 1  # scales every pair's own `fold`
    press: Number = 1  # and its `press`
    sink: Number = 0  # below the height that the legs' keys give
    rounding: Annotated[Number, Field(ge=0.1, le=1e4)] = 1  # how much a vault is flattened
    accelerate: Positive = 1.5
    brake: Positive = 2.0
    legs: dict[str, LegPair] = Field(default={})


class SpeedRow(GaitKeys):
    speed: Speed
    hz: Annotated[Number, Field(ge=0.01, le=200)]


class Gait(GaitKeys):
    like: str | None = None  # an earlier gait, whose keys it starts from
    usual: Speed
    enter: Speed | None = None  # the animal takes it up at this speed; without one, only on request
    leave: Speed | None = None  # and drops it again below this one
    lead: Literal["left", "right"] | None = None  # the lead that it is written for, if it has one
    backward: bool = False
    vaults: bool = False  # over stiff legs; otherwise it bounces
    row: Annotated[list[SpeedRow], Field(min_length=2, max_length=32)]

    @property
    def kind(self) -> Kind:
        return "back" if self.backward else "walk" if self.vaults else "gallop" if self.lead else "bounce"


class Stand(BodyCurves):
    hz: Annotated[Number, Field(ge=0.01, le=20)]  # breaths a second


class Basis(File):
    based_on: str | None = None  # a shipped table, or a file beside this one


class TableFile(Basis):
    drop: list[str] = Field(default=[])  # gaits of that table which this animal lacks
    hip_height: Positive
    turn_rate: Positive  # degrees a second, at most
    grip: Positive  # the most sideways acceleration, m/s²
    turning: Reflex = Reflex()  # in the tightest turn to the left
    climbing: Reflex = Reflex()  # for each degree of slope
    speeding: Reflex = Reflex()  # for each m/s² of acceleration
    life: LifeKeys = LifeKeys()
    stand: Stand
    gait: Annotated[dict[str, Gait], Field(min_length=1, max_length=16)]

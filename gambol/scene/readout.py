"""What every screen writes over the scene."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from gaits.sample import Manoeuvre
from gambol.model.settings import SOUND
from gambol.model.snapshot import ActorState, Snapshot
from gambol.model.stances import Spans
from gambol.scene import framing, keys
from gambol.scene.colours import leg_colour
from puppets import Puppet
from puppets.colours import Colour
from puppets.leg_names import initials, side_by_side
from puppets.skeleton import GRAVITY

DIAGRAM_SECONDS = 3.0
KMH = 3.6  # in a metre a second
UNKNOWN = "–"
SHORTEST_STRIDE = 0.005  # metres; a shorter one would read as 0.00
TURNS = {Manoeuvre.TURNING_LEFT: "turning left on the spot", Manoeuvre.TURNING_RIGHT: "turning right on the spot"}

Figures = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Track:
    """One leg's row of the footfall diagram."""

    label: str  # "left fore"
    short: str  # "LF"
    colour: Colour
    stances: tuple[tuple[float, float], ...]  # on the ground from, to: 0 is `DIAGRAM_SECONDS` ago and 1 is now


@dataclass(frozen=True)
class LaneReadout:
    """What is known of one lane, or of the selected actor in an ordinary show."""

    name: str  # "horse", "rider on horse"
    gait: str  # "canter, left lead"
    figures: Figures  # ("speed", "3.50 m/s"), stride length and rate; side by side, then the Froude number and km/h
    tracks: tuple[Track, ...]
    feet_down: int  # of `len(tracks)`
    note: str = ""  # "its top speed is 7.0 m/s"
    selected: bool = True
    remarks: str = ""  # "lame left fore, grade 2 · rising on the outside diagonal"


@dataclass(frozen=True)
class Readout:
    title: str
    lanes: tuple[LaneReadout, ...]  # one or more; all their tracks share one time axis
    status: str = ""  # "Paused", slow motion, both or nothing
    notice: str = ""  # something went wrong
    busy: str = ""  # something takes a while, and nothing is wrong
    hint: str = ""  # the camera, and how to get help
    help: tuple[keys.Row, ...] = ()  # empty while the help is shut
    caption: str = ""  # what the show itself says


def read(now: Snapshot, selected: int, title: str) -> Readout:
    """What is known of actor number `selected`, and of the first actor in each of the other lanes."""
    chosen = now.actor(selected)
    if not now.lanes:
        return Readout(title, (_of_actor(now, chosen, compared=False),))
    lanes, own = [], now.lane_of(chosen.name)
    for number, (lane, part) in enumerate(zip(now.lanes, now.split(), strict=True)):
        found = _of_actor(part, chosen if number == own else part.actor(0), compared=True)
        name = found.name if number == own and chosen.name != part.actor(0).name else lane.name
        lanes.append(replace(found, name=name, note=lane.note, selected=number == own))
    return Readout(title, tuple(lanes))


def _of_actor(now: Snapshot, figure: ActorState, compared: bool) -> LaneReadout:
    """A rider's figures and footfalls are those of his mount."""
    mover = framing.carrier(now, figure)
    stances = mover.stances.recent(DIAGRAM_SECONDS) if mover.stances else [[] for _ in mover.contacts]
    return LaneReadout(
        name=figure.name if mover is figure else f"{figure.name} on {mover.name}",
        gait=_doing(mover),
        figures=_figures(mover, stances) + (_for_comparing(mover) if compared else ()),
        tracks=tuple(replace(row, stances=_shares(stances[leg])) for leg, row in _rows(mover.pose.puppet).items()),
        feet_down=sum(mover.contacts),
        remarks=remarks(now, mover),
    )


def remarks(now: Snapshot, mover: ActorState) -> str:
    """What its gait's name does not say: a lameness, and how its rider sits."""
    said, lame, rider = [], mover.settings.get("lame", SOUND), framing.rider_of(now, mover)
    if lame != SOUND:
        said.append(f"lame {lame.replace('_', ' ')}, grade {mover.settings['grade']:g}")
    if rider and rider.seat and mover.hz:
        rises = rider.seat == "rising" and rider.diagonal
        said.append(f"rising on the {rider.diagonal} diagonal" if rises else f"{rider.seat} seat")
    return " · ".join(said)


def _doing(mover: ActorState) -> str:
    if mover.manoeuvre in TURNS:
        return TURNS[mover.manoeuvre]
    if mover.manoeuvre == Manoeuvre.STOPPING:
        return f"{mover.gait}, stopping" if mover.stride > SHORTEST_STRIDE else "stopping"
    if mover.manoeuvre == Manoeuvre.BACKING:
        return "backing"
    return f"{mover.gait}, {mover.lead} lead" if mover.lead else mover.gait


def _figures(mover: ActorState, stances: list[Spans]) -> Figures:
    """In a turn on the spot or a stop the feet keep no gait's rhythm, so the rate is counted from their landings."""
    speed = "speed", f"{mover.speed:.2f} m/s"
    hz = _counted_rate(stances) if mover.manoeuvre in (*TURNS, Manoeuvre.STOPPING) else mover.hz
    rate = "rate", f"{hz:.2f} Hz" if hz else UNKNOWN
    if mover.manoeuvre in TURNS:
        return speed, ("turn", f"{abs(mover.turn_rate):.0f}°/s"), rate
    stride = mover.stride if hz == mover.hz else hz and mover.speed / hz
    return speed, ("stride", f"{stride:.2f} m" if stride > SHORTEST_STRIDE else UNKNOWN), rate


def _counted_rate(stances: list[Spans]) -> float:
    """Strides a second, from the last two landings of the foot that landed last; or 0."""
    start = min((spans[0][0] for spans in stances if spans), default=0.0)  # what was down then may have landed earlier
    landings = [[down for down, _ in spans if down > start] for spans in stances]
    latest = max(landings, key=lambda times: times[-1:], default=[])
    return 1 / (latest[-1] - latest[-2]) if len(latest) > 1 else 0.0


def _for_comparing(mover: ActorState) -> Figures:
    hips = mover.pose.puppet.leg_length
    froude = f"{mover.speed**2 / (GRAVITY * hips):.2f}" if hips else UNKNOWN
    return ("Froude", froude), ("km/h", f"{KMH * mover.speed:.1f}")


def _shares(spans: Spans) -> tuple[tuple[float, float], ...]:
    return tuple((max(1 + down / DIAGRAM_SECONDS, 0.0), 1 + up / DIAGRAM_SECONDS) for down, up in spans)


@lru_cache(maxsize=64)
def _rows(puppet: Puppet) -> dict[int, Track]:
    """The diagram's empty rows in order, by the number of the leg."""
    names = {leg: puppet.legs[leg].name for leg in side_by_side(puppet)}
    return {
        leg: Track(name.replace("_", " "), initials(puppet)[name], leg_colour(puppet, name), ())
        for leg, name in names.items()
    }

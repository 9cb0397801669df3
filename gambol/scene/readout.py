"""What both screens write over the scene, and the colours that tell one leg from another."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from gambol.model.snapshot import ActorState, Snapshot
from gambol.scene import framing, keys
from gambol.screens.player import Player
from puppets import Puppet
from puppets.colours import Colour

DIAGRAM_SECONDS = 3.0
# Orange and blue stay apart in every common kind of colour blindness. Hind legs are darker.
SIDES: dict[str, Colour] = {"left": (1.0, 0.62, 0.18), "right": (0.3, 0.66, 1.0)}
HIND_SIDES: dict[str, Colour] = {"left": (0.86, 0.36, 0.1), "right": (0.2, 0.4, 0.86)}
NO_SIDE: Colour = (0.6, 0.6, 0.6)


@dataclass(frozen=True)
class Track:
    """One leg's row of the footfall diagram."""

    label: str  # "left fore"
    colour: Colour
    stances: tuple[tuple[float, float], ...]  # on the ground from, to: 0 is `DIAGRAM_SECONDS` ago and 1 is now


@dataclass(frozen=True)
class Readout:
    title: str
    actor: str
    gait: str  # "canter, left lead"
    figures: tuple[tuple[str, str], ...]  # ("speed", "3.50 m/s"), then stride length and rate
    status: str  # "Paused", slow motion, both or nothing
    notice: str
    hint: str  # the camera, and how to get help
    tracks: tuple[Track, ...]
    help: tuple[keys.Row, ...]  # empty while the help is shut


def read(player: Player) -> Readout:
    """A rider's figures and footfalls are those of his mount."""
    figure = player.figure
    mover = framing.carrier(player.snapshot, figure)
    gait = f"{mover.gait}, {mover.lead} lead" if mover.lead else mover.gait
    stepping = mover.hz > 0
    status = ["Paused"] * player.paused + [f"Slow motion ×{player.rate:g}"] * (player.rate < 1)
    now = player.snapshot
    past = [*player.history.between(now.time - DIAGRAM_SECONDS, now.time), now]
    return Readout(
        title=player.source.title,
        actor=figure.name if mover is figure else f"{figure.name} on {mover.name}",
        gait=gait,
        figures=(
            ("speed", f"{mover.speed:.2f} m/s"),
            ("stride", f"{mover.stride:.2f} m" if stepping else "–"),
            ("rate", f"{mover.hz:.2f} Hz" if stepping else "–"),
        ),
        status=" · ".join(status),
        notice=player.notice,
        hint=f"{player.camera.mode} camera · h for help",
        tracks=tracks(past, player.selected if mover is figure else now.figures.index(mover)),
        help=keys.rows(player.screen) if player.help else (),
    )


def tracks(past: list[Snapshot], actor: int) -> tuple[Track, ...]:
    """The footfall diagram of actor number `actor` over `past`, which ends now. Left legs come first."""
    now, legs = past[-1].time, past[-1].actor(actor).pose.puppet.legs
    stances: list[list[float]] = [[past[0].time] * down for down in past[0].actor(actor).contacts]
    for before, after in pairwise(past):
        was, new = before.actor(actor).contacts, after.actor(actor).contacts
        if was != new:
            for edges, first, second in zip(stances, was, new, strict=True):
                edges += [(before.time + after.time) / 2] * (first != second)
    rows = []
    for leg, edges in zip(legs, stances, strict=True):
        shares = [max(1 - (now - time) / DIAGRAM_SECONDS, 0.0) for time in edges] + [1.0] * (len(edges) % 2)
        spans = tuple(span for span in zip(shares[::2], shares[1::2], strict=True) if span[1] > 0)
        rows.append(Track(leg.name.replace("_", " "), leg_colour(leg.name), spans))
    return tuple(sorted(rows, key=lambda row: row.label))


def leg_colour(leg: str) -> Colour:
    """The colour of the leg called `leg`: on the puppet, in the diagram and in its prints."""
    side, _, which = leg.partition("_")
    return (HIND_SIDES if which == "hind" else SIDES).get(side, NO_SIDE)


@lru_cache(maxsize=64)
def side_colours(puppet: Puppet) -> tuple[Colour | None, ...]:
    """For each joint, the colour of the leg that it belongs to, or None."""
    tops = {leg.chain[0]: leg_colour(leg.name) for leg in puppet.legs}
    colours: list[Colour | None] = []
    for number, joint in enumerate(puppet.joints):
        colours.append(tops.get(number) or (colours[joint.parent] if joint.parent >= 0 else None))
    return tuple(colours)


def blob_colours(figure: ActorState, by_side: bool) -> list[Colour]:
    """The colour of each blob."""
    puppet = figure.pose.puppet
    sides = side_colours(puppet)
    return [(sides[blob.joint] if by_side else None) or blob.colour or figure.colour for blob in puppet.blobs]

"""The sheets of refine.md, for make_pictures.py."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from physics_pictures import ridden
from strips import Strip, sheet

import gaits
from gambol.refine import refining, sketch
from gambol.refine.showing import Showing

COLUMNS = 8
# Degrees round, metres seen, and the height of their middle.
VIEWS = {
    "broad_jump": (-90, 2.7, 1.15),
    "hop": (-90, 2.6, 1.1),
    "half_turn": (-70, 2.9, 1.25),
    "somersault": (-90, 2.9, 1.25),
    "skater": (-70, 2.7, 1.15),
    "bar_swing": (-80, 3.4, 1.45),
    "fence": (-80, 4.2, 1.6),
    "lamp_hop": (-80, 1.1, 0.42),
}


def strip(name: str) -> Strip:
    """Its first flight, with the moments before and after, counted in the puppet's own beats."""
    refined = refining.refine(sketch.read(name))
    flight = next(stage for stage in refined.plan.stages if stage.kind == "flight")
    beat, showing = refined.plan.sketch.body.beat, Showing(refined)
    before, after = flight.start - beat * np.array([1.3, 0.6]), flight.end + beat * np.array([0.7, 2.2])
    times = np.concatenate([before, np.linspace(flight.start, flight.end, 4), after]).clip(0, showing.seconds)
    return Strip([showing.at(time) for time in times], *VIEWS[name], name)


def sketches(path: Path) -> None:
    sheet(path, [strip(name) for name in VIEWS], COLUMNS)


def leap(path: Path) -> None:
    stage = ridden(6, '{ at = 0, actor = "mare", do = "jump" }')
    mare = stage.actors["mare"]
    while (act := mare.playing) is None:
        stage.wind(mare.now + gaits.STEP)
    sheet(path, [Strip([stage.at(act.start + share * act.seconds) for share in np.linspace(0, 1, 12)], -90, 4.4, 1.8)])


PICTURES = {"sketches.png": sketches, "leap.png": leap}

"""What keys, a gamepad and the cues of a show all become."""

from __future__ import annotations

from dataclasses import dataclass

from gaits.styles.files import StyleLike
from gambol.model.herd_spec import Place
from gambol.model.tone import Tone
from puppets.colours import Colour

SPEED, FROUDE = MATCHES = ("speed", "froude")  # what actors side by side have in common


@dataclass(frozen=True)
class Command:
    """An order to one actor; side by side, its pace and steering go to all. What is left at `None` does not change."""

    actor: str
    speed: float | None = None  # m/s; alone, it leaves the choice of gait to the animal
    gait: str | None = None  # alone, at that gait's usual speed
    gait_number: int | None = None  # 0 stands; 1, 2, … are the actor's natural gaits, slowest first
    faster: float | None = None  # notches up or down from the speed last asked for, kept within its range
    turn: float | None = None  # degrees to the left, added to any turn under way
    steer: float | None = None  # from -1 (hard right) to 1 (hard left), held until the next such order
    colour: Colour | None = None
    do: str | None = None  # a move's name, one of `show.DEEDS`, "dismount", or "mount" (which toggles, as its key does)
    to: str | None = None  # the actor to attach to
    strength: float | None = None  # of a shove; 1 or more fells
    direction: float | None = None  # in which a shove sends it, in degrees to the left of its heading
    tone: Tone | None = None
    match: str | None = None  # side by side, one of `MATCHES`: the others take this actor's speed or Froude number
    sync: bool | None = None  # side by side, all adjust their next few strides so as to begin one together
    style: StyleLike | None = None  # "natural" takes it away
    lead: str | None = None  # "left" or "right", held through turns; "auto" is the inside one
    circle: float | None = None  # metres across, negative to the right; 0 goes straight on
    route: tuple[Place, ...] | None = None  # the x and z of each place to go by
    lame: str | None = None  # a leg's name, or "sound"
    grade: int | None = None
    seat: str | None = None  # "rising", "sitting", "light" or "auto"; given to a mount, it goes to its rider
    diagonal: str | None = None  # "outside" or "inside"; likewise
    by_user: bool = False  # takes the actor off its cues
    by_script: bool = False  # may come at every step, so it takes the place of the last one like it

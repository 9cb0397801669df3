"""An actor in a show that plays a BVH file. It takes no orders but for its colour."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gambol.model.commands import Command
from puppets import GambolError, Puppet, files
from puppets.colours import Colour
from puppets.text import match

if TYPE_CHECKING:
    from gambol.capture.playing import Playback
    from gambol.stage.show_files import ActorEntry

KEYS = ("map", "file_units", "file_up")  # of an actor, that go with `plays`
ALSO = ("name", "plays", "puppet", "colour", "at", "heading")


def playback(document: files.Document, number: int, entry: ActorEntry, puppet: Puppet | None) -> Playback | None:
    """What the show's actor `number` plays, if anything."""
    given = sorted(entry.model_fields_set)
    if entry.plays is None:
        for key in given:
            if key in KEYS:
                raise document.fault(("actor", number, key), "goes with 'plays', the BVH file to play")
        return None
    for key in given:
        if key not in (*KEYS, *ALSO):
            raise document.fault(("actor", number, key), "does not go with 'plays': a file plays as it was captured")
    if not match(str(document.data.get("ground", "flat")), ["flat"]):
        raise document.fault(("actor", number, "plays"), "captured motion plays on flat ground only")

    from gambol.capture.opening import Capture, Hints
    from gambol.capture.playing import Playback

    path, pairs = (name and document.path.parent / name.replace("\\", "/") for name in (entry.plays, entry.map))
    try:
        capture = Capture(path or "", puppet, Hints(entry.file_units, entry.file_up, pairs or None))
        return Playback(capture, entry.name, (entry.at[0], entry.at[1]), entry.heading)
    except GambolError as error:
        raise document.fault(("actor", number, "plays"), str(error)) from None


def refusal(name: str) -> GambolError:
    return GambolError(f"{name} only plays its file, and can change nothing but its colour")


@dataclass
class Extra:
    """Its state on a stage."""

    plays: Playback
    colour: Colour

    def obey(self, command: Command) -> None:
        # Letting go of a key sends a steer of zero, which asks for nothing.
        asked = {key for key, value in vars(command).items() if value is not None and (key, value) != ("steer", 0)}
        if asked - {"actor", "colour", "by_user"}:
            raise refusal(command.actor)
        self.colour = command.colour or self.colour

"""An actor in a show that plays a BVH file. It takes no orders but for its colour."""

from __future__ import annotations

from dataclasses import dataclass

from gambol.model.commands import Command
from gambol.model.show import Played
from puppets import GambolError
from puppets.colours import Colour


def refusal(name: str) -> GambolError:
    return GambolError(f"{name} only plays its file, and can change nothing but its colour")


@dataclass
class Extra:
    """Its state on a stage."""

    plays: Played
    colour: Colour

    def obey(self, command: Command) -> None:
        # Letting go of a key sends a steer of zero, which asks for nothing.
        asked = {key for key, value in vars(command).items() if value is not None and (key, value) != ("steer", 0)}
        if asked - {"actor", "colour", "by_user"}:
            raise refusal(command.actor)
        self.colour = command.colour or self.colour

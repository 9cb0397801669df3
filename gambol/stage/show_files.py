"""From a show file to a `Show`. Every fault is found here, before anything plays."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field

import gaits
import puppets
from gaits import terrain as grounds
from gambol.model.body_plan import is_person
from gambol.model.commands import Command
from gambol.model.show import DEEDS, MAX_STRENGTH, MAX_TURN, ActorSpec, Cue, Show, gait_named, top_speed
from gambol.model.tone import toned
from gambol.stage import casting
from gambol.stage.actions import jump
from gambol.stage.steering import entries as herds
from gambol.stage.styling import style_of
from puppets import GambolError, Puppet, colours, files
from puppets import move as moves
from puppets.errors import unknown
from puppets.files import Document, File, Number, Table
from puppets.loading.layers import SPECIES
from puppets.text import match, printable

SHOWS = Path(__file__).parents[1] / "shows"
MAX_ACTORS = 50
MAX_CUES = 2000
MAX_SECONDS = 86_400

Degrees = Annotated[Number, Field(ge=-MAX_TURN, le=MAX_TURN)]
Entry = TypeVar("Entry", bound=Table)
Speed = Annotated[Any, BeforeValidator(herds.typed_speed)]


class SlopeEntry(Table):
    slope: Number


class ActorEntry(herds.HerdKeys):
    name: Annotated[str, Field(min_length=1, max_length=60)]
    puppet: str | None = None
    speed: Speed = None  # checked with its puppet at hand, to name the range
    gait: str | None = None
    at: herds.Place = Field(default=[0, 0])
    heading: Degrees = 0
    rides: str | None = None
    plays: str | None = None
    map: str | None = None
    file_units: str | Number | None = None
    file_up: str | None = None


class CueEntry(Table):
    at: Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
    every: Annotated[Number, Field(ge=0.1, le=MAX_SECONDS)] | None = None
    actor: str
    speed: Speed = None
    gait: str | None = None
    style: Any = None
    turn: Degrees | None = None
    colour: str | Annotated[list[str], Field(min_length=1, max_length=100)] | None = None
    do: str | None = None
    to: str | None = None
    strength: Annotated[Number, Field(ge=0, le=MAX_STRENGTH)] | None = None
    direction: Degrees | None = None
    tone: Any = None


class ShowFile(File):
    ground: str | SlopeEntry = "flat"
    together: Annotated[bool, Field(strict=True)] = False
    actor: Annotated[list[ActorEntry], Field(min_length=1, max_length=MAX_ACTORS)]
    cue: Annotated[list[CueEntry], Field(max_length=MAX_CUES)] = Field(default=[])
    obstacle: Annotated[list[herds.ObstacleEntry], Field(max_length=herds.MAX_OBSTACLES)] = Field(default=[])
    paved: Annotated[bool, Field(strict=True)] = False


def load_show(name: str | Path) -> Show:
    """A built-in show by name, or the one in a `.toml` file."""
    return _Reader(files.read(files.find("show", name, SHOWS))).show()


def _respelt(file: ShowFile) -> ShowFile:
    """With each mention of an actor, a deed or a built-in move spelt as its owner is. Unknown names stay."""
    actors = [entry.name for entry in file.actor]
    known = dict.fromkeys(("actor", "to", "rides", "fears", *herds.PURPOSES), actors) | {"do": [*DEEDS, *moves.names()]}

    def spelt(given: Any, names: list[str]) -> Any:
        return [spelt(each, names) for each in given] if isinstance(given, list) else match(given, names) or given

    def mended(entry: Entry) -> Entry:
        keys = entry.model_fields_set & known.keys()
        return entry.model_copy(update={key: spelt(getattr(entry, key), known[key]) for key in keys})

    return file.model_copy(update={"actor": list(map(mended, file.actor)), "cue": list(map(mended, file.cue))})


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.file = document, _respelt(document.check(ShowFile))
        self.roles: dict[str, ActorSpec] = {}
        self.mounts: dict[str, str] = {}  # who is on whom, as far as the cues so far tell
        self._load = cache(puppets.load)
        self.blame = self.document.blame

    def show(self) -> Show:
        file = self.file
        with self.blame("ground"):
            ground = grounds.named(file.ground) if isinstance(file.ground, str) else grounds.Slope(file.ground.slope)
        for number, entry in enumerate(file.actor):
            self.roles[entry.name] = self.role(number, entry)
        herds.check_cast(self.roles, self.blame)
        self.seat_riders()
        show = Show(self.document.path.stem, tuple(self.roles.values()), ground=ground, together=file.together)
        show = replace(show, setting=herds.setting_of(file.obstacle, file.paved, self.blame))
        cues = [self.cue(show, *numbered) for numbered in sorted(enumerate(file.cue), key=lambda pair: pair[1].at)]
        films = [role.plays.seconds if role.plays else 20.0 * bool(role.breed) for role in show.roles]
        return replace(show, cues=tuple(cues), seconds=min(max([6.0, *films, *(cue.at + 6 for cue in cues)]), 120))

    def role(self, number: int, entry: ActorEntry) -> ActorSpec:
        with self.blame("actor", number, "name"):
            if entry.name in self.roles:
                raise GambolError(f"there are two called {entry.name!r}")
            if printable(entry.name) != entry.name:
                raise GambolError("should be one line of printable text")
        with self.blame("actor", number, "puppet"):
            path = None if entry.puppet is None else files.find("puppet", entry.puppet, SPECIES, self.document.path)
            puppet = None if path is None else self._load(path)
        if plays := casting.playback(self.document, number, entry, puppet):
            puppet = plays.capture.puppet
        elif puppet is None:
            raise self.document.fault(("actor", number), "'puppet' is missing")
        blame = partial(self.blame, "actor", number)
        breed = herds.breed_of(entry, puppet, path, self.document.path, blame)
        self.check_pace(("actor", number), entry, puppet)
        with self.blame("actor", number, "style"):
            style = None if breed else style_of(entry.style, self.document.path)
        with self.blame("actor", number, "colour"):
            colour = puppet.colour if entry.colour is None else colours.parse(entry.colour[0])
        gait = gait_named(puppet, entry.gait)
        speed = 0.0 if entry.speed is None and entry.gait is None else entry.speed
        role = ActorSpec(
            entry.name, puppet, colour, speed, gait, (entry.at[0], entry.at[1]), entry.heading, entry.rides
        )
        return replace(role, plays=plays, breed=breed, style=style, instincts=herds.instincts_of(entry, puppet, blame))

    def check_pace(self, place: tuple[str, int], entry: ActorEntry | CueEntry, puppet: Puppet) -> None:
        if isinstance(entry, CueEntry) and entry.style is not None:
            raise self.document.fault((*place, "style"), "a style lasts the whole show; give it to the [[actor]]")
        if entry.gait is not None:
            with self.blame(*place, "gait"):
                gaits.stride(puppet, None, entry.gait)
        if entry.speed is not None:
            with self.blame(*place, "speed"):
                if type(entry.speed) not in (int, float) or abs(entry.speed) > 1e6:
                    limits = f"from 0 to {top_speed(puppet):.3g} m/s for {puppet.name}"
                    raise GambolError(f"should be a number {limits}, not {entry.speed!r:.40}")
                gaits.stride(puppet, entry.speed, entry.gait)

    def seat_riders(self) -> None:
        riders = [
            (number, role, role.rides) for number, role in enumerate(self.roles.values()) if role.rides is not None
        ]
        for number, role, mount in riders:
            with self.blame("actor", number, "rides"):
                self.attach(role.name, mount)
        for number, role, mount in riders:
            with self.blame("actor", number, "rides"):
                if not self.roles[mount].puppet.seats:
                    raise GambolError(f"{mount} cannot be ridden: {self.roles[mount].puppet.name} has no seat")
                if not is_person(role.puppet):
                    raise GambolError(f"{role.name} cannot ride: that takes two arms and two legs like a human's")
            if role.speed or role.gait not in (None, "stand"):
                place = ("actor", number, "speed" if role.speed else "gait")
                raise self.document.fault(place, f"a rider goes as his mount does; give this to {mount}")

    def attach(self, name: str, mount: str) -> None:
        if self.known(mount).plays:
            raise casting.refusal(mount)
        if self.known(mount).breed:
            raise GambolError(f"{mount} is a herd, and carries nobody")
        chain = [name, mount]
        while chain[-1] != name and chain[-1] in self.mounts:
            chain.append(self.mounts[chain[-1]])
        if chain[-1] == name:
            raise GambolError(f"that would make a cycle: {' on '.join(chain)}")
        others = [other for other in self.riders_of(mount) if other != name]
        if others and is_person(self.roles[name].puppet):
            raise GambolError(f"{others[0]} already rides {mount}")
        self.mounts[name] = mount

    def riders_of(self, mount: str) -> list[str]:
        on = [name for name, under in self.mounts.items() if under == mount and self.roles[mount].puppet.seats]
        return [name for name in on if is_person(self.roles[name].puppet)]

    def known(self, name: str) -> ActorSpec:
        if name not in self.roles:
            raise GambolError(unknown("actor", name, self.roles))
        return self.roles[name]

    def cue(self, show: Show, number: int, entry: CueEntry) -> Cue:
        with self.blame("cue", number, "actor"):
            driven = self.known(entry.actor).name
            if self.roles[driven].plays and entry.model_fields_set - {"at", "every", "actor", "colour"}:
                raise casting.refusal(driven)
            herds.check_cue(self.roles[driven], entry)
        while driven in self.mounts:
            driven = self.mounts[driven]
        self.check_pace(("cue", number), entry, self.roles[driven].puppet)
        with self.blame("cue", number):
            if all(getattr(entry, key) is None for key in ("speed", "gait", "turn", "colour", "tone", "do", "to")):
                raise GambolError("it asks for nothing; give speed, gait, turn, colour, tone or do")
        with self.blame("cue", number, "colour"):
            coats = tuple(map(colours.parse, [entry.colour] if isinstance(entry.colour, str) else entry.colour or []))
            if len(coats) > 1 and entry.every is None:
                raise GambolError("a list of colours needs 'every', to take one each time")
        do = entry.do
        if entry.tone is not None:
            with self.blame("cue", number, "tone"):
                toned(self.roles[entry.actor].puppet, entry.tone)
        for key in ("strength", "direction"):
            if getattr(entry, key) is not None and do != "shove":
                raise self.document.fault(("cue", number, key), '''goes with do = "shove"''')
        with self.blame("cue", number, "do" if entry.to is None else "to"):
            if (do == "attach") != (entry.to is not None):
                raise GambolError("""do = "attach" and 'to', the actor to attach to, go together""")
            if entry.to is not None:
                self.attach(entry.actor, entry.to)
            elif do == "jump":
                jumper = self.mounts.get(entry.actor, entry.actor)
                jump.check(jumper, self.roles[jumper].puppet, show.ground)
            elif do in DEEDS:
                if do != "shove" or (entry.strength or 0) >= 1:
                    self.mounts.pop(entry.actor, None)
                    for rider in self.riders_of(entry.actor) if do != "detach" else []:
                        del self.mounts[rider]
            elif do is not None:
                do = str(self.document.path.parent / do.replace("\\", "/")) if do.lower().endswith(".toml") else do
                self.check_move(show, entry.actor, do)
        gait = gait_named(self.roles[driven].puppet, entry.gait)
        command = Command(entry.actor, entry.speed, gait, turn=entry.turn, do=do, to=entry.to)
        command = replace(command, strength=entry.strength, direction=entry.direction, tone=entry.tone)
        return Cue(entry.at, command, entry.every, coats)

    def check_move(self, show: Show, actor: str, name: str) -> None:
        try:
            move = show.move(name, self.roles[actor].puppet)
        except GambolError:
            if actor not in self.mounts:
                raise
            return self.check_move(show, self.mounts[actor], name)
        if actor in self.mounts and not move.is_gesture:
            raise GambolError(f"{actor} cannot do {move.name} while on {self.mounts[actor]}")
        if move.throw is not None:
            for rider in self.riders_of(actor):
                del self.mounts[rider]

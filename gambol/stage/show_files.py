"""From a show file to a `ShowSpec`. What can never be obeyed is refused here, before anything plays."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

import gaits
from gaits import terrain as grounds
from gaits.styles import files as style_files
from gambol.model import school
from gambol.model.body_plan import is_person
from gambol.model.commands import FROUDE, Command
from gambol.model.settings import CUE, OF_RIDERS, TABLE, fields_of
from gambol.model.show import DEEDS, ActorSpec, Cue, Played, ShowSpec
from gambol.model.side_by_side import MAX_LANES
from gambol.model.tone import toned
from gambol.stage import manner, models
from gambol.stage.actions import jump
from gambol.stage.lane_shows import lane_of, on_foot
from gambol.stage.orders import last_turn
from gambol.stage.pacing import PACE, pace, shared
from gambol.stage.steering import entries as herds
from gambol.stage.steering.entries import ActorEntry
from puppets import GambolError, Puppet, files
from puppets import move as moves
from puppets.errors import unknown
from puppets.files import Document, File, Number, Table
from puppets.loading.layers import SPECIES
from puppets.text import match, printable

SHOWS = Path(__file__).parents[1] / "shows"
MAX_ACTORS = 50
MAX_CUES = 2000
MAX_SECONDS = 86_400
ATTACH_AND_TO = """do = "attach" and 'to', the actor to attach to, go together"""
NEVER_MEET = "actors in different lanes never meet"
OF_FILES = {"map", "file_units", "file_up", "like", "height"}  # the keys of an actor that go with `plays`
OF_MODELS = {"like", "height"}  # or else with a model
WITH_FILES = {"name", "plays", "puppet", "colour", "at", "heading"}  # and the others that may
NAME_ACTORS = ("actor", "to", "rides", "fears", *herds.PURPOSES)  # the keys whose values are actors
AFTER_LAST_CUE = 6.0  # seconds that a film or an export goes on for
HERD_SECONDS = 20.0  # the least for a show with a herd

Entry = TypeVar("Entry", bound=Table)
T = TypeVar("T")


class GroundEntry(Table):
    """A slope, or a height map."""

    slope: Number | None = None
    image: str | None = None
    size: Number | None = None
    height: Number | None = None


class CueEntry(herds.keys_of(CUE)):  # type: ignore[misc]
    at: Annotated[Number, Field(ge=0, le=MAX_SECONDS)]
    every: Annotated[Number, Field(ge=0.1, le=MAX_SECONDS)] | None = None
    actor: str


class ShowFile(File):
    ground: str | GroundEntry = "flat"
    together: Annotated[bool, Field(strict=True)] = False
    lanes: Annotated[bool, Field(strict=True)] = False
    actor: Annotated[list[ActorEntry], Field(min_length=1, max_length=MAX_ACTORS)]
    cue: Annotated[list[CueEntry], Field(max_length=MAX_CUES)] = Field(default=[])
    obstacle: Annotated[list[herds.ObstacleEntry], Field(max_length=herds.MAX_OBSTACLES)] = Field(default=[])
    paved: Annotated[bool, Field(strict=True)] = False


def load_show(name: str | Path) -> ShowSpec:
    """A built-in show by name, or the one in a `.toml` file."""
    document = files.read(files.find("show", name, SHOWS))
    return ShowReader(document, document.check(ShowFile)).show()


def _respelt(entry: Entry, actors: list[str], deeds: list[str]) -> Entry:
    """With each mention of an actor, a deed or a built-in move spelt as its owner is. Unknown names stay."""

    def spelt(given: Any, names: list[str]) -> Any:
        return [spelt(each, names) for each in given] if isinstance(given, list) else match(given, names) or given

    known = {key: actors for key in NAME_ACTORS if key in entry.model_fields_set}
    known |= {"do": deeds} if "do" in entry.model_fields_set else {}
    return entry.model_copy(update={key: spelt(getattr(entry, key), names) for key, names in known.items()})


def _settings(entry: ActorEntry | CueEntry) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in TABLE if name in entry.model_fields_set}


def _only_plays(name: str) -> GambolError:
    return GambolError(f"{name} only plays its file, and can change nothing but its colour")


class ShowReader:
    """Who is on whom at a given time is known only to the stage, which says so if it cannot obey a cue."""

    def __init__(self, document: Document, file: ShowFile) -> None:
        self.names = [entry.name for entry in file.actor]
        self.names += [manner.RIDER] * (any(each.rider for each in file.actor) and not match(manner.RIDER, self.names))
        self.document, self.deeds = document, [*DEEDS, *moves.names()]
        self.file = file.model_copy(update={"actor": [_respelt(entry, self.names, self.deeds) for entry in file.actor]})
        self.roles: dict[str, ActorSpec] = {}
        self.mounts: dict[str, str] = {}  # who is surely on whom: neither has been told to do anything since
        self.carriers: dict[str, list[str]] = {}  # all that an actor has been put on so far, the lowest first
        self.lame: dict[str, str] = {}  # the leg that each has last been told is sore
        self._load = cache(models.load_puppet)
        self.blame = document.blame

    def show(self) -> ShowSpec:
        for number, entry in enumerate(self.file.actor):
            self.roles[entry.name] = self.role(number, entry)
        show, numbered = self.staged(), sorted(enumerate(self.file.cue), key=lambda pair: pair[1].at)
        show = replace(show, cues=tuple(self.cue(show, number, entry) for number, entry in numbered))
        lengths = [role.plays.seconds if role.plays else HERD_SECONDS * bool(role.breed) for role in show.roles]
        return replace(show, seconds=max(*lengths, last_turn(show) + AFTER_LAST_CUE))

    def staged(self) -> ShowSpec:
        """The show without its cues, once all the `roles` have been read."""
        file = self.file
        with self.blame("ground"):
            ground = self.ground(file.ground)
        herds.check_cast(self.roles, self.blame)
        self.add_riders()
        self.seat_riders()
        if file.lanes:
            self.check_lanes()
        show = ShowSpec(self.document.path.stem, tuple(self.roles.values()), ground=ground, together=file.together)
        return replace(show, setting=herds.setting_of(file.obstacle, file.paved, self.blame), lanes=file.lanes)

    def ground(self, entry: str | GroundEntry | grounds.Ground) -> grounds.Ground:
        match entry:
            case str() | grounds.Ground():
                return grounds.named(entry)
            case GroundEntry(slope=float(degrees), image=None, size=None, height=None):
                return grounds.Slope(degrees)
            case GroundEntry(slope=None, image=str(name), size=float(size), height=float(height)):
                from gaits import height_map

                return height_map.load(self.beside(name), size, height)
        raise GambolError("give 'slope' alone, in degrees; or 'image' with its 'size' and 'height' in metres")

    def role(self, number: int, entry: ActorEntry) -> ActorSpec:
        with self.blame("actor", number, "name"):
            if entry.name in self.roles:
                raise GambolError(f"there are two called {entry.name!r}")
            if printable(entry.name) != entry.name:
                raise GambolError("should be one line of printable text")
        with self.blame("actor", number, "like"):
            like = files.find("puppet", entry.like, SPECIES, self.document.path) if entry.like else None
        with self.blame("actor", number, "puppet"):
            named = entry.puppet if isinstance(entry.puppet, str) else None  # a program may give a `Puppet`
            path = None if named is None else files.find("puppet", named, SPECIES, self.document.path)
            hints = () if entry.plays else (entry.like if like and like.parent == SPECIES else like, entry.height)
            puppet: Any = entry.puppet if path is None else self._load(path, *hints)
        if plays := self.playback(number, entry, puppet, like):
            puppet = plays.capture.puppet
        elif puppet is None:
            raise self.document.fault(("actor", number), "'puppet' is missing")
        blame = partial(self.blame, "actor", number)
        breed = herds.breed_of(entry, puppet, self.document.path, blame)
        given: dict[str, Any] = {"speed": 0.0} | _settings(entry) | pace(puppet, _settings(entry), blame)
        with blame("style"):
            given["style"] = None if breed else self.style(entry.style)
        given |= {"colour": (entry.colour or [puppet.colour])[0], "plays": plays, "at": tuple(entry.at)}
        style, instincts = given["style"], herds.instincts_of(entry, puppet, blame)
        given |= manner.for_legs(entry.name, puppet, given, blame=blame)
        if style and (style.speed or style.gait) and not (entry.model_fields_set & {*PACE, "rides"}):
            given["speed"] = None  # it sets off at its style's own pace
        role = ActorSpec(entry.name, puppet, breed=breed, instincts=instincts, **fields_of(ActorSpec, given))
        with blame("circle"):
            manner.check_circle(role, role.speed, role.gait)
        return replace(role, **self.line(role, given, blame))

    def line(self, role: ActorSpec, given: dict[str, Any], blame: Callable[[str], Any]) -> dict[str, Any]:
        """Check a circle or a route. Returns the route as places, if there is one."""
        for key in filter(given.get, ("circle", "route")):
            with blame(key):
                manner.refuse_unsteerable(role, key)
                if others := [each for each in ("circle", "route", "turn") if each != key and given.get(each)]:
                    raise GambolError(f"does not go with {others[0]!r}: each says which way to go")
                if role.rides is not None:
                    raise GambolError(f"a rider goes as his mount does; give this to {role.rides}")
        with blame("route"):
            return (
                {"route": school.route(given["route"], herds.school_at(self.file.obstacle))} if "route" in given else {}
            )

    def add_riders(self) -> None:
        """Those that `rider = true` asks for. A mount's seat and diagonal go to whoever rides it."""
        for number, entry in enumerate(self.file.actor):
            role, given = self.roles[entry.name], _settings(entry)
            with self.blame("actor", number, "rider"):
                if entry.rider and not any(each.rides == role.name for each in self.roles.values()):
                    rider = manner.rider_for(role, self.roles)
                    self.roles[rider.name] = rider
            if (keys := given.keys() & OF_RIDERS) and not manner.may_ride(role, self.roles.values()):
                with self.blame("actor", number, min(keys)):
                    self.roles = {each.name: each for each in manner.seated(self.roles.values(), role.name, given)}

    def playback(self, number: int, entry: ActorEntry, puppet: Puppet | None, like: Path | None) -> Played | None:
        """The BVH file that an actor plays, if any."""
        given = entry.model_fields_set - (OF_MODELS if puppet and puppet.model else set())
        for key in sorted(given & OF_FILES if entry.plays is None else given - OF_FILES - WITH_FILES):
            why = "does not go with 'plays': a file plays as it was captured"
            needs = "goes with 'plays', a BVH file" + ", or with a model as the puppet" * (key in OF_MODELS)
            raise self.document.fault(("actor", number, key), why if entry.plays else needs)
        if entry.plays is None:
            return None
        from gambol.capture.opening import Capture, Hints
        from gambol.capture.playing import Playback

        with self.blame("actor", number, "plays"):
            if self.ground(self.file.ground) != grounds.FLAT:
                raise GambolError("captured motion plays on flat ground only")
            mapped = self.beside(entry.map) if entry.map else None
            hints = Hints(entry.file_units, entry.file_up, mapped, like, entry.height)
            capture = Capture(self.beside(entry.plays), puppet, hints)
            return Playback(capture, entry.name, (entry.at[0], entry.at[1]), entry.heading or 0)

    def beside(self, name: str) -> Path:
        """The file that the show names."""
        return self.document.path.parent / name.replace("\\", "/")

    def style(self, name: object) -> gaits.Style | None:
        if isinstance(name, gaits.Style):
            return manner.style_of(name)
        if name is None or match(str(name), [style_files.NATURAL]):
            return None
        if not isinstance(name, str):
            raise GambolError(f"should be a style's name or file, not {name!r:.40}")
        return gaits.styles.load(style_files.find(name, self.document.path))

    def seat_riders(self) -> None:
        riders = [
            (number, role, role.rides) for number, role in enumerate(self.roles.values()) if role.rides is not None
        ]
        for number, role, mount in riders:
            with self.blame("actor", number, "rides"):
                self.attach(role.name, mount)
        for number, role, mount in riders:
            with self.blame("actor", number, "rides"):
                if not self.known(mount).puppet.seats:
                    raise GambolError(f"{mount} cannot be ridden: {self.known(mount).puppet.name} has no seat")
                if not is_person(role.puppet):
                    raise GambolError(f"{role.name} cannot ride: that takes two arms and two legs like a human's")
            if role.speed or role.gait not in (None, "stand"):
                place = ("actor", number, "speed" if role.speed else "gait")
                raise self.document.fault(place, f"a rider goes as his mount does; give this to {mount}")

    def check_lanes(self) -> None:
        if (count := sum(role.rides is None for role in self.roles.values())) > MAX_LANES:
            raise self.document.fault(("lanes",), f"that makes {count} lanes, and the limit is {MAX_LANES}")
        for number, role in enumerate(self.roles.values()):
            for key in (*herds.PURPOSES, "fears"):
                if getattr(role.instincts, key, None):
                    raise self.document.fault(("actor", number, key), f"does not go with 'lanes': {NEVER_MEET}")

    def attach(self, name: str, mount: str) -> None:
        if self.known(mount).plays:
            raise _only_plays(mount)
        if self.known(mount).breed:
            raise GambolError(f"{mount} is a herd; name one of its members, such as {mount}_1")
        chain = [name, mount]
        while chain[-1] != name and chain[-1] in self.mounts:
            chain.append(self.mounts[chain[-1]])
        if chain[-1] == name:
            raise GambolError(f"that would make a cycle: {' on '.join(chain)}")
        on = [other for other, under in self.mounts.items() if under == mount and other != name]
        riders = [other for other in on if is_person(self.known(other).puppet)]
        if riders and is_person(self.known(name).puppet) and self.known(mount).puppet.seats:
            raise GambolError(f"{riders[0]} already rides {mount}")
        self.mounts[name] = mount
        self.carriers[name] = [*reversed(chain[1:]), *self.carriers.get(name, [])]

    def known(self, name: str) -> ActorSpec:
        """An actor, a herd, or a herd's member such as `horses_3`."""
        if name in self.roles:
            return self.roles[name]
        herd, _, number = name.rpartition("_")
        if herd in self.roles and (breed := self.roles[herd].breed):
            if not (re.fullmatch("[1-9][0-9]{0,5}", number) and int(number) <= breed.count):
                raise GambolError(f"the members of {herd} are {herd}_1 to {herd}_{breed.count}, not {name[:60]!r}")
            return replace(self.roles[herd], name=name, breed=None)
        raise GambolError(unknown("actor", name, self.roles))

    def cue(self, show: ShowSpec, number: int, entry: CueEntry) -> Cue:
        entry = _respelt(entry, self.names, self.deeds)
        blame, given, name = partial(self.blame, "cue", number), _settings(entry), entry.actor
        with blame("actor"):
            if self.known(name).plays and given.keys() - {"colour"}:
                raise _only_plays(name)
            herds.check_cue(self.known(name), entry)
        coats = given.get("colour", ())
        shoves = [(key, 'goes with do = "shove"') for key in ("strength", "direction") if key in given]
        faults = [
            (not given, "actor", "it asks for nothing; give speed, gait, turn, colour, tone or do"),
            (len(coats) > 1 and not entry.every, "colour", "a list of colours needs 'every', to take one each time"),
            ("froude" in given and name in self.carriers, "froude", f"{name} rides at times, so give it a speed"),
            *((entry.do != "shove", key, fault) for key, fault in shoves),
            ((entry.do == "attach") != ("to" in given), "to" if entry.to else "do", ATTACH_AND_TO),
        ]
        for _, key, fault in filter(itemgetter(0), faults):
            raise self.document.fault(("cue", number, key), fault)
        given |= self.cued_pace(name, given, blame) | {"colour": None}
        given |= self.cued_manner(name, given, blame)
        if entry.tone is not None:
            with blame("tone"):
                toned(self.known(name).puppet, entry.tone)
        with blame("do" if entry.to is None else "to"):
            if entry.to is not None:
                self.attach(name, entry.to)
                if show.lanes and lane_of(name, show.roles) != lane_of(entry.to, show.roles):
                    raise GambolError(f"{NEVER_MEET}; to share a lane, {name} must start on {entry.to}, with 'rides'")
            elif entry.do is not None:
                given["do"] = self.action(show, name, entry.do)
        return Cue(entry.at, Command(name, **fields_of(Command, given)), entry.every, coats)

    def cued_manner(self, name: str, given: dict[str, Any], blame: Callable[[str], Any]) -> dict[str, Any]:
        """Check how a cue has the actor `name` go. Returns the fields of its command that need more than parsing."""

        def check(role: ActorSpec) -> dict[str, Any]:
            own = manner.for_legs(role.name, role.puppet, given, self.lame.get(role.name, role.lame), blame)
            if given.get("speed") is not None or given.get("gait") is not None:
                with blame("circle"):
                    manner.check_circle(
                        replace(role, circle=own.get("circle", 0)), given.get("speed"), given.get("gait")
                    )
            self.lame[role.name] = own.get("lame", self.lame.get(role.name, role.lame))
            return self.line(replace(role, rides=None), given, blame)

        found, role, roles = self.suiting_one(name, check), self.known(name), self.roles.values()
        is_ridden = role.puppet.seats and any(manner.may_ride(each, roles) for each in roles)
        for key in sorted(given.keys() & OF_RIDERS):
            with blame(key):
                if not (is_ridden or manner.may_ride(role, roles)):
                    raise GambolError(f"a {key} is a rider's, and {name} neither rides nor is ridden")
        with blame("style"):
            return found | ({"style": self.style(given["style"]) or style_files.NATURAL} if "style" in given else {})

    def cued_pace(self, name: str, given: dict[str, Any], blame: Callable[[str], Any]) -> dict[str, Any]:
        """The fields of a cue's command that set a pace. With lanes it goes to all on foot, and need suit only one."""
        roles = on_foot(self.roles.values())
        names, asked = [role.name for role in roles], [key for key in PACE if key in given]
        if not (self.file.lanes and name in names and asked):
            return self.suiting_one(name, lambda role: pace(role.puppet, given, blame))
        with blame(asked[0]):
            shared([role.puppet for role in roles], given)
        if "froude" in given:
            return {"speed": gaits.speed_at_froude(self.roles[name].puppet, given["froude"]), "match": FROUDE}
        return {}

    def action(self, show: ShowSpec, name: str, do: str) -> str:
        """Check what a cue has the actor `name` do. Returns it, with a move's file found from the show's folder."""
        if do.lower().endswith(".toml"):
            do = str(self.beside(do))
        puppets = [self.known(each).puppet for each in [*self.carriers.get(name, []), name]]
        if do not in self.deeds and any(match(do, gaits.ranges(each)) for each in puppets):
            raise GambolError(f'{do} is a gait, so ask for it with gait = "{do}"')
        if do == "jump":
            self.suiting_one(name, lambda role: jump.check(role.name, role.puppet, show.ground))
        elif do not in DEEDS:
            move = self.suiting_one(name, lambda role: show.move(do, role.puppet))
            if name in self.mounts and move.puppet is self.known(name).puppet and not move.is_gesture:
                raise GambolError(f"{name} cannot do {move.name} while on {self.mounts[name]}")
        involved = {name, self.mounts.get(name)}  # any of these may be unseated
        self.mounts = {rider: mount for rider, mount in self.mounts.items() if not involved & {rider, mount}}
        return do

    def suiting_one(self, name: str, check: Callable[[ActorSpec], T]) -> T:
        """An order to a rider may be meant for his mount, so it need only pass `check` for one of them."""
        faults = []
        for each in [*self.carriers.get(name, []), name]:
            try:
                return check(self.known(each))
            except GambolError as fault:
                faults.append(fault)
        raise faults[0]

"""A show that a program builds a call at a time. Each call is checked by the show file's own schema and reader."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from gaits import terrain
from gambol.model.herd_spec import Instincts
from gambol.model.show import ActorSpec, Cue, ShowSpec
from gambol.stage.show_files import MAX_ACTORS, MAX_CUES, CueEntry, ShowFile, ShowReader
from gambol.stage.steering.entries import MAX_OBSTACLES, PURPOSES, ActorEntry, ObstacleEntry
from puppets import GambolError, Puppet, files, watching
from puppets.files import Document, Place, Table

LIMITS = {"actor": MAX_ACTORS, "cue": MAX_CUES, "obstacle": MAX_OBSTACLES}
CALLS = {"actor": "show.add", "cue": "show.cue", "obstacle": "show.obstacle"}  # that stand for a file's tables
OF_FILES = {"[[cue]]": "cue", "[[actor]]": "actor, in show.add", "rider = true": "rider=True", "a table": "a dict"}

Entry = TypeVar("Entry", bound=Table)


class TopKeys(ShowFile):
    """A show file with none of its tables yet."""

    actor: list[ActorEntry] = []  # noqa: RUF012 (pydantic copies it)


@dataclass(frozen=True)
class Calls(Document):
    """Keywords in place of a file. A fault names the call: `text`, or for a table, its label in `data`."""

    def fault(self, place: Place, cause: str) -> GambolError:
        call, keys = self.text, list(place)
        if len(keys) > 1 and keys[0] in CALLS:
            call, keys = call or self.data[str(keys[0])][keys[1]], keys[2:]
        for theirs, ours in OF_FILES.items():
            cause = cause.replace(theirs, ours)
        words = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in keys)
        return GambolError(f"{call or 'Show'}{words}: {cause}".replace("\n", " "))


def entry_of(model: type[Entry], call: str, keys: Mapping[str, Any]) -> Entry:
    """The keywords of `call`, checked as that table of a show file."""
    return Calls(Path(), call, files.from_keys(call, keys).data).check(model)


class Draft:
    """A call that is refused changes nothing."""

    def __init__(self, keys: Mapping[str, Any]) -> None:
        for table in keys.keys() & CALLS.keys():
            raise GambolError(f"Show, {table}: give each with {CALLS[table]}(...)")
        ground: Any = keys.get("ground")
        is_object = not isinstance(ground, str | Mapping | None)
        self.file: ShowFile = entry_of(TopKeys, "Show", {**keys, "ground": None} if is_object else keys)
        self._calls = Calls(Path.cwd() / "show", "", {table: [] for table in CALLS})
        self._roles: dict[str, ActorSpec] = {}  # each as it was read by itself
        self.reader = ShowReader(self._calls, self.file)  # it knows of every call so far
        with self._calls.blame("ground"), watching.noting() as self._ground_files:
            given = terrain.named(ground) if is_object else self.file.ground
            self.file = self.file.model_copy(update={"ground": self.reader.ground(given)})
        self._carried: dict[str, list[str]] = {}  # all that each has been on, or been ordered onto, as it played
        self._latest = 0.0  # seconds, of the cues so far
        self._restage(self.file, {})

    def show(self) -> ShowSpec:
        """All of it, read afresh as a file would be."""
        if not self.file.actor:
            raise GambolError('the show has no actors; give it one, as with show.add("horse")')
        for path in self._ground_files:
            watching.note(path)  # read once, but an input of every performance
        return ShowReader(self._calls, self.file).show()

    def add(self, call: str, puppet: Puppet | None, keys: Mapping[str, Any]) -> None:
        """`puppet` is for one that has no name or file to go among the `keys`."""
        entry = entry_of(ActorEntry, call, keys)
        file = self._with("actor", call, entry.model_copy(update={"puppet": puppet}) if puppet else entry)
        reader = ShowReader(self._calls, file)
        reader.roles = dict(self._roles)
        role = reader.role(len(self._roles), reader.file.actor[-1])
        self._restage(file, {**self._roles, role.name: role})

    def obstacle(self, call: str, keys: Mapping[str, Any]) -> None:
        self._restage(self._with("obstacle", call, entry_of(ObstacleEntry, call, keys)), self._roles)

    def cue(self, call: str, keys: Mapping[str, Any]) -> None:
        entry = entry_of(CueEntry, call, keys)
        file, reader = self._with("cue", call, entry), self._copied(self._calls)
        if entry.at < self._latest:
            reader.mounts = {}  # who is on whom is known only as of the latest cue
        reader.cue(self.staged, len(self.file.cue), entry)
        self.file, self.reader, self._latest = file, reader, max(self._latest, entry.at)

    def order(self, call: str, keys: Mapping[str, Any], carriers: list[str], lame: str | None) -> Cue:
        """A cue for now, to an actor that is on these `carriers`. Whatever else may stand in its way is the stage's."""
        entry, reader = entry_of(CueEntry, call, keys), self._copied(replace(self._calls, text=call, data={}))
        reader.mounts = {}
        if lame:
            reader.lame[carriers[0] if carriers else entry.actor] = lame
        if known := [*carriers, *self._carried.get(entry.actor, []), *reader.carriers.get(entry.actor, [])]:
            reader.carriers[entry.actor] = known
        cue = reader.cue(self.staged, 0, entry)
        self._carried[entry.actor] = list(dict.fromkeys(reader.carriers.get(entry.actor, [])))
        return cue

    def _with(self, table: str, call: str, entry: Table) -> ShowFile:
        entries = getattr(self.file, table)
        if len(entries) == LIMITS[table]:
            raise GambolError(f"{call}: a show has at most {len(entries):,} {table}s")
        self._calls.data[table][len(entries) :] = [call]
        return self.file.model_copy(update={table: [*entries, entry]})

    def _copied(self, calls: Calls) -> ShowReader:
        """A reader that can be thrown away if it finds a fault."""
        reader = copy(self.reader)
        reader.document, reader.blame = calls, calls.blame
        reader.mounts, reader.carriers, reader.lame = dict(reader.mounts), dict(reader.carriers), dict(reader.lame)
        return reader

    def _restage(self, file: Any, roles: dict[str, ActorSpec]) -> None:
        """Check the cast as a whole. One may follow or fear an actor that is still to be added."""
        reader, before = ShowReader(self._calls, file), self.reader
        reader.roles = {name: replace(role, instincts=_among(role.instincts, roles)) for name, role in roles.items()}
        self.staged = reader.staged()
        reader.mounts = {name: on for name, on in reader.mounts.items() if name not in before.roles} | before.mounts
        reader.carriers |= before.carriers
        reader.lame = before.lame
        self.file, self._roles, self.reader = file, roles, reader


def _among(instincts: Instincts, names: Mapping[str, object]) -> Instincts:
    """Without those that concern anyone else."""
    absent: dict[str, Any] = {key: None for key in PURPOSES if getattr(instincts, key) not in names}
    return replace(instincts, fears=tuple(name for name in instincts.fears if name in names), **absent)

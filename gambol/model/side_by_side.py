"""Several sources played as one, each in a lane of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING

from gambol.model.commands import SPEED
from gambol.model.motion_source import Unsteered
from gambol.model.snapshot import Footfall, Lane, Snapshot, Source

if TYPE_CHECKING:
    from gambol.model.herd_state import Looks

MAX_LANES = 8


@dataclass(frozen=True, eq=False)
class Entrant:
    """What plays in one lane."""

    name: str
    source: Source
    note: str = ""


class SideBySide(Unsteered):
    """Joins its entrants' snapshots, and takes no orders.

    An actor that is alone in its lane takes the lane's name. Others keep theirs, after "lane/" if another has the same.
    """

    def __init__(self, title: str, entrants: Sequence[Entrant]) -> None:
        self.title, self.entrants, self.match = title, tuple(entrants), SPEED
        self.seconds = max(each.source.seconds for each in entrants)
        self.names = _unique_names({each.name: each.source.at(0.0) for each in entrants})

    def restart(self) -> None:
        for each in self.entrants:
            each.source.restart()

    def note(self, lane: int, part: Snapshot) -> str:
        return self.entrants[lane].note

    def at(self, time: float) -> Snapshot:
        parts = [_renamed(each.source.at(time), names) for each, names in zip(self.entrants, self.names, strict=True)]
        lanes = tuple(
            Lane(each.name, _actors(part), self.note(number, part), part.ground, part.setting, part.guides)
            for number, (each, part) in enumerate(zip(self.entrants, parts, strict=True))
        )
        return Snapshot(
            time,
            tuple(figure for part in parts for figure in part.figures),
            parts[0].ground,
            tuple(sorted((footfall for part in parts for footfall in part.footfalls), key=attrgetter("time"))),
            tuple(herd for part in parts for herd in part.herds),
            parts[0].setting,
            notice=next((part.notice for part in parts if part.notice), ""),
            lanes=lanes,
            match=self.match,
            caption=" · ".join(dict.fromkeys(part.caption for part in parts if part.caption)),
            keys=tuple(key for part in parts for key in part.keys),
            is_over=any(part.is_over for part in parts),
        )

    def find(self, actor: str) -> tuple[int, str]:
        """The lane of an actor or herd of this source, and its name in that lane's own source."""
        from puppets.checks import choose

        known = {new: (lane, old) for lane, names in enumerate(self.names) for old, new in names.items()}
        return known[choose("actor", actor, known)]


def _actors(part: Snapshot) -> tuple[str, ...]:
    return tuple(each.name for group in (part.figures, part.herds) for each in group)


def _unique_names(firsts: Mapping[str, Snapshot]) -> list[dict[str, str]]:
    """For each lane, by its name and first snapshot: the new name of each actor, herd and member."""
    owns = {lane: [*first.names, *(herd.name for herd in first.herds)] for lane, first in firsts.items()}
    taken = Counter(name for lane, own in owns.items() for name in ([lane] if len(own) == 1 else own))
    found = []
    for lane, own in owns.items():
        prefix = f"{lane}/" * any(taken[name] > 1 for name in own)
        found.append({name: lane if len(own) == 1 else prefix + name for name in own})
    return found


def _renamed(part: Snapshot, names: Mapping[str, str]) -> Snapshot:
    if all(names[name] == name for name in _actors(part)):
        return part
    figures = (
        replace(
            each,
            name=names[each.name],
            rides=each.rides and names[each.rides],
            climbs=each.climbs and names[each.climbs],
        )
        for each in part.figures
    )
    herds = (replace(each, name=names[each.name], looks=_looks(each.looks, names[each.name])) for each in part.herds)
    footfalls = (_footfall(each, names[each.actor]) for each in part.footfalls)
    return replace(part, figures=tuple(figures), herds=tuple(herds), footfalls=tuple(footfalls))


# Screens know a footfall or a herd's looks again by identity, so each is renamed only once.


@lru_cache(maxsize=4096)
def _footfall(footfall: Footfall, actor: str) -> Footfall:
    return replace(footfall, actor=actor)


@lru_cache(maxsize=256)
def _looks(looks: Looks, herd: str) -> Looks:
    return replace(looks, names=tuple(f"{herd}_{name.rpartition('_')[2]}" for name in looks.names))

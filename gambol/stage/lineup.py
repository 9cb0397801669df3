"""Who goes in which lane, under what name, and at what pace to begin with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from gaits.terrain import FLAT
from gambol.model.obstacles import BARE
from gambol.model.settings import SHOW, Settings
from gambol.model.show import ActorSpec, ShowSpec
from gambol.model.side_by_side import MAX_LANES
from gambol.stage import lane_shows
from gambol.stage.pacing import PACE
from gambol.stage.subject import Subject
from puppets import GambolError


def of_subjects(subjects: Sequence[Subject], suffixes: Sequence[Sequence[str]], flags: Settings) -> Subject:
    """Several WHATs, with the parts of each one's suffix, as one. A show of lanes brings all of its own."""
    pairs = [
        (replace(lane, own=subject.own), parts)
        for subject, parts in zip(subjects, suffixes, strict=True)
        for lane in subject.lanes or [subject]
    ]
    if len(pairs) > MAX_LANES:
        raise GambolError(f"that makes {len(pairs)} lanes, and the limit is {MAX_LANES}")
    lanes = tuple(replace(lane, label=label) for (lane, _), label in zip(pairs, _labels(pairs), strict=True))
    whole = Subject(", ".join(lane.label for lane in lanes), flags, lanes=lanes)
    return whole.paced(as_flags=True, **{key: flags.get(key) for key in PACE})


def of_show(show: ShowSpec) -> tuple[Subject, ...]:
    """The lanes of a show that asks for them. One that is only a puppet walking straight has a steady stride too."""
    lanes = []
    for part in lane_shows.split(show):
        role = part.roles[0]
        lane = Subject(role.name, {}, SHOW, show=part, label=role.name, note=role.note)
        steady = {key: value for key in ("speed", "gait", "style", "life") if (value := getattr(role, key)) is not None}
        plain = replace(ActorSpec(role.name, role.puppet, role.colour, None, at=role.at, note=role.note), **steady)
        if part.roles == (plain,) and not part.cues and part.ground == FLAT and part.setting == BARE:
            puppet = role.puppet if role.colour == role.puppet.colour else replace(role.puppet, colour=role.colour)
            lane = replace(lane, settings=steady, puppet=puppet)
        lanes.append(lane)
    return tuple(lanes)


def _labels(lanes: Sequence[tuple[Subject, Sequence[str]]]) -> list[str]:
    """A lane is named after its WHAT. Namesakes add what tells them apart: a file, parts of a suffix, or a number."""
    labels: list[str] = []
    for lane, parts in lanes:
        alike = [(other, its) for other, its in lanes if other.label == lane.label]
        is_other_file = any(other.name != lane.name for other, _ in alike) and lane.typed.startswith(lane.name)
        differing = [part for part in parts if not all(part in its for _, its in alike)]
        others = {Path(other.name).name for other, _ in alike if other.name != lane.name}
        file = lane.name if Path(lane.name).name in others else Path(lane.name).name
        label = (file if is_other_file else lane.label) + f":{','.join(differing)}" * bool(differing)
        numbered = (f"{label} {number}" if number > 1 else label for number in count(1))
        labels.append(next(each for each in numbered if each not in labels))
    return labels

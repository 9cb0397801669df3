"""The one table of an actor's settings. Nothing heavy is imported, as `--help` reads it.

A row becomes a flag, a Python keyword, and a key of `[[actor]]` or `[[cue]]`, as far as its `where` allows. Its value
goes to the field of the same name in `ActorSpec` or `Command`. A new setting is a row, that field, and its code.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from gambol import quantities
from gambol.quantities import between, whole

# Where a setting may be given: in these tables of a show file, and as a flag or keyword with these kinds of WHAT.
ACTOR, CUE = "[[actor]]", "[[cue]]"
# A rigged model is of two kinds at once: MODEL, and also PUPPET, or CLIP while it plays one of its own.
PUPPET, SHOW, MOVE, BVH, SKETCH, CLIP, MODEL = KINDS = ("puppet", "show", "move", "BVH file", "sketch", "clip", "model")
STAGED = (PUPPET, SHOW, MOVE)

MAX_COUNT = 10_000  # members, over all the herds of a show
MAX_TURN = 3600  # degrees in one order
MAX_STRENGTH = 5  # of a shove
MAX_AGILITY = 8
MAX_COLOURS = 100
MAX_CIRCLE = 10_000  # metres across

AUTO, SOUND = "auto", "sound"  # as a lead or a seat, whichever suits; as the lame leg, none
LEADS, SEATS, DIAGONALS = (AUTO, "left", "right"), (AUTO, "rising", "sitting", "light"), ("outside", "inside")
GRADES, USUAL_GRADE = (1, 2, 3, 4), 2
OF_RIDERS = ("seat", "diagonal")  # given to a mount, these go to its rider
SYNONYMS = {"none": AUTO, "off": AUTO, "posting": "rising", "two_point": "light", "forward": "light", "half": "light"}

Settings = Mapping[str, Any]  # by name, parsed; only those that were given


@dataclass(frozen=True)
class ActorSetting:
    name: str
    parse: Callable[[Any], Any]  # from a flag's text, or a file's or program's value; ValueError says what is wrong
    metavar: str
    help: str
    where: tuple[str, ...]
    choices: tuple[Any, ...] = ()  # all its values, if they are few and the same for every puppet

    @property
    def is_switch(self) -> bool:
        """Its flag takes no value."""
        return not self.metavar

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


def _name(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("should be a name in quotes")
    return os.fspath(value)


def _colours(value: object) -> tuple[Any, ...]:
    from puppets import colours

    names = value if isinstance(value, list) else [value]
    if not 1 <= len(names) <= MAX_COLOURS:
        raise ValueError(f"should be a colour, or a list of up to {MAX_COLOURS}")
    return tuple(colours.parse(_name(name)) for name in names)


def _file_units(value: object) -> str:
    """A unit's name as it is, or a number of metres with a decimal point."""
    metres = quantities.number(str(value))
    return str(value) if math.isnan(metres) else f"{metres:.15g}"


def _one_of(known: tuple[str, ...]) -> Callable[[object], str]:
    def parse(value: object) -> str:
        from puppets.text import match

        word = _name(value)
        found = match(word, known) or SYNONYMS.get(match(word, SYNONYMS) or "")
        if found not in known:
            raise ValueError(f"should be {', '.join(known[:-1])} or {known[-1]}")
        return found

    return parse


def _yes_or_no(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError("should be true or false")
    return word in ("true", "yes", "on", "1")


def _circle(value: object) -> float:
    """Metres across, negative to the right, and 0 for none. As text it may be `20m`, `20 m right` or `off`."""
    side = 1
    if isinstance(value, str):
        text = value.strip().lower()
        if text in ("off", "none"):
            return 0.0
        if words := re.fullmatch(r"([^-+\N{MINUS SIGN}]*?)[\s_]*(left|right)", text):
            text, side = words[1], -1 if words[2] == "right" else 1
        value = re.sub(r"\s*(m|metres?|meters?)$", "", text)
        quantities.number(value)  # says so if it is ambiguous
    try:
        return side * between(-MAX_CIRCLE, MAX_CIRCLE)(value) + 0.0
    except ValueError:
        raise ValueError(f"should be the metres across, to {MAX_CIRCLE}: 20 to the left, or -20 to the right") from None


def _leg(value: object) -> str:
    """Only the puppet knows its legs' names."""
    return SOUND if value is False or _name(value).strip().lower() in (SOUND, "none", "off", "no") else _name(value)


def _grade(value: object) -> int:
    return whole(GRADES[0], GRADES[-1])(int(value) if isinstance(value, float) and value.is_integer() else value)


def _later(value: object) -> object:
    """For what can be checked only against the actor's puppet, or the folder of its show."""
    return value


_degrees = between(-MAX_TURN, MAX_TURN)
_OWN = (*STAGED, ACTOR)
_PACE = (*_OWN, CUE)
_ROWS: tuple[tuple[Any, ...], ...] = (
    ("speed", quantities.typed_speed, "SPEED", "in m/s, or as 12km/h or 8mph; alone, it picks the gait", _PACE),
    ("froude", between(0, 1000), "N", "the speed as a Froude number, v^2/gh", _PACE),
    ("gait", _name, "NAME", "walk, trot, canter, ...; alone, at its usual speed", _PACE),
    ("style", _later, "NAME_OR_FILE", "a way of walking: sneak, strut, ..., or a .toml file", _PACE),
    ("lead", _one_of(LEADS), "left|right", "of a canter, held through turns; default: the inside one", _PACE, LEADS),
    ("circle", _circle, "METRES", "go round a circle so far across; negative to the right", _PACE),
    ("lame", _leg, "LEG", "the sore leg: left_fore, RH, left, ...", _PACE),
    ("grade", _grade, "N", "how lame, from 1 (barely visible) to 4; default: 2", _PACE, GRADES),
    ("rider", _yes_or_no, "", "seat a human, the actor 'rider', on it", (*STAGED, ACTOR), (False, True)),
    ("seat", _one_of(SEATS), "SEAT", "the rider's: rising, sitting or light; default: by gait", _PACE, SEATS),
    ("diagonal", _one_of(DIAGONALS), "outside|inside", "the foreleg with which he rises", _PACE, DIAGONALS),
    ("route", _later, "LETTERS", "the letters of a school, or the places, to go by", (ACTOR, CUE)),
    ("life", between(0, 1), "N", "how much strides vary and a standing animal fidgets, to 1", _OWN),
    ("agility", between(1, MAX_AGILITY), "N", "how quick to start, stop and turn: 1 as in life, 5 for games", _OWN),
    ("colour", _colours, "COLOUR", "of the coat: a name, or #rrggbb", (*STAGED, ACTOR, CUE)),
    ("heading", _degrees, "DEGREES", "the way that it faces at first, to the left of +Z", (PUPPET, MOVE, ACTOR)),
    ("count", whole(1, MAX_COUNT), "N", f"how many in a herd, to {MAX_COUNT}", (PUPPET, SHOW, ACTOR)),
    ("on", _name, "PUPPET", "the puppet that plays a move, a style or a BVH file", (MOVE, BVH, SKETCH)),
    ("map", _name, "FILE", "a .toml file that matches a BVH file's joints to that puppet's", (BVH, ACTOR)),
    ("file_units", _file_units, "UNIT", "a BVH file's: m, cm, mm, in, ft, cmu, or so many metres", (BVH, ACTOR)),
    ("file_up", _name, "AXIS", "a BVH file's up axis: y, z or x; both default to a guess", (BVH, ACTOR)),
    ("like", _name, "PUPPET", "whose build a model or BVH file has; default: by its shape", (BVH, MODEL, ACTOR)),
    ("height", between(0.01, 100), "METRES", "a model's or BVH file's real height, as it stands", (BVH, MODEL, ACTOR)),
    ("clip", _name, "NAME", "play that one of a model's own clips, in place of a gait", (MODEL,)),
    ("plays", _name, "FILE", "a BVH file that it plays, in place of walking", (ACTOR,)),
    ("rides", _name, "ACTOR", "the actor in whose saddle it starts", (ACTOR,)),
    ("turn", _degrees, "DEGREES", "to the left: on a curve, or stepped on the spot", (CUE,)),
    ("do", _name, "NAME_OR_FILE", "a move, or jump, attach, detach, fall or shove", (CUE,)),
    ("to", _name, "ACTOR", "the actor to attach to", (CUE,)),
    ("strength", between(0, MAX_STRENGTH), "N", "of a shove; 1 or more fells", (CUE,)),
    ("direction", _degrees, "DEGREES", "in which a shove sends it, to the left of its heading", (CUE,)),
    ("tone", _later, "N", "of its muscles in a fall, from 0 (limp) to 1 (braced)", (CUE,)),
)
TABLE = {row[0]: ActorSetting(*row) for row in _ROWS}


def given_with(*places: str) -> list[ActorSetting]:
    """The rows that may be given in any of `places`."""
    return [row for row in TABLE.values() if set(places) & set(row.where)]


def from_keywords(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Flags or Python keywords, parsed. Those that are None were not given."""
    from puppets.errors import GambolError, unknown

    rows, parsed = {row.name: row for row in given_with(*KINDS)}, {}
    for name, value in keywords.items():
        if name not in rows:
            raise GambolError(unknown("setting", name, rows))
        try:
            if value is not None:
                parsed[name] = rows[name].parse(value)
        except ValueError as error:
            raise GambolError(f"{name}: {quantities.reason(error, value)}") from None
    return parsed


def fields_of(cls: type, settings: Settings) -> dict[str, Any]:
    """Those of `settings` for which the dataclass `cls` has a field."""
    return {field.name: settings[field.name] for field in fields(cls) if field.name in settings}

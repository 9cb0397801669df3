"""Style files, read and written. A file holds only the controls that are not at rest."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gaits.styles.controls import CHANNELS, CONTROLS, PARTS
from gaits.styles.mixing import legs_spoken_of, mixed
from gaits.styles.style import BOTH, LARGEST, LEGS, PACE, SCOPES, SIDES, Style, Values, fault_in, is_scope, pace_fault
from puppets import checks, files, text
from puppets.errors import GambolError, unknown
from puppets.files import Document

SHIPPED = Path(__file__).parent / "shipped"
NATURAL = "natural"
MAX_FILES = 64  # that one style may be blended from, at any depth
IN = "in"  # the table of what is said for one gait alone, as in [in.trot]
HEAD = ("format", "about", "puppet", "stretch", "blend", *PACE, IN)
CHANNEL_NAMES = tuple(channel.name for channel in CHANNELS)
NAMES = tuple(dict.fromkeys(key.partition(".")[0] for key in CONTROLS))
# These tell a style file from any other.
KEYS = ("about", "stretch", "blend", "speed_scale", IN, *NAMES, *SIDES[1:], *LEGS)
KEYS += tuple(f"{side}_{number}" for side in ("left", "right", "pair") for number in "1234")

StyleLike = Style | str | Path
Place = tuple[str, ...]


def names() -> list[str]:
    """The styles that come with Gambol."""
    return files.built_in(SHIPPED)


def load(style: StyleLike) -> Style:
    """A shipped style by name, or the one in a `.toml` file."""
    if isinstance(style, Style):
        return style
    if not isinstance(style, str | Path):
        raise GambolError(f"a style should be a name, a path or a Style, not {style!r:.40}")
    return Style() if text.match(str(style), [NATURAL]) else _read(files.read(find(style)), (), [])


def blend(weights: Mapping[Any, float]) -> Style:
    """Styles added together, each times its weight: `{"sneak": 0.5, "limp": 1}` is half a sneak with a whole limp."""
    if not isinstance(weights, Mapping):
        raise checks.refusal("a blend", 'a dict such as {"sneak": 0.5, "limp": 1}', weights)
    for weight in weights.values():
        if cause := _weight_fault(weight):
            raise GambolError(cause)
    parts = [(load(style), weight) for style, weight in weights.items()]
    return mixed(parts, "-".join(style.name for style, _ in parts) or NATURAL)


def find(name: str | Path, beside: Path | None = None) -> Path:
    if isinstance(name, str) and not name.lower().endswith(".toml") and not text.match(name, names()):
        raise GambolError(f"{unknown('style', name, names())}; a style's file ends in .toml")
    return files.find("style", name, SHIPPED, beside)


def meant_for(name: str | Path) -> str | None:
    """The name or path of the puppet that a style's file says it is for."""
    document = files.read(find(name))
    _read(document, (), [])
    puppet = document.data.get("puppet", "")
    is_file = puppet.lower().endswith((".toml", *files.MODELS))
    return str(document.path.parent / puppet.replace("\\", "/")) if is_file else puppet or None


def _weight_fault(weight: Any) -> str | None:
    return (
        fault_in(BOTH, "cadence", weight) and f"a weight should be a number within ±{LARGEST:,.0f}, not {weight!r:.40}"
    )


def _read(document: Document, above: tuple[str, ...], seen: list[Path]) -> Style:
    """`above` are the files that are being blended from this one; `seen` counts all that have been read."""
    data = document.data
    if not data:
        raise document.fault((), "it is empty; a style has lines like 'cadence = 1.2'")
    if data.get("format", 1) != 1 or data.get("format") is True:
        raise document.fault(("format",), f"should be 1, not {data['format']!r:.40}")
    for key, kind, words in (("about", str, "text"), ("puppet", str, "text"), ("stretch", bool, "true or false")):
        if not isinstance(data.get(key, kind()), kind):
            raise document.fault((key,), f"should be {words}, not {data[key]!r:.40}")
    for key in ("speed", "gait"):
        if key in data and (cause := pace_fault(key, data[key])):
            hint = f"; what is for one gait alone goes under [{IN}.trot]" * isinstance(data[key], dict)
            raise document.fault((key,), cause + hint)
    base = _blended(document, (*above, os.path.realpath(document.path)), seen)
    plain = {key: value for key, value in data.items() if key == "speed_scale" or key not in HEAD}
    style, by_gait = _over(base, document, (), plain), dict(base.by_gait)
    tables = data.get(IN, {})
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise document.fault((IN,), f"should hold a table for each gait, as in [{IN}.trot]")
    for gait, table in tables.items():
        name = gait.strip().lower()
        by_gait[name] = _over(by_gait.get(name, Style()), document, (IN, gait), table)
    return replace(
        style,
        stretch=data.get("stretch", base.stretch),
        name=document.path.stem,
        about=" ".join(data.get("about", "").split()),
        speed=data.get("speed"),
        gait=data.get("gait"),
        by_gait=by_gait,
    )


def _over(base: Style, document: Document, place: Place, table: dict[str, Any]) -> Style:
    """`base` with the controls of the table at `place`, which is the top one or a gait's."""
    scale = table.get("speed_scale", base.speed_scale)
    if cause := pace_fault("speed_scale", scale):
        raise document.fault((*place, "speed_scale"), cause)
    controls = {key: value for key, value in table.items() if key != "speed_scale"}
    own = Style(dict(_values(document, place, controls)), speed_scale=scale)
    return replace(own, values=_overridden(base, own)) if base.values else own


def _values(document: Document, place: Place, table: dict[str, Any]) -> Iterator[tuple[tuple[str, str], float]]:
    """The values in the table at `place`, which is the top one, a gait's, a build's or a side's."""
    side = ".".join(place[2:] if place[:1] == (IN,) else place)
    inner = [name for name in (*SIDES[1:], *LEGS, *table) if name and "." not in name]
    inner = [name for name in dict.fromkeys(inner) if is_scope(f"{side}.{name}".lstrip("."))]
    for name, entry in table.items():
        here = (*place, name)
        if name in HEAD:
            raise document.fault(here, f"belongs at the top of the file, above [{'.'.join(place)}]")
        if name not in (*NAMES, *inner):
            raise document.fault(here, unknown("key", name, [*NAMES, *inner, *(() if place else HEAD)]))
        if name in (*CHANNEL_NAMES, *inner) and not isinstance(entry, dict):
            example = f"{name}.{'stance' if name in inner else 'amplitude'} = 0.8"
            raise document.fault(here, f"should be a table, as in '{example}', not {entry!r:.40}")
        if name in inner:
            yield from _values(document, here, entry)
            continue
        for part, value in entry.items() if name in CHANNEL_NAMES else [(None, entry)]:
            key, spot = (name, here) if part is None else (f"{name}.{part}", (*here, part))
            if part in (*NAMES, *HEAD):
                raise document.fault(spot, f"is no part of {name}; move it above [{'.'.join(here)}]")
            if cause := unknown("key", part, PARTS) if part not in (None, *PARTS) else fault_in(side, key, value):
                raise document.fault(spot, cause)
            yield (side, key), float(value)


def _blended(document: Document, above: tuple[str, ...], seen: list[Path]) -> Style:
    weights = document.data.get("blend", {})
    if not isinstance(weights, dict):
        raise document.fault(("blend",), f"should be a table like {{ sneak = 0.5, limp = 1 }}, not {weights!r:.40}")
    parts = []
    for name, weight in weights.items():
        try:
            if isinstance(weight, dict) and "toml" in weight:
                raise GambolError(f'a file\'s name needs quotes: "{name}.toml"')
            if cause := _weight_fault(weight):
                raise GambolError(cause)
            if text.match(name, [NATURAL]):
                continue
            seen.append(find(name, document.path))
            if len(seen) > MAX_FILES:
                raise GambolError(f"a style may be blended from at most {MAX_FILES} files")
            inner = files.read(seen[-1])
            if os.path.realpath(inner.path) in above:
                raise GambolError("a style cannot be blended from itself")
        except GambolError as error:
            raise document.fault(("blend", name), str(error)) from None
        parts.append((_read(inner, above, seen), weight))
    try:
        return mixed(parts)
    except GambolError as error:
        raise document.fault(("blend",), str(error)) from None


def _overridden(base: Style, own: Style) -> Values:
    """A file's own value replaces the blend's on every leg that it bears on, however narrow the blend's side."""
    given = replace(own, values=dict.fromkeys(own.values, LARGEST))
    values = dict(base.values)
    for key in own.keys:
        values = {at: value for at, value in values.items() if at[1] != key}
        for build, legs in legs_spoken_of([base, own]).items():
            mine, theirs, marks = own.built(build), base.built(build), given.built(build)
            for leg in legs if CONTROLS[key].sided else [BOTH]:
                winner = mine if marks.value(key, leg) == LARGEST else theirs
                values[f"{build}.{leg}".strip("."), key] = winner.value(key, leg)
    return dict(mixed([(Style(values), 1)]).values)


def dumps(style: StyleLike, puppet: str | None = None) -> str:
    """The text of a file that `load` reads as `style`. `puppet` is who walks when the file is opened by itself."""
    style, lines = load(style), ["format = 1"]
    if not isinstance(puppet, str | None):
        raise checks.refusal("the puppet", "a name, or a file's path as text", puppet)
    lines += [f"{key} = {_quoted(said)}" for key, said in (("about", style.about), ("puppet", puppet)) if said]
    lines += [f"gait = {_quoted(style.gait)}"] if style.gait else []
    lines += [f"speed = {_number(style.speed)}"] if style.speed is not None else []
    if style.stretch or not style.values:
        lines.append(f"stretch = {json.dumps(style.stretch)}")
    lines += _tables(style, "")
    for gait, own in style.by_gait.items():
        lines += _tables(own, f"{IN}.{gait if gait.isascii() and gait.isidentifier() else _quoted(gait)}")
    return "\n".join(lines) + "\n"


def _tables(style: Style, under: str) -> Iterator[str]:
    """The lines of a table for each side, within the table `under`."""
    for side in dict.fromkeys([*SCOPES, *(side for side, _ in style.values)]):
        rows = [f"speed_scale = {_number(style.speed_scale)}"] * (side == BOTH and style.speed_scale != 1)
        rows += [f"{key} = {_number(style.values[side, key])}" for key in CONTROLS if (side, key) in style.values]
        header = f"{under}.{side}".strip(".")
        yield from ["", *[f"[{header}]"] * bool(header), *rows] if rows else []


def _quoted(words: str) -> str:
    return json.dumps("".join(each if each.isprintable() else " " for each in words), ensure_ascii=False)


def _number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")

"""A puppet file laid over the files that it is based on."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from puppets import checks, colours, files
from puppets.errors import GambolError
from puppets.loading.schema import MAX_ENTRIES, TITLE, PuppetFile, PuppetKeys
from puppets.rotations import Array
from puppets.skeleton import Puppet

if TYPE_CHECKING:
    from puppets.loading.proportions import Mould

SPECIES = Path(__file__).parents[1] / "species"
UNNAMED = "puppet"


@dataclass(frozen=True)
class FileLayer:
    document: files.Document
    file: PuppetFile
    scale: float  # its own times that of every file based on it
    moulds: tuple[Mould, ...] = ()  # its own proportions, then those of the files based on it
    graft: int | None = None  # its number in `document`, if `file` was made from a graft and not read

    def blame(self, *place: str | int) -> AbstractContextManager[None]:
        return self.document.blame(*(place if self.graft is None else ("graft", self.graft)))

    def metres(self, values: list[float]) -> Array:
        return np.array(values, float) * self.scale

    def place(self, joint: str, values: list[float]) -> Array:
        """Where a point that `joint` carries ends up in the finished figure."""
        point = self.metres(values)
        for mould in self.moulds:
            point = mould.stretches[joint].point(point)
        return point


def document_of(keys: Mapping[str, Any], label: str = UNNAMED) -> files.Document:
    """A puppet's keys, given in Python. A dict or a `Puppet` that they build on becomes a document too."""
    name = keys.get("name")
    document = files.from_keys(name if isinstance(name, str) and re.fullmatch(TITLE, name) else label, keys)
    _name_colours(document, document.data, ())
    grafts = document.data.get("graft")
    tables: list[tuple[Any, files.Place]] = [(document.data, ("based_on",))]
    tables += [(row, ("graft", n, "puppet")) for n, row in enumerate(grafts if isinstance(grafts, list) else [])]
    for table, place in tables:
        other = table.get(place[-1]) if isinstance(table, dict) else None
        if isinstance(other, dict):
            table[place[-1]] = document_of(other, f"{document.path}, {place[0]}")
        elif isinstance(other, Puppet):
            if other.document is None:
                raise document.fault(place, f"{other.name} is a model, which is used as it is and cannot be built on")
            table[place[-1]] = other.document
    return document


def _name_colours(document: files.Document, node: Any, place: files.Place) -> None:
    """Write each colour under `node` that is red, green and blue as a file would: `#rrggbb`."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if isinstance(value, list) and (key == "colour" or place == ("colours",)):
            should = "a name, '#rrggbb', or red, green and blue from 0 to 1"
            with document.blame(*place, key):
                if (parts := checks.numbers(value, "a colour", should, 0, 1)).shape != (3,):
                    raise checks.refusal("a colour", should, value)
            node[key] = colours.to_hex(tuple(parts))
        else:
            _name_colours(document, value, (*place, key))


def as_one(layers: list[FileLayer]) -> files.Document:
    """The top layer's document, holding those under it, so that it can be built on whatever becomes of their files."""
    document = layers[0].document
    for layer in layers[1:]:
        document = replace(layer.document, data=layer.document.data | {"based_on": document})
    return document


def read_layers(top: Path | files.Document) -> list[FileLayer]:
    """A puppet's file or keys, and those under it, the deepest first."""
    layers: list[FileLayer] = []
    document = files.read(top) if isinstance(top, Path) else top
    while True:
        if document.text:
            _check_order(document)
        file = document.check(PuppetFile if document.text else PuppetKeys)
        layers.insert(0, FileLayer(document, file, file.scale * (layers[0].scale if layers else 1)))
        if not 0.05 <= layers[0].scale <= 20:
            raise document.fault(("scale",), f"the scales multiply to {layers[0].scale:g}, outside 0.05 to 20")
        if file.based_on is None:
            return layers
        if isinstance(file.based_on, str):
            above = [layer.document.path for layer in layers[:0:-1]]
            document = document.base("puppet", file.based_on, SPECIES, above)
        elif len(layers) < files.MAX_LAYERS:
            document = file.based_on
        else:
            cause = f"more than {files.MAX_LAYERS} puppets are based on one another"
            raise layers[-1].document.fault(("based_on",), cause)


def name_of(layers: list[FileLayer]) -> str:
    """The topmost that any layer has: a file's own, or a dict's `name`."""
    names = (each.file.name if isinstance(each.file, PuppetKeys) else each.document.path.stem for each in layers[::-1])
    return next(filter(None, names), UNNAMED)


def _check_order(document: files.Document) -> None:
    """A line added at the end of a file falls into its last table, which is seldom what was meant."""
    palette = document.data.get("colours")
    for key, value in palette.items() if isinstance(palette, dict) else ():
        if key in PuppetFile.model_fields and (not isinstance(value, str) or key in ("based_on", "colour", "gaits")):
            raise document.fault(("colours", key), "this line belongs above [colours]")


def entries(layers: list[FileLayer], kind: str) -> list[tuple[FileLayer, int, Any]]:
    """Every `[[kind]]` with its file and number there. A named one replaces its namesake in a deeper file."""
    found: dict[object, tuple[FileLayer, int, Any]] = {}
    for layer in layers:
        for number, entry in enumerate(getattr(layer.file, kind)):
            name = getattr(entry, "name", len(found))
            if name in found and found[name][0] is layer:
                raise layer.document.fault((kind, number, "name"), f"there are two called {name!r}")
            found[name] = layer, number, entry
            if len(found) > MAX_ENTRIES[kind]:
                with layer.blame(kind, number):
                    raise GambolError(f"more than the limit of {MAX_ENTRIES[kind]} {kind}s")
    return list(found.values())

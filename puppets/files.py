"""Reading checked TOML files, or the same keys from Python. Every fault becomes one line: file, place, cause."""

from __future__ import annotations

import os
import re
import tomllib
import typing
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
import pydantic

from puppets.checks import choose
from puppets.errors import GambolError, unknown
from puppets.paths import on_disk, read_bytes
from puppets.text import decode

MAX_BYTES = 1_000_000
MAX_LAYERS = 16  # files that are based on one another
MAX_DEPTH = 64  # of dicts and lists in one another; one that holds itself has no end
MODELS = (".glb", ".gltf")  # a rigged model, which may stand wherever a puppet does

Place = Sequence[str | int]
Number = Annotated[float, pydantic.Field(strict=True, allow_inf_nan=False, ge=-1e6, le=1e6)]
Positive = Annotated[Number, pydantic.Field(gt=0)]
Pair = Annotated[list[Number], pydantic.Field(min_length=2, max_length=2)]
Triple = Annotated[list[Number], pydantic.Field(min_length=3, max_length=3)]


class Table(pydantic.BaseModel):
    """A TOML table that takes no unknown key."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, defer_build=True)


class File(Table):
    """The top table of any of our files."""

    format: Literal[1] = 1


T = TypeVar("T", bound=Table)


@dataclass(frozen=True)
class Document:
    """A parsed file that can still say where each value stood."""

    path: Path
    text: str
    data: dict[str, Any]

    def is_file(self, other: Path) -> bool:
        """Whether it was read from the file `other`. Keys that were given in Python have no text, and no file."""
        return bool(self.text) and self.path.exists() and other.exists() and self.path.samefile(other)

    def fault(self, place: Place, cause: str) -> GambolError:
        """The error for a bad value at `place`, such as `("cue", 1, "speed")`."""
        line = self._line(place)
        words = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in place)
        return GambolError(f"{self.path}{f', line {line}' if line else ''}{words}: {cause}".replace("\n", " "))

    @contextmanager
    def blame(self, *place: str | int) -> Iterator[None]:
        """Put this file and `place` before any fault raised inside."""
        try:
            yield
        except GambolError as error:
            raise self.fault(place, str(error)) from None

    def check(self, model: type[T]) -> T:
        """The file's content as `model`, or its first fault."""
        try:
            return model.model_validate(self.data)
        except pydantic.ValidationError as error:
            # A misspelt key also shows as a missing one, and in a union the deepest fault is the telling one.
            worst = max(error.errors(), key=lambda e: (e["type"] == "extra_forbidden", len(self._real(e["loc"]))))
        place = self._real(worst["loc"])
        if worst["type"] == "extra_forbidden":
            raise self.fault(place, unknown("key", str(place[-1]), _keys(model, place[:-1])))
        if worst["type"] == "missing":
            raise self.fault(place, f"{worst['loc'][-1]!r} is missing")
        cause = re.sub(r"^Value error, | after validation| or instance of \w+", "", worst["msg"])
        cause = re.sub(r"^(Input|List|String) should", "should", cause).replace("a valid dictionary", "a table")
        got = f", not {worst['input']!r:.60}" if cause.startswith("should be") else ""
        raise self.fault(place, cause + got)

    def base(self, kind: str, name: str, folder: Path, above: Sequence[Path]) -> Document:
        """The file that this one is `based_on`. `above` are the files that are based on this one, outermost first."""
        with self.blame("based_on"):
            base, chain = read(find(kind, name, folder, self.path)), [*above, self.path]
            if any(map(base.is_file, chain)):
                raise GambolError(f"the file includes itself: {' → '.join(path.name for path in [*chain, base.path])}")
            if len(chain) == MAX_LAYERS:
                raise GambolError(f"more than {MAX_LAYERS} files are based on one another")
        return base

    def _real(self, location: Place) -> list[str | int]:
        """The steps of pydantic's location that are in the file; the others name members of a union."""
        node: Any = self.data
        place = []
        for part in location:
            in_list = isinstance(node, list) and isinstance(part, int) and part < len(node)
            if in_list or (isinstance(node, dict) and part in node):
                node = node[part]
                place.append(part)
        return place

    def _line(self, place: Place) -> int | None:
        """Find the line of `place` by following its keys down the text; tomllib keeps no positions."""
        start, found = 0, None
        for part, after in zip(place, [*place[1:], None], strict=False):
            if isinstance(part, int):
                continue
            key = rf"[\"']?{re.escape(part)}[\"']?"
            headers = list(re.compile(rf"^[ \t]*\[\[(?:[^\]\n]*\.)? *{key} *\]\]", re.M).finditer(self.text, start))
            # A key of the top table opens its line; the same word may be a key in an earlier row.
            lead = r"[ \t\[]*" if found is None else r"[^#\n]*?"
            if isinstance(after, int) and after < len(headers):
                found = start = headers[after].start()
            elif match := re.compile(rf"^{lead}(?<![\w-])({key})[ \t]*[=.\]]", re.M).search(self.text, start):
                found = start = match.start()
                rows = list(re.compile(r"^[ \t]*\{", re.M).finditer(self.text, start))
                if isinstance(after, int) and after < len(rows) and re.match(r".*=\s*\[\s*[{#]", self.text[start:]):
                    found = start = rows[after].start()
        return None if found is None else self.text.count("\n", 0, found) + 1


def _keys(annotation: Any, place: Place) -> list[str]:
    """The keys that the table at `place` may have."""
    if isinstance(annotation, type) and issubclass(annotation, Table):
        fields = {field.alias or name: field.annotation for name, field in annotation.model_fields.items()}
        return _keys(fields.get(str(place[0])), place[1:]) if place else list(fields)
    inner = place[1:] if typing.get_origin(annotation) in (list, dict) else place
    return [key for argument in typing.get_args(annotation) for key in _keys(argument, inner)]


def _parse(path: Path, text: str) -> Document:
    try:
        return Document(path, text, tomllib.loads(text))
    except tomllib.TOMLDecodeError:
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # as text copied from a web page has them
        return Document(path, text, tomllib.loads(text))


def read(path: str | Path) -> Document:
    """Parse a TOML file of at most `MAX_BYTES`."""
    path = on_disk(path)
    if path.suffix.lower() in MODELS:
        raise GambolError(f"{path}: a model is used as it is; only a .toml file can be built on")
    text = decode(read_bytes(path, MAX_BYTES))
    if text is None:
        raise GambolError(f"{path}: not a text file; save it as UTF-8")
    try:
        return _parse(path, text)
    except RecursionError:
        raise GambolError(f"{path}: nested too deeply") from None
    except ValueError as error:
        last = f"line {len(text.splitlines())}"
        cause, _, where = str(error).replace("end of document", last).partition(" (at ")
        raise GambolError(f"{path}{', ' * bool(where)}{where.rstrip(')')}: not valid TOML: {cause}") from None


def from_keys(label: str, keys: Mapping[str, Any]) -> Document:
    """A copy of `keys` as a file would give them. Faults begin with `label`; files are found from the current folder.

    Tuples and arrays become lists, numpy's numbers Python's, and paths text. A key that is None is left out. Any other
    object stays as it is, for `check` to judge.
    """
    document = Document(Path(label), "", {})

    def plain(value: Any, place: Place) -> Any:
        if len(place) > MAX_DEPTH:
            raise document.fault(place[:1], "nested too deeply, or it holds itself")
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, Mapping):
            for key in value:
                if not isinstance(key, str):
                    raise document.fault(place, f"a key should be text, not {key!r:.60}")
            return {key: plain(each, (*place, key)) for key, each in value.items() if each is not None}
        if isinstance(value, list | tuple):
            return [plain(each, (*place, number)) for number, each in enumerate(value)]
        if isinstance(value, set | frozenset):
            raise document.fault(place, "should be a list, not a set, which has no order")
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    document.data.update(plain(keys, ()))
    return document


def built_in(folder: Path) -> list[str]:
    """The names of the TOML files shipped in `folder`."""
    return sorted(path.stem for path in folder.glob("*.toml"))


def find(kind: str, name: str | Path, folder: Path, beside: Path | None = None) -> Path:
    """The file that `name` means: a built-in one in `folder`, or a path, relative to the file `beside`."""
    suffixes = (".toml", *MODELS) if kind == "puppet" else ".toml"
    if isinstance(name, Path) or (isinstance(name, str) and name.lower().endswith(suffixes)):
        return on_disk(name if beside is None else beside.parent / str(name).replace("\\", "/"))
    return folder / f"{choose(kind, name, built_in(folder))}.toml"

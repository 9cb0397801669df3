"""The one writer of users' files. A file is either whole or as it was, and a command's input is never its output."""

from __future__ import annotations

import itertools
import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from puppets import watching
from puppets.errors import GambolError
from puppets.paths import on_disk


@contextmanager
def writing(path: str | Path, rewrite: bool = False) -> Iterator[Path]:
    """Yield an empty temporary file beside `path`, with its suffix, and move it into place on success only.

    Enter this before the work: a place that cannot be written is refused on the way in. A file that the command has
    read is refused too, unless it is meant to `rewrite` it.
    """
    with writing_all([Path(path)], [Path(path)] if rewrite else []) as (temporary,):
        yield temporary


@contextmanager
def writing_all(paths: Sequence[Path], rewrites: Collection[Path] = ()) -> Iterator[list[Path]]:
    """Like `writing`, for files that belong together: if one is refused, none is written. They land in order."""
    _check(paths, rewrites)
    scratch = {path: _target(path).with_name(f".gambol-{os.urandom(6).hex()}{path.suffix}") for path in paths}
    try:
        for path, temporary in scratch.items():
            with _blaming([path]):
                temporary.touch(exist_ok=False)
        with _blaming(paths):
            yield list(scratch.values())
        _check(paths, rewrites)  # the work may have read more
        faults = []
        for path in paths:
            try:
                _replace(path, scratch[path])
            except OSError as error:
                kept = _set_aside(path, scratch.pop(path))
                faults.append(f"{path}: cannot be replaced: {error.strerror or error}; the new one is kept as {kept}")
        if faults:
            raise GambolError(". ".join(faults))
    finally:
        for temporary in scratch.values():
            with suppress(OSError):
                temporary.unlink()


def refuse_input(path: Path) -> None:
    """Refuse `path` if the command has read it, by any name. The writer does so too, but only after the work."""
    for read in watching.read_so_far():
        if os.path.exists(read) and _same(on_disk(path), read):
            alias = "" if read == path.absolute() else f" {read}"
            raise GambolError(f"{path}: this is the input file{alias}; choose another name for the output")


def _target(path: Path) -> Path:
    """A link stays a link: the file that it points to is the one replaced."""
    return Path(os.path.realpath(path))


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # one of them is not there yet
        return _target(one) == _target(other)


def _check(paths: Sequence[Path], rewrites: Collection[Path]) -> None:
    for number, path in enumerate(paths):
        if "\0" in str(path):
            raise GambolError(f"{str(path)!r} is not a file name")
        if path not in rewrites:
            refuse_input(path)
        if any(_same(path, earlier) for earlier in paths[:number]):
            raise GambolError(f"{path}: this file is named for two outputs; give each its own")
        with _blaming([path]):
            if obstacle := _obstacle(path):
                raise GambolError(f"{path}: cannot be written: {obstacle}")


def _obstacle(path: Path) -> str | None:
    target = _target(path)
    if target.is_dir():
        return "it is a folder"
    if not target.parent.is_dir():
        return f"there is no folder {target.parent}"
    if target.exists() and not target.is_file():
        return "it is not a plain file"
    if target.suffix.lower() not in ("", path.suffix.lower()):
        return f"it is a link to a file of another kind, {target}"
    # Replacing would succeed, but whoever made it read-only meant to keep it.
    if target.exists() and not os.access(target, os.W_OK):
        return "it is read-only"
    return None


@contextmanager
def _blaming(paths: Sequence[Path]) -> Iterator[None]:
    """Turn the system's error, such as a full disk, into a line that names the files."""
    try:
        yield
    except OSError as error:
        if error.errno is None or isinstance(error, BrokenPipeError):
            raise  # not about these files
        raise GambolError(f"{', '.join(map(str, paths))}: cannot be written: {error.strerror}") from None


def _replace(path: Path, temporary: Path) -> None:
    with suppress(OSError):  # the file is new, or its file system keeps no modes
        shutil.copymode(path, temporary)
    temporary.replace(_target(path))


def _set_aside(path: Path, temporary: Path) -> Path:
    """Keep a new file that cannot replace the old, as `walk-new.bvh` or the like. If that fails, it stays put."""
    target = _target(path)
    names = (target.with_stem(f"{target.stem}-new{number if number > 1 else ''}") for number in itertools.count(1))
    try:
        return temporary.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError:
        return temporary

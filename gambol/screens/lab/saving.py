"""Saving a style, exporting its loop, and keeping unsaved changes from one start to the next."""

from __future__ import annotations

import contextvars
import hashlib
import itertools
import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import platformdirs

from gaits import styles
from gambol import atomic, formats
from gambol.model import takes
from gambol.screens.lab.bench import Bench, Version, origin_of
from puppets import GambolError
from puppets.files import MODELS
from puppets.watching import Stamps, stamps


def _is_style(path: Path) -> bool:
    """Of the files that the lab has read, it may save over a style, and never over a puppet or a gait table."""
    try:
        contextvars.Context().run(styles.load, path)  # apart, so that this look is not noted as a read
    except GambolError:
        return False
    return True


def free_paths(stem: str, *endings: str) -> list[Path]:
    """Names in the working folder, with the first number, or none, that leaves them all free."""
    sets = ([Path(f"{stem}{f'-{number}' * (number > 1)}{end}") for end in endings] for number in itertools.count(1))
    return next(paths for paths in sets if not any(map(os.path.lexists, paths)))


class Keeper:
    """`puppet` is the name or path that the bench's puppet was loaded by."""

    def __init__(self, bench: Bench, puppet: str) -> None:
        self.bench, self._puppet = bench, origin_of(puppet)
        self._written: Stamps = {}
        self._folder = Path(os.environ.get("GAMBOL_STATE") or platformdirs.user_state_dir("gambol", appauthor=False))
        self._prefix = f"draft-{hashlib.sha256(os.fsencode(self._puppet)).hexdigest()[:12]}"
        # Each run has a draft of its own, so that none replaces changes that it has not shown.
        self._draft = self._folder / f"{self._prefix}-{os.urandom(6).hex()}.toml"
        self._drafted: Version | None = None

    @property
    def path(self) -> Path | None:
        """The file that the style came from or went to."""
        origin = self.bench.now.origin
        return Path(origin) if origin and origin.lower().endswith(".toml") else None

    def would_replace(self, path: Path) -> bool:
        """Whether a file is there that is not just as this run saved it."""
        whole = Path(origin_of(path))
        return os.path.lexists(path) and self._written.get(whole) != stamps([whole])[whole]

    def save(self, path: Path, replacing: bool = False) -> None:
        puppet = self._puppet
        if puppet.lower().endswith((".toml", *MODELS)):
            with suppress(ValueError):  # on another drive
                puppet = Path(os.path.relpath(puppet, path.absolute().parent)).as_posix()
        style = self.bench.paced_style
        if origin_of(path) != self.bench.now.origin:  # what was said of the old style may not be true of this one
            style = replace(style, about="")
        with atomic.writing(path, rewrite=origin_of(path) in self.bench.stored or _is_style(path)) as temporary:
            temporary.write_text(styles.dumps(style, puppet), encoding="utf-8", newline="\n")
            if self.would_replace(path) and not replacing:
                raise GambolError(f"{path} is there already")
        self._written |= stamps([Path(origin_of(path))])
        self.bench.saved_as(style, path)

    def export(self, suffix: str, in_place: bool) -> str:
        """Write one stride as a loop, under the first free name in the working folder. Returns a line that says so."""
        bench, fps = self.bench, self.bench.playhead.fps
        loop, (path,) = bench.loop, free_paths(bench.stem, suffix)
        with atomic.writing(path) as temporary:
            formats.writer(suffix)(takes.of_stride(bench.puppet, loop, None, fps, in_place), temporary, 1.0)
        return f"Wrote {path}: {loop.frames(fps)} frames at {fps:g} a second, {loop.speed:.3f} m/s."

    def keep(self, again: bool = False) -> None:
        """Bring the draft up to date: a style file, with where it came from in a comment. It tries once, or `again`."""
        bench = self.bench
        wanted, before = bench.now if bench.unsaved else None, self._drafted
        self._drafted = wanted
        if wanted == before and not (again and wanted):
            return
        try:
            if wanted is None:
                self._draft.unlink(missing_ok=True)
                return
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise GambolError(f"{self._folder}: unsaved changes cannot be kept there: {error.strerror}") from None
        with atomic.writing(self._draft, rewrite=True) as temporary:
            head = json.dumps({"origin": wanted.origin, "name": wanted.style.name})
            temporary.write_text(f"# {head}\n{styles.dumps(wanted.style)}", encoding="utf-8")

    def begin(self, style: str | None) -> bool:
        """Open `style`, and take up the newest unsaved changes to it, or with none to any. Says if there were some."""
        bench = self.bench
        if style is not None:
            bench.open(style, as_asked=True)
        bench.forget()
        found = stamps(self._folder.glob(f"{self._prefix}-*.toml"))
        for path in sorted(found, key=lambda path: found[path] or (), reverse=True):
            try:
                head = json.loads(path.read_text(encoding="utf-8").partition("\n")[0][1:])
                origin, draft = head["origin"], replace(styles.load(path), name=str(head["name"]))
            except (OSError, ValueError, KeyError, TypeError):
                continue  # a damaged draft must not keep the lab shut
            if style is not None and origin != bench.now.origin:
                continue
            if style is None and isinstance(origin, str):
                with suppress(GambolError):  # its file has gone, but the changes have not
                    bench.open(origin, as_asked=True)
            bench.restyle(draft.on(bench.puppet))
            bench.commit()
            self._draft, self._drafted = path, bench.now
            return bench.unsaved
        return False

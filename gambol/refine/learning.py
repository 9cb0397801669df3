"""`--learn`: adding to the user's own examples, in a file that they may edit and that several runs may want at once."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import filelock
import tomlkit
from tomlkit.items import AoT

from gambol import atomic
from gambol.refine.comments import with_comments_of
from gambol.refine.examples import MAX_EXAMPLES, Example, ExampleFile, own_file, table_of
from puppets import files
from puppets.errors import GambolError
from puppets.text import printable

HEADING = "# Added by `gambol refine --learn`. Delete any.\nformat = 1\n"
LOCK_SECONDS = 60  # to wait for another run


def learn(new: list[Example], source: Path) -> Path:
    """Add to the user's set, in place of those that came from the same file, `source`. Returns the set's path."""
    path, origin = own_file(), printable(source.resolve().as_posix())
    new = [each.model_copy(update={"name": printable(each.name), "source": origin}) for each in new]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{path}.lock", timeout=LOCK_SECONDS), atomic.writing(path, rewrite=True) as temporary:
            temporary.write_text(_merged(path, new), encoding="utf-8")
    except filelock.Timeout:
        raise GambolError(f"{path}: another run has held it for {LOCK_SECONDS} s; try again when that ends") from None
    except OSError as error:
        raise GambolError(f"{path}: cannot be written: {error.strerror}") from None
    return path


def _merged(path: Path, new: list[Example]) -> str:
    """The file's text with `new` in it. All else stays as it was typed."""
    before = files.read(path) if path.exists() else files.Document(path, HEADING, {})
    old = before.check(ExampleFile).example
    outdated = [number for number, each in enumerate(old) if _is_outdated(each, new)]
    if len(old) - len(outdated) + len(new) > MAX_EXAMPLES:
        raise GambolError(f"{path}: it would pass the limit of {MAX_EXAMPLES:,} examples; delete some")

    document = tomlkit.parse(before.text.rstrip("\n") + "\n")
    if not isinstance(document.get("example"), AoT):  # there are none, or they are in an inline array
        document.pop("example", None)
        document["example"] = array = tomlkit.aot()
        for example in old:
            array.append(table_of(example))
    tables: Any = document["example"]
    for number, example in zip(outdated, new, strict=False):
        tables[number].update(table_of(example))
    for number in reversed(outdated[len(new) :]):
        del tables[number]
    for example in new[len(outdated) :]:
        tables.append(table_of(example))
    return with_comments_of(before.text, tomlkit.dumps(document))


def _is_outdated(old: Example, new: list[Example]) -> bool:
    """Whether `new` replaces `old`. One with no `source` is replaced only if its name and flight are the same."""
    if old.source is not None:
        return old.source == new[0].source
    return any(old.name == each.name and table_of(old)["flight"] == table_of(each)["flight"] for each in new)

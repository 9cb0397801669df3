"""What may follow a WHAT after a colon, for that one alone: `horse:trot,colour=red`."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from gaits.styles import files as style_files
from gambol.formats import RECORDED
from gambol.model.settings import KINDS, given_with
from gambol.stage import models
from puppets import GambolError
from puppets.checks import choose
from puppets.errors import unknown
from puppets.files import MODELS
from puppets.paths import on_disk
from puppets.text import match

FILES = (".toml", *RECORDED, *MODELS)
REFINE = "refine"  # a part that stands for the flag --refine


def split(word: str, built_in: Collection[str]) -> tuple[str, list[str]]:
    """The name or file in `word`, and the parts of its suffix. A colon in a file's name or after a drive is kept."""
    heads = [word[: colon.start()] for colon in re.finditer(":", word)]
    if not heads or _is_file(word):
        return word, []
    found = [head for head in reversed(heads) if _is_file(head)]
    found += [head for head in heads if head.lower().endswith(FILES) or match(head, built_in)]
    if not found and (word.lower().endswith(FILES) or len(heads[0]) < 2):
        return word, []
    name = (found or heads)[0]
    parts = list(_parts(word[len(name) + 1 :], models.clip_names(name)))
    if not all(parts):
        example = f"{name}:trot,colour=red"
        raise GambolError(
            f"{word[:200]!r} lacks a gait, a style or key=value; write it with no spaces, as in {example}"
        )
    return name, parts


def keywords_of(parts: Sequence[str], gait_names: Collection[str] | None, clips: Collection[str]) -> dict[str, Any]:
    """The settings that `parts` ask for, as text. `gait_names` are the puppet's, if known, and `clips` a model's."""
    found: dict[str, Any] = {}
    for part in parts:
        key, is_pair, value = (each.strip() for each in part.partition("="))
        if is_pair and not _is_file(part) and part not in clips:
            key = choose("setting", key.lstrip("-"), [row.name for row in given_with(*KINDS)])
        elif switch := match(part, [row.name for row in given_with(*KINDS) if row.is_switch]):
            key, value = switch, "true"
        else:
            key, value = _kind_of(part, gait_names, clips), part
        if key in found:
            raise GambolError(f"{key} is given twice, as {found[key][:60]!r} and {value[:60]!r}")
        found[key] = value if key == "clip" else os.path.expanduser(value)
    return found


def _kind_of(word: str, gait_names: Collection[str] | None, clips: Collection[str]) -> str:
    """Whether a word with no key is a gait, a style or a clip. So `walk` is our gait, and `Walk` the artist's clip."""
    styles = [*style_files.names(), style_files.NATURAL]
    if word in clips and word not in (*(gait_names or ()), *styles):
        return "clip"
    if match(word, gait_names or ()):
        return "gait"
    if match(word, styles) or word.lower().endswith(".toml"):
        return "style"
    if match(word, clips):
        return "clip"
    if word[:1].isdecimal():
        raise GambolError(f"a number needs its key, as in speed={word[:60]}")
    if gait_names is not None:
        raise GambolError(
            unknown("gait, style or clip" if clips else "gait or style", word, [*gait_names, *styles, *clips])
        )
    return "gait"


def _parts(suffix: str, clips: Collection[str]) -> Iterator[str]:
    """Commas divide them, but for a decimal comma and those in the name of a file or a clip."""

    def is_name(text: str) -> bool:
        return any(_is_file(each) or match(each, clips) for each in (text, text.partition("=")[2]))

    pieces = suffix.split(",")
    while pieces:
        joined = {count: ",".join(pieces[:count]) for count in range(len(pieces), 1, -1)}
        count = next((n for n, text in joined.items() if is_name(text)), 1)
        if count == 1 and joined and re.fullmatch(r"[^=]+=\s*[-+]?\d+,\d[^=]*(?<!\.toml)", joined[2]):
            count = 2
        yield ",".join(pieces[:count]).strip()
        del pieces[:count]


def _is_file(name: str) -> bool:
    return name.lower().endswith(FILES) and os.path.lexists(on_disk(os.path.expanduser(name)))

"""An argument parser whose complaints are one line, and name the nearest thing that would do."""

from __future__ import annotations

import argparse
import difflib
import re
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from gambol.quantities import SPEED_UNITS

NEGATIVE = re.compile(r"-([.,]?\d|inf(inity)?$|nan$)", re.IGNORECASE)


class UsageError(Exception):
    """A command line that cannot be understood. It is no GambolError, so that parsing loads no numpy."""


def nearest(word: str, known: Iterable[str], cutoff: float = 0.0) -> str | None:
    found = difflib.get_close_matches(word[:60].lower(), list(known), n=1, cutoff=cutoff)
    return found[0] if found else None


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)

    @property
    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    def error(self, message: str) -> NoReturn:
        message = message.removeprefix("argument ").replace("the following arguments are required:", "missing")
        raise UsageError(f"{message} (see '{self.prog} --help')")

    def unknown_flag(self, words: Sequence[str]) -> str | None:
        """The first of `words` that looks like a flag and is none of ours."""
        for word in words[: words.index("--")] if "--" in words else words:
            flag = word.partition("=")[0] if word.startswith("--") else word[:2]
            if word.startswith("-") and len(word) > 1 and not NEGATIVE.match(word) and flag not in self.flags:
                return word.partition("=")[0]
        return None

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        """The options in `words`. A misspelt flag is reported first, as it is the cause of any other fault."""
        if flag := self.unknown_flag(words):
            begun = [known for known in self.flags if known.startswith(flag)]
            guess = begun[0] if begun else nearest("--" + flag.lstrip("-"), self.flags)
            self.error(f"unknown flag {flag[:60]!r}; did you mean {guess}?")
        options, extra = self.parse_known_args(_join_negatives(_join_units(words)))
        if extra:
            self.error(f"did not expect {extra[0][:60]!r}")
        return options

    def _get_value(self, action: argparse.Action, text: str) -> Any:
        """Keep the reason that a parser gives, and take a choice however it is typed."""
        if action.choices is not None and text not in action.choices:
            from puppets.text import match

            return match(text, action.choices) or text
        try:
            return action.type(text) if callable(action.type) else text
        except ValueError as error:
            raise argparse.ArgumentError(action, str(error)) from None

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            known = [str(choice) for choice in action.choices]
            guess = f"did you mean {nearest(str(value), known)!r}?"
            raise argparse.ArgumentError(action, f"unknown {str(value)[:60]!r}; {guess} (known: {', '.join(known)})")


def _join_units(words: Sequence[str]) -> list[str]:
    """Put `12 km/h` together again, which the shell has split."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1][-1:].isdecimal() and word.lower() in SPEED_UNITS:
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def _join_negatives(words: Sequence[str]) -> list[str]:
    """Write `--speed -1e3` as `--speed=-1e3`, as argparse would take the number for a flag."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and NEGATIVE.match(word) and not _plain(word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _plain(word: str) -> bool:
    """Whether argparse reads this negative number unaided."""
    return bool(re.fullmatch(r"-\d*\.?\d+", word))

"""Keeping a user's comments when the TOML around them is rewritten."""

from __future__ import annotations

import re

COMMENT = re.compile(r"""^(?:[^#"'\n]|"(?:\\.|[^"\\\n])*"|'[^'\n]*')*#+[ \t]*(.*?)[ \t]*$""", re.MULTILINE)


def with_comments_of(old: str, new: str) -> str:
    """The text `new`, with any comment of `old` that it has lost added at its end."""
    kept = set(COMMENT.findall(new))
    lost = "".join(f"# {comment}\n" for comment in COMMENT.findall(old) if comment not in kept)
    return new.removesuffix("\n") + "\n" + lost

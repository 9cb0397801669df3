"""Colours as files and flags write them."""

from __future__ import annotations

import re

from PIL import ImageColor

from puppets.errors import GambolError, unknown

Colour = tuple[float, float, float]


def parse(text: str) -> Colour:
    """Red, green and blue from 0 to 1 (sRGB), from a CSS name, `#rgb` or `#rrggbb`."""
    name = text.strip().lower()
    if name not in ImageColor.colormap and not re.fullmatch(r"#([0-9a-f]{3}){1,2}", name):
        hint = f"colour {text[:60]!r} should be like '#d8b070'"
        raise GambolError(hint if name.startswith("#") else unknown("colour", text, ImageColor.colormap))
    red, green, blue = ImageColor.getrgb(name)[:3]
    return red / 255, green / 255, blue / 255


def to_hex(colour: Colour) -> str:
    """As `#rrggbb`."""
    return "#" + bytes(round(255 * part) for part in colour).hex()

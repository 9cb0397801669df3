"""Which key was meant, on a keyboard of any layout. `page/assets/keys.js` has the same rules for the page."""

from __future__ import annotations

import string
import unicodedata

import pygame

from gambol.screens.window.display import sdl

ALT = pygame.KMOD_ALT | pygame.KMOD_MODE  # Alt, either Option key, and AltGr
# What a US keyboard has in each place, by scancode.
US_DIGITS = {getattr(pygame, f"KSCAN_{digit}"): digit for digit in string.digits}
US_LETTERS = {getattr(pygame, f"KSCAN_{letter.upper()}"): letter for letter in string.ascii_lowercase}
US_SIGNS = {
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
    pygame.KSCAN_COMMA: ",",
    pygame.KSCAN_PERIOD: ".",
}


def latin_key(event: pygame.Event) -> int:
    """The event's key code. A key of another script, or of the row of digits, counts as the US key in its place."""
    key: int = event.key
    character = _character(key)
    if not character or (character.isascii() and character.isalnum()):
        return key
    if event.scancode in US_DIGITS:  # French and Czech digits need Shift
        return ord(US_DIGITS[event.scancode])
    if _is_another_script(character):
        return ord((US_LETTERS | US_SIGNS).get(event.scancode, character))
    if event.scancode in US_LETTERS and _layout_is_another_script():  # Greek and Hebrew have a sign in Q's place
        return ord(US_LETTERS[event.scancode])
    return key


def _layout_is_another_script() -> bool:
    """Judged by a key of the home row, which has a letter on every layout."""
    library = sdl()
    return library is not None and _is_another_script(_character(library.SDL_GetKeyFromScancode(pygame.KSCAN_F)))


def _character(key: int) -> str:
    """What a key code types; nothing for a key such as Tab or F1."""
    return chr(key) if pygame.K_SPACE < key <= 0x10FFFF and key != pygame.K_DELETE else ""


def _is_another_script(character: str) -> bool:
    """Whether it is a letter or a vowel sign, and not a Latin one."""
    if character < "\u0370":  # where Greek begins
        return False
    return unicodedata.category(character)[0] in "LM" and "LATIN" not in unicodedata.name(character, "")

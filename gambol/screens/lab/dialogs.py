"""Opening, blending and saving, with the questions that they ask."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from slimgui import imgui

from gaits import Style, styles
from gambol.screens.gl.overlay import ink
from gambol.screens.lab import theme
from gambol.screens.lab.bench import Bench
from gambol.screens.lab.saving import Keeper
from gambol.screens.lab.widgets import Fields, button, note
from puppets import GambolError

WIDTH, MOST_FILES = 440, 200
FLAGS = imgui.WindowFlags.ALWAYS_AUTO_RESIZE | imgui.WindowFlags.NO_TITLE_BAR | imgui.WindowFlags.NO_MOVE


def at_hand() -> dict[str, Style]:
    """The shipped styles, and those in the working folder."""
    found = {}
    for name in [*styles.names(), *sorted(path.name for path in Path().glob("*.toml") if path.is_file())[:MOST_FILES]]:
        with suppress(GambolError):  # a puppet or a show
            found[name] = styles.load(name)
    return found


class Dialogs:
    """At most one is open. A fault shows in it, and leaves it open."""

    def __init__(self, bench: Bench, keeper: Keeper, fields: Fields, say: Callable[[str], None]) -> None:
        self.bench, self.keeper, self.fields, self._say = bench, keeper, fields, say
        self._body: Callable[[], None] | None = None
        self._fresh, self._fault, self._text = False, "", ""
        self._styles: dict[str, Style] = {}
        self._base, self._other, self._weight = bench.style, "", 0.5

    @property
    def is_open(self) -> bool:
        return self._body is not None

    def open(self) -> None:
        self._styles, self._text = at_hand(), ""
        self._ask(self._opening)

    def blend(self) -> None:
        self._styles, self._base, self._other, self._weight = at_hand(), self.bench.style, "", 0.5
        self._ask(self._blending)

    def save(self) -> None:
        """Where it was last saved or opened, if anywhere."""
        if self.keeper.path is None:
            self.save_as()
        else:
            self._text = str(self.keeper.path)
            self._save_to(self.keeper.path)

    def save_as(self) -> None:
        name = self.bench.style.name
        self._text = str(self.keeper.path or f"{'my-walk' if name == 'natural' else name}.toml")
        self._ask(self._naming)

    def draw(self, corner: tuple[float, float]) -> None:
        """With its top right at `corner`, clear of most of the picture."""
        if self._body is not None and not imgui.is_popup_open("dialog"):
            imgui.open_popup("dialog")
        imgui.set_next_window_pos(corner, pivot=(1, 0))
        imgui.set_next_window_size((WIDTH, 0))
        imgui.push_style_var(imgui.StyleVar.WINDOW_BORDER_SIZE, 1.5)
        imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 6.0)
        imgui.push_style_color(imgui.Col.BORDER, theme.CHOSEN)
        is_shown = imgui.begin_popup_modal("dialog", flags=FLAGS)[0]
        imgui.pop_style_color()
        imgui.pop_style_var(2)
        if not is_shown:
            return
        body = self._body
        try:
            if body is not None:
                body()
        except GambolError as error:
            self._fault, self._fresh = str(error), True
        if self._fault:
            note(self._fault, theme.FAULT)
        if self._body is None:
            imgui.close_current_popup()
        imgui.end_popup()

    def _ask(self, body: Callable[[], None] | None) -> None:
        self._body, self._fresh, self._fault = body, True, ""

    def _heading(self, text: str) -> None:
        with theme.sized(theme.LARGE - 3):
            imgui.text(text)

    def _line(self, hint: str) -> bool:
        """Whether Enter was pressed in it."""
        if self._fresh:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        self._text = imgui.input_text_with_hint("##path", hint, self._text, imgui.InputTextFlags.AUTO_SELECT_ALL)[1]
        self._fresh = False
        return any(imgui.is_key_pressed(key, False) for key in (imgui.Key.KEY_ENTER, imgui.Key.KEY_KEYPAD_ENTER))

    def _buttons(self, label: str, enabled: bool = True) -> tuple[bool, bool]:
        """Whether it was accepted, and whether it was cancelled, which closes it."""
        imgui.spacing()
        accepted = button(f"{label}##dialog", width=100, on=True, enabled=enabled)
        imgui.same_line()
        if cancelled := button("Cancel", width=100) or imgui.is_key_pressed(imgui.Key.KEY_ESCAPE, False):
            self._ask(None)
        return accepted, cancelled

    def _list(self, chosen: str) -> str | None:
        picked = None
        imgui.begin_child("styles", (0, 38 * min(len(self._styles), 8)))
        for number, (name, style) in enumerate(self._styles.items()):
            (x, y), pen = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
            if imgui.selectable(f"##{number}", name == chosen, size=(0, 32))[0]:
                picked = name
            pen.add_text((x + 6, y), ink(theme.TEXT), name)
            with theme.sized(theme.SMALL):
                pen.add_text((x + 6, y + 17), ink(theme.DIM), style.about or "In this folder.")
        imgui.end_child()
        return picked

    @property
    def _typed(self) -> str:
        return os.path.expanduser(self._text.strip().strip('"'))

    def _opening(self) -> None:
        self._heading("Open a style")
        picked, entered = self._list(""), self._line("or type the path of a .toml file")
        accepted, _ = self._buttons("Open", bool(self._typed))
        if name := picked or (self._typed if accepted or entered else None):
            had_changes = self.bench.unsaved
            self.bench.open(name)
            self._say(f"Opened {name}." + " Undo brings back what you had." * had_changes)
            self._ask(None)

    def _blending(self) -> None:
        self._heading("Blend another style into this one")
        other = self._list(self._other) or self._other
        imgui.align_text_to_frame_padding()
        imgui.text("Amount")
        imgui.same_line()
        weight = self.fields.slider("amount", self._weight, (-0.5, 1.5), 0, 2, theme.ACCENT)
        before, self._other = (self._other, self._weight), other
        self._weight = self._weight if weight is None else weight
        accepted, cancelled = self._buttons("Keep", bool(other))
        if cancelled:
            self.bench.restyle(self._base)
        elif accepted:
            self._ask(None)
        elif other and before != (other, self._weight):
            self.bench.blend(self._base, self._styles[other], self._weight)

    def _naming(self) -> None:
        self._heading("Save the style")
        entered = self._line("a name for the file")
        if (self._buttons("Save", bool(self._typed))[0] or entered) and self._typed:
            self._save_to(Path(self._typed if self._typed.lower().endswith(".toml") else f"{self._typed}.toml"))

    def _save_to(self, path: Path, replacing: bool = False) -> None:
        if self.keeper.would_replace(path) and not replacing:
            self._ask(partial(self._replacing, path))
            return
        self.keeper.save(path, replacing)
        self._say(f"Saved {path}.")
        self._ask(None)

    def _replacing(self, path: Path) -> None:
        self._heading("Replace the file?")
        imgui.text_wrapped(f"{path} is there already.")
        replace, _ = self._buttons("Replace")
        imgui.same_line()
        if button("Another name"):
            self._ask(self._naming)
        elif replace:
            self._save_to(path, replacing=True)

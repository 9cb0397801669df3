"""Under the picture: play and scrub, the marked poses, the footfalls, and the chosen control's curve."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from slimgui import imgui

from gambol.screens.gl.overlay import ink
from gambol.screens.lab import theme
from gambol.screens.lab.bench import Bench
from gambol.screens.lab.cycle import PHASES, SAMPLES, Graph
from gambol.screens.lab.playhead import RATES
from gambol.screens.lab.widgets import Fields, button, choice, is_held
from puppets.rotations import Array

MARGIN = 0.2  # strides shown before and after the one that the playhead is in
GUTTER, RULER, MARKS, BAR = 46, 18, 30, 6  # points: left of the curves; heights of the frames, the poses and a footfall
POSES = {"contact": (0.95, 0.95, 0.95), "down": (0.98, 0.55, 0.5), "passing": (0.95, 0.85, 0.4), "up": (0.5, 0.88, 0.6)}


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20... times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


class Timeline:
    def __init__(self, bench: Bench, fields: Fields) -> None:
        self.bench, self.fields = bench, fields
        self._stride = 0  # the one that is shown
        self._left = self._width = 1.0

    def draw(self, key: str) -> None:
        bench = self.bench
        graph = bench.cycle.graph(key)
        self._transport(graph)
        (left, top), (width, height) = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        self._left, self._width, bottom = left + GUTTER, max(width - GUTTER, 1), top + height
        imgui.invisible_button("timeline", (max(width, 1), max(height, 1)))
        if is_held():  # the view holds still, and a drag past its edge goes on through the frames
            phase = self._stride - MARGIN + (imgui.get_mouse_pos()[0] - self._left) / self._width * (1 + 2 * MARGIN)
            bench.playhead.go_to(phase * self._frames)
        elif bench.playhead.playing or not -MARGIN <= bench.phase - self._stride <= 1 + MARGIN:
            self._stride = math.floor(bench.phase)

        pen, right = imgui.get_window_draw_list(), self._left + self._width
        feet = bottom - BAR * len(bench.puppet.legs)
        pen.add_rect_filled((self._left, top), (right, bottom), ink(theme.WELL), 4)
        with theme.sized(theme.SMALL):
            self._curves(graph, bench.natural.graph(key), top + RULER + MARKS + 6, feet - 8)
            pen.push_clip_rect((self._left, top), (right, bottom), True)
            self._footfalls(feet)
            for edge, end in ((0, self._left), (1, right)):
                low, high = sorted((self._x(edge), end))
                pen.add_rect_filled((low, top), (high, bottom), ink(theme.PANEL, 0.55))
            self._ruler(top)
            self._poses(top + RULER)
            x, label = self._x(bench.phase - self._stride), str(bench.playhead.frame)
            half = imgui.calc_text_size(label)[0] / 2
            pen.add_rect_filled((x - 1, top), (x + 1, bottom), ink((0.45, 0.65, 1)))
            pen.add_rect_filled((x - half - 5, top), (x + half + 5, top + RULER - 2), ink(theme.CHOSEN), 3)
            pen.add_text((x - half, top + 1), ink(theme.TEXT), label)
            pen.pop_clip_rect()

    @property
    def _frames(self) -> float:
        """In a stride."""
        return self.bench.cycle.stride.seconds * self.bench.playhead.fps

    def _x(self, phase: float) -> float:
        return self._left + (phase + MARGIN) / (1 + 2 * MARGIN) * self._width

    def _transport(self, graph: Graph) -> None:
        head = self.bench.playhead
        if button("❚❚###play" if head.playing else "▶###play", "Play or pause (Space)", width=36):
            head.playing = not head.playing
        for label, tip, frame in (
            ("0", "Frame 0 (Home)", 0),
            ("◂", "A frame back (Left)", head.frame - 1),
            ("▸", "A frame on (Right)", head.frame + 1),
        ):
            imgui.same_line(spacing=3)
            if button(label, tip, width=26):
                head.go_to(frame)
        imgui.same_line()
        if (typed := self.fields.number("frame", str(head.frame), 72)) is not None:
            head.go_to(typed)
        head.playing &= not imgui.is_item_activated()
        imgui.set_item_tooltip("The frame; type any, negative ones too")
        imgui.same_line()
        rates = sorted({*RATES, head.fps})
        head.fps = rates[choice("fps", rates.index(head.fps), [f"{rate:g} fps" for rate in rates], 88)]
        imgui.same_line(spacing=14)
        imgui.text(f"{graph.title} ({graph.unit})")
        for side, colour in (
            *((side, theme.side_colour(side)) for side in graph.curves if side),
            ("natural", theme.DIM),
        ):
            label = "".join(word[0] for word in side.upper().split("_")) if "_" in side else side
            imgui.same_line(spacing=10)
            imgui.text_colored((colour[0], colour[1], colour[2], 1), f"{'┄' if side == 'natural' else '━'} {label}")

    def _curves(self, graph: Graph, natural: Graph, top: float, bottom: float) -> None:
        pen, values = imgui.get_window_draw_list(), np.array([*graph.curves.values(), *natural.curves.values()])
        middle, half = (values.max() + values.min()) / 2, max(np.ptp(values) / 2, 1.0) * 1.05
        scale, step = (bottom - top) / (2 * half), round_step(2 * half * 20 / max(bottom - top, 20))

        def y_of(value: Array) -> Array:
            return (top + bottom) / 2 - (value - middle) * scale

        for level in np.arange(math.ceil((middle - half) / step), (middle + half) / step) * step:
            y, label = round(float(y_of(level))), f"{level + 0.0:.4g}"
            pen.add_line((self._left, y), (self._left + self._width, y), ink(theme.RULE, 0.5 if level else 1))
            pen.add_text((self._left - 6 - imgui.calc_text_size(label)[0], y - 7), ink(theme.DIM), label)
        phases = np.linspace(-MARGIN, 1 + MARGIN, 169)
        xs = np.linspace(self._left, self._left + self._width, len(phases))
        for curve in natural.curves.values():
            points = np.column_stack([xs, y_of(np.interp(phases, PHASES, curve, period=1))]).tolist()
            for start, end in zip(points[::2], points[1::2], strict=False):
                pen.add_line(tuple(start), tuple(end), ink(theme.DIM, 0.8))
        frames = self._shown_frames(1) if self._width / self._frames > 9 else range(0)
        dots = np.array(frames) / self._frames - self._stride
        for side, curve in graph.curves.items():
            colour = ink(theme.side_colour(side))
            line = np.column_stack([xs, y_of(np.interp(phases, PHASES, curve, period=1))])
            pen.add_polyline(line.astype(np.float32), colour, imgui.DrawFlags.NONE, 2.0)
            for frame, phase, y in zip(frames, dots, y_of(np.interp(dots, PHASES, curve, period=1)), strict=True):
                pen.add_circle_filled((self._x(phase), y), 5 if frame == self.bench.playhead.frame else 2.4, colour)

    def _shown_frames(self, step: int) -> range:
        first, last = ((self._stride + edge) * self._frames for edge in (-MARGIN, 1 + MARGIN))
        return range(math.ceil(first / step) * step, math.floor(last) + 1, step)

    def _ruler(self, top: float) -> None:
        pen, room = imgui.get_window_draw_list(), 16 + 8 * len(str(self.bench.playhead.frame))
        step = max(round(round_step(room * self._frames * (1 + 2 * MARGIN) / self._width)), 1)
        for frame in self._shown_frames(step):
            x = self._x(frame / self._frames - self._stride)
            pen.add_text((x - imgui.calc_text_size(str(frame))[0] / 2, top + 1), ink(theme.DIM), str(frame))
        pen.add_line((self._left, top + RULER), (self._left + self._width, top + RULER), ink(theme.RULE))

    def _poses(self, top: float) -> None:
        """On two lines, as the up pose may fall on the passing one, and the down pose on the contact."""
        pen = imgui.get_window_draw_list()
        for name, phase in self.bench.cycle.landmarks:
            for stride in (-1, 0, 1):
                x, y = self._x(phase + stride), top + (9 if name in ("contact", "passing") else 22)
                colour = ink(POSES[name], 0.4 if stride else 1)
                pen.add_quad_filled((x, y - 5), (x + 5, y), (x, y + 5), (x - 5, y), colour)
                if not stride:
                    pen.add_text((x + 8, y - 7), colour, name)

    def _footfalls(self, top: float) -> None:
        pen, cycle = imgui.get_window_draw_list(), self.bench.cycle
        for row, (leg, down) in enumerate(zip(cycle.puppet.legs, cycle.contacts.T, strict=True)):
            colour: Sequence[float] = theme.side_colour(leg.name)
            y, start = top + BAR * row, cycle.stride.phases[leg.name]
            for stride in (-2, -1, 0, 1):
                left, right = (self._x(stride + start + each) for each in (0, down.sum() / SAMPLES))
                pen.add_rect_filled((left, y), (right, y + BAR - 2), ink(colour), 2)

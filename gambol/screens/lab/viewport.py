"""The controls over the picture, the mouse in it, and the motion path."""

from __future__ import annotations

import numpy as np
from slimgui import imgui

from gambol.scene.panes import Pane
from gambol.screens.gl.overlay import ink
from gambol.screens.lab import theme
from gambol.screens.lab.scene import VIEWS, LabScene
from gambol.screens.lab.widgets import Rect, button, choice

PATH, WORDS = (0.55, 0.12, 0.7), (0.25, 0.28, 0.34)
TOGGLES = {
    "onion": ("Onion", "Onion skins: earlier frames red, later ones green (O)"),
    "ghost": ("Ghost", "The natural walk, in blue (G)"),
    "travel": ("Travel", "Lay skins and path out along the ground, and export the loop with its travel (T)"),
    "path": ("Path", "A joint's motion path, with a dot for each frame (P); click a joint to pick it"),
}
REACH = 24  # points within which a click picks a joint


def toolbar(scene: LabScene) -> None:
    for number, view in enumerate(VIEWS, 1):
        if button(view, f"Key {number}; drag the picture to turn it", on=scene.view == view):
            scene.look_from(view)
        imgui.same_line(spacing=2 if number < len(VIEWS) else 14)
    for name, (label, tip) in TOGGLES.items():
        if button(label, tip, on=getattr(scene, name)):
            setattr(scene, name, not getattr(scene, name))
        imgui.same_line(spacing=2)
    names = [name.replace("_", " ") for name in scene.bench.puppet.names]
    joint = choice("joint", scene.joint, names, min(imgui.get_content_region_avail()[0], 170), "Whose path is drawn")
    scene.path, scene.joint = scene.path or joint != scene.joint, joint


def picture(scene: LabScene, pane: Pane, rect: Rect, scale: float) -> None:
    """`scale` is the pane's pixels to the point."""
    imgui.set_cursor_screen_pos(rect[:2])
    clicked, io = imgui.invisible_button("picture", rect[2:]), imgui.get_io()
    if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton.LEFT):
        scene.orbit(0.4 * io.mouse_delta[0], 0.4 * io.mouse_delta[1])
    if imgui.is_item_hovered():
        scene.zoom(io.mouse_wheel)
    joints = pane.pixels(scene.pose.positions) / scale
    if clicked and imgui.get_mouse_drag_delta() == (0, 0):
        apart = np.nan_to_num(np.linalg.norm(joints - imgui.get_mouse_pos(), axis=1), nan=np.inf)
        if apart.min() < REACH:
            scene.joint, scene.path = int(apart.argmin()), True

    pen, stride = imgui.get_window_draw_list(), scene.bench.cycle.stride
    if scene.path:
        line, dots = (pane.pixels(points) / scale for points in scene.trail())
        if np.isfinite(line).all() and np.isfinite(dots).all():
            pen.add_polyline(line.astype(np.float32), ink(PATH, 0.9), imgui.DrawFlags.NONE, 1.6)
            for number, (x, y) in enumerate(dots.tolist()):
                is_now = number == len(dots) // 2
                pen.add_circle_filled((x, y), 6.5 if is_now else 3.6, ink((1, 1, 1)))
                pen.add_circle_filled((x, y), 5 if is_now else 2.5, ink(PATH))
    frames = stride.seconds * scene.bench.playhead.fps
    with theme.sized(theme.SMALL):
        words = f"A stride of {stride.length:.2f} m in {stride.seconds:.2f} s, or {frames:.1f} frames"
        pen.add_text((rect[0] + 14, rect[1] + 10), ink(WORDS), words)

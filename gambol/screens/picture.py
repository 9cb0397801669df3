"""One whole picture of what a player holds, as the window shows it and a film keeps it."""

from __future__ import annotations

from gambol.scene.look import Look
from gambol.scene.readout import Readout
from gambol.screens import hud
from gambol.screens.gl.renderer import Renderer
from gambol.screens.player import Player
from gambol.screens.rig import CameraRig, Head


def paint(
    renderer: Renderer,
    size: tuple[int, int],
    player: Player,
    rig: CameraRig,
    look: Look,
    readout: Readout | None = None,
    head: Head | None = None,
    density: float = 1.0,
) -> None:
    """`density` is the display's pixels to the point."""
    items = player.draw_list(look)
    panes = rig.panes(player.view, items.ground, size, head)
    areas = rig.areas(size)
    if rig.room and rig.installed and panes:  # on the first wall, and not across a seam
        areas = [pane.box for pane in panes[:: len(rig.room.walls)]][: len(areas)]
    scale = hud.scale_for(areas[0], density)
    if readout and not rig.room:
        panes = [pane.slid(hud.subject_shift(areas[0], scale)) for pane in panes]

    renderer.begin(size)
    if panes:
        renderer.draw(items, panes)
    if items.labels:
        for pane in panes:
            if pane.glass != "cyan":
                hud.labels(renderer.overlay, items.labels, pane, scale)
    if readout:
        for area in areas:
            hud.draw(renderer.overlay, readout, area, scale, corner=bool(rig.room) and not rig.installed)
    renderer.finish()

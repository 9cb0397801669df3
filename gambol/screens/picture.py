"""One whole picture of what a player holds, as the window shows it and a film keeps it."""

from __future__ import annotations

from dataclasses import replace

from gambol.scene.look import Look
from gambol.scene.readout import Readout
from gambol.screens import hud
from gambol.screens.gl.renderer import Renderer
from gambol.screens.player import Player
from gambol.screens.rig import Head, Rig, distance


def paint(
    renderer: Renderer,
    size: tuple[int, int],
    player: Player,
    rig: Rig,
    look: Look,
    readout: Readout | None = None,
    head: Head | None = None,
    density: float = 1.0,
) -> None:
    """`density` is the display's pixels to the point."""
    snapshot, view = player.snapshot, player.view
    look = replace(look, sides=player.sides, prints=player.prints, headless=view.inside)
    if player.skeleton:
        look = replace(look, body="skeleton")
    panes = rig.panes(view, snapshot.ground, size, head)
    areas = rig.areas(size)
    if rig.room and rig.installed and panes:  # on the first wall, and not across a seam
        areas = [pane.box for pane in panes[:: len(rig.room.walls)]][: len(areas)]
    scale = hud.scale_for(areas[0], density)
    if readout and not rig.room:
        panes = [pane.slid(hud.give_way(areas[0], scale)) for pane in panes]

    renderer.begin(size)
    if panes:
        renderer.draw(snapshot, panes, look, distance(view))
    if player.skeleton:
        for pane in panes:
            if pane.glass != "cyan":
                hud.joint_names(renderer.overlay, player.figure, pane, scale)
    if readout:
        for area in areas:
            hud.draw(renderer.overlay, readout, area, scale, corner=bool(rig.room) and not rig.installed)
    renderer.finish()

"""One whole picture of what a player holds, as the window shows it and a film keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gambol.scene.draw_list import DrawList
from gambol.scene.fit import View
from gambol.scene.look import Look
from gambol.scene.panes import Box, Pane, looking
from gambol.scene.procession import gather, line_up
from gambol.scene.readout import Readout
from gambol.screens import hud, panel
from gambol.screens.gl.renderer import Renderer
from gambol.screens.player import Player
from gambol.screens.rig import CameraRig, Head

NAME_OVER = 0.04  # of the camera's distance: how far over an animal its name is, in a room
CORNER = (1 / 3, 1 / 2)  # of an unfolded cube's width and height: the empty corner beside its floor


def paint(
    renderer: Renderer,
    size: tuple[int, int],
    player: Player,
    rig: CameraRig,
    look: Look,
    readout: Readout | None = None,
    head: Head | None = None,
    density: float = 1.0,
    periods: Sequence[float] = (),
    resolution: float = 1.0,
) -> None:
    """`density` is the display's pixels to the point. `periods` are each lane's own `Look.period`, for a loop.

    The scene is drawn at `resolution` times the picture's width and height, and the words always in full.
    """
    renderer.begin(size, resolution=resolution)
    looks = [replace(look, period=period) for period in periods] or [look] * len(player.camera.framings)
    if rig.room:
        _in_a_room(renderer, size, player, rig, looks, readout, head, density)
    else:
        _on_a_screen(renderer, size, player, rig, looks, readout, density)
    renderer.finish()


def lane_panes(player: Player, free: Box, scale: float) -> list[tuple[View, Pane]]:
    """Each lane's view, and its pane within `free`. A named lane's subject stays under its name."""
    tag = round(hud.NAME_HEIGHT * scale) * bool(player.snapshot.lanes)
    views = player.camera.views(free, tag)
    return [(view, looking(view.eye, view.target, view.up, view.fov, box).raised(tag)) for box, view in views]


def _on_a_screen(
    renderer: Renderer,
    size: tuple[int, int],
    player: Player,
    rig: CameraRig,
    looks: Sequence[Look],
    readout: Readout | None,
    density: float,
) -> None:
    overlay, areas, lanes = renderer.overlay, rig.areas(size), player.snapshot.lanes
    scale = hud.scale_for(areas[0], density)
    panels = [panel.place(area, len(readout.lanes), scale) for area in areas] if readout else []
    for number, (view, pane) in enumerate(lane_panes(player, panels[0].free if panels else areas[0], scale)):
        panes = rig.eyes(pane, size)
        _draw(renderer, player.draw_list(looks[number], number, view), panes, scale)
        for each in panes[: len(areas)] if readout else ():
            assert readout
            hud.caption(overlay, readout.lanes[number].remarks, each.box, scale)
        for each in panes[: len(areas)] if lanes else ():
            selected = readout is not None and readout.lanes[number].selected
            hud.lane(overlay, lanes[number].name, "" if readout else lanes[number].note, selected, each.box, scale)
    if lanes and not player.camera.true_size:
        for free in [each.free for each in panels] or areas:
            hud.footnote(overlay, "equal size", free, scale)
    if readout:
        for area, own in zip(areas, panels, strict=True):
            panel.draw(overlay, readout, own)
            hud.messages(overlay, readout, own.free, scale, hud.NAME_HEIGHT * scale * bool(lanes))
            hud.help_card(overlay, readout.help, area, scale)
    else:
        for area in areas:  # a film has no readout, but keeps the show's own words
            words = Readout("", (), caption=player.snapshot.caption)
            hud.messages(overlay, words, area, scale, hud.NAME_HEIGHT * scale * bool(lanes))


def _in_a_room(
    renderer: Renderer,
    size: tuple[int, int],
    player: Player,
    rig: CameraRig,
    looks: Sequence[Look],
    readout: Readout | None,
    head: Head | None,
    density: float,
) -> None:
    """A room is one life-size world and cannot be divided, so all lanes are brought into that of the selected one."""
    assert rig.room
    camera, overlay, lanes = player.camera, renderer.overlay, player.snapshot.lanes
    shifts, whole = line_up(camera.framings, camera.lane, camera.mode, player.snapshot.split()[camera.lane].ground)
    view = camera.view(framing=whole)
    items = gather([player.draw_list(look, number, view) for number, look in enumerate(looks)], camera.lane, shifts)
    panes, areas = rig.panes(view, items.ground, size, head), rig.areas(size)
    if rig.installed and panes:  # on the first wall, and not across a seam
        areas = [pane.box for pane in panes[:: len(rig.room.walls)]][: len(areas)]
    scale = hud.scale_for(areas[0], density)
    _draw(renderer, items, panes, scale)
    if lanes:
        over = NAME_OVER * items.distance
        crowns = shifts + [each.anchor + np.array([0, each.stature + over, 0]) for each in camera.framings]
        for pane in (pane for pane in panes if pane.glass != "cyan"):
            hud.labels(overlay, [lane.name for lane in lanes], crowns, pane, scale)
    for area in areas if readout else ():
        assert readout
        if rig.installed:
            own = panel.place(area, len(readout.lanes), scale)
            overlay.box(own.box, hud.PANEL)
        else:
            width, height = round(area[2] * CORNER[0]), round(area[3] * CORNER[1])
            own = panel.place((area[0], area[1] + area[3] - height, width, height), len(readout.lanes), scale, share=1)
        panel.draw(overlay, readout, own)
        hud.caption(overlay, readout.lanes[camera.lane].remarks, own.free if rig.installed else area, scale)
        hud.messages(overlay, readout, area, scale)
        hud.help_card(overlay, readout.help, area, scale)


def _draw(renderer: Renderer, items: DrawList, panes: Sequence[Pane], scale: float) -> None:
    if panes:
        renderer.draw(items, panes)
    for pane in panes:
        if items.labels and pane.glass != "cyan":
            hud.labels(renderer.overlay, items.labels.texts, items.labels.places, pane, scale)

"""The VPython screen: a scene in a browser's page."""

from __future__ import annotations

import asyncio
import threading
from concurrent.futures import Future, wait

from gambol.screens.page import bodies, bridge
from gambol.screens.page.scene import PageScene
from gambol.screens.player import Player


def run(player: Player, *, port: int | None = None, browser: bool = True) -> None:
    """Serve `player` on loopback until the user quits. The show waits while no page is open."""
    from gambol.screens.page import server  # here, so that a saved page does not wait for aiohttp to load

    with server.listen(port) as listener:
        site = server.Site(player, PageScene(bridge.Canvas()))
        server.announce(listener, "Esc in the page or Ctrl-C here", browser)
        if line := bodies.shortfall(player.snapshot.herds):
            print(line, flush=True)
        ended: Future[None] = Future()

        def serve() -> None:
            try:
                ended.set_result(asyncio.run(site.serve(listener)))
            except Exception as error:
                ended.set_exception(error)

        # A thread of its own, as the caller's may already run an event loop, as a notebook's does.
        threading.Thread(target=serve, daemon=True).start()
        try:
            while not ended.done():
                wait([ended], timeout=0.2)  # on Windows, Ctrl-C cannot break an endless wait
        finally:
            player.running = False
            wait([ended], timeout=3)
        ended.result()
